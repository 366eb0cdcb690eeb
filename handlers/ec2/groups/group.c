/* A group in the store: its document, the rules that it is born with, its ties to the life of its
 * VPC, and the ways in which a request names it. */
#include "handlers/ec2/groups/group.h"

#include "handlers/ec2/groups/associations.h"
#include "handlers/ec2/groups/errors.h"
#include "handlers/ec2/groups/quotas.h"
#include "handlers/ec2/groups/rule.h"
#include "handlers/ec2/network/network.h"

const struct resource_kind security_group_kind = {
    .type = "security-group",
    .id_prefix = "sg-",
    .id_member = "GroupId",
    .not_found_code = "InvalidGroup.NotFound",
    .not_found_message = "The security group '%s' does not exist",
    .malformed_code = "InvalidGroupId.Malformed",
};

bool is_default_group(const struct resource *group)
{
    return text_equal(group->name, DEFAULT_GROUP_NAME);
}

const char *group_owner(const struct resource *group)
{
    return json_string(group->doc, "OwnerId");
}

const char *group_label(const struct resource *group)
{
    return textf("%s (%s)", group->id, group->name);
}

struct resource *group_named(struct request *req, const char *vpc_id, const char *name)
{
    return resource_list(req, &security_group_kind, .name = name, .parent = vpc_id, .limit = 1);
}

/* ---- Birth and death ---- */

void group_set_identity(struct resource *group, const char *vpc_id, const char *name,
                        const char *description)
{
    group->name = name;
    group->parent = vpc_id;
    json_set_string(group->doc, "GroupName", name);
    json_set_string(group->doc, "Description", description);
    json_set_string(group->doc, "VpcId", vpc_id);
}

static struct resource *group_new(struct request *req, const char *id, const char *vpc_id,
                                  const char *name, const char *description)
{
    struct resource *group = resource_new(req, &security_group_kind, id);
    group_set_identity(group, vpc_id, name, description);
    json_set_string(group->doc, "OwnerId", req->account);
    json_set_string(group->doc, "SecurityGroupArn",
                    regional_arn(req, "ec2", security_group_kind.type, group->id));
    tally_groups(req, 1);
    return group;
}

struct resource *group_insert(struct request *req, const char *id, const char *vpc_id,
                              const char *name, const char *description)
{
    struct resource *group = group_new(req, id, vpc_id, name, description);
    store_insert(group);
    return group;
}

static struct rule *all_traffic(bool egress, enum source_kind kind, const char *source)
{
    struct rule *rule = ARENA_NEW(struct rule);
    *rule = (struct rule){.egress = egress,
                          .protocol = ALL_PROTOCOLS,
                          .from_port = NO_PORT,
                          .to_port = NO_PORT,
                          .source_kind = kind,
                          .source = source};
    return rule;
}

struct resource *group_create(struct request *req, const struct resource *vpc, const char *name,
                              const char *description)
{
    struct resource *group = group_new(req, NULL, vpc->id, name, description);
    struct rule *egress = all_traffic(true, SOURCE_IPV4, ANYWHERE_IPV4);
    egress->id = new_ec2_id(rule_kind.id_prefix);
    if (!vpc_has_ipv6(vpc))
        json_set_string(group->doc, "_FirstEgressRule", egress->id);
    store_insert(group);
    rule_add(req, group, egress);
    if (vpc_has_ipv6(vpc))
        rule_add(req, group, all_traffic(true, SOURCE_IPV6, ANYWHERE_IPV6));
    return group;
}

const struct resource_kind deleted_rule_kind = {.type = "deleted-security-group-rule",
                                                .advance = resource_expire};

/* DescribeTags still lists a rule's tags once its group is gone. For how long is not known. */
static void leave_tags_behind(struct request *req, const struct rule *rule)
{
    const cJSON *tags = store_tags(rule->key);
    if (!json_first(tags))
        return;
    struct resource *trace = resource_new(req, &deleted_rule_kind, rule->id);
    trace->due = req->now + HOURS(1);
    store_insert(trace);
    JSON_EACH (tag, tags)
        store_set_tag(trace->key, json_string(tag, "Key"), json_string(tag, "Value"));
}

