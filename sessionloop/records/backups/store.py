"""Listing, reading and adding backups. A manifest's name says enough to find the right one without opening any."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import files, text
from sessionloop.base.core.errors import Failure
from sessionloop.records.backups import contents, folders
from sessionloop.records.backups.manifest import Backup, BackupKind, encode_manifest, parse_manifest
from sessionloop.repo.git import quoting
from sessionloop.repo.project.line import Line, LineMark, find_line, name_worktree
from sessionloop.repo.project.project import Project

MANIFESTS = "manifests"
PRUNED_SUFFIX = ".pruned.json"
_MANIFEST_NAME = re.compile(rf"(\d{{6,18}})-({'|'.join(BackupKind)})-(\w+)-(\w+)(?:\.pruned)?\.json")


class Label(NamedTuple):
    """What a manifest's name says. The numbers count up, so the order of backups never depends on the clock."""

    number: int
    kind: BackupKind
    line_key: str
    worktree_key: str
    folder: Path
    name: str

    @property
    def path(self) -> Path:
        return self.folder / MANIFESTS / self.name

    @property
    def is_pruned(self) -> bool:
        return self.name.endswith(PRUNED_SUFFIX)


def list_labels(project: Project) -> list[Label]:
    """Newest first."""
    listings = tuple((folder, _list_names(folder)) for folder in folders.list_folders(project))
    # One command lists the store several times, and after some years it has thousands of names.
    known: dict[object, list[Label]] = project.cache.setdefault(list_labels, {})
    if listings not in known:
        known[listings] = sorted((label for listing in listings for label in _parse_names(*listing)), reverse=True)
    return known[listings]


def list_line_labels(project: Project, line: Line) -> list[Label]:
    """Those under any name that the line has had, newest first. Some may be an earlier branch's of that name."""
    keys = {make_line_key(line.mark._replace(branch=name)) for name in (line.branch, *line.log.former_names)}
    return [label for label in list_labels(project) if label.line_key in keys]


def read_line(project: Project, line: Line, *kinds: BackupKind) -> Iterator[Backup]:
    """The backups of one line of work, newest first: those of some kinds, or all."""
    labels = (label for label in list_line_labels(project, line) if label.kind in kinds or not kinds)
    return (backup for backup in read_backups(project, labels) if line.owns(backup.mark))


def read_newest(project: Project, *kinds: BackupKind) -> Backup | None:
    """Of the line that is checked out."""
    return next(read_line(project, find_line(project), *kinds), None)


def read_newest_in_worktree(project: Project, *kinds: BackupKind) -> Backup | None:
    """On whichever line."""
    key = _make_worktree_key(name_worktree(project.repo))
    labels = (label for label in _select_kinds(project, kinds) if label.worktree_key == key)
    return next(read_backups(project, labels), None)


def read_backups(project: Project, labels: Iterable[Label]) -> Iterator[Backup]:
    """Each is read only when it is asked for. One that cannot be read is named and skipped."""
    for label in labels:
        try:
            yield _read_backup(project, label)
        except (ValueError, Failure) as error:
            why = getattr(error, "cause", error)
            project.warn(f"backup {label.number} is skipped: {why} ({project.writer.format_path(label.path)})")


def read_manifest(label: Label) -> Backup:
    """Raises ValueError with the reason why it cannot be used."""
    return parse_manifest(str(label.number), label.kind, files.read(label.path) or b"")


def read_saved_record(project: Project, backup: Backup, path: str) -> bytes | None:
    """None if the backup lacks it. A damaged one is named."""
    if path not in backup.records:
        return None
    data = contents.read_record(project, backup.records[path].chunks)
    if data is None:
        project.warn(f"the copy of {quoting.quote(path)} in backup {backup.id} is damaged, and is skipped")
    return data


def add_backup(project: Project, folder: Path, backup: Backup) -> str:
    """Write the manifest under the next number, which is returned. The caller holds the lock."""
    number = max((label.number for label in list_labels(project)), default=0) + 1
    name = f"{number:06}-{backup.kind}-{make_line_key(backup.mark)}-{_make_worktree_key(backup.worktree)}.json"
    files.replace(folder / MANIFESTS / name, encode_manifest(backup))
    return str(number)


def _select_kinds(project: Project, kinds: tuple[BackupKind, ...]) -> Iterator[Label]:
    return (label for label in list_labels(project) if label.kind in kinds or not kinds)


def make_line_key(mark: LineMark) -> str:
    if mark.branch:
        return text.digest("branch", mark.branch, size=10)
    return text.digest("detached", mark.worktree, size=10)


def _make_worktree_key(worktree: str) -> str:
    return text.digest(worktree, size=6)


def _list_names(folder: Path) -> tuple[str, ...]:
    try:
        return tuple(os.listdir(folder / MANIFESTS))
    except OSError:
        return ()


def _parse_names(folder: Path, names: Iterable[str]) -> list[Label]:
    matches = filter(None, map(_MANIFEST_NAME.fullmatch, names))
    return [Label(int(match[1]), BackupKind(match[2]), match[3], match[4], folder, match[0]) for match in matches]


def _read_backup(project: Project, label: Label) -> Backup:
    """A pruned backup has only its records left."""
    known: dict[Label, Backup] = project.cache.setdefault(_read_backup, {})
    if label not in known:
        backup = read_manifest(label)
        if label.is_pruned:
            backup = backup._replace(files={}, left_out={}, staged={}, lost={}, unlisted=0)
        known[label] = backup
    return known[label]
