/* The memory of one request. Callers free nothing and check no allocation; nothing taken from
 * here outlives the reply. cJSON allocates from it too. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ARENA_NEW(type) ((type *)arena_zeroed(sizeof(type)))

/* Call once, before any use of cJSON. */
void arena_adopt_cjson(void);
void arena_reset(void);

void *arena_alloc(size_t size) __attribute__((returns_nonnull, malloc));
void *arena_zeroed(size_t size) __attribute__((returns_nonnull, malloc));
char *arena_copy(const void *bytes, size_t length); /* Adds a terminating NUL. */
char *arena_strdup(const char *text);               /* NULL stays NULL. */
char *textf(const char *format, ...) PRINTF_LIKE(1, 2);
char *vtextf(const char *format, va_list args) PRINTF_LIKE(1, 0);

/* For the little that lives on the heap: ends the process if `allocation` is NULL. */
void *or_die(void *allocation) __attribute__((returns_nonnull));
