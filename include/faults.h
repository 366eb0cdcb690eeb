/* Failures on demand, set through the control route and kept in memory. */
#pragma once

#include "request.h"

enum {
    MAX_FAULTS = 1000
};

enum fault_target {
    FAULT_OPERATION,
    FAULT_STEP,
    FAULT_CLUSTER,
};

struct fault {
    enum fault_target target;
    const char *pattern; /* Wildcards over the name of the operation, step or cluster. */
    const char *account; /* NULL: any. */
    const char *code;    /* NULL for a step. */
    const char *message; /* NULL: the default wording. */
    int status;
    int count; /* How many more times it strikes; 0 for until it is deleted. */
};

/* Copies `fault`. False if there are too many. */
bool faults_add(const struct fault *fault);
void faults_clear(const char *account); /* NULL: all. */
/* The first fault that matches, in the arena, with one use spent; or NULL. */
const struct fault *fault_take(const struct request *req, enum fault_target target,
                               const char *name);
