import pytest

from support.emr_account import Timeline, studio_request


@pytest.fixture
def timeline(start_server):
    return Timeline(start_server("--pace", "manual"))


@pytest.fixture
def wanted_studio(aws):
    return studio_request(aws)
