"""Key pairs."""

import base64
import hashlib

import pytest

from support.expect import refused

RSA_KEY = (
    "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAAAgQCg2/oY6jOo3OqI/6KqLmCmHlqhmW7i0XkwJyA2N+nv"
    "E+Fq5XMwpJPFKbbMXuOmoQMXIHbqk3/gZZ2YUsfyD4Z1Qke2dQ/0S+ElVrF1TvmP/ICDPZkLj5k4g5aA"
    "lfGCWlsCOaSyfc9p4GwPwvxFZPMukJ93ZSvQ+I9ugAk+f9bmxQ=="
)
# The MD5 of its DER form, from `openssl pkey -pubin -outform DER | openssl md5 -c`.
RSA_FINGERPRINT = "cb:bc:ba:b8:91:5c:44:42:da:4d:82:e0:ab:36:28:e3"


def public_key(ec2, name):
    (pair,) = ec2.describe_key_pairs(KeyNames=[name], IncludePublicKey=True)["KeyPairs"]
    return pair["PublicKey"]


def pem_bytes(text):
    return base64.b64decode("".join(text.splitlines()[1:-1]))


@pytest.mark.behaviour("net-key-pair")
def test_rsa_private_key_belongs_to_the_public_key(ec2):
    made = ec2.create_key_pair(KeyName="deploy")
    algorithm, blob, comment = public_key(ec2, "deploy").split()
    assert (algorithm, comment, len(made["KeyFingerprint"].split(":"))) == ("ssh-rsa", "deploy", 20)
    modulus = base64.b64decode(blob)[-256:]
    assert modulus in pem_bytes(made["KeyMaterial"])


@pytest.mark.behaviour("net-key-pair")
def test_ed25519_fingerprint_is_the_hash_of_the_public_key(ec2):
    made = ec2.create_key_pair(KeyName="deploy", KeyType="ed25519")
    line = public_key(ec2, "deploy")
    blob = base64.b64decode(line.split()[1])
    assert blob in pem_bytes(made["KeyMaterial"])
    assert made["KeyFingerprint"] == base64.b64encode(hashlib.sha256(blob).digest()).decode()
    again = ec2.import_key_pair(KeyName="again", PublicKeyMaterial=line)
    assert again["KeyFingerprint"] == made["KeyFingerprint"]


@pytest.mark.behaviour("net-key-pair")
@pytest.mark.parametrize("form", ["{}", "{} me@laptop\r\n", "\ufeff{}\n"])
def test_imported_key_gets_the_usual_fingerprint(ec2, form):
    reply = ec2.import_key_pair(KeyName="deploy", PublicKeyMaterial=form.format(RSA_KEY))
    assert reply["KeyFingerprint"] == RSA_FINGERPRINT
    assert public_key(ec2, "deploy") == f"{RSA_KEY} deploy\n"


@pytest.mark.parametrize("material", ["hello", "ssh-rsa AAAA", RSA_KEY[:-8], b"\xff\0 AAAA"])
def test_what_is_no_key_is_refused(ec2, material):
    with refused("InvalidKey.Format"):
        ec2.import_key_pair(KeyName="deploy", PublicKeyMaterial=material)
    assert ec2.describe_key_pairs()["KeyPairs"] == []


@pytest.mark.behaviour("net-key-pair-name")
def test_name_is_unique_short_and_free_again_after_deletion(ec2):
    def add(name):
        return ec2.import_key_pair(KeyName=name, PublicKeyMaterial=RSA_KEY)["KeyPairId"]

    add("deploy")
    other = add("Deploy")
    with refused("InvalidKeyPair.Duplicate"):
        add("deploy")
    message = "Value for parameter KeyName is invalid. Length exceeds maximum of 255."
    with refused("InvalidParameterValue", message):
        add("x" * 256)

    assert "KeyPairId" in ec2.delete_key_pair(KeyName="deploy")
    assert "KeyPairId" not in ec2.delete_key_pair(KeyName="deploy")
    with refused("InvalidKeyPair.NotFound", "The key pair 'deploy' does not exist"):
        public_key(ec2, "deploy")
    assert [pair["KeyPairId"] for pair in ec2.describe_key_pairs()["KeyPairs"]] == [other]


def test_private_key_is_neither_stored_nor_journalled(start_server):
    server = start_server()
    made = server.account().client("ec2").create_key_pair(KeyName="deploy")
    secret_line = made["KeyMaterial"].splitlines()[10].encode()
    for route in ("snapshot", "requests"):
        reply = server.http("GET", f"/_understudy/{route}")
        assert reply.status == 200
        assert secret_line not in reply.body
