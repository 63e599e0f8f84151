"""A repo that git shares with Jujutsu.

There HEAD is detached at the parent of jj's working-copy change, whose files git sees as uncommitted. jj's refs
hold its abandoned commits too, and its reflog entries all read alike, so what git cannot tell is asked of jj.
"""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from sessionloop.base.core import programs, text
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import program, refs
from sessionloop.repo.git.discover import Repo

REFLOG_MESSAGE = "export from jj"
_SECONDS_TO_ANSWER = 60
_MOST_COMMITS = 200
_EVOLUTION = 'separate(" ", commit.commit_id(), commit.empty(), predecessors.map(|old| old.commit_id())) ++ "\\n"'


class Version(NamedTuple):
    """One state of a change, and the `predecessors` that jj made it from in this clone."""

    is_empty: bool
    predecessors: list[str]

    @property
    def is_made_here(self) -> bool:
        """A change begins empty. A fetched commit has no predecessor, and adds nothing if it is empty."""
        return self.is_empty or bool(self.predecessors)


def is_colocated(repo: Repo) -> bool:
    store = repo.root / ".jj/repo/store"
    with suppress(OSError, ValueError):
        return os.path.samefile(store / os.fsdecode((store / "git_target").read_bytes()), repo.git_dir)
    return False


def is_in_charge(repo: Repo) -> bool:
    """Whoever has a branch checked out is working with git."""
    return is_colocated(repo) and not refs.read_symbolic(repo, repo.git_dir / "HEAD", "HEAD", may_start_git=True)


def may_run(repo: Repo) -> bool:
    """A commit can bring a `.jj` folder, with a config that names programs. It cannot bring jj's refs."""
    return is_in_charge(repo) and bool(program.ask(repo, "for-each-ref", "--count=1", "refs/jj"))


def list_other_heads(repo: Repo) -> list[str] | None:
    """The tips of the changes that are not abandoned, apart from the working copy. None if jj cannot be asked."""
    heads = f"latest(visible_heads() ~ @, {_MOST_COMMITS})"
    return _ask(repo, "log", "-r", heads, "-T", 'commit_id ++ "\\n"')


def list_working_copy(repo: Repo) -> list[str]:
    """Its commit, if jj tells. After `jj edit` it may be somebody else's, and HEAD has only its first parent."""
    return _ask(repo, "log", "-r", "@", "-T", "commit_id") or []


def read_versions(repo: Repo, commits: Collection[str]) -> dict[str, Version]:
    """By id: the commits, their ancestors off the trunk, and all earlier states of those, as far as jj tells."""
    if not commits:
        return {}
    named = "|".join(f"present({commit})" for commit in list(commits)[:_MOST_COMMITS])
    wanted = f"{named} | (ancestors({named}, {_MOST_COMMITS}) ~ ::trunk())"
    rows = map(str.split, _ask(repo, "evolog", "-r", wanted, "-T", _EVOLUTION) or ())
    return {id: Version(is_empty == "true", predecessors) for id, is_empty, *predecessors in rows}


def commit_only(repo: Repo, paths: Sequence[str], message: str) -> None:
    """Put these files in a commit below the working-copy change, which keeps its id, description and bookmarks.

    After git's own commit, jj would leave that change behind and start another.
    """
    _run(repo, "file", "track", *(to_fileset(path) for path in paths if os.path.lexists(repo.root / path)))
    _run(repo, "split", "--insert-before", "@", f"--message={message}", *map(to_fileset, paths))


def to_fileset(path: str) -> str:
    escaped = path.replace("\\", "\\\\").replace('"', '\\"')
    return f'root:"{escaped}"'


def _ask(repo: Repo, *args: str) -> list[str] | None:
    """It takes no snapshot of the worktree, and so changes nothing."""
    if may_run(repo):
        with suppress(Failure):
            return program.split_lines(_run(repo, *args, "--no-graph", "--ignore-working-copy"))
    return None


def _run(repo: Repo, *args: str) -> str:
    from sessionloop.base.core.process import run_program

    jj = programs.find_program("jj", repo.root)
    if jj is None:
        raise Failure("could not run jj: it is not on PATH", "put it on PATH")
    environment = programs.restrict_search(program.build_clean_environment(), repo.root)
    command = [jj, *args, "--no-pager", "--color=never", "--quiet"]
    outcome = run_program(command, repo.root, environment, _SECONDS_TO_ANSWER)
    if outcome.code != 0:
        raise Failure(f"jj failed: {text.shorten(outcome.stderr, 200)}", "mend what jj reports")
    return outcome.stdout
