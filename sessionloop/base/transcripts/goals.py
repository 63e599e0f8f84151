"""Has a goal been achieved since we last looked? This runs on every turn, so it reads only what is new."""

import os
from pathlib import Path

from sessionloop.base.core.files import MEGABYTE
from sessionloop.base.hosts.shared.events import Event
from sessionloop.base.hosts.shared.host import TranscriptFormat
from sessionloop.base.hosts.shared.records import parse_record
from sessionloop.base.transcripts.signals import is_wrap_command

_MOST_READ = 4 * MEGABYTE


def find_new_achievement(path: Path, offset: int, format: TranscriptFormat) -> tuple[Event | None, int]:
    """The goal that was achieved after `offset` with no wrap since, and the offset to go on from next time."""
    try:
        start, data = _read_after(path, offset)
    except OSError:
        return None, offset
    end = _find_end_of_records(data)
    return _find_achievement(data, end, format), start + end


def _read_after(path: Path, offset: int) -> tuple[int, bytes]:
    """The new end of a file, and the offset at which it starts."""
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if offset > size:
            # The file was replaced by a shorter one.
            offset = 0
        start = file.seek(max(offset, size - _MOST_READ))
        return start, file.read(size - start)


def _find_end_of_records(data: bytes) -> int:
    """The host may still be writing the last line. It counts once it is complete, even with no line end."""
    last_line_start = data.rfind(b"\n") + 1
    if parse_record(data[last_line_start:]):
        return len(data)
    return last_line_start


def _find_achievement(data: bytes, end: int, format: TranscriptFormat) -> Event | None:
    first_mention = data.find(format.goal_marker, 0, end)
    if first_mention < 0:
        return None
    line_start = data.rfind(b"\n", 0, first_mention) + 1
    records = [parse_record(line) for line in data[line_start:end].split(b"\n")]
    achievement = None
    is_wrapped = False
    for event in format.read_events(records):
        if event.kind == "goal_achieved":
            achievement = event
            is_wrapped = False
        elif event.kind == "goal_changed":
            achievement = None
        elif event.kind in ("command", "command_ended") and is_wrap_command(event.text):
            is_wrapped = event.kind == "command" or event.code == 0
    if is_wrapped:
        return None
    return achievement
