"""What became of the rules of the groups that were there at the start."""

import re

import pytest

from support.shortcuts import make_group, run_script, tcp, write_groups_file

SSH, HTTP, HTTPS = (f"ingress tcp {port} from 10.0.0.0/8" for port in (22, 80, 443))


class Live:
    """A server that has loaded one group, which admits ports 22 and 443."""

    def __init__(self, start_server, path):
        self.group = write_groups_file(path, web=[tcp(22), tcp(443)])["web"]
        self.server = start_server("--load", path)
        self.ec2 = self.server.account("test").client("ec2")

    def open(self, port):
        self.ec2.authorize_security_group_ingress(GroupId=self.group, IpPermissions=[tcp(port)])

    def close(self, port):
        self.ec2.revoke_security_group_ingress(GroupId=self.group, IpPermissions=[tcp(port)])

    def changes(self):
        return {
            (fate, rule["rule"])
            for group in self.server.control("GET", "changes")["groups"]
            for fate in ("opened", "closed", "put_back")
            for rule in group[fate]
        }


@pytest.fixture
def live(start_server, tmp_path):
    return Live(start_server, tmp_path / "live.json")


def test_loading_changes_nothing(live):
    assert live.changes() == set()


def test_opened_closed_and_put_back(live):
    live.open(80)
    live.close(22)
    live.close(443)
    live.open(443)
    assert live.changes() == {("opened", HTTP), ("closed", SSH), ("put_back", HTTPS)}


def test_only_the_net_change_counts(live):
    live.open(80)
    live.close(80)
    live.close(22)
    live.open(22)
    live.close(22)
    assert live.changes() == {("closed", SSH)}


def test_new_description_is_no_gap(live):
    described = tcp(22) | {"IpRanges": [{"CidrIp": "10.0.0.0/8", "Description": "office"}]}
    live.ec2.update_security_group_rule_descriptions_ingress(
        GroupId=live.group, IpPermissions=[described]
    )
    assert live.changes() == set()


def test_modified_rule_is_closed_and_opened(live):
    rules = live.ec2.describe_security_group_rules()["SecurityGroupRules"]
    [rule] = [rule["SecurityGroupRuleId"] for rule in rules if rule["FromPort"] == 22]
    wanted = {"IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "CidrIpv4": "10.0.0.0/8"}
    live.ec2.modify_security_group_rules(
        GroupId=live.group,
        SecurityGroupRules=[{"SecurityGroupRuleId": rule, "SecurityGroupRule": wanted}],
    )
    assert live.changes() == {("closed", SSH), ("opened", HTTP)}


def test_rules_that_trade_places_hide_no_change(live):
    live.open(80)
    rules = live.ec2.describe_security_group_rules()["SecurityGroupRules"]
    ids = {rule["FromPort"]: rule["SecurityGroupRuleId"] for rule in rules}
    updates = [
        {
            "SecurityGroupRuleId": ids[old],
            "SecurityGroupRule": {
                "IpProtocol": "tcp",
                "FromPort": new,
                "ToPort": new,
                "CidrIpv4": "10.0.0.0/8",
            },
        }
        for old, new in ((22, 80), (80, 22))
    ]
    live.ec2.modify_security_group_rules(GroupId=live.group, SecurityGroupRules=updates)
    assert live.changes() == {("opened", HTTP)}


def test_deleted_group_closes_all(live):
    live.ec2.delete_security_group(GroupId=live.group)
    assert live.changes() == {("closed", SSH), ("closed", HTTPS)}
    assert live.server.control("GET", "changes")["groups"][0]["deleted"]


def test_new_groups_do_not_count_but_the_default_one_does(server, aws, ec2):
    make_group(ec2, "new", tcp(22))
    ec2.create_vpc(CidrBlock="10.0.0.0/16")
    ec2.authorize_security_group_ingress(GroupName="default", IpPermissions=[tcp(80)])
    [group] = server.control("GET", f"changes?account={aws.id}")["groups"]
    assert (group["name"], group["opened"]) == ("default", [{"rule": HTTP}])

    server.control("POST", f"reset?account={aws.id}")
    assert server.control("GET", f"changes?account={aws.id}")["groups"] == []


def test_change_outlasts_its_entry_in_the_journal(live):
    live.close(22)
    body = '{"ClusterStates": [' + ",".join([f'"{"0" * 2000}"'] * 300) + "]}"
    for _ in range(20):
        live.server.http("POST", "/", body, {"X-Amz-Target": "ElasticMapReduce.ListClusters"})
    assert live.server.control("GET", f"requests?resource={live.group}")["requests"] == []
    assert live.changes() == {("closed", SSH)}


def test_restored_snapshot_is_a_new_start(live):
    live.open(80)
    snapshot = live.server.http("GET", "/_understudy/snapshot").body
    live.server.http("PUT", "/_understudy/snapshot", snapshot)
    live.close(80)
    assert live.changes() == {("closed", HTTP)}


def test_run_prints_the_changes(binary, tmp_path):
    group = write_groups_file(tmp_path / "live.json", web=[tcp(22), tcp(443)], idle=[])["web"]
    script = f"""
ec2.revoke_security_group_ingress(GroupId="{group}", IpPermissions=[tcp(22), tcp(443)])
ec2.authorize_security_group_ingress(GroupId="{group}", IpPermissions=[tcp(80), tcp(443)])
"""
    printed = run_script(binary, script, "--load", tmp_path / "live.json")
    report = re.sub(r"for [\d.]+ s", "for N s", printed[printed.index("understudy: rules") :])
    assert report.splitlines()[:5] == [
        "understudy: rules changed in groups that existed before this run",
        f"  {group} (web) in 210987654321, us-east-1",
        f"    opened    {HTTP}",
        f"    closed    {SSH}",
        f"    put back  {HTTPS} (revoked for N s: live traffic would have been dropped)",
    ]
    assert "idle" not in printed


def test_groups_from_an_earlier_run_count_as_before(binary, tmp_path):
    state = ("--db", tmp_path / "state.db")
    create = "ec2.create_security_group(GroupName='web', Description='d')"
    assert "rules changed" not in run_script(binary, create, *state)
    authorize = "ec2.authorize_security_group_ingress(GroupName='web', IpPermissions=[tcp(80)])"
    assert f"opened    {HTTP}" in run_script(binary, authorize, *state)
