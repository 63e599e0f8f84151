"""A file of lines that only grows. Each line ends in a checksum of all before it, so any damage shows.

It can have years of deploys, so it is searched as bytes from its end, and never split whole on the way to a deploy.
"""

import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure, WriteFailed

FORMAT_VERSION = 1
HEADING = b"sessionloop deploys "
_SEAL_LENGTH = len("0123abcd\n")
_LIMIT = 500 * files.MEGABYTE


class Damaged(Failure):
    """The deploy log cannot be believed."""

    def __init__(self, cause: str) -> None:
        fix = "look at what is live yourself; `sessionloop drift --accept log` keeps what can be read"
        super().__init__(cause, fix)


class SealedFile:
    """Reading raises `Damaged`. What was added since the last reading is all that is read again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._data = bytearray()
        self._checksum = 0
        self._inode = 0

    def find_newest(self, holding: bytes = b"", *, after: int = 0) -> Iterator[bytes]:
        """The lines that have these bytes, from the last to the one that starts at `after`."""
        data = self._read()
        start = max(after, data.find(b"\n") + 1)
        end = len(data)
        while end > start and (found := data.rfind(holding, start, end - 1)) >= 0:
            end = data.rfind(b"\n", 0, found) + 1
            yield bytes(data[end : data.index(b"\n", found) - _SEAL_LENGTH])

    def measure(self) -> int:
        return len(self._read())

    def salvage(self) -> list[bytes]:
        """Whatever lines it has, oldest first."""
        return [line[:-_SEAL_LENGTH] for line in (files.read(self.path, _LIMIT) or b"").split(b"\n")[1:]]

    def append(self, lines: Iterable[bytes]) -> None:
        """The seals go on from the last one, so a file that was damaged stays so. The caller holds the lock."""
        if not self.path.exists():
            self.replace(lines)
            return
        try:
            with open(self.path, "rb") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - _SEAL_LENGTH, 0))
                last_seal = file.read()
            files.append(self.path, _seal(lines, zlib.crc32(last_seal, _parse_seal(last_seal))))
        except OSError as error:
            raise WriteFailed(str(self.path), error.strerror or str(error)) from error

    def replace(self, lines: Iterable[bytes]) -> None:
        self._inode = 0
        try:
            files.replace(self.path, _seal([spell_heading(), *lines], 0), files.OWNER_ONLY)
        except OSError as error:
            raise WriteFailed(str(self.path), error.strerror or str(error)) from error

    def _read(self) -> bytearray:
        try:
            with open(self.path, "rb") as file:
                facts = os.fstat(file.fileno())
                if facts.st_size > _LIMIT:
                    raise Failure(f"{self.path} is over {_LIMIT // files.MEGABYTE} MB", "move it elsewhere")
                if facts.st_ino != self._inode or facts.st_size < len(self._data):
                    self._data, self._checksum, self._inode = bytearray(), 0, facts.st_ino
                file.seek(len(self._data))
                added = file.read()
        except (FileNotFoundError, NotADirectoryError):
            return bytearray()
        except OSError as error:
            raise Failure(f"could not read {self.path}: {error.strerror}", "check its permissions") from error
        if added or not self._data:
            self._take(added)
        return self._data

    def _take(self, added: bytes) -> None:
        if not self._data:
            refuse_newer(b" ".join(added[:40].split()[:3]), str(self.path))
        seal = added[-_SEAL_LENGTH:]
        checksum = zlib.crc32(memoryview(added)[:-_SEAL_LENGTH], self._checksum)
        if seal != b"%08x\n" % checksum or not (self._data or added).startswith(spell_heading()):
            raise Damaged(f"the deploy log {self.path} is damaged or was edited")
        self._checksum = zlib.crc32(seal, checksum)
        self._data += added


def spell_heading() -> bytes:
    return HEADING + b"%d" % FORMAT_VERSION


def refuse_newer(heading: bytes, source: str) -> None:
    version = heading.removeprefix(HEADING)
    if heading.startswith(HEADING) and version.isdigit() and int(version[:9]) > FORMAT_VERSION:
        raise Failure(f"the deploy log in {source} is in a newer format", "upgrade sessionloop")


def _seal(lines: Iterable[bytes], checksum: int) -> bytes:
    parts = []
    for line in lines:
        checksum = zlib.crc32(line + b" ", checksum)
        seal = b"%08x\n" % checksum
        checksum = zlib.crc32(seal, checksum)
        parts += [line, b" ", seal]
    return b"".join(parts)


def _parse_seal(seal: bytes) -> int:
    try:
        return abs(int(seal[:-1], 16))
    except ValueError:
        return 0
