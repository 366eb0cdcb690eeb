/* The table of instance types, for the operation that lists it. */
#pragma once

#include "handlers/core/page.h"

/* One page of SupportedInstanceType, for the release with this number. */
cJSON *instance_types_page(struct page *page, int release);
