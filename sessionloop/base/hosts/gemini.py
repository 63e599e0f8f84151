"""Gemini CLI. `HOST`, at the end, describes it; most of the rest reads its transcripts.

A later record of a transcript can undo earlier ones. A message replaces the one with the same id, a list of
messages replaces them all, and `$rewindTo` takes back a message and every one after it.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from sessionloop.base.core import files, user_dirs
from sessionloop.base.hosts.shared.events import (
    Event,
    build_tasks_event,
    emit_end,
    emit_notice,
    emit_text,
    emit_typed,
)
from sessionloop.base.hosts.shared.host import HookAnswer, Hooks, Host, TranscriptFormat
from sessionloop.base.hosts.shared.records import (
    Record,
    as_number,
    as_record,
    as_records,
    as_text,
    extract_text,
    parse_record,
)

_HOME_VARIABLE = "GEMINI_CLI_HOME"
_SETTINGS_FILE = ".gemini/settings.json"
_WINDOW = 1_048_576
# The share of the window at which a conversation is compressed. Settings may have comments, so they are skimmed.
_USUAL_THRESHOLD = 0.5
_THRESHOLD_SETTING = rb'"compressionThreshold"\s*:\s*(\d+(?:\.\d+)?)'
_COMMENT = rb"(?ms)^\s*(?://[^\n]*|/\*.*?\*/)"
_USAGE = rb'"tokens":\s*(\{[^{}]*\})'
# How much of a transcript's end is searched for the last usage. A tool's long output may come after it.
_TAIL_SIZES = (64 * 1024, 8 * files.MEGABYTE)
_EDIT_TOOLS = ("write_file", "replace")
# `@file` in a prompt adds this line, and then the files.
_REFERENCED_FILES = "--- Content from referenced files ---"
_EXIT_CODE = r"(?m)^Exit Code: (-?\d{1,9})"
_DID_NOT_END = r"(?m)^(?:Signal: (?!\(none\))|(?:Output: )?Command was (?:automatically )?cancelled)"


def is_own_record(record: Record) -> bool:
    is_message = "id" in record and "content" in record and record.get("type") in ("user", "gemini")
    return is_message or "projectHash" in record or "$set" in record or "messages" in record


def read_events(records: Iterable[Record]) -> Iterator[Event]:
    """The records are read twice, so that no message has to be kept in memory."""
    final_positions = _find_final_positions(records)
    for position, record in enumerate(records):
        yield from emit_text("title", as_record(record.get("$set", record)).get("summary"))
        for message in _list_messages(record):
            if final_positions.get(_hash_id(message.get("id"))) == position:
                yield from _read_message(message)


def build_deny_answer(reason: str) -> HookAnswer:
    return {"decision": "deny", "reason": reason}


def are_hooks_off(settings: Record) -> bool:
    return as_record(settings.get("hooksConfig")).get("enabled") is False


def measure_fullness(folder: Path, transcript: Path) -> float:
    """`PreCompress` comes before every request, and only the last one's tokens tell if anything will happen."""
    return _read_last_input(transcript) / max(_read_threshold(folder) * _WINDOW, 1)


def _read_last_input(transcript: Path) -> int:
    if not transcript.is_file():
        return 0
    size = transcript.stat().st_size
    with open(transcript, "rb") as file:
        for tail_size in _TAIL_SIZES:
            file.seek(max(size - tail_size, 0))
            for usage in reversed(re.findall(_USAGE, file.read(tail_size))):
                if tokens := as_number(parse_record(usage).get("input")):
                    return tokens
    return 0


def _read_threshold(folder: Path) -> float:
    home = user_dirs.path_from_environment(_HOME_VARIABLE) or user_dirs.home()
    for base in (folder, home):
        settings = re.sub(_COMMENT, b"", files.read(base / _SETTINGS_FILE) or b"")
        if setting := re.search(_THRESHOLD_SETTING, settings):
            return float(setting[1])
    return _USUAL_THRESHOLD


def _find_final_positions(records: Iterable[Record]) -> dict[int, int]:
    """For each message that still stands at the end, the position of the record with its last version."""
    positions: dict[int, int] = {}
    for position, record in enumerate(records):
        if _get_replacing_list(record) is not None:
            positions.clear()
        if "$rewindTo" in record:
            first_taken_back = _hash_id(record["$rewindTo"])
            while first_taken_back in positions:
                positions.popitem()
        for message in _list_messages(record):
            positions[_hash_id(message.get("id"))] = position
    return positions


