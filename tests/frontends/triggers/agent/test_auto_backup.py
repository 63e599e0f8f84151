"""An agent's hooks back up its work, with nobody having wrapped."""

import json

import pytest

from sessionloop.base.core import files, stamps, user_dirs
from tests.records.backups.helpers import STORE, add_submodule, list_kinds, read_manifest, read_work, sh
from tests.stops.sessions.helpers import send_hook
from tests.support import conflict, fake_github_token

EVENTS = ("stop", "compact", "end")


@pytest.fixture
def wrapped(repo):
    repo.ok("wrap", "-m", "Begun", "--next", "Go on", "--commit")
    return repo


@pytest.mark.parametrize("event", EVENTS)
def test_only_changed_work_is_backed_up(wrapped, event):
    for content, count in (("print('hello')\n", 0), ("one\n", 1), ("one\n", 1), ("one\ntwo\n", 2)):
        wrapped.write("app.py", content)
        result = wrapped.ok("hook", "claude", event, stdin='{"session_id": "s1"}')
        assert result.output == "{}\n"
        assert list_kinds(wrapped) == ["stop", *["auto"] * count]
    assert read_work(wrapped, read_manifest(wrapped)["files"]["app.py"]["blob"]) == "one\ntwo\n"


def test_installed_hooks_are_enough(agent):
    agent.repo.write("app.py", "work\n")
    assert agent.fire("stop") == {}
    assert list_kinds(agent.repo) == ["auto"]


def test_hooks_that_were_put_in_the_repo_by_hand_are_enough(repo):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "sessionloop hook claude stop"}]}]}
    repo.commit("Hooks", {".claude/settings.json": json.dumps({"hooks": hooks})})
    repo.write("app.py", "work\n")
    send_hook(repo, "stop")
    assert list_kinds(repo) == ["auto"]


@pytest.mark.parametrize("event", EVENTS)
def test_a_repo_that_does_not_use_us_gets_none(repo, event):
    repo.write("app.py", "work\n")
    send_hook(repo, event)
    assert not repo.exists(STORE)


def test_work_that_a_stop_has_saved_needs_none(wrapped):
    wrapped.write("app.py", "work\n")
    wrapped.ok("checkpoint")
    send_hook(wrapped, "stop")
    assert list_kinds(wrapped) == ["stop", "stop"]


def test_each_kind_of_change_is_seen_after_a_quiet_turn(wrapped, monkeypatch):
    monkeypatch.setattr(stamps, "_FINE_TICK", -(10**12))
    monkeypatch.setattr(stamps, "_COARSE_TICK", -(10**12))
    add_submodule(wrapped)
    steps = ["echo a > lib/new.py", "echo b >> lib/new.py", "rm app.py", "chmod +x lib/new.py", "git switch -qc b"]
    for count, step in enumerate(steps, 1):
        sh(wrapped, step)
        send_hook(wrapped, "stop")
        send_hook(wrapped, "stop")
        assert list_kinds(wrapped).count("auto") == count


def test_a_secret_is_raised_and_not_saved(wrapped):
    wrapped.write("app.py", "work\n")
    wrapped.write("key.py", f"token = '{fake_github_token()}'\n")
    assert send_hook(wrapped, "stop")["decision"] == "block"
    assert (set(read_manifest(wrapped)["files"]), read_manifest(wrapped)["left_out"]) == (
        {"app.py"},
        {"key.py": "secret"},
    )


@pytest.mark.parametrize("event", ["stop", "end"])
def test_a_hook_gives_way_to_a_command_and_the_next_catches_up(wrapped, event):
    wrapped.write("app.py", "work\n")
    with files.locked(wrapped.path / ".git"):
        assert send_hook(wrapped, event) == {}
    assert list_kinds(wrapped) == ["stop"] and not user_dirs.hook_log().exists()
    send_hook(wrapped, event)
    assert list_kinds(wrapped) == ["stop", "auto"]


def test_a_failed_backup_is_logged_and_hides_no_danger(wrapped):
    wrapped.write(f"{STORE}/work", "")
    wrapped.write("app.py", conflict())
    assert send_hook(wrapped, "stop")["decision"] == "block"
    assert "no automatic backup was made" in user_dirs.hook_log().read_text()
