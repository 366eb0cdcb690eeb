/* The operations of STS that we answer. */
#include "handlers/sts/operations.h"

#include "handlers/sts/sts.h"

static const struct operation operations[] = {
    {"AssumeRole", sts_assume_role, 0},
    {"GetCallerIdentity", sts_get_caller_identity, 0},
    {0},
};

static const struct resource_kind *const kinds[] = {&sts_session_kind, NULL};

const struct family sts_family = {operations, kinds};
