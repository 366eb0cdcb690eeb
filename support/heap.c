/* Copies of text that outlive a request. */
#include "heap.h"

#include <stdlib.h>
#include <string.h>

#include "arena.h"

char *heap_copy(const char *text)
{
    return text ? or_die(strdup(text)) : NULL;
}

void *heap_pack(size_t head, const char **const *texts, size_t count, size_t *size)
{
    size_t total = head;
    for (size_t i = 0; i < count; i++)
        total += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    if (size)
        *size = total;

    char *block = or_die(malloc(total));
    char *end = block + head;
    for (size_t i = 0; i < count; i++) {
        if (*texts[i]) {
            const char *copy = end;
            end = stpcpy(end, *texts[i]) + 1;
            *texts[i] = copy;
        }
    }
    return block;
}
