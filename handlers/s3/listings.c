/* The three listings of a bucket. They share one walk: by key in byte order, then newest first. */
#include <stdlib.h>
#include <string.h>

#include "handlers/s3/objects.h"
#include "handlers/s3/operations.h"
#include "url.h"

enum {
    MAX_PAGE_SIZE = 1000
};

struct entry {
    const char *key;
    const struct resource *version;
};

struct listing {
    /* What is asked. */
    bool all_versions;
    bool with_owner;
    const char *after_key;
    const char *after_version; /* NULL: after every version of `after_key`. */
    const char *prefix;
    const char *delimiter;
    bool encoded;

    /* What was listed. */
    int count;
    bool truncated;
    const char *last_key; /* Or the last common prefix. */
    const char *last_version;
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    int by_key = strcmp(a->key, b->key);
    return by_key ? by_key : (b->version->key > a->version->key ? 1 : -1);
}

/* Ends with a zeroed entry. */
static const struct entry *sorted_entries(struct request *req, const struct resource *bucket,
                                          const struct listing *listing)
{
    size_t most = (size_t)resource_count(req, &s3_object_kind, .parent = bucket->id);
    struct entry *entries = arena_zeroed((most + 1) * sizeof(*entries));
    size_t count = 0;

    EACH_RESOURCE (version, resource_list(req, &s3_object_kind, .parent = bucket->id)) {
        const char *key = json_string(version->doc, "Key");
        if (text_starts(key, listing->prefix))
            entries[count++] = (struct entry){key, version};
    }
    qsort(entries, count, sizeof(*entries), compare_entries);
    return entries;
}

/* The key up to its first delimiter past the prefix, or NULL. */
static const char *common_prefix(const struct listing *listing, const char *key)
{
    const char *found =
        listing->delimiter ? strstr(key + strlen(listing->prefix), listing->delimiter) : NULL;
    return found ? arena_copy(key, (size_t)(found - key) + strlen(listing->delimiter)) : NULL;
}

static void set_name(const struct listing *listing, cJSON *object, const char *member,
                     const char *name)
{
    json_set_string(object, member, name && listing->encoded ? url_encode(name) : name);
}

static void add_entry(const struct request *req, const struct listing *listing,
                      const struct entry *entry, bool latest, cJSON *out)
{
    const char *list = s3_is_delete_marker(entry->version) ? "DeleteMarkers" : "Versions";
    cJSON *item = json_append_object(json_array_at(out, listing->all_versions ? list : "Contents"));

    set_name(listing, item, "Key", entry->key);
    json_copy(item, entry->version->doc, "LastModified", "ETag", "Size", "StorageClass");
    if (listing->with_owner)
        json_set(item, "Owner", s3_owner(req));
    if (listing->all_versions) {
        json_copy(item, entry->version->doc, "VersionId");
        json_set_bool(item, "IsLatest", latest);
    }
}

/* Whether the entry comes after the markers. A version that was deleted between two pages has no
 * place any more, so then all that is left of its key is listed. */
static bool is_past_marker(const struct listing *listing, const struct resource *marker,
                           const struct entry *entry)
{
    int order = strcmp(entry->key, listing->after_key);
    if (order != 0 || !listing->after_version)
        return order > 0;
    return !marker || entry->version->key < marker->key;
}

static void walk(struct request *req, const struct resource *bucket, struct listing *listing,
                 int64_t page_size, cJSON *out)
{
    const struct resource *marker =
        s3_find_version(bucket, listing->after_key, listing->after_version);
    const struct entry *first = sorted_entries(req, bucket, listing);

    for (const struct entry *entry = first; entry->key; entry++) {
        bool latest = entry == first || !text_equal(entry[-1].key, entry->key);
        bool current = latest && !s3_is_delete_marker(entry->version);
        if (!(current || listing->all_versions) || !is_past_marker(listing, marker, entry))
            continue;
        const char *folder = common_prefix(listing, entry->key);
        if (folder &&
            (text_equal(folder, listing->last_key) || text_equal(folder, listing->after_key)))
            continue;
        if (listing->count == page_size) {
            listing->truncated = page_size > 0;
            return;
        }

        if (folder)
            set_name(listing, json_append_object(json_array_at(out, "CommonPrefixes")), "Prefix",
                     folder);
        else
            add_entry(req, listing, entry, latest, out);
        listing->count++;
        listing->last_key = folder ? folder : entry->key;
        listing->last_version = folder ? NULL : json_string(entry->version->doc, "VersionId");
    }
}

