/* Token buckets, one for each account, region and operation, refilled in real time. A bucket is
 * kept as the time at which it will be full again, and a full one is not kept at all. */
#include "server/throttle.h"

#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "service.h"
#include "settings.h"
#include "text.h"

struct limit {
    int burst;
    double refill; /* Tokens a second. */
    const char *const *operations;
};

#define OPERATIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* "Request throttling for the Amazon EC2 API", in the EC2 developer guide. */
static const struct limit ec2_read = {100, 20};
static const struct limit ec2_write = {50, 5};
static const struct limit ec2_unfiltered_read = {
    50, 10, OPERATIONS("DescribeInstances", "DescribeNetworkInterfaces", "DescribeSecurityGroups")};
static const struct limit ec2_limits[] = {
    {100, 10, OPERATIONS("CreateTags", "DeleteTags")},
    {100, 5,
     OPERATIONS("CreateNetworkInterface", "DeleteNetworkInterface",
                "ModifyNetworkInterfaceAttribute")},
    {20, 5, OPERATIONS("DescribeSecurityGroupReferences", "DescribeStaleSecurityGroups")},
    {10, 1, OPERATIONS("CreateNatGateway", "DeleteNatGateway")},
    {4, 0.3, OPERATIONS("CreateVpcEndpoint", "DeleteVpcEndpoints", "ModifyVpcEndpoint")},
    {1, 1, OPERATIONS("CreateDefaultSubnet", "CreateDefaultVpc")},
    {0},
};

/* EMR's defaults in Service Quotas. Every call also draws on the first. */
static const struct limit emr_overall = {25, 5};
static const struct limit emr_limits[] = {
    {10, 1, OPERATIONS("DescribeCluster", "ListBootstrapActions", "ListInstanceGroups")},
    {20, 0.5, OPERATIONS("ListClusters")},
    {10, 0.5,
     OPERATIONS("RunJobFlow", "TerminateJobFlows", "AddJobFlowSteps", "CancelSteps", "DescribeStep",
                "ListSteps", "ListInstances", "ModifyCluster")},
    {5, 0.5,
     OPERATIONS("AddInstanceFleet", "ListInstanceFleets", "ModifyInstanceFleet",
                "ModifyInstanceGroups", "AddTags", "RemoveTags", "PutAutoScalingPolicy",
                "RemoveAutoScalingPolicy", "CreateSecurityConfiguration",
                "DeleteSecurityConfiguration", "DescribeSecurityConfiguration",
                "ListSecurityConfigurations")},
    {5, 0.2, OPERATIONS("AddInstanceGroups", "SetTerminationProtection", "SetVisibleToAllUsers")},
    {20, 0.2, OPERATIONS("DescribeJobFlows")},
    {0},
};

/* ---- Buckets ---- */

struct bucket {
    int64_t full_at;
    struct bucket *next;
    char name[]; /* Starts with the account. */
};

static struct bucket *chains[1024];

static void remove_bucket(struct bucket **link)
{
    struct bucket *bucket = *link;
    *link = bucket->next;
    free(bucket);
}

static struct bucket *bucket_named(const char *name, int64_t now)
{
    struct bucket **link = &chains[text_hash(name) % COUNT_OF(chains)];
    while (*link) {
        if ((*link)->full_at <= now)
            remove_bucket(link);
        else if (text_equal((*link)->name, name))
            return *link;
        else
            link = &(*link)->next;
    }
    size_t size = strlen(name) + 1;
    *link = or_die(calloc(1, sizeof **link + size));
    (*link)->full_at = now;
    memcpy((*link)->name, name, size);
    return *link;
}

static bool take_token(const struct request *req, const char *name, const struct limit *limit)
{
    int64_t now = clock_monotonic();
    int64_t ms_per_token = (int64_t)(SECONDS(1) / limit->refill);
    struct bucket *bucket = bucket_named(
        textf("%s %s %s %s", req->account, req->region, req->service->name, name), now);
    if (bucket->full_at - now > (limit->burst - 1) * ms_per_token)
        return false;
    bucket->full_at += ms_per_token;
    return true;
}

void throttle_clear(const char *account)
{
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        for (struct bucket **link = &chains[i]; *link;) {
            if (!account || text_starts((*link)->name, account))
                remove_bucket(link);
            else
                link = &(*link)->next;
        }
    }
}

/* ---- The services ---- */

static const struct limit *limit_of(const struct limit *limits, const char *operation)
{
    for (; limits->burst; limits++)
        if (text_among(operation, limits->operations))
            return limits;
    return NULL;
}

static bool ec2_admits(const struct request *req)
{
    const char *operation = req->operation->name;
    if (!json_first(req->input) && text_among(operation, ec2_unfiltered_read.operations))
        return take_token(req, textf("unfiltered %s", operation), &ec2_unfiltered_read);

    const struct limit *own = limit_of(ec2_limits, operation);
    bool reads = text_starts(operation, "Describe") || text_starts(operation, "Get");
    return take_token(req, operation, own ? own : reads ? &ec2_read : &ec2_write);
}

static bool emr_admits(const struct request *req)
{
    const struct limit *own = limit_of(emr_limits, req->operation->name);
    return (!own || take_token(req, req->operation->name, own)) &&
           take_token(req, "overall", &emr_overall);
}

bool throttle_admit(struct request *req)
{
    if (!settings.throttle)
        return true;
    req->account = account_of_key(req->access_key);
    if (text_equal(req->service->name, "ec2") && !ec2_admits(req))
        return fail(req, 503, "RequestLimitExceeded", "Request limit exceeded.");
    if (text_equal(req->service->name, "emr") && !emr_admits(req))
        return fail(req, 400, "ThrottlingException", "Rate exceeded");
    return true;
}
