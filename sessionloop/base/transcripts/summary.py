"""One pass over a transcript, keeping a summary that stays small however long the transcript is."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from sessionloop.base.core.errors import BadInput
from sessionloop.base.core.files import MEGABYTE
from sessionloop.base.hosts.shared.events import Event
from sessionloop.base.hosts.shared.records import Record, parse_record
from sessionloop.base.hosts.shared.registry import load_transcript_formats
from sessionloop.base.transcripts.runs import Run, note_edit, note_run
from sessionloop.base.transcripts.signals import is_routine_prompt, is_wrap_command

_RECORDS_TO_RECOGNISE = 1000
LONGEST_LINE = 8 * MEGABYTE
_LONGEST_OBJECT = 2 * LONGEST_LINE
_LONGEST_TEXT = 20_000
_MOST_ITEMS = 500
_LONGEST_ITEM = 1000
# A message this long is mostly pasted text, whose sentences are not the user's own.
_PASTED_LENGTH = 1000
_STANDING_RULE = r"""(?imx)
    (?: ^ | (?<=[.!?][ ]) )                                          # the start of a sentence
    (?: (?:remember|note) (?:[ ]that|:|,) [ ]+ (?P<fact>\S.*?)
      | (?P<habit> (?:always|never) [ ] \w.*? )
    )
    (?: [.!](?=[ ]|$) | $ )                                          # its end
"""
# Committing, pushing or looking at the records after a wrap is not new work.
_TIDYING_COMMANDS = ("git ", "sessionloop ")


class TranscriptSummary:
    """What a conversation came to. The dicts are sets that keep their order."""

    def __init__(self, host: str = "") -> None:
        """`host` is empty if no host's format fits."""
        self.host = host
        self.first_message = ""
        self.last_message = ""
        self.last_reply = ""
        # The user's sentences that state something lasting.
        self.rules: dict[str, None] = {}
        self.files: dict[str, None] = {}
        self.tools: dict[str, None] = {}
        self.commands: deque[str] = deque(maxlen=10)
        self.runs: dict[str, Run] = {}
        self.errors: deque[str] = deque(maxlen=5)
        # Each task's title and status.
        self.tasks: list[tuple[str, str]] = []
        self.tokens = 0
        # The tokens in the context and the size of its window; each is 0 if it is not known.
        self.context = (0, 0)
        self.compactions = 0
        # Whether a wrap was made, and no work came after it.
        self.ends_with_wrap = False
        self._has_new_request = False

    def add(self, event: Event) -> None:
        self._add_content(event)
        self._add_usage(event)
        self._track_wrap(event)

    def _add_content(self, event: Event) -> None:
        text = event.text[:_LONGEST_TEXT]
        match event.kind:
            case "user" if not is_routine_prompt(text):
                self._add_user_message(event.text)
            case "reply":
                self.last_reply = text
            case "file":
                _add_item(self.files, text)
                note_edit(self.runs, text)
            case "tool":
                _add_item(self.tools, text)
            case "command":
                self.commands.append(text)
            case "command_ended":
                note_run(self.runs, text, event.code)
            case "error":
                self.errors.append(text)
            case "tasks":
                self.tasks = list(event.tasks)

    def _add_user_message(self, message: str) -> None:
        if not self.first_message:
            self.first_message = message[:_LONGEST_TEXT]
        self.last_message = message[-_LONGEST_TEXT:]
        self._has_new_request = True
        if len(message) < _PASTED_LENGTH:
            for match in re.finditer(_STANDING_RULE, message):
                _add_item(self.rules, match["fact"] or match["habit"])

    def _add_usage(self, event: Event) -> None:
        match event.kind:
            case "tokens":
                self.tokens += event.tokens
            case "context":
                self.context = (event.tokens, event.window)
            case "compaction":
                self.compactions += 1
                _, window = self.context
                self.context = (0, window)

    def _track_wrap(self, event: Event) -> None:
        """A changed file is always new work. Commands and tasks are only once the user has asked for more."""
        text = event.text[:_LONGEST_TEXT]
        match event.kind:
            case "command" if is_wrap_command(text):
                self.ends_with_wrap = True
                self._has_new_request = False
            case "command_ended" if event.code != 0 and is_wrap_command(text):
                self.ends_with_wrap = False
            case "command" if self._has_new_request and not text.startswith(_TIDYING_COMMANDS):
                self.ends_with_wrap = False
            case "tasks" if self._has_new_request:
                self.ends_with_wrap = False
            case "file":
                self.ends_with_wrap = False


class RecordFile:
    """The records of an open file. Each loop over them starts from the top, and holds one line at a time."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def __iter__(self) -> Iterator[Record]:
        self._file.seek(0)
        while line := self._file.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE and not line.endswith(b"\n"):
                self._skip_rest_of_line()
            elif record := parse_record(line):
                yield record

    def _skip_rest_of_line(self) -> None:
        while piece := self._file.readline(MEGABYTE):
            if piece.endswith(b"\n"):
                return


def summarize_transcript(path: Path, *, name: str = "") -> TranscriptSummary:
    """`name` is what an error calls the file, if that is not its path."""
    name = name or str(path)
    if path.suffix == ".zst":
        raise BadInput(f"{name} is compressed", "unpack it with `zstd -d`")
    try:
        if not path.is_file():
            raise BadInput(f"the transcript {name} is not a file", "check its path")
        with open(path, "rb") as file:
            return _summarize_records(_open_records(file))
    except OSError as error:
        raise BadInput(f"could not read {name}: {error.strerror}", "check its permissions") from error


def _open_records(file: BinaryIO) -> Iterable[Record]:
    """A transcript is JSON Lines, or else one indented object, whose first line is a lone brace."""
    if file.readline(100).strip() != b"{":
        return RecordFile(file)
    file.seek(0)
    return [parse_record(file.read(_LONGEST_OBJECT))]


def _summarize_records(records: Iterable[Record]) -> TranscriptSummary:
    formats = load_transcript_formats()
    for record in islice(records, _RECORDS_TO_RECOGNISE):
        for host, format in formats.items():
            if format.is_own_record(record):
                return _summarize_events(host, format.read_events(records))
    return TranscriptSummary()


def _summarize_events(host: str, events: Iterable[Event]) -> TranscriptSummary:
    summary = TranscriptSummary(host)
    for event in events:
        summary.add(event)
    return summary


def _add_item(items: dict[str, None], item: str) -> None:
    if len(items) < _MOST_ITEMS:
        items[item[:_LONGEST_ITEM]] = None
