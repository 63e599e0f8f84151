"""Branches and pull requests, for the tests of the layouts and the board."""

from contextlib import contextmanager

import pytest

from sessionloop.repo.git import settings

PENDING = ".sessionloop/pending"
WAYS_TO_MERGE = ("merge", "squash", "rebase")


def start(repo, branch, base="main"):
    repo.git("switch", "-qc", branch, base)


def work_on(repo, branch, *notes, base="main", file=None):
    """A new branch with a commit of code and a committed wrap."""
    start(repo, branch, base)
    repo.commit(f"Work on {branch}", {file or f"code{len(repo.git('branch').splitlines())}.py": f"# {branch}\n"})
    repo.ok("wrap", "--commit", *notes)


@contextmanager
def recording_no_author():
    """Stops made in here are as an earlier release wrote them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(settings, "read_author", lambda repo: ("", ""))
        yield


def merge(repo, branch, way="merge"):
    """Merge into main as a forge's button would, leaving the branch as it is. Ends on main."""
    if way == "rebase":
        repo.git("switch", "-q", "--detach", branch)
        repo.git("rebase", "-q", "main")
        repo.git("switch", "-qC", "main")
        return
    repo.git("switch", "-q", "main")
    if way == "squash":
        repo.git("merge", "-q", "--squash", branch)
        repo.git("commit", "-q", "--allow-empty", "-m", f"Squash {branch}")
    else:
        repo.git("merge", "-q", "--no-ff", "--no-edit", branch)


def list_pending(repo):
    return sorted(path.relative_to(repo.path).as_posix() for path in (repo.path / PENDING).glob("2*"))


def list_loops(repo, *kinds):
    return [loop["text"] for loop in repo.json("open-loops")["loops"] if loop["kind"] in kinds]


def close_loop(repo, text):
    [id] = [loop["id"] for loop in repo.json("open-loops")["loops"] if loop["text"] == text]
    repo.ok("open-loops", "--close", id)


def read_answers(repo):
    """All that must not depend on a collect."""
    answer = repo.json("catchup")
    decisions = [(entry["title"], entry["status"], entry["hash"]) for entry in repo.json("decisions")["decisions"]]
    return [answer[key] for key in ("task", "next", "blockers", "threads", "journal")], decisions
