"""Which backups and which paths a restore is about."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import BadInput
from sessionloop.records.backups import store
from sessionloop.records.backups.last_stop import StopFate, judge_stop, read_stop_id
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.records.backups.sources import choose_sources, list_history
from sessionloop.records.handoff.file import read_handoff
from sessionloop.repo.git import operations, quoting
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project

_SEE_THE_LIST = "`sessionloop restore --list` shows what there is"


class Scope(NamedTuple):
    """`sources` are newest first, and `history` adds the branch's older backups, which may hold lost entries.

    `paths` are the files and folders that the user named. `is_chosen` says that they named the backup.
    """

    snapshot: Snapshot
    sources: list[Backup]
    history: list[Backup]
    paths: tuple[str, ...]
    is_chosen: bool
    stop_fate: StopFate = StopFate.ON_DISK

    @property
    def last_stop(self) -> Backup | None:
        return next((source for source in self.sources if source.kind is BackupKind.STOP), None)

    def covers(self, path: str) -> bool:
        return not self.paths or any(_is_within(path, named) for named in self.paths)

    def covers_record(self, path: str) -> bool:
        """During a git operation, a record is touched only if it is named itself."""
        if self.snapshot.operation:
            return path in self.paths
        return self.covers(path)


def choose_scope(project: Project, snapshot: Snapshot, typed_paths: Sequence[str], backup_id: str | None) -> Scope:
    paths = tuple(_locate_in_repo(project, typed) for typed in typed_paths)
    if backup_id is None:
        scope = _choose_default_scope(project, snapshot, paths)
    else:
        backup = _read_chosen_backup(project, backup_id)
        scope = Scope(snapshot, [backup], [backup], paths, is_chosen=True)
    for path in paths:
        _require_saved(project, scope, path)
    return scope


def _choose_default_scope(project: Project, snapshot: Snapshot, paths: tuple[str, ...]) -> Scope:
    on_disk = read_handoff(project)
    sources = choose_sources(project, snapshot, read_stop_id(on_disk))
    if snapshot.operation and not paths:
        sources = _select_from_operation(project, sources)
    scope = Scope(snapshot, sources, list(list_history(project, sources)), paths, is_chosen=False)
    if scope.last_stop is None:
        return scope
    return scope._replace(stop_fate=judge_stop(project, snapshot, on_disk, scope.last_stop))


def _select_from_operation(project: Project, sources: list[Backup]) -> list[Backup]:
    """Work from before the operation would be in git's way, and git may only have put it aside."""
    if not sources or sources[0].kind is not BackupKind.OPERATION:
        operations.refuse_during_operation(project.repo)
    return sources[:1]


def _read_chosen_backup(project: Project, id: str) -> Backup:
    labels = [label for label in store.list_labels(project) if str(label.number) == id.strip().lstrip("0")]
    if not labels:
        raise BadInput(f"there is no backup {id}", _SEE_THE_LIST)
    backup = next(store.read_backups(project, labels), None)
    if backup is None:
        raise BadInput(f"backup {id} cannot be read", _SEE_THE_LIST)
    if labels[0].is_pruned:
        project.warn(f"backup {id} is over 30 days old, so it has only our own records left")
    return backup


def _locate_in_repo(project: Project, typed: str) -> str:
    """A typed path, from the root. One that is not plain text can be typed in the quotes that we show it in."""
    absolute = project.locate_typed(quoting.unquote(typed))
    # Links are followed in the folders only. A file that is a link is saved under its own name.
    if not absolute.is_relative_to(project.root):
        absolute = Path(os.path.realpath(absolute.parent), absolute.name)
    if not absolute.is_relative_to(project.root):
        raise BadInput(f"{typed} is outside the repo", "name a file or folder in it")
    return absolute.relative_to(project.root).as_posix()


def _require_saved(project: Project, scope: Scope, path: str) -> None:
    if _find_holder(scope.sources, path):
        return
    if not scope.is_chosen and any(_is_within(record, path) for old in scope.history for record in old.records):
        return
    fix = _SEE_THE_LIST
    if holder := _find_holder(store.read_backups(project, store.list_labels(project)), path):
        fix = f"backup {holder.id} has it, so add {show_command('--backup', holder.id)}"
    subject = "the backups since this branch's last stop have"
    if scope.is_chosen:
        subject = f"backup {scope.sources[0].id} has"
    raise BadInput(f"{subject} no {quoting.quote(path)}", fix)


def _find_holder(backups: Iterable[Backup], named: str) -> Backup | None:
    for backup in backups:
        if any(
            _is_within(path, named)
            for path in (*backup.files, *backup.lost, *backup.staged, *backup.records, *backup.left_out)
        ):
            return backup
    return None


def _is_within(path: str, named: str) -> bool:
    return named in (".", path) or path.startswith(f"{named}/")
