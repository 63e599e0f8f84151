"""A file of lines that only grows. Each line starts with a checksum of all so far, so any damage shows."""

import zlib
from collections.abc import Iterable
from pathlib import Path

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure, WriteFailed

FORMAT_VERSION = 1
HEADING = b"sessionloop deploys "
_SEAL_LENGTH = len("0123abcd ")
_LIMIT = 500 * files.MEGABYTE


class Damaged(Failure):
    """The deploy log cannot be believed."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            cause, "look at what is live yourself; `sessionloop drift --accept log` keeps what can be read"
        )


def read_lines(path: Path, *, as_they_are: bool = False) -> list[bytes]:
    data = files.read(path, _LIMIT)
    if data is None:
        return []
    heading, *sealed = data.removesuffix(b"\n").split(b"\n")
    refuse_newer(heading, str(path))
    lines = [line[_SEAL_LENGTH:] for line in sealed]
    is_whole = heading == spell_heading() and data.endswith(b"\n")
    if as_they_are or (is_whole and _read_seal(sealed) == zlib.crc32(b"".join(lines))):
        return lines
    raise Damaged(f"the deploy log {path} is damaged or was edited")


def append_lines(path: Path, lines: Iterable[bytes]) -> None:
    """The seals go on from the last one, so a file that was damaged stays so. The caller holds the lock."""
    try:
        if not path.exists():
            replace_lines(path, lines)
            return
        data = files.read(path, _LIMIT) or b""
        last = data[data.rfind(b"\n", 0, -1) + 1 :]
        files.append(path, _seal(lines, _read_seal([last])))
    except OSError as error:
        raise WriteFailed(str(path), error.strerror or str(error)) from error


def replace_lines(path: Path, lines: Iterable[bytes]) -> None:
    try:
        files.replace(path, spell_heading() + b"\n" + _seal(lines, 0), files.OWNER_ONLY)
    except OSError as error:
        raise WriteFailed(str(path), error.strerror or str(error)) from error


def spell_heading() -> bytes:
    return HEADING + b"%d" % FORMAT_VERSION


def refuse_newer(heading: bytes, source: str) -> None:
    version = heading.removeprefix(HEADING)
    if heading.startswith(HEADING) and version.isdigit() and int(version[:9]) > FORMAT_VERSION:
        raise Failure(f"the deploy log in {source} is in a newer format", "upgrade sessionloop")


def _seal(lines: Iterable[bytes], checksum: int) -> bytes:
    sealed = []
    for line in lines:
        checksum = zlib.crc32(line, checksum)
        sealed.append(b"%08x %s\n" % (checksum, line))
    return b"".join(sealed)


def _read_seal(sealed: list[bytes]) -> int:
    try:
        return abs(int(sealed[-1][: _SEAL_LENGTH - 1], 16))
    except (IndexError, ValueError):
        return 0
