"""Fixtures for the tests of clusters."""

import pytest


@pytest.fixture
def assert_fails(aws):
    """Asserts that a launch ends before it has a node, and returns the notice that says why."""

    def check(cluster, notice_id, message=None):
        state, code, reason = cluster.outcome()
        assert (state, code) == ("TERMINATED_WITH_ERRORS", "VALIDATION_ERROR")
        assert message in (None, reason)
        assert cluster.timeline().keys() == {"CreationDateTime", "EndDateTime"}
        assert cluster.instances() == []
        (notice,) = [each for each in aws.notices(notice_id) if each["resource"] == cluster.id]
        assert notice["level"] == "warning"
        assert reason in notice["message"]
        assert notice["fix"]
        return notice

    return check
