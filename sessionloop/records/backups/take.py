"""Taking a backup."""

import os
import re
import stat
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import clock, files, text
from sessionloop.base.core.errors import Failure
from sessionloop.records.backups import contents, folders, store
from sessionloop.records.backups.contents import Shelf
from sessionloop.records.backups.manifest import Backup, BackupKind, Omission, SavedFile, SavedRecord
from sessionloop.records.handoff.own_files import HANDOFF_NAME, is_own_file, list_uncommitted_work
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger.discovery import locate_ledger
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.line import Line, find_line
from sessionloop.repo.project.local_state import LOCAL_FOLDER
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending

LARGEST_FILE = 10 * files.MEGABYTE
LARGEST_BACKUP = 100 * files.MEGABYTE
_CONFLICT_MARKER = rb"(?m)^(?:<{7}|>{7}) "

# Whether these bytes of a file hold a secret that the config does not allow.
SecretTest = Callable[[Change, bytes], bool]

_KEPT_FOR = timedelta(days=30)
_LAST_RUN = "pruned-on"


class BackupRequest(NamedTuple):
    """`carried` are vanished files, as an earlier backup has them. `first` are saved whatever git says of them."""

    kind: BackupKind
    snapshot: Snapshot
    stop: str = ""
    parent: str = ""
    carried: Mapping[str, SavedFile] = {}
    first: Sequence[str] = ()
    reach: int = 0
    lost_branches: tuple[str, ...] = ()


def take_backup(project: Project, request: BackupRequest, holds_secret: SecretTest) -> Backup:
    """The new backup, or the last one if that holds the same. The caller holds the lock."""
    snapshot = request.snapshot
    line = find_line(project)
    last = store.read_newest(project)
    folder = folders.prepare_folder(project)
    saver = _Saver(project, snapshot, folder, holds_secret)
    for change in _list_work(project, request):
        saver.save_work(change)
    # In the middle of an operation, the worktree has another commit's records, or half of a merge of them.
    # The private store is as far from git's reach as a backup is.
    pending = ""
    if not snapshot.operation and project.layout is not Layout.PRIVATE:
        pending = _locate_pending_handoff(project)
        _save_records(project, snapshot, saver, last, pending)
    for path in request.first:
        if is_own_file(project, path):
            saver.save_record(_describe_file(project, snapshot, path), files.RECORD_LIMIT)
    backup = Backup(
        id="",
        kind=request.kind,
        time=clock.stamp(),
        branch=line.branch,
        birth=line.log.birth,
        worktree=line.worktree,
        head=_find_tip(project, snapshot, line),
        stop=request.stop,
        parent=request.parent,
        pending=pending,
        files=saver.files,
        records=saver.records,
        left_out=saver.left_out,
        reach=request.reach,
        lost=request.carried,
        lost_branches=request.lost_branches,
    )
    if last and _adds_nothing(backup, last):
        backup = last
    else:
        backup = backup._replace(id=store.add_backup(project, folder, backup))
    _prune_if_due(project, folder)
    return backup


class _Saver:
    """Puts contents in the store, and collects what the manifest says of them."""

    def __init__(self, project: Project, snapshot: Snapshot, folder: Path, holds_secret: SecretTest) -> None:
        self.files: dict[str, SavedFile] = {}
        self.records: dict[str, SavedRecord] = {}
        self.left_out: dict[str, Omission] = {}
        self._project = project
        self._snapshot = snapshot
        self._folder = folder
        self._holds_secret = holds_secret
        self._room = LARGEST_BACKUP

    def save_work(self, change: Change) -> None:
        try:
            mode, data = _read_work(self._project.root / change.path)
        except OSError:
            self.left_out[change.path] = Omission.UNREADABLE
            return
        if data is None:
            if change.committed:
                self.files[change.path] = SavedFile(base=change.committed)
        elif omission := self._find_omission(change, data):
            self.left_out[change.path] = omission
        else:
            self._room -= len(data)
            blob = contents.store_content(self._folder, contents.Shelf.WORK, data, len(self._snapshot.head or ""))
            is_conflicted = bool(self._snapshot.operation and re.search(_CONFLICT_MARKER, data))
            self.files[change.path] = SavedFile(blob, mode, change.committed or "", is_conflicted)

    def save_record(self, change: Change, limit: int) -> None:
        """A record that is a link is saved as the file behind it."""
        if _measure(self._project.root / change.path) > limit:
            self.left_out[change.path] = Omission.LARGE
            return
        try:
            data = self._project.read_bytes(change.path)
        except Failure:
            self.left_out[change.path] = Omission.UNREADABLE
            return
        if data is None:
            return
        if self._holds_secret(change, data):
            self.left_out[change.path] = Omission.SECRET
        else:
            chunks = contents.store_record(self._folder, data)
            self.records[change.path] = SavedRecord(chunks, change.committed or "")

    def _find_omission(self, change: Change, data: bytes) -> Omission | None:
        if len(data) > LARGEST_FILE:
            return Omission.LARGE
        if len(data) > self._room:
            return Omission.FULL
        if self._holds_secret(change, data):
            return Omission.SECRET
        return None


