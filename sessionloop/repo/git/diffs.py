"""What changed between commits. The git program tells it many times faster than libgit2."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.repo.git import ids, objects, program, quoting, raw, refs
from sessionloop.repo.git.discover import Repo

PATCH_FLAGS = ("-p", "-U0", "--no-renames", *program.DIFF_FLAGS)
_MOST_PATHSPECS = 200
_FILE_HEADER = b"diff --git "


class PathVersion(NamedTuple):
    """A path as one commit left it. `blob` is None if the commit deleted it."""

    path: str
    blob: str | None


class BlobChange(NamedTuple):
    """A path's blob before and after; None where the path is absent."""

    old: str | None
    new: str | None


def compare_commits(repo: Repo, old: str, new: str) -> dict[str, BlobChange]:
    """The paths that differ between two commits."""
    output = objects.run_once(repo, (old, new), "diff-tree", "-r", *raw.FLAGS, old, new, "--")
    changes = {}
    for change in raw.parse_changes(output):
        old_blob = None
        if change.before:
            [old_blob] = change.before
        changes[change.path] = BlobChange(old_blob, change.after)
    return changes


def list_changed(repo: Repo, old: str, new: str) -> dict[str, str | None]:
    """The paths that differ between two commits, each with its blob in `new`."""
    return {path: change.new for path, change in compare_commits(repo, old, new).items()}


def list_renames(repo: Repo, old: str, new: str) -> dict[str, str]:
    """The new path of each file that was renamed between two commits, by its old one."""
    output = program.run(repo, "diff-tree", "-r", "-z", "-M", "--name-status", "--diff-filter=R", old, new, "--")
    fields = program.split_fields(output)
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def list_versions(
    repo: Repo, tip: str, since: str | None, paths: Sequence[str], most: int = -1
) -> list[PathVersion]:
    """Every version that the commits after `since` gave to these paths, newest first."""
    log = ["log", *raw.FLAGS, "-c", "--root", "--full-history", f"--max-count={most}", "--format=%H"]
    output = program.run(repo, *log, refs.format_range(since, tip), *narrow_to(paths))
    wanted = set(paths)
    return [PathVersion(change.path, change.after) for change in raw.parse_changes(output) if change.path in wanted]


def list_written_along_with(repo: Repo, since: str, tip: str, paths: Sequence[str]) -> list[tuple[str, str]]:
    """Each path and blob that was written by a commit which changed one of these paths."""
    log = ["log", *raw.FLAGS, "--no-merges", "--full-history", "--full-diff", "--format=%H", f"{since}..{tip}"]
    changes = raw.parse_changes(program.run(repo, *log, *narrow_to(paths)))
    return [(change.path, change.after) for change in changes if change.after]


def list_recent_blobs(repo: Repo, tips: Sequence[str], most: int) -> dict[str, set[str | None]]:
    """By path, the blobs that the newest commits gave it. None stands for a deletion."""
    output = program.run(repo, "log", *raw.FLAGS, f"-n{most}", "--format=%H", *tips, "--")
    blobs: dict[str, set[str | None]] = {}
    for change in raw.parse_changes(output):
        blobs.setdefault(change.path, set()).add(change.after)
    return blobs


def list_recent_deletions(repo: Repo, tip: str, most: int) -> dict[str, int]:
    """The paths that the newest commits deleted, each with the last time at which one did."""
    changes = raw.parse_changes(program.run(repo, "log", *raw.FLAGS, f"-n{most}", "--format=%ct", tip, "--"))
    return {change.path: int(change.label) for change in reversed(list(changes)) if change.after is None}


def has_removed_lines(repo: Repo, old: str, new: str, paths: Sequence[str]) -> bool:
    output = program.run(repo, "diff-tree", "-r", "-z", "--numstat", "--no-renames", old, new, *narrow_to(paths))
    # A row is the lines added, the lines removed and the path, with tabs between them.
    return any(row.split("\t")[1] != "0" for row in program.split_fields(output))


def diff_lines(repo: Repo, old: str, new: str, paths: Sequence[str]) -> dict[str, set[bytes]]:
    """By path, the lines added (`+...`) and removed (`-...`) from one commit to another."""
    return _read_changed_lines(repo, "diff-tree", "-r", old, new, *narrow_to(paths))


def diff_lines_of_each_commit(repo: Repo, old: str, new: str, paths: Sequence[str]) -> dict[str, set[bytes]]:
    """`diff_lines` of every commit in between, so that lines which were changed again later count too."""
    return _read_changed_lines(repo, "log", "--format=", "--full-history", f"{old}..{new}", *narrow_to(paths))


def parse_header_path(header: bytes) -> str:
    """The path of a file in a patch that was made with --no-prefix and --no-renames."""
    first_line = header.split(b"\n", 1)[0]
    if first_line.startswith(_FILE_HEADER):
        # The path stands there twice, and may hold spaces.
        path_twice = first_line.removeprefix(_FILE_HEADER)
        path = path_twice[len(path_twice) // 2 + 1 :]
    else:
        # A merge has `diff --combined PATH`.
        path = first_line.split(b" ", 2)[2]
    return quoting.unquote(os.fsdecode(path))


def squeeze_spaces(line: bytes) -> bytes:
    return b" ".join(line.split())


def empty_tree_id(like: str) -> str:
    """The id of the tree with no files, in the hash that the id `like` is written in."""
    return ids.hash_object("tree", 0, b"", len(like))


def narrow_to(paths: Sequence[str]) -> list[str]:
    """With too many paths for a command line, git is asked about every path."""
    if len(paths) > _MOST_PATHSPECS:
        return ["--"]
    return program.limit_to_paths(paths)


def _read_changed_lines(repo: Repo, command: str, *args: str) -> dict[str, set[bytes]]:
    return parse_changed_lines(program.run(repo, *program.SMALL_FILES, command, *PATCH_FLAGS, *args))


def parse_changed_lines(patch: bytes) -> dict[str, set[bytes]]:
    lines_by_path: dict[str, set[bytes]] = {}
    for file_patch in (b"\n" + patch).split(b"\n" + _FILE_HEADER)[1:]:
        header, _, hunks = file_patch.partition(b"\n@@")
        lines = lines_by_path.setdefault(parse_header_path(_FILE_HEADER + header), set())
        for line in hunks.split(b"\n")[1:]:
            sign, content = line[:1], line[1:]
            if sign in (b"+", b"-") and content.strip():
                lines.add(sign + squeeze_spaces(content))
    return lines_by_path
