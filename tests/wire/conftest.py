"""Requests written by hand, for what boto3 would not send or would not show."""

import http.client
import json
import socket
from contextlib import ExitStack
from xml.etree import ElementTree

import pytest

from support.server import Reply

FORM = "application/x-www-form-urlencoded; charset=utf-8"


class Wire:
    def __init__(self, aws):
        self.aws = aws
        self.server = aws.server
        self.sockets = ExitStack()

    def signed(self, service, region="us-east-1"):
        scope = f"{self.aws.id}/20260101/{region}/{service}/aws4_request"
        return {"Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, Signature=0"}

    def form(self, body, service="ec2", headers=None):
        headers = self.signed(service) | {"Content-Type": FORM} | (headers or {})
        return self.server.http("POST", "/", body, headers)

    def emr(self, operation, body):
        headers = self.signed("elasticmapreduce")
        headers["X-Amz-Target"] = f"ElasticMapReduce.{operation}"
        text = json.dumps(body) if isinstance(body, dict) else body
        return self.server.http("POST", "/", text, headers)

    def s3(self, method, target, body=None, headers=None):
        return self.server.http(method, target, body, self.signed("s3") | (headers or {}))

    def group_names(self):
        root = ElementTree.fromstring(self.form("Action=DescribeSecurityGroups").body)
        return {name.text for name in root.findall("{*}securityGroupInfo/{*}item/{*}groupName")}

    def connect(self):
        address = ("127.0.0.1", self.server.port)
        return self.sockets.enter_context(socket.create_connection(address, timeout=60))

    def begin(self, line, headers):
        """A connection on which the head of a request has been sent."""
        connection = self.connect()
        fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        connection.sendall(f"{line} HTTP/1.1\r\nHost: localhost\r\n{fields}\r\n".encode())
        return connection

    @staticmethod
    def read(connection):
        with http.client.HTTPResponse(connection) as response:
            response.begin()
            return Reply(response.status, response.headers, response.read())

    @staticmethod
    def error(reply):
        """The status, code and message of an error in any of AWS's envelopes."""
        if reply.body.startswith(b"{"):
            error = reply.json()
            return reply.status, error["__type"], error.get("message") or error["Message"]
        root = ElementTree.fromstring(reply.body)
        return reply.status, root.findtext(".//{*}Code"), root.findtext(".//{*}Message")


@pytest.fixture
def wire(aws):
    wire = Wire(aws)
    with wire.sockets:
        yield wire


@pytest.fixture
def private_wire(start_server):
    """Starts a server for this test alone."""
    with ExitStack() as stack:

        def start(**popen):
            wire = Wire(start_server(**popen).account())
            stack.enter_context(wire.sockets)
            return wire

        yield start
