/* VPC peering connections. Each side's account and region holds its own copy, because each has
 * its own tags. An active peering within one region is named after its two VPCs. */
#include "handlers/ec2/network/internal.h"

#include <string.h>

#define REQUESTER "RequesterVpcInfo"
#define ACCEPTER "AccepterVpcInfo"
#define DNS_OPTION "AllowDnsResolutionFromRemoteVpc"
#define TIME_TO_ACCEPT DAYS(7)
#define VISIBLE_AFTER_END HOURS(2)
#define ERR_STATE_TRANSITION                                                                       \
    400, "InvalidStateTransition",                                                                 \
        "Invalid state transition for %s, attempted to transition from %s to %s"

static void advance_peering(struct request *req, struct resource *peering);

const struct resource_kind peering_kind = {
    .type = "vpc-peering-connection",
    .id_prefix = "pcx-",
    .id_member = "VpcPeeringConnectionId",
    .not_found_code = "InvalidVpcPeeringConnectionID.NotFound",
    .not_found_message = "The vpcPeeringConnection ID '%s' does not exist",
    .advance = advance_peering,
};

static const char *const sides[] = {REQUESTER, ACCEPTER};

static const char *side_value(const struct resource *peering, const char *side, const char *member)
{
    return json_string(json_get(peering->doc, side), member);
}

static const char *status_of(const struct resource *peering)
{
    return side_value(peering, "Status", "Code");
}

static bool is_pending(const struct resource *peering)
{
    return text_equal(status_of(peering), "pending-acceptance");
}

static bool is_active(const struct resource *peering)
{
    return text_equal(status_of(peering), "active");
}

static bool sides_share(const struct resource *peering, const char *member)
{
    return text_equal(side_value(peering, REQUESTER, member),
                      side_value(peering, ACCEPTER, member));
}

static bool is_callers_side(const struct request *req, const struct resource *peering,
                            const char *side)
{
    return text_equal(side_value(peering, side, "OwnerId"), req->account) &&
           text_equal(side_value(peering, side, "Region"), req->region);
}

bool peering_joins(const struct resource *peering, const char *vpc_id)
{
    return text_equal(side_value(peering, REQUESTER, "VpcId"), vpc_id) ||
           text_equal(side_value(peering, ACCEPTER, "VpcId"), vpc_id);
}

static const char *pair_name(const char *a, const char *b)
{
    return strcmp(a, b) < 0 ? textf("%s %s", a, b) : textf("%s %s", b, a);
}

struct resource *active_peering(const char *vpc_id, const char *other_vpc_id)
{
    if (!vpc_id || !other_vpc_id)
        return NULL;
    return store_list(&(struct query){
        .type = peering_kind.type, .name = pair_name(vpc_id, other_vpc_id), .limit = 1});
}

/* ---- The two copies ---- */

static const struct tenant *tenant_of(const struct resource *peering, const char *side)
{
    return store_find_tenant(side_value(peering, side, "OwnerId"),
                             side_value(peering, side, "Region"));
}

static struct resource *vpc_of(const struct resource *peering, const char *side)
{
    const struct tenant *tenant = tenant_of(peering, side);

    return tenant ? store_find(tenant->key, vpc_kind.type, side_value(peering, side, "VpcId"))
                  : NULL;
}

static void save_both(const struct resource *peering)
{
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const struct tenant *tenant = tenant_of(peering, sides[i]);
        struct resource *copy = tenant ? store_find(tenant->key, peering->type, peering->id) : NULL;

        if (!copy)
            continue;
        copy->doc = peering->doc;
        copy->name = peering->name;
        copy->due = peering->due;
        store_save(copy);
        routes_follow_target(tenant->key, side_value(peering, sides[i], "VpcId"), peering->id,
                             is_active(peering));
    }
}

static void show_status(cJSON *doc, const char *code, const char *message)
{
    cJSON *status = json_object_at(doc, "Status");

    json_set_string(status, "Code", code);
    json_set_string(status, "Message", message);
}

