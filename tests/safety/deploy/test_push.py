"""A push to a deploy ref asks the same gate."""

import os
from datetime import UTC, datetime, timedelta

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


def list_live(shop, *flags):
    return [(one["commit"], one["confirmed"]) for one in shop.json("status", *flags)["deploys"]]


def get_head(shop):
    return shop.git("rev-parse", "HEAD")


@pytest.mark.parametrize("way", ["dry run", "refusal"])
def test_a_push_is_live_only_once_it_has_arrived(hooked, remote, way):
    old = get_head(hooked)
    hooked.commit("Feature", {"feature.py": "1\n"})
    if way == "dry run":
        assert_pushed(push(hooked, "--dry-run", "origin", "main:production"))
    else:
        remote.write("hooks/pre-receive", "#!/bin/sh\nexit 1\n", mode=0o755)
        assert "declined" in push(hooked, "origin", "main:production").stderr
        (remote.path / "hooks/pre-receive").unlink()
    assert list_live(hooked) == [(old, True)]
    assert f"Live:\n  prod: {old[:7]}" in hooked.ok("status").stdout
    assert f"was cleared to deploy {get_head(hooked)[:7]}" in hooked.list_deploys()[0]["title"]
    assert_pushed(push(hooked, "origin", "main:production"))
    assert list_live(hooked) == [(get_head(hooked), True)]


def test_a_push_that_has_not_arrived_is_guarded_only_while_it_may_be_under_way(hooked, at):
    hooked.git("switch", "-qc", "trial")
    hooked.commit("Trial", {"trial.py": "1\n"})
    assert_pushed(push(hooked, "--dry-run", "origin", "trial:production"))
    hooked.git("switch", "-q", "main")
    assert "may have deployed" in hooked.deploy().output and hooked.objections() == {"live": "concerning"}
    hooked.commit("Other", {"other.py": "1\n"})
    hooked.ok("drift", "--accept", "live")
    assert hooked.objections() == {}
    hooked.git("switch", "-qc", "earlier", "HEAD^")
    assert hooked.objections() == {"live": "concerning"}
    at((datetime.now(UTC) + timedelta(hours=2)).isoformat())
    assert hooked.objections() == {}


def test_a_rollback_that_was_only_tried_does_not_unguard_what_is_live(hooked):
    hooked.git("switch", "-qc", "hotfix")
    hooked.commit("Hotfix", {"fix.py": "1\n"})
    assert hooked.deploy().exit_code == 0
    hooked.git("switch", "-q", "main")
    hooked.commit("Feature", {"feature.py": "2\n"})
    assert_pushed(push(hooked, "--dry-run", "origin", "main:production", env={**os.environ, OVERRIDE: "Trying"}))
    assert hooked.objections() == {"live": "concerning"}
    assert_refused(push(hooked, "origin", "main:production"), "fix.py")


@pytest.mark.parametrize("way", ["tag", "url", "single branch", "moved on"])
def test_a_push_that_git_keeps_no_note_of_is_guarded_and_not_called_live(hooked, remote, at, way):
    hooked.git("switch", "-qc", "hotfix")
    hooked.commit("Hotfix", {"fix.py": "1\n"})
    pushed = get_head(hooked)
    if way == "single branch":
        hooked.git("remote", "set-branches", "origin", "main")
    ref = "refs/tags/production" if way == "tag" else "production"
    assert_pushed(push(hooked, str(remote.path) if way == "url" else "origin", f"hotfix:{ref}"))
    if way == "moved on":
        hooked.commit("More", {"more.py": "1\n"})
        assert_pushed(push(hooked, "--no-verify", "origin", "hotfix:production"))
    at((datetime.now(UTC) + timedelta(hours=2)).isoformat())
    assert list_live(hooked) == [(pushed, False)]
    page = hooked.ok("log", "--html", "-").stdout
    assert "<h2>Not known to be live" in page and "<h2>Live" not in page
    assert "Live:" not in hooked.ok("status").stdout
    hooked.git("switch", "-q", "main")
    assert hooked.objections() == {"live": "concerning"}


def test_a_teammate_who_has_not_fetched_does_not_take_a_push_for_a_dry_run(shared, at):
    shared.git("push", "-q", "origin", "main:production")
    ben, ann = shared.join("ben"), shared.join("ann")
    ann.ok("install", "git")
    ann.commit("Hotfix", {"fix.py": "1\n"})
    assert_pushed(push(ann, "origin", "main:production"))
    at((datetime.now(UTC) + timedelta(hours=2)).isoformat())
    assert ben.objections() == {"live": "concerning"}
    assert list_live(ben) == [(get_head(ann), False)]
    assert list_live(ben, "--fetch") == [(get_head(ann), True)]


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
