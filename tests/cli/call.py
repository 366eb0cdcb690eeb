"""Sends each argument as a form to EC2 at AWS_ENDPOINT_URL. It starts far sooner than boto3."""

import http.client
import os
import sys

scope = f"{os.environ['AWS_ACCESS_KEY_ID']}/20260101/{os.environ['AWS_REGION']}/ec2/aws4_request"
headers = {
    "Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0",
    "Content-Type": "application/x-www-form-urlencoded",
}
connection = http.client.HTTPConnection(os.environ["AWS_ENDPOINT_URL"].removeprefix("http://"))
for form in sys.argv[1:]:
    connection.request("POST", "/", f"Version=2016-11-15&{form}", headers)
    print(connection.getresponse().read().decode(), flush=True)
