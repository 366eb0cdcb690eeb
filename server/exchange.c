/* Reading requests and filling replies. */
#include "server/exchange.h"

#include <string.h>
#include <strings.h>

#include "arena.h"

const char *http_header(const struct http_request *request, const char *name)
{
    for (const struct http_field *field = request->headers; field; field = field->next) {
        /* Few names begin alike, and the bit for case is the one that a space has. */
        if ((field->name[0] | ' ') == (name[0] | ' ') && strcasecmp(field->name, name) == 0)
            return field->value;
    }
    return NULL;
}

const char *field_value(const struct http_field *fields, const char *name)
{
    for (; fields; fields = fields->next) {
        if (strcmp(fields->name, name) == 0)
            return fields->value;
    }
    return NULL;
}

const char *http_query(const struct http_request *request, const char *name)
{
    return field_value(request->query, name);
}

void reply_header(struct http_reply *reply, const char *name, const char *value)
{
    struct http_field *field = arena_alloc(sizeof *field);
    *field = (struct http_field){name, value, reply->headers};
    reply->headers = field;
}

void reply_bytes(struct http_reply *reply, int status, const char *content_type, const void *bytes,
                 size_t length)
{
    reply->status = status;
    reply_header(reply, "Content-Type", content_type);
    buffer_append(&reply->body, bytes, length);
}

void reply_json(struct http_reply *reply, int status, const cJSON *value)
{
    const char *text = json_print(value);
    reply_bytes(reply, status, "application/json", text, strlen(text));
    buffer_append_text(&reply->body, "\n");
}

void reply_error(struct http_reply *reply, int status, const char *message)
{
    cJSON *error = cJSON_CreateObject();
    json_set_string(error, "error", message);
    reply_json(reply, status, error);
}
