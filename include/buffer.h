/* The one growable buffer. It lives on the heap, is given its limit at birth and is always
 * terminated once it holds something: `struct buffer body = {.limit = MAX_BODY};` */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct buffer {
    char *data;
    size_t length;
    size_t capacity;
    size_t limit;
    bool overflowed; /* An append passed the limit; it and all later ones were dropped. */
};

void buffer_append(struct buffer *buffer, const void *bytes, size_t length);
void buffer_append_text(struct buffer *buffer, const char *text);
void buffer_free(struct buffer *buffer);
