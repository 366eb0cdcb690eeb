/* Who is calling which service, in which region. */
#pragma once

#include "server/wire/wire.h"

/* Sets the call's `model`, `protocol` and `form`, and its request's `access_key` and `region`.
 * `service` gets botocore's name for it, the signing name of one that we lack, or "". Returns
 * false after fail(), with the protocol set all the same. */
bool identify_call(struct call *call, const char **service);
