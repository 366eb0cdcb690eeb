import pytest


@pytest.fixture
def db(tmp_path):
    """The path of a database, alone in its directory."""
    (tmp_path / "data").mkdir()
    return tmp_path / "data/state.db"
