/* Recording an AWS error on a request. */
#include "request.h"

bool fail(struct request *req, int status, const char *code, const char *format, ...)
{
    if (req->failure.code)
        return false;
    va_list args;
    va_start(args, format);
    req->failure = (struct failure){status, code, vtextf(format, args)};
    va_end(args);
    return false;
}

bool fail_detail(struct request *req, const char *name, const char *value)
{
    if (!req->failure.details)
        req->failure.details = cJSON_CreateObject();
    if (!json_get(req->failure.details, name))
        json_set_string(req->failure.details, name, value);
    return false;
}

/* Never a 5xx: the Terraform provider would retry that for minutes. */
bool fail_not_emulated(struct request *req, const char *what)
{
    return fail(req, 400, "NotEmulated", "understudy does not emulate %s", what);
}
