/* DescribeSecurityGroupRules. Rules are not resources, so this walks its own rows: those that an id
 * or a filter leads to, or else all of them, a batch at a time. */
#include <stdlib.h>

#include "handlers/core/lag.h"
#include "handlers/ec2/describe.h"
#include "handlers/ec2/groups/errors.h"
#include "handlers/ec2/groups/operations.h"
#include "handlers/ec2/groups/views.h"

#define BATCH_SIZE 64

static const struct filter rule_filters[] = {
    {"group-id", NULL, BY_PARENT},
    {"security-group-rule-id", NULL, BY_ID},
    {0},
};

struct search {
    struct request *req;
    struct condition *conditions;
    struct page page;
    struct resource *group; /* That of the last rule, as the next one often shares it. */
    cJSON *found;
};

/* Adds the rule to the reply if it matches. False once the page is full. */
static bool consider(struct search *search, struct rule *rule)
{
    if (rule->key <= search->page.after || lag_hides(rule->key))
        return true;
    if (!search->group || search->group->key != rule->group)
        search->group = store_find_by_key(rule->group);
    struct resource row = {.key = rule->key, .id = rule->id, .parent = search->group->id};
    if (!filters_match(search->req, search->conditions, &row))
        return true;
    if (!page_take(&search->page, rule->key))
        return false;
    json_append(search->found, rule_reply(search->group, rule));
    return true;
}

static void consider_all(struct search *search)
{
    int64_t after = search->page.after;
    struct rule *batch = NULL;
    while ((batch = store_rules_page(search->req->tenant->key, after, BATCH_SIZE))) {
        EACH_RULE (rule, batch) {
            if (!consider(search, rule))
                return;
            after = rule->key;
        }
    }
}

/* ---- Rules that are named ---- */

static struct rule *prepend(struct rule *list, struct rule *more)
{
    struct rule **end = &more;
    while (*end)
        end = &(*end)->next;
    *end = list;
    return more;
}

static int by_key(const void *a, const void *b)
{
    int64_t left = ((const struct rule *)a)->key;
    int64_t right = ((const struct rule *)b)->key;
    return (left > right) - (left < right);
}

/* `candidates` come in any order, and may repeat. */
static void consider_each(struct search *search, struct rule *candidates)
{
    size_t count = 0;
    EACH_RULE (rule, candidates)
        count++;
    struct rule *sorted = arena_alloc((count + 1) * sizeof(*sorted));
    count = 0;
    EACH_RULE (rule, candidates)
        sorted[count++] = *rule;
    qsort(sorted, count, sizeof(*sorted), by_key);
    for (size_t i = 0; i < count; i++)
        if ((i == 0 || sorted[i].key != sorted[i - 1].key) && !consider(search, &sorted[i]))
            return;
}

static bool consider_ids(struct search *search, const cJSON *ids)
{
    struct rule *named = NULL;
    JSON_EACH (id, ids) {
        struct rule *rule = require_rule(search->req, NULL, id->valuestring);
        if (!rule)
            return false;
        if (lag_hides(rule->key))
            return fail_not_found(search->req, &rule_kind, rule->id);
        named = prepend(named, rule);
    }
    consider_each(search, named);
    return true;
}

/* False if no filter leads to an index. */
static bool consider_by_index(struct search *search)
{
    struct request *req = search->req;
    const cJSON *rule_ids = literal_values(search->conditions, "security-group-rule-id");
    const cJSON *group_ids = rule_ids ? NULL : literal_values(search->conditions, "group-id");
    if (!rule_ids && !group_ids)
        return false;
    struct rule *candidates = NULL;
    JSON_EACH (id, rule_ids)
        candidates = prepend(candidates, store_find_rule(req->tenant->key, id->valuestring));
    JSON_EACH (id, group_ids) {
        const struct resource *group = resource_find(req, &security_group_kind, id->valuestring);
        if (group)
            candidates = prepend(candidates, store_rules_of(group->key));
    }
    consider_each(search, candidates);
    return true;
}

bool ec2_describe_security_group_rules(struct request *req, const cJSON *in, cJSON *out)
{
    static const struct listing listing = {.ids_member = "SecurityGroupRuleIds"};
    struct search search = {.req = req, .found = json_array_at(out, "SecurityGroupRules")};
    if (!filters_parse(req, in, rule_filters, true, &search.conditions) ||
        !ec2_open_page(req, in, &listing, &search.page))
        return false;
    JSON_EACH (id, literal_values(search.conditions, "group-id"))
        if (!is_well_formed_id(&security_group_kind, id->valuestring))
            return fail(req, ERR_GROUP_ID_MALFORMED, "The security group ID '%s' is malformed",
                        id->valuestring);

    const cJSON *ids = json_get(in, listing.ids_member);
    if (json_first(ids)) {
        if (!consider_ids(&search, ids))
            return false;
    } else if (!consider_by_index(&search)) {
        consider_all(&search);
    }
    json_set_string(out, "NextToken", page_token(&search.page));
    return true;
}
