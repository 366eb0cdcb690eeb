/* Address blocks. */
#include "tests/unit/unit.h"

#include "handlers/ec2/cidr.h"

static const struct cidr *block(const char *text)
{
    struct cidr *cidr = ARENA_NEW(struct cidr);
    assert_true(cidr_parse(text, cidr));
    return cidr;
}

TEST(host_bits_are_cleared_and_remembered)
{
    assert_string_equal(cidr_text(block("10.1.2.3/15")), "10.0.0.0/15");
    assert_true(block("10.1.2.3/15")->had_host_bits);
    assert_false(block("10.1.2.3/32")->had_host_bits);
    assert_string_equal(cidr_text(block("255.255.255.255/0")), "0.0.0.0/0");
}

TEST(ipv6_has_one_spelling)
{
    assert_string_equal(cidr_text(block("2001:0DB8:0:0:0:0:0:1/64")), "2001:db8::/64");
    assert_true(block("::/0")->ipv6);
}

TEST(malformed_blocks_are_refused)
{
    const char *const malformed[] = {
        NULL,          "",          "10.0.0.0", "10.0.0.0/", "10.0.0.0/33", "10.0.0.0/-1",
        "256.0.0.0/8", "10.0.0/24", "::/129",   "/8",        " 10.0.0.0/8", "10.0.0.0/8/8",
    };
    struct cidr cidr;
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_false(cidr_parse(malformed[i], &cidr));
}

TEST(containment_goes_one_way_and_overlap_both)
{
    assert_true(cidr_contains(block("10.0.0.0/16"), block("10.0.255.0/24")));
    assert_false(cidr_contains(block("10.0.0.0/24"), block("10.0.0.0/16")));
    assert_true(cidr_overlaps(block("10.0.0.0/24"), block("10.0.0.0/16")));
    assert_false(cidr_overlaps(block("10.0.0.0/24"), block("10.0.1.0/24")));
    assert_false(cidr_overlaps(block("0.0.0.0/0"), block("::/0")));
}

TEST(offsets_carry_into_the_next_byte)
{
    assert_string_equal(cidr_address_at(block("10.0.0.0/16"), 260), "10.0.1.4");
}

RUN_TESTS(cmocka_unit_test(host_bits_are_cleared_and_remembered),
          cmocka_unit_test(ipv6_has_one_spelling), cmocka_unit_test(malformed_blocks_are_refused),
          cmocka_unit_test(containment_goes_one_way_and_overlap_both),
          cmocka_unit_test(offsets_carry_into_the_next_byte))
