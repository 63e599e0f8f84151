"""History through pygit2, which runs no program that a repo's config names."""

import os
import re
import stat
from collections.abc import Collection, Iterator
from itertools import islice, takewhile
from pathlib import Path

import pygit2
from pygit2.enums import FileMode, FileStatus, RepositoryOpenFlag, SortMode

from sessionloop.base.core.cache import recall
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.snapshot import Change, Commit
from sessionloop.repo.git.traces import LoggedMove, TracedCommit

# What pygit2 raises when a name, an object or a path is not there.
_ABSENT = (KeyError, ValueError, pygit2.GitError)
# A mode, a name and a SHA-1.
_TREE_ENTRY = rb"(?s)[^\0]++\0.{20}"
_MOST_CHANGES_KEPT = 300
# The letters of `git status --short`, for the index and for the worktree.
_STAGED_LETTERS = {
    FileStatus.INDEX_NEW: "A",
    FileStatus.INDEX_DELETED: "D",
    FileStatus.INDEX_MODIFIED | FileStatus.INDEX_TYPECHANGE: "M",
}
_UNSTAGED_LETTERS = {FileStatus.WT_DELETED: "D", FileStatus.WT_MODIFIED | FileStatus.WT_TYPECHANGE: "M"}


def open_library(repo: Repo) -> "LibraryHistory | None":
    """None where libgit2 cannot open the repo, as with SHA-256 or reftable."""
    try:
        return LibraryHistory(pygit2.Repository(str(repo.git_dir), RepositoryOpenFlag.NO_SEARCH))
    except (*_ABSENT, OSError):
        return None


class LibraryHistory:
    """`History` and `Traces` through pygit2."""

    def __init__(self, library: pygit2.Repository) -> None:
        self._library = library

    def read_branch(self) -> str | None:
        target = self._library.references["HEAD"].raw_target
        if not isinstance(target, bytes):
            return None
        return target.decode(errors="surrogateescape").removeprefix("refs/heads/")

    def resolve(self, revision: str) -> str | None:
        try:
            return str(self._library.revparse_single(revision).peel(pygit2.Commit).id)
        except _ABSENT:
            return None

    def find_merge_base(self, first: str, second: str) -> str | None:
        try:
            base = self._library.merge_base(first, second)
        except _ABSENT:
            return None
        if not base:
            return None
        return str(base)

    def list_commits(self, tip: str, since: str | None, most: int) -> list[Commit]:
        return [_summarize_commit(commit) for commit in islice(self._walk(tip, since), most)]

    def count_commits(self, tip: str, since: str) -> int:
        ahead, _behind = self._library.ahead_behind(tip, since)
        return ahead

    def read_time(self, commit: str) -> int:
        return self.list_commits(commit, None, 1)[0].time

    def find_root(self, tip: str) -> str:
        walker = self._walk(tip, None)
        walker.simplify_first_parent()
        oldest = tip
        for commit in walker:
            oldest = str(commit.id)
        return oldest

    def list_refs(self) -> dict[str, str]:
        tips = {}
        for raw_name in self._library.raw_listall_references():
            name = raw_name.decode(errors="replace")
            if not name.startswith(("refs/heads/", "refs/remotes/")):
                continue
            if tip := self.resolve(name):
                tips[name] = tip
        return tips

    def list_blobs(self, commit: str, path: str) -> dict[str, str]:
        try:
            tree = self._library.revparse_single(commit).peel(pygit2.Tree)
            if path == ".":
                return {str(entry.name): str(entry.id) for entry in tree if entry.type_str == "blob"}
            # Each folder on the way may be at the end of a long chain of deltas. Only a file's id is kept.
            return recall(
                "blob",
                tree.id.raw + path.encode(errors="surrogatepass"),
                lambda: _list_blobs_at(tree[path], path),
                lambda blobs: blobs.get(path),
                lambda id: {path: id},
                only_pooled=True,
            )
        except _ABSENT:
            return {}

    def list_changes(self, old: str, new: str) -> dict[str, str | None]:
        try:
            before, after = (self._library[commit].peel(pygit2.Tree).id.raw for commit in (old, new))
            return recall(
                "changes",
                before + after,
                lambda: dict(self._compare_trees(before, after, "")),
                _pack_changes,
                dict,
                only_pooled=True,
            )
        except _ABSENT as error:
            raise Failure(f"this clone lacks part of commit {new[:7]}", "fetch it") from error

    def read_blob(self, id: str) -> bytes | None:
        try:
            return self._library[id].read_raw()
        except _ABSENT:
            return None

    def has_object(self, id: str) -> bool:
        return id in self._library

    def is_ignored(self, path: str) -> bool:
        return self._library.path_is_ignored(path)

    def list_settings(self) -> list[tuple[str, str]]:
        return [(entry.name, entry.value or "") for entry in self._library.config]

    def read_status(self, root: Path, *, is_sparse: bool) -> tuple[list[Change], list[str]]:
        """The changes, and the submodules among them. libgit2 takes what a sparse checkout hides for deleted."""
        try:
            self._library.workdir = str(root)
            states = self._library.status(untracked_files="all")
            if is_sparse:
                states = {path: state & ~FileStatus.WT_DELETED for path, state in states.items()}
            changes = [self._describe_change(path, state) for path, state in sorted(states.items()) if state]
        except (*_ABSENT, OSError) as error:
            raise Failure(f"only the git program can read this worktree ({error})") from error
        return changes, [change.path for change in changes if change.staged_mode == FileMode.COMMIT]

    def _describe_change(self, path: str, state: int) -> Change:
        if state == FileStatus.WT_NEW:
            return Change(path, "??")
        if state & FileStatus.CONFLICTED:
            return Change(path, "UU", unmerged=True)
        code = "".join(
            next((letter for flags, letter in letters.items() if state & flags), " ")
            for letters in (_STAGED_LETTERS, _UNSTAGED_LETTERS)
        )
        committed = self.list_blobs("HEAD", path).get(path)
        if path not in self._library.index:
            return Change(path, code, committed)
        entry = self._library.index[path]
        staged = None if entry.mode == FileMode.COMMIT else str(entry.id)
        return Change(path, code, committed, staged, staged_mode=int(entry.mode))

    def read_reflogs(self) -> dict[str, list[LoggedMove]]:
        """Of the logs of HEAD, only this worktree's."""
        return {
            name: [
                LoggedMove(str(move.oid_new), move.message or "") for move in self._library.references[name].log()
            ]
            for name in ("HEAD", *self.list_refs())
            if name in self._library.references
        }

    def walk(self, tips: Collection[str], hidden: Collection[str] = (), since: int = 0) -> list[TracedCommit]:
        walker = self._library.walk(None, SortMode.TIME)
        for commit in filter(self.resolve, tips):
            walker.push(commit)
        for commit in filter(self.resolve, hidden):
            walker.hide(commit)
        return [_trace_commit(commit) for commit in takewhile(lambda commit: commit.commit_time >= since, walker)]

    def _compare_trees(self, old: bytes | None, new: bytes | None, prefix: str) -> Iterator[tuple[str, str | None]]:
        """libgit2's own diff walks every folder, even those that are the same."""
        before, after = self._read_tree(old), self._read_tree(new)
        folders: dict[bytes, list[bytes | None]] = {}
        blobs: dict[bytes, str | None] = {}
        for side, entries in enumerate((before - after, after - before)):
            for entry in entries:
                label, _, id = entry.partition(b"\0")
                mode, _, name = label.partition(b" ")
                if stat.S_ISDIR(int(mode, 8)):
                    folders.setdefault(name, [None, None])[side] = id
                elif side:
                    blobs[name] = id.hex()
                else:
                    blobs[name] = None
        yield from ((prefix + os.fsdecode(name), blob) for name, blob in blobs.items())
        for name, (old_id, new_id) in folders.items():
            yield from self._compare_trees(old_id, new_id, f"{prefix}{os.fsdecode(name)}/")

    def _read_tree(self, id: bytes | None) -> set[bytes]:
        """Making an object of each entry would take most of the time of `status`."""
        if id is None:
            return set()
        return set(re.findall(_TREE_ENTRY, self._library[pygit2.Oid(raw=id)].read_raw()))

    def _walk(self, tip: str, since: str | None) -> pygit2.Walker:
        walker = self._library.walk(tip, SortMode.NONE)
        if since:
            walker.hide(since)
        return walker


