/* What is kept of each AWS call once it has been answered. */
#pragma once

#include "request.h"

/* Failed decodes and unknown operations count as calls too. Lasts until the reply is sent. */
struct answered_call {
    const char *service;   /* botocore's name; the signing name of a service that we lack. */
    const char *operation; /* As the client named it: valid text, "" if it named none. */
    const char *account;
    const char *region;
    int status;
    const char *error_code; /* NULL on success. */
    int64_t duration_us;
    /* Its `service`, `operation`, `tenant` and `input` are NULL if it did not get that far. */
    const struct request *request;
};

/* Call once the state is loaded: the groups that exist now are those whose changes are summed. */
void journal_start(void);
void journal_record(const struct answered_call *call);
