/* The growable buffer. */
#include "buffer.h"

#include <stdlib.h>
#include <string.h>

#include "arena.h"

enum {
    FIRST_CAPACITY = 1024
};

static void grow(struct buffer *buffer, size_t needed)
{
    size_t capacity = buffer->capacity ? buffer->capacity : FIRST_CAPACITY;
    while (capacity <= needed)
        capacity *= 2;
    if (capacity > buffer->limit)
        capacity = buffer->limit + 1;
    buffer->data = or_die(realloc(buffer->data, capacity));
    buffer->capacity = capacity;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t length)
{
    if (buffer->overflowed || length > buffer->limit - buffer->length) {
        buffer->overflowed = true;
        return;
    }
    size_t needed = buffer->length + length;
    if (needed >= buffer->capacity)
        grow(buffer, needed);
    if (length)
        memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length = needed;
    buffer->data[needed] = '\0';
}

void buffer_append_text(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){.limit = buffer->limit};
}
