/* What libFuzzer calls in a target. A broken expectation is an assert. */
#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "arena.h"
#include "text.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends `*rest` at the first `separator` and returns it; `*rest` moves past that, or becomes "". */
static inline char *cut_at(char **rest, const char *separator)
{
    char *start = *rest;
    char *end = strstr(start, separator);
    *rest = end ? end + strlen(separator) : start + strlen(start);
    if (end)
        *end = '\0';
    return start;
}
