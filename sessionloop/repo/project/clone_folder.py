"""A folder of ours in git's common folder. A sandbox may not let us write there, so it has a second place."""

import os
from pathlib import Path

from sessionloop.base.core.errors import WriteFailed
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.project.local_state import LOCAL_FOLDER, LocalState

SCRATCH_FILE = "unfinished"
_OWNER_ONLY = 0o700


class CloneFolder:
    def __init__(self, repo: Repo, local: LocalState, name: str) -> None:
        self.usual = repo.common_dir / "sessionloop" / name
        self._fallback = local.folder / name
        self.possible_places = (self.usual, self._fallback)
        self._local = local
        self._name = name

    def list_places(self) -> list[Path]:
        """The places to read from, which need not exist."""
        if os.path.isdir(self._fallback) and self._is_fallback_trusted():
            return [self.usual, self._fallback]
        return [self.usual]

    def prepare(self) -> Path:
        """The place to write to. The caller holds the lock."""
        try:
            return _prepare(self.usual)
        except OSError as error:
            why = error.strerror or str(error)
        if not self._is_fallback_trusted():
            raise WriteFailed(str(self.usual), why)
        self._local.put_text(f"{self._name}/.gitignore", "*\n", listed=False)
        return _prepare(self._fallback)

    def find_movable(self) -> Path | None:
        """The second place, if it is in use and the usual one can be written now. The caller holds the lock."""
        if self._fallback not in self.list_places():
            return None
        try:
            _prepare(self.usual)
        except OSError:
            return None
        return self._fallback

    def _is_fallback_trusted(self) -> bool:
        """A commit could put files or a link there, to pass them off as this user's own."""
        if os.path.realpath(self._fallback) != str(self._fallback):
            return False
        ours = f"{LOCAL_FOLDER}/{self._name}/"
        tracked = (f"{path.lower()}/" for path in self._local.committed)
        return not any(path.startswith(ours) or ours.startswith(path) for path in tracked)


def _prepare(folder: Path) -> Path:
    folder.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
    # Some sandboxes refuse a write that the folder's mode allows, so only a write tells.
    (folder / SCRATCH_FILE).write_bytes(b"")
    (folder / SCRATCH_FILE).unlink(missing_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(_OWNER_ONLY)
    return folder
