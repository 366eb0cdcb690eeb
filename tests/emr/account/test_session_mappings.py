import uuid

import pytest

from support.emr_account import relayed
from support.identities import IdentityStore

READ = "arn:aws:iam::aws:policy/ReadOnlyAccess"
VIEW = "arn:aws:iam::aws:policy/job-function/ViewOnlyAccess"
USER = {"IdentityType": "USER", "IdentityId": "906754a1b2-3f2b8c1e-7a4d-4e69-9b05-6c1d2e8f4a70"}
GROUP = {"IdentityType": "GROUP", "IdentityName": "分析 équipe 🙂"}


class Mappings:
    def __init__(self, emr, studio):
        self.emr = emr
        self.studio = studio

    def create(self, identity, arn=READ):
        self.emr.create_studio_session_mapping(
            StudioId=self.studio, SessionPolicyArn=arn, **identity
        )

    def update(self, identity, arn=VIEW):
        self.emr.update_studio_session_mapping(
            StudioId=self.studio, SessionPolicyArn=arn, **identity
        )

    def get(self, identity):
        reply = self.emr.get_studio_session_mapping(StudioId=self.studio, **identity)
        return reply["SessionMapping"]

    def delete(self, identity):
        self.emr.delete_studio_session_mapping(StudioId=self.studio, **identity)

    def ids(self, **filters):
        pages = self.emr.get_paginator("list_studio_session_mappings")
        listed = pages.paginate(StudioId=self.studio, **filters)
        return list(listed.search("SessionMappings[].IdentityId"))


@pytest.fixture
def mappings(emr, wanted_studio):
    studio = emr.create_studio(**wanted_studio | {"AuthMode": "SSO", "UserRole": "studio"})
    return Mappings(emr, studio["StudioId"])


def new_identity(type):
    return {"IdentityType": type, "IdentityId": str(uuid.uuid4())}


@pytest.mark.behaviour("emr-mapping-round-trip")
@pytest.mark.parametrize("identity", [USER, GROUP])
def test_a_mapping_reads_back_and_can_be_updated(aws, mappings, identity):
    mappings.create(identity)
    created = mappings.get(identity)
    assert created == created | identity | {"StudioId": mappings.studio, "SessionPolicyArn": READ}
    mappings.update(identity)
    updated = mappings.get(identity)
    assert (updated["SessionPolicyArn"], updated["CreationTime"]) == (VIEW, created["CreationTime"])
    assert aws.notices("emr-mapping-identity-unchecked")
    assert {notice["level"] for notice in aws.notices()} == {"info"}


@pytest.mark.behaviour("emr-mapping-round-trip")
@pytest.mark.parametrize("identity", [USER, GROUP])
def test_name_and_id_lead_to_the_same_mapping(mappings, identity):
    mappings.create(identity)
    mapping = mappings.get(identity)
    for key in ("IdentityId", "IdentityName"):
        assert (
            mappings.get({"IdentityType": identity["IdentityType"], key: mapping[key]}) == mapping
        )


@pytest.mark.behaviour("emr-mapping-not-found")
def test_a_deleted_mapping_is_gone_and_can_be_made_again(mappings):
    mappings.create(USER)
    mappings.delete(USER)
    for call in (mappings.get, mappings.update, mappings.delete):
        with relayed("Studio session mapping does not exist."):
            call(USER)
    assert mappings.ids() == []
    mappings.create(USER, VIEW)
    assert mappings.get(USER)["SessionPolicyArn"] == VIEW


@pytest.mark.behaviour("emr-studio-not-found")
def test_mappings_go_with_their_studio(emr, mappings):
    mappings.create(USER)
    assert len(emr.list_studio_session_mappings()["SessionMappings"]) == 1
    emr.delete_studio(StudioId=mappings.studio)
    assert emr.list_studio_session_mappings()["SessionMappings"] == []
    for call in (mappings.create, mappings.get, mappings.update, mappings.delete):
        with relayed("Studio does not exist."):
            call(USER)


@pytest.mark.behaviour("emr-mapping-duplicate")
def test_an_identity_is_mapped_once(mappings):
    mappings.create(GROUP)
    with relayed("Studio session mapping already exists."):
        mappings.create(GROUP, VIEW)
    assert mappings.get(GROUP)["SessionPolicyArn"] == READ