def _read_work(file: Path) -> tuple[int, bytes | None]:
    """The mode, and the content or enough of it to tell that it is too large. A folder has no content either."""
    try:
        facts = file.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return 0, None
    if stat.S_ISLNK(facts.st_mode):
        return facts.st_mode, os.fsencode(os.readlink(file))
    if not stat.S_ISREG(facts.st_mode):
        return 0, None
    with open(file, "rb") as opened:
        return facts.st_mode, opened.read(min(facts.st_size, LARGEST_FILE) + 1)


def _list_work(project: Project, request: BackupRequest) -> list[Change]:
    """In the order in which they get room: tracked files before untracked ones, and small before large."""
    changes = list_uncommitted_work(project, request.snapshot)
    changes.sort(key=lambda change: (change.is_untracked, _measure(project.root / change.path)))
    by_path = {path: _describe_file(project, request.snapshot, path) for path in request.first}
    by_path = {path: change for path, change in by_path.items() if not is_own_file(project, path)}
    return list((by_path | {change.path: change for change in changes}).values())


def _locate_pending_handoff(project: Project) -> str:
    if not writes_pending(project):
        return ""
    from sessionloop.records.pending.stops import find_current_stop, list_stops

    if name := find_current_stop(project, list_stops(project)):
        return name.path
    return ""


def _save_records(project: Project, snapshot: Snapshot, saver: _Saver, last: Backup | None, pending: str) -> None:
    """The handoff, the journal and the ledger, and each of our other files that no commit has as it is."""
    handoff = pending or project.find(HANDOFF_NAME) or HANDOFF_NAME
    main_records = [handoff, locate_journal(project), locate_ledger(project)]
    changed = {*(change.path for change in snapshot.changes), *project.writer.paths}
    # Git says nothing of a record that it ignores, so the last backup must remember it.
    known = set(changed)
    if last:
        known |= set(last.records)
    for path in main_records:
        saver.save_record(_describe_file(project, snapshot, path), files.RECORD_LIMIT)
    for path in sorted(known.difference(main_records)):
        if not is_own_file(project, path) or path.startswith(f"{LOCAL_FOLDER}/"):
            continue
        change = _describe_file(project, snapshot, path)
        if path in changed or not change.committed:
            saver.save_record(change, LARGEST_FILE)


def _describe_file(project: Project, snapshot: Snapshot, path: str) -> Change:
    committed = None
    if snapshot.head:
        committed = project.history.list_blobs(snapshot.head, path).get(path)
    return Change(path, " M", committed)


def _find_tip(project: Project, snapshot: Snapshot, line: Line) -> str | None:
    """While HEAD is detached for an operation, the branch's own commit tells later what was committed since."""
    if line.branch and not snapshot.branch:
        return project.history.resolve(f"refs/heads/{line.branch}") or snapshot.head
    return snapshot.head


def _adds_nothing(new: Backup, last: Backup) -> bool:
    if last.kind is BackupKind.STOP and new.kind in (BackupKind.DECIDE, BackupKind.REFUSED):
        new = new._replace(kind=last.kind, stop=last.stop)
    return new._replace(id=last.id, time=last.time, parent=last.parent, reach=last.reach) == last


def _measure(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _prune_if_due(project: Project, folder: Path) -> None:
    """Let go of old file contents, at most once a day. Manifests and our own records stay for ever."""
    today = clock.today().encode()
    if files.read(folder / _LAST_RUN) == today:
        return
    needed = _retire_old_backups(project)
    for store_folder in folders.list_folders(project):
        for blob in set(files.list_names(store_folder / Shelf.WORK)) - needed:
            with suppress(OSError):
                os.unlink(store_folder / Shelf.WORK / blob)
    folders.write_quickly(folder, _LAST_RUN, today)


def _retire_old_backups(project: Project) -> set[str]:
    """Mark the old backups as pruned, so that no later run reads them. Returns the blobs that the others need."""
    cutoff = (clock.now() - _KEPT_FOR).timestamp()
    labels = [label for label in store.list_labels(project) if not label.is_pruned]
    backups = {label: backup for label in labels for backup in store.read_backups(project, [label])}
    newest = _select_newest(list(backups))
    needed = set()
    for label, backup in backups.items():
        if label in newest or clock.to_seconds(backup.time) >= cutoff or not _mark_pruned(label):
            needed |= {file.blob for file in (*backup.files.values(), *backup.lost.values())}
    return needed


def _select_newest(newest_first: list[store.Label]) -> set[store.Label]:
    """Each branch's newest backup, and its newest stop."""
    stops = [label for label in newest_first if label.kind is BackupKind.STOP]
    return {label for labels in (newest_first, stops) for label in text.unique(labels, attrgetter("line_key"))}


def _mark_pruned(label: store.Label) -> bool:
    """This fails in a folder that is read-only for now."""
    try:
        files.rename(label.path, label.path.with_suffix(store.PRUNED_SUFFIX))
    except OSError:
        return False
    return True
