"""The examples with the providers on which users first met them, through `env --terraform`.

These providers ignore AWS_ENDPOINT_URL, and send to AWS whatever has no endpoint in their block. So
scripts/test runs this folder in a network namespace that has only loopback.
"""

import re
import socket

import pytest

from support.clients import installed, output_of, provider_directory, use_provider
from support.terraform import Terraform

pytestmark = pytest.mark.slow

# The nearest forms that these providers have. aws_vpc_security_group_*_rule came in 4.56.
OLD_FORMS = {
    r'"aws_vpc_security_group_(\w+)_rule"( "\w+" {)': r'"aws_security_group_rule"\2\ntype = "\1"',
    r"aws_vpc_security_group_\w+_rule\.": "aws_security_group_rule.",
    r'ip_protocol += "-1"\n +cidr': 'protocol = "-1"\nfrom_port = 0\nto_port = 0\ncidr',
    r"ip_protocol": "protocol",
    r"cidr_ipv4 += (.*)": r"cidr_blocks = [\1]",
    r"referenced_security_group_id": "source_security_group_id",
    r"var\.fixed \? null : (\d+)": r"var.fixed ? 0 : \1",
    r"timeouts {[^}]*}": "",
    r"ignore_changes = \[os_release_label\]": "",
}


@pytest.fixture(params=["2.70.0", "3.39.0", "3.52.0"])
def version(request):
    return request.param


@pytest.fixture
def aws(start_server):
    """The default account, since the printed block has its own keys."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("needs a network with only loopback; run scripts/test --all")
    return start_server().account("test")


@pytest.fixture
def example(version, aws, binary, tmp_path):
    def prepare(name):
        terraform = Terraform(tmp_path, aws)
        for variable in ("AWS_ENDPOINT_URL", "HTTP_PROXY", "http_proxy"):
            del terraform.environment[variable]
        block = output_of(binary, "env", "--terraform", "--port", aws.server.port)
        terraform.write(block, "understudy_override.tf")

        terraform.use_example(name)
        text = (tmp_path / "main.tf").read_text()
        for pattern, replacement in OLD_FORMS.items():
            text = re.sub(pattern, replacement, text)
        terraform.write(text)

        if version == "2.70.0":  # Today's Terraform cannot take several resources from one import.
            terraform.program = installed("old-terraform/bin/terraform")
            terraform.run("init", f"-plugin-dir={provider_directory(version)}")
        else:
            use_provider(terraform, version)
        return terraform

    return prepare


def ports(ec2, terraform):
    [group] = ec2.describe_security_groups(GroupIds=[terraform.output("group_id")])[
        "SecurityGroups"
    ]
    return sorted((each["IpProtocol"], each.get("FromPort")) for each in group["IpPermissions"])


def assert_fix_converges(terraform, ec2):
    terraform.apply(fixed=True)
    terraform.plan(fixed=True)
    terraform.destroy(fixed=True)
    assert [vpc["IsDefault"] for vpc in ec2.describe_vpcs()["Vpcs"]] == [True]


def test_import_rules_loses_the_rules_before_provider_3(example, version, ec2):
    terraform = example("import-rules")
    terraform.apply()
    both = [("tcp", 8443), ("udp", 7000)]
    assert ports(ec2, terraform) == both

    group = terraform.output("group_id")
    terraform.run("state rm", "aws_security_group.app")
    terraform.run("import", "aws_security_group.app", group)
    applied = terraform.apply().text
    if version == "2.70.0":
        assert "aws_security_group_rule.app: Destruction complete" in applied
        assert ports(ec2, terraform) == []
    else:
        assert " 0 destroyed" in applied
        assert ports(ec2, terraform) == both
    assert_fix_converges(terraform, ec2)


def test_all_protocol_ports_opens_every_port_and_shows_no_diff(example, ec2, aws):
    terraform = example("all-protocol-ports")
    terraform.apply()
    assert ports(ec2, terraform) == [("-1", None)]
    # The provider drops the ports itself, so the server has nothing to warn of.
    calls = aws.server.control("GET", "requests?operation=AuthorizeSecurityGroupIngress")
    assert "10.40.0.0/16" in str(calls)
    assert "ToPort" not in str(calls)
    terraform.plan()
    assert_fix_converges(terraform, ec2)


def test_empty_source_rule_never_converges(example, ec2):
    terraform = example("empty-source-rule")
    terraform.apply()
    assert ports(ec2, terraform) == [("tcp", 443)]
    assert "+ from_port = 5432" in terraform.plan(expect=2).text

    assert "must be set to create" in terraform.apply(separate=True, expect=1).text
    assert ports(ec2, terraform) == [("tcp", 443)]
    assert_fix_converges(terraform, ec2)


def test_emr_masked_password_replaces_the_cluster(example, ec2, aws):
    terraform = example("emr-masked-password")
    terraform.apply()
    plan = terraform.plan(expect=2).text
    assert "aws_emr_cluster.main must be replaced" in plan
    assert 'bind_password = "********" -> "not-a-real-secret"' in plan
    assert aws.notices("emr-property-masked")
    assert_fix_converges(terraform, ec2)


def test_emr_private_subnet_ends_the_cluster(example, ec2, aws):
    terraform = example("emr-private-subnet")
    assert "You must also specify a ServiceAccessSecurityGroup" in terraform.apply(expect=1).text
    assert aws.notices("emr-private-subnet-needs-service-access-group")
    assert_fix_converges(terraform, ec2)
