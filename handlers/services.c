/* The services that understudy answers for, and look-ups in their tables. */
#include <string.h>

#include "handlers/core/resource.h"
#include "handlers/core/tokens.h"

extern const struct family groups_family, network_family, compute_family, ec2_tags_family,
    clusters_family, emr_account_family, iam_family, sts_family, s3_family, s3control_family,
    kms_family, quotas_family, ssoadmin_family, identitystore_family;

#define FAMILIES(...) ((const struct family *const[]){__VA_ARGS__, NULL})

static const struct service ec2 = {
    .name = "ec2",
    .families = FAMILIES(&groups_family, &network_family, &compute_family, &ec2_tags_family),
    .token_member = "ClientToken",
    .token_mismatch_code = "IdempotentParameterMismatch",
    .has_dry_run = true,
};

static const struct service emr = {
    .name = "emr",
    .families = FAMILIES(&clusters_family, &emr_account_family),
    .token_member = "ClientRequestToken",
};

const struct service *const services[] = {
    &ec2,
    &emr,
    &(const struct service){"iam", FAMILIES(&iam_family)},
    &(const struct service){"sts", FAMILIES(&sts_family)},
    &(const struct service){"s3", FAMILIES(&s3_family)},
    &(const struct service){"s3control", FAMILIES(&s3control_family)},
    &(const struct service){"kms", FAMILIES(&kms_family)},
    &(const struct service){"service-quotas", FAMILIES(&quotas_family)},
    &(const struct service){"sso-admin", FAMILIES(&ssoadmin_family)},
    &(const struct service){"identitystore", FAMILIES(&identitystore_family)},
    NULL,
};

const struct service *service_named(const char *name)
{
    for (const struct service *const *service = services; *service; service++)
        if (text_equal((*service)->name, name))
            return *service;
    return NULL;
}

const struct operation *service_operation(const struct service *service, const char *name)
{
    for (const struct family *const *family = service->families; *family; family++)
        for (const struct operation *row = (*family)->operations; row->name; row++)
            if (is_same_name(row->name, name))
                return row;
    return NULL;
}

bool is_relaxable(const char *id)
{
    for (const struct service *const *service = services; *service; service++)
        for (const struct family *const *family = (*service)->families; *family; family++)
            if (text_among(id, (*family)->relaxable))
                return true;
    return false;
}

typedef bool kind_test(const struct resource_kind *kind, const char *text);

static const struct resource_kind *find_kind(const struct service *service, kind_test *test,
                                             const char *text)
{
    for (const struct family *const *family = service->families; *family; family++)
        for (const struct resource_kind *const *kind = (*family)->kinds; kind && *kind; kind++)
            if (test(*kind, text))
                return *kind;
    return NULL;
}

static bool has_type(const struct resource_kind *kind, const char *type)
{
    return text_equal(kind->type, type);
}

static bool has_prefix_of(const struct resource_kind *kind, const char *id)
{
    return kind->id_prefix && text_starts(id, kind->id_prefix) &&
           !strchr(id + strlen(kind->id_prefix), '-');
}

const struct resource_kind *kind_of_type(const char *type)
{
    const struct resource_kind *kind =
        has_type(&client_token_kind, type) ? &client_token_kind : NULL;
    for (const struct service *const *service = services; *service && !kind; service++)
        kind = find_kind(*service, has_type, type);
    return kind;
}

const struct resource_kind *kind_of_ec2_id(const char *id)
{
    return find_kind(&ec2, has_prefix_of, id);
}
