/* The routes that set and clear faults. A fault that could never strike is refused, since a test
 * that relied on it would pass without testing anything. */
#include "faults.h"

#include <math.h>
#include <string.h>

#include "server/control/routes.h"
#include "server/wire/scalars.h"
#include "service.h"
#include "text.h"

enum {
    MAX_FAULT_TEXT = 1000
};

/* Clients decide whether to retry by the status as well as by the code. Any other code is a 400. */
static const struct {
    const char *code;
    int status;
    const char *message;
} usual_errors[] = {
    {"RequestLimitExceeded", 503, "Request limit exceeded."},
    {"Throttling", 400, "Rate exceeded"},
    {"ThrottlingException", 400, "Rate exceeded"},
    {"SlowDown", 503, "Please reduce your request rate."},
    {"TooManyRequestsException", 429},
    {"Unavailable", 503},
    {"ServiceUnavailable*", 503},
    {"Internal*", 500},
    {"ServerInternal", 500},
    {"ServiceFailure", 500},
    {"KMSInternalException", 500},
    {"Insufficient*Capacity", 500},
    {"AuthFailure", 401},
    {"UnauthorizedOperation", 403},
    {"AccessDenied", 403},
    {"InvalidClientTokenId", 403},
    {"SignatureDoesNotMatch", 403},
    {"NoSuch*", 404},
    {"EntityAlreadyExists", 409},
    {"ConcurrentModification", 409},
    {"OperationAborted", 409},
};

static void use_usual_error(struct fault *fault)
{
    fault->status = 400;
    for (size_t i = 0; i < COUNT_OF(usual_errors); i++) {
        if (wildcard_match(usual_errors[i].code, fault->code)) {
            fault->status = usual_errors[i].status;
            fault->message = fault->message ? fault->message : usual_errors[i].message;
        }
    }
}

static bool read_text(const struct control_call *call, const cJSON *body, const char *name,
                      const char **text)
{
    *text = json_nonempty(body, name);
    return !json_get(body, name) ||
           (*text && strlen(*text) <= MAX_FAULT_TEXT && is_xml_text(*text, strlen(*text))) ||
           refuse(call, 400, "'%s' must be a string of 1 to %d bytes, without control characters",
                  name, MAX_FAULT_TEXT);
}

static bool read_int(const struct control_call *call, const cJSON *body, const char *name,
                     int least, int most, int *number)
{
    if (!json_get(body, name))
        return true;
    double value = json_number(body, name, -1);
    if (value < least || value > most || value != floor(value))
        return refuse(call, 400, "'%s' must be a whole number from %d to %d", name, least, most);
    *number = (int)value;
    return true;
}

static bool read_target(const struct control_call *call, const cJSON *body, struct fault *fault)
{
    static const char *const members[] = {
        [FAULT_OPERATION] = "operation", [FAULT_STEP] = "step", [FAULT_CLUSTER] = "cluster"};

    int given = 0;
    for (size_t target = 0; target < COUNT_OF(members); target++) {
        if (json_get(body, members[target])) {
            fault->target = (enum fault_target)target;
            given++;
        }
    }
    if (given != 1)
        return refuse(call, 400, "a fault needs exactly one of 'operation', 'step' and 'cluster'");
    return read_text(call, body, members[fault->target], &fault->pattern);
}

static bool read_account(const struct control_call *call, const cJSON *body, struct fault *fault)
{
    if (call->account && json_get(body, "account"))
        return refuse(call, 400, "'account' is given twice");
    fault->account = json_string_or(body, "account", call->account);
    return !json_get(body, "account") || is_account_id(fault->account) ||
           refuse(call, 400, "'account' must be a string of twelve digits");
}

static bool matches_an_operation(const char *pattern)
{
    for (const struct service *const *service = services; *service; service++)
        for (const struct family *const *family = (*service)->families; *family; family++)
            for (const struct operation *row = (*family)->operations; row->name; row++)
                if (wildcard_match(pattern, row->name))
                    return true;
    return false;
}

static bool complete_operation_fault(const struct control_call *call, const cJSON *body,
                                     struct fault *fault)
{
    if (!matches_an_operation(fault->pattern))
        return refuse(call, 400,
                      "'%s' matches no operation that understudy emulates; name it as the API "
                      "does, such as CreateSecurityGroup",
                      fault->pattern);
    if (!text_made_of(fault->code, UPPER_CASE LOWER_CASE DIGITS "."))
        return refuse(call, 400, "'code' must be an AWS error code, such as RequestLimitExceeded");
    use_usual_error(fault);
    return read_int(call, body, "status", 400, 599, &fault->status);
}

static bool complete_fault(const struct control_call *call, const cJSON *body, struct fault *fault)
{
    if (fault->target == FAULT_OPERATION)
        return complete_operation_fault(call, body, fault);
    if (json_get(body, "status"))
        return refuse(call, 400, "only a fault for an operation has a 'status'");
    if (fault->target == FAULT_STEP)
        return !fault->code || refuse(call, 400, "a fault for a step has no 'code'");
    return !fault->code ||
           TEXT_IS_ONE_OF(fault->code, "VALIDATION_ERROR", "BOOTSTRAP_FAILURE", "INSTANCE_FAILURE",
                          "INSTANCE_FLEET_TIMEOUT", "INTERNAL_ERROR") ||
           refuse(call, 400,
                  "a cluster's 'code' must be VALIDATION_ERROR, BOOTSTRAP_FAILURE, "
                  "INSTANCE_FAILURE, INSTANCE_FLEET_TIMEOUT or INTERNAL_ERROR");
}

bool post_faults(const struct control_call *call, cJSON *out)
{
    const cJSON *body = require_body(call, "operation", "step", "cluster", "code", "message",
                                     "status", "count", "account");
    struct fault fault = {0};
    if (!body || !read_target(call, body, &fault))
        return false;

    /* A name picks out its steps or clusters, so those faults stay until they are deleted. */
    fault.count = fault.target == FAULT_OPERATION ? 1 : 0;
    if (!read_int(call, body, "count", 1, INT32_MAX, &fault.count) ||
        !read_account(call, body, &fault) || !read_text(call, body, "code", &fault.code) ||
        !read_text(call, body, "message", &fault.message) || !complete_fault(call, body, &fault))
        return false;
    if (!faults_add(&fault))
        return refuse(call, 409, "%d faults are set already; DELETE faults clears them",
                      MAX_FAULTS);
    json_set_string(out, "status", "ok");
    return true;
}

bool delete_faults(const struct control_call *call, cJSON *out)
{
    if (!require_no_body(call))
        return false;
    faults_clear(call->account);
    json_set_string(out, "status", "ok");
    return true;
}
