/* The JSON that a handler gives, paired with the bytes of the reply. */
#include "tests/unit/unit.h"

#include "server/wire/wire.h"

#define XML "<?xml version='1.0' encoding='UTF-8'?>\n"
#define EC2_XMLNS " xmlns='http://ec2.amazonaws.com/doc/2016-11-15/'"
#define IAM_XMLNS " xmlns='https://iam.amazonaws.com/doc/2010-05-08/'"
#define S3_XMLNS " xmlns='http://s3.amazonaws.com/doc/2006-03-01/'"

static struct http_reply expect_bytes(const struct model *model, const char *operation,
                                      struct request req, const char *bytes)
{
    req.id = "ID";
    struct call call = {.req = &req,
                        .model = model,
                        .protocol = model->protocol,
                        .operation_name = operation,
                        .operation = model_operation(model, operation)};
    assert_non_null(call.operation);
    struct http_reply reply = {.body.limit = 1000};
    wire_encode(&call, &reply);
    const char *sent = arena_copy(reply.body.data, reply.body.length);
    buffer_free(&reply.body);
    assert_string_equal(sent, quoted(bytes));
    return reply;
}

static struct request output(const char *json)
{
    return (struct request){.output = json_parse(quoted(json))};
}

static struct request failure(const char *code, const char *details)
{
    return (struct request){.failure = {400, code, "a<b", json_parse(quoted(details))}};
}

TEST(ec2_lists_hold_items_and_private_members_stay_home)
{
    expect_bytes(&ec2_model, "DescribeSecurityGroups",
                 output("{'SecurityGroups':[{'Description':'é<&\\r\\u0001','_key':1,'Tags':[],"
                        "'IpPermissions':[{'FromPort':-1,'ToPort':0}]}]}"),
                 XML "<DescribeSecurityGroupsResponse" EC2_XMLNS "><requestId>ID</requestId>"
                     "<securityGroupInfo><item>"
                     "<groupDescription>é&lt;&amp;&#13;\uFFFD</groupDescription><tagSet/>"
                     "<ipPermissions><item><fromPort>-1</fromPort><toPort>0</toPort></item>"
                     "</ipPermissions></item></securityGroupInfo>"
                     "</DescribeSecurityGroupsResponse>");
}

TEST(query_wraps_its_result_and_its_errors)
{
    expect_bytes(&iam_model, "GetRole", output("{'Role':{'CreateDate':1696707993.968}}"),
                 XML "<GetRoleResponse" IAM_XMLNS "><GetRoleResult><Role>"
                     "<CreateDate>2023-10-07T19:46:33.968Z</CreateDate></Role></GetRoleResult>"
                     "<ResponseMetadata><RequestId>ID</RequestId></ResponseMetadata>"
                     "</GetRoleResponse>");
    expect_bytes(&iam_model, "GetRole", failure("NoSuchEntity", "{}"),
                 XML "<ErrorResponse" IAM_XMLNS "><Error><Type>Sender</Type>"
                     "<Code>NoSuchEntity</Code><Message>a&lt;b</Message></Error>"
                     "<RequestId>ID</RequestId></ErrorResponse>");
}

TEST(json_times_have_at_most_three_decimals)
{
    const char *const times[][2] = {
        {"1470968567.050", "1470968567.05"},
        {"1470968560.0004", "1470968560"},
        {"0.007", "0.007"},
        {"0", "0"},
        {"-1.5", "-1.5"},
    };
    for (size_t i = 0; i < COUNT_OF(times); i++)
        expect_bytes(&emr_model, "DescribeSecurityConfiguration",
                     output(textf("{'CreationDateTime':%s}", times[i][0])),
                     textf("{'CreationDateTime':%s}", times[i][1]));
}

TEST(json_maps_keep_keys_that_look_private)
{
    expect_bytes(&emr_model, "DescribeCluster",
                 output("{'Cluster':{'_x':1,'Configurations':[{'Properties':{'_a\\n':'\\''}}]}}"),
                 "{'Cluster':{'Configurations':[{'Properties':{'_a\\n':'\\''}}]}}");
}

TEST(s3_has_its_own_envelopes)
{
    expect_bytes(&s3_model, "GetBucketLocation", output("{'LocationConstraint':'eu-west-1'}"),
                 XML "<LocationConstraint" S3_XMLNS ">eu-west-1</LocationConstraint>");
    expect_bytes(&s3_model, "ListObjectsV2",
                 output("{'Contents':[{'Size':5000000000},{'Key':'b'}]}"),
                 XML "<ListBucketResult" S3_XMLNS "><Contents><Size>5000000000</Size></Contents>"
                     "<Contents><Key>b</Key></Contents></ListBucketResult>");
    expect_bytes(&s3_model, "GetObject", failure("NoSuchKey", "{'Key':'k'}"),
                 XML "<Error><Code>NoSuchKey</Code><Message>a&lt;b</Message><Key>k</Key>"
                     "<RequestId>ID</RequestId><HostId>ID</HostId></Error>");
}

TEST(s3_sends_members_as_headers)
{
    struct http_reply reply = expect_bytes(
        &s3_model, "HeadObject",
        output("{'ContentLength':7,'LastModified':1696707993.9,'Metadata':{'a':'b'}}"), "");
    assert_int_equal(reply.head_length, 7);
    assert_string_equal(field_value(reply.headers, "x-amz-meta-a"), "b");
    assert_string_equal(field_value(reply.headers, "Last-Modified"),
                        "Sat, 07 Oct 2023 19:46:33 GMT");
}

TEST(a_reply_past_its_limit_becomes_an_error)
{
    expect_bytes(&emr_model, "ListClusters", output(textf("{'Marker':'%01000d'}", 0)),
                 "{'__type':'ResponseTooLarge',"
                 "'message':'The reply is too large: ask for it in pages'}");
}

RUN_TESTS(cmocka_unit_test(ec2_lists_hold_items_and_private_members_stay_home),
          cmocka_unit_test(query_wraps_its_result_and_its_errors),
          cmocka_unit_test(json_times_have_at_most_three_decimals),
          cmocka_unit_test(json_maps_keep_keys_that_look_private),
          cmocka_unit_test(s3_has_its_own_envelopes), cmocka_unit_test(s3_sends_members_as_headers),
          cmocka_unit_test(a_reply_past_its_limit_becomes_an_error))
