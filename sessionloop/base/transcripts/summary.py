"""What the events of a conversation come to. It stays small however long the transcript is."""

import re
from collections import deque

from sessionloop.base.hosts.shared.events import Event
from sessionloop.base.transcripts.failures import Failed, note_ending
from sessionloop.base.transcripts.runs import Run, note_edit, note_run
from sessionloop.base.transcripts.signals import is_routine_prompt, is_wrap_command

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
_GREETING = r"(?i)(?:hi|hello|hey|yo|good (?:morning|afternoon|evening))(?:,? \w+)?\W*"
# Committing, pushing or looking at the records after a wrap is not new work.
_TIDYING_COMMANDS = ("git ", "sessionloop ")


class TranscriptSummary:
    """What a conversation came to. The dicts are sets that keep their order."""

    def __init__(self, host: str = "") -> None:
        """`host` is empty if no host's format fits."""
        self.host = host
        self.title = ""
        # The first that is more than a greeting.
        self.first_message = ""
        self.last_message = ""
        # The starts of the last messages, and of the last that were typed during a turn or in a refusal.
        self.messages: deque[str] = deque(maxlen=3)
        self.asides: deque[str] = deque(maxlen=3)
        self.last_reply = ""
        self.is_answered = True
        # These two hold only while nothing has come after them.
        self.recap = ""
        self.limit = ""
        # The user's sentences that state something lasting.
        self.rules: dict[str, None] = {}
        self.files: dict[str, None] = {}
        self.subagents: dict[str, None] = {}
        self.tools: dict[str, None] = {}
        self.commands: deque[str] = deque(maxlen=10)
        self.runs: dict[str, Run] = {}
        self.failures: list[Failed] = []
        # Each task's title and status.
        self.tasks: list[tuple[str, str]] = []
        self.tokens = 0
        # The tokens in the context and the size of its window; each is 0 if it is not known.
        self.context = (0, 0)
        self.compactions = 0
        # Whether the transcript has lost what came before a compaction.
        self.lacks_start = False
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
            case "user" | "aside" if not is_routine_prompt(text):
                self._add_user_message(event.text)
                self.asides.extend([text] * (event.kind == "aside"))
            case "slash":
                self._add_slash_command(text)
            case "subagent":
                _add_item(self.subagents, text)
            case "reply":
                self.last_reply, self.is_answered = text, True
                self.recap = self.limit = ""
            case "title":
                self.title = text
            case "recap":
                self.recap = text
            case "limit":
                self.limit = text
            case "file":
                _add_item(self.files, text)
                note_edit(self.runs, text)
            case "tool":
                _add_item(self.tools, text)
            case "command":
                self.commands.append(text)
            case "command_ended":
                note_run(self.runs, text, event.code)
                self.failures = note_ending(self.failures, text, event.code, event.output)
            case "command_untold":
                # It may have succeeded, so no earlier failure can be said to stand.
                self.failures = note_ending(self.failures, text, 0, "")
            case "tasks":
                self.tasks = list(event.tasks)

    def _add_user_message(self, message: str) -> None:
        if not self.first_message and not re.fullmatch(_GREETING, message):
            self.first_message = message[:_LONGEST_TEXT]
        self.messages.append(message[:_LONGEST_TEXT])
        self.is_answered = False
        self.last_message = message[-_LONGEST_TEXT:]
        self._has_new_request = True
        if len(message) < _PASTED_LENGTH:
            for match in re.finditer(_STANDING_RULE, message):
                _add_item(self.rules, match["fact"] or match["habit"])

    def _add_slash_command(self, command: str) -> None:
        """Its arguments alone say little, so the whole takes their place."""
        arguments = command.partition(" ")[2].strip()
        if arguments and self.messages:
            self.messages.pop()
        self.messages.append(command)
        if self.first_message in ("", arguments):
            self.first_message = command

    def _add_usage(self, event: Event) -> None:
        match event.kind:
            case "tokens":
                self.tokens += event.tokens
            case "context":
                self.context = (event.tokens, event.window)
            case "compaction":
                self.compactions += 1
                self.lacks_start |= not self.messages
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
            case "tasks" | "limit" if self._has_new_request:
                self.ends_with_wrap = False
            case "file":
                self.ends_with_wrap = False


def _add_item(items: dict[str, None], item: str) -> None:
    if len(items) < _MOST_ITEMS:
        items[item[:_LONGEST_ITEM]] = None
