/* The handlers of clusters and of all that belongs to one. */
#pragma once

#include "service.h"

handler emr_add_instance_fleet;
handler emr_add_instance_groups;
handler emr_add_job_flow_steps;
handler emr_add_tags_to_resource;
handler emr_cancel_steps;
handler emr_describe_cluster;
handler emr_describe_job_flows;
handler emr_describe_step;
handler emr_get_auto_termination_policy;
handler emr_get_managed_scaling_policy;
handler emr_list_bootstrap_actions;
handler emr_list_clusters;
handler emr_list_instance_fleets;
handler emr_list_instance_groups;
handler emr_list_instances;
handler emr_list_steps;
handler emr_modify_cluster;
handler emr_modify_instance_fleet;
handler emr_modify_instance_groups;
handler emr_put_auto_scaling_policy;
handler emr_put_auto_termination_policy;
handler emr_put_managed_scaling_policy;
handler emr_remove_auto_scaling_policy;
handler emr_remove_auto_termination_policy;
handler emr_remove_managed_scaling_policy;
handler emr_remove_tags;
handler emr_run_job_flow;
handler emr_set_keep_job_flow_alive_when_no_steps;
handler emr_set_termination_protection;
handler emr_set_unhealthy_node_replacement;
handler emr_set_visible_to_all_users;
handler emr_terminate_job_flows;
