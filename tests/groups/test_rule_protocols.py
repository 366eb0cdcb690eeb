"""What Authorize makes of protocols and ports."""

import pytest
from group_helpers import (
    CIDR,
    described,
    permission,
    tcp,
)

from support.expect import refused

IPV6 = "2001:db8::/32"


def assert_stored(group, sent, protocol, ports, source=CIDR):
    """The reply and both views show the rule with this protocol and these ports."""
    [echo] = group.authorize(sent)
    assert (echo["IpProtocol"], echo["FromPort"], echo["ToPort"]) == (
        protocol,
        *(ports or (-1, -1)),
    )
    assert group.rules() == [echo | {"Tags": []}]
    assert group.permissions() == [described(protocol, ports, source)]


@pytest.mark.behaviour("sg-all-protocol-drops-ports", "sg-rules-ports-always")
@pytest.mark.parametrize("ports", [(22, 22), (0, 65535), (5, 1)])
def test_all_protocols_drop_their_ports_with_a_warning(aws, group, ports):
    assert_stored(group, permission("-1", ports, CIDR), "-1", None)
    [notice] = aws.notices()
    assert (notice["id"], notice["level"], notice["resource"]) == (
        "sg-all-protocol-drops-ports",
        "warning",
        group.id,
    )
    assert "every port is open" in notice["message"]


@pytest.mark.behaviour("sg-all-protocol-drops-ports", "sg-other-protocol-drops-ports")
@pytest.mark.parametrize(
    ("protocol", "ports"), [("-1", None), ("-1", 0), ("-1", -1), ("50", 0), ("132", 0), ("0", None)]
)
def test_ports_that_mean_none_are_dropped_without_a_notice(aws, group, protocol, ports):
    assert_stored(group, permission(protocol, ports, CIDR), protocol, None)
    assert aws.notices() == []


@pytest.mark.behaviour("sg-other-protocol-drops-ports")
def test_a_numbered_protocol_drops_real_ports_with_a_warning(aws, group):
    assert_stored(group, permission("132", 3868, CIDR), "132", None)
    assert len(aws.notices("sg-all-protocol-drops-ports")) == 1


@pytest.mark.behaviour("sg-protocol-all-alias", "sg-protocol-case", "sg-protocol-number-to-name")
@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        ("all", "-1"),
        ("ALL", "-1"),
        ("TCP", "tcp"),
        ("Udp", "udp"),
        ("6", "tcp"),
        ("17", "udp"),
        ("1", "icmp"),
        ("58", "icmpv6"),
    ],
)
def test_a_protocol_has_one_stored_spelling(aws, group, sent, stored):
    ports = None if stored == "-1" else (0, 0)
    assert_stored(group, permission(sent, 0, IPV6), stored, ports, IPV6)
    assert [(n["id"], n["level"]) for n in aws.notices()] == [("sg-protocol-respelled", "info")]


@pytest.mark.behaviour(
    "sg-tcp-port-zero", "sg-icmp-all", "sg-icmp-type-any-code", "sg-icmp-pair-unchecked"
)
@pytest.mark.parametrize(
    ("protocol", "ports"),
    [
        ("tcp", (0, 0)),
        ("udp", (0, 65535)),
        ("icmp", (-1, -1)),
        ("icmp", (15, -1)),
        ("icmp", (3, 8)),
        ("icmp", (5, 1)),
        ("icmpv6", (1, 4)),
    ],
)
def test_ports_types_and_codes_are_kept(aws, group, protocol, ports):
    assert_stored(group, permission(protocol, ports, IPV6), protocol, ports, IPV6)
    assert aws.notices() == []


@pytest.mark.behaviour("sg-icmpv6-ports-optional")
@pytest.mark.parametrize("source", [IPV6, CIDR])
def test_icmpv6_without_ports_means_all_of_it(group, source):
    assert_stored(group, permission("icmpv6", None, source), "icmpv6", (-1, -1), source)


def assert_refused(group, traffic, message):
    for egress in (False, True):
        with refused("InvalidParameterValue", message, status=400):
            group.authorize(
                tcp(22, CIDR), traffic | {"IpRanges": [{"CidrIp": CIDR}]}, egress=egress
            )
    assert (len(group.rules()), len(group.rules(egress=True))) == (0, 1)


@pytest.mark.behaviour("sg-protocol-unknown")
@pytest.mark.parametrize("protocol", ["esp", "256", "-2"])
def test_unknown_protocols_are_refused(group, protocol):
    assert_refused(
        group,
        permission(protocol, 0),
        f"Invalid value '{protocol}' for IP protocol. Unknown protocol.",
    )


@pytest.mark.behaviour("sg-protocol-missing")
def test_a_protocol_is_required(group):
    assert_refused(
        group,
        {},
        "Invalid value 'null' for protocol. VPC security group rules must specify protocols "
        "explicitly.",
    )


@pytest.mark.behaviour(
    "sg-tcp-ports-reversed", "sg-tcp-port-too-high", "sg-tcp-port-negative", "sg-icmp-code-range"
)
@pytest.mark.parametrize(
    ("protocol", "ports", "message"),
    [
        ("tcp", (100, 50), "Invalid TCP/UDP port range(100:50)"),
        ("tcp", (0, 65536), "TCP/UDP (to) port (65536) out of range"),
        ("udp", (-1, -1), "TCP/UDP (from) port (-1) out of range"),
        ("icmp", (0, 65535), "ICMP code (65535) out of range"),
    ],
)
def test_ports_out_of_range_are_refused(group, protocol, ports, message):
    assert_refused(group, permission(protocol, ports), message)


@pytest.mark.behaviour("sg-icmp-any-type-needs-any-code")
@pytest.mark.parametrize("ports", [(-1, 0), (256, 0)])
def test_an_impossible_icmp_type_is_refused(group, ports):
    assert_refused(group, permission("icmp", ports), None)


@pytest.mark.behaviour("sg-tcp-ports-missing", "sg-icmp-ports-missing")
@pytest.mark.parametrize(("protocol", "family"), [("tcp", "TCP/UDP"), ("icmp", "ICMP")])
def test_both_ports_are_required(group, protocol, family):
    for ports in ({}, {"FromPort": 8}, {"ToPort": 8}):
        assert_refused(
            group,
            {"IpProtocol": protocol, **ports},
            f"Invalid value for portRange. Must specify both from and to ports with {family}.",
        )


@pytest.mark.behaviour("sg-icmpv6-ipv4-source")
@pytest.mark.parametrize("protocol", ["icmpv6", "58"])
def test_icmpv6_from_an_ipv4_block_takes_no_type(group, protocol):
    assert_refused(
        group,
        permission(protocol, 0),
        "When protocol is 58 and remote-ip-range is specified, port range must either not be "
        "specified or must be specified as from=-1 and to=-1.",
    )
