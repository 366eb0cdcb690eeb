/* The envelopes of EC2 Query and AWS Query. */
#include "server/wire/xml.h"

static void add_headers(const struct call *call, struct http_reply *reply)
{
    bool is_ec2 = call->protocol == PROTOCOL_EC2;
    reply_header(reply, "Content-Type", is_ec2 ? "text/xml;charset=UTF-8" : "text/xml");
    reply_header(reply, "x-amzn-RequestId", call->req->id);
    if (is_ec2)
        reply_header(reply, "Server", "AmazonEC2");
}

static const char *joined(const char *name, const char *suffix)
{
    char *text = arena_alloc(strlen(name) + strlen(suffix) + 1);
    stpcpy(stpcpy(text, name), suffix);
    return text;
}

static void put_ec2_result(const struct call *call, struct buffer *out)
{
    const cJSON *output = call->req->output;
    xml_element(out, "requestId", call->req->id);
    if ((call->operation->flags & RETURNS_TRUE) && !json_get(output, "Return"))
        xml_element(out, "return", "true");
    xml_members(call, out, output_shape(call), output);
}

static void put_query_result(const struct call *call, struct buffer *out)
{
    if (call->operation->output) {
        const char *wrapper = joined(call->operation_name, "Result");
        put(out, "<");
        put(out, wrapper);
        put(out, ">");
        xml_members(call, out, output_shape(call), call->req->output);
        xml_close(out, wrapper);
    }
    put(out, "<ResponseMetadata>");
    xml_element(out, "RequestId", call->req->id);
    put(out, "</ResponseMetadata>");
}

void query_encode(const struct call *call, struct http_reply *reply)
{
    const char *root = joined(call->operation_name, "Response");
    add_headers(call, reply);
    xml_open_document(call, &reply->body, root);
    if (call->protocol == PROTOCOL_EC2)
        put_ec2_result(call, &reply->body);
    else
        put_query_result(call, &reply->body);
    xml_close(&reply->body, root);
}

void query_encode_failure(const struct call *call, struct http_reply *reply)
{
    const struct request *req = call->req;
    struct buffer *out = &reply->body;
    add_headers(call, reply);
    if (call->protocol == PROTOCOL_EC2) {
        put(out, XML_DECLARATION "<Response><Errors><Error>");
        xml_failure(out, &req->failure);
        put(out, "</Error></Errors>");
        xml_element(out, "RequestID", req->id);
        put(out, "</Response>");
        return;
    }
    xml_open_document(call, out, "ErrorResponse");
    put(out, "<Error>");
    xml_element(out, "Type", req->failure.status < 500 ? "Sender" : "Receiver");
    xml_failure(out, &req->failure);
    put(out, "</Error>");
    xml_element(out, "RequestId", req->id);
    put(out, "</ErrorResponse>");
}
