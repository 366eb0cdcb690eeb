/* The bytes of requests, paired with the JSON that a handler gets or the error that it is spared.
 */
#include "tests/unit/unit.h"

#include <string.h>

#include "server/wire/percent.h"
#include "server/wire/wire.h"
#include "service.h"

struct sent {
    const struct model *model;
    const char *body;
    const char *method;
    const char *path;
    const char *query;
    const char *host;
    struct http_field headers[4];
    unsigned flags;
};

#define EC2(form, ...) decode((struct sent){&ec2_model, "Action=" form, __VA_ARGS__})
#define IAM(form, ...) decode((struct sent){&iam_model, "Action=" form, __VA_ARGS__})
#define EMR(operation, json, ...)                                                                  \
    decode((struct sent){&emr_model, quoted(json),                                                 \
                         .headers = {{"X-Amz-Target", "ElasticMapReduce." operation}},             \
                         __VA_ARGS__})
#define S3(method, path, body, ...)                                                                \
    decode((struct sent){&s3_model, body, method, path, __VA_ARGS__})

static const struct call *decode(struct sent sent)
{
    struct http_request *http = ARENA_NEW(struct http_request);
    *http = (struct http_request){.method = sent.method,
                                  .body = sent.body,
                                  .body_length = strlen(sent.body),
                                  .host = sent.host ? sent.host : "",
                                  .path = sent.path};
    for (const struct http_field *header = sent.headers; header->name; header++) {
        struct http_field *field = ARENA_NEW(struct http_field);
        *field = (struct http_field){header->name, header->value, (void *)http->headers};
        http->headers = field;
    }
    if (sent.query)
        assert_null(percent_decode_form(sent.query, strlen(sent.query), &http->query));

    struct call *call = ARENA_NEW(struct call);
    *call = (struct call){http, ARENA_NEW(struct request), sent.model, sent.model->protocol,
                          .handler_flags = sent.flags};
    bool is_form = call->protocol == PROTOCOL_EC2 || call->protocol == PROTOCOL_QUERY;
    if ((!is_form || wire_read_form(call)) && wire_find_operation(call)) {
        assert_non_null(call->operation);
        wire_decode(call);
    }
    return call;
}

static void expect_input(const struct call *call, const char *json)
{
    assert_string_equal(call->req->failure.code ? call->req->failure.message : "", "");
    if (!cJSON_Compare(call->req->input, json_parse(quoted(json)), true))
        assert_string_equal(json_print(call->req->input), quoted(json));
}

static void expect_error(const struct call *call, const char *code, const char *message)
{
    assert_non_null(call->req->failure.code);
    assert_string_equal(call->req->failure.code, code);
    if (message)
        assert_string_equal(call->req->failure.message, message);
}

TEST(ec2_forms_nest_in_any_order)
{
    expect_input(EC2("AuthorizeSecurityGroupIngress&IpPermissions.1.IpRanges.10.CidrIp=c"
                     "&IpPermissions.1.IpRanges.2.CidrIp=10.0.0.0%2F8&GroupId=sg-1&DryRun=true"
                     "&IpPermissions.1.FromPort=-1&IpPermissions.1.IpRanges.2.Description=a+b%2B"
                     "&IpPermissions.1.Groups.1.GroupId=sg-2&Version=2016-11-15"),
                 "{'GroupId':'sg-1','DryRun':true,'IpPermissions':[{'FromPort':-1,"
                 "'UserIdGroupPairs':[{'GroupId':'sg-2'}],"
                 "'IpRanges':[{'CidrIp':'10.0.0.0/8','Description':'a b+'},{'CidrIp':'c'}]}]}");
}

TEST(ec2_lists_may_be_empty_or_bare)
{
    expect_input(EC2("DescribeSecurityGroups&GroupId=&GroupName=a=b&NewerList=&Filter.1.Value.1="),
                 "{'GroupIds':[],'GroupNames':['a=b'],'Filters':[{'Values':['']}]}");
}

