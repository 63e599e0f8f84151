"""Refs, ancestry, commits and blobs: one small interface, served by pygit2 or by the git program."""

import posixpath
from collections.abc import Iterable
from typing import Protocol

from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import diffs, objects, program, refs
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.ids import is_full_id
from sessionloop.repo.git.objects import TreeEntry
from sessionloop.repo.git.snapshot import Commit

COMMIT_LOG = ("log", "-z", "--format=%H%n%an%n%ct%n%s")


class Ancestry(Protocol):
    def find_merge_base(self, first: str, second: str) -> str | None:
        """The newest commit that both have."""

    def count_commits(self, tip: str, since: str) -> int:
        """How many commits `tip` has and `since` lacks."""


class History(Ancestry, Protocol):
    def read_branch(self) -> str | None:
        """The branch that is checked out; None on a detached HEAD."""

    def resolve(self, revision: str) -> str | None:
        """The id of the commit that a revision names, if this clone has it."""

    def list_commits(self, tip: str, since: str | None, most: int) -> list[Commit]:
        """The newest commits that `tip` has and `since` lacks."""

    def read_time(self, commit: str) -> int:
        """When it was committed."""

    def find_root(self, tip: str) -> str:
        """The first commit, following first parents."""

    def list_refs(self) -> dict[str, str]:
        """The tip of each local and remote-tracking branch, by its full name."""

    def list_blobs(self, commit: str, path: str) -> dict[str, str]:
        """The blob id of the file at `path`, or of each file directly in that folder, by path."""

    def list_changes(self, old: str, new: str) -> dict[str, str | None]:
        """The paths that differ between two commits, each with its blob in `new`. It suits many small diffs."""

    def read_blob(self, id: str) -> bytes | None:
        """The content of a blob, if this clone has it."""


def open_without_git(repo: Repo) -> History | None:
    """Unattended runs need it, since a repo's config can make git run programs."""
    from sessionloop.repo.git import libgit2

    return libgit2.open_library(repo)


def contains(history: Ancestry, tip: str, commit: str) -> bool:
    """Whether `commit` is `tip` or one of its ancestors."""
    return tip == commit or history.find_merge_base(tip, commit) == commit


def select_heads(history: Ancestry, commits: Iterable[str]) -> list[str]:
    """Those that no other of them has gone on from, in their order."""
    tips = list(dict.fromkeys(commits))
    return [tip for tip in tips if not any(other != tip and contains(history, other, tip) for other in tips)]


def parse_commits(log: bytes) -> list[Commit]:
    """From what git prints for `COMMIT_LOG`."""
    rows = (record.split("\n", 3) for record in program.split_fields(log))
    return [Commit(id, subject, author, int(time)) for id, author, time, subject in rows]


class ProgramHistory:
    """`History` through the git program. An object never changes, so what git has said about an id is kept."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._merge_bases: dict[frozenset[str], str | None] = {}
        self._trees: dict[str, dict[str, TreeEntry]] = {}

    def read_branch(self) -> str | None:
        ref = program.ask(self._repo, "symbolic-ref", "-q", "HEAD")
        if ref is None:
            return None
        return ref.removeprefix("refs/heads/")

    def resolve(self, revision: str) -> str | None:
        return refs.resolve_commit(self._repo, revision)

    def find_merge_base(self, first: str, second: str) -> str | None:
        pair = frozenset((first, second))
        # A fetch can bring a base where there was none.
        if not self._merge_bases.get(pair) or not all(map(is_full_id, pair)):
            self._merge_bases[pair] = self._ask_for_merge_base(first, second)
        return self._merge_bases[pair]

    def list_commits(self, tip: str, since: str | None, most: int) -> list[Commit]:
        span = refs.format_range(since, tip)
        return parse_commits(program.run(self._repo, *COMMIT_LOG, f"-n{most}", span, "--"))

    def count_commits(self, tip: str, since: str) -> int:
        if tip in (since, self._merge_bases.get(frozenset((tip, since)))) and is_full_id(since):
            return 0
        if (distance := self._count_straight_ahead(tip, since)) is not None:
            return distance
        return int(program.run(self._repo, "rev-list", "--count", f"{since}..{tip}", "--"))

    def read_time(self, commit: str) -> int:
        return objects.read_time_and_parents(self._repo, commit)[0]

    def find_root(self, tip: str) -> str:
        output = program.run(self._repo, "rev-list", "--first-parent", "--max-parents=0", tip, "--")
        return output.decode().strip()

    def list_refs(self) -> dict[str, str]:
        try:
            return refs.list_tips(self._repo, ["refs/heads", "refs/remotes"])
        except Failure:
            return {}

    def list_blobs(self, commit: str, path: str) -> dict[str, str]:
        path = posixpath.normpath(path)
        entries = self._read_tree(commit)
        if path == ".":
            return {name: entry.id for name, entry in entries.items() if entry.is_blob}
        names = path.split("/")
        for depth, name in enumerate(names, 1):
            entry = entries.get(name)
            if entry and entry.is_blob and depth == len(names):
                return {path: entry.id}
            if entry is None or not entry.is_folder:
                return {}
            entries = self._read_tree(entry.id)
        return {f"{path}/{name}": entry.id for name, entry in entries.items() if entry.is_blob}

    def list_changes(self, old: str, new: str) -> dict[str, str | None]:
        return diffs.list_changed(self._repo, old, new)

    def read_blob(self, id: str) -> bytes | None:
        found = objects.read_object(self._repo, id)
        if found is None or found.kind != "blob":
            return None
        return found.content

    def _ask_for_merge_base(self, first: str, second: str) -> str | None:
        for tip, commit in ((first, second), (second, first)):
            if self._count_straight_ahead(tip, commit) is not None:
                return commit
        return refs.find_merge_base(self._repo, first, [second])

    def _count_straight_ahead(self, tip: str, commit: str) -> int | None:
        return refs.count_straight_ahead(self._repo, tip, commit) if is_full_id(commit) else None

    def _read_tree(self, revision: str) -> dict[str, TreeEntry]:
        """Empty if this clone lacks it. Many commits share a tree, which is then parsed once."""
        if revision in self._trees:
            return self._trees[revision]
        tree = objects.read_object(self._repo, revision + "^{tree}")
        if tree is None:
            return {}
        if tree.id not in self._trees:
            self._trees[tree.id] = objects.parse_tree(tree.id, tree.content)
        if is_full_id(revision):
            self._trees[revision] = self._trees[tree.id]
        return self._trees[tree.id]
