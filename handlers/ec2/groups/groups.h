/* What the network and EMR need of security groups. A group's `name` is its GroupName and its
 * `parent` is its VPC's id. Whatever uses a group links to it. */
#pragma once

#include "handlers/core/resource.h"

extern const struct family groups_family;
extern const struct resource_kind security_group_kind;

/* A stored group with the default egress. The caller has checked the name. */
struct resource *group_create(struct request *req, const struct resource *vpc, const char *name,
                              const char *description);
struct resource *group_named(struct request *req, const char *vpc_id, const char *name);
/* Whether the group is the VPC's own, or is associated with it. */
bool group_usable_in(struct request *req, const struct resource *group, const char *vpc_id);

void groups_on_vpc_created(struct request *req, const struct resource *vpc);
void groups_on_vpc_gained_ipv6(struct request *req, const struct resource *vpc);
/* Deletes the default group; false, with no error recorded, if any group holds the VPC. */
bool groups_release_vpc(struct request *req, const struct resource *vpc);

/* Stores a normalised rule, giving it an id if it has none, and tells the journal. */
void rule_add(struct request *req, const struct resource *group, struct rule *rule);
void rule_remove(struct request *req, const struct resource *group, const struct rule *rule);
/* The rule in `rules` with the same direction, protocol, ports and source. */
struct rule *rule_find_same(struct rule *rules, const struct rule *wanted);
