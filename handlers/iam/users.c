/* The one IAM user, who is the caller. Old Terraform providers learn their account from it. */
#include "handlers/iam/entities.h"
#include "handlers/iam/operations.h"
#include "handlers/sts/sts.h"

/* The user is built in, so it is older than anything in the account: 2020-01-01. */
#define USER_CREATED SECONDS(1577836800)

bool iam_get_user(struct request *req, const cJSON *in, cJSON *out)
{
    const char *name = json_string(in, "UserName");
    struct caller caller = sts_caller(req);

    if (!name && caller.assumed_role)
        return fail(req, ERR_VALIDATION,
                    "Must specify userName when calling with non-User credentials");
    if (name && (caller.assumed_role || !text_equal_nocase(name, CALLER_USER_NAME)))
        return fail(req, ERR_NO_SUCH_ENTITY, "The user with name %s cannot be found.", name);

    cJSON *user = json_object_at(out, "User");
    json_set_string(user, "Path", "/");
    json_set_string(user, "UserName", CALLER_USER_NAME);
    json_set_string(user, "UserId", caller.id);
    json_set_string(user, "Arn", caller.arn);
    json_set_time(user, "CreateDate", USER_CREATED);
    return true;
}
