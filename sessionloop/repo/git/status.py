"""The state of the worktree. The git program tells it, because libgit2 is wrong on sparse checkouts and LFS."""

import os
import stat
from collections.abc import Callable, Sequence
from pathlib import Path

from sessionloop.base.core.errors import Failure
from sessionloop.base.core.files import MEGABYTE, TEMPORARY_SUFFIX
from sessionloop.repo.git import diffs, ids, program, refs
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.snapshot import Change, Snapshot, Upstream

# What `hash_file` gives for a file that is not there.
GONE = "deleted"

_STATUS_COMMAND = (
    "status --porcelain=v2 --branch --ahead-behind -z --untracked-files=all --no-renames --ignore-submodules=none"
).split()
# What git keeps in its folder while an operation is under way. The first that exists decides.
_OPERATION_TRACES = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer/todo": "cherry-pick",
    "BISECT_LOG": "bisect",
}
# With reftable, these are refs in the table and not files.
_TRACES_IN_REFTABLE = ("CHERRY_PICK_HEAD", "REVERT_HEAD")
_LARGEST_HASHED_WHOLE = 32 * MEGABYTE
_HASH_LENGTH = 12


def take_snapshot(repo: Repo) -> Snapshot:
    return begin_snapshot(repo)()


def take_snapshot_without_git(repo: Repo) -> Snapshot:
    """For an unattended run. It knows no upstream, and in a sparse checkout no unstaged deletion."""
    from sessionloop.repo.git.libgit2 import open_library

    library = open_library(repo)
    if library is None:
        raise Failure("only the git program can read this repo, and an unattended run starts none")
    changes, submodules = library.read_status(repo.root, is_sparse=(repo.git_dir / "info/sparse-checkout").exists())
    changes = [change for change in changes if not change.path.endswith(TEMPORARY_SUFFIX)]
    # libgit2 opens no repo with reftable, so finding the operation starts no git.
    operation = find_operation(repo)
    return Snapshot(
        library.read_branch(), library.resolve("HEAD"), None, tuple(changes), operation, tuple(submodules)
    )


def begin_snapshot(repo: Repo) -> Callable[[], Snapshot]:
    """Start `git status` now, and return the function that waits for it."""
    child = program.start(repo, _STATUS_COMMAND)
    return lambda: _parse_status(repo, program.finish(child))


def begin_listing(repo: Repo, suffixes: Sequence[str]) -> Callable[[], list[str]]:
    """Start listing the tracked files with these endings, and return the function that waits for it."""
    patterns = [f"*{suffix}" for suffix in suffixes]
    child = program.start(repo, ["ls-files", "-z", "--", *patterns])
    return lambda: program.split_fields(program.finish(child))


def find_operation(repo: Repo) -> str | None:
    """The git command that is under way, such as `rebase`."""
    uses_reftable = (repo.common_dir / "reftable").is_dir()
    for trace, operation in _OPERATION_TRACES.items():
        if (repo.git_dir / trace).exists():
            return operation
        if uses_reftable and trace in _TRACES_IN_REFTABLE and refs.resolve_commit(repo, trace):
            return operation
    return None


def find_last_fetch(repo: Repo, upstream: str) -> float | None:
    """When this clone last heard from the remote: a fetch, a push, or the clone itself."""
    remote = upstream.split("/")[0]
    traces = ("FETCH_HEAD", f"logs/refs/remotes/{upstream}", f"logs/refs/remotes/{remote}/HEAD")
    paths = [folder / trace for folder in (repo.git_dir, repo.common_dir) for trace in traces]
    # A fetch that fails leaves FETCH_HEAD new and empty.
    times = [path.stat().st_mtime for path in paths if path.is_file() and path.stat().st_size]
    return max(times, default=None)


def hash_file(path: Path | str, id_length: int = 40) -> str:
    """The start of the id that git would give this file, so that it can be looked for in commits."""
    try:
        facts = os.lstat(path)
        if not stat.S_ISREG(facts.st_mode) and not stat.S_ISLNK(facts.st_mode):
            return "folder"
        size, content = _read_for_hashing(path, facts)
    except (FileNotFoundError, NotADirectoryError):
        return GONE
    except (OSError, ValueError):
        return "unreadable"
    return ids.hash_object("blob", size, content, id_length)[:_HASH_LENGTH]


def _read_for_hashing(path: Path | str, facts: os.stat_result) -> tuple[int, bytes]:
    """The size and content of a file or link. A very large file is known by its size and its first megabyte."""
    if stat.S_ISLNK(facts.st_mode):
        target = os.fsencode(os.readlink(path))
        return len(target), target
    with open(path, "rb") as file:
        if facts.st_size > _LARGEST_HASHED_WHOLE:
            return facts.st_size, file.read(MEGABYTE)
        content = file.read(facts.st_size)
    return len(content), content


