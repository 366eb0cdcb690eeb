/* S3 Control, which we have for the tags of buckets. */
#pragma once

#include "handlers/core/resource.h"

extern const struct family s3control_family;
