"""Taking a backup."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sessionloop.base.core import clock, files, text
from sessionloop.base.core.errors import Failure, as_failure
from sessionloop.records.backups import folders, store
from sessionloop.records.backups.manifest import Backup, BackupKind, SavedFile
from sessionloop.records.backups.prune import prune
from sessionloop.records.backups.saver import LARGEST_FILE, Saver, SecretTest, measure_file
from sessionloop.records.handoff import work_order
from sessionloop.records.handoff.own_files import (
    HANDOFF_NAME,
    is_own_file,
    is_work,
    list_own_changes,
    list_uncommitted_work,
)
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger.discovery import locate_ledger
from sessionloop.repo.git import quoting, status
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.git.submodules import list_inner_changes
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.line import Line, find_line
from sessionloop.repo.project.local_state import LOCAL_FOLDER
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending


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
    refused_for: tuple[str, ...] = ()


class _Work(NamedTuple):
    """The files in the order in which they get room, each with the repo that has its blobs."""

    listed: list[tuple[Change, Repo]]
    unlisted: int


def take_backup(project: Project, request: BackupRequest, holds_secret: SecretTest) -> Backup:
    """The new backup, or the last one if that holds the same. The caller holds the lock."""
    work = _list_work(project, request)
    saver = Saver(project, request.snapshot, folders.prepare_folder(project), holds_secret)
    saver.save_work(work.listed)
    return _finish_backup(project, request, saver, work.unlisted)


def take_if_changed(project: Project, request: BackupRequest, holds_secret: SecretTest) -> Backup | None:
    """None if there is no work, or if the line's newest backup has the same. The caller holds the lock."""
    work = _list_work(project, request)
    if not work.listed:
        return None
    saver = Saver(project, request.snapshot, folders.prepare_folder(project), holds_secret)
    saver.save_work(work.listed)
    # What `restore --force` overwrote is no source for a later `restore`.
    last = store.read_newest(project, *(kind for kind in BackupKind if kind is not BackupKind.FORCE))
    if not (saver.files or saver.staged) or (last and (last.files, last.staged) == (saver.files, saver.staged)):
        return None
    return _finish_backup(project, request, saver, work.unlisted)


def save_for_sending(
    project: Project, snapshot: Snapshot, notes: Sequence[Change], holds_secret: SecretTest
) -> tuple[Saver, list[str]]:
    """The `notes` and the work in the store, with no manifest, and the paths that were not even tried.

    Those are inside a submodule, or past the limit. The caller holds the lock.
    """
    work = _list_work(project, BackupRequest(BackupKind.STOP, snapshot)).listed
    listed = [
        change
        for change, repo in work
        if repo is project.repo and not change.path.endswith("/") and change.path not in snapshot.submodules
    ]
    saver = Saver(project, snapshot, folders.prepare_folder(project), holds_secret)
    saver.save_work([(change, project.repo) for change in (*notes, *listed)])
    all_paths = [
        change.path for change in (*list_uncommitted_work(project, snapshot), *(change for change, _ in work))
    ]
    return saver, sorted(set(all_paths) - {change.path for change in listed})


def _finish_backup(project: Project, request: BackupRequest, saver: Saver, unlisted: int) -> Backup:
    """Add our records to the saved work, and write the manifest."""
    snapshot = request.snapshot
    line = find_line(project)
    last = store.read_newest(project)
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
        staged=saver.staged,
        folders=saver.read_folder_modes(),
        unlisted=unlisted,
        lost=request.carried,
        lost_branches=request.lost_branches,
        refused_for=request.refused_for,
    )
    if last and _adds_nothing(backup, last):
        backup = last
    else:
        backup = backup._replace(id=store.add_backup(project, saver.folder, backup))
    try:
        prune(project, saver.folder, request.kind)
    except (Failure, OSError) as error:
        project.warn(f"old backups were not pruned: {as_failure(error).cause}")
    return backup


def _list_work(project: Project, request: BackupRequest) -> _Work:
    """Within a rank, small files come before large ones. What is past the limit is named in a warning."""
    look = status.take_snapshot if project.may_start_git else status.take_snapshot_without_git
    inner = {
        change: repo
        for change, repo in list_inner_changes(project.repo, request.snapshot, look)
        if is_work(project, change)
    }
    changes = [*list_uncommitted_work(project, request.snapshot), *inner]
    if inner:
        changes = work_order.sort_by_worth(changes)
    chosen = changes[: work_order.MOST_FILES]
    chosen.sort(key=lambda change: (work_order.rank(change), measure_file(project, change.path)))
    first = [path for path in request.first if not is_own_file(project, path)]
    by_path = {path: _describe_file(project, request.snapshot, path) for path in first}
    by_path |= {change.path: change for change in chosen}
    rest = [change.path for change in changes[len(chosen) :] if change.path not in by_path]
    if rest:
        project.warn(_describe_unlisted(rest))
    return _Work([(change, inner.get(change, project.repo)) for change in by_path.values()], len(rest))


def _describe_unlisted(paths: list[str]) -> str:
    places = Counter(path[: path.find("/") + 1] or path for path in paths)
    names = text.join_first([quoting.quote(place) for place, _ in places.most_common()])
    return (
        f"left out of the backup, which holds {work_order.MOST_FILES:,} files: {len(paths):,} more, in {names}; "
        "commit or ignore them"
    )


def _locate_pending_handoff(project: Project) -> str:
    if not writes_pending(project):
        return ""
    from sessionloop.records.pending.stops import find_current_stop, list_stops

    if name := find_current_stop(project, list_stops(project)):
        return name.path
    return ""


def _save_records(project: Project, snapshot: Snapshot, saver: Saver, last: Backup | None, pending: str) -> None:
    """The handoff, the journal and the ledger, and each of our other files that no commit has as it is."""
    handoff = pending or project.find(HANDOFF_NAME) or HANDOFF_NAME
    main_records = [handoff, locate_journal(project), locate_ledger(project)]
    changed = {*(change.path for change in list_own_changes(project, snapshot)), *project.writer.paths}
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
        new = new._replace(kind=last.kind, stop=last.stop, refused_for=())
    return new._replace(id=last.id, time=last.time, parent=last.parent, reach=last.reach) == last
