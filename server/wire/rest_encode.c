/* Spreads the output of a REST-XML call over headers and body. */
#include "server/wire/scalars.h"
#include "server/wire/xml.h"
#include "text.h"

#define XML_TYPE "application/xml"

static void add_headers(const struct call *call, struct http_reply *reply)
{
    reply_header(reply, "x-amz-request-id", call->req->id);
    reply_header(reply, "x-amz-id-2", call->req->id);
    reply_header(reply, "Server", "AmazonS3");
}

static const char *header_text(const struct shape *shape, const cJSON *value)
{
    if (shape->type == SHAPE_TIMESTAMP && !(shape->flags & ISO_TIME))
        return http_date_text(value);
    return scalar_to_text(shape, value);
}

static void add_bound_headers(const struct call *call, struct http_reply *reply)
{
    const struct model *model = call->model;
    JSON_EACH (value, call->req->output) {
        const struct member *member = member_to_send(call, output_shape(call), value);
        const char *name = member ? model_text(model, member->wire_name) : NULL;
        if (!member || member->place < IN_HEADER)
            continue;
        if (member->place == IN_PREFIXED_HEADERS) {
            JSON_EACH (entry, value)
                reply_header(reply, textf("%s%s", name, entry->string), entry->valuestring);
        } else if (text_equal(name, "Content-Length")) {
            reply->head_length = (size_t)value->valuedouble;
        } else {
            reply_header(reply, name, header_text(shape_of(model, member), value));
        }
    }
}

static void put_document(const struct call *call, struct http_reply *reply, text_ref root,
                         const struct shape *shape, const cJSON *object)
{
    const char *name = model_text(call->model, root);
    reply_header(reply, "Content-Type", XML_TYPE);
    xml_open_document(call, &reply->body, name);
    if (call->operation->flags & UNWRAPPED)
        xml_text(&reply->body, json_string_or(object, name, ""));
    else
        xml_members(call, &reply->body, shape, object);
    xml_close(&reply->body, name);
}

static void put_payload(const struct call *call, struct http_reply *reply,
                        const struct member *member)
{
    const struct request *req = call->req;
    const struct shape *shape = shape_of(call->model, member);
    const char *name = model_text(call->model, member->name);
    if (shape->type == SHAPE_STRUCTURE) {
        put_document(call, reply, member->wire_name, shape, json_get(req->output, name));
    } else if (shape->type == SHAPE_STRING) {
        reply_header(reply, "Content-Type", "application/json"); /* It is always a policy. */
        put(&reply->body, json_string_or(req->output, name, ""));
    } else if (req->reply_body.length) {
        buffer_append(&reply->body, req->reply_body.bytes, req->reply_body.length);
    }
}

static bool has_body_members(const struct model *model, const struct shape *shape)
{
    EACH_MEMBER (member, model, shape) {
        if (member->place == IN_BODY)
            return true;
    }
    return false;
}

void rest_encode(const struct call *call, struct http_reply *reply)
{
    const struct shape *shape = output_shape(call);
    const struct member *payload = payload_member(call->model, shape);
    add_headers(call, reply);
    add_bound_headers(call, reply);
    if (payload)
        put_payload(call, reply, payload);
    else if (has_body_members(call->model, shape))
        put_document(call, reply, call->operation->reply_root, shape, call->req->output);
}

/* Details named like S3's own headers are sent as headers. */
static struct failure without_header_details(struct failure failure, struct http_reply *reply)
{
    const cJSON *details = failure.details;
    failure.details = cJSON_CreateObject();
    JSON_EACH (detail, details) {
        if (text_starts(detail->string, "x-amz-"))
            reply_header(reply, detail->string, detail->valuestring);
        else
            json_set_string(failure.details, detail->string, detail->valuestring);
    }
    return failure;
}

void rest_encode_failure(const struct call *call, struct http_reply *reply)
{
    struct failure failure = without_header_details(call->req->failure, reply);
    struct buffer *out = &reply->body;
    add_headers(call, reply);
    if (failure.status == 304)
        return;
    reply_header(reply, "Content-Type", XML_TYPE);

    bool is_wrapped = call->model != &s3_model;
    put(out, is_wrapped ? XML_DECLARATION "<ErrorResponse><Error>" : XML_DECLARATION "<Error>");
    xml_failure(out, &failure);
    put(out, is_wrapped ? "</Error>" : "");
    xml_element(out, "RequestId", call->req->id);
    xml_element(out, "HostId", call->req->id);
    put(out, is_wrapped ? "</ErrorResponse>" : "</Error>");
}
