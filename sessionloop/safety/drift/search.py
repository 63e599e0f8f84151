"""Where a change may be, now that its own file has changed: under another name, elsewhere, or undone on purpose."""

import posixpath
from collections.abc import Iterator
from functools import cached_property, partial

from sessionloop.base.core import files
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.repo.git import commit_lines, diffs, discover, ids, jujutsu, status
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.reflog import Move, list_moves
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.on_disk import is_inside, is_plain_path, read_current
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.presence import Edit, Presence, Version, drop_layout

# Lost lines are looked for in this many changed files, and in this many bytes of them.
_MOST_FILES = 2000
_MOST_BYTES = 32 * files.MEGABYTE
# After this many searches of the whole repo a line counts as distinctive, and of the changed files as found only
# if it is a line there too.
_MOST_SEARCHES = 100
_MOST_NAMESAKES = 5
_MADE_HERE = ("commit:", "commit (amend)", "commit (cherry-pick)", "cherry-pick:", "revert:")


class Search:
    """For changes that were recorded at the commit `since`. The worktree counts if `head` is checked out."""

    def __init__(self, project: Project, snapshot: Snapshot, since: str | None) -> None:
        self._project = project
        self._since = since
        self.head = snapshot.head
        self.has_worktree = snapshot.head == project.resolve_head()
        self.dirty = {change.path: change for change in snapshot.changes} if self.has_worktree else {}
        self._blobs: dict[str, Version] = {}
        self._on_disk: dict[str, Version] = {}
        self._folders: dict[str, bool] = {}
        self._greps = 0
        self._text_searches = 0

    def make_edit(self, path: str, base: Version, saved: Version, before: str | None) -> Edit:
        """`before` is the commit whose lines are not distinctive."""
        return Edit(path, base, saved, partial(self._select_common, before))

    def open_blob(self, blob: str | None) -> Version:
        return self._blobs.setdefault(
            blob or "", Version(blob, partial(self._project.history.read_blob, blob or ""))
        )

    def open_at(self, commit: str | None, path: str) -> Version:
        return self.open_blob(commit and self._project.history.list_blobs(commit, path).get(path))

    def open_on_disk(self, path: str) -> Version:
        if path not in self._on_disk:
            file = self._project.root / path
            current = read_current(file) if self._is_inside(path) else None
            data = current and current.data
            id = None if data is None else ids.hash_object("blob", len(data), data, len(self.head or ""))
            if id is None and current and file.is_file():
                id = "unreadable"
            self._on_disk[path] = Version(id, lambda: read_current(file).data)
        return self._on_disk[path]

    def _is_inside(self, path: str) -> bool:
        """Following a folder's links is slow, and a backup has many files in each."""
        folder = path.rpartition("/")[0]
        if not is_plain_path(path):
            return False
        if folder not in self._folders:
            self._folders[folder] = is_inside(self._project, path)
        return self._folders[folder]

    def is_as_it_was(self, path: str) -> bool:
        """Whether no commit has changed the file since."""
        return self.open_at(self.head, path) is self.open_at(self._since, path)

    def is_in_a_stash(self, edit: Edit) -> bool:
        for stash in self._stashes:
            # A stash keeps its untracked files in a third parent.
            untracked = self.open_at(f"{stash}^3", edit.path)
            if edit.look_in(untracked if untracked.id else self.open_at(stash, edit.path)) is Presence.KEPT:
                return True
        return False

    @cached_property
    def _stashes(self) -> list[str]:
        if not (self._project.may_start_git and status.may_have_stashes(self._project.repo)):
            return []
        return [commit for _, commit, _ in status.list_stashes(self._project.repo)]

    def find_later_name(self, path: str) -> str:
        return self._list_names(path)[-1]

    def is_elsewhere(self, edit: Edit) -> bool:
        """Whether all of its distinctive content is in other files."""
        if not edit.saved.id:
            return False
        namesakes = [
            path for path in self._dirty_by_name.get(posixpath.basename(edit.path), ()) if path != edit.path
        ]
        namesakes.sort(key=lambda path: not path.endswith(edit.path.partition("/")[2]))
        if any(self.open_on_disk(path).id == edit.saved.id for path in namesakes[:_MOST_NAMESAKES]):
            return True
        if self._paths_by_id.get(edit.saved.id, set()) - {edit.path}:
            return True
        self._text_searches += 1
        in_pieces = self._text_searches <= _MOST_SEARCHES
        missing = edit.added.keys() - self._changed_text.select_held(edit.added, edit.base, in_pieces=in_pieces)
        if len(missing) == len(edit.added):
            return False
        return not missing or (
            not edit.has_distinctive(missing) and edit.has_distinctive(edit.added.keys() - missing)
        )

    def was_undone_here(self, edit: Edit) -> bool:
        """Whether a commit that was made in this clone, after the change was recorded, took it out."""
        history = self._project.history
        names = self._list_names(edit.path) if edit.saved.id else [edit.path]
        for move in self._own_commits:
            before, after = ([self.open_at(commit, name) for name in names] for commit in (move.old, move.new))
            if before == after or _is_in_none(edit, before) or not _is_in_none(edit, after):
                continue
            if self._since and contains(history, self._since, move.new):
                continue
            # Other text in its place may be the change reworded, but only in a commit that came after it.
            is_later = self._since is None or contains(history, move.old, self._since)
            if not is_later and Presence.KEPT not in map(edit.look_in, before):
                continue
            if not Search(self._project, Snapshot(None, move.new, None, (), None), move.old).is_elsewhere(edit):
                return True
        return False

    def find_dropping_merge(self, edit: Edit, current: Version) -> str | None:
        """A merge that took the file from a side that never had the change, if that side's text still stands."""
        for merge, parents in self._merges.items():
            sides = [self.open_at(parent, edit.path) for parent in parents]
            taken = self.open_at(merge, edit.path)
            if taken not in sides or [edit.look_in(side) for side in sides].count(Presence.KEPT) != 1:
                continue
            fork = self._project.history.find_merge_base(*parents[:2])
            if Presence.KEPT in (edit.look_in(taken), edit.look_in(self.open_at(fork, edit.path))):
                continue
            if current is taken or (current.lines and set(taken.keys) - set(edit.base.keys) <= set(current.keys)):
                return merge
        return None

    def _list_names(self, path: str) -> list[str]:
        names = [path]
        for old, new in self._renames:
            if old == names[-1]:
                names.append(new)
        return names

    def _select_common(self, commit: str | None, lines: list[bytes]) -> set[bytes]:
        self._greps += 1
        if commit is None or self._greps > _MOST_SEARCHES:
            return set()
        return set(map(drop_layout, commit_lines.find_lines(self._project.repo, commit, lines)))

    @cached_property
    def _renames(self) -> list[tuple[str, str]]:
        if self.head is None:
            return []
        return commit_lines.list_later_names(
            self._project.repo, self._since, self.head, with_worktree=bool(self.dirty)
        )

    @cached_property
    def _merges(self) -> dict[str, list[str]]:
        if self.head is None or self._since in (None, self.head):
            return {}
        return commit_lines.list_merges(self._project.repo, self.head, self._since or "")

    @cached_property
    def _own_commits(self) -> list[Move]:
        repo = self._project.repo
        worktrees = (repo, *discover.list_other_worktrees(repo))
        moves = [move for one in worktrees for move in list_moves(one, "HEAD") if move.old]
        by_jj = jujutsu.read_versions(repo, [move.new for move in moves if move.message == jujutsu.REFLOG_MESSAGE])
        return [move for move in moves if move.message.startswith(_MADE_HERE) or self._is_jj_commit(move, by_jj)]

    def _is_jj_commit(self, move: Move, versions: dict[str, jujutsu.Version]) -> bool:
        """Like git's commit or amend. Going to another change, or rebasing this one, undoes nothing."""
        if move.new not in versions or not versions[move.new].predecessors:
            return False
        resolve = self._project.history.resolve
        is_amended = move.old in versions[move.new].predecessors
        return resolve(f"{move.new}^") == (resolve(f"{move.old}^") if is_amended else move.old)

    @cached_property
    def _changed_files(self) -> dict[str, Version]:
        """As they are now. New files come first, and tracked ones before untracked."""
        changes = {}
        if self.head and self.head != self._since:
            since = self._since or diffs.empty_tree_id(self.head)
            changes = diffs.compare_commits(self._project.repo, since, self.head)
        paths = sorted(changes, key=lambda path: changes[path].old is not None)
        dirty = sorted(self.dirty, key=lambda path: (self.dirty[path].is_untracked, len(posixpath.dirname(path))))
        versions = {path: self.open_blob(changes[path].new) for path in paths[:_MOST_FILES]}
        versions |= {path: self.open_on_disk(path) for path in dirty[:_MOST_FILES]}
        return {path: version for path, version in versions.items() if not is_own_file(self._project, path)}

    @cached_property
    def _paths_by_id(self) -> dict[str, set[str]]:
        paths: dict[str, set[str]] = {}
        for path, version in self._changed_files.items():
            paths.setdefault(version.id, set()).add(path)
        return paths

    @cached_property
    def _dirty_by_name(self) -> dict[str, list[str]]:
        """A folder that was moved can have more files than are read, but each keeps its name."""
        paths: dict[str, list[str]] = {}
        for path in self.dirty:
            paths.setdefault(posixpath.basename(path), []).append(path)
        return paths

    @cached_property
    def _changed_text(self) -> Version:
        text = Version("several")
        text.keys = list(self._read_changed_lines())
        return text

    def _read_changed_lines(self) -> Iterator[bytes]:
        room = _MOST_BYTES
        for version in self._changed_files.values():
            yield from version.keys
            room -= sum(map(len, version.keys))
            if room < 0:
                return


def _is_in_none(edit: Edit, versions: list[Version]) -> bool:
    return all(edit.look_in(version) is Presence.GONE for version in versions)
