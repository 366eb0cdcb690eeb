/* EC2's wildcards. */
#include "tests/unit/unit.h"

#include <string.h>

#include "text.h"

TEST(star_matches_any_run)
{
    assert_true(wildcard_match("*", ""));
    assert_true(wildcard_match("web-*", "web-1"));
    assert_true(wildcard_match("a*b*c", "a-b-b-c"));
    assert_false(wildcard_match("web-*", "db-web-1"));
    assert_false(wildcard_match("*", NULL));
}

TEST(question_mark_matches_one_character_or_none)
{
    assert_true(wildcard_match("we?b", "web"));
    assert_true(wildcard_match("caf?", "café"));
    assert_false(wildcard_match("w?", "web"));
}

TEST(backslash_makes_the_next_character_literal)
{
    assert_true(wildcard_match("a\\*", "a*"));
    assert_false(wildcard_match("a\\*", "ab"));
    assert_true(wildcard_match("*\\", "a\\"));
}

TEST(case_and_brackets_are_literal)
{
    assert_false(wildcard_match("Web*", "web"));
    assert_true(wildcard_match("[ab]*", "[ab]c"));
    assert_false(wildcard_match("[ab]*", "ac"));
}

/* A backtracking matcher would never finish. */
TEST(many_stars_that_almost_match)
{
    char text[1000] = {0};
    memset(text, 'a', sizeof text - 1);
    assert_false(wildcard_match("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", text));
}

RUN_TESTS(cmocka_unit_test(star_matches_any_run),
          cmocka_unit_test(question_mark_matches_one_character_or_none),
          cmocka_unit_test(backslash_makes_the_next_character_literal),
          cmocka_unit_test(case_and_brackets_are_literal),
          cmocka_unit_test(many_stars_that_almost_match))
