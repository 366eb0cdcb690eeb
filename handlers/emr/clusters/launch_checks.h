/* The checks that AWS makes after RunJobFlow has succeeded, and the failures that faults ask for.
 * The caller saves the cluster. */
#pragma once

#include "handlers/emr/clusters/site.h"

/* How far a launch gets before it fails. The numbers are stored. */
enum launch_stage {
    BEFORE_GROUPS = 0,
    BEFORE_NODES = 1,
    WHILE_BOOTSTRAPPING = 2,
};

/* Dooms the launch if a fault names the cluster. */
bool launch_take_fault(struct request *req, struct resource *cluster);
/* Whether the launch will succeed. If not, it is doomed and a notice says why. A later call takes
 * back what an earlier one found. */
bool launch_check(struct request *req, struct resource *cluster);
/* The reason's message and code if the launch is doomed to fail at this stage; else NULL. */
const char *launch_failure_at(struct resource *cluster, enum launch_stage stage, const char **code);
/* Raises the notice, and gives the reason's message. */
const char *report_full_subnet(struct request *req, const struct resource *cluster);

/* ---- For the checks themselves ---- */

struct launch {
    struct request *req;
    struct resource *cluster;
    const cJSON *attributes;
    const struct site *site;
};

struct objection {
    const char *id;      /* Of the notice, and for --relax. */
    const char *message; /* AWS's words. */
    const char *why;     /* Ours, where AWS's do not name the cause; may be NULL. */
    const char *fix;
    enum launch_stage stage;
    const char *code; /* NULL for VALIDATION_ERROR. */
    /* If set, the reason is `message`, the master's instance id, and this. */
    const char *after_master_id;
    const char *error_code; /* For Status.ErrorDetails; may be NULL. */
    cJSON *error_data;
};

/* Dooms the launch and returns false, unless the check is relaxed. */
#define object_to(launch, ...) launch_object(launch, &(struct objection){__VA_ARGS__})
bool launch_object(const struct launch *launch, const struct objection *objection);
/* [{name: value}], to which more can be appended. */
cJSON *error_datum(cJSON *data, const char *name, const char *value);

/* Each returns false once it has doomed the launch. */
typedef bool launch_checker(const struct launch *launch);
launch_checker check_service_role, check_service_role_permissions, check_node_role;
launch_checker check_subnets, check_subnet_release, check_routes, check_key_pair, check_zone;
launch_checker check_groups_exist, check_group_choice, check_service_group, check_public_access;
/* Notices on a network that AWS's guide advises against, but is not known to refuse. */
void advise_on_network(const struct launch *launch);

/* RunJobFlow's own check, which refuses at once. */
bool require_instance_profile(struct request *req, const struct resource *cluster);
