"""The repo as git sees it at one moment."""

from typing import NamedTuple


class Change(NamedTuple):
    """An uncommitted path.

    `code` is the two letters of `git status --short`: what changed in the index, and what in the worktree.
    `committed` and `staged` are the path's blobs in HEAD and in the index.
    """

    path: str
    code: str
    committed: str | None = None
    staged: str | None = None
    unmerged: bool = False
    staged_mode: int = 0

    @property
    def is_untracked(self) -> bool:
        return self.code == "??"

    @property
    def is_deleted(self) -> bool:
        return "D" in self.code

    @property
    def has_staged_changes(self) -> bool:
        return self.code[0] not in " ?"

    @property
    def has_unstaged_changes(self) -> bool:
        return self.code[1] != " "


class Commit(NamedTuple):
    id: str
    subject: str
    author: str
    time: int


class Upstream(NamedTuple):
    """The branch that ours follows. The counts are None if it is gone."""

    name: str
    ahead: int | None = None
    behind: int | None = None


class Snapshot(NamedTuple):
    """`branch` is None on a detached HEAD, and `head` is None before the first commit.

    `operation` is the git command that is under way, such as `rebase`. `submodules` are those that have
    uncommitted files inside. One with only untracked files is not among the `changes`.
    """

    branch: str | None
    head: str | None
    upstream: Upstream | None
    changes: tuple[Change, ...]
    operation: str | None
    submodules: tuple[str, ...] = ()
