"""Which backups `restore` draws on when none is named, and which backup has a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, takewhile
from typing import NamedTuple

from sessionloop.records.backups import contents, store
from sessionloop.records.backups.last_stop import StopFate, find_inherited_stop, find_stop_in_git, is_inherited
from sessionloop.records.backups.manifest import Backup, BackupKind, SavedFile
from sessionloop.repo.git import quoting
from sessionloop.repo.git.reflog import BranchLog
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.line import Line, find_line
from sessionloop.repo.project.project import Project

# How many backups are opened in search of one stop or one file.
_MOST_SEARCHED = 200


class Copy(NamedTuple):
    """A file in a backup. `is_default_source` says that a plain `restore` draws on that backup."""

    backup: str
    file: SavedFile
    is_default_source: bool


def choose_sources(project: Project, snapshot: Snapshot, stop_on_disk: str) -> list[Backup]:
    """This branch's last stop and the backups after it, newest first.

    A new branch has no stop yet, and goes on from where its worktree was.
    """
    sources = _read_back_to_stop(store.read_line(project, find_line(project)))
    if sources and sources[-1].kind is BackupKind.STOP:
        return sources
    origin = _find_lost_origin(project, snapshot, stop_on_disk) or _find_origin(project, stop_on_disk)
    if origin is None:
        return sources
    earlier = store.read_line(project, Line(origin.branch, "", BranchLog(origin.birth), origin.worktree))
    return sources + _read_back_to_stop(backup for backup in earlier if int(backup.id) <= int(origin.id))


def list_history(project: Project, sources: Sequence[Backup]) -> Iterator[Backup]:
    """The sources, and then the line's older backups."""
    ids = {source.id for source in sources}
    older = (old for old in store.read_line(project, find_line(project)) if old.kind is not BackupKind.FORCE)
    return chain(sources, (backup for backup in older if backup.id not in ids))


def list_recent(project: Project, snapshot: Snapshot, stop_on_disk: str) -> list[Backup]:
    """As much of the history as can hold a lost entry. The last stop has looked at the rest."""
    sources = choose_sources(project, snapshot, stop_on_disk)
    return list(islice(list_history(project, sources), len(sources) + sum(source.reach for source in sources)))


def measure_reach(project: Project, oldest: Backup) -> int:
    """For a stop that leaves entries lost. See `Backup.reach`."""
    return sum(1 for _ in takewhile(lambda backup: int(backup.id) >= int(oldest.id), list_history(project, [])))


def find_copies(
    project: Project, snapshot: Snapshot, stop_on_disk: str, hashes: Mapping[str, str]
) -> dict[str, Copy]:
    """The copies of files that a handoff lists under `dirty`. Paths are quoted, as they are there."""
    sources = choose_sources(project, snapshot, stop_on_disk)
    source_ids = {source.id for source in sources}
    others = [label for label in store.list_labels(project) if not label.is_pruned][:_MOST_SEARCHED]
    wanted = {quoting.unquote(path): path for path in hashes}
    copies = {}
    for backup in chain(sources, store.read_backups(project, others)):
        for path in wanted.keys() & {*backup.files, *backup.lost}:
            file = backup.lost.get(path) or backup.files[path]
            if file.short_hash == hashes[wanted[path]] and _is_kept(project, file):
                copies[wanted.pop(path)] = Copy(backup.id, file, backup.id in source_ids)
        if not wanted:
            break
    return copies


def _is_kept(project: Project, file: SavedFile) -> bool:
    return file.is_deletion or contents.has_work(project, file.blob)


def _read_back_to_stop(line: Iterable[Backup]) -> list[Backup]:
    """What `restore --force` overwrote was given up on purpose, so that backup is no source."""
    sources = []
    for backup in line:
        if backup.kind is not BackupKind.FORCE:
            sources.append(backup)
        if backup.kind is BackupKind.STOP:
            break
    return sources


def _find_lost_origin(project: Project, snapshot: Snapshot, stop_on_disk: str) -> Backup | None:
    backup = find_inherited_stop(project)
    if backup and backup.stop != stop_on_disk and find_stop_in_git(project, snapshot, backup) is StopFate.LOST:
        return backup
    return None


def _find_origin(project: Project, stop_on_disk: str) -> Backup | None:
    """The newest backup elsewhere that holds the handoff's stop, or that this line was made from at its commit."""
    line = find_line(project)
    head = project.history.resolve("HEAD")
    for backup in store.read_backups(project, store.list_labels(project)[:_MOST_SEARCHED]):
        if line.owns(backup.mark) or backup.kind is BackupKind.FORCE:
            continue
        if backup.kind is BackupKind.STOP and stop_on_disk and backup.stop == stop_on_disk:
            return backup
        if (backup.worktree, backup.head) == (line.worktree, head) and is_inherited(project, backup):
            return backup
    return None
