"""A push to a deploy ref asks the same gate."""

import os

import pytest

from tests.safety.gates.pushing import LEAK, assert_pushed, assert_refused, push

OVERRIDE = "SESSIONLOOP_OVERRIDE"


@pytest.fixture
def hooked(shop, remote):
    shop.ok("install", "git")
    shop.commit("Hooks")
    assert_pushed(push(shop, "origin", "main", "main:production"))
    return shop


def test_a_push_is_recorded_with_an_unknown_outcome_and_holds_up_no_other(hooked):
    assert "to prod: outcome unknown" in hooked.list_deploys()[0]["title"] and hooked.objections() == {}


def test_a_rollback_needs_an_override_which_lets_no_secret_out(hooked, remote):
    hooked.commit("Feature", {"feature.py": "1\n"})
    assert_pushed(push(hooked, "origin", "main:production"))
    hooked.git("switch", "-qc", "back", "HEAD^")
    assert_refused(push(hooked, "-f", "origin", "back:production"), "would undo", OVERRIDE)
    overriding = {**os.environ, OVERRIDE: "Rolling back"}
    assert_pushed(push(hooked, "-f", "origin", "back:production", env=overriding), "would undo")
    hooked.commit("Leak", {"settings.py": LEAK})
    assert_refused(push(hooked, "origin", "back:production", env=overriding), "settings.py")
    assert hooked.ok("open-loops").stdout.count("Rolling back") == 1


def test_a_push_does_not_undo_what_a_command_has_deployed(hooked):
    hooked.git("switch", "-qc", "hotfix")
    hooked.commit("Hotfix", {"fix.py": "1\n"})
    hooked.deploy()
    hooked.git("switch", "-q", "main")
    hooked.commit("Feature", {"feature.py": "2\n"})
    assert_refused(push(hooked, "origin", "main:production"), "fix.py")


def test_the_pushed_commits_config_counts_where_the_checkout_has_none(hooked):
    hooked.commit("Feature", {"feature.py": "1\n"})
    hooked.git("switch", "-qc", "old", hooked.git("rev-list", "--max-parents=0", "HEAD"))
    assert_refused(push(hooked, "origin", "main:production"), "what is checked out")


def test_a_requirement_must_run_on_what_is_pushed(hooked):
    hooked.edit(
        ".sessionloop/config.yaml", "checks:\n", "checks:\n  tests: {run: grep -q good app.py, compare: exit}\n"
    )
    hooked.commit("Broken")
    hooked.ok("trust", "--yes")
    hooked.write("app.py", "good\n")
    assert_refused(push(hooked, "origin", "main:production"), "does not have: app.py")
    hooked.commit("Mended")
    hooked.write(".gitattributes", "NEXT_SESSION.md merge=sessionloop\n")
    assert_pushed(push(hooked, "origin", "main:production"))


def test_deleting_a_deploy_ref_is_judged_by_the_checks(hooked, tmp_path):
    (tmp_path / "prod.live").write_text("by hand\n")
    assert_refused(push(hooked, "origin", ":production"), "version")
    hooked.ok("drift", "--accept", "version")
    assert_pushed(push(hooked, "origin", ":production"))


def test_half_applied_state_refuses_every_way_in_even_after_a_forced_wrap(hooked):
    hooked.commit("Infra", {"main.tf": "", ".gitignore": "*.tfstate\n"})
    hooked.write("errored.tfstate", "{}")
    hooked.ok("wrap", "--force", "--commit")
    assert hooked.objections() == hooked.objections("--checks-only") == {"terraform": "concerning"}
    assert '"deny"' in hooked.guard("./deploy.sh prod")
    assert_refused(push(hooked, "origin", "main:production"), "errored.tfstate")
    assert_pushed(push(hooked, "origin", "main"))
