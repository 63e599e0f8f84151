"""restore: bring back what has vanished, and overwrite nothing that exists nowhere else."""

import stat
from typing import NamedTuple

from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records import inbox
from sessionloop.records.backups import last_stop, store
from sessionloop.records.backups.contents import Shelf, read_content
from sessionloop.records.backups.dismissals import dismiss
from sessionloop.records.backups.last_stop import StopFate
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.records.backups.take import BackupRequest
from sessionloop.records.handoff.cached import parse_handoff
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.hand_edits import find_dropped_edits
from sessionloop.records.handoff.model import list_missing_text
from sessionloop.records.handoff.own_files import is_handoff
from sessionloop.repo.git import changes, status
from sessionloop.repo.project.project import Project
from sessionloop.stops.back_up import take_checked_backup
from sessionloop.stops.recovery import records
from sessionloop.stops.recovery.ledger_and_journal import plan_entries
from sessionloop.stops.recovery.plan import RestoreObstacle, RestorePlan, Write
from sessionloop.stops.recovery.scope import Scope, choose_scope
from sessionloop.stops.recovery.work_files import plan_work_files
from sessionloop.stops.recovery.worktree import write_work


class RestoreRequest(NamedTuple):
    """`paths` are as the user typed them."""

    paths: tuple[str, ...] = ()
    backup: str | None = None
    force: bool = False


class Restored(NamedTuple):
    """`sources` are the ids of the backups that were used, and `backup` that of the one which `--force` took.

    `passed_over` are files that differ from their backup because they were committed or carried on. `elsewhere` is
    the id of the last stop's backup, if that stop went on to another branch. It `has_gaps` if something that the
    backups left out may be gone.
    """

    restored: list[str]
    left: dict[str, RestoreObstacle]
    passed_over: list[str]
    sources: list[str]
    overwritten: list[str]
    backup: str | None = None
    elsewhere: str | None = None
    has_gaps: bool = False


def restore(project: Project, request: RestoreRequest) -> Restored:
    """Each file is written whole or not at all, so a restore that is killed can simply be run again."""
    project.tolerate_faults()
    with project.lock():
        scope = choose_scope(project, status.take_snapshot(project.repo), request.paths, request.backup)
        plan = RestorePlan()
        plan_work_files(project, scope, plan)
        records.plan_whole_records(project, scope, plan)
        plan_entries(project, scope, plan)
        backup = _settle_overwrites(project, scope, plan, force=request.force)
        _keep_typed_lines(project, plan)
        restored = _write_files(project, plan)
        _restore_index(project, plan, restored)
        if plan.automatic and not scope.is_chosen and not scope.paths:
            _retire_older_backups(project, scope, plan.automatic)
        if scope.is_chosen and any(map(is_handoff, restored)):
            _accept_chosen_handoff(project, scope)
    elsewhere = None
    if scope.last_stop and scope.stop_fate is StopFate.ELSEWHERE:
        elsewhere = scope.last_stop.id
    overwritten = [path for path in restored if path in plan.overwrites]
    sources = [source.id for source in scope.sources]
    return Restored(
        sorted(restored), plan.left, plan.passed_over, sources, overwritten, backup, elsewhere, plan.has_gaps
    )


def list_backups(project: Project) -> list[Backup]:
    """Those of every branch, newest first."""
    return list(store.read_backups(project, store.list_labels(project)))


def _settle_overwrites(project: Project, scope: Scope, plan: RestorePlan, *, force: bool) -> str | None:
    """With `force`, a file is overwritten once a new backup holds it. Returns that backup's id."""
    if not force or not plan.overwrites:
        plan.left |= dict.fromkeys(plan.overwrites, RestoreObstacle.CHANGED)
        return None
    if project.writer.dry_run:
        plan.writes |= plan.overwrites
        return None
    backup = take_checked_backup(project, BackupRequest(BackupKind.FORCE, scope.snapshot, first=[*plan.overwrites]))
    for path, write in plan.overwrites.items():
        if path in backup.records or (path in backup.files and not backup.files[path].is_deletion):
            plan.writes[path] = write
        else:
            plan.left[path] = RestoreObstacle.IRREPLACEABLE
    return backup.id


def _keep_typed_lines(project: Project, plan: RestorePlan) -> None:
    """What a person typed into a handoff that is about to be overwritten goes to the next journal entry."""
    on_disk = read_handoff(project)
    if on_disk.file is None or on_disk.path not in plan.overwrites.keys() & plan.writes.keys():
        return
    incoming = parse_handoff(TextFile(plan.writes[on_disk.path].data or b"")).handoff
    displaced = list_missing_text(on_disk.handoff, incoming)
    with project.best_effort():
        inbox.keep_for_journal(project, map(sanitize_text, displaced), find_dropped_edits(on_disk, incoming))


def _write_files(project: Project, plan: RestorePlan) -> list[str]:
    """Deletions go first, since a file may stand where a folder is to be."""
    restored = []
    for path, write in sorted(plan.writes.items(), key=lambda item: item[1].data is not None):
        try:
            _write_file(project, path, write, plan.folders)
            restored.append(path)
        except Failure as failure:
            project.warn(failure.cause)
            plan.left[path] = RestoreObstacle.UNWRITABLE
    return restored


def _write_file(project: Project, path: str, write: Write, folder_modes: dict[str, int]) -> None:
    if write.mode or write.data is None:
        write_work(project, path, write, folder_modes)
        return
    project.write(path, write.data)
    if records.is_resource(path):
        with project.best_effort():
            records.remember_resource(project, path)


def _restore_index(project: Project, plan: RestorePlan, restored: list[str]) -> None:
    for path in plan.staged.keys() & restored if not project.writer.dry_run else ():
        staged = plan.staged[path]
        if (data := read_content(project, Shelf.WORK, staged.blob)) is not None and not staged.is_link:
            with project.best_effort():
                changes.stage_content(project.repo, path, data, is_executable=bool(staged.mode & stat.S_IXUSR))


def _retire_older_backups(project: Project, scope: Scope, used: Backup) -> None:
    """Otherwise each repeat would go further back, to what was thrown away on purpose."""
    with project.best_effort():
        for source in scope.sources:
            if source.kind is BackupKind.AUTO and int(source.id) < int(used.id):
                dismiss(project, source)


def _accept_chosen_handoff(project: Project, scope: Scope) -> None:
    """Whoever asks for an older handoff has not lost the newer one."""
    newest = last_stop.read_last_stop(project)
    if newest and newest.stop != last_stop.read_stop_id(read_handoff(project)):
        with project.best_effort():
            dismiss(project, newest)
