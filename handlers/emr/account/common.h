/* What the files of this folder share. */
#pragma once

#include "handlers/emr/account/account.h"
#include "handlers/emr/clusters/status.h"
#include "handlers/emr/errors.h"

extern const struct resource_kind block_public_access_kind, deleted_studio_kind,
    session_mapping_kind, notebook_execution_kind, persistent_ui_kind, session_kind;

void notebooks_on_cluster_ending(struct request *req, const struct resource *cluster);
bool cluster_has_runtime_roles(struct request *req, const struct resource *cluster);

/* EMR passes on the errors of the services behind it, with the ending that its SDK gives them. */
bool fail_relayed(struct request *req, const char *service, const char *message);
/* Studios and notebooks. */
#define fail_editors(req, ...) fail_relayed(req, "AWSEditors", textf(__VA_ARGS__))

const char *new_emr_id(const char *prefix, int length);

/* A copy of the document, with its Tags. */
cJSON *view_with_tags(struct resource *resource);
/* Sets the Tags of the request, if it has any, on a stored resource. */
bool tag_as_asked(struct request *req, const struct resource *resource, const cJSON *in);

/* Like clock_paced, but never nothing: for states that a caller on AWS is sure to see. */
int64_t paced_visibly(int64_t on_aws);

/* False only if no policy of the role can allow anything in S3. */
bool role_may_use_s3(struct request *req, const struct resource *role);

/* Says that `what`, such as "The studio's URL", is made up. */
void notice_leads_nowhere(struct request *req, const char *resource, const char *what);
/* A JSON Web Token that nothing accepts. It is never stored. */
const char *new_web_token(const struct request *req, const char *subject, int64_t life);
