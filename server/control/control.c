/* The control routes. */
#include "server/control/control.h"

#include "clock.h"
#include "notices.h"
#include "service.h"
#include "text.h"

static void list_notices(const char *account, cJSON *list)
{
    for (const struct posted_notice *posted = notices_posted(); posted; posted = posted->next) {
        if (account && !text_equal(account, posted->account))
            continue;
        cJSON *entry = json_append_object(list);
        json_set_string(entry, "id", posted->notice.id);
        json_set_string(entry, "level", posted->notice.level == NOTICE_INFO ? "info" : "warning");
        json_set_string(entry, "resource", posted->notice.resource);
        json_set_string(entry, "operation", posted->operation);
        json_set_string(entry, "message", posted->notice.message);
        json_set_string(entry, "fix", posted->notice.fix);
        json_set_string(entry, "account", posted->account);
        json_set_string(entry, "region", posted->region);
        json_set_int(entry, "count", posted->count);
    }
}

static bool reset(void *account)
{
    store_reset(account);
    notices_clear(account);
    return true;
}

static bool advance(void *seconds)
{
    clock_store_advance((int64_t)(*(double *)seconds * 1000));
    return true;
}

void control_route(const struct http_request *request, struct http_reply *reply)
{
    const char *route = textf("%s %s", request->method, request->path);
    const char *account = http_query(request, "account");
    double seconds = json_number(json_parse(request->body), "advance", -1);
    cJSON *answer = cJSON_CreateObject();
    bool done = true;
    if (text_equal(route, "GET " CONTROL_PREFIX "/health")) {
        json_set_string(answer, "status", "ok");
        json_set_string(answer, "version", UNDERSTUDY_VERSION);
    } else if (text_equal(route, "GET " CONTROL_PREFIX "/notices")) {
        done = dispatch_catch_up();
        list_notices(account, json_array_at(answer, "notices"));
    } else if (text_equal(route, "POST " CONTROL_PREFIX "/reset")) {
        done = store_transaction(reset, (void *)account) == STORE_COMMITTED && dispatch_start();
    } else if (text_equal(route, "POST " CONTROL_PREFIX "/clock") && seconds >= 0 &&
               seconds < 1e9) {
        done = store_transaction(advance, &seconds) == STORE_COMMITTED && dispatch_start() &&
               dispatch_catch_up();
    } else {
        reply_error(reply, 400, "No control route takes this request");
        return;
    }
    if (done)
        reply_json(reply, 200, answer);
    else
        reply_error(reply, 500, store_error());
}
