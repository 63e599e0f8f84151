"""What happened in a conversation, in terms that every host shares."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sessionloop.base.hosts.shared.records import as_records, as_text

# A file that is named in the input of `apply_patch`, a tool that several hosts have.
PATCHED_PATH = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"

EventKind = Literal[
    "user",  # The user typed `text`.
    "aside",  # The user typed `text` during a turn, or in refusing a tool.
    "slash",  # The user ran a skill or a custom command as `text`. Any arguments came as `user` just before.
    "reply",  # The agent answered `text`.
    "title",  # The conversation is now called `text`.
    "recap",  # The host summed the conversation up as `text`.
    "limit",  # The host stopped at a usage limit, and said `text`.
    "tool",  # The agent called the tool named `text`.
    "file",  # The agent changed the file at `text`, and the tool reported success.
    "command",  # The agent started the shell command `text`.
    "command_ended",  # The shell command `text` ended with `output` and the exit `code`: None if refused or killed.
    "command_untold",  # The shell command `text` ran, and the transcript does not have its exit code.
    "subagent",  # The agent started the conversation with the id `text`, which has a transcript of its own.
    "tasks",  # The agent's whole task list is now `tasks`.
    "tokens",  # This many more `tokens` were spent.
    "context",  # The context now holds `tokens`, in a `window` that is 0 if the host does not record it.
    "compaction",  # The conversation was compacted.
    "goal_achieved",  # The goal `text` was achieved, at `time` if the host records that.
    "goal_changed",  # A goal was set, cleared, or judged to be unmet.
]

_LIMIT = r"(?i)\b(?:usage|rate|hit your[\w ]*) limit\b|\blimit reached\b|\bquota\b|credit balance"
_MOST_OPEN_CALLS = 100


class Event(NamedTuple):
    """Each kind uses only the fields that its comment above names. A task is a title and a status."""

    kind: EventKind
    text: str = ""
    tokens: int = 0
    window: int = 0
    tasks: tuple[tuple[str, str], ...] = ()
    time: str = ""
    code: int | None = None
    output: str = ""


class OpenCalls:
    """The command or path of each call whose result is still to come. A result names only its call's id."""

    def __init__(self) -> None:
        self._subjects: dict[str, str] = {}

    def add(self, call_id: object, subject: str) -> None:
        self._subjects[str(call_id)] = subject
        # Some results never come, and a transcript can be very long.
        if len(self._subjects) > _MOST_OPEN_CALLS:
            del self._subjects[next(iter(self._subjects))]

    def pop(self, call_id: object) -> str:
        """Empty if that call was not added."""
        return self._subjects.pop(str(call_id), "")


def emit_text(kind: EventKind, value: object) -> Iterator[Event]:
    """One event with this text, or none if the value is blank or is not text."""
    if text := as_text(value).strip():
        yield Event(kind, text)


def emit_end(command: object, code: object, output: object = "") -> Iterator[Event]:
    for event in emit_text("command_ended", command):
        yield event._replace(code=code if isinstance(code, int) else None, output=as_text(output))


def emit_notice(notice: object) -> Iterator[Event]:
    """Of a host's own notices, only a usage limit bears on the work."""
    if re.search(_LIMIT, as_text(notice)):
        yield from emit_text("limit", notice)


def emit_typed(content: object, kind: EventKind = "user") -> Iterator[Event]:
    """One event with the words that the user typed in a message, or none if a host or a hook wrote it all."""
    from sessionloop.base.hosts.shared.typed import extract_typed

    parts = [as_text(content), *(as_text(block.get("text")) for block in as_records(content))]
    yield from emit_text(kind, "\n".join(filter(None, map(extract_typed, parts))))


def build_tasks_event(items: object, *, title_key: str) -> Event:
    tasks = [(str(item.get(title_key, "")), str(item.get("status"))) for item in as_records(items)]
    return Event("tasks", tasks=tuple(tasks))
