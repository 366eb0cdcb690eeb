"""Random authorize, revoke and modify calls, against a small model that shares no code with the
server. After each call, both views must agree with the model, and so with each other."""

import ipaddress
import random
from collections import Counter
from typing import NamedTuple

import pytest
from botocore.exceptions import ClientError
from group_helpers import (
    SOURCE_MEMBERS,
    filters,
    list_for,
    new_prefix_list,
    permission,
)

STEPS = 150
SPELLINGS = {"6": "tcp", "17": "udp", "1": "icmp", "all": "-1"}
TRAFFIC = [
    ("tcp", (22, 22)),
    ("6", (22, 22)),
    ("TCP", (22, 80)),
    ("17", (22, 22)),
    ("icmp", (-1, -1)),
    ("1", (8, -1)),
    ("-1", None),
    ("all", (0, 65535)),
    ("50", (0, 0)),
]
BAD_TRAFFIC = [("tcp", (80, 22)), ("udp", None), ("esp", None)]
BLOCKS = ["10.0.0.0/8", "10.9.9.9/8", "0.0.0.0/0", "::/0", "2001:DB8::1/32"]
FLAT_MEMBERS = {
    "IpRanges": "CidrIpv4",
    "Ipv6Ranges": "CidrIpv6",
    "PrefixListIds": "PrefixListId",
    "UserIdGroupPairs": "ReferencedGroupId",
}


class Rule(NamedTuple):
    egress: bool
    protocol: str
    ports: tuple | None
    source: str


class Refusal(Exception):
    pass


def require(condition, code):
    if not condition:
        raise Refusal(code)


def stored(sent):
    protocol = SPELLINGS.get(sent.protocol, sent.protocol.lower())
    require((sent.protocol, sent.ports) not in BAD_TRAFFIC, "InvalidParameterValue")
    source = sent.source
    if "/" in source:
        source = str(ipaddress.ip_network(source, strict=False))
    return Rule(sent.egress, protocol, sent.ports if protocol.isalpha() else None, source)


class Model:
    """A method either changes `rules`, or raises Refusal and changes nothing."""

    def __init__(self):
        self.rules = {}  # Rule -> (id, description)

    def rule_with_id(self, rule_id):
        return next(rule for rule, (known, _) in self.rules.items() if known == rule_id)

    def authorize(self, sent, description, new_ids):
        new = [stored(rule) for rule in sent]
        require(len(set(new)) == len(new), "InvalidParameterValue")
        require(self.rules.keys().isdisjoint(new), "InvalidPermission.Duplicate")
        self.rules |= {rule: (id, description) for rule, id in zip(new, new_ids, strict=True)}

    def revoke(self, sent):
        doomed = {stored(rule) for rule in sent}
        require(doomed <= self.rules.keys(), "InvalidPermission.NotFound")
        for rule in doomed:
            del self.rules[rule]

    def revoke_id(self, rule_id, egress):
        rule = self.rule_with_id(rule_id)
        require(rule.egress == egress, "InvalidParameterValue")
        del self.rules[rule]

    def modify(self, rule_id, sent, description):
        old = self.rule_with_id(rule_id)
        new = stored(sent)._replace(egress=old.egress)
        require(new.protocol != "-1" or sent.ports is None, "InvalidParameterValue")
        require(list_for(new.source) == list_for(old.source), "InvalidParameterValue")
        require(new == old or new not in self.rules, "InvalidPermission.Duplicate")
        del self.rules[old]
        self.rules[new] = (rule_id, description)


def rule_view(group):
    reply = group.ec2.describe_security_group_rules(Filters=filters({"group-id": group.id}))
    for rule in reply["SecurityGroupRules"]:
        rule["ReferencedGroupId"] = rule.get("ReferencedGroupInfo", {}).get("GroupId")
        [source] = filter(None, map(rule.get, FLAT_MEMBERS.values()))
        ports = (rule["FromPort"], rule["ToPort"])
        if not rule["IpProtocol"].isalpha():
            assert ports == (-1, -1)
            ports = None
        key = Rule(rule["IsEgress"], rule["IpProtocol"], ports, source)
        yield key, (rule["SecurityGroupRuleId"], rule.get("Description"))


