"""The private layout's `.sessionloop/`, which lies in git's folder. A `relative` path starts at the repo's root.

It is read in every layout, so that nothing is lost by leaving this one. A file here hides the worktree's file of
the same name, and an empty one says that it was removed.
"""

import os
from pathlib import Path

from sessionloop.base.core import files, user_dirs
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.project.clone_folder import CloneFolder
from sessionloop.repo.project.local_state import LOCAL_FOLDER, LocalState

OUR_FOLDER = ".sessionloop/"
_CONFIG = "config.yaml"


def is_storable(relative: str) -> bool:
    """The repo's own config still counts beside the store's, so that one is no stand-in."""
    if not relative.startswith(OUR_FOLDER) or relative == user_dirs.REPO_CONFIG:
        return False
    return not f"{relative}/".startswith(f"{LOCAL_FOLDER}/") and ".." not in relative.split("/")


class PrivateStore:
    def __init__(self, repo: Repo, local: LocalState, writer: files.Writer) -> None:
        self._folder = CloneFolder(repo, local, "private")
        self.possible_places = self._folder.possible_places
        self._writer = writer
        self.is_hidden = False

    def find(self, relative: str) -> Path | None:
        """Where the store has this file or folder, if it does."""
        return next(iter(self._list_copies(relative)), None)

    def find_config(self) -> Path | None:
        return next(iter(self._find_by_name(_CONFIG)), None)

    def list_names(self, folder: str) -> dict[str, bool]:
        """The names in a folder, each with whether it is there or stands for a removal."""
        names: dict[str, bool] = {}
        for copy in reversed(self._list_copies(folder)):
            if copy.is_dir():
                names |= {entry.name: entry.stat().st_size > 0 for entry in os.scandir(copy)}
        return {name: is_there for name, is_there in names.items() if not name.startswith(".")}

    def list_files(self) -> list[str]:
        """All that stands in for a file of the worktree, removals too."""
        paths = set()
        for place in self._folder.list_places():
            names = (path.relative_to(place) for path in place.rglob("[!.]*") if path.is_file())
            paths |= {OUR_FOLDER + name.as_posix() for name in names}
        return sorted(filter(is_storable, paths))

    def put(self, relative: str, data: bytes, *, listed: bool = True) -> None:
        self._put_by_name(relative.removeprefix(OUR_FOLDER), data, listed=listed)

    def put_config(self, data: bytes) -> None:
        self._put_by_name(_CONFIG, data, listed=True)

    def remove_config(self) -> None:
        for copy in self._find_by_name(_CONFIG):
            self._writer.remove(copy, listed=False)

    def remove(self, relative: str, *, listed: bool = True) -> None:
        for copy in self._list_copies(relative):
            self._writer.remove(copy, listed=listed)

    def _put_by_name(self, name: str, data: bytes, *, listed: bool) -> None:
        place = self._folder.usual
        if not self._writer.dry_run:
            place = self._folder.prepare()
        self._writer.put(place / name, data, listed=listed)
        # A copy that a sandbox left would hide this one.
        newest = self._find_by_name(name)[:1]
        if newest and newest != [place / name]:
            self._writer.remove(newest[0], listed=False)

    def _list_copies(self, relative: str) -> list[Path]:
        if not is_storable(relative):
            return []
        return self._find_by_name(relative.removeprefix(OUR_FOLDER))

    def _find_by_name(self, name: str) -> list[Path]:
        """The second place comes first, since what is written there could not replace the usual copy."""
        if self.is_hidden:
            return []
        return [place / name for place in reversed(self._folder.list_places()) if os.path.exists(place / name)]