static void describe_side(cJSON *info, const struct resource *vpc)
{
    cJSON *options = json_object_at(info, "PeeringOptions");
    cJSON *ipv4 = json_set(info, "CidrBlockSet", cJSON_CreateArray());

    json_copy(info, vpc->doc, "CidrBlock");
    JSON_EACH (block, json_get(vpc->doc, "CidrBlockAssociationSet"))
        json_copy(json_append_object(ipv4), block, "CidrBlock");
    json_set(info, "Ipv6CidrBlockSet", NULL);
    JSON_EACH (block, json_get(vpc->doc, "Ipv6CidrBlockAssociationSet"))
        json_copy(json_append_object(json_array_at(info, "Ipv6CidrBlockSet")), block,
                  "Ipv6CidrBlock");
    json_set_bool(options, DNS_OPTION, false);
    json_set_bool(options, "AllowEgressFromLocalClassicLinkToRemoteVpc", false);
    json_set_bool(options, "AllowEgressFromLocalVpcToRemoteClassicLink", false);
}

static void activate(struct resource *peering, const struct resource *requester,
                     const struct resource *accepter)
{
    describe_side(json_get(peering->doc, REQUESTER), requester);
    describe_side(json_get(peering->doc, ACCEPTER), accepter);
    show_status(peering->doc, "active", "Active");
    json_set(peering->doc, "ExpirationTime", NULL);
    peering->name = sides_share(peering, "Region") ? pair_name(requester->id, accepter->id) : NULL;
    peering->due = 0;
    save_both(peering);
}

static void end(struct request *req, struct resource *peering, const char *code,
                const char *message)
{
    show_status(peering->doc, code, message);
    json_set(peering->doc, "ExpirationTime", NULL);
    peering->name = NULL;
    peering->due = req->now + VISIBLE_AFTER_END;
    save_both(peering);
}

static void end_as_deleted(struct request *req, struct resource *peering)
{
    end(req, peering, "deleted", textf("Deleted by %s", req->account));
}

static void advance_peering(struct request *req, struct resource *peering)
{
    if (is_pending(peering))
        end(req, peering, "expired", "Expired");
    else
        resource_expire(req, peering);
}

static void name_side(struct resource *peering, const char *side, const char *vpc_id,
                      const char *account, const char *region)
{
    cJSON *info = json_object_at(peering->doc, side);

    json_set_string(info, "VpcId", vpc_id);
    json_set_string(info, "OwnerId", account);
    json_set_string(info, "Region", region);
}

static void give_accepter_a_copy(const struct resource *peering, const struct resource *accepter)
{
    struct resource copy = *peering;

    copy.tenant = accepter->tenant;
    if (copy.tenant != peering->tenant)
        store_insert(&copy);
}

void peering_adopt(struct request *req, const char *id, const struct resource *vpc,
                   const struct resource *other_vpc)
{
    struct resource *peering = resource_new(req, &peering_kind, id);
    const struct tenant *other = store_tenant_by_key(other_vpc->tenant);

    name_side(peering, REQUESTER, vpc->id, req->account, req->region);
    name_side(peering, ACCEPTER, other_vpc->id, other->account, other->region);
    store_insert(peering);
    give_accepter_a_copy(peering, other_vpc);
    activate(peering, vpc, other_vpc);
}

bool peerings_release_vpc(struct request *req, const struct resource *vpc)
{
    EACH_RESOURCE (peering, resource_list(req, &peering_kind, .limit = 0)) {
        if (!peering_joins(peering, vpc->id) || !(is_pending(peering) || is_active(peering)))
            continue;
        /* Another account's request has to be rejected first. */
        if (is_pending(peering) &&
            !text_equal(side_value(peering, REQUESTER, "OwnerId"), req->account))
            return false;
        end_as_deleted(req, peering);
    }
    return true;
}

/* ---- Operations ---- */

static bool vpcs_overlap(const struct resource *a, const struct resource *b)
{
    JSON_EACH (block, json_get(a->doc, "CidrBlockAssociationSet")) {
        struct cidr cidr;

        if (cidr_parse(json_string(block, "CidrBlock"), &cidr) &&
            blocks_overlap(json_get(b->doc, "CidrBlockAssociationSet"), "CidrBlock", &cidr))
            return true;
    }
    return false;
}