TEST(ec2_words_its_own_errors)
{
    expect_error(EC2("DescribeSecurityGroups&Colour=red"), "UnknownParameter",
                 "The parameter Colour is not recognized");
    expect_error(EC2("DescribeSecurityGroups&MaxResults=5x"), "InvalidParameterValue",
                 "Invalid value '5x' for MaxResults");
    expect_error(EC2("DescribeSecurityGroups&MaxResults=2147483648"), "InvalidParameterValue",
                 NULL);
    expect_error(EC2("DeleteVpc"), "MissingParameter",
                 "The request must contain the parameter vpcId");
    expect_input(EC2("DescribeSecurityGroups&MaxResults=1"), "{'MaxResults':1}");
}

TEST(query_lists_have_a_member_segment)
{
    expect_input(IAM("TagRole&RoleName=r&Tags.member.1.Key=k&Tags.member.1.Value=%C3%A9"),
                 "{'RoleName':'r','Tags':[{'Key':'k','Value':'é'}]}");
    expect_input(IAM("TagRole&RoleName=r&Tags="), "{'RoleName':'r','Tags':[]}");
    expect_error(IAM("TagRole&RoleName=r&Tags.1.Key=k"), "MalformedInput", NULL);
}

TEST(violations_are_reported_together)
{
    expect_error(IAM("CreateRole&RoleName=r&MaxSessionDuration=1"), "ValidationError",
                 "2 validation errors detected: Value '1' at 'maxSessionDuration' failed to "
                 "satisfy constraint: Member must have value greater than or equal to 3600; "
                 "Value null at 'assumeRolePolicyDocument' failed to satisfy constraint: Member "
                 "must not be null");
}

TEST(a_sensitive_value_is_not_echoed)
{
    const struct model secretive = {
        .protocol = PROTOCOL_QUERY,
        .texts = "\0Log\0Pin",
        .shapes = (struct shape[]){{SHAPE_STRUCTURE, .member_count = 1},
                                   {SHAPE_STRING, SENSITIVE | HAS_MIN, .min = 6}},
        .members = &(struct member){.name = 5, .form_name = 5, .shape = 1},
        .operations = &(struct model_operation){.name = 1},
        .operation_count = 1,
    };
    expect_error(decode((struct sent){&secretive, "Action=Log&Pin=1234"}), "ValidationError",
                 "1 validation error detected: Value at 'pin' failed to satisfy constraint: "
                 "Member must have length greater than or equal to 6");
}

TEST(handlers_can_take_over_top_level_checks)
{
    expect_input(EMR("RunJobFlow", "{}", .flags = OWN_REQUIRED), "{}");
    expect_error(EMR("RunJobFlow", "{'Steps':[{}]}", .flags = OWN_REQUIRED), "ValidationException",
                 NULL);
    expect_input(EMR("ListClusters", "{'ClusterStates':['X']}", .flags = OWN_CONSTRAINTS),
                 "{'ClusterStates':['X']}");
    expect_error(EMR("ListClusters", "{'ClusterStates':['X']}"), "ValidationException", NULL);
}

TEST(json_keeps_only_top_level_unknown_members)
{
    expect_input(EMR("AddTags", "{'ResourceId':'j','ResourceId':1,'New':1,'_ours':1,'Gone':null,"
                                "'Tags':[null,{'Key':'k','Value':null,'Newer':2}]}"),
                 "{'ResourceId':'j','New':1,'Tags':[{'Key':'k'}]}");
    expect_input(EMR("ListClusters", ""), "{}");
}

