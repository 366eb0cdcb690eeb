/* What other services ask of the account's identity store, which all regions share. */
#pragma once

#include "handlers/core/resource.h"

/* A resource's name is the user's UserName or the group's DisplayName. */
extern const struct resource_kind identity_user_kind, identity_group_kind;

const char *identity_store_id(const struct request *req);
bool identity_store_is_empty(struct request *req);
/* Without regard to case. `name` may be NULL, and is then not found. */
struct resource *identity_named(struct request *req, const struct resource_kind *kind,
                                const char *name);