@pytest.mark.behaviour("emr-mapping-identity-choice")
@pytest.mark.parametrize("identity", [{"IdentityType": "USER"}, USER | GROUP])
def test_exactly_one_of_name_and_id_is_needed(mappings, identity):
    with relayed(
        "Either IdentityName or IdentityId must be specified "
        "and only one of them must be specified."
    ):
        mappings.create(identity)
    assert mappings.ids() == []


@pytest.mark.behaviour("emr-mapping-identity-invalid")
def test_a_malformed_id_or_the_wrong_type_is_refused(mappings):
    mappings.create(USER)
    for wrong in (USER | {"IdentityId": "alice"}, USER | {"IdentityType": "GROUP"}):
        for call in (mappings.create, mappings.get, mappings.update):
            with relayed("IdentityId is invalid."):
                call(wrong)
    assert mappings.get(USER)["SessionPolicyArn"] == READ


@pytest.mark.behaviour("emr-mapping-policy-malformed")
def test_the_policy_must_be_an_arn(mappings):
    mappings.create(USER)
    for call, identity in ((mappings.create, GROUP), (mappings.update, USER)):
        with relayed("SessionPolicyArn is malformed."):
            call(identity, "not-an-arn")
    assert mappings.ids() == [USER["IdentityId"]]


@pytest.mark.behaviour("emr-mapping-list", "emr-studio-limits")
def test_mappings_are_listed_by_type_up_to_their_limits(mappings):
    for type, limit, things in (("GROUP", 5, "groups"), ("USER", 100, "users")):
        identities = [new_identity(type) for _ in range(limit)]
        for identity in identities:
            mappings.create(identity)
        with relayed(f"The limit of {limit} {things} in a studio has been exceeded."):
            mappings.create(new_identity(type))
        assert mappings.ids(IdentityType=type) == [each["IdentityId"] for each in identities]
    assert len(mappings.ids()) == 105


@pytest.mark.behaviour("emr-mapping-list")
def test_an_unknown_type_filter_is_refused(mappings):
    with relayed("IdentityType is not valid."):
        mappings.ids(IdentityType="ADMIN")


def test_a_mapping_on_an_iam_studio_gets_a_warning(aws, emr, wanted_studio):
    mappings = Mappings(emr, emr.create_studio(**wanted_studio)["StudioId"])
    assert mappings.ids() == []
    mappings.create(USER)
    assert aws.notices("emr-mapping-needs-sso")[0]["level"] == "warning"


@pytest.mark.behaviour("emr-mapping-identity-store")
@pytest.mark.parametrize("type", ["USER", "GROUP"])
@pytest.mark.parametrize("given", ["IdentityId", "IdentityName"])
def test_the_store_supplies_the_other_of_name_and_id(aws, mappings, type, given):
    name = "分析-équipe-🙂"
    both = {"IdentityName": name, "IdentityId": IdentityStore(aws).add(type, name)}
    mappings.create({"IdentityType": type, given: both[given]})
    for key, value in both.items():
        assert both.items() <= mappings.get({"IdentityType": type, key: value}).items()
    assert not aws.notices("emr-mapping-identity-unchecked")


@pytest.mark.behaviour("emr-mapping-identity-invalid", "emr-mapping-empty-store")
@pytest.mark.parametrize(("type", "other_type"), [("USER", "GROUP"), ("GROUP", "USER")])
def test_once_the_store_has_anybody_others_are_refused(aws, mappings, type, other_type):
    known = IdentityStore(aws).add(type, "ana")
    for wrong in (new_identity(type), {"IdentityType": other_type, "IdentityId": known}):
        with relayed("IdentityId is invalid."):
            mappings.create(wrong)
    with relayed("IdentityName is invalid."):
        mappings.create({"IdentityType": other_type, "IdentityName": "ana"})
    with relayed("Studio session mapping does not exist."):
        mappings.update({"IdentityType": type, "IdentityName": "ana"})
    assert mappings.ids() == []


@pytest.mark.behaviour("emr-mapping-empty-store")
def test_a_mapping_whose_identity_is_not_in_the_store_can_be_deleted(aws, mappings):
    mappings.create(USER)
    store = IdentityStore(aws)
    store.add("USER", "ana")
    group = store.add("GROUP", GROUP["IdentityName"])
    mappings.create(GROUP)
    store.delete_group(GroupId=group)
    assert mappings.get(GROUP)["IdentityId"] == group
    mappings.delete(GROUP)
    mappings.delete(USER)
    assert mappings.ids() == []
