"""What HEAD has of some files, and writing them as they were: a link is a link, and is never followed."""

import os
import stat
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure, WriteFailed
from sessionloop.repo.git import committed
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.on_disk import Current, is_inside, read_current
from sessionloop.repo.project.project import Project
from sessionloop.stops.recovery.plan import Write

_TEMPORARY_NAME = f".restore{files.TEMPORARY_SUFFIX}"


class HeadFiles:
    """What HEAD has of some paths."""

    def __init__(self, project: Project, snapshot: Snapshot, paths: Sequence[str]) -> None:
        self._project = project
        self._entries = committed.list_tree_entries(project.repo, snapshot.head, paths)
        self._changed = {change.path: change for change in snapshot.changes}

    def get_blob(self, path: str) -> str:
        """Empty if HEAD lacks the path."""
        if path not in self._entries:
            return ""
        return self._entries[path].id

    def read_content(self, path: str) -> bytes:
        """Empty if HEAD lacks the path."""
        if blob := self.get_blob(path):
            return self._project.require_blob(blob)
        return b""

    def is_changed(self, path: str) -> bool:
        return path in self._changed

    def is_staged(self, path: str) -> bool:
        return path in self._changed and self._changed[path].has_staged_changes

    def can_replace(self, path: str, current: Current) -> bool:
        """Whether the file is missing, or is as HEAD has it.

        Its bytes decide, since `git status` says nothing of a file that is ignored or assumed to be unchanged.
        """
        blob = self.get_blob(path)
        if current.is_missing:
            return True
        if not blob or current.data is None:
            return False
        if current.has_blob(blob):
            return True
        if path in self._changed:
            return False
        if current._replace(data=current.data.replace(b"\r\n", b"\n")).has_blob(blob):
            return True
        with suppress(Failure):
            return committed.read_as_checked_out(self._project.repo, path, blob) == current.data
        return False


def read_record(project: Project, path: str) -> Current:
    """One of our own files. It may be a link to another file, or be hidden by a sparse checkout."""
    current = read_current(project.path(path).resolve())
    if current.is_missing and (hidden := project.read_hidden(path)) is not None:
        return Current(stat.S_IFREG, hidden)
    return current


def write_work(project: Project, path: str, write: Write, folder_modes: Mapping[str, int]) -> None:
    """A kill leaves the file wholly old or wholly new. The caller holds the lock."""
    if not project.writer.dry_run:
        try:
            _replace(project, path, write, folder_modes)
        except OSError as error:
            raise WriteFailed(path, error.strerror or str(error)) from error
    project.writer.paths.append(path)


def _replace(project: Project, path: str, write: Write, folder_modes: Mapping[str, int]) -> None:
    file = project.root / path
    # A link that this same restore has written may now lie on the way.
    if not is_inside(project, path):
        raise WriteFailed(path, "it leads out of the repo's files")
    if write.data is None:
        files.remove(file)
        _remove_empty_folders(project, file.parent)
        return
    for folder in reversed(PurePosixPath(path).parents):
        if not (project.root / folder).is_dir():
            (project.root / folder).mkdir()
            if str(folder) in folder_modes:
                (project.root / folder).chmod(folder_modes[str(folder)] | stat.S_IRWXU)
    # The backup still has the content, so a restore of thousands of files need not wait for the disk each time.
    temporary = file.with_name(_TEMPORARY_NAME)
    temporary.unlink(missing_ok=True)
    try:
        _create(temporary, write.data, write.mode)
        files.rename(temporary, file)
    finally:
        temporary.unlink(missing_ok=True)


def _create(file: Path, data: bytes, mode: int) -> None:
    if stat.S_ISLNK(mode):
        os.symlink(data, file)
        return
    with open(file, "xb") as out:
        os.chmod(file, mode & 0o777)
        out.write(data)


def _remove_empty_folders(project: Project, folder: Path) -> None:
    """As git does, and so that a file can take a folder's place. The folder where the user stands stays."""
    with suppress(OSError):
        while not project.folder.is_relative_to(folder):
            folder.rmdir()
            folder = folder.parent
