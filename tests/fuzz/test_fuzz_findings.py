"""What fuzzing has found, each in its smallest form."""


def test_a_line_break_in_a_trailer_is_refused(aws, s3):
    s3.create_bucket(Bucket=aws.id)
    headers = {
        "Authorization": f"AWS {aws.id}:x",
        "Content-Encoding": "aws-chunked",
        "x-amz-content-sha256": "STREAMING-UNSIGNED-PAYLOAD-TRAILER",
    }
    body = "2\r\nhi\r\n0\r\nx-amz-checksum-crc32:2JMqrA==\rx\r\n\r\n"
    assert aws.server.http("PUT", f"/{aws.id}/key", body, headers).status == 400
    assert s3.list_objects_v2(Bucket=aws.id)["KeyCount"] == 0
