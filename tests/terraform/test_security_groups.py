"""Every security group resource and data source of the provider, through its whole life."""

import json
from pathlib import Path

CONFIG = Path(__file__).parent / "configs/security-groups"
IMPORT_IDS = {
    "aws_default_security_group": "{id}",
    "aws_network_interface_sg_attachment": "{network_interface_id}_{security_group_id}",
    "aws_security_group": "{id}",
    "aws_security_group_rule": "{security_group_id}_{type}_{protocol}_{from_port}_{to_port}_"
    "{source_security_group_id}",
    "aws_vpc_endpoint_security_group_association": "{vpc_endpoint_id}/{security_group_id}",
    "aws_vpc_security_group_egress_rule": "{id}",
    "aws_vpc_security_group_ingress_rule": "{id}",
    "aws_vpc_security_group_rules_exclusive": "{security_group_id}",
    "aws_vpc_security_group_vpc_association": "{security_group_id},{vpc_id}",
}


def forget_and_write_imports(terraform):
    """Does without `state rm` and one `import` for each resource, which take seconds apiece."""
    state = terraform.state()
    forgotten = [
        r for r in state["resources"] if r["mode"] == "managed" and r["type"] in IMPORT_IDS
    ]
    assert {resource["type"] for resource in forgotten} == set(IMPORT_IDS)
    state["resources"] = [resource for resource in state["resources"] if resource not in forgotten]
    terraform.write(json.dumps(state), "terraform.tfstate")
    imports = [
        {
            "to": "{type}.{name}".format(**resource),
            "id": IMPORT_IDS[resource["type"]].format(**resource["instances"][0]["attributes"]),
        }
        for resource in forgotten
    ]
    terraform.write(json.dumps({"import": imports}), "imports.tf.json")
    return len(imports)


def rules_of(ec2):
    return ec2.describe_security_group_rules()["SecurityGroupRules"]


def test_apply_plan_change_import_and_destroy(terraform, aws, ec2):
    for source in CONFIG.glob("*.tf"):
        terraform.write(source.read_text(), source.name)
    untouched = rules_of(ec2)
    found = {"by_tag": "web", "naming_app": True, "app_port": 443, "app_rules": 2}

    terraform.apply()
    assert terraform.output("found") == found
    terraform.plan()

    assert "0 added, 5 changed, 0 destroyed" in terraform.apply(changed=True).text
    assert terraform.output("found") == found | {"app_port": 8443}
    changed = rules_of(ec2)
    assert {rule["ToPort"] for rule in changed} == {-1, 8126, 8443}
    assert {rule.get("Description") for rule in changed} == {None, "second"}

    count = forget_and_write_imports(terraform)
    imported = terraform.apply(changed=True).text
    assert f"{count} imported, 0 added, 0 changed, 0 destroyed" in imported, imported
    assert rules_of(ec2) == changed

    terraform.destroy(changed=True)
    assert rules_of(ec2) == untouched
    assert len(ec2.describe_vpcs()["Vpcs"]) == 1
    assert [notice for notice in aws.notices() if notice["level"] == "warning"] == []
