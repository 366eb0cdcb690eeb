/* The account's one instance of IAM Identity Center. It never changes, so it is not stored. */
#include <inttypes.h>

#include "handlers/identitystore/identitystore.h"
#include "handlers/ssoadmin/operations.h"

static const char *instance_arn(const struct request *req)
{
    return textf("arn:%s:sso:::instance/ssoins-%016" PRIx64, partition_of(req->region),
                 text_hash(textf("%s/instance", req->account)));
}

static void describe(const struct request *req, cJSON *view)
{
    json_set_string(view, "InstanceArn", instance_arn(req));
    json_set_string(view, "IdentityStoreId", identity_store_id(req));
    json_set_string(view, "OwnerAccountId", req->account);
    json_set_string(view, "Status", "ACTIVE");
}

bool ssoadmin_list_instances(struct request *req, const cJSON *in, cJSON *out)
{
    json_get(in, "MaxResults"); /* One instance fits any page. */
    if (json_nonempty(in, "NextToken"))
        return fail(req, 400, "ValidationException", "NextToken is not valid.");
    describe(req, json_append_object(json_array_at(out, "Instances")));
    return true;
}

bool ssoadmin_describe_instance(struct request *req, const cJSON *in, cJSON *out)
{
    /* The model gives this operation no error for what is not found. */
    const char *arn = json_string(in, "InstanceArn");
    if (!text_equal(arn, instance_arn(req)))
        return fail(req, 400, "AccessDeniedException", "%s is not an instance of this account.",
                    arn);
    describe(req, out);
    return true;
}
