"""A repo that git shares with the real jj."""

import os
import shlex

import pytest

from tests.support import HANDOFF, JOURNAL, fake_github_token, tool

pytestmark = pytest.mark.tools
LAYOUTS = ["root", "team", "private"]
PARSER = "def parse(line):\n    return line.split(';')\n"


def jj(repo, *words):
    result = repo.run("jj", *words)
    assert result.exit_code == 0, result.output
    return result.stdout.strip()


def describe(repo, revisions, template="change_id"):
    return jj(repo, "log", "--no-graph", "-r", revisions, "-T", template)


@pytest.fixture
def shared(repo, remote, tmp_path, monkeypatch):
    """jj needs a newer git than some systems have."""
    (tmp_path / "bin").mkdir()
    for name in ("jj", "git"):
        (tmp_path / "bin" / name).symlink_to(tool(name))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("JJ_CONFIG", raising=False)
    monkeypatch.setenv("JJ_USER", "Test Writer")
    monkeypatch.setenv("JJ_EMAIL", "writer@example.invalid")
    jj(repo, "git", "init", "--colocate")
    jj(repo, "bookmark", "track", "main", "--remote=origin")
    repo.write("lib.py", "x = 1\n")
    jj(repo, "commit", "-m", "Add a library")
    assert repo.git("branch", "--show-current") == ""
    return repo


def set_up(repo, layout):
    repo.ok("init", f"--{layout}")
    jj(repo, "commit", "-m", "Set up")
    jj(repo, "bookmark", "set", "main", "-r", "@-")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_ordinary_day_raises_no_alarm(shared, layout):
    set_up(shared, layout)
    shared.write("parser.py", PARSER)
    wrapped = shared.ok("wrap", "--next", "Test the parser")
    assert "detached HEAD" not in wrapped.output and "git switch" not in wrapped.output
    for step in ("describe -m Parse", "new", "describe @- -m Parser", "edit @-", "new", "rebase -b @ -d main"):
        jj(shared, *step.split())
        assert shared.json("catchup")["next"] == ["Test the parser"], step
        shared.ok("drift")


def test_only_a_colocated_repo_excuses_a_detached_head(shared):
    shared.write("lib.py", "x = 2\n")
    assert shared.json("gate")["findings"] == []
    shared.write(".jj/repo/store/git_target", "git")
    assert shared.rules() == {"detached-head"}


def test_the_other_rules_still_hold(shared):
    shared.config("dirty: refuse\n")
    shared.write("lib.py", fake_github_token() + "\n")
    assert shared.rules() == {"dirty", "secret"}


def test_init_and_doctor_say_that_jj_pushes_past_the_hook(shared, remote):
    warning = "`jj git push` runs no git hook"
    assert warning in shared.ok("init").output and warning in shared.ok("doctor").stdout
    shared.write("token.txt", fake_github_token() + "\n")
    jj(shared, "commit", "-m", "Leak")
    jj(shared, "bookmark", "set", "main", "-r", "@-")
    assert shared.rules() == {"secret"}
    assert "token.txt" in shared.run("git", "push", "origin", "main").output
    assert "token.txt" not in remote.git("ls-tree", "main")
    jj(shared, "git", "push")
    assert "token.txt" in remote.git("ls-tree", "main")


def test_a_plain_repo_hears_nothing_of_jj(repo):
    assert "jj " not in repo.ok("init").output + repo.ok("doctor").output


@pytest.mark.parametrize("layout", ["root", "team"])
def test_a_commit_of_ours_goes_below_the_working_copy(shared, layout):
    set_up(shared, layout)
    shared.write("parser.py", PARSER)
    jj(shared, "describe", "-m", "Parse")
    jj(shared, "bookmark", "create", "parser")
    change = describe(shared, "@")
    commit = shared.json("wrap", "-m", "Half done", "--commit")["commit"]
    assert describe(shared, "@-", "commit_id ++ ' ' ++ description") == f"{commit} Wrap: Half done"
    assert describe(shared, "@") == describe(shared, "parser") == change
    assert describe(shared, "@", "description") == "Parse"
    assert jj(shared, "diff", "--name-only") == "parser.py"
    shared.ok("drift")