def group_view(group):
    found = group.describe()
    seen = set()
    for egress, member in [(False, "IpPermissions"), (True, "IpPermissionsEgress")]:
        for held in found[member]:
            ports = (held["FromPort"], held["ToPort"]) if "FromPort" in held else None
            traffic = (egress, held["IpProtocol"], ports)
            assert traffic not in seen
            assert any(held[name] for name in SOURCE_MEMBERS)
            seen.add(traffic)
            for name, source in SOURCE_MEMBERS.items():
                for item in held[name]:
                    yield Rule(*traffic, item[source]), item.get("Description")


class Walk:
    """Each move makes one call, and returns the same change for the model to make."""

    def __init__(self, seed, group, sources):
        self.random = random.Random(seed)
        self.group = group
        self.sources = sources
        self.model = Model()
        self.code = None

    def send(self, call, *args, **kwargs):
        try:
            reply, self.code = call(*args, **kwargs), None
        except ClientError as error:
            reply, self.code = [], error.response["Error"]["Code"]
        return reply

    def any_rule(self, egress):
        traffic = self.random.choice(TRAFFIC * 4 + BAD_TRAFFIC)
        return Rule(egress, *traffic, self.random.choice(self.sources))

    def any_id(self):
        return self.random.choice(list(self.model.rules.values()))[0]

    def any_description(self):
        return self.random.choice([{}, {"Description": "one"}, {"Description": "two"}])

    def authorize(self, egress):
        sent = [self.any_rule(egress) for _ in range(self.random.randint(1, 3))]
        description = self.any_description()
        permissions = [permission(*rule[1:], **description) for rule in sent]
        made = self.send(self.group.authorize, *permissions, egress=egress)
        ids = [rule["SecurityGroupRuleId"] for rule in made]
        return lambda: self.model.authorize(sent, description.get("Description"), ids)

    def revoke(self, egress):
        likely = [rule for rule in self.model.rules if rule.egress == egress][:3]
        sent = self.random.choices([*likely, self.any_rule(egress)], k=self.random.randint(1, 2))
        self.send(self.group.revoke, *(permission(*rule[1:]) for rule in sent), egress=egress)
        return lambda: self.model.revoke(sent)

    def revoke_id(self, egress):
        rule_id = self.any_id()
        self.send(self.group.revoke_ids, rule_id, egress=egress)
        return lambda: self.model.revoke_id(rule_id, egress)

    def modify(self, egress):
        rule_id, sent, description = self.any_id(), self.any_rule(egress), self.any_description()
        if self.random.random() < 0.6:
            sent = sent._replace(source=self.model.rule_with_id(rule_id).source)
        source = {FLAT_MEMBERS[list_for(sent.source)]: sent.source}
        self.send(self.group.modify, rule_id, **permission(*sent[1:3]), **source, **description)
        return lambda: self.model.modify(rule_id, sent, description.get("Description"))

    def step(self):
        """Returns the move's name, and whether it succeeded."""
        moves = [self.authorize, self.authorize, self.revoke, self.revoke_id, self.modify]
        move = self.random.choice(moves) if self.model.rules else self.authorize
        change_model = move(self.random.random() < 0.5)
        try:
            change_model()
            expected = None
        except Refusal as refusal:
            [expected] = refusal.args
        assert self.code == expected, move.__name__
        return move.__name__, expected is None


@pytest.mark.parametrize("seed", range(4))
def test_both_views_follow_the_model(ec2, group, neighbour, seed):
    group.revoke_ids(*group.rule_ids(egress=True), egress=True)
    walk = Walk(seed, group, [*BLOCKS, new_prefix_list(ec2), group.id, neighbour.id])
    outcomes = set()
    for step in range(STEPS):
        outcomes.add(walk.step())
        rules = walk.model.rules
        assert Counter(rule_view(group)) == Counter(rules.items()), step
        assert Counter(group_view(group)) == Counter((r, text) for r, (_, text) in rules.items()), (
            step
        )
    assert len(outcomes) == 8, "each of the four moves should both succeed and be refused"
