/* What the files of this folder know of a cluster, beyond clusters.h. */
#pragma once

#include "handlers/emr/account/account.h"
#include "handlers/emr/clusters/clusters.h"
#include "handlers/emr/clusters/status.h"

/* The `parent` of a cluster until it has ended, so that the index finds the live ones. */
#define LIVE_CLUSTERS "live"

#define JOB_FLOW_ID_NOT_VALID "Specified job flow ID not valid."
#define REVISE " Revise the configuration and resubmit."
#define MANAGED_POLICIES_TAG "for-use-with-amazon-emr-managed-policies"

#define GROUP_SIZE_QUOTA "emr-group-size-quota"

/* Also refuses a cluster that is shutting down or has ended. */
struct resource *cluster_require_active(struct request *req, const char *id,
                                        enum cluster_wording wording);
bool fail_unknown_cluster(struct request *req, const char *id);

int cluster_release(const struct resource *cluster);
bool cluster_uses_fleets(const struct resource *cluster);
cJSON *cluster_ec2_attributes(const struct resource *cluster);
/* Refuses a feature that the cluster's release lacks. AWS's wording for these is not known. */
bool require_release(struct request *req, const struct resource *cluster, bool available,
                     const char *feature);
/* Raises the notice for a request that passes a quota. True if --relax lets it through. */
bool is_past_relaxed_quota(struct request *req, const char *id, int quota, const char *of_what);
