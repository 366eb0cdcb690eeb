/* Which instance types a zone offers. */
#include "handlers/ec2/compute/compute.h"

#include <string.h>

/* This one zone, as most accounts know it, never got the newer hardware. */
#define OLD_ZONE "us-east-1e"

bool zone_offers(const char *zone, const char *type)
{
    return !text_equal(zone, OLD_ZONE) ||
           TEXT_IS_ONE_OF(arena_copy(type, strcspn(type, ".")), "c3", "c4", "d2", "i2", "i3", "m3",
                          "m4", "r3", "r4", "t2");
}
