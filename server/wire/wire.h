/* The one codec: from the bytes of an AWS call to cJSON and back, as the API model directs.
 *
 * Members have botocore's names. Times are epoch seconds and blobs are base64, except that a blob
 * which is the whole body travels beside the cJSON. */
#pragma once

#include "request.h"
#include "server/exchange.h"
#include "server/wire/model.h"

struct call {
    const struct http_request *http;
    struct request *req;
    const struct model *model; /* NULL for a service that we lack. */
    enum protocol protocol;
    const char *operation_name; /* As the client gave it; "" if it gave none. */
    const struct model_operation *operation;
    unsigned handler_flags;        /* enum operation_flag */
    const struct http_field *form; /* The Query protocols: all parameters. */
    const char *path;              /* REST: with the bucket in it, wherever that was. */
};

/* Each of these returns false after fail(). */

/* Sets `form` from the query string and the body. */
bool wire_read_form(struct call *call);
/* Sets `operation_name`, and `operation` if the model has it. */
bool wire_find_operation(struct call *call);
/* Sets the request's `input` and `body`, and checks them against the model. */
bool wire_decode(struct call *call);

bool wire_fail_malformed(const struct call *call, const char *format, ...) PRINTF_LIKE(2, 3);
bool wire_fail_unknown_operation(const struct call *call, const char *service);

/* A body that is one JSON object, or empty. Returns NULL, or a sentence on what is wrong. */
const char *json_parse_body(const struct http_request *http, cJSON **object);

/* Writes the request's `failure` if it has one, and else its `output`. */
void wire_encode(const struct call *call, struct http_reply *reply);
