/* Appending to a reply. A reply is thousands of tiny pieces, so the usual case is inlined. */
#pragma once

#include <string.h>

#include "buffer.h"

static inline void put_bytes(struct buffer *out, const char *bytes, size_t length)
{
    if (out->length + length >= out->capacity) {
        buffer_append(out, bytes, length);
        return;
    }
    char *end = out->data + out->length;
    out->length += length;
    memcpy(end, bytes, length);
    end[length] = '\0';
}

static inline void put(struct buffer *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}