TEST(json_that_cjson_would_mangle_is_refused)
{
    const char *const bodies[] = {
        "{'Marker':'a\\u0000b'}", "{'Marker':'\\uZZZZ'}", "{'Marker':'\\ud800'}",
        "{'Marker':'\xff'}",      "{'Marker':'\x01'}",    "{} junk",
        "{'CreatedAfter':1e999}", "{'Marker':'\\",        "[]",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        expect_error(EMR("ListClusters", bodies[i]), "SerializationException", NULL);
}

TEST(rest_members_come_from_path_headers_and_body)
{
    const struct call *call =
        S3("PUT", "/b/dir/a%20b+c", "hello",
           .headers = {{"X-Amz-Meta-Owner", "me"},
                       {"x-amz-object-lock-retain-until-date", "2023-10-07T21:46:33.5+02:00"}});
    expect_input(call, "{'Bucket':'b','Key':'dir/a b+c','Metadata':{'owner':'me'},"
                       "'ObjectLockRetainUntilDate':1696707993.5,'ContentLength':5}");
    assert_string_equal(call->req->body.bytes, "hello");
    expect_input(S3("GET", "/b/k", "", .query = "versionId=1",
                    .headers = {{"if-modified-since", "Sat, 07 Oct 2023 19:46:33 GMT"}}),
                 "{'Bucket':'b','Key':'k','VersionId':'1','IfModifiedSince':1696707993}");
}

TEST(aws_chunked_framing_is_removed)
{
    const struct call *call =
        S3("PUT", "/b/k",
           "3;chunk-signature=0\r\nhel\r\n2\r\nlo\r\n0\r\nx-amz-checksum-crc32:AA==\r\n\r\n",
           .headers = {{"x-amz-content-sha256", "STREAMING-UNSIGNED-PAYLOAD-TRAILER"},
                       {"Content-Encoding", "gzip,aws-chunked"}});
    expect_input(call, "{'Bucket':'b','Key':'k','ContentLength':5,'ContentEncoding':'gzip',"
                       "'ChecksumCRC32':'AA=='}");
    assert_string_equal(call->req->body.bytes, "hello");
    expect_error(
        S3("PUT", "/b/k", "ff\r\nshort\r\n", .headers = {{"x-amz-content-sha256", "STREAMING-"}}),
        "IncompleteBody", NULL);
}

TEST(rest_xml_has_flattened_lists_and_attributes)
{
    expect_input(S3("POST", "/b",
                    "<Delete><Object><Key>a&amp;</Key></Object><Quiet>true</Quiet>"
                    "<Object><Key> </Key></Object></Delete>",
                    .query = "delete"),
                 "{'Bucket':'b','Delete':{'Objects':[{'Key':'a&'},{'Key':' '}],'Quiet':true}}");
    expect_input(S3("PUT", "/",
                    quoted("<P><AccessControlList><Grant><Grantee xmlns:xsi='x:x' "
                           "xsi:type='Group'><URI>u</URI></Grantee></Grant>"
                           "</AccessControlList></P>"),
                    .query = "acl", .host = "my.bucket.localhost:4566"),
                 "{'Bucket':'my.bucket','AccessControlPolicy':{'Grants':[{'Grantee':"
                 "{'Type':'Group','URI':'u'}}]}}");
}

RUN_TESTS(cmocka_unit_test(ec2_forms_nest_in_any_order),
          cmocka_unit_test(ec2_lists_may_be_empty_or_bare),
          cmocka_unit_test(ec2_words_its_own_errors),
          cmocka_unit_test(query_lists_have_a_member_segment),
          cmocka_unit_test(violations_are_reported_together),
          cmocka_unit_test(a_sensitive_value_is_not_echoed),
          cmocka_unit_test(handlers_can_take_over_top_level_checks),
          cmocka_unit_test(json_keeps_only_top_level_unknown_members),
          cmocka_unit_test(json_that_cjson_would_mangle_is_refused),
          cmocka_unit_test(rest_members_come_from_path_headers_and_body),
          cmocka_unit_test(aws_chunked_framing_is_removed),
          cmocka_unit_test(rest_xml_has_flattened_lists_and_attributes))
