"""The open steps of a deleted branch."""

import time

import pytest

from sessionloop.records.backups.deleted_lines import list_deleted_lines, note_gone
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project
from tests.reports.overview.helpers import list_loops
from tests.support import Repo

STEP = "Patch the retry limit"
ROW = f"{STEP} (deleted branch fix)"
WORK = {"retry.py": "def retry(job):\n    return run(job, times=3)\n"}


@pytest.fixture(params=["root", "team", "private"])
def repo(repo, request):
    repo.ok("init", *([] if request.param == "root" else [f"--{request.param}"]))
    repo.git("config", "core.hooksPath", "no-hooks")
    repo.commit("Set up")
    return repo


@pytest.fixture
def later(monkeypatch):
    """Moves git's clock on, since its logs count whole seconds."""
    return lambda: monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 60} +0000")


def list_abandoned(repo):
    return [loop["text"] for loop in list_loops(repo) if loop["kind"] == "abandoned"]


def close(repo, words, *options):
    repo.ok(
        "open-loops", "--close", next(loop["id"] for loop in list_loops(repo) if words in loop["text"]), *options
    )


def work_on_fix(repo, *options, files=WORK):
    repo.git("switch", "-qc", "fix")
    if files:
        repo.commit("Retry", files)
    repo.ok("wrap", "--next", STEP, "--commit", *options)
    repo.git("switch", "-q", "main")


def add_worktree(repo, name, *options):
    repo.git("worktree", "add", "-q", str(repo.path.parent / name), *options)
    return Repo(repo.path.parent / name)


def remove(repo, worktree):
    repo.git("worktree", "remove", "--force", str(worktree.path))


@pytest.mark.parametrize("files", [WORK, None])
def test_steps_stay_until_they_are_closed(repo, files):
    work_on_fix(repo, "--blocker", "No key", files=files)
    assert list_abandoned(repo) == []
    repo.git("branch", "-D", "fix")
    repo.ok("wrap", "--next", "Something else")
    close(repo, "No key", "--dry-run")
    assert list_abandoned(repo) == ["Blocked: No key (deleted branch fix)", ROW]
    close(repo, "No key")
    assert list_abandoned(repo) == [ROW]


def test_steps_go_after_30_days(repo, at):
    work_on_fix(repo)
    repo.git("branch", "-D", "fix")
    at("2040-01-01T00:00:00Z")
    project = Project(discover.find(repo.path))
    note_gone(project, list_deleted_lines(project)[0])
    at("2040-01-30T00:00:00Z")
    assert list_abandoned(repo) == [ROW]
    at("2040-02-01T00:00:00Z")
    assert list_abandoned(repo) == []


def test_a_removed_worktree_with_no_commits_and_a_name_that_is_used_again(repo, later):
    worktree = add_worktree(repo, "tree", "-b", "fix")
    worktree.ok("wrap", "--next", STEP)
    remove(repo, worktree)
    repo.git("branch", "-D", "fix")
    assert list_abandoned(repo) == [ROW]
    later()
    repo.git("switch", "-qc", "fix")
    repo.commit("Other work", WORK)
    repo.ok("wrap", "--next", "Another step", "--commit")
    repo.git("switch", "-q", "main")
    repo.git("merge", "fix")
    repo.git("branch", "-d", "fix")
    assert list_abandoned(repo) == [ROW]


def test_a_removed_worktree_with_no_branch(repo):
    worktree = add_worktree(repo, "tree", "--detach")
    worktree.ok("checkpoint", "--next", STEP)
    remove(repo, worktree)
    assert list_abandoned(repo) == [f"{STEP} (removed worktree tree)"]


def test_a_branch_with_no_commits_that_began_on_another(repo):
    repo.git("switch", "-qc", "develop")
    repo.commit("Retry", WORK)
    worktree = add_worktree(repo, "tree", "-b", "fix")
    worktree.ok("wrap", "--next", STEP)
    remove(repo, worktree)
    repo.git("branch", "-D", "fix")
    assert list_abandoned(repo) == [ROW]


