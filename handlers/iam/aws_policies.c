/* The policies that AWS manages. Nothing evaluates them, so each has only an outline of its
 * document: the main actions that it allows. */
#include <string.h>

#include "handlers/iam/entities.h"

/* The day on which AWS introduced managed policies, 2015-02-06. */
#define POLICIES_CREATED SECONDS(1423180800)

#define EMR_SERVICE_ACTIONS                                                                        \
    "ec2:AuthorizeSecurityGroup* ec2:RevokeSecurityGroupEgress ec2:CreateSecurityGroup "           \
    "ec2:CreateNetworkInterface ec2:DeleteNetworkInterface ec2:CreateTags ec2:Describe* "          \
    "ec2:CreateFleet ec2:RunInstances ec2:TerminateInstances iam:PassRole "                        \
    "application-autoscaling:* cloudwatch:PutMetricAlarm"
#define EMR_READ_ACTIONS "elasticmapreduce:Describe* elasticmapreduce:List*"
#define INSTANCE_ACTIONS "ec2:Describe* ec2:RunInstances ec2:CreateTags iam:PassRole"

static const struct aws_policy {
    const char *path_and_name;
    const char *actions; /* Separated by spaces. */
} aws_policies[] = {
    {"/AdministratorAccess", "*"},
    {"/PowerUserAccess", "ec2:* elasticmapreduce:* kms:* s3:* iam:CreateServiceLinkedRole"},
    {"/ReadOnlyAccess", "ec2:Describe* iam:Get* iam:List* s3:Get* s3:List* " EMR_READ_ACTIONS},
    {"/job-function/ViewOnlyAccess", "ec2:Describe* elasticmapreduce:List* iam:List* s3:List*"},

    {"/service-role/AmazonElasticMapReduceRole", EMR_SERVICE_ACTIONS " s3:Get* s3:List* sqs:*"},
    {"/service-role/AmazonEMRServicePolicy_v2", EMR_SERVICE_ACTIONS},
    {"/service-role/AmazonElasticMapReduceforEC2Role",
     "cloudwatch:* dynamodb:* ec2:Describe* glue:* s3:* sdb:* sns:* sqs:* " EMR_READ_ACTIONS},
    {"/service-role/AmazonElasticMapReduceforAutoScalingRole",
     "cloudwatch:DescribeAlarms elasticmapreduce:ListInstanceGroups "
     "elasticmapreduce:ModifyInstanceGroups"},
    {"/service-role/AmazonElasticMapReduceEditorsRole",
     "ec2:AuthorizeSecurityGroup* ec2:CreateSecurityGroup ec2:CreateNetworkInterface "
     "ec2:Describe* " EMR_READ_ACTIONS},
    {"/AmazonElasticMapReducePlacementGroupPolicy",
     "ec2:CreatePlacementGroup ec2:DeletePlacementGroup ec2:DescribePlacementGroups"},
    {"/AmazonElasticMapReduceFullAccess", "elasticmapreduce:* s3:* " INSTANCE_ACTIONS},
    {"/AmazonElasticMapReduceReadOnlyAccess", EMR_READ_ACTIONS " s3:GetObject s3:ListBucket"},
    {"/AmazonEMRFullAccessPolicy_v2", "elasticmapreduce:* ec2:Describe* iam:PassRole"},
    {"/AmazonEMRReadOnlyAccessPolicy_v2", EMR_READ_ACTIONS},

    {"/AmazonS3FullAccess", "s3:* s3-object-lambda:*"},
    {"/AmazonS3ReadOnlyAccess", "s3:Get* s3:List* s3:Describe*"},
    {"/AmazonEC2FullAccess", "ec2:* elasticloadbalancing:* cloudwatch:* autoscaling:*"},
    {"/AmazonEC2ReadOnlyAccess", "ec2:Describe* autoscaling:Describe*"},
    {"/AmazonDynamoDBFullAccess", "dynamodb:*"},
    {"/AmazonSSMManagedInstanceCore", "ssm:UpdateInstanceInformation ssmmessages:* ec2messages:*"},
    {"/CloudWatchAgentServerPolicy", "cloudwatch:PutMetricData logs:PutLogEvents"},
    {"/service-role/AWSGlueServiceRole", "glue:* s3:ListBucket ec2:Describe*"},

    {"/aws-service-role/AmazonEMRCleanupPolicy", "ec2:DescribeInstances ec2:TerminateInstances"},
    {"/aws-service-role/AWSEC2SpotServiceRolePolicy", INSTANCE_ACTIONS},
    {"/aws-service-role/AWSEC2SpotFleetServiceRolePolicy", INSTANCE_ACTIONS},
    {"/aws-service-role/AWSEC2FleetServiceRolePolicy", INSTANCE_ACTIONS},
    {"/aws-service-role/AutoScalingServiceRolePolicy", INSTANCE_ACTIONS},
};

