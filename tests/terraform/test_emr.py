"""The life of configs/emr. It is one test, because each step waits on the provider's own delays."""

import shutil
from pathlib import Path

CONFIGURATION = Path(__file__).parent / "configs/emr"
WIDE = "-parallelism=30"


def settings(emr, ids):
    """What the variable `changed` moves, as EMR shows it."""
    private, fleets = ({"ClusterId": ids[name]} for name in ("private", "fleets"))
    cluster = emr.describe_cluster(**private)["Cluster"]
    groups = emr.list_instance_groups(**private)["InstanceGroups"]
    group = {each["InstanceGroupType"]: each for each in groups}
    fleet = {
        each["InstanceFleetType"]: each
        for each in emr.list_instance_fleets(**fleets)["InstanceFleets"]
    }
    idle = emr.get_auto_termination_policy(**private)["AutoTerminationPolicy"]
    scaling = emr.get_managed_scaling_policy(**fleets)["ManagedScalingPolicy"]
    blocking = emr.get_block_public_access_configuration()["BlockPublicAccessConfiguration"]
    [mapping] = emr.list_studio_session_mappings(StudioId=ids["studio"])["SessionMappings"]
    return {
        "tag": cluster["Tags"][0]["Value"],
        "concurrency": cluster["StepConcurrencyLevel"],
        "replaces nodes": cluster["UnhealthyNodeReplacement"],
        "task nodes": group["TASK"]["RunningInstanceCount"],
        "core nodes": group["CORE"]["RunningInstanceCount"],
        "task group limit": group["TASK"]["AutoScalingPolicy"]["Constraints"]["MaxCapacity"],
        "task fleet": fleet["TASK"]["ProvisionedOnDemandCapacity"],
        "idle timeout": idle["IdleTimeout"],
        "scaling limit": scaling["ComputeLimits"]["MaximumCapacityUnits"],
        "scaling index": scaling["UtilizationPerformanceIndex"],
        "last open port": blocking["PermittedPublicSecurityGroupRuleRanges"][-1]["MaxRange"],
        "studio": emr.describe_studio(StudioId=ids["studio"])["Studio"]["Description"],
        "session policy": mapping["SessionPolicyArn"].rpartition("/")[2],
    }


def outcomes(emr):
    """The state of each cluster, or why it ended."""
    statuses = [(each["Name"], each["Status"]) for each in emr.list_clusters()["Clusters"]]
    return sorted(
        (name, status["StateChangeReason"].get("Code", status["State"]))
        for name, status in statuses
    )


def test_every_emr_resource_is_applied_changed_and_destroyed(terraform, start_server):
    server = start_server()
    aws = server.account()
    emr = aws.client("emr")
    terraform.connect(aws)
    shutil.copytree(CONFIGURATION, terraform.directory, dirs_exist_ok=True)

    terraform.apply(WIDE, transient=True)
    ids = terraform.output("ids")
    before = settings(emr, ids)

    # The transient cluster would end by itself at some point in the commands that follow.
    server.advance(600)
    assert outcomes(emr) == [
        ("fleets", "WAITING"),
        ("private", "WAITING"),
        ("transient", "ALL_STEPS_COMPLETED"),
    ]
    terraform.plan(WIDE)

    terraform.apply(WIDE, changed=True)
    assert terraform.output("ids") == ids
    assert {name: (before[name], after) for name, after in settings(emr, ids).items()} == {
        "tag": ("first", "second"),
        "concurrency": (1, 2),
        "replaces nodes": (True, False),
        "task nodes": (0, 1),
        "core nodes": (1, 2),
        "task group limit": (2, 4),
        "task fleet": (1, 2),
        "idle timeout": (3600, 7200),
        "scaling limit": (10, 20),
        "scaling index": (1, 75),
        "last open port": (22, 443),
        "studio": ("first", "second"),
        "session policy": ("ReadOnlyAccess", "PowerUserAccess"),
    }
    terraform.plan(WIDE, changed=True)

    terraform.destroy(WIDE, "-refresh=false", changed=True)
    assert outcomes(emr)[:2] == [("fleets", "USER_REQUEST"), ("private", "USER_REQUEST")]
    assert emr.list_studios()["Studios"] == []
    assert emr.list_security_configurations()["SecurityConfigurations"] == []
    assert aws.client("s3").list_buckets()["Buckets"] == []
    assert [vpc["IsDefault"] for vpc in aws.client("ec2").describe_vpcs()["Vpcs"]] == [True]
    assert [notice for notice in aws.notices() if notice["level"] == "warning"] == []
