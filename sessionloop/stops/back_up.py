"""The backup that ends a stop or a decision. Nothing that it does is worth failing the command for."""

from collections.abc import Iterable
from functools import partial

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure, as_failure
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.records.backups.take import BackupRequest, take_backup, take_if_changed
from sessionloop.repo.git import operations, quoting
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.rules.uncommitted_content import holds_secret


def back_up(project: Project, request: BackupRequest) -> str | None:
    """Returns the backup's id."""
    if project.writer.dry_run:
        return None
    if request.snapshot.operation and request.kind is not BackupKind.AUTO:
        request = request._replace(kind=BackupKind.OPERATION)
    try:
        with project.lock():
            take = take_automatically if request.kind is BackupKind.AUTO else take_checked_backup
            backup = take(project, request)
    except (Failure, OSError) as error:
        project.warn(f"no backup was made: {as_failure(error).cause}")
        return None
    return backup.id if backup else None


def back_up_refused(project: Project, snapshot: Snapshot, blocking: Iterable[Finding]) -> str | None:
    """One may answer a refusal by deleting a file that it names, or by aborting git's operation."""
    named = {quoting.unquote(finding.path) for finding in blocking if finding.path and not finding.commit}
    paths = sorted(named | operations.find_brought_in(project.repo, snapshot))
    return back_up(project, BackupRequest(BackupKind.REFUSED, snapshot, refused_for=tuple(paths)))


def take_automatically(project: Project, request: BackupRequest) -> Backup | None:
    """Only if the work has changed, or the request names files. The caller holds the lock."""
    if request.first:
        return take_checked_backup(project, request)
    return take_if_changed(project, request, partial(holds_secret, project))


def take_checked_backup(project: Project, request: BackupRequest) -> Backup:
    """Take a backup with no secret in it, and name what it leaves out. The caller holds the lock."""
    backup = take_backup(project, request, partial(holds_secret, project))
    if left_out := [f"{quoting.quote(path)} ({why.describe()})" for path, why in backup.left_out.items()]:
        project.warn(f"left out of the backup: {text.join_first(left_out, 10)}")
    return backup
