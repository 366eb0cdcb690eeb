"""How requests name groups and rules, and what a dry run answers."""

import re

import pytest
from group_helpers import (
    CIDR,
    Group,
    described,
    filters,
    names_found,
    permission,
    tcp,
)

from support.expect import refused

HTTPS = {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "CidrIpv4": CIDR}
CALLS_ON_A_GROUP = {
    "describe": Group.describe,
    "delete": Group.delete,
    "authorize": lambda group: group.authorize(tcp(22, CIDR)),
    "authorize-egress": lambda group: group.authorize(tcp(22, CIDR), egress=True),
    "revoke": lambda group: group.revoke(tcp(22, CIDR)),
    "revoke-egress": lambda group: group.revoke(tcp(22, CIDR), egress=True),
    "modify": lambda group: group.modify("sgr-00000000", **HTTPS),
    "descriptions": lambda group: group.update_descriptions(IpPermissions=[tcp(22, CIDR)]),
    "descriptions-egress": lambda group: group.update_descriptions(
        IpPermissions=[tcp(22, CIDR)], egress=True
    ),
    "references": lambda group: group.ec2.describe_security_group_references(GroupId=[group.id]),
}


@pytest.mark.behaviour("sg-group-not-found")
def test_every_call_words_a_missing_group_alike(ec2, group):
    group.delete()
    for group_id in (group.id, "sg-00000000", "sg-00000000000000000"):
        for call in CALLS_ON_A_GROUP.values():
            with refused(
                "InvalidGroup.NotFound",
                f"The security group '{group_id}' does not exist",
                status=400,
            ):
                call(Group(ec2, group_id))


@pytest.mark.behaviour("sg-id-malformed-no-prefix", "sg-id-malformed-suffix")
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("web", 'Invalid id: "web" (expecting "sg-...")'),
        ("1/sg-12345678", 'Invalid id: "1/sg-12345678" (expecting "sg-...")'),
        ("sg-malformed", 'Invalid id: "sg-malformed"'),
    ],
)
def test_a_malformed_source_group_spoils_the_whole_request(group, source, message):
    with refused("InvalidGroupId.Malformed", message):
        group.authorize(tcp(22, CIDR), tcp(80) | {"UserIdGroupPairs": [{"GroupId": source}]})
    assert group.permissions() == []


@pytest.mark.behaviour("sg-id-malformed-modify")
def test_modify_words_a_malformed_id_its_own_way(ec2):
    with refused("InvalidGroupId.Malformed", 'Invalid id: "someid"'):
        Group(ec2, "someid").modify("sgr-00000000", **HTTPS)


@pytest.mark.behaviour("sg-id-empty-authorize")
@pytest.mark.parametrize("dry_run", [False, True])
def test_an_empty_id_is_malformed_even_in_a_dry_run(ec2, dry_run):
    with refused("InvalidGroupId.Malformed", "The security-group ID '' is malformed"):
        Group(ec2, "").authorize(tcp(22, CIDR), DryRun=dry_run)


@pytest.mark.behaviour("sg-group-missing", "sg-modify-no-group", "sg-egress-needs-id")
def test_a_call_must_name_its_group(aws):
    ec2 = aws.client("ec2", validate=False)
    with refused("MissingParameter", "The request must contain the parameter groupName or groupId"):
        ec2.revoke_security_group_ingress(IpPermissions=[tcp(22, CIDR)])
    for call in (
        ec2.modify_security_group_rules,
        ec2.authorize_security_group_egress,
        ec2.revoke_security_group_egress,
    ):
        with refused("MissingParameter", "The request must contain the parameter groupId"):
            call()


@pytest.mark.behaviour("sg-rule-id-format")
def test_a_rule_made_again_has_a_new_id(group):
    first = group.add(tcp(22, CIDR))
    group.revoke(tcp(22, CIDR))
    assert re.fullmatch("sgr-[0-9a-f]{17}", first)
    assert group.add(tcp(22, CIDR)) != first


@pytest.mark.behaviour("sg-rule-id-not-found")
@pytest.mark.parametrize("rule_id", ["sgr-00000000", "sgr-0123456789abcdef0"])
def test_every_call_words_a_missing_rule_alike(ec2, group, rule_id):
    for call in (
        lambda: ec2.describe_security_group_rules(SecurityGroupRuleIds=[rule_id]),
        lambda: group.modify(rule_id, **HTTPS),
        lambda: group.revoke_ids(rule_id),
    ):
        with refused(
            "InvalidSecurityGroupRuleId.NotFound",
            f"The security group rule ID '{rule_id}' does not exist",
        ):
            call()