/* Reads the parameters, and sets the members, that the three operations have in common. */
static bool list(struct request *req, const cJSON *in, cJSON *out, struct listing *listing)
{
    int64_t wanted = json_int(in, "MaxKeys", MAX_PAGE_SIZE);
    const struct resource *bucket = s3_require_bucket(req, in);
    if (!bucket)
        return false;
    if (wanted < 0)
        return fail(req, ERR_INVALID_ARGUMENT,
                    "Argument maxKeys must be an integer between 0 and 2147483647");

    listing->prefix = json_string_or(in, "Prefix", "");
    listing->delimiter = json_nonempty(in, "Delimiter");
    listing->encoded = json_nonempty(in, "EncodingType") != NULL;
    walk(req, bucket, listing, wanted < MAX_PAGE_SIZE ? wanted : MAX_PAGE_SIZE, out);

    json_set_string(out, "Name", bucket->id);
    json_set_int(out, "MaxKeys", wanted);
    json_set_bool(out, "IsTruncated", listing->truncated);
    set_name(listing, out, "Prefix", listing->prefix);
    set_name(listing, out, "Delimiter", listing->delimiter);
    json_copy(out, in, "EncodingType");
    return true;
}

bool s3_list_objects(struct request *req, const cJSON *in, cJSON *out)
{
    struct listing listing = {.with_owner = true, .after_key = json_string_or(in, "Marker", "")};
    if (!list(req, in, out, &listing))
        return false;
    set_name(&listing, out, "Marker", listing.after_key);
    if (listing.truncated && listing.delimiter)
        set_name(&listing, out, "NextMarker", listing.last_key);
    return true;
}

bool s3_list_objects_v2(struct request *req, const cJSON *in, cJSON *out)
{
    const char *token = json_nonempty(in, "ContinuationToken");
    const char *start = json_nonempty(in, "StartAfter");
    struct listing listing = {.with_owner = json_bool(in, "FetchOwner", false),
                              .after_key = start ? start : ""};

    /* A token is the last key listed, after a mark that tells ours from others. */
    if (token)
        listing.after_key = text_starts(token, "1-") ? url_decode(token + 2) : NULL;
    if (!listing.after_key)
        return fail(req, ERR_INVALID_ARGUMENT, "The continuation token provided is incorrect");
    if (!list(req, in, out, &listing))
        return false;

    json_set_int(out, "KeyCount", listing.count);
    json_set_string(out, "ContinuationToken", token);
    set_name(&listing, out, "StartAfter", start);
    if (listing.truncated)
        json_set_string(out, "NextContinuationToken", textf("1-%s", url_encode(listing.last_key)));
    return true;
}

bool s3_list_object_versions(struct request *req, const cJSON *in, cJSON *out)
{
    struct listing listing = {.all_versions = true,
                              .with_owner = true,
                              .after_key = json_string_or(in, "KeyMarker", ""),
                              .after_version = json_nonempty(in, "VersionIdMarker")};
    if (!list(req, in, out, &listing))
        return false;

    set_name(&listing, out, "KeyMarker", listing.after_key);
    json_set_string(out, "VersionIdMarker", json_string_or(in, "VersionIdMarker", ""));
    if (listing.truncated) {
        set_name(&listing, out, "NextKeyMarker", listing.last_key);
        json_set_string(out, "NextVersionIdMarker", listing.last_version);
    }
    return true;
}
