/* KMS: keys and aliases, with no cryptography. */
#pragma once

#include "handlers/core/resource.h"

extern const struct family kms_family;
