"""Service Quotas reports what the emulator applies."""

import pytest

from support.expect import refused

RULES = {"ServiceCode": "vpc", "QuotaCode": "L-0EA8095F"}


def authorize(ec2, group, numbers):
    ranges = [{"CidrIp": f"10.0.0.{number}/32"} for number in numbers]
    ec2.authorize_security_group_ingress(
        GroupId=group, IpPermissions=[{"IpProtocol": "-1", "IpRanges": ranges}]
    )


@pytest.mark.behaviour("net-service-quota")
def test_the_reported_rule_quota_is_the_one_enforced(aws, ec2):
    quotas = aws.client("service-quotas")
    pages = quotas.get_paginator("list_service_quotas").paginate(
        ServiceCode="vpc", PaginationConfig={"PageSize": 1}
    )
    [quota] = pages.search("Quotas[?QuotaName == 'Inbound or outbound rules per security group']")
    assert quotas.get_service_quota(**RULES)["Quota"] == quota

    limit = int(quota["Value"])
    group = ec2.create_security_group(GroupName="full", Description="full")["GroupId"]
    authorize(ec2, group, range(limit))
    with refused("RulesPerSecurityGroupLimitExceeded"):
        authorize(ec2, group, [limit])


def test_a_relaxed_quota_reads_as_raised(start_server):
    quotas = start_server("--relax", "sg-quota-rules").account().client("service-quotas")
    default = quotas.get_aws_default_service_quota(**RULES)["Quota"]
    assert default["QuotaArn"] == "arn:aws:servicequotas:us-east-1::vpc/L-0EA8095F"
    assert default in quotas.list_aws_default_service_quotas(ServiceCode="vpc")["Quotas"]
    assert (default["Value"], quotas.get_service_quota(**RULES)["Quota"]["Value"]) == (60, 1000)


def test_each_service_lists_its_own_quotas_unless_relaxed(start_server):
    quotas = start_server("--relax", "emr-group-size-quota").account().client("service-quotas")
    emr = {"ServiceCode": "elasticmapreduce"}
    defaults = quotas.list_aws_default_service_quotas(**emr)["Quotas"]
    assert [quota["Value"] for quota in defaults] == [500, 2000]
    assert [quota["Value"] for quota in quotas.list_service_quotas(**emr)["Quotas"]] == [500]


def test_quotas_that_are_not_applied_are_not_reported(aws):
    quotas = aws.client("service-quotas")
    assert "vpc" in [service["ServiceCode"] for service in quotas.list_services()["Services"]]
    with refused("NoSuchResourceException", containing="lambda"):
        quotas.list_service_quotas(ServiceCode="lambda")
    with refused("NoSuchResourceException", containing="L-F678F1CE"):
        quotas.get_service_quota(ServiceCode="vpc", QuotaCode="L-F678F1CE")
