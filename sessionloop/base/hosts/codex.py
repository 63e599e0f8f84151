"""Codex. `HOST`, at the end, describes it; the rest reads its transcripts, which it calls rollouts.

A rollout is in one of two history modes. The legacy one has messages, tool calls and their outputs. The paginated
one has an item for each finished message, command and file change, and may have the tool calls as well.
"""

import json
import re
from collections.abc import Iterable, Iterator

from sessionloop.base.hosts.shared.events import (
    PATCHED_PATH,
    Event,
    OpenCalls,
    build_tasks_event,
    emit_end,
    emit_notice,
    emit_text,
    emit_typed,
)
from sessionloop.base.hosts.shared.host import Hooks, Host, TranscriptFormat
from sessionloop.base.hosts.shared.records import Record, as_number, as_record, as_text, extract_text, parse_record

_FAILED_STATUSES = ("failed", "declined")
# The three ways in which a tool's output gives an exit code.
_EXIT_CODE = r"(?:exited with code|Exit code:|\"exit_code\":) *(-?\d{1,9})"
# A slow command is left running. Its result is then the output of a later call, which names this session.
_STILL_RUNNING = r"Process running with session ID (\d+)"
_SCRIPT_COMMAND = r'[{,]\s*"?cmd"?\s*:\s*("(?:[^"\\]|\\.)*+")'
_SCRIPT_RESULT = r'(?m)^\{"chunk_id":.*'
_SUBAGENT_STARTED = r'\{\s*"agent_id":\s*"([\w-]+)"'
_PATCH_APPLIED = "Success. Updated the following files"
# What the tools that read or change a goal answer.
_GOAL_ANSWER = r'(?m)^\{\s*"goal"\s*:'


def is_own_record(record: Record) -> bool:
    return isinstance(record.get("payload"), dict)


def read_events(records: Iterable[Record]) -> Iterator[Event]:
    reader = _Reader()
    for record in records:
        yield from reader.read_record(record)


def are_hooks_off(settings: Record) -> bool:
    return as_record(settings.get("features")).get("hooks") is False


class _Reader:
    """Remembers what a later record may refer to."""

    def __init__(self) -> None:
        self._tokens_counted = 0
        self._command_awaiting_item = ""
        self._open_commands = OpenCalls()
        self._open_patches = OpenCalls()
        self._open_scripts = OpenCalls()
        self._goal = ("", "")
        # Whether the rollout has a record for each command's end, a script's too.
        self._records_commands = False

    def read_record(self, record: Record) -> Iterator[Event]:
        payload = as_record(record.get("payload"))
        if record.get("type") == "compacted":
            yield Event("compaction")
        elif payload.get("type") == "token_count":
            yield from self._read_usage(as_record(payload.get("info")))
        elif "item" in payload:
            yield from self._read_item(as_record(payload["item"]))
        else:
            yield from self._read_legacy_payload(payload)
            yield from self._read_goal(payload, as_text(record.get("timestamp")))

    def _read_goal(self, payload: Record, time: str) -> Iterator[Event]:
        goal = _find_goal(payload)
        objective = as_text(goal.get("objective"))
        status = as_text(goal.get("status"))
        if not objective or (objective, status) == self._goal:
            return
        # A goal that is set outside any turn is the argument of the user's `/goal`.
        if "goal" in payload and not payload.get("turnId") and objective != self._goal[0]:
            yield from emit_typed(objective)
        self._goal = (objective, status)
        if status == "complete":
            yield Event("goal_achieved", objective, time=time)
        else:
            yield Event("goal_changed")

    def _read_usage(self, usage: Record) -> Iterator[Event]:
        if not usage:
            return
        # This total covers the whole conversation so far.
        total = as_number(as_record(usage.get("total_token_usage")).get("total_tokens"))
        if total > self._tokens_counted:
            yield Event("tokens", tokens=total - self._tokens_counted)
            self._tokens_counted = total
        in_context = as_number(as_record(usage.get("last_token_usage")).get("total_tokens"))
        yield Event("context", tokens=in_context, window=as_number(usage.get("model_context_window")))

    def _read_item(self, item: Record) -> Iterator[Event]:
        match item.get("type"):
            case "UserMessage":
                yield from emit_typed(item.get("content"))
            case "AgentMessage":
                yield from emit_text("reply", extract_text(item.get("content")))
            case "CommandExecution":
                yield from self._read_command_item(item)
            case "FileChange" if item.get("status") not in _FAILED_STATUSES:
                yield from _read_changes(item)

    def _read_command_item(self, item: Record) -> Iterator[Event]:
        self._records_commands = True
        command = _format_command(item.get("command"))
        # A command that was recorded as a call is recorded again as an item, and counts once.
        if command == self._command_awaiting_item:
            self._command_awaiting_item = ""
        else:
            yield from emit_text("command", command)
        yield from _read_command_end(item)

    def _read_legacy_payload(self, payload: Record) -> Iterator[Event]:
        match payload.get("type"):
            case "user_message":
                yield from emit_typed(payload.get("message"))
            case "agent_message":
                yield from emit_text("reply", payload.get("message"))
            case "function_call" | "custom_tool_call":
                yield from self._read_tool_call(payload)
            case "function_call_output" | "custom_tool_call_output":
                yield from self._read_tool_output(payload)
            # These two also record what a script does inside the `exec` tool.
            case "exec_command_end":
                self._records_commands = True
                yield from _read_command_end(payload)
            case "patch_apply_end" if payload.get("success") is True:
                yield from _read_changes(payload)
            case "thread_name_updated":
                yield from emit_text("title", payload.get("thread_name"))
            case "error" | "task_complete":
                yield from emit_notice(as_record(payload.get("error", payload)).get("message"))

    def _read_tool_call(self, call: Record) -> Iterator[Event]:
        yield from emit_text("tool", call.get("name"))
        arguments = parse_record(str(call.get("arguments", "")).encode(errors="replace"))
        if command := _format_command(arguments.get("cmd") or arguments.get("command")):
            self._open_commands.add(call.get("call_id"), command)
            self._command_awaiting_item = command
            yield Event("command", command)
        elif call.get("name") == "exec":
            self._open_scripts.add(call.get("call_id"), as_text(call.get("input")))
        elif "session_id" in arguments:
            running_command = self._open_commands.pop(f"session {arguments['session_id']}")
            self._open_commands.add(call.get("call_id"), running_command)
        if paths := re.findall(PATCHED_PATH, str(call.get("input") or arguments.get("input") or command)):
            self._open_patches.add(call.get("call_id"), "\n".join(paths))
        if call.get("name") == "update_plan":
            yield build_tasks_event(arguments.get("plan"), title_key="step")

    def _read_tool_output(self, payload: Record) -> Iterator[Event]:
        output = extract_text(payload.get("output"))
        command = self._open_commands.pop(payload.get("call_id"))
        for path in self._open_patches.pop(payload.get("call_id")).split("\n") * (_PATCH_APPLIED in output):
            yield from emit_text("file", path)
        if script := self._open_scripts.pop(payload.get("call_id")):
            yield from _read_script(script, output) if not self._records_commands else ()
        if started := re.match(_SUBAGENT_STARTED, output):
            yield Event("subagent", started[1])
        if running := re.search(_STILL_RUNNING, output):
            self._open_commands.add(f"session {running[1]}", command)
            return
        # The host's own line comes before whatever the command printed.
        if stated := re.search(_EXIT_CODE, output):
            yield from emit_end(command, int(stated[1]), output.rpartition("Output:")[2])


