/* Taking secrets out of a call before it is kept. When in doubt, more is hidden rather than less.
 */
#pragma once

#include "json.h"

/* What has been learnt from one call. Starts zeroed. */
struct redaction {
    int values_kept;
    struct secret *secrets;
};

/* A copy of `input`, bounded in size, with `********` for every secret. */
cJSON *redact_input(struct redaction *redaction, const cJSON *input);
/* An error's message without what looks like a secret, and without those that the input held. */
const char *redact_message(const struct redaction *redaction, const char *message);
