"""64 clients at once, each on its own connection."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from support.plain import Caller, model_of
from support.policies import TRUST_EMR
from support.shortcuts import tcp

CLIENTS = 64
ONE_ACCOUNT = ["111122223333"] * CLIENTS
MANY_ACCOUNTS = [str(200_000_000_000 + number) for number in range(CLIENTS)]
WEB = {"GroupName": "web", "Description": "d"}
RULE = {"GroupName": "default", "IpPermissions": [tcp(22)]}


@pytest.fixture(params=["in memory", "in a file"])
def at_once(request, start_server, db):
    """Runs work(caller) for each of some accounts, all at one moment, and gives the results."""
    server = start_server(*["--db", db] * (request.param == "in a file"))

    def run(accounts, work):
        start = Barrier(len(accounts))

        def client(account):
            with closing(Caller(server, account)) as caller:
                caller.connection.connect()
                start.wait(60)
                return work(caller)

        with ThreadPoolExecutor(len(accounts)) as pool:
            return list(pool.map(client, accounts))

    return run


def attempt(service, name, **parameters):
    operation = model_of(service).operation_model(name)
    return lambda caller: caller.attempt(operation, parameters).code


def one_winner(refusal):
    return {None: 1, refusal: CLIENTS - 1}


def test_a_race_in_one_account_has_one_winner(at_once):
    def race(*call, **parameters):
        return Counter(at_once(ONE_ACCOUNT, attempt(*call, **parameters)))

    role = {"RoleName": "a", "AssumeRolePolicyDocument": TRUST_EMR}
    assert race("ec2", "CreateSecurityGroup", **WEB) == one_winner("InvalidGroup.Duplicate")
    assert race("iam", "CreateRole", **role) == one_winner("EntityAlreadyExists")
    duplicate = "InvalidPermission.Duplicate"
    assert race("ec2", "AuthorizeSecurityGroupIngress", **RULE) == one_winner(duplicate)

    (state,) = at_once(ONE_ACCOUNT[:1], lambda caller: caller.ec2("DescribeSecurityGroups"))
    ports = {
        group["GroupName"]: [rule.get("FromPort") for rule in group["IpPermissions"]]
        for group in state["SecurityGroups"]
    }
    assert (len(state["SecurityGroups"]), ports) == (2, {"default": [None, 22], "web": []})
    assert race("ec2", "DeleteSecurityGroup", GroupName="web") == one_winner(
        "InvalidGroup.NotFound"
    )


def test_calls_with_one_client_token_make_one_resource(at_once):
    wanted = {"PrefixListName": "a", "AddressFamily": "IPv4", "MaxEntries": 1, "ClientToken": "t"}
    made = at_once(ONE_ACCOUNT, lambda caller: caller.ec2("CreateManagedPrefixList", **wanted))
    assert len({each["PrefixList"]["PrefixListId"] for each in made}) == 1


def test_a_race_between_accounts_for_a_bucket_has_one_winner(at_once):
    codes = at_once(MANY_ACCOUNTS, attempt("s3", "CreateBucket", Bucket="shared"))
    assert Counter(codes) == one_winner("BucketAlreadyExists")
    listings = at_once(MANY_ACCOUNTS, lambda caller: caller.s3("ListBuckets").get("Buckets"))
    assert [bool(buckets) for buckets in listings] == [code is None for code in codes]


def test_accounts_never_see_each_other(at_once):
    def build(caller):
        group = caller.ec2("CreateSecurityGroup", **WEB)["GroupId"]
        caller.ec2("CreateTags", Resources=[group], Tags=[{"Key": "of", "Value": caller.account}])
        caller.ec2("AuthorizeSecurityGroupIngress", GroupId=group, IpPermissions=[tcp(22)])
        caller.iam("CreateRole", RoleName="a", AssumeRolePolicyDocument=TRUST_EMR)
        caller.emr("CreateSecurityConfiguration", Name=caller.account, SecurityConfiguration="{}")
        return group

    def look(caller):
        neighbour = groups[MANY_ACCOUNTS.index(caller.account) - 1]
        assert attempt("ec2", "DeleteSecurityGroup", GroupId=neighbour)(caller)
        assert attempt("ec2", "DescribeSecurityGroups", GroupIds=[neighbour])(caller)
        listed = caller.ec2("DescribeSecurityGroups")["SecurityGroups"]
        rules = caller.ec2("DescribeSecurityGroupRules")["SecurityGroupRules"]
        configurations = caller.emr("ListSecurityConfigurations")["SecurityConfigurations"]
        assert [rule["GroupId"] for rule in rules if rule["FromPort"] == 22] == [
            group["GroupId"] for group in listed if group["GroupName"] == "web"
        ]
        return [
            *(group["OwnerId"] for group in listed),
            *(tag["Value"] for tag in caller.ec2("DescribeTags")["Tags"]),
            *(role["Arn"].split(":")[4] for role in caller.iam("ListRoles")["Roles"]),
            *(each["Name"] for each in configurations),
        ]

    groups = at_once(MANY_ACCOUNTS, build)
    assert len(set(groups)) == CLIENTS
    assert at_once(MANY_ACCOUNTS, look) == [[account] * 5 for account in MANY_ACCOUNTS]
