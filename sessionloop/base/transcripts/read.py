"""Reading a transcript's file, in whichever host's format it is, one record at a time."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from sessionloop.base.core.errors import BadInput
from sessionloop.base.core.files import MEGABYTE
from sessionloop.base.hosts.shared.records import Record, as_text, parse_record
from sessionloop.base.hosts.shared.registry import load_transcript_formats
from sessionloop.base.transcripts.summary import TranscriptSummary

LONGEST_LINE = 8 * MEGABYTE
_LONGEST_OBJECT = 2 * LONGEST_LINE
_RECORDS_TO_RECOGNISE = 1000


class RecordFile:
    """The records of an open file. Each loop over them starts from the top, and holds one line at a time."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def __iter__(self) -> Iterator[Record]:
        self._file.seek(0)
        while record := _read_record(self._file):
            yield record


def summarize_transcript(path: Path, *, name: str = "") -> TranscriptSummary:
    """`name` is what an error calls the file, if that is not its path."""
    name = name or str(path)
    if path.suffix == ".zst":
        raise BadInput(f"{name} is compressed", "unpack it with `zstd -d`")
    try:
        if not path.is_file():
            raise BadInput(f"the transcript {name} is not a file", "check its path")
        with open(path, "rb") as file:
            summary = _summarize_records(_open_records(file), path)
        for other in _list_started(summary, path):
            with open(other, "rb") as file:
                summary.files |= _summarize_records(RecordFile(file), other).files
        return summary
    except OSError as error:
        raise BadInput(f"could not read {name}: {error.strerror}", "check its permissions") from error


def _open_records(file: BinaryIO) -> Iterable[Record]:
    """A transcript is JSON Lines, or else one indented object, whose first line is a lone brace."""
    if file.readline(100).strip() != b"{":
        return RecordFile(file)
    file.seek(0)
    return [parse_record(file.read(_LONGEST_OBJECT))]


def _summarize_records(records: Iterable[Record], path: Path) -> TranscriptSummary:
    formats = load_transcript_formats()
    first = islice(records, _RECORDS_TO_RECOGNISE)
    host = next((host for record in first for host in formats if formats[host].is_own_record(record)), "")
    summary = TranscriptSummary(host)
    if not host:
        return summary
    if pattern := formats[host].subagent_pattern:
        others = [_read_subagent(other) for other in sorted(path.with_suffix("").glob(pattern)) if other.is_file()]
        records = heapq.merge(*others, records, key=lambda record: as_text(record.get("timestamp")))
    for event in formats[host].read_events(records):
        summary.add(event)
    return summary


def _list_started(summary: TranscriptSummary, path: Path) -> list[Path]:
    """The transcripts of subagents that the host files like any other conversation."""
    if not summary.subagents:
        return []
    pattern = load_transcript_formats()[summary.host].path_pattern
    folders = path.absolute().parents[pattern.count("/") :][:1]
    return [other for top in folders for id in summary.subagents for other in top.glob(pattern.format(id=id))]


def _read_subagent(path: Path) -> Iterator[Record]:
    """The file is closed between records, since there may be more subagents than a process can have files."""
    offset = 0
    while True:
        with open(path, "rb") as file:
            file.seek(offset)
            record, offset = _read_record(file), file.tell()
        if not record:
            return
        yield {**record, "isSidechain": True}


def _read_record(file: BinaryIO) -> Record:
    """Empty at the end of the file. A line that is too long, or is no object, is skipped."""
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE and not line.endswith(b"\n"):
            while (piece := file.readline(MEGABYTE)) and not piece.endswith(b"\n"):
                pass
        elif record := parse_record(line):
            return record
    return {}
