"""A page from another origin, in real Chromium, can neither read nor change anything."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import REBOUND_NAME, wait_for

from support.shortcuts import group_names, make_group

CREATE = "Action=CreateSecurityGroup&GroupName=intruder&GroupDescription=x"
READS = ["_understudy/requests", "_understudy/snapshot", "?Action=DescribeSecurityGroups"]
WRITES = [
    ("POST", "_understudy/reset", ""),
    ("POST", "_understudy/clock", '{"advance": 1e9}'),
    ("POST", "_understudy/faults", '{"operation": "*", "code": "Unavailable"}'),
    ("PUT", "_understudy/snapshot", ""),
    ("POST", "", CREATE),
    ("GET", f"?{CREATE}", None),
]

FETCH = """
const [url, method, body, mode] = arguments;
const headers = {"Content-Type": "application/x-www-form-urlencoded"};
return fetch(url, {method, body, mode, headers}).then(
    async (reply) => [reply.status, await reply.text()], () => [0, ""]);
"""

EMBED = """
const node = Object.assign(document.createElement(arguments[0]), {src: arguments[1]});
document.body.append(node);
return new Promise((done) => { node.onload = node.onerror = (event) => done(event.type); });
"""


class BlankPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><body>another site")

    def log_message(self, *_):
        pass


@pytest.fixture(params=["127.0.0.1", REBOUND_NAME], ids=["another port", "another site"])
def stranger(request, browser):
    """The browser, on a page of a second server."""
    with ThreadingHTTPServer(("127.0.0.1", 0), BlankPage) as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            browser.open(f"http://{request.param}:{site.server_port}/")
            browser.expect("body", "another site")
            yield browser
        finally:
            site.shutdown()


@pytest.fixture
def target(start_server):
    """Holds one group in the account of unsigned calls, and checks that it is left as it was."""
    server = start_server("--pace", "manual")
    ec2 = server.account("test").client("ec2")
    make_group(ec2)
    now = server.advance(0)
    yield server
    assert server.control("GET", "requests")["last"] == 1
    assert server.advance(0) == now
    assert group_names(ec2) == ["default", "web"]


def test_the_same_call_works_from_outside_a_browser(start_server):
    server = start_server()
    assert server.http("GET", f"/?{CREATE}").status == 200
    assert group_names(server.account("test").client("ec2")) == ["default", "intruder"]


@pytest.mark.parametrize("mode", ["cors", "no-cors"])
def test_fetch(stranger, target, mode):
    for method, path, body in [("GET", path, None) for path in READS] + WRITES:
        assert stranger.run(FETCH, f"{target.url}/{path}", method, body, mode) == [0, ""]


def test_images_and_scripts(stranger, target):
    assert stranger.run(EMBED, "img", f"{target.url}/?{CREATE}") == "error"
    assert stranger.run(EMBED, "img", f"{target.url}/_understudy/icon.svg") == "error"
    assert stranger.run(EMBED, "script", f"{target.url}/_understudy/notices") == "error"


def test_frame(stranger, target):
    stranger.run(EMBED, "iframe", f"{target.url}/_understudy/")
    stranger.send("/frame", {"id": 0})
    assert stranger.count("#notices") == 0


@pytest.mark.parametrize("path", ["_understudy/reset", f"?{CREATE}"])
def test_form(stranger, target, path):
    submit = """
        const form = document.createElement("form");
        Object.assign(form, {method: "POST", action: arguments[0]});
        document.body.appendChild(form).submit();
    """
    stranger.run(submit, f"{target.url}/{path}")
    stranger.expect("body", "no web page but its own")


def test_link(stranger, target):
    stranger.run("location = arguments[0]", f"{target.url}/?{CREATE}")
    stranger.expect("body", "no web page but its own")


def test_name_that_was_pointed_at_the_server_after_its_page_loaded(browser, target):
    """DNS rebinding: to the browser, these requests stay within one origin."""
    origin = f"http://{REBOUND_NAME}:{target.port}"
    browser.open(f"{origin}/_understudy/health")
    wait_for(lambda: browser.run("return location.origin") == origin)
    for method, path, body in [("GET", path, None) for path in READS] + WRITES:
        status, text = browser.run(FETCH, f"{origin}/{path}", method, body, "same-origin")
        assert status == 403
        assert "by an IP address" in text
