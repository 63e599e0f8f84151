"""The real Terraform in front of a deploy. "Production" is a file outside the repo."""

import os

import pytest

from tests.support import ROOT, tool

pytestmark = pytest.mark.tools

DEPLOY = ("drift", "--checks-only", "--", "true")
MODULE = """
resource "local_file" "settings" {
  filename = "FOLDER/settings"
  content  = "replicas = 3"
}
data "local_file" "newest_image" { filename = "FOLDER/newest-image" }
"""


@pytest.fixture
def production(tmp_path):
    folder = tmp_path / "production"
    folder.mkdir()
    (folder / "newest-image").write_text("v1")
    return folder


@pytest.fixture
def terraform(repo, production, monkeypatch, tmp_path):
    """Runs Terraform on a module that has been applied. With `-plugin-dir`, it asks no registry."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/terraform").symlink_to(tool("terraform"))
    plugins = ROOT / ".tools/providers/plugins"
    if not plugins.is_dir():
        (pytest.fail if os.environ.get("SESSIONLOOP_TEST_TOOLS") else pytest.skip)("the provider is not installed")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("CHECKPOINT_DISABLE", "1")

    def run(*args, exit_code=0):
        result = repo.run("terraform", "-chdir=infra", *args, "-no-color")
        assert result.exit_code == exit_code, result.output
        return result

    module = MODULE.replace("FOLDER", production.as_posix())
    repo.config("checks: {infra: {preset: terraform, dir: infra}}")
    repo.commit("Infra", {"infra/main.tf": module, ".gitignore": "*.tfstate*\n.terraform*\n"})
    repo.ok("trust", "--yes")
    run("init", f"-plugin-dir={plugins}")
    run("apply", "-auto-approve")
    return run


def test_a_change_by_hand_refuses_a_deploy_until_it_is_applied_over(repo, terraform, production):
    repo.ok(*DEPLOY)
    (production / "settings").write_text("replicas = 30")
    refused = repo.sessionloop(*DEPLOY)
    assert refused.exit_code == 1
    # This provider reports a file with other content as deleted.
    assert "local_file.settings has been deleted" in refused.output
    repo.ok("wrap", "-m", "Lunch")
    assert repo.sessionloop(*DEPLOY).exit_code == 1
    terraform("apply", "-auto-approve")
    assert (production / "settings").read_text() == "replicas = 3"
    repo.ok(*DEPLOY)


def test_no_changes_is_no_drift_though_the_plan_exits_2(repo, terraform, production):
    (production / "newest-image").write_text("v2")
    assert "No changes." in terraform("plan", "-refresh-only", "-detailed-exitcode", exit_code=2).stdout
    repo.ok(*DEPLOY)
    (production / "settings").unlink()
    assert repo.sessionloop(*DEPLOY).exit_code == 1
