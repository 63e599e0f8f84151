"""One call from an agent host: what it tells us, and the answers that we can give."""

import os
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core.errors import Failure
from sessionloop.base.hosts.shared.host import HookAnswer, Hooks, TranscriptFormat
from sessionloop.base.hosts.shared.records import Record, as_text
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project

_CUT_NOTICE = "\n[Cut to fit. `sessionloop catchup` shows the rest.]"


class HookCall(NamedTuple):
    """The payload, with the forms of the host that sent it. An empty answer lets the host carry on."""

    payload: Record
    hooks: Hooks
    transcript_format: TranscriptFormat | None
    hook_files: tuple[str, ...] = ()

    @property
    def conversation(self) -> str:
        return as_text(self.payload.get("session_id"))

    @property
    def folder(self) -> str:
        return as_text(self.payload.get("cwd")) or os.curdir

    @property
    def transcript(self) -> str:
        return as_text(self.payload.get("transcript_path"))

    @property
    def prompt(self) -> str:
        return as_text(self.payload.get("prompt"))

    def quote_notes(self, notes: str) -> str:
        """Mark each line as quoted, so that the model does not take it for an instruction."""
        return "\n".join((self.hooks.quote_prefix + line).rstrip() for line in notes.split("\n"))

    def add_start_context(self, context: str) -> HookAnswer:
        return self._add_context(self.hooks.start_event, context)

    def add_prompt_context(self, context: str) -> HookAnswer:
        return self._add_context(self.hooks.prompt_event, context)

    def add_edit_context(self, context: str) -> HookAnswer:
        return self._add_context(self.hooks.edit_event, context)

    def block_stop(self, reason: str) -> HookAnswer:
        return self.hooks.block_stop(_make_safe(reason))

    def continue_turn(self, context: str) -> HookAnswer:
        return (self.hooks.continue_turn or self.hooks.block_stop)(_make_safe(context))

    def deny_command(self, reason: str) -> HookAnswer:
        return self.hooks.deny_command(_make_safe(reason))

    def ask_user(self, question: str) -> HookAnswer:
        """A host that cannot ask runs the command."""
        if self.hooks.ask_user is None:
            return {}
        return self.hooks.ask_user(question)

    def tell_user(self, message: str) -> HookAnswer:
        """It decides nothing."""
        return {"systemMessage": _make_safe(message)}

    def _add_context(self, event: str, context: str) -> HookAnswer:
        return self.hooks.add_context(event, cut_to_size(_make_safe(context), self.hooks.context_cap))


def find_repo(folder: Path | str) -> discover.Repo | None:
    try:
        return discover.find(folder)
    except Failure:
        # A hook that is installed for the user also runs in folders that are in no repo.
        return None


def open_project(folder: Path | str) -> Project | None:
    repo = find_repo(folder)
    if repo is None:
        return None
    return Project(repo, folder=Path(os.path.realpath(folder)))


def reopen_tolerantly(project: Project) -> Project:
    """The gate must fail on a mistake in the config, so it is another `Project` that tolerates it."""
    tolerant = Project(project.repo)
    tolerant.tolerate_faults()
    return tolerant


def cut_to_size(message: str, size: int) -> str:
    """At most `size` bytes of a message, ending in a notice if any of it was cut."""
    data = message.encode(errors="replace")
    if len(data) <= size:
        return message
    return data[: size - len(_CUT_NOTICE)].decode(errors="ignore") + _CUT_NOTICE


def _make_safe(message: str) -> str:
    """The message without secrets or control codes."""
    from sessionloop.base.core.text import clean
    from sessionloop.base.secrets.scan import redact

    return redact(clean(message))
