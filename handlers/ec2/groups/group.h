/* A group in the store: how it gets there, leaves, and is named by a request. */
#pragma once

#include "handlers/ec2/groups/groups.h"

#define DEFAULT_GROUP_NAME "default"
#define DEFAULT_GROUP_DESCRIPTION "default VPC security group"

/* Holds the tags of a rule whose group was deleted. */
extern const struct resource_kind deleted_rule_kind;

/* A stored group without rules. `id` NULL: a new one. */
struct resource *group_insert(struct request *req, const char *id, const char *vpc_id,
                              const char *name, const char *description);
/* In memory only. */
void group_set_identity(struct resource *group, const char *vpc_id, const char *name,
                        const char *description);
void group_delete(struct request *req, const struct resource *group);
bool is_default_group(const struct resource *group);
const char *group_owner(const struct resource *group);
/* "sg-0123456789abcdef0 (web)", for notices. */
const char *group_label(const struct resource *group);

/* The group that the request's GroupId or GroupName names. */
struct resource *require_group(struct request *req, const cJSON *in);
/* For the operations that take no name. */
struct resource *require_group_by_id(struct request *req, const cJSON *in);
/* A name alone is only ever looked up in the default VPC. */
struct resource *require_group_named(struct request *req, const char *name);
