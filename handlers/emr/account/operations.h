/* The handlers of the parts of EMR that are not clusters. */
#pragma once

#include "service.h"

/* app_uis.c */
handler emr_create_persistent_app_ui;
handler emr_describe_persistent_app_ui;
handler emr_get_persistent_app_ui_presigned_url;
handler emr_get_on_cluster_app_ui_presigned_url;

/* block_public_access.c */
handler emr_get_block_public_access_configuration;
handler emr_put_block_public_access_configuration;

/* catalogues.c */
handler emr_list_release_labels;
handler emr_describe_release_label;
handler emr_list_supported_instance_types;

/* credentials.c */
handler emr_get_cluster_session_credentials;

/* notebooks.c */
handler emr_start_notebook_execution;
handler emr_describe_notebook_execution;
handler emr_stop_notebook_execution;
handler emr_list_notebook_executions;

/* security_configurations.c */
handler emr_create_security_configuration;
handler emr_describe_security_configuration;
handler emr_list_security_configurations;
handler emr_delete_security_configuration;

/* session_mappings.c */
handler emr_create_studio_session_mapping;
handler emr_get_studio_session_mapping;
handler emr_update_studio_session_mapping;
handler emr_delete_studio_session_mapping;
handler emr_list_studio_session_mappings;

/* sessions.c */
handler emr_start_session;
handler emr_get_session;
handler emr_get_session_endpoint;
handler emr_list_sessions;
handler emr_terminate_session;

/* studios.c */
handler emr_create_studio;
handler emr_describe_studio;
handler emr_list_studios;
handler emr_update_studio;
handler emr_delete_studio;
