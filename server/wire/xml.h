/* Writing XML, for the three protocols that answer in it. */
#pragma once

#include "server/wire/protocols.h"
#include "server/wire/put.h"

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

/* The declaration, and the opening tag with the service's namespace. */
void xml_open_document(const struct call *call, struct buffer *out, const char *root);
void xml_close(struct buffer *out, const char *name);
void xml_text(struct buffer *out, const char *text);
void xml_element(struct buffer *out, const char *name, const char *text);
/* Those members of the structure `shape` that travel in the body. */
void xml_members(const struct call *call, struct buffer *out, const struct shape *shape,
                 const cJSON *object);
/* Code, Message and the details. */
void xml_failure(struct buffer *out, const struct failure *failure);
