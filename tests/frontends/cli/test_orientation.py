"""`sessionloop` with no command."""

import re

from tests.support import Repo, fake_github_token


def list_suggested(repo):
    return re.findall(r"(?m)^  sessionloop (\S+)", repo.ok().stdout)


def test_outside_a_repo_it_shows_the_help(home):
    assert Repo(home).ok().stdout == Repo(home).ok("--help").stdout


def test_a_new_repo_is_told_how_to_begin(unborn):
    assert "no handoff yet" in unborn.ok().stdout
    assert list_suggested(unborn) == ["wrap", "init", "--help"]
    unborn.ok("init")
    assert list_suggested(unborn) == ["wrap", "--help"]


def test_it_gives_the_next_step_and_runs_no_check(repo, at, home):
    at("2026-03-02T10:00:00Z")
    repo.ok("wrap", "--task", "Old", "--next", "Go on")
    repo.ok("wrap", "--task", "New", "--next", "Rerun the backfill", "--verify", "echo >> ../runs")
    at("2026-03-05T11:00:00Z")
    before = repo.files(), repo.read("../runs")
    shown = Repo(home).ok("-C", str(repo.path)).stdout
    assert "written by Test Writer 3 days ago" in shown and "Next: Rerun the backfill" in shown
    assert "run 1 check" in shown and "Drift" not in shown
    assert list_suggested(repo) == ["catchup", "resume", "wrap", "--help"]
    assert (repo.files(), repo.read("../runs")) == before


def test_drift_comes_before_the_next_step_with_its_fix(repo):
    repo.write("app.py", "changed\n")
    repo.ok("wrap", "--next", "Rerun the backfill")
    repo.git("checkout", "app.py")
    assert re.search(r"(?s)Drift: 1 thing to look at.*`sessionloop restore`.*Next: Rerun", repo.ok().stdout)


def test_a_refused_wrap_comes_first(repo):
    repo.write(".env", f"TOKEN={fake_github_token()}")
    assert repo.sessionloop("wrap", "--next", "Rerun").exit_code == 1
    assert list_suggested(repo)[0] == "wrap" and "its notes are kept" in repo.ok().stdout


def test_it_points_to_a_handoff_on_another_branch(repo):
    repo.git("switch", "-qc", "topic")
    repo.ok("wrap", "--next", "Rerun", "--commit")
    repo.git("switch", "-q", "main")
    assert list_suggested(repo)[0] == "status"


def test_what_cannot_be_read_is_said_and_the_exit_code_is_0(repo, at):
    repo.ok("wrap")
    repo.config("checks: [\n")
    assert "config.yaml" in repo.ok().stdout
    at("yesterday")
    assert list_suggested(repo) == ["doctor", "--help"]
