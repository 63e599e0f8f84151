"""Claude Code. `HOST`, at the end, describes it; the rest reads its transcripts."""

import re
from collections.abc import Iterable, Iterator

from sessionloop.base.hosts.shared.events import (
    Event,
    OpenCalls,
    build_tasks_event,
    emit_end,
    emit_notice,
    emit_text,
    emit_typed,
)
from sessionloop.base.hosts.shared.host import (
    Hooks,
    Host,
    TranscriptFormat,
    build_context_answer,
    build_permission_answer,
)
from sessionloop.base.hosts.shared.records import Record, as_number, as_record, as_records, as_text, extract_text

# The host stores its own notices as user messages. These flags tell some of them from what was typed.
_NOT_TYPED_FLAGS = ("isMeta", "isSidechain", "isCompactSummary")
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELL_TOOLS = ("Bash", "PowerShell")
# What stands in place of a command's output if the user, a rule or a hook kept it from running or ending.
_DID_NOT_END = (
    r"\A(?:The user doesn't want|<tool_use_error>|Permission (?:to use|for this)|Claude requested permissions"
    r"|This command requires approval|(?:Hook )?PreToolUse)|\[Request interrupted by user"
    r"|\A\S+ is temporarily unavailable"
)
# What the user typed in refusing a tool. The host may add a note of its own.
_REFUSAL_WORDS = (
    r"(?s)(?:The user doesn't want|Permission for this)[^\n]*the user said:(.*?)(?:\n\nNote: The user's.*)?"
)
# The host's own commands have the name first. Ours are left out, since they are no work.
_CUSTOM_COMMAND = (
    r"(?s)<command-message>[^<]*</command-message>\s*<command-name>(?![^<]*session(?:-|loop))([^<]*)</command-name>"
    r"(?:\s*<command-args>(.*)</command-args>)?"
)
_RECAP_HINT = "(disable recaps in /config)"
_MOST_REMEMBERED = 10_000


def is_own_record(record: Record) -> bool:
    return isinstance(record.get("message"), dict) or "attachment" in record or "subtype" in record


def read_events(records: Iterable[Record]) -> Iterator[Event]:
    reader = _Reader()
    for record in records:
        yield from reader.read_record(record)


def are_hooks_off(settings: Record) -> bool:
    return settings.get("disableAllHooks") is True


class _Reader:
    """Remembers what a later record may refer to."""

    def __init__(self) -> None:
        self._tokens_by_reply: dict[str, int] = {}
        self._open_commands = OpenCalls()
        self._open_edits = OpenCalls()
        self._has_own_title = False
        self._new_titles_by_call: dict[str, str] = {}
        self._tasks_by_id: dict[str, tuple[str, str]] = {}

    def read_record(self, record: Record) -> Iterator[Event]:
        # A sidechain is a subagent. Its work counts, but its replies, context and goals are not the user's.
        is_main = not record.get("isSidechain")
        if record.get("type") == "assistant":
            yield from self._read_reply(record, is_main)
        elif record.get("type") == "user":
            yield from self._read_user_record(record)
        elif is_main and record.get("type") == "progress":
            # Some versions pass on a subagent's records in this way.
            yield from self.read_record(
                {**as_record(as_record(record.get("data")).get("message")), "isSidechain": True}
            )
        elif is_main:
            yield from self._read_title(record)
            yield from _read_notice(record)

    def _read_title(self, record: Record) -> Iterator[Event]:
        """The user's name for the conversation outranks the model's."""
        if as_text(record.get("customTitle")):
            self._has_own_title = True
            yield from emit_text("title", record["customTitle"])
        elif not self._has_own_title:
            yield from emit_text("title", record.get("aiTitle"))

    def _read_reply(self, record: Record, is_main: bool) -> Iterator[Event]:
        message = as_record(record.get("message"))
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            yield from emit_notice(is_main and extract_text(message.get("content")))
            return
        yield from self._read_usage(message, is_main)
        if is_main:
            yield from emit_text("reply", extract_text(message.get("content")))
        for call in _select_blocks(message.get("content"), "tool_use"):
            yield from self._read_tool_call(call, is_main)

    def _read_usage(self, message: Record, is_main: bool) -> Iterator[Event]:
        usage = as_record(message.get("usage"))
        context = sum(as_number(usage.get(name)) for name in _INPUT_COUNTS)
        total = context + as_number(usage.get("output_tokens"))
        new_tokens = self._count_once(message.get("id"), total)
        if new_tokens > 0:
            yield Event("tokens", tokens=new_tokens)
        if context and is_main:
            yield Event("context", tokens=context)

    def _count_once(self, reply_id: object, total: int) -> int:
        """The tokens of a reply that are not counted yet. A reply spans several records, each with its usage."""
        if not reply_id:
            return total
        counted = self._tokens_by_reply.pop(str(reply_id), 0)
        self._tokens_by_reply[str(reply_id)] = max(total, counted)
        if len(self._tokens_by_reply) > _MOST_REMEMBERED:
            oldest = next(iter(self._tokens_by_reply))
            del self._tokens_by_reply[oldest]
        return total - counted

    def _read_tool_call(self, call: Record, is_main: bool) -> Iterator[Event]:
        name = call.get("name")
        arguments = as_record(call.get("input"))
        yield from emit_text("tool", name)
        if name in _SHELL_TOOLS:
            command = as_text(arguments.get("command"))
            if not arguments.get("run_in_background"):
                self._open_commands.add(call.get("id"), command)
            yield from emit_text("command", command)
            yield from emit_text("command_untold", arguments.get("run_in_background") and command)
        elif name in _EDIT_TOOLS:
            self._open_edits.add(
                call.get("id"), as_text(arguments.get("file_path") or arguments.get("notebook_path"))
            )
        elif name == "TodoWrite" and is_main:
            yield build_tasks_event(arguments.get("todos"), title_key="content")
        elif name == "TaskCreate":
            # The new task gets its id only in the call's result.
            self._new_titles_by_call[str(call.get("id"))] = str(arguments.get("subject", ""))
        elif name == "TaskUpdate":
            yield from self._update_task(arguments)

    def _read_user_record(self, record: Record) -> Iterator[Event]:
        """The results of tools are stored as user records too."""
        content = as_record(record.get("message")).get("content")
        if results := _select_blocks(content, "tool_result"):
            for result in results:
                yield from self._read_tool_result(result, record)
        elif not any(record.get(flag) for flag in _NOT_TYPED_FLAGS):
            yield from emit_typed(content)
            if slash := re.match(_CUSTOM_COMMAND, extract_text(content)):
                yield from emit_text("slash", f"{slash[1]} {slash[2] or ''}")

    def _read_tool_result(self, result: Record, record: Record) -> Iterator[Event]:
        call_id = str(result.get("tool_use_id"))
        command = self._open_commands.pop(call_id)
        edited = self._open_edits.pop(call_id)
        output = extract_text(result.get("content"))
        if as_record(record.get("toolUseResult")).get("backgroundTaskId"):
            yield from emit_text("command_untold", command)
        else:
            yield from emit_end(command, _find_exit_code(output) if result.get("is_error") else 0, output)
        if not result.get("is_error"):
            yield from emit_text("file", edited)
        elif refusal := re.fullmatch(_REFUSAL_WORDS, output):
            yield from emit_typed(refusal[1], "aside")
        if call_id in self._new_titles_by_call:
            task = as_record(as_record(record.get("toolUseResult")).get("task"))
            task_id = str(task.get("id", len(self._tasks_by_id) + 1))
            yield self._set_task(task_id, self._new_titles_by_call.pop(call_id), "pending")

    def _update_task(self, changes: Record) -> Iterator[Event]:
        task_id = str(changes.get("taskId"))
        if task_id in self._tasks_by_id:
            title, status = self._tasks_by_id[task_id]
            yield self._set_task(
                task_id, str(changes.get("subject") or title), str(changes.get("status") or status)
            )

    def _set_task(self, task_id: str, title: str, status: str) -> Event:
        self._tasks_by_id[task_id] = (title, status)
        return Event("tasks", tasks=tuple(self._tasks_by_id.values()))