static const char *arn_prefix(const struct request *req)
{
    return textf("arn:%s:iam::aws:policy", partition_of(req->region));
}

/* `actions` NULL: a policy of which we know nothing, so its outline allows nothing. */
static const char *outline(const char *actions)
{
    cJSON *document = cJSON_CreateObject();
    json_set_string(document, "Version", "2012-10-17");
    cJSON *statements = json_array_at(document, "Statement");
    if (actions) {
        cJSON *statement = json_append_object(statements);
        json_set_string(statement, "Effect", "Allow");
        for (char *rest = arena_strdup(actions); rest;)
            json_append_string(json_array_at(statement, "Action"), strsep(&rest, " "));
        json_set_string(statement, "Resource", "*");
    }
    return json_print(document);
}

static struct resource *build(struct request *req, const struct aws_policy *row)
{
    const char *name = strrchr(row->path_and_name, '/') + 1;
    const char *arn = textf("%s%s", arn_prefix(req), row->path_and_name);
    cJSON *doc = cJSON_CreateObject();

    json_set_string(doc, "PolicyName", name);
    json_set_string(doc, "PolicyId", textf("ANPA%017llX", (unsigned long long)text_hash(arn)));
    json_set_string(doc, "Arn", arn);
    json_set_string(doc, "Path",
                    arena_copy(row->path_and_name, (size_t)(name - row->path_and_name)));
    json_set_string(doc, "DefaultVersionId", "v1");
    json_set_time(doc, "CreateDate", POLICIES_CREATED);
    json_set_time(doc, "UpdateDate", POLICIES_CREATED);
    json_set_bool(doc, "_unlisted", !row->actions);

    cJSON *version = json_append_object(json_array_at(doc, "_versions"));
    json_set_string(version, "VersionId", "v1");
    json_set_string(version, "Document", outline(row->actions));
    json_copy(version, doc, "CreateDate");

    struct resource *policy = resource_transient(0, arn, doc);
    policy->name = name;
    return policy;
}

static const struct aws_policy *row_named(const char *path_and_name)
{
    for (size_t i = 0; i < COUNT_OF(aws_policies); i++)
        if (text_ends(aws_policies[i].path_and_name, strrchr(path_and_name, '/')))
            return &aws_policies[i];
    return NULL;
}

struct resource *iam_aws_policy(struct request *req, const char *arn)
{
    const char *prefix = arn_prefix(req);
    if (!text_starts(arn, prefix))
        return NULL;
    const char *rest = arn + strlen(prefix);
    if (*rest != '/' || text_ends(rest, "/") || !text_made_of(rest, IAM_NAME_ALPHABET "/"))
        return NULL;

    /* Names are unique, so one that we know exists under no other path. */
    const struct aws_policy *row = row_named(rest);
    if (row)
        return text_equal(row->path_and_name, rest) ? build(req, row) : NULL;
    return build(req, &(struct aws_policy){rest, NULL});
}

struct resource *iam_aws_policies(struct request *req)
{
    struct resource *first = NULL;
    for (size_t i = COUNT_OF(aws_policies); i > 0; i--) {
        struct resource *policy = build(req, &aws_policies[i - 1]);
        policy->next = first;
        first = policy;
    }
    return first;
}
