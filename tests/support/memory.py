"""Remembers the texts of calls by what they name, to make later calls from."""

import re
from collections import defaultdict

# One thing under several names.
SYNONYMS = {
    "JobFlowId": "ClusterId",
    "Group": "GroupId",
    "CidrIp": "CidrBlock",
    "CidrIpv4": "CidrBlock",
    "Cidr": "CidrBlock",
    "CidrIpv6": "Ipv6CidrBlock",
    "Marker": "NextToken",
    "ContinuationToken": "NextToken",
    "TagKey": "Key",
    "Policy": "PolicyDocument",
}


def topic(name, owner=""):
    """What a member holds: `VpcIds` and the `Id` of a `Vpc` both give VpcId."""
    name = re.sub(r"(?<=ss)es$|(?<!s)s$", "", name)
    if name in ("Id", "Arn"):
        name = topic(owner) + name
    return SYNONYMS.get(name, name)


def texts_in(value, name="", owner=""):
    if isinstance(value, dict):
        for member, inner in value.items():
            yield from texts_in(inner, member, name)
    elif isinstance(value, list):
        for item in value:
            yield from texts_in(item, name, owner)
    elif isinstance(value, str):
        yield topic(name, owner), value


class Memory:
    """What the calls that succeeded have shown of an account."""

    def __init__(self):
        self.texts = defaultdict(dict)  # Dicts, as sets would order them differently in each run.
        self.scenes = []  # Values that came together, such as a cluster's id and its step's.
        self.examples = defaultdict(list)

    def learn(self, operation, parameters, result):
        self.examples[operation].append(parameters)
        pairs = [*texts_in(parameters), *texts_in(result)]
        self.scenes.append(dict(reversed(pairs)))
        for name, text in pairs:
            self.texts[name][text] = True

    def copy(self):
        twin = Memory()
        twin.texts.update({name: dict(texts) for name, texts in self.texts.items()})
        twin.scenes = list(self.scenes)
        twin.examples.update({name: list(calls) for name, calls in self.examples.items()})
        return twin
