/* Small steps that many of the network's handlers take. */
#include "handlers/ec2/network/internal.h"

#include <string.h>

struct resource *require_named(struct request *req, const cJSON *in, const char *member,
                               const struct resource_kind *kind)
{
    const char *id = json_nonempty(in, member);

    if (id)
        return resource_require(req, kind, id);
    fail(req, ERR_MISSING_PARAMETER, member);
    return NULL;
}

void insert_in_vpc(struct request *req, struct resource *resource, const struct resource *vpc)
{
    resource->parent = vpc->id;
    json_set_string(resource->doc, "VpcId", vpc->id);
    json_set_string(resource->doc, "OwnerId", req->account);
    store_insert(resource);
    store_link(resource, vpc);
}

/* AWS does not say what the dependency is, so a notice does. */
bool delete_unless_held(struct request *req, const char *noun, const struct resource *resource,
                        const struct resource *holder)
{
    if (!holder) {
        store_delete(resource);
        notice_withdraw(req, "net-delete-in-use", resource->id);
        return true;
    }
    const char *label =
        json_string_or(holder->doc, "GroupName", json_nonempty(holder->doc, "Description"));
    notify(req, .id = "net-delete-in-use", .level = NOTICE_INFO, .resource = resource->id,
           .explains_refusal = true,
           .message =
               textf("%s cannot be deleted while it is tied to %s %s%s. Terraform keeps "
                     "trying for minutes.",
                     resource->id, holder->type, holder->id, label ? textf(" (%s)", label) : ""),
           .fix = "Delete or detach that first. Terraform does not know of what was made outside "
                  "it, such as the groups that EMR creates.");
    return fail(req, ERR_DEPENDENCY, "The %s '%s' has dependencies and cannot be deleted.", noun,
                resource->id);
}

cJSON *render_with_tags(struct request *req, struct resource *resource)
{
    cJSON *item = ec2_render(req, resource);

    json_array_at(item, "Tags");
    return item;
}

cJSON *reply_created(struct request *req, const cJSON *in, cJSON *out, const char *member,
                     struct resource *resource)
{
    if (!ec2_tag_on_create(req, in, resource->type, resource->key))
        return NULL;
    json_copy(out, in, "ClientToken");
    return json_set(out, member, cJSON_Duplicate(ec2_render(req, resource), true));
}

struct resource *find_holder(struct resource *resources, const char *array, const char *member,
                             const char *value)
{
    EACH_RESOURCE (resource, resources)
        if (json_find(json_get(resource->doc, array), member, value))
            return resource;
    return NULL;
}

void remove_where(cJSON *array, const char *member, const char *value)
{
    for (cJSON *item; (item = json_find(array, member, value));)
        json_remove(array, item);
}

void remove_string(cJSON *strings, const char *value)
{
    JSON_EACH (item, strings) {
        if (text_equal(item->valuestring, value)) {
            json_remove(strings, item);
            return;
        }
    }
}

bool take_flag(cJSON *doc, const char *member, const cJSON *in, const char *parameter)
{
    const cJSON *value = json_get(json_get(in, parameter), "Value");

    if (value)
        json_set_bool(doc, member, cJSON_IsTrue(value));
    return value != NULL;
}

bool require_one_attribute(struct request *req, int given)
{
    if (given == 0)
        return fail(req, ERR_INVALID_COMBINATION, "No attributes specified.");
    return given == 1 ||
           fail(req, ERR_INVALID_COMBINATION, "Fields for multiple attribute types specified");
}

bool matches_time(struct request *req, struct resource *resource, const struct filter *filter,
                  const cJSON *patterns)
{
    const char *dot = strchr(filter->path, '.');
    const cJSON *holder = resource->doc;

    (void)req;
    if (dot)
        holder = json_get(holder, arena_copy(filter->path, (size_t)(dot - filter->path)));
    int64_t time = json_time(holder, dot ? dot + 1 : filter->path, 0);
    return time != 0 && patterns_match(patterns, iso_time(time));
}

bool refuse_parameter_list(struct request *req, const cJSON *in, const char *what,
                           const char *const *names)
{
    for (; *names; names++) {
        const cJSON *value = json_get(in, *names);
        bool is_empty =
            !value || text_equal(value->valuestring, "") || (cJSON_IsArray(value) && !value->child);

        if (!is_empty)
            return fail_not_emulated(req, textf("%s (%s)", what, *names));
    }
    return true;
}

bool require_cidr(struct request *req, const char *text, bool ipv6, const char *parameter,
                  struct cidr *cidr)
{
    if (cidr_parse(text, cidr) && cidr->ipv6 == ipv6)
        return true;
    return fail(req, ERR_BAD_CIDR, text ? text : "", parameter);
}

void notice_host_bits(struct request *req, const char *resource_id, const char *text)
{
    struct cidr cidr;

    if (!cidr_parse(text, &cidr) || !cidr.had_host_bits)
        return;
    notify(req, .id = "net-cidr-host-bits", .level = NOTICE_WARNING, .resource = resource_id,
           .message = textf("%s has host bits set. AWS clears them and stores %s, so Terraform "
                            "will not read back what it sent.",
                            text, cidr_text(&cidr)),
           .fix = textf("Write %s.", cidr_text(&cidr)));
}

bool blocks_overlap(const cJSON *blocks, const char *member, const struct cidr *cidr)
{
    JSON_EACH (block, blocks) {
        struct cidr other;

        if (cidr_parse(json_string(block, member), &other) && cidr_overlaps(&other, cidr))
            return true;
    }
    return false;
}
