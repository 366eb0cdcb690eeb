"""IAM Identity Center's one instance, and the users and groups in its store."""

import re

import pytest

from support.expect import refused
from support.identities import PERSON, IdentityStore

EMAILS = [{"Value": "ana@example.com", "Primary": True}]


@pytest.fixture
def store(aws):
    return IdentityStore(aws)


def unique(path, value):
    attribute = {"AttributePath": path, "AttributeValue": value}
    return {"AlternateIdentifier": {"UniqueAttribute": attribute}}


@pytest.mark.behaviour("identity-instance")
def test_an_account_starts_with_an_active_instance(aws, other_aws):
    admin = aws.client("sso-admin")
    [instance] = admin.list_instances()["Instances"]
    assert (instance["Status"], instance["OwnerAccountId"]) == ("ACTIVE", aws.id)
    assert re.fullmatch("d-[0-9a-f]{10}", instance["IdentityStoreId"])
    assert re.fullmatch("arn:aws:sso:::instance/ssoins-[0-9a-f]{16}", instance["InstanceArn"])
    assert instance.items() <= admin.describe_instance(InstanceArn=instance["InstanceArn"]).items()
    with refused("AccessDeniedException"):
        other_aws.client("sso-admin").describe_instance(InstanceArn=instance["InstanceArn"])


@pytest.mark.behaviour("identity-instance")
def test_a_store_is_shared_by_regions_but_not_by_accounts(aws, other_aws, store):
    group = store.add("GROUP", "analysts")
    assert IdentityStore(aws, "eu-west-1").list_groups()["Groups"][0]["GroupId"] == group
    other = IdentityStore(other_aws)
    assert other.list_groups()["Groups"] == []
    with refused("ResourceNotFoundException", "IDENTITY_STORE not found."):
        other.list_groups(IdentityStoreId=store.id)


@pytest.mark.behaviour("identity-round-trip")
def test_a_user_reads_back_until_it_is_deleted(aws, store):
    user = store.add("USER", "ana", Emails=EMAILS)
    [listed] = store.list_users()["Users"]
    assert listed == listed | PERSON | {"UserId": user, "UserName": "ana", "Emails": EMAILS}
    assert listed.items() <= store.describe_user(UserId=listed["UserArn"]).items()
    store.delete_user(UserId=user)
    with refused("ResourceNotFoundException", "USER not found."):
        store.describe_user(UserId=user)
    assert aws.notices() == []


@pytest.mark.behaviour("identity-round-trip")
def test_a_group_reads_back_until_it_is_deleted(store):
    group = store.add("GROUP", "分析 🙂", Description="Analysts")
    described = store.describe_group(GroupId=group)
    assert (described["DisplayName"], described["Description"]) == ("分析 🙂", "Analysts")
    store.delete_group(GroupId=group)
    for call in (store.describe_group, store.delete_group):
        with refused("ResourceNotFoundException", "GROUP not found."):
            call(GroupId=group)


@pytest.mark.behaviour("identity-names")
@pytest.mark.parametrize("type", ["USER", "GROUP"])
def test_a_name_that_is_taken_or_reserved_is_refused(store, type):
    store.add(type, "ana")
    with refused("ConflictException", containing="Duplicate"):
        store.add(type, "Ana")
    with refused("ValidationException", containing="reserved"):
        store.add(type, "Administrator")
    assert len(store.list_users()["Users"] + store.list_groups()["Groups"]) == 1


@pytest.mark.behaviour("identity-names")
def test_a_user_needs_a_name_and_a_display_name(store):
    for given in PERSON:
        with refused("ValidationException", containing="is required"):
            store.create_user(UserName="ana", **{given: PERSON[given]})
    assert store.list_users()["Users"] == []


@pytest.mark.behaviour("identity-look-up")
def test_ids_are_found_by_unique_attributes(store):
    store.add("USER", "bo")
    user, group = store.add("USER", "ana", Emails=EMAILS), store.add("GROUP", "ana")
    assert store.get_user_id(**unique("UserName", "ana"))["UserId"] == user
    assert store.get_user_id(**unique("emails.value", "ana@example.com"))["UserId"] == user
    assert store.get_group_id(**unique("displayName", "ana"))["GroupId"] == group
    external = {"AlternateIdentifier": {"ExternalId": {"Issuer": "idp", "Id": "ana"}}}
    for unknown in (unique("displayName", "bo"), external):
        with refused("ResourceNotFoundException", "GROUP not found."):
            store.get_group_id(**unknown)
    with refused("ValidationException", containing="description"):
        store.get_group_id(**unique("description", "ana"))


@pytest.mark.behaviour("identity-look-up")
def test_lists_are_paged_and_filtered_by_name(store):
    ids = [store.add("GROUP", name) for name in "abc"]
    first = store.list_groups(MaxResults=2)
    rest = store.list_groups(NextToken=first["NextToken"])
    assert [group["GroupId"] for group in first["Groups"] + rest["Groups"]] == ids
    named = store.list_groups(Filters=[{"AttributePath": "DisplayName", "AttributeValue": "b"}])
    assert [group["GroupId"] for group in named["Groups"]] == [ids[1]]
    with refused("ValidationException", "NextToken is not valid."):
        store.list_groups(NextToken="nonsense")