static void fail_later(struct request *req, struct resource *peering, bool peer_exists)
{
    end(req, peering, "failed",
        "Failed due to incorrect VPC-ID, Account ID, or overlapping CIDR range");
    notify(req, .id = "net-peering-fails-later", .level = NOTICE_WARNING, .resource = peering->id,
           .message = textf("%s %s. AWS accepts the request for a peering and then fails it; "
                            "Terraform stops with \"unexpected state 'failed'\".",
                            side_value(peering, ACCEPTER, "VpcId"),
                            peer_exists ? "has addresses that overlap the requester's"
                                        : "does not exist in the account and region given"),
           .fix = peer_exists ? "Give the two VPCs CIDR blocks that do not overlap."
                              : "Check the peer's VPC id, owner id and region.");
}

/* Asking again for a peering that is pending or active gives that one. */
static struct resource *live_peering(struct request *req, const char *vpc_id, const char *peer_id)
{
    EACH_RESOURCE (peering, resource_list(req, &peering_kind, .limit = 0))
        if ((is_pending(peering) || is_active(peering)) && peering_joins(peering, vpc_id) &&
            peering_joins(peering, peer_id))
            return peering;
    return NULL;
}

bool ec2_create_vpc_peering_connection(struct request *req, const cJSON *in, cJSON *out)
{
    const struct resource *vpc = require_named(req, in, "VpcId", &vpc_kind);
    const char *peer_id = json_nonempty(in, "PeerVpcId");
    const char *owner = json_nonempty(in, "PeerOwnerId");
    const char *region = json_nonempty(in, "PeerRegion");

    if (!vpc)
        return false;
    if (!peer_id)
        return fail(req, ERR_MISSING_PARAMETER, "peerVpcId");
    if (text_equal(peer_id, vpc->id))
        return fail(req, ERR_INVALID_VALUE, "A VPC cannot be peered with itself: %s", peer_id);
    struct resource *peering = live_peering(req, vpc->id, peer_id);
    if (peering)
        return reply_created(req, in, out, "VpcPeeringConnection", peering) != NULL;

    peering = resource_new(req, &peering_kind, NULL);
    name_side(peering, REQUESTER, vpc->id, req->account, req->region);
    name_side(peering, ACCEPTER, peer_id, owner ? owner : req->account,
              region ? region : req->region);
    describe_side(json_get(peering->doc, REQUESTER), vpc);
    owner = side_value(peering, ACCEPTER, "OwnerId");
    show_status(peering->doc, "pending-acceptance", textf("Pending Acceptance by %s", owner));
    peering->due = req->now + TIME_TO_ACCEPT;
    json_set_time(peering->doc, "ExpirationTime", peering->due);
    store_insert(peering);

    cJSON *item = reply_created(req, in, out, "VpcPeeringConnection", peering);
    if (!item)
        return false;
    show_status(item, "initiating-request", textf("Initiating Request to %s", owner));
    const struct resource *peer = vpc_of(peering, ACCEPTER);
    if (peer && !vpcs_overlap(vpc, peer))
        give_accepter_a_copy(peering, peer);
    else
        fail_later(req, peering, peer != NULL);
    return true;
}

static struct resource *require_peering(struct request *req, const cJSON *in)
{
    return require_named(req, in, "VpcPeeringConnectionId", &peering_kind);
}

static bool require_accepter(struct request *req, const struct resource *peering, const char *verb)
{
    return is_callers_side(req, peering, ACCEPTER) ||
           fail(req, ERR_NOT_PERMITTED, "User %s cannot %s peering %s", req->account, verb,
                peering->id);
}

bool ec2_accept_vpc_peering_connection(struct request *req, const cJSON *in, cJSON *out)
{
    struct resource *peering = require_peering(req, in);

    if (!peering || !require_accepter(req, peering, "accept"))
        return false;
    const struct resource *requester = vpc_of(peering, REQUESTER);
    const struct resource *accepter = vpc_of(peering, ACCEPTER);
    bool was_pending = is_pending(peering);
    if (!(was_pending || is_active(peering)) || !requester || !accepter)
        return fail(req, ERR_STATE_TRANSITION, peering->id, status_of(peering), "active");
    if (was_pending)
        activate(peering, requester, accepter);

    cJSON *item = json_set(out, "VpcPeeringConnection", render_with_tags(req, peering));
    if (was_pending)
        show_status(item, "provisioning", "Provisioning");
    return true;
}

