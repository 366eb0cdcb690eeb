"""A web page from another origin can neither read nor change anything."""

import pytest

BROWSER = {"User-Agent": "Mozilla/5.0", "Accept-Language": "en"}
CREATE = "Action=CreateSecurityGroup&GroupName=planted&GroupDescription=x"
FOREIGN = {
    "form or fetch": BROWSER | {"Origin": "https://pages.example"},
    "sandboxed frame": BROWSER | {"Origin": "null"},
    "another local port": BROWSER | {"Origin": "http://127.0.0.1:1"},
    "image": BROWSER | {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    "sibling site": BROWSER | {"Sec-Fetch-Site": "same-site"},
    "rebound name": BROWSER | {"Host": "pages.example", "Origin": "http://pages.example"},
    "rebound name, plain GET": BROWSER | {"Host": "pages.example"},
    "rebound name, disguised": {"Host": "pages.example", "Accept-Language": "*"},
}


@pytest.mark.parametrize("headers", FOREIGN.values(), ids=FOREIGN)
def test_foreign_page_is_refused_everywhere(wire, server, aws, headers):
    wire.form(CREATE.replace("planted", "kept"))
    replies = [
        wire.form(CREATE, headers=headers),
        server.http("GET", f"/?{CREATE}&AWSAccessKeyId={aws.id}", headers=headers),
        server.http("OPTIONS", "/", headers=headers),
        server.http("GET", "/_understudy/notices", headers=headers),
        server.http("POST", f"/_understudy/reset?account={aws.id}", headers=headers),
    ]
    for reply in replies:
        assert reply.status == 403
        assert not [name for name in reply.headers if name.lower().startswith("access-control")]
    assert wire.group_names() == {"default", "kept"}


def test_image_that_does_not_say_where_it_is_from_makes_no_call(wire, server, aws):
    reply = server.http("GET", f"/?{CREATE}&AWSAccessKeyId={aws.id}", headers=BROWSER)
    assert reply.status == 403
    assert wire.group_names() == {"default"}


def test_control_replies_cannot_be_embedded(server):
    reply = server.http("GET", "/_understudy/notices", headers=BROWSER)
    assert reply.headers["Cross-Origin-Resource-Policy"] == "same-origin"
    assert reply.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("host", ["localhost:4566", "192.0.2.1:80", "[::1]:4566", "understudy"])
def test_own_page_is_answered(server, aws, host):
    headers = BROWSER | {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert server.http("POST", f"/_understudy/reset?account={aws.id}", None, headers).status == 200


def test_other_sites_may_link_to_the_page_but_not_frame_it(server):
    link = BROWSER | {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert server.http("GET", "/_understudy/", headers=link).status == 200
    assert server.http("GET", "/_understudy/snapshot", headers=link).status == 403
    frame = link | {"Sec-Fetch-Dest": "iframe"}
    assert server.http("GET", "/_understudy/", headers=frame).status == 403


@pytest.mark.parametrize(
    "client",
    [{}, {"User-Agent": "node", "Accept-Language": "*", "Sec-Fetch-Mode": "cors"}],
    ids=["sdk", "node's fetch"],
)
def test_other_clients_may_use_any_name(wire, server, client):
    headers = client | {"Host": "understudy.ci.example:4566"}
    assert wire.form("Action=DescribeVpcs", headers=headers).status == 200
    assert server.http("GET", "/_understudy/health", headers=headers).status == 200
