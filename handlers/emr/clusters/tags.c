/* EMR's tags. Those of a cluster are passed on to its instances and their volumes. */
#include "handlers/ec2/compute/compute.h"
#include "handlers/emr/clusters/nodes.h"
#include "handlers/emr/clusters/operations.h"
#include "handlers/emr/clusters/pools.h"
#include "handlers/emr/errors.h"

#include <string.h>
#include <strings.h>
#include <unictype.h>
#include <unistr.h>

#define MAX_TAGS 50
#define MAX_KEY_LENGTH 128
#define MAX_VALUE_LENGTH 256

/* The symbols differ from those that AWS's message lists: `@` passes, and `\` does not. */
static bool has_allowed_characters(const char *text)
{
    ucs4_t character = 0;

    for (const uint8_t *at = (const uint8_t *)text; (at = u8_next(&character, at));) {
        bool is_symbol = character < 0x80 && strchr("_.:/=+-@", (int)character);

        if (!is_symbol &&
            !uc_is_general_category_withtable(character, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_N |
                                                             UC_CATEGORY_MASK_Z))
            return false;
    }
    return true;
}

/* `part` is "key" or "value". */
static bool check_text(struct request *req, const char *part, const char *text, size_t least,
                       size_t most)
{
    size_t length = text_characters(text);

    if (length < least || length > most)
        return fail(req, ERR_INVALID_REQUEST,
                    "Invalid tag %s: '%s'. Tag %ss must be between %zu and %zu characters in "
                    "length.",
                    part, text, part, least, most);
    return has_allowed_characters(text) ||
           fail(req, ERR_INVALID_REQUEST,
                "Invalid tag %s: '%s'. Tag %ss may only contain unicode letters, digits, "
                "whitespace, or one of these symbols: '_ . : / = + \\ -'.",
                part, text, part);
}

static bool check_key(struct request *req, const char *key)
{
    if (strncasecmp(key, "aws:", strlen("aws:")) == 0)
        return fail(req, ERR_INVALID_REQUEST,
                    "Invalid tag key: '%s'. Tag keys may not begin with 'aws:'.", key);
    return check_text(req, "key", key, 1, MAX_KEY_LENGTH);
}

static bool require_few_enough(struct request *req, const cJSON *tags)
{
    return cJSON_GetArraySize(tags) <= MAX_TAGS ||
           fail(req, ERR_INVALID_REQUEST, "A resource can have at most %d tags.", MAX_TAGS);
}

bool emr_add_tags(struct request *req, const struct resource *owner, const cJSON *tags)
{
    if (!require_few_enough(req, tags))
        return false;
    JSON_EACH (tag, tags) {
        const char *key = json_string_or(tag, "Key", "");
        const char *value = json_string_or(tag, "Value", "");

        if (!check_key(req, key) || !check_text(req, "value", value, 0, MAX_VALUE_LENGTH))
            return false;
        store_set_tag(owner->key, key, value);
    }
    return require_few_enough(req, store_tags(owner->key));
}

static struct resource *require_owner(struct request *req, const cJSON *in)
{
    const char *id = json_string(in, "ResourceId");
    struct resource *owner = resource_find(req, &studio_kind, id);

    if (owner)
        return owner;
    if (text_starts(id, SESSION_PREFIX))
        return session_require(req, json_string_or(in, "ClusterId", "null"), id);
    owner = cluster_find(req, id);
    if (!owner)
        fail_unknown_cluster(req, id);
    else if (cluster_has_ended(owner))
        fail(req, ERR_INVALID_REQUEST, "Tags cannot be modified on terminated clusters.");
    else
        return owner;
    return NULL;
}

static void pass_on(struct request *req, const struct resource *owner, const cJSON *tags,
                    const cJSON *removed_keys)
{
    if (!text_equal(owner->type, cluster_kind.type))
        return;
    EACH_RESOURCE (pool, pools_of(req, owner))
        EACH_RESOURCE (node, nodes_of(req, pool))
            instance_retag(req, json_string(node->doc, "Ec2InstanceId"), tags, removed_keys);
}

bool emr_add_tags_to_resource(struct request *req, const cJSON *in, cJSON *out)
{
    const struct resource *owner = require_owner(req, in);
    const cJSON *tags = json_get(in, "Tags");

    (void)out;
    if (!owner)
        return false;
    if (!json_first(tags))
        return fail(req, ERR_INVALID_REQUEST, "Tags cannot be null or empty.");
    if (!emr_add_tags(req, owner, tags))
        return false;
    pass_on(req, owner, tags, NULL);
    return true;
}

bool emr_remove_tags(struct request *req, const cJSON *in, cJSON *out)
{
    struct resource *owner = require_owner(req, in);
    cJSON *removed = cJSON_CreateArray();

    (void)out;
    if (!owner)
        return false;
    JSON_EACH (key, json_get(in, "TagKeys"))
        if (!check_key(req, key->valuestring))
            return false;
    JSON_EACH (tag, store_tags_of(owner)) {
        const char *key = json_string(tag, "Key");

        if (json_contains(json_get(in, "TagKeys"), key)) {
            store_remove_tag(owner->key, key);
            json_append_string(removed, key);
        }
    }
    pass_on(req, owner, NULL, removed);
    return true;
}
