"""GitHub Copilot, as a CLI and in VS Code. `HOST`, at the end, describes it.

Both read one hooks file, and a call does not say which sent it. The CLI takes an answer at the top level and
VS Code in `hookSpecificOutput`, so each answer has both.
"""

import re
from collections.abc import Iterable, Iterator

from sessionloop.base.hosts.shared.events import (
    PATCHED_PATH,
    Event,
    OpenCalls,
    emit_end,
    emit_notice,
    emit_text,
    emit_typed,
)
from sessionloop.base.hosts.shared.host import (
    HookAnswer,
    Hooks,
    Host,
    TranscriptFormat,
    build_block_answer,
    build_context_answer,
    build_permission_answer,
)
from sessionloop.base.hosts.shared.records import Record, as_list, as_number, as_record, as_records, as_text

_TRANSCRIPT_PATH = "session-state/{id}/events.jsonl"
_SHELL_TOOLS = ("bash", "powershell", "run_in_terminal")
# The CLI's names in a transcript and in a hook's call, and then VS Code's.
_EDIT_TOOLS = (
    *("create", "edit", "str_replace_editor", "apply_patch", "Write", "Edit"),
    *("create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"),
    *("edit_notebook_file", "createFile", "editFiles"),
)
# The last line of a command's output. A slow command's end comes with a later call, which names its shell.
_EXIT_CODE = r"<[^<>\n]*with exit code (-?\d{1,10})>\s*\Z"
_STILL_RUNNING = r"<command with shellId: (\S+) is still running[^\n]*\s*\Z"
_REFUSAL_WORDS = r"(?s)(?:The user rejected|Denied by user).*?(?:User|following) feedback: (.*)"


def translate_call(payload: Record) -> Record:
    """VS Code ignores matchers, so a file that was only read comes here too. The CLI's end names no transcript."""
    conversation = as_text(payload.get("session_id") or payload.get("sessionId"))
    arguments = payload.get("tool_input")
    files = _list_edited(payload.get("tool_name"), arguments)
    tool_input = {"files": files} if files else {"command": as_record(arguments).get("command")}
    call = {**payload, "session_id": conversation, "tool_input": tool_input}
    if payload.get("hook_event_name") == "SessionEnd" and re.fullmatch(r"[\w-]+", conversation):
        transcript = HOST.locate_user_folder() / _TRANSCRIPT_PATH.format(id=conversation)
        # A conversation with no prompt has none.
        if transcript.is_file():
            call.setdefault("transcript_path", str(transcript))
    return call


def add_context(event: str, context: str) -> HookAnswer:
    return {"additionalContext": context, **build_context_answer(event, context)}


def block_stop(reason: str) -> HookAnswer:
    block = build_block_answer(reason)
    return {**block, "hookSpecificOutput": {"hookEventName": "Stop", **block}}


def decide_on_command(decision: str, reason: str) -> HookAnswer:
    nested = build_permission_answer(decision, reason)
    return {"permissionDecision": decision, "permissionDecisionReason": reason, **nested}


def is_own_record(record: Record) -> bool:
    return "parentId" in record and isinstance(record.get("data"), dict)


def read_events(records: Iterable[Record]) -> Iterator[Event]:
    reader = _Reader()
    for record in records:
        yield from reader.read_record(record)


