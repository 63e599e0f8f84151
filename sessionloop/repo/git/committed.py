"""What git has of some files: in one commit, or on any branch."""

from collections.abc import Sequence

from sessionloop.repo.git import diffs, jujutsu, program, raw
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.objects import TreeEntry


def list_tree_entries(repo: Repo, commit: str | None, paths: Sequence[str]) -> dict[str, TreeEntry]:
    """Those of the paths that are files or links in the commit."""
    if commit is None or not paths:
        return {}
    wanted = set(paths)
    entries = {}
    for row in program.split_fields(program.run(repo, "ls-tree", "-r", "-z", commit, *diffs.narrow_to(paths))):
        facts, path = row.split("\t", 1)
        mode, kind, blob = facts.split()
        if kind == "blob" and path in wanted:
            entries[path] = TreeEntry(int(mode, 8), blob)
    return entries


def read_as_checked_out(repo: Repo, path: str, blob: str) -> bytes:
    """The bytes that a checkout would write for the blob, with this path's line ends and filters."""
    return program.run(repo, "cat-file", "--filters", f"--path={path}", blob)


def list_later_blobs(
    repo: Repo, head: str | None, since: str | None, paths: Sequence[str], *, on_any_branch: bool
) -> dict[str, list[str]]:
    """By path, the blobs that commits after `since` gave it, oldest first. A deletion adds no blob.

    The commits are those of `head`, and with `on_any_branch` those of every local and remote branch too,
    and of jj's other changes.
    """
    tips = []
    if head:
        tips.append(head)
    if on_any_branch:
        tips += ["--branches", "--remotes"]
    if not tips or not paths:
        return {}
    if on_any_branch:
        tips += jujutsu.list_other_heads(repo) or ()
    if since:
        tips.append(f"^{since}")
    log = ["log", *raw.FLAGS, "-c", "--root", "--full-history", "--reverse", "--format=%H"]
    blobs: dict[str, list[str]] = {}
    for change in raw.parse_changes(program.run(repo, *log, *tips, *diffs.narrow_to(paths))):
        versions = blobs.setdefault(change.path, [])
        if change.after:
            versions.append(change.after)
    return blobs
