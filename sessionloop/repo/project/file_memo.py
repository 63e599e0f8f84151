"""What was learnt of uncommitted files, for as long as they stay as they are. It is kept in the user's cache."""

import hashlib
import os
import time
from typing import Any

from sessionloop.base.core.cache import CacheSlot
from sessionloop.base.core.stamps import has_changed_since
from sessionloop.repo.git.snapshot import Change
from sessionloop.repo.project.project import Project


def stamp_change(project: Project, change: Change) -> str:
    """It differs after any write to the file, or change of its place in git. Empty if it is too soon to tell."""
    now = time.time_ns()
    try:
        facts = os.lstat(f"{project.root}/{change.path}")
    except OSError as error:
        traits: tuple[object, ...] = (error.errno,)
    else:
        if has_changed_since(facts, now):
            return ""
        traits = (facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_ino, facts.st_mode)
    return hashlib.blake2b(ascii((*change, *traits)).encode(), digest_size=12).hexdigest()


class FileMemo:
    """Values by stamp, for one worktree. They count only under the same `settings`. Saving drops the unused."""

    def __init__(self, project: Project, kind: str, settings: str = "") -> None:
        self._slot = CacheSlot(kind, settings.encode(errors="backslashreplace"), project.root)
        self._is_dry_run = project.writer.dry_run
        self._old: dict[str, Any] = self._slot.load() or {}
        self._used: dict[str, Any] = {}

    def get(self, stamp: str) -> Any:
        """None if nothing is known."""
        if stamp in self._old:
            self._used.setdefault(stamp, self._old[stamp])
        return self._used.get(stamp)

    def put(self, stamp: str, value: object) -> None:
        if stamp:
            self._used[stamp] = value

    def save(self) -> None:
        if self._used != self._old and not self._is_dry_run:
            self._slot.save(self._used)