class _Reader:
    """Remembers what a later record may refer to."""

    def __init__(self) -> None:
        self._open_commands = OpenCalls()
        self._open_edits = OpenCalls()

    def read_record(self, record: Record) -> Iterator[Event]:
        data = as_record(record.get("data"))
        # A subagent's work counts, but its prompts, replies and context are not the user's.
        is_main = not (record.get("agentId") or data.get("parentToolCallId"))
        match record.get("type"):
            case "tool.execution_start":
                yield from self._read_tool_call(data)
            case "tool.execution_complete":
                yield from self._read_tool_result(data)
            case "session.usage_record":
                yield from _read_usage(as_record(data.get("usage")), is_main)
            # A message with a source is from the host or from another agent.
            case "user.message" if is_main and data.get("source") in (None, "user"):
                yield from emit_typed(
                    data.get("content"), "aside" if data.get("delivery") == "steering" else "user"
                )
            case "assistant.message" if is_main:
                yield from emit_text("reply", data.get("content"))
            case "session.task_complete" if is_main:
                yield from emit_text("reply", data.get("summary"))
            case "session.error" if is_main:
                yield from emit_notice(data.get("message"))
            case "session.compaction_complete" if is_main and data.get("success"):
                yield Event("compaction")

    def _read_tool_call(self, call: Record) -> Iterator[Event]:
        name = call.get("toolName")
        arguments = as_record(call.get("arguments"))
        yield from emit_text("tool", name)
        if name in _SHELL_TOOLS:
            self._open_commands.add(call.get("toolCallId"), as_text(arguments.get("command")))
            yield from emit_text("command", arguments.get("command"))
        elif "shellId" in arguments:
            self._open_commands.add(
                call.get("toolCallId"), self._open_commands.pop(f"shell {arguments['shellId']}")
            )
        elif paths := _list_edited(name, call.get("arguments")):
            self._open_edits.add(call.get("toolCallId"), "\n".join(paths))

    def _read_tool_result(self, result: Record) -> Iterator[Event]:
        command = self._open_commands.pop(result.get("toolCallId"))
        edited = self._open_edits.pop(result.get("toolCallId"))
        if not result.get("success"):
            yield from emit_end(command, None)
            if refusal := re.fullmatch(_REFUSAL_WORDS, as_text(as_record(result.get("error")).get("message"))):
                yield from emit_typed(refusal[1], "aside")
            return
        for path in edited.split("\n"):
            yield from emit_text("file", path)
        output = as_text(as_record(result.get("result")).get("content")) if command else ""
        if stated := re.search(_EXIT_CODE, output):
            yield from emit_end(command, int(stated[1]), output[: stated.start()])
        elif running := re.search(_STILL_RUNNING, output):
            self._open_commands.add(f"shell {running[1]}", command)


def _read_usage(usage: Record, is_main: bool) -> Iterator[Event]:
    context = as_number(usage.get("inputTokens"))
    yield Event("tokens", tokens=context + as_number(usage.get("outputTokens")))
    if is_main and usage.get("interactionType") == "conversation-agent":
        yield Event("context", tokens=context, window=as_number(usage.get("maxPromptTokens")))


def _list_edited(tool: object, arguments: object) -> list[str]:
    """The files that a call changes. A patch may be all of its arguments."""
    named = as_record(arguments)
    if tool not in _EDIT_TOOLS or named.get("command") == "view":
        return []
    edits = [named, *as_records(named.get("replacements"))]
    paths = [edit.get("path") or edit.get("filePath") for edit in edits] + as_list(named.get("files"))
    paths += re.findall(PATCHED_PATH, as_text(named.get("input", arguments)))
    return [path.strip() for path in map(as_text, paths) if path]


HOST = Host(
    advice="Restart Copilot CLI or VS Code, and trust this folder if it asks.",
    folder=".github",
    user_folder=".copilot",
    folder_variable="COPILOT_HOME",
    hooks=Hooks(
        settings_file="hooks/sessionloop.json",
        context_cap=9_500,
        project_variable="COPILOT_PROJECT_DIR",
        translate_call=translate_call,
        loses_catchup=True,
        add_context=add_context,
        block_stop=block_stop,
        deny_command=lambda reason: decide_on_command("deny", reason),
        ask_user=lambda question: decide_on_command("ask", question),
        are_turned_off=lambda settings: settings.get("disableAllHooks") is True,
    ),
    transcript=TranscriptFormat(
        is_own_record, read_events, id_variable="COPILOT_AGENT_SESSION_ID", path_pattern=_TRANSCRIPT_PATH
    ),
)