@pytest.mark.behaviour("sg-by-name-default-vpc-only")
def test_a_name_serves_for_a_group_of_the_default_vpc(ec2, group):
    namesake = Group.create(ec2, "web")
    ssh = {"GroupName": "web", "IpPermissions": [tcp(22, CIDR, Description="ssh")]}
    ec2.authorize_security_group_ingress(GroupName="web", IpPermissions=[tcp(22, CIDR)])
    ec2.update_security_group_rule_descriptions_ingress(**ssh)

    [found] = ec2.describe_security_groups(GroupNames=["web"])["SecurityGroups"]
    assert (found["GroupId"], found["IpPermissions"]) == (
        namesake.id,
        [described("tcp", 22, CIDR, Description="ssh")],
    )
    ec2.revoke_security_group_ingress(**ssh)
    assert namesake.permissions() == []
    assert ec2.delete_security_group(GroupName="web")["GroupId"] == namesake.id
    assert group.permissions() == []


@pytest.mark.behaviour("sg-by-name-not-found", "sg-names-ignore-vpc-filter")
def test_a_name_in_another_vpc_is_not_found(aws, ec2, default_vpc, vpc, group):
    for name in ("web", group.id):
        with refused(
            "InvalidGroup.NotFound",
            f"The security group '{name}' does not exist in default VPC '{default_vpc}'",
        ):
            ec2.describe_security_groups(GroupNames=[name], Filters=filters({"vpc-id": vpc}))
    [notice] = aws.notices("sg-by-name-default-vpc-only")
    assert vpc in notice["message"]


@pytest.mark.behaviour("sg-by-name-no-default-vpc", "sg-create-vpc-missing")
def test_names_need_a_default_vpc(ec2, default_vpc, group):
    for subnet in ec2.describe_subnets()["Subnets"]:
        ec2.delete_subnet(SubnetId=subnet["SubnetId"])
    [gateway] = ec2.describe_internet_gateways()["InternetGateways"]
    ec2.detach_internet_gateway(InternetGatewayId=gateway["InternetGatewayId"], VpcId=default_vpc)
    ec2.delete_vpc(VpcId=default_vpc)

    with refused(
        "VPCIdNotSpecified",
        "No default VPC for this user. GroupName is only supported for EC2-Classic and default "
        "VPC.",
    ):
        ec2.delete_security_group(GroupId=group.id, GroupName="web")
    with refused("VPCIdNotSpecified"):
        Group.create(ec2, "homeless")
    assert names_found(ec2, {}) == ["default", "web"]


@pytest.mark.behaviour("sg-dry-run")
def test_a_dry_run_changes_nothing_and_raises_no_notice(aws, ec2, vpc, group):
    before = ec2.describe_security_groups()["SecurityGroups"]
    for call in (
        lambda: Group.create(ec2, "other", vpc, DryRun=True),
        lambda: group.authorize(permission("-1", 22, CIDR), DryRun=True),
        lambda: group.revoke(permission("-1", None, "0.0.0.0/0"), egress=True, DryRun=True),
        lambda: ec2.delete_security_group(GroupId=group.id, DryRun=True),
        lambda: ec2.describe_security_group_vpc_associations(DryRun=True),
    ):
        with refused("DryRunOperation", "Request would have succeeded, but DryRun flag is set."):
            call()
    assert ec2.describe_security_groups()["SecurityGroups"] == before
    assert aws.notices() == []


@pytest.mark.behaviour("sg-dry-run-no-group")
def test_a_dry_run_passes_without_a_group(aws, ec2):
    with refused("DryRunOperation"):
        ec2.authorize_security_group_ingress(IpPermissions=[tcp(22, CIDR)], DryRun=True)
    [notice] = aws.notices("sg-dry-run-before-lookup")
    assert "would fail with MissingParameter" in notice["message"]


@pytest.mark.behaviour("sg-client-vpn-not-found", "sg-dry-run-before-lookup")
def test_no_client_vpn_endpoint_exists(ec2, vpc, group):
    endpoint = "cvpn-endpoint-0123456789abcdef0"
    request = {"ClientVpnEndpointId": endpoint, "VpcId": vpc, "SecurityGroupIds": [group.id]}
    with refused("InvalidClientVpnEndpointId.NotFound", f"Endpoint {endpoint} does not exist"):
        ec2.apply_security_groups_to_client_vpn_target_network(**request)
    with refused("DryRunOperation"):
        ec2.apply_security_groups_to_client_vpn_target_network(**request, DryRun=True)


@pytest.mark.behaviour("sg-validate-quotas")
def test_only_aws_may_validate_quotas_for_an_interface(ec2, group):
    with refused("UnauthorizedOperation", "Caller is not allowed to call this API."):
        ec2.validate_security_group_quotas_for_interface(SecurityGroupIds=[group.id])
    with refused("DryRunOperation"):
        ec2.validate_security_group_quotas_for_interface(SecurityGroupIds=[group.id], DryRun=True)
