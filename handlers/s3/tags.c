/* The tags of buckets and objects. S3 puts a whole set at a time. */
#include <string.h>

#include "handlers/s3/objects.h"
#include "handlers/s3/operations.h"
#include "url.h"

#define ERR_INVALID_TAG 400, "InvalidTag"

enum {
    MAX_KEY_LENGTH = 128,
    MAX_VALUE_LENGTH = 256
};

static bool fail_too_many(struct request *req, int most)
{
    return fail(req, 400, "BadRequest", "%s cannot be greater than %d",
                most == MAX_OBJECT_TAGS ? "Object tags" : "Bucket tag count", most);
}

bool s3_add_tags(struct request *req, const struct resource *target, const cJSON *tags, int most)
{
    if (cJSON_GetArraySize(tags) > most)
        return fail_too_many(req, most);

    JSON_EACH (tag, tags) {
        const char *key = json_string_or(tag, "Key", "");
        const char *value = json_string_or(tag, "Value", "");
        if (!*key || text_characters(key) > MAX_KEY_LENGTH)
            return fail(req, ERR_INVALID_TAG, "The TagKey you have provided is invalid");
        if (text_characters(value) > MAX_VALUE_LENGTH)
            return fail(req, ERR_INVALID_TAG, "The TagValue you have provided is invalid");
        if (text_starts(key, "aws:"))
            return fail(req, ERR_INVALID_TAG, "System tags cannot be added/updated by requester");
        if (json_find(tags, "Key", key) != tag)
            return fail(req, ERR_INVALID_TAG, "Cannot provide multiple Tags with the same key");
        store_set_tag(target->key, key, value);
    }
    return cJSON_GetArraySize(store_tags(target->key)) <= most || fail_too_many(req, most);
}

bool s3_add_header_tags(struct request *req, const struct resource *object, const char *header)
{
    char *rest = arena_strdup(header);
    for (char *plus = rest; plus && (plus = strchr(plus, '+'));)
        *plus = ' ';

    cJSON *tags = cJSON_CreateArray();
    while (rest && *rest) {
        char *encoded = strsep(&rest, "&");
        const char *key = url_decode(strsep(&encoded, "="));
        const char *value = url_decode(encoded ? encoded : "");
        if (!key || !value)
            return fail(req, ERR_INVALID_ARGUMENT,
                        "The header 'x-amz-tagging' shall be encoded as UTF-8 then URLEncoded URL "
                        "query parameters without tag name duplicates.");
        cJSON *tag = json_append_object(tags);
        json_set_string(tag, "Key", key);
        json_set_string(tag, "Value", value);
    }
    return s3_add_tags(req, object, tags, MAX_OBJECT_TAGS);
}

/* A delete has no Tagging, and so puts the empty set. */
static bool replace_tags(struct request *req, const struct resource *target, const cJSON *in,
                         int most)
{
    JSON_EACH (tag, store_tags(target->key))
        store_remove_tag(target->key, json_string(tag, "Key"));
    return s3_add_tags(req, target, json_get(json_get(in, "Tagging"), "TagSet"), most);
}

bool s3_put_bucket_tagging(struct request *req, const cJSON *in, cJSON *out)
{
    (void)out;
    const struct resource *bucket = s3_require_bucket(req, in);
    req->reply_status = NO_CONTENT;
    return bucket && replace_tags(req, bucket, in, MAX_BUCKET_TAGS);
}

bool s3_get_bucket_tagging(struct request *req, const cJSON *in, cJSON *out)
{
    struct resource *bucket = s3_require_bucket(req, in);
    if (!bucket)
        return false;
    if (!json_first(store_tags_of(bucket))) {
        fail(req, 404, "NoSuchTagSet", "The TagSet does not exist");
        return fail_detail(req, "BucketName", bucket->id);
    }
    json_set(out, "TagSet", bucket->tags);
    return true;
}

static struct resource *require_tagged_object(struct request *req, const cJSON *in, cJSON *out)
{
    const struct resource *bucket = s3_require_bucket(req, in);
    struct resource *object = bucket ? s3_require_object(req, bucket, in) : NULL;
    if (object && s3_versioning(bucket))
        json_copy(out, object->doc, "VersionId");
    return object;
}

bool s3_put_object_tagging(struct request *req, const cJSON *in, cJSON *out)
{
    const struct resource *object = require_tagged_object(req, in, out);
    return object && replace_tags(req, object, in, MAX_OBJECT_TAGS);
}

bool s3_get_object_tagging(struct request *req, const cJSON *in, cJSON *out)
{
    struct resource *object = require_tagged_object(req, in, out);
    if (!object)
        return false;
    json_set(out, "TagSet", store_tags_of(object));
    return true;
}
