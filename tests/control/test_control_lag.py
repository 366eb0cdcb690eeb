"""--consistency-lag. What must stay hidden gets a lag that no test outlasts."""

import time

import pytest

from support.expect import refused
from support.shortcuts import group_names, make_group, tcp, write_groups_file

pytestmark = pytest.mark.behaviour("sg-eventual-consistency")

A_MINUTE = 60_000


def ingress_of(ec2, group):
    return ec2.describe_security_groups(GroupIds=[group])["SecurityGroups"][0]["IpPermissions"]


def test_new_group_is_not_found_yet_but_holds_its_name(start_server):
    ec2 = start_server("--consistency-lag", A_MINUTE).account().client("ec2")
    group = make_group(ec2)
    with refused("InvalidGroup.NotFound"):
        ec2.describe_security_groups(GroupIds=[group])
    with refused("InvalidGroup.NotFound", containing="'web' does not exist in default VPC"):
        ec2.describe_security_groups(GroupNames=["web"])
    assert group_names(ec2) == ["default"]
    with refused("InvalidGroup.Duplicate"):
        make_group(ec2)


def test_new_rule_is_not_listed_yet_but_loaded_ones_are(start_server, tmp_path):
    group = write_groups_file(tmp_path / "live.json", web=[tcp(22)])["web"]
    server = start_server("--consistency-lag", A_MINUTE, "--load", tmp_path / "live.json")
    ec2 = server.account("test").client("ec2")
    ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[tcp(443)])

    assert [permission["FromPort"] for permission in ingress_of(ec2, group)] == [22]
    rules = ec2.describe_security_group_rules(Filters=[{"Name": "group-id", "Values": [group]}])
    assert [rule["FromPort"] for rule in rules["SecurityGroupRules"]] == [22]
    with refused("InvalidPermission.Duplicate"):
        ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[tcp(443)])


def test_lag_passes_in_real_time_even_on_a_manual_clock(start_server):
    ec2 = start_server("--consistency-lag", 100, "--pace", "manual").account().client("ec2")
    group = make_group(ec2, "web", tcp(443))
    time.sleep(0.15)
    assert ingress_of(ec2, group)[0]["FromPort"] == 443


def test_neither_the_clock_nor_another_accounts_reset_ends_the_lag(start_server):
    server = start_server("--consistency-lag", A_MINUTE)
    ec2 = server.account().client("ec2")
    make_group(ec2)
    server.advance(3600)
    server.control("POST", f"reset?account={server.account().id}")
    assert group_names(ec2) == ["default"]