def _read_script(script: str, output: str) -> Iterator[Event]:
    """An exit code is known only if a script of the `exec` tool runs one command, and prints its whole result."""
    commands = [
        parse_record(b'{"": %s}' % word.encode(errors="replace")).get("")
        for word in re.findall(_SCRIPT_COMMAND, script)
    ]
    printed = re.search(_SCRIPT_RESULT, output)
    result = parse_record(printed[0].encode(errors="replace")) if printed and len(commands) == 1 else {}
    for command in commands:
        yield from emit_text("command", command)
        if "exit_code" in result:
            yield from emit_end(command, result["exit_code"], result.get("output"))
        else:
            yield from emit_text("command_untold", command)


def _read_command_end(end: Record) -> Iterator[Event]:
    code = None if end.get("status") == "declined" else end.get("exit_code")
    yield from emit_end(_format_command(end.get("command")), code, end.get("aggregated_output"))


def _read_changes(patch: Record) -> Iterator[Event]:
    for path, change in as_record(patch.get("changes")).items():
        yield Event("file", path)
        yield from emit_text("file", as_record(change).get("move_path"))


def _find_goal(payload: Record) -> Record:
    """An event records that a goal was set. That it is complete may be only in a tool's answer."""
    if payload.get("type") == "thread_goal_updated":
        return as_record(payload.get("goal"))
    output = extract_text(payload.get("output"))
    answer = re.search(_GOAL_ANSWER, output)
    if answer is None:
        return {}
    try:
        return as_record(json.JSONDecoder().raw_decode(output, answer.start())[0].get("goal"))
    except (ValueError, RecursionError):
        return {}


def _format_command(command: object) -> str:
    """A command as one text. Codex records it as text, or as a list of words that mostly starts a shell."""
    match command:
        case str(script) | [_, "-c" | "-lc", str(script)]:
            return script.strip()
        case list(arguments):
            return " ".join(map(str, arguments)).strip()
    return ""


HOST = Host(
    advice="In Codex, trust this project and approve each hook in /hooks. Until then it skips them.",
    folder=".codex",
    folder_variable="CODEX_HOME",
    hooks=Hooks(
        settings_file="hooks.json",
        context_cap=7_000,
        are_turned_off=are_hooks_off,
        switch_file="config.toml",
        doctor_caveat="approvals in /hooks cannot be seen from here",
    ),
    transcript=TranscriptFormat(
        is_own_record,
        read_events,
        recognition_order=10,
        goal_marker=b"objective",
        id_variable="CODEX_THREAD_ID",
        path_pattern="sessions/*/*/*/rollout-*-{id}.jsonl",
    ),
)