def _list_blobs_at(target: pygit2.Object, path: str) -> dict[str, str]:
    if isinstance(target, pygit2.Tree):
        return {f"{path}/{entry.name}": str(entry.id) for entry in target if entry.type_str == "blob"}
    return {path: str(target.id)} if target.type_str == "blob" else {}


def _pack_changes(changes: dict[str, str | None]) -> dict[str, str | None] | None:
    from sessionloop.base.secrets.scan import select_with_secrets

    return None if len(changes) > _MOST_CHANGES_KEPT or select_with_secrets(changes) else changes.copy()


def _trace_commit(commit: pygit2.Commit) -> TracedCommit:
    authorship = (commit.author.time, os.fsdecode(commit.author.raw_email))
    parents = [str(parent) for parent in commit.parent_ids]
    return TracedCommit(str(commit.id), parents, authorship, _summarize_commit(commit).subject)


def _summarize_commit(commit: pygit2.Commit) -> Commit:
    # As in `git log`, the subject is the whole first paragraph on one line.
    first_paragraph = commit.raw_message.strip().split(b"\n\n")[0]
    subject = first_paragraph.decode(errors="replace").replace("\n", " ")
    author = commit.author.raw_name.decode(errors="replace")
    return Commit(str(commit.id), subject, author, commit.commit_time)


def diff_lines(old: list[bytes], new: list[bytes]) -> list[tuple[int, int, int, int]]:
    """Each hunk as the start and the end of its old lines, and of its new ones, counted from 0."""
    before, after = (b"".join(line + b"\n" for line in lines) for lines in (old, new))
    hunks = []
    for hunk in pygit2.Patch.create_from(before, after, context_lines=0).hunks:
        # A side with no lines names the line before them.
        start, new_start = hunk.old_start - bool(hunk.old_lines), hunk.new_start - bool(hunk.new_lines)
        hunks.append((start, start + hunk.old_lines, new_start, new_start + hunk.new_lines))
    return hunks
