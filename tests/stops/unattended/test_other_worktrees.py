"""A conversation that ended without a wrap is seen from every worktree of the clone."""

import json

import pytest

from tests import conversations as talk
from tests.stops.sessions.helpers import send_hook
from tests.support import Repo


def add_worktree(repo, name):
    repo.git("worktree", "add", "-q", "-b", name, str(repo.path.parent / name))
    return Repo(repo.path.parent / name)


def read_told(worktree):
    return worktree.json("catchup")["unattended"] or ""


@pytest.fixture
def side(repo, tmp_path):
    """A worktree in which a conversation has just ended."""
    repo.ok("wrap", "--next", "Ship it", "--commit")
    side = add_worktree(repo, "side")
    records = [talk.user("Fix the login"), *talk.edit(str(side.path / "auth.py")), talk.user("Keep the cookie")]
    Repo(tmp_path).write("talk.jsonl", talk.jsonl(*records))
    send_hook(side, "prompt", prompt="Fix the login")
    send_hook(side, "end", transcript_path=str(tmp_path / "talk.jsonl"))
    return side


def test_it_is_named_elsewhere_until_its_own_worktree_wraps(repo, side, no_git):
    assert "run `sessionloop heartbeat`" in read_told(repo)
    assert "Session A" in repo.spawn("heartbeat", env=no_git()).stdout
    assert "Keep the cookie" in read_told(side) and side.exists(".sessionloop/local/context.md")
    repo.ok("wrap", "-m", "Something else")
    told = read_told(repo)
    assert "on side" in told and "Fix the login" in told and f"sessionloop -C {side.path} catchup" in told
    side.ok("wrap", "--complete")
    assert read_told(repo) == read_told(side) == ""
    repo.git("worktree", "remove", "--force", str(side.path))
    assert read_told(repo) == ""


@pytest.mark.parametrize("is_read_first", [True, False])
def test_it_outlasts_its_worktree_and_branch(repo, side, is_read_first):
    if is_read_first:
        side.ok("heartbeat")
    repo.git("worktree", "remove", "--force", str(side.path))
    repo.git("branch", "-D", "side")
    repo.ok("heartbeat")
    other = add_worktree(repo, "other")
    for worktree in (repo, other):
        told = read_told(worktree)
        assert all(part in told for part in ("which is gone", "Keep the cookie", "Files: auth.py", "Git: side at"))
    other.ok("wrap", "-m", "Seen")
    assert read_told(other) == ""
    assert "Keep the cookie" in json.dumps(send_hook(repo, "start", session_id="s2"))


def test_it_is_forgotten_after_thirty_days(repo, side, at):
    side.ok("heartbeat")
    at("2099-01-01T00:00:00Z")
    assert read_told(repo) == ""


def test_it_outlasts_git_clean(side):
    side.ok("heartbeat")
    side.git("clean", "-qfdx")
    assert "Keep the cookie" in read_told(side)


def test_a_marker_in_the_worktrees_own_folder_is_read(repo, tmp_path):
    Repo(tmp_path).write("talk.jsonl", talk.claude("park it"))
    marker = {"state": "pending", "transcript": str(tmp_path / "talk.jsonl"), "ended": "2098-01-01T00:00:00+00:00"}
    repo.write(".sessionloop/local/.gitignore", "*\n")
    repo.write(".sessionloop/local/deferred/s1.json", json.dumps({**marker, "tries": 0, "version": None}))
    repo.write(".sessionloop/local/deferred/torn.json", '{"state": "pen')
    assert len(repo.json("heartbeat")["events"]) == 1 and repo.json("heartbeat")["events"] == []
    assert "park it" in read_told(repo)
