/* The parts of the codec, which wire.c puts together. Decoders return false after fail(). */
#pragma once

#include "server/wire/wire.h"

bool form_decode(struct call *call);
bool json_decode(struct call *call);
bool rest_find_operation(struct call *call);
/* The text that the label `name` of the operation's path stands for; NULL if it is no text. */
const char *rest_path_label(const struct call *call, const char *name);
bool rest_decode(struct call *call);
/* A whole XML document as the structure `shape`, whose members are added to `into`. */
bool xml_decode(const struct call *call, const struct shape *shape, struct payload document,
                cJSON *into);
/* The one error that S3 has for all that can be wrong with a document. */
bool fail_malformed_xml(const struct call *call);
/* Types, required members and constraints. Drops nulls and nested members that the model lacks. */
bool check_input(const struct call *call);

/* Replaces an aws-chunked body with its content, and puts its trailers in front of `headers`. */
bool unchunk(struct payload *body, const struct http_field **headers);

void query_encode(const struct call *call, struct http_reply *reply);
void query_encode_failure(const struct call *call, struct http_reply *reply);
void json_encode(const struct call *call, struct http_reply *reply);
void json_encode_failure(const struct call *call, struct http_reply *reply);
void rest_encode(const struct call *call, struct http_reply *reply);
void rest_encode_failure(const struct call *call, struct http_reply *reply);

static inline const struct shape *input_shape(const struct call *call)
{
    return &call->model->shapes[call->operation->input];
}

static inline const struct shape *output_shape(const struct call *call)
{
    return &call->model->shapes[call->operation->output];
}

/* The member of the structure `shape` that `value` is to be sent as, or NULL to leave it out. */
const struct member *member_to_send(const struct call *call, const struct shape *shape,
                                    const cJSON *value);
/* Whether a handler's `value` has the type of `shape`. It is our bug if not. */
bool fit_to_send(const struct call *call, const struct shape *shape, const cJSON *value);
