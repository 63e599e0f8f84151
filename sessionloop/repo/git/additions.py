"""Who wrote the files that some commits add or change."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sessionloop.repo.git import program, raw
from sessionloop.repo.git.discover import Repo

_MOST_COMMITS = 1000
_LABEL = "%H%n%at%n%an%n%ae%n%b"


class Written(NamedTuple):
    """One file as one commit wrote it. `address` is the author's, in lower case.

    A squash of several people's commits has no `name` or `address`.
    """

    path: str
    commit: str
    is_new: bool
    time: int
    name: str
    address: str
    blob: str


def list_written(repo: Repo, tips: Sequence[str], known: Collection[str], paths: Sequence[str]) -> list[Written]:
    """Newest first, from the commits that `tips` have and `known` lack."""
    log = [*_start_log(repo), *raw.FLAGS, "--diff-filter=AM", f"--format={_LABEL}", *tips, "--not", *known]
    return list(_parse_written(program.run(repo, *log, *program.limit_to_paths(paths))))


def find_first_writers(repo: Repo, tips: Sequence[str], path: str, pattern: bytes) -> dict[str, str]:
    """Who first added each line of a file that starts with the pattern, by what its group matches."""
    # The oldest commit comes last.
    return {key: name for key, _, name in _search_patches(repo, tips, [path], pattern) if name}


def find_first_commits(repo: Repo, commits: Sequence[str], paths: Sequence[str], pattern: bytes) -> dict[str, str]:
    """The same for some paths, giving the oldest of just these commits. They are newest first."""
    if not commits:
        return {}
    listed = "".join(f"{commit}\n" for commit in commits).encode()
    flags = ["--no-walk=unsorted", "--no-renames", "--stdin"]
    return {key: commit for key, commit, _ in _search_patches(repo, flags, paths, pattern, stdin=listed)}


def _search_patches(
    repo: Repo, revisions: Sequence[str], paths: Sequence[str], pattern: bytes, stdin: bytes | None = None
) -> Iterator[tuple[str, str, str]]:
    """For each line with the pattern after its `+`: what the group matches, the commit, and its author's name."""
    log = [*_start_log(repo), *program.DIFF_FLAGS, "-p", "-U0", f"--format=%x00{_LABEL}%x00", *revisions]
    output = program.run(repo, *log, *program.limit_to_paths(paths), stdin=stdin)
    # A patch may have a NUL too, but none of its lines starts with one.
    fields = re.split(rb"(?m)^\0([^\0]*)\0", output)
    for label, patch in zip(fields[1::2], fields[2::2], strict=True):
        commit, _, name, _ = _parse_label(label.decode(errors="replace"))
        for key in re.findall(rb"\n\+" + pattern, patch):
            yield key.decode(errors="replace"), commit, name


def _start_log(repo: Repo) -> list[str]:
    """The first commit of a shallow clone seems to add every file, and is left out."""
    return ["log", "--full-history", "--no-merges", f"--min-parents={int(repo.is_shallow)}", f"-n{_MOST_COMMITS}"]


def _parse_written(output: bytes) -> Iterator[Written]:
    for change in raw.parse_changes(output):
        commit, time, name, address = _parse_label(change.label)
        yield Written(change.path, commit, not change.before, time, name, address, change.after or "")


def _parse_label(label: str) -> tuple[str, int, str, str]:
    commit, time, name, address, body = f"{label}\n\n\n".split("\n", 4)
    # Whoever runs `git merge --squash` is the author of the result. Git's message for it lists the real ones.
    if body.startswith("commit ") and (real := set(re.findall(r"(?m)^Author: (.*) <(.*)>", body))):
        name, address = min(real) if len(dict(real)) == 1 else ("", "")
    return commit, int(time), name, address.lower()
