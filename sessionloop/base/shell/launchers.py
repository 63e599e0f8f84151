"""What does a command start in its turn? Shells, `find` and the like each have their own way to say it."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from sessionloop.base.shell.wrappers import WRAPPERS, name_program, split_options, unwrap


class Script(NamedTuple):
    text: str
    is_powershell: bool = False


# The words of a command, or a script.
Started = list[str] | Script

# After these programs, `--` is followed by paths or by arguments. `sessionloop drift --` is a gate itself.
_TAKE_NO_COMMAND = frozenset(
    """
    git gh hg jj svn tig sessionloop pre-commit grep egrep fgrep rg ag ack fd sed awk cat bat tac nl head tail less
    more wc sort uniq cut tee diff cmp ls stat file du cp mv rm ln touch mkdir chmod chown install tar zip rsync scp
    echo printf set test which type basename dirname realpath readlink sha256sum shasum md5sum dos2unix vi vim nvim
    nano code shellcheck shfmt prettier eslint ruff pytest bats tox nox cargo go make npm pnpm yarn bun
    """.split()
)
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_SHELL_OPTIONS = "-o -O --rcfile --init-file"
# PowerShell takes any start of a parameter's name. These are the usual ones that have a value.
_POWERSHELL_VALUED = r"(?i)-(?:ex\w*|ep|w\w*|in(?:p\w*)?|if|o\w*|config\w*|settings\w*|v(?:ersion)?)$"
_START_PROCESS_VALUED = r"(?i)-(?:working\w*|window\w*|verb|redirect\w*|cred\w*|env\w*)$"


def list_started(words: list[str], stdin: Started | None) -> Iterator[Started]:
    """`stdin` is what a shell would run if it read its input: a here-document's text, or a file."""
    program = name_program(words[0])
    arguments = words[1:]
    if program in _LAUNCHERS:
        yield from _LAUNCHERS[program](arguments, stdin)
        return
    wrapper = WRAPPERS.get(program)
    if wrapper and (inner := unwrap(wrapper, arguments)):
        if isinstance(inner, str):
            yield Script(inner)
        else:
            yield inner
    elif "--" in arguments and program not in _TAKE_NO_COMMAND and (wrapper is None or wrapper.subcommands):
        yield arguments[arguments.index("--") + 1 :]


def _start_shell(arguments: list[str], stdin: Started | None) -> Iterator[Started]:
    options, operands = split_options(arguments, _SHELL_OPTIONS)
    # This only checks the syntax.
    if "-n" in options:
        return
    if "-c" in options:
        yield Script("".join(operands[:1]))
    elif operands and "-s" not in options:
        yield operands
    elif stdin:
        yield stdin


def _start_powershell(arguments: list[str], stdin: Started | None) -> Iterator[Started]:
    words = iter(arguments)
    for word in words:
        if re.match(_POWERSHELL_VALUED, word):
            next(words, "")
        elif word.lower() in ("-f", "-file"):
            yield Script(" ".join(["&", *(f'"{argument}"' for argument in words)]), is_powershell=True)
            return
        elif not word.startswith("-"):
            yield Script(" ".join([word, *words]), is_powershell=True)
            return
    if isinstance(stdin, Script):
        yield stdin._replace(is_powershell=True)


def _start_process(arguments: list[str], _stdin: Started | None) -> Iterator[Started]:
    """PowerShell's `Start-Process`. Its arguments are one text, or a list with commas."""
    program = []
    rest = []
    words = iter(arguments)
    for word in words:
        if word.lower() in ("-filepath", "-file", "-path"):
            program = [next(words, "")]
        elif word.lower() in ("-argumentlist", "-args"):
            rest.append(next(words, ""))
        elif re.match(_START_PROCESS_VALUED, word):
            next(words, "")
        elif program or rest:
            rest.append(word)
        elif not word.startswith("-"):
            program = [word]
    yield [*program, *" ".join(rest).replace(",", " ").split()]


def _start_found(arguments: list[str], _stdin: Started | None) -> Iterator[Started]:
    words = iter(arguments)
    for word in words:
        if word in _FIND_ACTIONS:
            yield list(takewhile(lambda part: part not in (";", "\\;", "+"), words))


def _evaluate(arguments: list[str], _stdin: Started | None) -> Iterator[Started]:
    yield Script(" ".join(arguments))


def _evaluate_on_windows(arguments: list[str], _stdin: Started | None) -> Iterator[Started]:
    """`Invoke-Expression`, and `cmd /c`, whose scripts are near enough to PowerShell's."""
    script = re.sub(r"(?i)^(?:(?:-command|/+[a-z](?::\w+)?)\s+)+", "", " ".join(arguments))
    yield Script(script, is_powershell=True)


_LAUNCHERS: dict[str, Callable[[list[str], Started | None], Iterator[Started]]] = {
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "ksh"), _start_shell),
    **dict.fromkeys(("pwsh", "powershell"), _start_powershell),
    **dict.fromkeys(("start-process", "start", "saps"), _start_process),
    **dict.fromkeys(("invoke-expression", "iex", "cmd"), _evaluate_on_windows),
    "eval": _evaluate,
    "find": _start_found,
}
