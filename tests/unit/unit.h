/* What every unit test starts with. cmocka needs the standard headers before its own. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka has a macro of the same name as our function. */
#include <cmocka.h>
#undef fail

#include "arena.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        arena_adopt_cjson();                                                                       \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        int failures = cmocka_run_group_tests(tests, NULL, NULL);                                  \
        arena_reset();                                                                             \
        return failures;                                                                           \
    }

/* JSON with ' for ", which keeps it readable in C. */
static inline const char *quoted(const char *text)
{
    char *copy = arena_strdup(text);
    for (char *at = copy; *at; at++) {
        if (*at == '\'')
            *at = '"';
    }
    return copy;
}
