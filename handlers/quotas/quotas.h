/* Service Quotas, which reports the limits that we apply. */
#pragma once

#include "handlers/core/resource.h"

extern const struct family quotas_family;
