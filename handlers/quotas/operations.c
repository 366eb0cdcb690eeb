/* The operations of Service Quotas that we answer. */
#include "handlers/quotas/operations.h"

#include "handlers/quotas/quotas.h"

static const struct operation operations[] = {
    {"ListServices", quotas_list_services, 0},
    {"ListServiceQuotas", quotas_list, 0},
    {"ListAWSDefaultServiceQuotas", quotas_list_defaults, 0},
    {"GetServiceQuota", quotas_get, 0},
    {"GetAWSDefaultServiceQuota", quotas_get_default, 0},
    {0},
};

static const struct resource_kind *const kinds[] = {NULL};

const struct family quotas_family = {operations, kinds};
