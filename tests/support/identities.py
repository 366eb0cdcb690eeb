"""An account's identity store, with the arguments that every call repeats filled in."""

from functools import partial

PERSON = {"DisplayName": "A Person", "Name": {"GivenName": "A", "FamilyName": "Person"}}


class IdentityStore:
    def __init__(self, aws, region=None):
        [instance] = aws.client("sso-admin", region).list_instances()["Instances"]
        self.id = instance["IdentityStoreId"]
        self.client = aws.client("identitystore", region)

    def __getattr__(self, operation):
        return partial(getattr(self.client, operation), IdentityStoreId=self.id)

    def add(self, type, name, **attributes):
        """Returns the id of a new USER or GROUP."""
        if type == "USER":
            return self.create_user(UserName=name, **PERSON, **attributes)["UserId"]
        return self.create_group(DisplayName=name, **attributes)["GroupId"]
