import pytest


@pytest.fixture
def assert_cleaned_up(aws, ec2, emr):
    """Checks that a client changed and ended one cluster, and left no group. Gives the cluster."""

    def check():
        [listed] = emr.list_clusters()["Clusters"]
        cluster = emr.describe_cluster(ClusterId=listed["Id"])["Cluster"]
        assert (cluster["Status"]["State"], cluster["StepConcurrencyLevel"]) == ("TERMINATED", 3)
        named = ec2.describe_security_groups(Filters=[{"Name": "group-name", "Values": ["web"]}])
        assert named["SecurityGroups"] == []
        assert [notice for notice in aws.notices() if notice["level"] == "warning"] == []
        return cluster

    return check
