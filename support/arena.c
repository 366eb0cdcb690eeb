/* The request arena: aligned pieces of a chunk, with big blocks allocated on their own. */
#include "arena.h"

#include <cjson/cJSON.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer sees only whole chunks unless it is told where the pieces end. */
#ifdef UNDERSTUDY_SANITIZE
#include <sanitizer/asan_interface.h>
enum {
    GAP = 16
};
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum {
    GAP = 0
};
#endif

enum {
    ALIGNMENT = alignof(max_align_t),
    CHUNK_SIZE = 64 * 1024,
    BIG_BLOCK = CHUNK_SIZE / 4,
};

struct block {
    struct block *next;
    alignas(max_align_t) char bytes[];
};

/* Most requests fit here and never reach malloc. */
static alignas(max_align_t) char first_chunk[CHUNK_SIZE];
static char *cursor = first_chunk;
static size_t room = CHUNK_SIZE;
static struct block *blocks;

void *or_die(void *allocation)
{
    if (!allocation) {
        (void)fputs("understudy: out of memory\n", stderr);
        abort();
    }
    return allocation;
}

static char *add_block(size_t size)
{
    struct block *block = or_die(malloc(sizeof *block + size));
    block->next = blocks;
    blocks = block;
    return block->bytes;
}

void *arena_alloc(size_t size)
{
    if (size >= BIG_BLOCK)
        return add_block(size);

    size_t taken = (size + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (taken > room) {
        cursor = add_block(CHUNK_SIZE);
        room = CHUNK_SIZE;
        ASAN_POISON_MEMORY_REGION(cursor, room);
    }
    char *piece = cursor;
    cursor += taken;
    room -= taken;
    ASAN_UNPOISON_MEMORY_REGION(piece, size);
    return piece;
}

void arena_reset(void)
{
    while (blocks) {
        struct block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
    cursor = first_chunk;
    room = CHUNK_SIZE;
    ASAN_POISON_MEMORY_REGION(cursor, room);
}

static void keep_until_reset(void *piece)
{
    (void)piece;
}

void arena_adopt_cjson(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = arena_alloc, .free_fn = keep_until_reset});
}

void *arena_zeroed(size_t size)
{
    return memset(arena_alloc(size), 0, size);
}

char *arena_copy(const void *bytes, size_t length)
{
    char *copy = arena_alloc(length + 1);
    if (length)
        memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

char *arena_strdup(const char *text)
{
    return text ? arena_copy(text, strlen(text)) : NULL;
}

char *vtextf(const char *format, va_list args)
{
    char short_text[256];
    va_list again;
    va_copy(again, args);
    size_t length = (size_t)vsnprintf(short_text, sizeof short_text, format, args);
    char *text = arena_alloc(length + 1);
    if (length < sizeof short_text)
        memcpy(text, short_text, length + 1);
    else
        (void)vsnprintf(text, length + 1, format, again);
    va_end(again);
    return text;
}

char *textf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = vtextf(format, args);
    va_end(args);
    return text;
}
