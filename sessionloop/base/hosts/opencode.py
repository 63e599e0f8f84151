"""OpenCode. It has no hook settings, so the plugin `hooks/opencode.js` calls our hooks.

A message is `{"info": ..., "parts": [...]}`. `opencode export` writes one object that lists them under `messages`,
and the plugin hands them over one a line.
"""

import re
from collections.abc import Iterable, Iterator

from sessionloop.base.hosts.shared.events import (
    PATCHED_PATH,
    Event,
    build_tasks_event,
    emit_end,
    emit_notice,
    emit_text,
)
from sessionloop.base.hosts.shared.host import Hooks, Host, TranscriptFormat
from sessionloop.base.hosts.shared.records import Record, as_number, as_record, as_records, as_text, extract_text

_EDIT_TOOLS = ("edit", "write")
# A slash command is stored as its expanded template. Only the arguments after ours are the user's words.
_OUR_COMMAND_TEXT = r"(?s)\A\s*<!-- Installed by sessionloop\. -->\s+.*?(?:\n\n|\Z)"
_REFUSAL_WORDS = r"(?s)(?:Error: )?The user rejected permission .*? with the following feedback: (.*)"
# What a conversation is called until the model has named it.
_UNNAMED = "New session - "


def is_own_record(record: Record) -> bool:
    info = as_record(record.get("info"))
    return ("parts" in record and "sessionID" in info) or ("messages" in record and "id" in info)


def read_events(records: Iterable[Record]) -> Iterator[Event]:
    for record in records:
        title = as_text(as_record(record.get("info")).get("title"))
        yield from emit_text("title", "" if title.startswith(_UNNAMED) else title)
        # `/undo` only marks a message. It and the later ones are deleted at the next prompt.
        first_undone = as_record(as_record(record.get("info")).get("revert")).get("messageID")
        for message in as_records(record.get("messages", [record])):
            info = as_record(message.get("info"))
            if first_undone and info.get("id") == first_undone:
                return
            yield from _read_message(info, as_records(message.get("parts")))


def _read_message(info: Record, parts: list[Record]) -> Iterator[Event]:
    if info.get("role") == "user":
        yield from emit_text("user", re.sub(_OUR_COMMAND_TEXT, "", _join_text(parts)))
        return
    yield from _read_usage(as_record(info.get("tokens")))
    if error := as_record(info.get("error")):
        yield from emit_notice(as_record(error.get("data")).get("message"))
    if info.get("summary") is True:
        yield Event("compaction")
        return
    yield from emit_text("reply", _join_text(parts))
    for part in parts:
        if part.get("type") == "tool":
            yield from _read_tool_call(as_text(part.get("tool")), as_record(part.get("state")))


def _join_text(parts: list[Record]) -> str:
    """What OpenCode or a plugin adds to a message is marked as synthetic."""
    return extract_text([part for part in parts if part.get("type") == "text" and not part.get("synthetic")])


def _read_usage(usage: Record) -> Iterator[Event]:
    """The counts do not overlap. All are 0 in a reply that is still being written."""
    cache = as_record(usage.get("cache"))
    context = sum(map(as_number, (usage.get("input"), cache.get("read"), cache.get("write"))))
    if context:
        yield Event("tokens", tokens=context + as_number(usage.get("output")) + as_number(usage.get("reasoning")))
        yield Event("context", tokens=context)


def _read_tool_call(name: str, state: Record) -> Iterator[Event]:
    arguments = as_record(state.get("input"))
    yield from emit_text("tool", name)
    if name == "bash":
        yield from _read_command(arguments.get("command"), state)
    if state.get("status") == "error":
        if refusal := re.fullmatch(_REFUSAL_WORDS, as_text(state.get("error"))):
            yield from emit_text("aside", refusal[1])
    elif name in _EDIT_TOOLS and state.get("status") == "completed":
        yield from emit_text("file", arguments.get("filePath"))
    elif name == "apply_patch" and state.get("status") == "completed":
        for path in re.findall(PATCHED_PATH, as_text(arguments.get("patchText"))):
            yield from emit_text("file", path)
    elif name == "todowrite":
        yield build_tasks_event(arguments.get("todos"), title_key="content")


def _read_command(command: object, state: Record) -> Iterator[Event]:
    """A command that ran at all has the status "completed". Its exit code is null if it was killed."""
    yield from emit_text("command", command)
    metadata = as_record(state.get("metadata"))
    if state.get("status") == "error":
        yield from emit_end(command, None)
    elif "exit" in metadata:
        yield from emit_end(command, metadata["exit"], state.get("output"))


HOST = Host(
    advice="Restart OpenCode.",
    folder=".opencode",
    user_config_folder="opencode",
    command_suffix=".md",
    plugin_file="plugins/sessionloop.js",
    hooks=Hooks(settings_file="", context_cap=9_500, has_lasting_transcript=False),
    transcript=TranscriptFormat(is_own_record, read_events, usual_windows=(200_000, 1_000_000)),
)
