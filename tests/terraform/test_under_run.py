"""`run` and `env` with real Terraform."""

import shutil
import subprocess

from support.real_account import REAL_ID, REGION, write_export

PROVIDER = 'provider "aws" {}\n'
IMPORTED = """
resource "aws_security_group" "web" {
  name        = "web"
  description = "web"
  tags        = { managed = "terraform" }
}
"""


def test_a_bucket_works_with_no_settings(terraform, binary):
    terraform.write(PROVIDER + 'resource "aws_s3_bucket" "logs" { tags = { team = "data" } }')
    terraform.under_run(binary, "--log", "text")
    assert "s3control ListTagsForResource 200" in terraform.apply().stderr


def test_a_provider_that_names_a_profile_stops(terraform, binary, tmp_path):
    (tmp_path / ".aws").mkdir()
    (tmp_path / ".aws/credentials").write_text(
        "[production]\naws_access_key_id = AKIAMADEUP\naws_secret_access_key = made-up\n"
    )
    terraform.environment["HOME"] = str(tmp_path)
    terraform.write('provider "aws" { profile = "production" }' + IMPORTED)
    terraform.under_run(binary)
    assert "failed to get shared config profile, production" in terraform.plan(expect=1).text


def test_state_imported_from_a_loaded_account_is_ours_until_written_elsewhere(
    terraform, binary, start_server, tmp_path
):
    options = ["--load", write_export(tmp_path)]
    terraform.environment["AWS_REGION"] = REGION
    terraform.write(PROVIDER + IMPORTED)
    terraform.under_run(binary, *options)
    terraform.run("import", "aws_security_group.web", REAL_ID)
    terraform.run("state list")

    # A second server stands in for the real account.
    terraform.wrapper = []
    terraform.connect(start_server(*options).account("test"))
    terraform.apply()
    terraform.under_run(binary, *options)
    assert REAL_ID in terraform.plan(expect=1).stderr


def test_the_provider_block_of_env_needs_nothing_else(terraform, binary, server):
    printed = subprocess.check_output([binary, "env", "--terraform", "--port", str(server.port)])
    terraform.write(printed.decode(), "provider.tf")
    terraform.write(
        'data "aws_caller_identity" "me" {}\n'
        'output "account" { value = data.aws_caller_identity.me.account_id }\n'
    )
    terraform.environment["AWS_ENDPOINT_URL"] = "http://127.0.0.1:1"
    terraform.run("fmt", "-check", "provider.tf")
    terraform.apply()
    assert terraform.output("account") == "123456789012"


def test_the_scratch_copy_that_the_guard_suggests_works(terraform, binary, tmp_path):
    terraform.write(
        'terraform {\n  backend "http" {\n    address = "http://127.0.0.1:1"\n  }\n}\n'
        'resource "terraform_data" "marker" {}\n'
    )
    terraform.under_run(binary)
    refusal = terraform.apply(expect=1).stderr
    recipe = [line for line in refusal.splitlines() if line.startswith("    ")]
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/terraform").symlink_to(terraform.program)

    done = subprocess.run(
        [shutil.which("sh"), "-ec", "\n".join([*recipe, '"$0" run -- terraform plan']), binary],
        cwd=terraform.directory,
        env=terraform.environment | {"TMPDIR": tmp_path, "PATH": f"{tmp_path}/bin:/usr/bin:/bin"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "1 to add" in done.stdout
