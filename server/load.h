/* --load: start from what `aws ec2 describe-security-groups` printed. */
#pragma once

#include <stdbool.h>

/* Call after dispatch_start. `paths` ends with NULL. Groups without an ARN go to `region`, which
 * is assumed unless an option gave it. Loads every file or none. Returns NULL, or a message in the
 * arena that names the cause. */
const char *load_files(const char *const *paths, const char *region, bool region_assumed);