void group_delete(struct request *req, const struct resource *group)
{
    EACH_RULE (rule, store_rules_of(group->key)) {
        journal_rule_change(req, group, rule, false);
        leave_tags_behind(req, rule);
    }
    store_delete(group);
    tally_groups(req, -1);
    notice_withdraw(req, "sg-left-without-ingress", group->id);
    notice_withdraw(req, "sg-delete-referenced", group->id);
    notice_withdraw(req, "sg-stale-peering-deleted", group->id);
}

/* ---- The life of a VPC ---- */

void groups_on_vpc_created(struct request *req, const struct resource *vpc)
{
    struct resource *group = group_create(req, vpc, DEFAULT_GROUP_NAME, DEFAULT_GROUP_DESCRIPTION);
    rule_add(req, group, all_traffic(false, SOURCE_GROUP, group->id));
}

static bool has_untouched_egress(const struct resource *group)
{
    const char *first_id = json_string(group->doc, "_FirstEgressRule");
    struct rule *rules = store_rules_of(group->key);
    EACH_RULE (rule, rules)
        if (rule->egress && !text_equal(rule->id, first_id))
            return false;
    return rule_find_same(rules, all_traffic(true, SOURCE_IPV4, ANYWHERE_IPV4)) != NULL;
}

void groups_on_vpc_gained_ipv6(struct request *req, const struct resource *vpc)
{
    EACH_RESOURCE (group, resource_list(req, &security_group_kind, .parent = vpc->id)) {
        if (!has_untouched_egress(group))
            continue;
        rule_add(req, group, all_traffic(true, SOURCE_IPV6, ANYWHERE_IPV6));
        if (!is_default_group(group))
            notify(req, .id = "sg-ipv6-egress-on-associate", .level = NOTICE_INFO,
                   .resource = group->id,
                   .message = textf("%s gained an IPv6 block, so AWS also lets %s send all traffic "
                                    "to ::/0, as it does for every group whose outbound rules "
                                    "were never changed.",
                                    vpc->id, group_label(group)),
                   .fix = "Revoke that rule if the group should not reach IPv6 addresses.");
    }
}

const struct resource *groups_release_vpc(struct request *req, const struct resource *vpc)
{
    struct resource *groups =
        resource_list(req, &security_group_kind, .parent = vpc->id, .limit = 2);
    EACH_RESOURCE (group, groups)
        if (!is_default_group(group))
            return group;
    const struct resource *association =
        resource_list(req, &association_kind, .parent = vpc->id, .limit = 1);
    if (groups && !association)
        group_delete(req, groups);
    return association;
}

/* ---- How a request names a group ---- */

struct resource *require_group_named(struct request *req, const char *name)
{
    const struct resource *vpc = default_vpc(req);
    struct resource *group = vpc ? group_named(req, vpc->id, name) : NULL;
    if (group)
        return group;

    const struct resource *namesake =
        resource_list(req, &security_group_kind, .name = name, .limit = 1);
    if (namesake)
        notify(req, .id = "sg-by-name-default-vpc-only", .level = NOTICE_INFO,
               .resource = namesake->id, .explains_refusal = true,
               .message = textf("AWS looks a group's name up in the default VPC only, and %s is "
                                "in %s.",
                                group_label(namesake), namesake->parent),
               .fix = "Name the group by its id, or find it with the group-name filter.");
    if (vpc)
        fail(req, ERR_NAME_NOT_FOUND, name, vpc->id);
    else
        fail(req, ERR_NO_DEFAULT_VPC,
             "No default VPC for this user. GroupName is only supported for EC2-Classic and "
             "default VPC.");
    return NULL;
}

struct resource *require_group_by_id(struct request *req, const cJSON *in)
{
    const char *id = json_string(in, "GroupId");
    if (!id)
        fail(req, ERR_MISSING_PARAMETER, "groupId");
    else if (!*id)
        fail(req, ERR_GROUP_ID_MALFORMED, "The security-group ID '' is malformed");
    else
        return resource_require(req, &security_group_kind, id);
    return NULL;
}

struct resource *require_group(struct request *req, const cJSON *in)
{
    const char *name = json_nonempty(in, "GroupName");
    /* The id wins over a name beside it, but AWS still wants the default VPC that a name needs. */
    if (name && !(json_nonempty(in, "GroupId") && default_vpc(req)))
        return require_group_named(req, name);
    if (json_get(in, "GroupId"))
        return require_group_by_id(req, in);
    fail(req, ERR_MISSING_PARAMETER, "groupName or groupId");
    return NULL;
}
