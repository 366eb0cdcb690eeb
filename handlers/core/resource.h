/* What every handler needs: the request, the store in terms of kinds, notices, time and ids. */
#pragma once

#include "clock.h"
#include "ids.h"
#include "notices.h"
#include "service.h"
#include "text.h"

struct resource_kind {
    const char *type;      /* Stored, so never renamed. In EC2, the ResourceType of its tags. */
    const char *id_prefix; /* "sg-": EC2 ids are this and 17 hex digits. */
    const char *id_member; /* Where resource_new puts the id in the document; may be NULL. */
    bool global;           /* Shared by all regions of an account. */
    const char *not_found_code;
    const char *not_found_message; /* Takes the id as its one %s, if it has one. */
    int not_found_status;          /* 0 for 400. */
    const char *malformed_code;    /* If set, resource_require checks the form of the id. */
    /* Called once `due` has passed, with req->now at that time and `due` cleared. It saves or
     * deletes the resource. */
    void (*advance)(struct request *req, struct resource *resource);
};

const struct resource_kind *kind_of_type(const char *type);
/* The kind of an EC2 id, by its prefix. */
const struct resource_kind *kind_of_ec2_id(const char *id);

/* A resource that is not stored yet: fill it in, then store_insert. `id` NULL: a new EC2 id. */
struct resource *resource_new(struct request *req, const struct resource_kind *kind,
                              const char *id);
/* One that is never stored, so that built-in data can be filtered and paged like the rest. */
struct resource *resource_transient(int64_t key, const char *id, cJSON *doc);

/* In the caller's account and region. `id` may be NULL, and is then not found. */
struct resource *resource_find(struct request *req, const struct resource_kind *kind,
                               const char *id);
/* The same, but records the kind's error. */
struct resource *resource_require(struct request *req, const struct resource_kind *kind,
                                  const char *id);
bool fail_not_found(struct request *req, const struct resource_kind *kind, const char *id);
bool is_well_formed_id(const struct resource_kind *kind, const char *id);
/* Well formed, and not a long id that somebody made up. */
bool could_be_issued(const struct resource_kind *kind, const char *id);
const char *new_ec2_id(const char *prefix);
bool require_well_formed_id(struct request *req, const struct resource_kind *kind, const char *id);

/* resource_list(req, &subnet_kind, .parent = vpc->id); `.limit = 0` lists them all. */
#define resource_list(req, kind, ...) store_list(query_for(req, kind, &(struct query){__VA_ARGS__}))
#define resource_count(req, kind, ...)                                                             \
    store_count(query_for(req, kind, &(struct query){__VA_ARGS__}))
const struct query *query_for(struct request *req, const struct resource_kind *kind,
                              struct query *query);
/* A resource of any kind and account that links to `target`, or NULL. */
struct resource *resource_first_user(const struct resource *target);

/* An `advance` for what only has to disappear, such as a deleted gateway. */
void resource_expire(struct request *req, struct resource *resource);

const char *partition_of(const char *region);
/* "arn:PARTITION:SERVICE:REGION:ACCOUNT:TYPE/ID", for the caller. */
const char *regional_arn(const struct request *req, const char *service, const char *type,
                         const char *id);
