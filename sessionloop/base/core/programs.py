"""Finding programs, so that a file in a repo never runs in place of one.

Windows looks in the current folder first, and so does any system whose PATH has `.` or an empty entry. We start
programs by absolute path, and search neither the folder that they run in nor a relative entry.
"""

import os
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

_USUAL_WINDOWS_SUFFIXES = ".COM;.EXE;.BAT;.CMD"


def find_program(name: str, folder: Path) -> str | None:
    """The absolute path of a program that is to run in `folder`. A name with a folder in it is not searched for."""
    if os.path.dirname(name):
        places = [str(folder)]
    else:
        places = _list_search_folders(os.environ, folder)
    for place in places:
        for spelling in _list_spellings(name):
            path = os.path.join(place, spelling)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def find_shell(folder: Path) -> str | None:
    """A POSIX shell. Git for Windows has one, but leaves it off PATH."""
    if shell := find_program("sh", folder):
        return shell
    if sys.platform != "win32":
        return find_program("/bin/sh", folder)
    if git := find_program("git", folder):
        # Git is in `cmd` or `mingw64/bin` of its installation.
        for installation in Path(git).parents[1:3]:
            if shell := find_program(str(installation / "bin/sh"), folder):
                return shell
    return None


def locate_windows_program(name: str) -> str:
    """One of Windows' own programs."""
    return os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", name)


def restrict_search(environment: Mapping[str, str], folder: Path) -> dict[str, str]:
    """The environment in which a shell or git that runs in `folder` finds programs as `find_program` does."""
    # To a shell, an empty PATH means the current folder.
    search_path = os.pathsep.join(_list_search_folders(environment, folder)) or os.devnull
    restricted = {**environment, "PATH": search_path}
    if sys.platform == "win32":
        restricted["NoDefaultCurrentDirectoryInExePath"] = "1"
    return restricted


def _list_search_folders(environment: Mapping[str, str], folder: Path) -> list[str]:
    return _filter_search_path(environment.get("PATH", os.defpath), folder)


@lru_cache(16)
def _filter_search_path(search_path: str, folder: Path) -> list[str]:
    entries = search_path.split(os.pathsep)
    if sys.platform == "win32":
        entries = [entry.strip('"') for entry in entries]
    return [entry for entry in entries if os.path.isabs(entry) and not _is_same_folder(entry, folder)]


def _is_same_folder(entry: str, folder: Path) -> bool:
    try:
        return os.path.samefile(entry, folder)
    except OSError:
        return False


def _list_spellings(name: str) -> list[str]:
    """On Windows a program is known by its suffix. The file `npm` beside `npm.cmd` is for another shell."""
    if sys.platform != "win32":
        return [name]
    suffixes = (os.environ.get("PATHEXT") or _USUAL_WINDOWS_SUFFIXES).lower().split(";")
    suffixes = [suffix for suffix in suffixes if suffix]
    if name.lower().endswith(tuple(suffixes)):
        return [name]
    return [name + suffix for suffix in suffixes]