bool ec2_reject_vpc_peering_connection(struct request *req, const cJSON *in, cJSON *out)
{
    struct resource *peering = require_peering(req, in);

    if (!peering || !require_accepter(req, peering, "reject"))
        return false;
    if (!is_pending(peering))
        return fail(req, ERR_STATE_TRANSITION, peering->id, status_of(peering), "rejected");
    end(req, peering, "rejected", textf("Rejected by %s", req->account));
    json_set_bool(out, "Return", true);
    return true;
}

bool ec2_delete_vpc_peering_connection(struct request *req, const cJSON *in, cJSON *out)
{
    struct resource *peering = require_peering(req, in);

    if (!peering)
        return false;
    if (is_pending(peering) || is_active(peering))
        end_as_deleted(req, peering);
    else if (!text_equal(status_of(peering), "deleted"))
        return fail(req, ERR_STATE_TRANSITION, peering->id, status_of(peering), "deleting");
    json_set_bool(out, "Return", true);
    return true;
}

static bool set_options(struct request *req, const cJSON *in, cJSON *out,
                        const struct resource *peering, const char *side, const char *member)
{
    const cJSON *wanted = json_get(in, member);
    cJSON *options = json_object_at(json_get(peering->doc, side), "PeeringOptions");

    if (!wanted)
        return true;
    if (!is_callers_side(req, peering, side))
        return fail(req, ERR_NOT_PERMITTED,
                    "User %s does not have permission to modify the %s side peering options",
                    req->account, text_equal(side, REQUESTER) ? "requester" : "accepter");
    json_copy(options, wanted, DNS_OPTION);
    json_copy(json_object_at(out, member), options, DNS_OPTION);
    return true;
}

bool ec2_modify_vpc_peering_connection_options(struct request *req, const cJSON *in, cJSON *out)
{
    const char *id = json_string(in, "VpcPeeringConnectionId");
    const struct resource *peering = resource_find(req, &peering_kind, id);

    if (!peering)
        return fail(req, 400, peering_kind.not_found_code, "The peering ID '%s' does not exist",
                    id);
    if (!is_active(peering))
        return fail(
            req, ERR_NOT_PERMITTED,
            "Peering %s is not active. Peering options can be added only to active peerings.",
            peering->id);
    if (!set_options(req, in, out, peering, REQUESTER, "RequesterPeeringConnectionOptions") ||
        !set_options(req, in, out, peering, ACCEPTER, "AccepterPeeringConnectionOptions"))
        return false;
    save_both(peering);
    return true;
}

bool ec2_describe_vpc_peering_connections(struct request *req, const cJSON *in, cJSON *out)
{
    static const struct filter filters[] = {
        {"accepter-vpc-info.cidr-block", ACCEPTER ".CidrBlock"},
        {"accepter-vpc-info.owner-id", ACCEPTER ".OwnerId"},
        {"accepter-vpc-info.vpc-id", ACCEPTER ".VpcId"},
        {"expiration-time", "ExpirationTime", .matches = matches_time},
        {"requester-vpc-info.cidr-block", REQUESTER ".CidrBlock"},
        {"requester-vpc-info.owner-id", REQUESTER ".OwnerId"},
        {"requester-vpc-info.vpc-id", REQUESTER ".VpcId"},
        {"status-code", "Status.Code"},
        {"status-message", "Status.Message"},
        {"vpc-peering-connection-id", NULL, BY_ID},
        {0},
    };
    static const struct listing listing = {.kind = &peering_kind,
                                           .ids_member = "VpcPeeringConnectionIds",
                                           .out_member = "VpcPeeringConnections",
                                           .filters = filters,
                                           .render = render_with_tags};

    return ec2_describe(req, in, out, &listing);
}