def _find_exit_code(output: str) -> int | None:
    """Of a result that is marked as an error. Earlier versions do not give the code."""
    if re.search(_DID_NOT_END, output):
        return None
    stated = re.match(r"(?:Error: )?Exit code (\d{1,3})\b", output)
    return int(stated[1]) if stated else 1


def _read_notice(record: Record) -> Iterator[Event]:
    attachment = as_record(record.get("attachment"))
    if record.get("subtype") == "compact_boundary":
        yield Event("compaction")
    elif record.get("subtype") == "away_summary":
        yield from emit_text("recap", as_text(record.get("content")).removesuffix(_RECAP_HINT))
    elif attachment.get("type") == "queued_command":
        is_human = as_record(attachment.get("origin")).get("kind", "human") == "human" and not attachment.get(
            "isMeta"
        )
        if is_human and attachment.get("commandMode", "prompt") == "prompt":
            yield from emit_typed(attachment.get("prompt"), "aside")
    elif attachment.get("type") == "goal_status":
        # With `sentinel`, `met` only says whether the goal was set or cleared.
        if attachment.get("met") is True and not attachment.get("sentinel"):
            yield Event(
                "goal_achieved", str(attachment.get("condition", "")), time=str(record.get("timestamp", ""))
            )
        else:
            yield Event("goal_changed")


def _select_blocks(content: object, kind: str) -> list[Record]:
    return [block for block in as_records(content) if block.get("type") == kind]


HOST = Host(
    advice="Restart Claude Code, and trust this folder if it asks.",
    folder=".claude",
    folder_variable="CLAUDE_CONFIG_DIR",
    skills_folder=".claude",
    command_suffix=".md",
    hooks=Hooks(
        settings_file="settings.json",
        context_cap=9_500,
        personal_settings_file="settings.local.json",
        project_variable="CLAUDE_PROJECT_DIR",
        guests=(("cursor_version", "cursor"), ("timestamp", "copilot")),
        continue_turn=lambda context: build_context_answer("Stop", context),
        ask_user=lambda question: build_permission_answer("ask", question),
        are_turned_off=are_hooks_off,
    ),
    transcript=TranscriptFormat(
        is_own_record,
        read_events,
        recognition_order=20,
        usual_windows=(200_000, 1_000_000),
        goal_marker=b'"goal_status"',
        id_variable="CLAUDE_CODE_SESSION_ID",
        path_pattern="projects/*/{id}.jsonl",
        subagent_pattern="subagents/**/*.jsonl",
    ),
)
