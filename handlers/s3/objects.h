/* Objects. Each version is a resource whose `parent` is its bucket; a bucket that was never
 * versioned has only versions called "null". */
#pragma once

#include "handlers/s3/buckets.h"

extern const struct resource_kind s3_object_kind;

/* The version that Key and VersionId name, which is not a delete marker. */
struct resource *s3_require_object(struct request *req, const struct resource *bucket,
                                   const cJSON *in);
bool s3_is_delete_marker(const struct resource *object);
/* `version` NULL: the latest, which may be a delete marker. */
struct resource *s3_find_version(const struct resource *bucket, const char *key,
                                 const char *version);
/* The next version of `key`, not stored yet. The version that it replaces, if any, is deleted. */
struct resource *s3_new_version(struct request *req, const struct resource *bucket,
                                const char *key);

/* What an object is stored with, and what a read of it sends back. */
#define CONTENT_HEADERS                                                                            \
    "CacheControl", "ContentDisposition", "ContentEncoding", "ContentLanguage", "ContentType",     \
        "Expires", "Metadata", "WebsiteRedirectLocation"
#define ENCRYPTION_HEADERS "ServerSideEncryption", "SSEKMSKeyId", "BucketKeyEnabled"
#define CHECKSUM_HEADERS                                                                           \
    "ChecksumCRC32", "ChecksumCRC32C", "ChecksumCRC64NVME", "ChecksumSHA1", "ChecksumSHA256"

#define ERR_PRECONDITION_FAILED                                                                    \
    412, "PreconditionFailed", "At least one of the pre-conditions you specified did not hold"

/* `object` may be NULL, and then matches nothing. */
bool s3_check_if_match(struct request *req, const cJSON *in, const struct resource *object);
