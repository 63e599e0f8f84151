"""Hooks belong to the conversation's repo, wherever its shell has gone."""

import json
import shutil

import pytest

from sessionloop.base.core import user_dirs
from sessionloop.frontends.triggers.agent import own_repo
from tests.support import Repo, fake_github_token

PLACES = ("submodule", "nested", "sibling", "no repo", "removed")


@pytest.fixture(params=["variable", "start"])
def fire(request, repo, monkeypatch):
    """A conversation that began in `repo`, which is known either from the host's variable or from its start."""

    def fire_in(folder, event, **more):
        payload = json.dumps({"session_id": "s/1", "cwd": str(folder), **more})
        return repo.ok("hook", "claude", event, stdin=payload).stdout

    repo.ok("init")
    repo.commit()
    if request.param == "variable":
        monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path))
    else:
        fire_in(repo.path, "start", source="startup")
    yield fire_in
    assert not user_dirs.hook_log().exists()


def leak(repo, name):
    repo.write(name, f'token = "{fake_github_token()}"\n')


def make_repo(path):
    path.mkdir(parents=True)
    other = Repo(path)
    other.git("init", "-q")
    other.commit("Begin", {"lib.py": "1\n"})
    return other


def make_place(repo, tmp_path, kind):
    if kind == "nested":
        return make_repo(repo.path / "tools/inner").path
    if kind in ("no repo", "removed"):
        (tmp_path / "no repo").mkdir()
        return tmp_path / kind
    sibling = make_repo(tmp_path / "lib")
    if kind == "sibling":
        return sibling.path
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(sibling.path), "vendor")
    repo.commit()
    return repo.path / "vendor"


def add_worktree(repo, path):
    repo.git("worktree", "add", "-b", "side", str(path))
    return Repo(path)


@pytest.mark.parametrize("kind", PLACES)
def test_each_event_stays_with_the_repo(repo, tmp_path, fire, kind):
    place = make_place(repo, tmp_path, kind)
    repo.ok("wrap", "--next", "Run the backfill", "--goal", "All years load")
    leak(repo, "settings.py")
    assert "All years load" in fire(place, "prompt", prompt="next goal")
    assert "settings.py" in fire(place, "stop")
    fire(place, "compact")
    assert "settings.py" in repo.read("NEXT_SESSION.md")
    assert "Run the backfill" in fire(place, "start", source="compact")
    fire(place, "end", transcript_path=str(tmp_path / "talk.jsonl"))
    assert repo.exists(".git/sessionloop/deferred/s_1.json")
    assert not (place / ".sessionloop").exists()


@pytest.mark.parametrize("kind", PLACES)
@pytest.mark.parametrize("is_inside", [True, False])
def test_a_worktree_that_it_enters_is_its_own_until_it_returns(repo, tmp_path, fire, kind, is_inside):
    side = add_worktree(repo, repo.path / ".claude/worktrees/side" if is_inside else tmp_path / "side")
    place = make_place(side, tmp_path, kind)
    leak(repo, "first.py")
    leak(side, "second.py")
    if not place.is_relative_to(side.path):
        fire(side.path, "shell", tool_input={"command": "cd elsewhere"})
    answer = fire(place, "stop")
    assert ("first.py" in answer, "second.py" in answer) == (False, True)
    assert "first.py" in fire(repo.path, "stop")
    leak(repo, "third.py")
    assert "third.py" in fire(tmp_path, "stop")


def test_a_subagents_worktree_is_not_the_conversations(repo, tmp_path, fire):
    side = add_worktree(repo, tmp_path / "side")
    fire(side.path, "shell", agent_id="a1", tool_input={"command": "ls"})
    leak(repo, "settings.py")
    assert "settings.py" in fire(tmp_path, "stop")


def test_once_its_worktree_is_removed_it_is_where_the_shell_is(repo, tmp_path, fire):
    side = add_worktree(repo, tmp_path / "side")
    fire(side.path, "prompt", prompt="go")
    shutil.rmtree(side.path)
    leak(repo, "settings.py")
    assert "settings.py" in fire(repo.path, "stop")


def test_a_command_and_an_edit_are_judged_by_the_repo_that_they_are_in(repo, tmp_path, fire):
    other = make_repo(tmp_path / "shop")
    other.config("checks:\n  replicas: cat replicas\ndeploy_commands: [deploy.sh]\n")
    other.commit("Deploy", {"replicas": "3\n"})
    other.ok("trust", "--yes")
    other.ok("decide", "Money is in cents", "--affects", "lib.py")
    other.ok("wrap", "--commit")
    assert "deny" not in fire(other.path, "shell", tool_input={"command": "./deploy.sh"})
    other.write("replicas", "5\n")
    assert "deny" in fire(other.path, "shell", tool_input={"command": "./deploy.sh"})
    assert "Money is in cents" in fire(other.path, "edit", tool_input={"file_path": "lib.py"})


def test_resumed_in_another_repo_it_belongs_there(repo, tmp_path, fire, monkeypatch):
    other = make_repo(tmp_path / "shop")
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    fire(other.path, "start", source="resume")
    leak(other, "settings.py")
    assert "settings.py" in fire(repo.path, "stop")


def test_one_that_began_in_no_repo_follows_its_shell(repo, tmp_path, fire, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path))
    fire(tmp_path, "start", source="resume")
    for name in ("shop", "blog"):
        other = make_repo(tmp_path / name)
        leak(other, f"{name}.py")
        assert f"{name}.py" in fire(other.path, "stop")


def test_the_variable_of_a_host_that_started_this_one_does_not_count(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(make_repo(tmp_path / "outer").path))
    leak(repo, "settings.py")
    assert "settings.py" in repo.ok("hook", "codex", "stop", stdin="{}").stdout


def test_only_the_newest_notes_are_kept(repo, monkeypatch):
    monkeypatch.setattr(own_repo, "_MOST_NOTES", 2)
    for name in "abc":
        repo.ok("hook", "codex", "start", stdin=json.dumps({"session_id": name}))
    assert len(list((user_dirs.state_folder() / "conversations").iterdir())) == 2
