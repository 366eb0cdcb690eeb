/* The files of server/page/, which cmake/page.cmake embeds. */
#pragma once

#include <stddef.h>

struct page_file {
    const char *name;
    const unsigned char *bytes;
    size_t length;
};

extern const struct page_file page_files[]; /* Ends with a zeroed entry. */
