"""What a host's file defines: `HOST = Host(...)`. The name of the file is the name that users type."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sessionloop.base.core import user_dirs
from sessionloop.base.hosts.shared.events import Event
from sessionloop.base.hosts.shared.records import Record

HookAnswer = dict[str, Any]

# Most hosts read skills from this folder.
SHARED_FOLDER = ".agents"


def build_context_answer(event: str, context: str) -> HookAnswer:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": context}}


def build_block_answer(reason: str) -> HookAnswer:
    return {"decision": "block", "reason": reason}


def build_deny_answer(reason: str) -> HookAnswer:
    return build_permission_answer("deny", reason)


def build_permission_answer(decision: str, reason: str) -> HookAnswer:
    output = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": output}


class Hooks(NamedTuple):
    """How a host runs hooks. The defaults are the forms that most hosts take."""

    # The file in the host's folder that `install` merges `hooks/NAME.json` into. Empty if a plugin calls them.
    settings_file: str
    # The most context, in bytes, that the host passes to the model whole.
    context_cap: int
    # The file beside it for a project's settings that are one person's own, if the host has such a file.
    personal_settings_file: str = ""
    # The environment variable that names the folder in which the conversation began.
    project_variable: str = ""
    # Puts a payload in the form that Claude Code sends, with an edit's several paths as `files`. None ignores it.
    translate_call: Callable[[Record], Record | None] = lambda payload: payload
    # Other hosts that run the hooks in these settings: a key that only its payloads have, and its name.
    guests: tuple[tuple[str, str], ...] = ()
    # The host's names for the events at which we add context.
    start_event: str = "SessionStart"
    prompt_event: str = "UserPromptSubmit"
    # Context from before a tool reaches the model no sooner, and this event can neither deny nor approve the call.
    edit_event: str = "PostToolUse"
    # What stands before each line of notes that we quote to the model.
    quote_prefix: str = "> "
    # Whether the catch-up waits for the next prompt, where it cannot stand in the way of a slash command.
    catches_up_at_prompt: bool = False
    # Whether a compaction drops the catch-up and no start follows, so that the next prompt must bring it again.
    loses_catchup: bool = False
    # If the host announces compactions that do not happen: given the folder that it runs in and the transcript,
    # how full the context is. At 1 it is compacted.
    measure_fullness: Callable[[Path, Path], float] | None = None
    # The answers that add context, keep a turn from ending, and refuse a shell command.
    add_context: Callable[[str, str], HookAnswer] = build_context_answer
    block_stop: Callable[[str], HookAnswer] = build_block_answer
    deny_command: Callable[[str], HookAnswer] = build_deny_answer
    # The answer that keeps a turn going when nothing is wrong, if the host shows a block as an error.
    continue_turn: Callable[[str], HookAnswer] | None = None
    # The answer that has the user confirm a shell command, if the host has one.
    ask_user: Callable[[str], HookAnswer] | None = None
    # Whether the parsed settings turn all hooks off.
    are_turned_off: Callable[[Record], bool] = lambda settings: False
    # The TOML file in the host's folder that holds that switch, if it is not in the settings file.
    switch_file: str = ""
    # What `doctor` adds when it finds nothing wrong.
    doctor_caveat: str = ""
    # Whether the transcript's file is still there after the hook has returned.
    has_lasting_transcript: bool = True

    @property
    def may_owe_catchup(self) -> bool:
        return self.catches_up_at_prompt or self.loses_catchup


class TranscriptFormat(NamedTuple):
    """How a host records a conversation."""

    # Whether a record shows that this host wrote the transcript.
    is_own_record: Callable[[Record], bool]
    # Turns the records into events. It may loop over them more than once, and should not keep them in memory.
    read_events: Callable[[Iterable[Record]], Iterator[Event]]
    # Formats are tried from the lowest number up, so one with a loose `is_own_record` takes a high number.
    recognition_order: int = 50
    # The usual sizes of the context window in tokens, smallest first, if the transcript does not record it.
    usual_windows: tuple[int, ...] = ()
    # Bytes that stand in every record about a goal. Hooks search for them before they parse anything.
    goal_marker: bytes = b""
    # The variable that holds the conversation's id in the agent's shell.
    id_variable: str = ""
    # Where that conversation's transcript is in the user's folder of the host, as a glob with `{id}` in it.
    path_pattern: str = ""
    # Where its subagents' transcripts are, as a glob from its path less the suffix. Records merge by `timestamp`.
    subagent_pattern: str = ""


class Host(NamedTuple):
    """A coding agent. With only `advice`, it gets the skill in the shared folder and nothing else."""

    # What the user must still do after `install`.
    advice: str
    # The environment variable that it takes for the user's home.
    home_variable: str = ""
    # The folder of its settings and slash commands, in a project and in the user's home.
    folder: str = SHARED_FOLDER
    # The environment variable that moves the user's folder.
    folder_variable: str = ""
    # The user's folder, if it has another name than a project's.
    user_folder: str = ""
    # The user's folder, if it is under `~/.config` instead.
    user_config_folder: str = ""
    # The folder whose `skills/` it reads.
    skills_folder: str = SHARED_FOLDER
    # If it has slash commands, their suffix. Each is made from `templates/command<suffix>`.
    command_suffix: str = ""
    # If it renames a command that both the user and the project have, what it puts before the project's name.
    clashing_command_prefix: str = ""
    # If a plugin calls our hooks, its path in the host's folder. It is a copy of `hooks/NAME.js`.
    plugin_file: str = ""
    hooks: Hooks | None = None
    transcript: TranscriptFormat | None = None
    # Hosts are listed by this number, and then by name.
    listing_order: int = 0

    def locate_home(self) -> Path:
        return user_dirs.path_from_environment(self.home_variable) or user_dirs.home()

    def locate_user_folder(self) -> Path:
        if moved := user_dirs.path_from_environment(self.folder_variable):
            return moved
        if self.user_config_folder:
            return user_dirs.config_home() / self.user_config_folder
        return self.locate_home() / (self.user_folder or self.folder)

    @property
    def hook_files(self) -> tuple[str, ...]:
        """The files of a project that may install hooks."""
        settings = (self.hooks.settings_file, self.hooks.personal_settings_file) if self.hooks else ()
        return tuple(f"{self.folder}/{name}" for name in (*settings, self.plugin_file) if name)
