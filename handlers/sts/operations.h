/* The handlers of STS. */
#pragma once

#include "service.h"

handler sts_assume_role;
handler sts_get_caller_identity;
