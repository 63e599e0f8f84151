"""Asking the git program where refs point, and where lines of history meet.

A function named `begin_…` starts git at once and returns the function that waits for the answer.
"""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from sessionloop.repo.git import objects, program
from sessionloop.repo.git.discover import Repo

# More would make the command line too long.
_MOST_MERGE_BASE_TIPS = 500
_LONGEST_WALK = 10
# A line of `git config --get-regexp` that gives a remote's `url` or `pushurl`.
_REMOTE_URL = r"(?m)^remote\.(.+)\.\w*url (.*)"


def resolve_commit(repo: Repo, revision: str) -> str | None:
    """The id of the commit that a revision names, if this clone has it. A tag gives its commit."""
    found = objects.read_object(repo, revision + "^{commit}")
    if found is None or found.kind != "commit":
        return None
    return found.id


def resolve_commits(repo: Repo, revisions: Iterable[str]) -> dict[str, str]:
    """Those that this clone lacks are left out."""
    return {revision: commit for revision in revisions if (commit := resolve_commit(repo, revision))}


def begin_listing_tips(repo: Repo, prefixes: Iterable[str]) -> Callable[[], dict[str, str]]:
    """The tip of each ref under one of the prefixes, by its full name."""
    child = program.start(repo, ["for-each-ref", "--format=%(refname) %(objectname)", *prefixes])

    def wait() -> dict[str, str]:
        lines = program.split_lines(os.fsdecode(program.finish(child)))
        return dict(line.split(" ") for line in lines)

    return wait


def list_tips(repo: Repo, prefixes: Iterable[str]) -> dict[str, str]:
    return begin_listing_tips(repo, prefixes)()


def begin_listing_remote_tips(repo: Repo, remote: str) -> Callable[[], dict[str, str]]:
    """The tips that a remote is known to have. `remote` is its name, or a URL that may belong to a named one."""
    names = {remote}
    if "/" in remote or ":" in remote:
        settings = program.ask(repo, "config", "--get-regexp", "url$") or ""
        names |= {name for name, url in re.findall(_REMOTE_URL, settings) if url == remote}
    return begin_listing_tips(repo, [f"refs/remotes/{name}/" for name in names])


def list_upstreams(repo: Repo) -> dict[str, str]:
    """The ref that each local branch follows, by the branch's ref."""
    listing = program.ask(repo, "for-each-ref", "--format=%(refname) %(upstream)", "refs/heads")
    return dict(line.split(" ") for line in program.split_lines(listing))


def find_merge_base(repo: Repo, commit: str, others: Sequence[str]) -> str | None:
    """The newest commit that `commit` shares with any of the others."""
    if not others:
        return None
    distinct = list(dict.fromkeys(others))
    return program.ask(repo, "merge-base", commit, *distinct[:_MOST_MERGE_BASE_TIPS])


def count_straight_ahead(repo: Repo, tip: str, commit: str) -> int | None:
    """How far `tip` is from `commit`, if a few steps with no merge lead there. That takes no git of its own."""
    since, _parents = objects.read_time_and_parents(repo, commit)
    for distance in range(_LONGEST_WALK if since else 0):
        if tip == commit:
            return distance
        time, parents = objects.read_time_and_parents(repo, tip)
        if time < since or len(parents) != 1:
            break
        [tip] = parents
    return None


def is_on_a_ref(repo: Repo, commit: str) -> bool:
    return not program.ask(repo, "rev-list", "-n1", commit, "--not", "--glob=refs/*", "--")


def format_range(since: str | None, tip: str) -> str:
    """How git names the commits that `tip` has and `since` lacks."""
    if since:
        return f"{since}..{tip}"
    return tip


def read_symbolic(repo: Repo, file: Path, ref: str, *, may_start_git: bool) -> str | None:
    """The ref that a symbolic ref points to. Git keeps one in a file of its own, except with reftable."""
    if not os.path.isdir(repo.common_dir / "reftable"):
        with suppress(OSError):
            kind, _, target = os.fsdecode(file.read_bytes()).removesuffix("\n").partition(" ")
            if kind == "ref:":
                return target
    elif may_start_git:
        return program.ask(repo, "symbolic-ref", "-q", ref)
    return None


def split_branch_ref(ref: str) -> tuple[str, str]:
    """The remote, which is empty for a local branch, and the branch's name."""
    if ref.startswith("refs/heads/"):
        return "", ref.removeprefix("refs/heads/")
    remote, _, name = ref.removeprefix("refs/remotes/").partition("/")
    return remote, name


def count_unpushed(repo: Repo) -> dict[str, int]:
    """By local branch, how many of its commits no remote has. Empty in a repo without remotes."""
    if not has_remote(repo):
        return {}
    unpushed = set(program.split_lines(program.ask(repo, "rev-list", "--branches", "--not", "--remotes", "--")))
    if not unpushed:
        return {}
    counts = {}
    for ref, tip in list_tips(repo, ["refs/heads"]).items():
        if tip in unpushed:
            counts[ref.removeprefix("refs/heads/")] = count_off_remotes(repo, tip)
    return counts


def has_remote(repo: Repo) -> bool:
    return bool(program.ask(repo, "remote"))


def count_off_remotes(repo: Repo, tip: str) -> int:
    return int(program.run(repo, "rev-list", "--count", tip, "--not", "--remotes", "--"))
