/* What the network and EMR need of security groups. A group's `name` is its GroupName and its
 * `parent` is its VPC's id. Whatever uses a group links to it. */
#pragma once

#include "handlers/core/resource.h"

/* AWS's default quotas. */
#define MAX_RULES_PER_GROUP 60
#define MAX_GROUPS_PER_REGION 2500

extern const struct family groups_family;
extern const struct resource_kind security_group_kind;

/* A stored group with the default egress. The caller has checked the name. */
struct resource *group_create(struct request *req, const struct resource *vpc, const char *name,
                              const char *description);
struct resource *group_named(struct request *req, const char *vpc_id, const char *name);
/* Whether the group is the VPC's own, or is associated with it. */
bool group_usable_in(struct request *req, const struct resource *group, const char *vpc_id);
/* For a change outside the group, such as a prefix list that grows. Records no error. */
bool group_fits_rule_quota(struct request *req, const struct resource *group);

void groups_on_vpc_created(struct request *req, const struct resource *vpc);
void groups_on_vpc_gained_ipv6(struct request *req, const struct resource *vpc);
/* After the peering between the two VPCs has been deleted. */
void groups_on_peer_lost(struct request *req, const char *vpc_id, const char *peer_vpc_id);
/* Returns a group or an association that holds the VPC; if none does, deletes the default group. */
const struct resource *groups_release_vpc(struct request *req, const struct resource *vpc);

/* Stores a normalised rule, giving it an id if it has none, and tells the journal. */
void rule_add(struct request *req, const struct resource *group, struct rule *rule);
void rule_remove(struct request *req, const struct resource *group, const struct rule *rule);
/* The rule in `rules` with the same direction, protocol, ports and source. */
struct rule *rule_find_same(struct rule *rules, const struct rule *wanted);

/* These two read nothing from the store, so they also serve for a rule that is gone. */

/* A SecurityGroupRule of the API, without its tags. */
cJSON *rule_view(const struct resource *group, const struct rule *rule);
/* "ingress tcp 443 from 10.0.0.0/8" */
const char *rule_summary(const struct rule *rule);