def is_hashed_whole(path: Path) -> bool:
    return not os.path.lexists(path) or path.lstat().st_size <= _LARGEST_HASHED_WHOLE


def _parse_status(repo: Repo, output: bytes) -> Snapshot:
    """Read the records of "Porcelain Format Version 2" in git-status(1)."""
    headers: dict[str, str] = {}
    changes: dict[str, Change] = {}
    submodules = []
    for record in program.split_fields(output):
        kind, _, details = record.partition(" ")
        if kind == "?":
            # After `git rm --cached`, a path is listed as deleted and then as untracked.
            if details not in changes and not details.endswith(TEMPORARY_SUFFIX):
                changes[details] = Change(details, "??")
        elif kind == "#":
            name, _, value = details.partition(" ")
            headers[name] = value
        elif change := _parse_change(kind, details):
            if kind == "1" and details[3] == "S" and details[5:7] != "..":
                submodules.append(change.path)
            if change.code != "  ":
                changes[change.path] = change
    return Snapshot(
        branch=_read_header(headers, "branch.head", absent="(detached)"),
        head=_read_header(headers, "branch.oid", absent="(initial)"),
        upstream=_parse_upstream(headers),
        changes=tuple(changes[path] for path in sorted(changes)),
        operation=find_operation(repo),
        submodules=tuple(submodules),
    )


def _parse_change(kind: str, details: str) -> Change | None:
    if kind == "1":
        return _parse_ordinary_change(details)
    if kind == "u":
        code, *_, path = details.split(" ", 9)
        return Change(path, code, unmerged=True)
    return None


def _parse_ordinary_change(details: str) -> Change:
    code, submodule_state, _, staged_mode, _, committed, staged, path = details.split(" ", 7)
    code = code.replace(".", " ")
    if submodule_state == "S..U":
        return Change(path, f"{code[0]} ")
    # The ids of a submodule are commits of another repo, and not blobs.
    if submodule_state.startswith("S"):
        return Change(path, code)
    return Change(path, code, ids.parse_id(committed), ids.parse_id(staged), staged_mode=int(staged_mode, 8))


def _read_header(headers: dict[str, str], name: str, *, absent: str) -> str | None:
    if headers[name] == absent:
        return None
    return headers[name]


def _parse_upstream(headers: dict[str, str]) -> Upstream | None:
    if "branch.upstream" not in headers:
        return None
    name = headers["branch.upstream"]
    if "branch.ab" not in headers:
        return Upstream(name)
    ahead, behind = headers["branch.ab"].split()
    return Upstream(name, int(ahead.removeprefix("+")), int(behind.removeprefix("-")))


def is_ignored(repo: Repo, path: str) -> bool:
    return program.ask(repo, "check-ignore", "-q", "--", path) is not None


def list_tracked(repo: Repo, paths: Sequence[str]) -> list[str]:
    """Those of the paths that git tracks, and for a long list others too."""
    return program.split_fields(program.run(repo, "ls-files", "-z", *diffs.narrow_to(paths)))


def list_unignored(repo: Repo) -> list[str]:
    """The files that git tracks or would add. None is inside a submodule or another repo."""
    return program.split_fields(program.run(repo, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))


def list_ignored(repo: Repo) -> list[str]:
    """The ignored files in the worktree. A folder that holds nothing else stands for its files."""
    args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    return program.split_fields(program.run(repo, *args))


def list_ignored_files(repo: Repo, places: Sequence[str], *, without: Sequence[str]) -> list[str]:
    """Each ignored file that is at or below one of the places."""
    args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", *program.limit_to_paths(places)]
    return program.split_fields(program.run(repo, *args, *(f":(exclude,literal){path}" for path in without)))


def find_ignore_rule(repo: Repo, path: str) -> str:
    """The place of the line that makes git ignore a path, as in `.gitignore:3`."""
    child = program.start(repo, ["check-ignore", "-v", "-z", "--stdin"], has_input=True)
    fields = program.split_fields(program.finish(child, os.fsencode(f"./{path}\0"), ok=(0, 1)))
    return ":".join(fields[:2])


def may_have_stashes(repo: Repo) -> bool:
    """Most repos have none, and this tells without starting git."""
    return any((repo.common_dir / trace).exists() for trace in ("logs/refs/stash", "reftable"))


def list_stashes(repo: Repo) -> list[tuple[str, str, str]]:
    """Each stash as its name, commit and message."""
    reflog = program.ask(repo, "log", "-g", "--format=%H %gs", "refs/stash", "--")
    stashes = []
    for number, line in enumerate(program.split_lines(reflog)):
        commit, _, message = line.partition(" ")
        stashes.append((f"stash@{{{number}}}", commit, message))
    return stashes