def test_stops_are_collected_once_the_trunks_bookmark_has_them(shared):
    set_up(shared, "team")
    shared.ok("wrap", "-m", "Half done", "--commit")
    assert "`jj new main`" in shared.sessionloop("collect", "--commit").stderr
    jj(shared, "bookmark", "set", "main", "-r", "@-")
    shared.ok("collect", "--commit")
    assert describe(shared, "@-", "description") == "Collect 1 pending file"
    assert jj(shared, "diff", "--name-only") == "" and "Half done" in shared.read(JOURNAL)


def test_work_in_another_change_is_not_lost_until_that_is_abandoned(shared):
    set_up(shared, "private")
    shared.write("parser.py", PARSER)
    shared.ok("wrap", "--next", "Test the parser")
    change = describe(shared, "@")
    jj(shared, "new", "main")
    shared.ok("drift")
    jj(shared, "abandon", change)
    assert shared.sessionloop("drift").exit_code == 1
    shared.ok("restore")
    assert shared.read("parser.py") == PARSER


def test_the_way_back_to_committed_work_is_a_jj_command(shared):
    set_up(shared, "private")
    shared.write("parser.py", PARSER)
    jj(shared, "commit", "-m", "Parse")
    shared.ok("wrap", "--next", "Test the parser")
    jj(shared, "new", "main")
    [advice] = [part for part in shared.sessionloop("drift").stdout.split("`") if part.startswith("jj ")][:1]
    jj(shared, *shlex.split(advice)[1:])
    assert shared.read("parser.py") == PARSER
    shared.ok("drift")


def test_bookmarks_are_not_said_to_match_their_remotes(shared):
    shared.ok("wrap")
    said = shared.ok("drift", "--fetch").stdout
    assert "bookmarks were not compared" in said and "the world matches" not in said


def test_notes_that_jj_cannot_merge_are_announced(shared):
    set_up(shared, "root")
    base = describe(shared, "main")
    shared.ok("wrap", "--task", "Hotfix", "--complete", "--commit")
    jj(shared, "bookmark", "set", "main", "-r", "@-")
    jj(shared, "new", base)
    shared.ok("wrap", "--next", "Finish it", "--commit")
    [notice] = shared.json("catchup")["notices"]
    assert "jj runs no merge driver" in notice["message"]
    jj(shared, "rebase", "-d", "main")
    assert HANDOFF in jj(shared, "resolve", "--list")


def test_checks_run_on_jjs_commits_and_not_on_a_strangers(shared, remote, tmp_path):
    shared.config("checks: {count: {run: sh check.sh, expect: '3'}}\n")
    shared.write("check.sh", "echo 3\n")
    set_up(shared, "root")
    jj(shared, "git", "push")
    shared.ok("trust", "--yes")
    shared.write("check.sh", "echo 3 # mine\n")
    jj(shared, "status")
    assert shared.verdicts()["count"] == "matched"
    jj(shared, "commit", "-m", "Mine")
    assert shared.verdicts()["count"] == "matched"

    stranger = remote.clone(tmp_path / "stranger")
    theirs = stranger.commit("Tidy", {"check.sh": "touch ran; echo 3\n"})
    jj(shared, "git", "remote", "add", "fork", str(stranger.path))
    jj(shared, "git", "fetch", "--remote", "fork")
    for step in (
        f"edit {theirs} --ignore-immutable",
        f"new main {theirs}",
        f"new {theirs}",
        "commit -m More",
        f"describe {theirs} -m Reworded --ignore-immutable",
    ):
        jj(shared, *step.split())
        assert shared.verdicts()["count"] == "skipped", step
    assert not shared.exists("ran")
