"""Would a script do what only the user may decide: accept drift, override the gate or approve commands?"""

import re
import shlex
from collections.abc import Iterable, Iterator

from sessionloop.base.shell.readers import name_program
from sessionloop.base.shell.shell_script import Command, list_commands

_ACCEPT = "accepts a change as intended"
_OVERRIDE = "overrides the deploy gate"
_TRUST = "approves the commands that a repo would run"
_SETS_OVERRIDE = r"(?is)SESSIONLOOP_OVERRIDE=."
_OPTIONS_WITH_VALUE = ("-C", "--accept", "--override", "--reason", "--target", "--only")
_CHANGE_NOTHING = frozenset(("-h", "--help", "--dry-run", "--list", "--revoke"))


def build_question(commands: Iterable[Command]) -> str:
    """What to put to the user. Empty if nothing needs their consent."""
    acts = dict.fromkeys(act for command in commands for act in _list_acts(command))
    if not acts:
        return ""
    return f"sessionloop: this {', and '.join(acts)}. That is your decision, not the agent's."


def _list_acts(command: Command) -> Iterator[str]:
    program, *arguments = command.words
    if re.match(_SETS_OVERRIDE, program):
        yield _OVERRIDE
    if name_program(program) != "sessionloop":
        return
    own, gated = _split_arguments(arguments)
    if own & _CHANGE_NOTHING:
        return
    if "trust" in own:
        yield _TRUST
    if "drift" in own:
        if "--accept" in own:
            yield _ACCEPT
        if "--override" in own:
            yield _OVERRIDE
        for inner in list_commands(shlex.join(gated), command.folder):
            yield from _list_acts(inner)


def _split_arguments(arguments: list[str]) -> tuple[set[str], list[str]]:
    """Our subcommand and the names of its options, and then the command that it is to run."""
    own: set[str] = set()
    has_subcommand = False
    words = iter(arguments)
    for word in words:
        if word == "--":
            break
        if not word.startswith("-"):
            if has_subcommand:
                return own, [word, *words]
            has_subcommand = True
        own.add(word.partition("=")[0])
        if word in _OPTIONS_WITH_VALUE:
            next(words, "")
    return own, list(words)
