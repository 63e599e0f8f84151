"""Does a command run one that a config lists?"""

import re
import shlex
from collections.abc import Sequence
from itertools import pairwise, takewhile
from pathlib import Path

from sessionloop.base.shell.readers import name_program
from sessionloop.base.shell.shell_script import Command, list_commands, split_words

_FILE_MARK = r"[./\\]"


def runs_listed(words: Sequence[str], listed: str) -> bool:
    """Whether a program with these arguments runs the listed command, itself or through another."""
    return any(is_listed_as(command, listed) for command in list_commands(shlex.join(words), Path()))


def is_listed_as(command: Command, listed: str) -> bool:
    """Whether a command runs the entry's program, with the entry's other words among its own, in order."""
    pattern = split_words(listed)
    words = command.words
    if not pattern or not _is_same_program(command, pattern) or "--help" in words:
        return False
    if command.is_powershell:
        words = [word.lower() for word in words]
        pattern = [word.lower().replace("\\", "/") for word in pattern]
    if _has_other_subcommand(words, pattern):
        return False
    # Each `in` uses up the iterator as far as its match, so the next word is looked for only after it.
    remaining = iter(_drop_passed_on(words, pattern)[1:])
    return all(word in remaining for word in pattern[1:])


def _is_same_program(command: Command, pattern: list[str]) -> bool:
    """With no other word to go by, the plain `deploy` in `kubectl get deploy` is not the file `bin/deploy`."""
    is_plain_argument = command.is_argument and not re.search(_FILE_MARK, command.words[0])
    if is_plain_argument and len(pattern) == 1 and re.search(_FILE_MARK, pattern[0]):
        return False
    return name_program(command.words[0]) == name_program(pattern[0])


def _has_other_subcommand(words: list[str], pattern: list[str]) -> bool:
    """Tells `helm diff upgrade` from the pattern `helm upgrade`: only options may come before its subcommand."""
    if len(pattern) < 2 or pattern[1].startswith("-"):
        return False
    return any(_list_operands(list(takewhile(lambda word: word != pattern[1], words))))


def _drop_passed_on(words: list[str], pattern: list[str]) -> list[str]:
    """In `npm run test -- deploy`, what follows `--` is for `test`, which the pattern `npm run deploy` lacks."""
    own = list(takewhile(lambda word: word != "--", words))
    if "--" in pattern or set(_list_operands(own)) <= set(pattern):
        return words
    return own


def _list_operands(words: list[str]) -> list[str]:
    """The arguments that are neither an option nor, perhaps, its value."""
    return [word for previous, word in pairwise(words) if not word.startswith("-") and not previous.startswith("-")]
