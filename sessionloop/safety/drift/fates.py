"""What became of one uncommitted file that a backup has, by the content test."""

import re
import stat
from collections.abc import Collection
from enum import Enum
from functools import partial
from typing import NamedTuple

from sessionloop.records.backups.contents import Shelf, has_work, read_content
from sessionloop.records.backups.manifest import SavedFile
from sessionloop.records.backups.sources import Copy
from sessionloop.repo.git import committed, status
from sessionloop.repo.project.on_disk import read_current
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.presence import Edit, Presence, Version
from sessionloop.safety.drift.search import Search

SCRATCH_NAME = (
    r"(?i)(?:\.(?:log(?:\.\d+)?|tmp|temp|bak|sw[op]|orig|rej|pid|py[co]|out|prof|stackdump|lock\.info)|~)$"
    r"|(?:^|/)(?:\.DS_Store|Thumbs\.db|\.coverage|core\.\d+|(?:tmp|temp|scratch)\d*(?:\.\w+)?)$"
    r"|(?:^|/)(?:tmp|scratch|__pycache__|\.\w+_cache)/"
)


class Fate(Enum):
    """The worst comes first. Each value introduces its files in a message."""

    VANISHED = "uncommitted work has vanished"
    DISCARDED = "discarded, then edited again"
    UNSAVED = "changed or gone, and no backup has them to compare with"
    UNWRAPPED = "gone before any stop had recorded them"
    SCRATCH = "scratch files deleted"
    UNINSTALLED = "removed"
    ELSEWHERE = "uncommitted at the handoff, so they never left that machine"
    STASHED = "in a stash since before the last stop"
    ON_A_BRANCH = "committed on another branch"
    UNDONE = "committed, and then reverted here"
    COMMITTED = "committed since"
    REPLACED = "other text was committed in their place"
    EDITED = "edited further"
    RENAMED = "renamed"
    MOVED = "moved to other files"
    IGNORED = "now ignored"
    NEW = "newly changed"
    ALIKE = "too large to compare whole, but of the same size and start"
    NESTED = "repos of their own, whose content is not compared"
    SAME = ""


LOST = (Fate.VANISHED, Fate.DISCARDED)
GONE = (*LOST, Fate.UNWRAPPED, Fate.SCRATCH, Fate.UNINSTALLED)


class Trace(NamedTuple):
    """What became of one saved version of a file. Without a `copy`, only its `hash` was recorded.

    If it `is_overwritten`, it is gone and the file has other uncommitted content.
    """

    path: str
    fate: Fate
    hash: str = ""
    copy: Copy | None = None
    is_overwritten: bool = False


def trace_copies(
    project: Project,
    search: Search,
    since: str | None,
    copies: list[tuple[str, Copy]],
    carried: Collection[str] = (),
) -> list[Trace]:
    """The `carried` files were already missing at the stop that saved them."""
    edits = [_make_edit(project, search, since, path, copy.file) for path, copy in copies]
    fates = [
        _find_fate(project, search, edit, copy.file, is_carried=path in carried)
        for edit, (path, copy) in zip(edits, copies, strict=True)
    ]
    gone = [edit.path for edit, fate in zip(edits, fates, strict=True) if fate in GONE]
    later = committed.list_later_blobs(project.repo, None, search.head, gone, on_any_branch=True)
    traces = []
    for edit, fate, (path, copy) in zip(edits, fates, copies, strict=True):
        if fate in GONE and any(
            edit.look_in(search.open_blob(blob)) is Presence.KEPT for blob in later.get(path, ())
        ):
            fate = Fate.ON_A_BRANCH
        elif fate in LOST and path in carried and search.is_in_a_stash(edit):
            fate = Fate.STASHED
        traces.append(Trace(path, fate, copy.file.short_hash, copy, fate is Fate.DISCARDED))
    return traces


def _make_edit(project: Project, search: Search, since: str | None, path: str, file: SavedFile) -> Edit:
    """The base of a submodule's file is in the backup."""

    def read_base() -> bytes | None:
        return project.history.read_blob(file.base) or read_content(project, Shelf.WORK, file.base) or b""

    saved = Version(file.blob, partial(read_content, project, Shelf.WORK, file.blob))
    return search.make_edit(path, Version(file.base, read_base), saved, since)


def _find_fate(project: Project, search: Search, edit: Edit, file: SavedFile, *, is_carried: bool) -> Fate:
    path = edit.path
    on_disk = search.open_on_disk(path)
    if on_disk.id == file.blob and path in search.dirty:
        return Fate.SAME
    in_head = search.open_at(search.head, path)
    # Git may write other bytes than the blob's, as with CRLF or LFS.
    is_untouched = path not in search.dirty and bool(file.base) and in_head.id == file.base
    if on_disk.id == file.blob:
        if is_untouched and (read_current(project.root / path).mode ^ file.mode) & stat.S_IXUSR:
            return Fate.VANISHED
        return _tell_where_kept(project, path, in_head, file)
    if file.blob and not has_work(project, file.blob) and in_head.id != file.blob:
        return Fate.UNSAVED
    places = {} if is_untouched else {Fate.COMMITTED: in_head, Fate.EDITED: on_disk}
    if path not in search.dirty and in_head.id:
        places.pop(Fate.EDITED, None)
    elif path in search.dirty and search.dirty[path].has_staged_changes:
        places[Fate.SAME] = search.open_blob(search.dirty[path].staged)
    if not on_disk.id and (later := search.find_later_name(path)) != path:
        places[Fate.RENAMED] = search.open_on_disk(later)
    found = {fate: edit.look_in(version) for fate, version in places.items()}
    for fate, presence in found.items():
        if presence is Presence.KEPT:
            return fate
    if search.is_as_it_was(path):
        # That text is older than the work, as when an abort throws a resolved conflict away.
        found.pop(Fate.COMMITTED, None)
    replaced = [fate for fate, presence in found.items() if presence is Presence.REPLACED]
    # Text that came after the work was seen to be gone is no rewrite of it.
    if replaced and not is_carried and not search.find_dropping_merge(edit, in_head):
        return next((fate for fate in replaced if fate in (Fate.EDITED, Fate.RENAMED)), Fate.REPLACED)
    return _judge_gone(search, edit, on_disk, in_head)


def _tell_where_kept(project: Project, path: str, in_head: Version, file: SavedFile) -> Fate:
    """For a file that is as it was saved, and that git no longer lists. In a submodule, it never did."""
    if (in_head.id and in_head.id != file.base) or (file.is_deletion and not in_head.id):
        return Fate.COMMITTED
    return Fate.IGNORED if not file.base and status.is_ignored(project.repo, path) else Fate.SAME


def _judge_gone(search: Search, edit: Edit, on_disk: Version, in_head: Version) -> Fate:
    if search.is_elsewhere(edit):
        return Fate.MOVED if on_disk.id else Fate.RENAMED
    if search.was_undone_here(edit):
        return Fate.UNDONE
    if not edit.base.id and re.search(SCRATCH_NAME, edit.path):
        return Fate.SCRATCH
    is_edited = on_disk.id not in ("", in_head.id, edit.base.id) and (edit.path in search.dirty or not in_head.id)
    return Fate.DISCARDED if is_edited else Fate.VANISHED
