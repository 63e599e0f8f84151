"""The lines of work that have backups and no longer exist. Each is remembered for 30 days."""

from datetime import timedelta
from typing import NamedTuple

from sessionloop.base.core import clock, files, text
from sessionloop.records.backups import folders, store
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.repo.project.line import describe_branch, has_worktree
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_branch_tips, read_branch

KEPT_FOR = timedelta(days=30)
_MARKS = "gone"


class DeletedLine(NamedTuple):
    """Its `backups` that are not pruned yet, newest first. `seen_gone` is when a stop first missed it."""

    backups: list[Backup]
    seen_gone: str

    @property
    def last_stop(self) -> Backup | None:
        return next((backup for backup in self.backups if backup.kind is BackupKind.STOP), None)

    @property
    def has_expired(self) -> bool:
        return bool(self.seen_gone) and clock.to_seconds(self.seen_gone) < (clock.now() - KEPT_FOR).timestamp()


def list_deleted_lines(project: Project) -> list[DeletedLine]:
    """Deleted branches, those whose name was used again too, and the detached HEADs of removed worktrees."""
    labels = [label for label in store.list_labels(project) if not label.is_pruned]
    by_mark: dict[tuple[str | None, str], list[Backup]] = {}
    for backup in store.read_backups(project, labels):
        by_mark.setdefault((backup.branch, backup.birth if backup.branch else backup.worktree), []).append(backup)
    names = {ref.removeprefix("refs/heads/") for ref in list_branch_tips(project) if ref.startswith("refs/heads/")}
    lines = (
        [describe_branch(project, name) for name in filter(None, {*names, read_branch(project)})] if by_mark else []
    )

    def exists(backup: Backup) -> bool:
        if backup.branch is None:
            return has_worktree(project.repo, backup.worktree)
        return any(line.owns(backup.mark) for line in lines)

    return [
        DeletedLine(backups, read_seen_gone(project, backups[0]))
        for backups in by_mark.values()
        if not exists(backups[0])
    ]


def read_seen_gone(project: Project, backup: Backup) -> str:
    """Empty if no stop has missed the backup's line yet."""
    marks = (files.read(folder / _name_mark(backup)) for folder in folders.list_folders(project))
    return next(filter(None, marks), b"").decode(errors="replace")


def note_gone(project: Project, line: DeletedLine) -> None:
    """The caller holds the lock."""
    if not line.seen_gone:
        folders.write_quickly(folders.prepare_folder(project), _name_mark(line.backups[0]), clock.stamp().encode())


def _name_mark(backup: Backup) -> str:
    return f"{_MARKS}/{text.digest(backup.branch, backup.birth if backup.branch else backup.worktree)}"
