"""A force-push over someone else's commits."""

import re

import pytest

from sessionloop.repo.git import discover, objects, program
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.protocol import Push, RefUpdate
from sessionloop.safety.gates.rules import force_push
from tests.safety.gates.pushing import assert_pushed, assert_refused, push

MINE = "def fill(name):\n    return run(name)\n"
THEIRS = "def drain(name):\n    return stop(name)\n"


@pytest.fixture
def shared(hooked, teammate):
    """A pushed branch, which a teammate has checked out."""
    hooked.git("switch", "-qc", "feat")
    hooked.commit("Fill", {"fill.py": MINE})
    hooked.git("push", "-qu", "origin", "feat")
    teammate.git("fetch", "-q")
    teammate.git("switch", "-q", "feat")
    return hooked


def add_theirs(shared, teammate, *changes, fetch=True):
    for files in changes:
        for name, content in files.items():
            teammate.write(name, content)
        teammate.git("add", "-A")
        teammate.git("commit", "-qm", "Drain", "--author", "Mate <mate@example.org>", "--date", "2020-01-01T00:00")
    teammate.git("push", "-q")
    if fetch:
        shared.git("fetch", "-q")


def force(repo):
    return push(repo, "-q", "--force", "origin", "HEAD")


def assert_silent(result):
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "files",
    [{"drain.py": THEIRS}, {"fill.py": MINE + THEIRS}, {"fill.py": "def fill(name):\n"}, {"logo.png": b"\0\1"}],
)
def test_dropping_a_teammates_commit_warns_and_the_fix_works(shared, teammate, files):
    add_theirs(shared, teammate, files)
    shared.git("commit", "-q", "--amend", "-m", "Amended")
    result = force(shared)
    assert_pushed(result, "drops 1 commit by mate@example.org from feat")
    shared.run("sh", "-c", re.search("`(git cherry-pick .*?)`", result.stderr)[1])
    assert shared.git("rev-parse", "HEAD^{tree}") == teammate.git("rev-parse", "HEAD^{tree}")


def test_the_rule_can_block(shared, teammate):
    add_theirs(shared, teammate, {"drain.py": THEIRS})
    shared.config("rules: {dropped-commits: block}\n")
    assert_refused(force(shared), "drops 1 commit")


def test_only_the_commit_that_was_not_taken_along_is_named(shared, teammate):
    add_theirs(shared, teammate, {"drain.py": THEIRS}, {"more.py": "more = 1\n"})
    shared.git("commit", "-q", "--amend", "-m", "Amended")
    shared.git("cherry-pick", "origin/feat^")
    assert_pushed(force(shared), "drops 1 commit", teammate.git("rev-parse", "HEAD")[:12])


def test_a_rebase_that_changes_their_lines_is_silent(shared, teammate):
    add_theirs(shared, teammate, {"drain.py": THEIRS})
    shared.git("merge", "-q", "origin/feat")
    shared.write("drain.py", "settled = True\n")
    shared.git("commit", "-qa", "--amend", "--no-edit")
    assert_silent(force(shared))


def test_a_squash_that_drops_only_my_own_lines_is_silent(shared, teammate):
    add_theirs(shared, teammate, {"fill.py": MINE + "draft = 1\n"}, {"fill.py": MINE + THEIRS})
    shared.git("reset", "-q", "--hard", "main")
    shared.commit("Squashed", {"fill.py": THEIRS})
    assert_silent(force(shared))


def test_dropping_my_own_commit_is_silent(shared):
    shared.git("reset", "-q", "--hard", "main")
    assert_silent(force(shared))


def test_commits_that_stay_on_another_branch_are_not_dropped(shared, teammate):
    add_theirs(shared, teammate, {"drain.py": THEIRS})
    teammate.git("push", "-q", "origin", "HEAD:theirs")
    shared.git("fetch", "-q")
    assert_silent(force(shared))


def test_a_clone_that_lacks_the_old_commit_cannot_tell(shared, teammate):
    add_theirs(shared, teammate, {"drain.py": THEIRS}, fetch=False)
    assert_pushed(force(shared), "cannot tell whether a force-push to feat drops")


def test_an_ordinary_push_starts_no_git_for_this_rule(shared, monkeypatch):
    old = shared.git("rev-parse", "HEAD")
    shared.commit("One")
    updates = [RefUpdate("refs/heads/feat", shared.commit("Two"), old)]
    project = Project(discover.find(shared.path))
    # The hook has started the reader of objects by then.
    objects.read_object(project.repo, old)
    monkeypatch.setattr(program, "start", lambda *args, **options: pytest.fail(f"started {args}"))
    assert list(force_push.check_push(project, Push(updates, [old], None, None, updates))) == []
    objects.close_readers()
