"""The lines of work that have backups and no longer exist. Each is remembered for 30 days."""

from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from sessionloop.base.core import clock, files, text
from sessionloop.records.backups import folders, store
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.repo.project.line import Line, LineMark, describe_branch, find_line, has_worktree
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_branch_tips, read_branch

KEPT_FOR = timedelta(days=30)
_MARKS = "gone"
_LAST_LOOK = "lines-seen"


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


class LiveLines:
    """The lines that exist. A reflog is read only when it is needed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._lines: dict[str, Line] = {}
        local = (ref for ref in list_branch_tips(project) if ref.startswith("refs/heads/"))
        self.names = set(filter(None, [*(ref.removeprefix("refs/heads/") for ref in local), read_branch(project)]))

    def list_owners(self, backup: Backup) -> list[LineMark]:
        """Empty if the backup's line is gone."""
        if backup.branch is None:
            return [LineMark(worktree=backup.worktree)] if has_worktree(self._project.repo, backup.worktree) else []
        for names in (self.names & {backup.branch}, self.names):
            if owners := [line.mark for line in map(self._describe, names) if line.owns(backup.mark)]:
                return owners
        return []

    def _describe(self, name: str) -> Line:
        if name not in self._lines:
            self._lines[name] = describe_branch(self._project, name)
        return self._lines[name]


def list_deleted_lines(project: Project) -> list[DeletedLine]:
    """Deleted branches, those whose name was used again too, and the detached HEADs of removed worktrees."""
    by_name: dict[str, list[store.Label]] = {}
    for label in store.list_labels(project):
        if not label.is_pruned:
            by_name.setdefault(label.line_key, []).append(label)
    if not by_name:
        return []
    live = LiveLines(project)
    by_line: dict[object, list[Backup]] = {}
    for labels in by_name.values():
        # If a name's oldest and newest backups have one line that exists, so have those between.
        ends = [live.list_owners(backup) for backup in store.read_backups(project, [labels[0], labels[-1]])]
        if len(ends) == 2 and ends[0] and ends[0] == ends[1]:
            continue
        for backup in store.read_backups(project, labels):
            if not live.list_owners(backup):
                by_line.setdefault(identify_line(backup), []).append(backup)
    newest_first = sorted(by_line.values(), key=lambda backups: -int(backups[0].id))
    return [DeletedLine(backups, read_seen_gone(project, backups[0])) for backups in newest_first]


def identify_line(backup: Backup) -> tuple[str | None, str]:
    return backup.branch, backup.birth if backup.branch else backup.worktree


def read_seen_gone(project: Project, backup: Backup) -> str:
    """Empty if no stop has missed the backup's line yet."""
    marks = (files.read(folder / _name_mark(backup)) for folder in folders.list_folders(project))
    return next(filter(None, marks), b"").decode(errors="replace")


def note_gone(project: Project, line: DeletedLine) -> None:
    """The caller holds the lock."""
    if not line.seen_gone:
        folders.write_quickly(folders.prepare_folder(project), _name_mark(line.backups[0]), clock.stamp().encode())


def note_all_gone(project: Project) -> None:
    """For a stop. It opens no manifest if the day and the lines are as at the last. The caller holds the lock."""
    worktrees = files.list_names(project.repo.common_dir / "worktrees")
    with_backups = sorted({label.line_key for label in store.list_labels(project)})
    names = sorted(LiveLines(project).names)
    lines = text.digest(clock.today(), find_line(project).log.birth, names, worktrees, with_backups).encode()
    folder = folders.prepare_folder(project)
    if files.read(folder / _LAST_LOOK) == lines:
        return
    deleted = list_deleted_lines(project)
    for line in deleted:
        note_gone(project, line)
    forget_gone_except(project, [line.backups[0] for line in deleted])
    folders.write_quickly(folder, _LAST_LOOK, lines)


def forget_gone_except(project: Project, backups: list[Backup]) -> None:
    """Remove the marks of all other lines, which are back or have no backup left. The caller holds the lock."""
    needed = set(map(_name_mark, backups))
    for folder in folders.list_folders(project):
        for mark in {f"{_MARKS}/{name}" for name in files.list_names(folder / _MARKS)} - needed:
            with suppress(OSError):
                files.remove(folder / mark)


def _name_mark(backup: Backup) -> str:
    return f"{_MARKS}/{text.digest(*identify_line(backup))}"
