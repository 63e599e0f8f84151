"""The content of saved files: compressed, named by git's blob id, and so stored once."""

import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure
from sessionloop.records.backups import folders
from sessionloop.repo.git import ids
from sessionloop.repo.project.project import Project

_BLOB_ID = r"[0-9a-f]{40}|[0-9a-f]{64}"
_FASTEST = 1
_AVERAGE_CHUNK = 16 * 1024
_SMALLEST_CHUNK = 2 * 1024
# What starts an entry. A ledger that is a table or a list has an entry on each line.
_ENTRY_STARTS = (b"\n## ", b"\n### ", b"\n")


class Shelf(StrEnum):
    """The folder of a content. A pruned backup still has its records."""

    WORK = "work"
    RECORDS = "records"


def store_content(folder: Path, shelf: Shelf, data: bytes, id_length: int = 40) -> str:
    """Returns the blob id. A copy that a crash has damaged is written again."""
    blob = ids.hash_object("blob", len(data), data, id_length)
    if _unpack(folder / shelf / blob) != data:
        folders.write_quickly(folder, f"{shelf}/{blob}", zlib.compress(data, _FASTEST))
    return blob


def read_content(project: Project, shelf: Shelf, blob: str) -> bytes | None:
    """None if it is missing or damaged."""
    if not re.fullmatch(_BLOB_ID, blob):
        return None
    for folder in folders.list_folders(project):
        data = _unpack(folder / shelf / blob)
        if data is not None and ids.hash_object("blob", len(data), data, len(blob)) == blob:
            return data
    return None


def has_work(project: Project, blob: str) -> bool:
    return any((folder / Shelf.WORK / blob).is_file() for folder in folders.list_folders(project))


def stamp_work(folder: Path, blob: str) -> str:
    """It differs once the copy is cut short or written again. Empty if there is none."""
    try:
        facts = os.stat(f"{folder}/{Shelf.WORK}/{blob}")
    except OSError:
        return ""
    return f"{facts.st_size} {facts.st_mtime_ns}"


def store_record(folder: Path, data: bytes) -> tuple[str, ...]:
    """Returns the ids of its chunks."""
    return tuple(store_content(folder, Shelf.RECORDS, chunk) for chunk in cut_into_chunks(data))


def name_chunks(data: bytes) -> list[str]:
    """The ids that `store_record` would give."""
    return [ids.hash_object("blob", len(chunk), chunk, 40) for chunk in cut_into_chunks(data)]


def read_record(project: Project, chunks: Sequence[str]) -> bytes | None:
    """None if a chunk is missing or damaged."""
    parts = []
    for chunk in chunks:
        part = read_content(project, Shelf.RECORDS, chunk)
        if part is None:
            return None
        parts.append(part)
    return b"".join(parts)


# A command may both compare and store the ledger and the journal.
@lru_cache(4)
def cut_into_chunks(data: bytes) -> list[bytes]:
    """An entry's own bytes decide whether a chunk ends after it, so a new entry changes no chunk but its own."""
    mark = next((mark for mark in _ENTRY_STARTS if data.count(mark) * _AVERAGE_CHUNK >= len(data)), b"\n")
    chunks = []
    chunk_start = entry_start = 0
    while entry_end := data.find(mark, entry_start) + 1:
        entry = data[entry_start:entry_end]
        if entry_end - chunk_start >= _SMALLEST_CHUNK and zlib.crc32(entry) % _AVERAGE_CHUNK < len(entry):
            chunks.append(data[chunk_start:entry_end])
            chunk_start = entry_end
        entry_start = entry_end
    return [*chunks, data[chunk_start:]]


def _unpack(path: Path) -> bytes | None:
    with suppress(Failure, zlib.error):
        if packed := files.read(path):
            return zlib.decompressobj().decompress(packed, files.RECORD_LIMIT)
    return None
