/* What S3 demands of a bucket's settings beyond the API model, and the defaults that it adds. */
#include <fnmatch.h>
#include <string.h>

#include "handlers/iam/documents.h"
#include "handlers/s3/buckets.h"
#include "handlers/sts/sts.h"

#define ERR_MALFORMED_POLICY 400, "MalformedPolicy"
#define ERR_INVALID_BUCKET_STATE 409, "InvalidBucketState"

static void default_to_false(cJSON *object, const char *flag)
{
    json_set_bool(object, flag, json_bool(object, flag, false));
}

static bool is_versioned(const struct resource *bucket)
{
    return text_equal(s3_versioning(bucket), "Enabled");
}

bool s3_check_encryption(struct request *req, const struct resource *bucket, cJSON *value)
{
    (void)bucket;
    if (json_count(value, "Rules") != 1)
        return fail(req, ERR_MALFORMED_XML);
    cJSON *rule = json_first(json_get(value, "Rules"));
    const cJSON *by_default = json_get(rule, "ApplyServerSideEncryptionByDefault");
    const char *key_id = json_nonempty(by_default, "KMSMasterKeyID");
    if (key_id && !text_starts(json_string(by_default, "SSEAlgorithm"), "aws:kms"))
        return fail(req, ERR_INVALID_ARGUMENT,
                    "a KMSMasterKeyID is not applicable if the default sse algorithm is not "
                    "aws:kms or aws:kms:dsse");
    /* The key's id goes out in a header with every object. */
    if (key_id && !text_made_of(key_id, UPPER_CASE LOWER_CASE DIGITS ":/_-"))
        return fail(req, ERR_INVALID_ARGUMENT, "KMSMasterKeyID is not a key's id, alias or ARN");
    default_to_false(rule, "BucketKeyEnabled");
    return true;
}

/* Lifecycle and replication rules get an id if they have none. */
static bool check_rules(struct request *req, cJSON *value)
{
    enum {
        MAX_RULES = 1000
    };
    const cJSON *rules = json_get(value, "Rules");

    if (!json_first(rules) || cJSON_GetArraySize(rules) > MAX_RULES)
        return fail(req, ERR_MALFORMED_XML);
    JSON_EACH (rule, rules) {
        const char *id = json_nonempty(rule, "ID");
        if (!id)
            json_set_string(rule, "ID", random_text("", UPPER_CASE LOWER_CASE DIGITS, 48));
        else if (json_find(rules, "ID", id) != rule)
            return fail(req, ERR_INVALID_ARGUMENT,
                        "Rule ID must be unique. Found same ID for more than one rule");
    }
    return true;
}

bool s3_check_lifecycle(struct request *req, const struct resource *bucket, cJSON *value)
{
    (void)bucket;
    return check_rules(req, value);
}

bool s3_check_replication(struct request *req, const struct resource *bucket, cJSON *value)
{
    if (!is_versioned(bucket))
        return fail(req, ERR_INVALID_REQUEST,
                    "Versioning must be 'Enabled' on the bucket to apply a replication "
                    "configuration");
    return check_rules(req, value);
}

bool s3_check_object_lock(struct request *req, const struct resource *bucket, cJSON *value)
{
    if (!json_get(value, "ObjectLockEnabled"))
        return fail(req, ERR_MALFORMED_XML);
    if (!is_versioned(bucket))
        return fail(req, ERR_INVALID_BUCKET_STATE,
                    "Versioning must be 'Enabled' on the bucket to apply a Object Lock "
                    "configuration");
    if (json_get(value, "Rule"))
        notify(req, .id = "s3-retention-not-enforced", .level = NOTICE_INFO, .resource = bucket->id,
               .message =
                   "The default retention is stored, but understudy lets every version be "
                   "deleted. AWS refuses until the retention ends, so a destroy fails there.",
               .fix = "Leave the retention out of buckets that must be destroyed.");
    return true;
}

bool s3_check_versioning(struct request *req, const struct resource *bucket, cJSON *value)
{
    if (!json_get(value, "Status"))
        return fail(req, 400, "IllegalVersioningConfigurationException",
                    "The Versioning element must be specified");
    if (!text_equal(json_string(value, "Status"), "Enabled") &&
        s3_setting(bucket, "ObjectLockConfiguration"))
        return fail(req, ERR_INVALID_BUCKET_STATE,
                    "An Object Lock configuration is present on this bucket, so the versioning "
                    "state cannot be changed.");
    return true;
}

bool s3_check_ownership(struct request *req, const struct resource *bucket, cJSON *value)
{
    if (json_count(value, "Rules") != 1)
        return fail(req, ERR_MALFORMED_XML);
    if (json_find(json_get(value, "Rules"), "ObjectOwnership", "BucketOwnerEnforced") &&
        s3_grants_to_others(req, bucket))
        return fail(req, ERR_ACL_WITH_OWNERSHIP);
    return true;
}

bool s3_check_public_access_block(struct request *req, const struct resource *bucket, cJSON *value)
{
    (void)req;
    (void)bucket;
    default_to_false(value, "BlockPublicAcls");
    default_to_false(value, "IgnorePublicAcls");
    default_to_false(value, "BlockPublicPolicy");
    default_to_false(value, "RestrictPublicBuckets");
    return true;
}

bool s3_fail_blocked(struct request *req, const struct resource *bucket, const char *action,
                     const char *public_access_flag)
{
    notify(req, .id = "s3-public-access-blocked", .level = NOTICE_INFO, .resource = bucket->id,
           .message = textf("The call would make the bucket or its objects public, and %s is on, "
                            "as it is on every new bucket.",
                            public_access_flag),
           .fix = "Turn it off with aws_s3_bucket_public_access_block, and make the policy or the "
                  "ACL depend on that resource.",
           .explains_refusal = true);
    return fail(req, ERR_ACCESS_DENIED,
                "User: %s is not authorized to perform: s3:%s on resource: \"%s\" because public "
                "%s are blocked by the %s block public access setting.",
                sts_caller(req).arn, action, json_string(bucket->doc, "BucketArn"),
                text_ends(public_access_flag, "Policy") ? "policies"
                                                        : "access control lists (ACLs)",
                public_access_flag);
}

static bool names_only_bucket(const char *policy, const struct resource *bucket)
{
    const char *arn = json_string(bucket->doc, "BucketArn");
    JSON_EACH (resource, policy_resources(policy)) {
        const char *pattern = resource->valuestring;
        const char *bucket_pattern = arena_copy(pattern, strcspn(pattern, "/"));
        if (fnmatch(bucket_pattern, arn, 0) != 0)
            return false;
    }
    return true;
}

bool s3_check_policy(struct request *req, const struct resource *bucket, cJSON *value)
{
    const char *policy = value->valuestring;
    if (!text_starts(policy, "{") || !json_parse(policy))
        return fail(req, ERR_MALFORMED_POLICY,
                    "Policies must be valid JSON and the first byte must be '{'");
    const char *flaw = policy_flaw(policy, POLICY_OF_RESOURCE);
    if (flaw)
        return fail(req, ERR_MALFORMED_POLICY, "%s", flaw);
    if (!names_only_bucket(policy, bucket))
        return fail(req, ERR_MALFORMED_POLICY, "Policy has invalid resource");

    /* Some conditions make a statement private, so any condition gets the benefit of the doubt. */
    JSON_EACH (grant, policy_grants(policy))
        if (statement_names_everyone(grant) && !json_get(grant, "Condition") &&
            s3_blocks(bucket, "BlockPublicPolicy"))
            return s3_fail_blocked(req, bucket, "PutBucketPolicy", "BlockPublicPolicy");
    return true;
}
