/* EC2's rules for tags. `owner` is the key of a resource or of a rule. */
#pragma once

#include "handlers/core/resource.h"

/* Keys that start with `aws:` are for services to set. */
bool ec2_is_reserved_tag(const char *key);
bool ec2_check_tag_key(struct request *req, const char *key);
/* Checks and sets [{"Key", "Value"}]. */
bool ec2_add_tags(struct request *req, int64_t owner, const cJSON *tags);
/* Applies the request's TagSpecifications, which must be for `resource_type`. */
bool ec2_tag_on_create(struct request *req, const cJSON *in, const char *resource_type,
                       int64_t owner);
/* store_insert, then ec2_tag_on_create. */
bool ec2_insert_tagged(struct request *req, const cJSON *in, struct resource *resource);
