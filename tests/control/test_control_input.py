"""Bad input to a control route gets a 4xx that names the cause, and changes nothing."""

import pytest

from support.shortcuts import group_names, make_group

OPERATION = '"operation": "DescribeSecurityGroups"'

BAD_REQUESTS = [
    ("GET", "nothing", None, 404, "no such control route"),
    ("GET", "reset", None, 405, "takes POST"),
    ("POST", "snapshot", None, 405, "takes GET, PUT"),
    ("POST", "reset?acount=123456789012", None, 400, "unknown parameter 'acount'"),
    ("POST", "reset?account=", None, 400, "'account' needs a value"),
    ("POST", "reset?account=12", None, 400, "twelve digits"),
    ("POST", "reset?account=111111111111&account=222222222222", None, 400, "given twice"),
    ("POST", "reset", '{"account": "111111111111"}', 400, "?account="),
    ("DELETE", "faults", '{"account": "111111111111"}', 400, "?account="),
    ("GET", "requests?after=soon", None, 400, "'after' must be a whole number"),
    ("GET", "requests?limit=0", None, 400, "'limit' must be a whole number from 1"),
    ("GET", "requests?outcome=failed", None, 400, "ok, error or an AWS error code"),
    ("POST", "clock", None, 400, "'advance' must be a number"),
    ("POST", "clock", "advance=5", 400, "not a JSON object"),
    ("POST", "clock", '{"advance": 5} x', 400, "not a JSON object"),
    ("POST", "clock", '{"advance": 5}'.encode("utf-16"), 400, "UTF-8"),
    ("POST", "clock", '{"advance": "5"}', 400, "'advance' must be a number"),
    ("POST", "clock", '{"advance": -1}', 400, "zero or more"),
    ("POST", "clock", '{"advance": 1e999}', 400, "cannot pass 9000-01-01"),
    ("POST", "clock", '{"advance": 1, "advance": 2}', 400, "given twice"),
    ("POST", "clock", '{"seconds": 5}', 400, "unknown member 'seconds'; this route takes advance"),
    ("POST", "faults", "{}", 400, "exactly one of"),
    ("POST", "faults", '{"step": "a", "cluster": "b"}', 400, "exactly one of"),
    ("POST", "faults", '{"step": 1}', 400, "'step' must be a string"),
    ("POST", "faults", '{"step": "a\\u0000b"}', 400, "NUL"),
    ("POST", "faults", '{"step": "a", "code": "X"}', 400, "has no 'code'"),
    ("POST", "faults", '{"step": "a", "status": 500}', 400, "only a fault for an operation"),
    ("POST", "faults", '{"step": "a", "account": 123456789012}', 400, "string of twelve digits"),
    ("POST", "faults", '{"cluster": "a", "code": "OOPS"}', 400, "BOOTSTRAP_FAILURE"),
    ("POST", "faults", '{"operation": "describe-vpcs", "code": "X"}', 400, "matches no operation"),
    ("POST", "faults", f"{{{OPERATION}}}", 400, "'code' must be an AWS error code"),
    ("POST", "faults", f'{{{OPERATION}, "code": "a\\r\\nb"}}', 400, "'code' must be"),
    ("POST", "faults", f'{{{OPERATION}, "code": "X", "count": 0}}', 400, "'count' must be"),
    ("POST", "faults", f'{{{OPERATION}, "code": "X", "count": 1.5}}', 400, "'count' must be"),
    ("POST", "faults", f'{{{OPERATION}, "code": "X", "status": 200}}', 400, "400 to 599"),
    ("POST", "faults", f'{{{OPERATION}, "code": "X", "message": "\\u0001"}}', 400, "control"),
]


@pytest.mark.parametrize(("method", "route", "body", "status", "cause"), BAD_REQUESTS)
def test_bad_request_is_refused(server, ec2, method, route, body, status, cause):
    make_group(ec2)
    reply = server.http(method, f"/_understudy/{route}", body)
    assert reply.status == status
    assert cause in reply.json()["error"]
    assert group_names(ec2) == ["default", "web"]


def test_body_saved_with_a_byte_order_mark_is_taken(server):
    body = '{"advance": 0}\r\n'.encode("utf-8-sig")
    assert server.http("POST", "/_understudy/clock", body).status == 200


def test_health_gives_the_version(server):
    health = server.control("GET", "health")
    assert health["status"] == "ok"
    assert health["version"].count(".") == 2
    assert server.http("HEAD", "/_understudy/health").status == 200
