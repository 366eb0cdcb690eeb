/* EC2's rules for tags. */
#include "handlers/ec2/tags.h"

#include "handlers/ec2/errors.h"

enum {
    MAX_TAGS = 50,
    MAX_KEY_LENGTH = 128,
    MAX_VALUE_LENGTH = 256,
};

bool ec2_is_reserved_tag(const char *key)
{
    return text_starts(key, "aws:");
}

static bool fail_too_long(struct request *req, const char *part, const char *text, int most)
{
    return fail(req, ERR_INVALID_VALUE,
                "Value ( %s ) for parameter %s is invalid. Tag %s exceeds the maximum length of %d "
                "characters",
                text, part, part, most);
}

bool ec2_check_tag_key(struct request *req, const char *key)
{
    if (!key || !*key)
        return fail(
            req, ERR_INVALID_VALUE,
            "Value ( '' ) for parameter Tag key is invalid. Tag key cannot be null or empty.");
    if (ec2_is_reserved_tag(key))
        return fail(req, ERR_INVALID_VALUE,
                    "Value ( %s ) for parameter key is invalid. Tag keys starting with 'aws:' are "
                    "reserved for internal use",
                    key);
    if (text_characters(key) > MAX_KEY_LENGTH)
        return fail_too_long(req, "key", key, MAX_KEY_LENGTH);
    return true;
}

static bool fail_too_many(struct request *req)
{
    return fail(req, 400, "TagLimitExceeded",
                "The resultant tag set must not have more than %d user tags.", MAX_TAGS);
}

bool ec2_add_tags(struct request *req, int64_t owner, const cJSON *tags)
{
    if (!json_first(tags))
        return true;
    if (cJSON_GetArraySize(tags) > MAX_TAGS)
        return fail_too_many(req);
    JSON_EACH (tag, tags) {
        const char *key = json_string(tag, "Key");
        const char *value = json_string_or(tag, "Value", "");
        if (!ec2_check_tag_key(req, key))
            return false;
        if (text_characters(value) > MAX_VALUE_LENGTH)
            return fail_too_long(req, "value", value, MAX_VALUE_LENGTH);
        store_set_tag(owner, key, value);
    }

    int user_tags = 0;
    JSON_EACH (tag, store_tags(owner))
        user_tags += !ec2_is_reserved_tag(json_string(tag, "Key"));
    return user_tags <= MAX_TAGS || fail_too_many(req);
}

/* After ec2_add_tags, which has bounded their number and checked their keys. */
static bool check_specified_tags(struct request *req, const cJSON *tags)
{
    if (!json_first(tags))
        return fail(req, ERR_INVALID_VALUE, "Tag specification must have at least one tag");
    JSON_EACH (tag, tags) {
        const char *key = json_string(tag, "Key");
        if (json_find(tags, "Key", key) != tag)
            return fail(req, ERR_INVALID_VALUE, "Duplicate tag key '%s' specified.", key);
    }
    return true;
}

bool ec2_tag_on_create(struct request *req, const cJSON *in, const char *resource_type,
                       int64_t owner)
{
    JSON_EACH (specification, json_get(in, "TagSpecifications")) {
        const char *type = json_string_or(specification, "ResourceType", "null");
        if (!text_equal(type, resource_type))
            return fail(req, ERR_INVALID_VALUE,
                        "'%s' is not a valid taggable resource type for this operation.", type);
        const cJSON *tags = json_get(specification, "Tags");
        if (!ec2_add_tags(req, owner, tags) || !check_specified_tags(req, tags))
            return false;
    }
    return true;
}

bool ec2_insert_tagged(struct request *req, const cJSON *in, struct resource *resource)
{
    store_insert(resource);
    return ec2_tag_on_create(req, in, resource->type, resource->key);
}
