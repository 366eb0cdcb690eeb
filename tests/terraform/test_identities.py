"""The identity store's resources and data sources."""

import shutil
from pathlib import Path

from support.identities import IdentityStore


def test_users_and_groups_are_created_found_and_destroyed(terraform, aws):
    shutil.copy(Path(__file__).parent / "configs/identities.tf", terraform.directory)
    store = IdentityStore(aws)
    terraform.apply()
    [user], [group] = store.list_users()["Users"], store.list_groups()["Groups"]
    assert terraform.output("found") == [user["UserId"], group["GroupId"]]
    terraform.plan()
    terraform.destroy()
    assert store.list_users()["Users"] + store.list_groups()["Groups"] == []
