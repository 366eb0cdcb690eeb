"""Makes input that fits an operation's model, mostly from values that earlier calls held."""

import copy
import re
from datetime import UTC, datetime

from support.memory import topic
from support.policies import READ_S3, TRUST_EMR

MAX_DEPTH = 6
LONGEST_TEXT = 3000
ODD_TEXTS = ["", " ", "*", "?", "\\", "-1", "0", "a", "A b", "%s%n", "%", "<&'\">", "é🙂", "a/b/"]
ODD_TEXTS += ["/", ":", ".", "-", "{}", "[]", "null", "1e999", "99999999999999999999", "true"]
ODD_TEXTS += ["aws:x", "arn:", "arn:aws:iam:::", "s3://", "tag:", "default", "all", "icmp", "58"]
ODD_TEXTS += ["0.0.0.0/0", "255.255.255.255/32", "10.0.0.9", "::/0", "::1", READ_S3, TRUST_EMR]
NUMBERS = [-1, 0, 1, 1, 1, 2, 2, 3, 5, 10, 22, 28, 56, 60, 64, 100, 255, 1000, 3600, 65535, 65536]
TIMES = [datetime(year, 1, 1, tzinfo=UTC) for year in (1, 1970, 2026, 2100, 9999)]


class Inventor:
    """Makes the input of one call."""

    def __init__(self, random, memory, operation):
        self.random = random
        self.memory = memory
        self.operation = operation
        self.fullness = random.choice([0, 0.1, 0.1, 0.3, 0.7])
        self.oddness = random.choice([0, 0, 0.1, 0.4])
        self.shape = operation.input_shape
        wanted = {topic(name) for name in self.shape.required_members} if self.shape else set()
        scenes = random.choices(memory.scenes, k=30)
        self.scene = max(scenes, key=lambda scene: len(wanted & scene.keys()))

    def chance(self, probability):
        return self.random.random() < probability

    def parameters(self):
        if not self.shape:
            return {}
        examples = self.memory.examples[self.operation]
        if not examples or self.chance(0.4):
            return self.value(self.shape, "", 0)
        parameters = copy.deepcopy(self.random.choice(examples))
        for _ in range(self.random.randint(1, 3)):
            parameters = self.changed(parameters, self.shape, "", 0)
        return parameters

    def changed(self, value, shape, name, depth):
        """`value` with one part of it added, removed or made anew."""
        if shape.type_name == "structure" and shape.members:
            member = self.random.choice(
                list(value if value and self.chance(0.5) else shape.members)
            )
            if member not in value:
                value[member] = self.value(shape.members[member], member, depth + 1)
            elif member not in shape.required_members and self.chance(0.2):
                del value[member]
            else:
                value[member] = self.changed(
                    value[member], shape.members[member], member, depth + 1
                )
            return value
        if shape.type_name == "list" and value and self.chance(0.8):
            item = self.random.choice(value) if self.chance(0.3) else value.pop()
            return [*value, self.changed(copy.deepcopy(item), shape.member, name, depth)]
        return self.value(shape, name, depth)

    def value(self, shape, name, depth):
        match shape.type_name:
            case "structure":
                return self.structure(shape, depth)
            case "list":
                return [self.value(shape.member, name, depth) for _ in range(self.count(shape))]
            case "map":
                keys = [self.text(shape.key, "Key") for _ in range(self.count(shape))]
                return {
                    re.sub(r"\W", "k", key, flags=re.A): self.value(shape.value, "Value", depth)
                    for key in keys
                }
            case "string":
                return self.text(shape, name)
            case "boolean":
                return self.chance(0.05 if name == "DryRun" else 0.5)
            case "timestamp":
                return self.random.choice(TIMES)
            case "blob":
                return self.random.randbytes(self.random.choice([1, 50]))
            case _:
                return self.number(shape)

    def structure(self, shape, depth):
        if shape.name == "Filter" and "Filters" in self.shape.members and "Name" in shape.members:
            documented = re.findall(
                r"<code>([\w.:-]+)", self.shape.members["Filters"].documentation
            )
            name = self.random.choice([*documented, "tag:team"])
            return {"Name": name, "Values": self.value(shape.members["Values"], "Any", depth)}
        return {
            name: self.value(member, name, depth + 1)
            for name, member in shape.members.items()
            if name in shape.required_members or (depth < MAX_DEPTH and self.is_given(name, depth))
        }

    def is_given(self, name, depth):
        """EC2's model calls much optional that a call cannot do without."""
        names_something = name.endswith(("Id", "Ids", "Name", "Permissions", "CidrBlock"))
        return self.chance(0.4 if names_something or depth else self.fullness)

    def count(self, shape):
        count = self.random.choice([0, 1, 1, 1, 1, 2, 2, 3])
        return min(max(count, shape.metadata.get("min", 0)), shape.metadata.get("max", count))

    def number(self, shape):
        largest = 2**31 - 1 if shape.type_name == "integer" else 2**63 - 1
        extreme = self.chance(0.05 + self.oddness)
        number = self.random.choice([largest, -largest - 1] if extreme else NUMBERS)
        number = min(
            max(number, shape.metadata.get("min", number)), shape.metadata.get("max", largest)
        )
        return number if shape.type_name in ("integer", "long") else number + 0.0

    def known_text(self, name):
        texts = self.memory.texts
        if name in self.scene and self.chance(0.6):
            return self.scene[name]
        if name not in texts or self.chance(0.15):
            related = [other for other in texts if name.endswith(other) or other.endswith(name)]
            if name == "Resource":
                related = [other for other in texts if other.endswith("Id")]
            name = self.random.choice(related or list(texts))
        return self.random.choice(list(texts[name]))

    def odd_text(self):
        known = self.known_text(self.random.choice(list(self.memory.texts)))
        return self.random.choice([*ODD_TEXTS, *[known] * 9, "x" * LONGEST_TEXT, "é" * 255])

    def text(self, shape, name):
        if shape.enum:
            return self.random.choice(shape.enum)
        text = self.known_text(topic(name))
        if shape.serialization.get("hostLabel"):
            return re.sub(r"\D", "", text)[:12] or "0"
        if self.chance(self.oddness):
            cut = self.random.randint(0, len(text))
            text = self.random.choice([self.odd_text(), text[:cut], text[:cut] + self.odd_text()])
        elif name.endswith(("Name", "Token")) and self.operation.name.startswith("Create"):
            text += self.random.choice(["", str(self.random.randrange(1000))])
        if shape.serialization.get("location") == "header" or name == "Value":
            text = " ".join(text.split())
        if shape.serialization.get("location") == "uri":
            text = text or "x"  # Without it, the path would be that of another operation.
        return text[: shape.metadata.get("max")].ljust(shape.metadata.get("min", 0), "x")
