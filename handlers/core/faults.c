/* The faults that are waiting to strike. */
#include "faults.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "text.h"

static struct fault faults[MAX_FAULTS];
static size_t fault_count;

static struct fault copy_of(const struct fault *fault, char *(*copy_text)(const char *))
{
    struct fault copy = *fault;
    copy.pattern = copy_text(fault->pattern);
    copy.account = copy_text(fault->account);
    copy.code = copy_text(fault->code);
    copy.message = copy_text(fault->message);
    return copy;
}

static void remove_at(size_t index)
{
    struct fault *fault = &faults[index];
    free((char *)fault->pattern);
    free((char *)fault->account);
    free((char *)fault->code);
    free((char *)fault->message);
    memmove(fault, fault + 1, (--fault_count - index) * sizeof *fault);
}

bool faults_add(const struct fault *fault)
{
    if (fault_count == MAX_FAULTS)
        return false;
    faults[fault_count++] = copy_of(fault, heap_copy);
    return true;
}

void faults_clear(const char *account)
{
    for (size_t i = fault_count; i > 0; i--)
        if (!account || text_equal(faults[i - 1].account, account))
            remove_at(i - 1);
}

const struct fault *fault_take(const struct request *req, enum fault_target target,
                               const char *name)
{
    for (size_t i = 0; i < fault_count; i++) {
        struct fault *fault = &faults[i];
        if (fault->target != target || !wildcard_match(fault->pattern, name) ||
            (fault->account && !text_equal(fault->account, req->account)))
            continue;
        struct fault *taken = ARENA_NEW(struct fault);
        *taken = copy_of(fault, arena_strdup);
        if (fault->count && --fault->count == 0)
            remove_at(i);
        return taken;
    }
    return NULL;
}
