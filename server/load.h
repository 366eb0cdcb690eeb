/* --load: start from what `aws ec2 describe-security-groups` printed. */
#pragma once

/* Call after dispatch_start. `paths` ends with NULL, and `region_option` is NULL if none was given.
 * Loads every file or none. Returns NULL, or a message in the arena that names the cause. */
const char *load_files(const char *const *paths, const char *region_option);
