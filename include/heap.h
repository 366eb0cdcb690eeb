/* Copies of text that outlive a request. The caller frees them. */
#pragma once

#include <stddef.h>

char *heap_copy(const char *text); /* NULL stays NULL. */
/* One allocation: `head` bytes for the caller, and then a copy of each text, at which `texts` are
 * made to point. NULL texts stay NULL. Sets `size`, unless that is NULL. */
void *heap_pack(size_t head, const char **const *texts, size_t count, size_t *size);
