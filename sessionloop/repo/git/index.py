"""Git's index, read without git or libgit2. gitformat-index(5) has the layout.

Hooks and unattended runs must know whether a state file arrived by commit. They cannot afford pygit2's
import, may start no git, and libgit2 cannot read a split index anyway. Everything else asks git.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sessionloop.base.core.errors import Failure
from sessionloop.repo.git.discover import Repo, read_config_value

if TYPE_CHECKING:
    from mmap import mmap

# A path, a mode and an id. In a sparse index a whole folder is one entry, whose path ends in a slash.
SkippedEntry = tuple[bytes, int, str]

_SIGNATURE = b"DIRC"
_VERSIONS = (2, 3, 4)
_HEADER_SIZE = 12
# An entry starts with the file's times, mode, owner and size. Its id, two bytes of flags and its path follow.
_MODE = slice(24, 28)
_STAT_SIZE = 40
_HAS_EXTENDED_FLAGS = 0x4000
_SKIP_WORKTREE = 0x4000
_PATH_LENGTH_MASK = 0x0FFF
_SHA1_SIZE = 20
_SHA256_SIZE = 32
# About a thousand files, which we read in the time that git takes to start.
_SMALL_SIZE = 100_000
_DAMAGE = (OSError, ValueError, IndexError)


def list_tracked(repo: Repo, folder: str) -> list[str]:
    """Tracked paths that are `folder`, lie under it or stand in place of a folder above it. The root is empty.

    If the index is there but cannot be read, anything in the folder may be tracked, so the answer is the folder.
    """
    wanted = os.fsencode(f"{folder}/".removeprefix("/")).lower()
    tracked = []
    try:
        for path, _, _ in _read_entries(repo, until=wanted + b"\xff"):
            as_folder = path.lower() + b"/"
            if as_folder.startswith(wanted) or wanted.startswith(as_folder):
                tracked.append(os.fsdecode(path))
    except _DAMAGE:
        return [folder]
    return tracked


def list_skipped(repo: Repo, until: bytes = b"\xff") -> list[SkippedEntry]:
    """The entries that are skipped in the worktree, in the order of their paths and as far as `until`.

    Only git can join the parts of a split index, so there every entry of every part counts.
    """
    takes_all = is_split(repo)
    try:
        return sorted(
            (path, int.from_bytes(facts[_MODE]), facts[_STAT_SIZE:].hex())
            for path, facts, is_skipped in _read_entries(repo, until)
            if is_skipped or takes_all
        )
    except _DAMAGE as error:
        raise Failure(
            f"could not read git's index, which says what the sparse checkout hides: {error}",
            "mend what `git status` reports",
        ) from error


def read_spelled_out(repo: Repo) -> bytes | None:
    """The index's bytes, in which to search for a path. None if its paths are compressed, or are in other parts."""
    try:
        data = (repo.git_dir / "index").read_bytes()
    except OSError:
        return b""
    return None if data[4:8] == b"\0\0\0\4" or is_split(repo) else data


def is_split(repo: Repo) -> bool:
    return bool(_list_shared_parts(repo))


def is_small(repo: Repo) -> bool:
    try:
        return (repo.git_dir / "index").stat().st_size < _SMALL_SIZE and not is_split(repo)
    except OSError:
        return True


def read_id_size(repo: Repo) -> int:
    if read_config_value(repo.common_dir / "config", "extensions.objectformat") == "sha256":
        return _SHA256_SIZE
    return _SHA1_SIZE


def _list_shared_parts(repo: Repo) -> list[Path]:
    return list(repo.git_dir.glob("sharedindex.*"))


def _read_entries(repo: Repo, until: bytes) -> Iterator[tuple[bytes, bytes, bool]]:
    """The paths are sorted, so what follows `until` in a large index is never read."""
    import mmap

    id_size = read_id_size(repo)
    for part in (repo.git_dir / "index", *_list_shared_parts(repo)):
        try:
            with open(part, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                yield from _parse_entries(data, id_size, until)
        except (FileNotFoundError, NotADirectoryError):
            # A new repo has no index yet.
            continue


def _parse_entries(data: "mmap", id_size: int, until: bytes) -> Iterator[tuple[bytes, bytes, bool]]:
    """Each entry's path, the bytes before its flags, and whether it is skipped in the worktree."""
    version = int.from_bytes(data[4:8])
    if len(data) < _HEADER_SIZE or data[:4] != _SIGNATURE or version not in _VERSIONS:
        raise ValueError("this is no index that we know")
    start = _HEADER_SIZE
    path = b""
    for _ in range(int.from_bytes(data[8:12])):
        flags_start = start + _STAT_SIZE + id_size
        path_start = flags_start + 2
        flags = int.from_bytes(data[flags_start:path_start])
        is_skipped = False
        if flags & _HAS_EXTENDED_FLAGS:
            is_skipped = bool(int.from_bytes(data[path_start : path_start + 2]) & _SKIP_WORKTREE)
            path_start += 2
        if version == 4:
            path, end = _read_compressed_path(data, path_start, previous=path)
        else:
            path, end = _read_padded_path(data, path_start, start)
        if flags & _PATH_LENGTH_MASK != min(len(path), _PATH_LENGTH_MASK):
            raise ValueError("a path is not as long as its entry says")
        if path > until:
            return
        # In a split index, an entry that replaces a shared one has no path.
        if path:
            yield path, data[start:flags_start], is_skipped
        start = end


def _read_padded_path(data: "mmap", start: int, entry_start: int) -> tuple[bytes, int]:
    """A path, and where the next entry starts. Up to eight NULs make an entry's size a multiple of eight."""
    end = _find_nul(data, start)
    padding = 8 - (end - entry_start) % 8
    return data[start:end], end + padding


def _read_compressed_path(data: "mmap", start: int, previous: bytes) -> tuple[bytes, int]:
    """A path, and where the next entry starts. An entry says what to cut off the last path and what to add."""
    # The number comes seven bits at a time. The top bit of a byte says that another follows.
    cut = data[start] & 0x7F
    while data[start] & 0x80:
        start += 1
        cut = ((cut + 1) << 7) | (data[start] & 0x7F)
    end = _find_nul(data, start + 1)
    return previous[: len(previous) - cut] + data[start + 1 : end], end + 1


def _find_nul(data: "mmap", start: int) -> int:
    end = data.find(b"\0", start)
    if end < 0:
        raise ValueError("the index is cut short")
    return end
