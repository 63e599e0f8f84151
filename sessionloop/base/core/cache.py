"""What was parsed from a file, kept in the user's cache folder. Nothing that is wrong there changes an answer.

Values count only for the same content and the same source of the `parsers`, which are folders of ours.
"""

import hashlib
import json
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from sessionloop import __version__
from sessionloop.base.core import assets, files, user_dirs
from sessionloop.base.core.errors import Failure

_LARGEST_SLOT = 4 * files.RECORD_LIMIT
# Three digits give 4,096 shared slots. A content takes the place of any other with the same digits.
_SHARED_DIGITS = 3
_OWN_DIGITS = 64


class CacheSlot:
    """The place for the values of one `content`. With a `source`, that file has a slot to itself.

    Either way the cache does not grow as files change.
    """

    def __init__(self, kind: str, content: bytes, parsers: tuple[str, ...], source: Path | None = None) -> None:
        self._key = hashlib.sha256(os.fsencode(f"{kind}\0{source}\0{_describe_code(parsers)}\0"))
        self._key.update(content)
        name = self._key.hexdigest()[:_SHARED_DIGITS]
        if source:
            name = hashlib.sha256(os.fsencode(f"{kind}\0{source}")).hexdigest()
        self._source = json.dumps(str(source or "")).encode()
        self._path = user_dirs.cache_folder() / name

    def load(self) -> Any:
        """None if the values are missing, stale or damaged."""
        with suppress(Failure, OSError):
            header, _, payload = (files.read(self._path, _LARGEST_SLOT) or b"").partition(b"\n")
            if header == self._make_header(payload):
                return json.loads(payload)
        return None

    def save(self, values: object) -> None:
        """The write is neither atomic nor flushed, since the seal shows a torn one."""
        payload = json.dumps(values).encode()
        with suppress(OSError):
            files.make_closed_folder(self._path.parent)
            self._path.unlink(missing_ok=True)
            with open(self._path, "xb", opener=files.open_closed) as slot:
                slot.writelines([self._make_header(payload), b"\n", payload])

    def _make_header(self, payload: bytes) -> bytes:
        """The seal, and the source."""
        seal = self._key.copy()
        seal.update(payload)
        return seal.hexdigest().encode() + b" " + self._source


def forget_missing_sources() -> None:
    """Remove the slots whose source is gone, as those of a removed worktree are."""
    folder = user_dirs.cache_folder()
    for name in files.list_names(folder):
        if len(name) == _OWN_DIGITS and not os.path.exists(_read_source(folder / name)):
            with suppress(OSError):
                os.unlink(folder / name)


def _read_source(path: Path) -> str:
    """Empty if the slot names none."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with open(path, "rb") as slot:
                return str(json.loads(slot.readline(files.MEGABYTE).partition(b" ")[2]))
    return ""


@cache
def _describe_code(packages: tuple[str, ...]) -> str:
    """An install from git keeps its version number from one commit to the next, so the files' times count too."""
    stamps = [__version__, sys.version]
    for package in packages:
        for folder, inner, names in os.walk(assets.PACKAGE / package):
            inner[:] = [name for name in inner if name != "__pycache__"]
            stamps += [f"{name} {os.stat(os.path.join(folder, name)).st_mtime_ns}" for name in names]
    return "\n".join(sorted(stamps))
