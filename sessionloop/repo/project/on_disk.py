"""Looking at a user's file as it is: a link is a link here, and is never followed."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import ids
from sessionloop.repo.project.project import Project


class Current(NamedTuple):
    """A path as it is now. `mode` is 0 if nothing is there, and `data` is None if it has no content to read."""

    mode: int = 0
    data: bytes | None = None

    @property
    def is_missing(self) -> bool:
        return not self.mode

    def has_blob(self, blob: str) -> bool:
        return self.data is not None and ids.hash_object("blob", len(self.data), self.data, len(blob)) == blob


def is_plain_path(path: str) -> bool:
    """Whether git could list this path."""
    return "\0" not in path and not any(part.lower() in ("", ".", "..", ".git") for part in path.split("/"))


def is_inside(project: Project, path: str) -> bool:
    """Whether the path is in the worktree and outside git's folder, with no link on the way to it."""
    folder = (project.root / path).parent
    return is_plain_path(path) and os.path.realpath(folder) == str(folder)


def read_current(file: Path) -> Current:
    try:
        mode = file.lstat().st_mode
    except OSError:
        return Current()
    with suppress(Failure, OSError):
        if stat.S_ISLNK(mode):
            return Current(mode, os.fsencode(os.readlink(file)))
        return Current(mode, files.read(file))
    return Current(mode)