def _hash_id(message_id: object) -> int:
    """A hash takes the same small room however long the id is."""
    return hash(str(message_id))


def _get_replacing_list(record: Record) -> object:
    return record.get("messages", as_record(record.get("$set")).get("messages"))


def _list_messages(record: Record) -> list[Record]:
    if "id" in record:
        return [record]
    return as_records(_get_replacing_list(record))


def _read_message(message: Record) -> Iterator[Event]:
    content = extract_text(message.get("content"))
    if message.get("type") == "user":
        content = content.partition(_REFERENCED_FILES)[0]
    if "<state_snapshot>" in content:
        yield Event("compaction")
    elif message.get("type") == "user":
        yield from emit_typed(_select_typed(message))
    elif message.get("type") == "gemini":
        yield from emit_text("reply", content)
    elif message.get("type") == "error":
        yield from emit_notice(content)
    if usage := as_record(message.get("tokens")):
        yield Event("tokens", tokens=as_number(usage.get("total")))
        yield Event("context", tokens=as_number(usage.get("input")))
    for call in as_records(message.get("toolCalls")):
        yield from _read_tool_call(call)


def _select_typed(message: Record) -> list[Record]:
    """Where Gemini has expanded a prompt, `displayContent` mostly holds it as it was typed."""
    content = message.get("content")
    if shown := extract_text(message.get("displayContent")):
        # Of a slash command that was expanded, only the arguments are the user's words.
        if shown not in extract_text(content):
            shown = re.sub(r"^/[\w.:-]+(?!\S)", "", shown)
        content = shown
    parts = []
    for part in as_records(content) or [{"text": content}]:
        typed, marker, _ = as_text(part.get("text")).partition(_REFERENCED_FILES)
        parts.append({"text": typed})
        if marker:
            break
    return parts


def _read_tool_call(call: Record) -> Iterator[Event]:
    name = call.get("name")
    arguments = as_record(call.get("args"))
    yield from emit_text("tool", name)
    if name == "run_shell_command":
        yield from emit_text("command", arguments.get("command"))
        yield from _read_command_result(call, arguments)
    elif name in _EDIT_TOOLS and call.get("status") == "success":
        yield from emit_text("file", arguments.get("file_path"))
    elif name == "write_todos" and call.get("status") != "error":
        yield build_tasks_event(arguments.get("todos"), title_key="description")


def _read_command_result(call: Record, arguments: Record) -> Iterator[Event]:
    """A command that ran at all has the status "success". An exit code but 0 is only in what the model was told."""
    responses = [
        as_record(result.get("functionResponse")).get("response") for result in as_records(call.get("result"))
    ]
    output = "\n".join(as_text(as_record(response).get("output")) for response in responses)
    # The command may have printed such a line too. The host's own comes last.
    code = int([0, *re.findall(_EXIT_CODE, output)][-1])
    if code:
        yield from emit_end(arguments.get("command"), code, output.removeprefix("Output: "))
    elif call.get("status") in ("error", "cancelled") or re.search(_DID_NOT_END, output):
        yield from emit_end(arguments.get("command"), None)
    elif call.get("status") == "success" and not arguments.get("is_background"):
        yield from emit_end(arguments.get("command"), 0)


HOST = Host(
    advice="Restart Gemini CLI, and trust this folder.",
    home_variable=_HOME_VARIABLE,
    folder=".gemini",
    command_suffix=".toml",
    clashing_command_prefix="workspace.",
    hooks=Hooks(
        settings_file="settings.json",
        context_cap=9_500,
        prompt_event="BeforeAgent",
        edit_event="AfterTool",
        # Gemini escapes `>` in the context that a hook adds.
        quote_prefix="| ",
        # With `-p`, context from the start is put before the prompt, whose slash command then does not expand.
        catches_up_at_prompt=True,
        measure_fullness=measure_fullness,
        deny_command=build_deny_answer,
        are_turned_off=are_hooks_off,
    ),
    transcript=TranscriptFormat(is_own_record, read_events, recognition_order=90, usual_windows=(_WINDOW,)),
)
