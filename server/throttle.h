/* --throttle: the request rate limits of EC2 and EMR. */
#pragma once

#include "request.h"

/* Spends a token for a decoded call. If there is none, records the service's own error. */
bool throttle_admit(struct request *req);
/* Fills the buckets of one account, or of all if `account` is NULL. */
void throttle_clear(const char *account);
