"""Freeing what nothing needs any more: old backups, and then the contents and marks that only they had."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import cache, clock, files
from sessionloop.records.backups import deleted_lines, folders, store
from sessionloop.records.backups.contents import Shelf
from sessionloop.records.backups.deleted_lines import DeletedLine
from sessionloop.records.backups.dismissals import DISMISSED
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.records.backups.store import Label
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project

MOST_AUTOMATIC = 50
_KEPT_FOR = timedelta(days=30)
_LAST_RUN = "pruned-on"
_BLOB_ID = rb'"([0-9a-f]{40,64})"'


class _Outline(NamedTuple):
    """A backup without its lists of files, which can be long."""

    label: Label
    backup: Backup


def prune(project: Project, folder: Path, kind: BackupKind) -> None:
    """After a backup of this kind. The slow part runs at most once a day. The caller holds the lock."""
    if kind is BackupKind.AUTO:
        _drop_surplus(project)
    today = clock.today().encode()
    if files.read(folder / _LAST_RUN) != today:
        _prune_store(project)
        cache.forget_missing_sources()
        folders.write_quickly(folder, _LAST_RUN, today)
    if kind is BackupKind.STOP:
        deleted_lines.note_all_gone(project)


def _drop_surplus(project: Project) -> None:
    """The line's automatic backups past the newest 50. Their contents go with the next day's pruning."""
    line = find_line(project)
    labels = store.list_line_labels(project, line)
    surplus = [label for label in labels if label.kind is BackupKind.AUTO][MOST_AUTOMATIC:]
    if not surplus:
        return
    stop = store.read_newest(project, BackupKind.STOP)
    needed = _select_reached(labels, int(stop.id), stop.reach) if stop else set()
    for label, backup in _read_outlines([label for label in surplus if label not in needed]):
        # An earlier branch of this name has a count of its own.
        if line.owns(backup.mark):
            _remove(label.path)


def _prune_store(project: Project) -> None:
    """Manifests go before contents, so that a kill leaves no manifest without its own."""
    outlines = list(_read_outlines(store.list_labels(project)))
    lines = list(_list_kept_lines(project, outlines))
    whole = {label for line in lines for label in _select_whole(line)}
    with_records = _select_still_asked_for(outlines, lines, whole)
    for label, _backup in outlines:
        if label not in whole and label not in with_records:
            _remove(label.path)
        elif label not in whole and not label.is_pruned:
            with suppress(OSError):
                files.rename(label.path, label.path.with_suffix(store.PRUNED_SUFFIX))
    labels = store.list_labels(project)
    _free_contents(project, labels)
    numbers = {label.number for label in labels}
    _free_marks(project, labels, [outline.backup for outline in outlines if outline.label.number in numbers])


def _read_outlines(labels: list[Label]) -> Iterator[_Outline]:
    """One that is damaged, or in a newer format, is left alone."""
    for label in labels:
        with suppress(ValueError):
            backup = store.read_manifest(label)
            yield _Outline(
                label, backup._replace(files={}, staged={}, lost={}, folders={}, left_out={}, records={})
            )


def _list_kept_lines(project: Project, outlines: list[_Outline]) -> Iterator[list[_Outline]]:
    """The backups of each line that exists or has not expired, newest first."""
    live = deleted_lines.LiveLines(project)
    existing: dict[object, list[_Outline]] = {}
    deleted: dict[object, list[_Outline]] = {}
    for outline in outlines:
        owners = live.list_owners(outline.backup)
        for owner in owners:
            existing.setdefault(owner, []).append(outline)
        if not owners:
            deleted.setdefault(deleted_lines.identify_line(outline.backup), []).append(outline)
    yield from existing.values()
    for members in deleted.values():
        if all(label.is_pruned for label, _ in members):
            continue
        backups = [outline.backup for outline in members]
        line = DeletedLine(backups, deleted_lines.read_seen_gone(project, backups[0]))
        # Where nobody ever stops, no stop would miss it.
        if all(backup.kind is BackupKind.AUTO for backup in backups):
            deleted_lines.note_gone(project, line)
        if not line.has_expired:
            yield members
    deleted_lines.forget_gone_except(project, [members[0].backup for members in deleted.values()])


def _select_whole(line: list[_Outline]) -> Iterator[Label]:
    """Those not superseded 30 days ago. Any later backup supersedes an automatic one, and only a stop the rest."""
    cutoff = (clock.now() - _KEPT_FOR).timestamp()
    next_backup: Backup | None = None
    next_stop: Backup | None = None
    for label, backup in line:
        successor = next_backup if backup.kind is BackupKind.AUTO else next_stop
        if successor is None or clock.to_seconds(successor.time) >= cutoff:
            yield label
        next_backup = backup
        if backup.kind is BackupKind.STOP:
            next_stop = backup


def _select_still_asked_for(outlines: list[_Outline], lines: list[list[_Outline]], whole: set[Label]) -> set[Label]:
    """Those whose records must outlast their contents. `whole` gains the stops that an open loss names."""
    asked_for: set[Label] = set()
    lost_stops: set[str] = set()
    for line in lines:
        stop = next((backup for _, backup in line if backup.kind is BackupKind.STOP), None)
        if stop is None:
            continue
        asked_for |= _select_reached([label for label, _ in line], int(stop.id), stop.reach)
        lost_stops.update(stop.lost_branches)
        # Only such a stop shows that another line went on from these notes, and that they are not lost.
        heirs = (other for other in outlines if other.backup.parent == stop.stop and stop.stop)
        asked_for.update(label for label, heir in heirs if heir.mark[:2] != stop.mark[:2])
    whole.update(
        label
        for line in lines
        for label, backup in line
        if backup.kind is BackupKind.STOP and backup.stop in lost_stops
    )
    return asked_for


def _select_reached(line: list[Label], stop: int, reach: int) -> set[Label]:
    """The backups before a stop that have the entries which were lost at it. See `Backup.reach`."""
    reached = set()
    for label in line:
        if reach and label.number < stop and label.kind is not BackupKind.FORCE:
            reached.add(label)
            # Automatic ones come and go, so only the others can be counted on.
            reach -= label.kind is not BackupKind.AUTO
    return reached


def _free_contents(project: Project, labels: list[Label]) -> None:
    """Every id in a manifest counts, so that one which we cannot parse loses nothing either."""
    work: set[bytes] = set()
    records: set[bytes] = set()
    for label in labels:
        ids = re.findall(_BLOB_ID, files.read(label.path) or b"")
        records.update(ids)
        if not label.is_pruned:
            work.update(ids)
    for folder in folders.list_folders(project):
        for shelf, needed in ((Shelf.WORK, work), (Shelf.RECORDS, records)):
            for name in files.list_names(folder / shelf):
                if os.fsencode(name) not in needed:
                    _remove(folder / shelf / name)


def _free_marks(project: Project, labels: list[Label], backups: Collection[Backup]) -> None:
    """An entry's mark does not say which backup it is for, but that one was there before it."""
    numbers = {label.number for label in labels}
    times = [*(clock.to_seconds(backup.time) for backup in backups), *(one.path.stat().st_mtime for one in labels)]
    oldest = min(times, default=0)
    for folder in folders.list_folders(project):
        for name in files.list_names(folder / DISMISSED):
            mark = folder / DISMISSED / name
            is_needed = int(name) in numbers if name.isdecimal() else mark.lstat().st_mtime >= oldest
            if not is_needed:
                _remove(mark)
        # A worktree that still exists only has its files compared once more.
        for name in files.list_names(folder / folders.SEEN):
            _remove(folder / folders.SEEN / name)


def _remove(path: Path) -> None:
    """This fails in a folder that is read-only for now."""
    with suppress(OSError):
        os.unlink(path)
