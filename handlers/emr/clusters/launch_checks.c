/* Runs the launch checks in order, and keeps the first failure in the cluster's `_Doom`. */
#include "handlers/emr/clusters/launch_checks.h"
#include "faults.h"
#include "handlers/emr/clusters/pools.h"
#include "handlers/s3/s3.h"

#include <string.h>

static const char *code_of(const struct objection *objection)
{
    return objection->code ? objection->code : "VALIDATION_ERROR";
}

static void doom(struct resource *cluster, const struct objection *objection)
{
    cJSON *record = json_set(cluster->doc, "_Doom", cJSON_CreateObject());

    json_set_string(record, "Check", objection->id);
    json_set_int(record, "Stage", objection->stage);
    json_set_string(record, "Code", code_of(objection));
    json_set_string(record, "Message", objection->message);
    json_set_string(record, "AfterMasterId", objection->after_master_id);
    if (objection->error_code) {
        cJSON *detail = json_append_object(json_array_at(record, "ErrorDetails"));

        json_set_string(detail, "ErrorCode", objection->error_code);
        json_set_string(detail, "ErrorMessage", objection->message);
        json_set(detail, "ErrorData", objection->error_data);
    }
}

static const char *reason(const char *message, const char *master_id, const char *after_master_id)
{
    return after_master_id ? textf("%s%s%s", message, master_id, after_master_id) : message;
}

const char *launch_failure_at(struct resource *cluster, enum launch_stage stage, const char **code)
{
    const cJSON *record = json_get(cluster->doc, "_Doom");

    if (json_int(record, "Stage", -1) != stage)
        return NULL;
    json_copy(json_get(cluster->doc, "Status"), record, "ErrorDetails");
    *code = json_string(record, "Code");
    return reason(json_string(record, "Message"),
                  json_string_or(cluster->doc, "_MasterInstanceId", ""),
                  json_string(record, "AfterMasterId"));
}

cJSON *error_datum(cJSON *data, const char *name, const char *value)
{
    data = data ? data : cJSON_CreateArray();
    json_set_string(json_append_object(data), name, value);
    return data;
}

bool launch_object(const struct launch *launch, const struct objection *objection)
{
    struct resource *cluster = launch->cluster;
    bool relaxed = is_relaxed(objection->id);
    const char *outcome = relaxed ? "would end on AWS, but for --relax here, with"
                                  : "is accepted, and then ends (failing a Terraform apply) with";

    if (!relaxed)
        doom(cluster, objection);
    notify(launch->req, .id = objection->id, .level = relaxed ? NOTICE_INFO : NOTICE_WARNING,
           .resource = cluster->id,
           .message = textf("%s%sThe cluster '%s' %s %s: %s", objection->why ? objection->why : "",
                            objection->why ? " " : "", json_string(cluster->doc, "Name"), outcome,
                            code_of(objection),
                            reason(objection->message, "i-...", objection->after_master_id)),
           .fix = objection->fix);
    return relaxed;
}

const char *report_full_subnet(struct request *req, const struct resource *cluster)
{
    const char *message =
        textf("The subnet %s does not have enough free addresses for the requested instances.",
              json_string_or(cluster_ec2_attributes(cluster), "Ec2SubnetId", "of the cluster"));

    notify(req, .id = "emr-subnet-full", .level = NOTICE_WARNING, .resource = cluster->id,
           .message = textf("%s A launch ends with errors, and a resize stops short.", message),
           .fix = "Use a larger subnet, or fewer instances.");
    return message;
}

/* A bucket that was not made here may well exist on AWS, so only ours are looked into. */
static bool script_is_missing(struct request *req, const char *path)
{
    if (!text_starts(path, "s3://"))
        return false;

    const char *rest = path + strlen("s3://");
    size_t length = strcspn(rest, "/");
    const char *bucket = arena_copy(rest, length);
    return s3_bucket_exists(req, bucket) &&
           !s3_object_exists(req, bucket, rest[length] ? rest + length + 1 : "");
}

static bool check_bootstrap_scripts(const struct launch *launch)
{
    int number = 0;

    JSON_EACH (action, json_get(launch->cluster->doc, "_BootstrapActions")) {
        const char *path = json_string(action, "ScriptPath");

        number++;
        if (script_is_missing(launch->req, path))
            return object_to(
                launch, .id = "emr-bootstrap-download", .stage = WHILE_BOOTSTRAPPING,
                .code = "BOOTSTRAP_FAILURE", .message = "Master instance (",
                .after_master_id = textf(
                    ") failed attempting to download bootstrap action %d file from S3", number),
                .why = textf("There is no object %s.", path),
                .fix = "Upload the script first: make the cluster depend on its aws_s3_object.");
    }
    return true;
}

/* The checks on which groups were named come before those on routes, as they need no route. */
static launch_checker *const checks[] = {
    check_service_role,
    check_subnets,
    check_subnet_release,
    check_groups_exist,
    check_group_choice,
    check_service_group,
    check_routes,
    check_public_access,
    check_key_pair,
    check_service_role_permissions,
    check_zone,
    check_node_role,
    check_bootstrap_scripts,
};

bool launch_check(struct request *req, struct resource *cluster)
{
    const struct launch launch = {req, cluster, cluster_ec2_attributes(cluster),
                                  site_of(req, cluster)};
    const char *earlier = json_string(json_get(cluster->doc, "_Doom"), "Check");
    bool passed = true;

    json_set(cluster->doc, "_Doom", NULL);
    for (size_t i = 0; passed && i < COUNT_OF(checks); i++)
        passed = checks[i](&launch);
    if (earlier && !text_equal(earlier, json_string(json_get(cluster->doc, "_Doom"), "Check")))
        notice_withdraw(req, earlier, cluster->id);
    if (passed)
        advise_on_network(&launch);
    return passed;
}

/* The failure that AWS most often gives with this code. */
static struct objection usual_failure(struct request *req, const struct resource *cluster,
                                      const char *code)
{
    struct objection failure = {.code = code, .message = "The launch failed, as a fault asked."};

    if (text_equal(code, "BOOTSTRAP_FAILURE")) {
        failure.stage = WHILE_BOOTSTRAPPING;
        failure.message = "On the master instance (";
        failure.after_master_id = json_count(cluster->doc, "_BootstrapActions") > 0
                                      ? "), bootstrap action 1 returned a non-zero return code"
                                      : "), application provisioning failed";
    } else if (text_equal(code, "INSTANCE_FAILURE")) {
        bool alone = pool_count(req, cluster, "CORE") == 0;

        failure.stage = WHILE_BOOTSTRAPPING;
        failure.message = alone ? "All instances in the job flow are terminated"
                                : "The master node was terminated";
    }
    return failure;
}

bool launch_take_fault(struct request *req, struct resource *cluster)
{
    const struct fault *fault = fault_take(req, FAULT_CLUSTER, json_string(cluster->doc, "Name"));
    if (!fault)
        return false;

    struct objection failure = usual_failure(req, cluster, fault->code);
    if (fault->message) {
        failure.message = fault->message;
        failure.after_master_id = NULL;
    }
    if (!site_of(req, cluster)->subnet)
        failure.stage = BEFORE_GROUPS;
    doom(cluster, &failure);
    return true;
}
