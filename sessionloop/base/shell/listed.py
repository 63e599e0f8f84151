"""Does a command run one that a config lists?"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from sessionloop.base.core.command_line import join_command
from sessionloop.base.shell.shell_script import list_commands
from sessionloop.base.shell.wrappers import strip_folder


def runs_listed(words: Sequence[str], listed: str) -> bool:
    """Whether a program with these arguments runs the listed command, itself or through another."""
    pattern = listed.split()
    commands = list_commands(join_command(words), Path())
    return bool(pattern) and any(is_command_like(command.words, pattern) for command in commands)


def is_command_like(words: Sequence[str], pattern: Sequence[str]) -> bool:
    """Whether a command runs the pattern's program, with the pattern's other words among its own, in order."""
    if strip_folder(words[0]) != strip_folder(pattern[0]) or "--help" in words:
        return False
    if _has_other_subcommand(words, pattern):
        return False
    # Each `in` uses up the iterator as far as its match, so the next word is looked for only after it.
    remaining = iter(words[1:])
    return all(word in remaining for word in pattern[1:])


def _has_other_subcommand(words: Sequence[str], pattern: Sequence[str]) -> bool:
    """Tells `helm diff upgrade` from the pattern `helm upgrade`: only options may come before its subcommand."""
    if len(pattern) < 2 or pattern[1].startswith("-"):
        return False
    for previous, word in pairwise(words):
        # The word after an option may be that option's value.
        if not word.startswith("-") and not previous.startswith("-"):
            return bool(word) and pattern[1] not in words[: words.index(word) + 1]
    return False