@pytest.mark.parametrize("how", ["--ff-only", "--no-ff", "--squash"])
def test_merged_work_leaves_nothing(repo, how):
    work_on_fix(repo)
    repo.git("merge", how, "--no-edit", "fix")
    repo.commit("Merge")
    repo.git("branch", "-D", "fix")
    assert list_abandoned(repo) == []


def test_work_that_was_merged_on_a_server_leaves_nothing(repo, remote, later):
    work_on_fix(repo)
    later()
    repo.git("push", "-q", "origin", "fix:main")
    repo.git("branch", "-D", "fix")
    assert list_abandoned(repo) == []
    repo.git("pull", "-q", "origin", "main")
    assert list_abandoned(repo) == []


@pytest.mark.parametrize("in_worktree", [False, True])
def test_work_that_was_committed_after_the_stop_and_squashed_leaves_nothing(repo, in_worktree):
    place = repo
    if in_worktree:
        place = add_worktree(repo, "tree", "-b", "fix")
        place.write("retry.py", WORK["retry.py"])
    else:
        repo.git("switch", "-qc", "fix")
    place.ok("wrap", "--next", STEP)
    place.commit("Retry", WORK)
    if in_worktree:
        remove(repo, place)
    repo.git("switch", "-q", "main")
    repo.git("merge", "--squash", "fix")
    repo.commit("Squash")
    repo.git("branch", "-D", "fix")
    assert list_abandoned(repo) == []


@pytest.mark.parametrize("keep", ["branch kept fix", "branch -c fix kept", "push -q origin fix"])
def test_work_that_lives_on_leaves_nothing(repo, remote, later, keep):
    work_on_fix(repo)
    later()
    repo.git(*keep.split())
    repo.git("branch", "-D", "fix")
    assert list_abandoned(repo) == []


def test_a_renamed_branch_is_not_deleted(repo):
    work_on_fix(repo, files=None)
    repo.git("branch", "-m", "fix", "mend")
    assert list_abandoned(repo) == []


def test_a_step_that_was_closed_on_its_branch_stays_closed(repo):
    work_on_fix(repo, "--next", "Ask Ana")
    repo.git("switch", "-q", "fix")
    close(repo, "Ask Ana")
    repo.commit("Close")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-D", "fix")
    assert list_abandoned(repo) == [ROW]


def test_a_step_is_listed_once_when_its_notes_follow_a_switch(repo):
    repo.git("switch", "-qc", "fix")
    repo.ok("wrap", "--task", "Retries", "--next", STEP)
    repo.git("switch", "-q", "main")
    repo.git("branch", "-D", "fix")
    assert sum(STEP in loop["text"] for loop in list_loops(repo)) == 1
    repo.ok("wrap", "--task", "Login", "--next", "Freeze the clock")
    assert sum(STEP in loop["text"] for loop in list_loops(repo)) == 1


def test_what_the_trunk_has_finished_does_not_come_back(repo):
    repo.ok("wrap", "--next", "Load 2024", "--commit")
    repo.git("switch", "-qc", "fix")
    repo.commit("Retry", WORK)
    repo.ok("wrap", "-m", "Tried retries", "--commit")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-D", "fix")
    repo.ok("wrap", "--complete", "--commit")
    assert list_abandoned(repo) == []


def test_a_track_that_was_parked_on_the_branch_stays(repo):
    repo.git("switch", "-qc", "fix")
    repo.ok("wrap", "--task", "Export", "--next", "Write the header", "--commit")
    repo.ok("wrap", "--task", "Retries", "--next", STEP, "--commit")
    repo.git("switch", "-q", "main")
    repo.git("branch", "-D", "fix")
    assert sum("Write the header" in loop["text"] for loop in list_loops(repo)) == 1
