"""The commits that changed a file or a folder, through its renames."""

import os
import posixpath
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import program, raw
from sessionloop.repo.git.discover import Repo

_LOG = ("log", "--no-merges", "--format=%H %ct %at %ae %an%n%s", *raw.FLAGS)
_MOST_NAMES_IN_A_COMMAND = 50
_MOST_RENAMES_IN_A_ROW = 100


class PathCommit(NamedTuple):
    """`author` is an address in lower case. `time` is when it was committed, and `written` when it was first."""

    id: str
    time: int
    written: int
    author: str
    name: str
    subject: str


class PathHistory(NamedTuple):
    """`commits` are newest first. `former_names` has the time at which each was left.

    `files` are those that the commits changed, under any name. Unless it `is_whole`, some rename went unseen.
    """

    commits: list[PathCommit]
    files: set[str]
    former_names: dict[str, int]
    is_whole: bool = True


def is_within(path: str, names: Collection[str]) -> bool:
    """Whether a path is one of the names, or lies in a folder that is. An empty name is the root."""
    while path not in names:
        if not path:
            return False
        path = path.rpartition("/")[0]
    return True


def follow_path(repo: Repo, path: str, staged_from: Iterable[str] = ()) -> PathHistory:
    """`git log --follow` takes no folder, and compares whole trees. This looks for renames only among adds."""
    commits: dict[str, PathCommit] = {}
    history = PathHistory([], set(), dict.fromkeys(staged_from, 2**62))
    tips = ["HEAD"]
    names = {path, *history.former_names}
    for _ in range(_MOST_RENAMES_IN_A_ROW):
        changes = _list_changes(repo, tips, names)
        labels = dict.fromkeys(change.label for change in changes)
        commits |= {commit.id: commit for commit in map(_parse_label, labels)}
        history.files.update(change.path for change in changes)
        try:
            renames = _find_renames_into(repo, changes, names)
        except Failure:
            # A partial clone lacks the blobs that would be compared.
            break
        if not renames:
            return history._replace(commits=_sort_commits(commits.values()))
        for old_name, commit in renames.items():
            history.former_names.setdefault(old_name, commit.time)
        tips = [f"{commit.id}^" for commit in set(renames.values())]
        names = set(renames)
    return history._replace(commits=_sort_commits(commits.values()), is_whole=False)


def is_in_head(repo: Repo, path: str) -> bool:
    return bool(program.run(repo, "ls-tree", "--name-only", "HEAD", *program.limit_to_paths([path])))


def list_files_named(repo: Repo, name: str) -> list[str]:
    paths = program.split_fields(program.run(repo, "ls-files", "-z"))
    return [path for path in paths if posixpath.basename(path) == name]


def list_staged_renames(repo: Repo) -> dict[str, str]:
    """The old name of each file that `git mv` has moved since the last commit, by its new one."""
    flags = ("diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", "HEAD", "--")
    fields = program.split_fields(program.run(repo, *flags))
    return dict(zip(fields[2::3], fields[1::3], strict=True))


def list_added_blobs(repo: Repo, pattern: str) -> dict[str, str]:
    """Each file that HEAD's history has had under a name like this, with the blob that it began with."""
    output = program.run(repo, *_LOG, "--full-history", "--diff-filter=A", "HEAD", "--", f":(glob){pattern}")
    return {change.path: change.after for change in raw.parse_changes(output) if change.after}


def _list_changes(repo: Repo, tips: list[str], names: set[str]) -> list[raw.RawChange]:
    asked = sorted(names)
    if len(asked) > _MOST_NAMES_IN_A_COMMAND:
        asked = [posixpath.commonpath(asked)]
    pathspecs = program.limit_to_paths([name for name in asked if name])
    revisions = "".join(f"{tip}\n" for tip in tips).encode()
    output = program.run(repo, *_LOG, "--root", "--stdin", *pathspecs, stdin=revisions)
    return [change for change in raw.parse_changes(output) if is_within(change.path, names)]


def _find_renames_into(repo: Repo, changes: list[raw.RawChange], names: set[str]) -> dict[str, PathCommit]:
    """The commit that brought each file in from elsewhere, by the name that it had there."""
    adding = {commit.id: commit for commit in map(_parse_label, {add.label for add in changes if not add.before})}
    if not adding or "" in names:
        return {}
    flags = ("diff-tree", "--stdin", "-r", "-M", "-l5000", "--diff-filter=R", "--name-status", "-z")
    fields = iter(program.split_fields(program.run(repo, *flags, stdin=os.fsencode("\n".join(adding) + "\n"))))
    renames = {}
    commit = ""
    for field in fields:
        if field in adding:
            commit = field
            continue
        old_name, new_name = next(fields), next(fields)
        if is_within(new_name, names) and not is_within(old_name, names):
            renames[old_name] = adding[commit]
    return renames


def _parse_label(label: str) -> PathCommit:
    facts, _, subject = label.partition("\n")
    id, time, written, author, name = f"{facts}  ".split(" ", 4)
    return PathCommit(id, int(time), int(written), author.lower(), name.strip(), subject.strip())


def _sort_commits(commits: Iterable[PathCommit]) -> list[PathCommit]:
    """Those of one second stay in git's order."""
    return sorted(commits, key=lambda commit: -commit.time)


def was_added_by_a_merge(repo: Repo, tip: str, path: str) -> bool:
    """Whether the file came to this line of commits from another."""
    log = ["log", "-n1", "--first-parent", "--format=%P", tip, *program.limit_to_paths([path])]
    return " " in (program.ask(repo, *log) or "")
