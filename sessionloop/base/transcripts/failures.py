"""The commands of a conversation that failed, and were not run with success afterwards."""

import re
from typing import NamedTuple

from sessionloop.base.shell.readers import name_program
from sessionloop.base.shell.runners import drop_launchers, name_runner
from sessionloop.base.shell.shell_script import SimpleCommand, list_simple_commands

# Their exit code answers a question, or they only look around, as inline code does. What a failed git command has
# left behind, the catch-up sees for itself.
_LOOKS = r"""(?sx)
    (?: [ef]?grep | rg | find | ls | cat | head | tail | wc | sort | sed | awk | jq | diff | cmp | stat | file
      | test | which | type | command | cd | pwd | echo | printf | true | sleep | export | source | ps | lsof
      | pgrep | p?kill | get-\w+ | select-\w+ | do | done | then | else | fi | if | for | while | until
      | git(?!\ (?:push|commit)\b)
      | \S+\ (?:\w+\ )? (?:view|list|ls|show|status|info|get|describe|diff|checks|grep)
    ) (?:\ .*)? | .*\ (?:--help|--version) | \W.*
"""
_INLINE_CODE = r"(?s)(?:^| |/)python[\d.]* -c?(?: |$)| -[ce] [^(]*\("
_SUBCOMMAND = r"[\w./][\w:./-]*"
_PATH = r"[\w.]+[/.]"
# The shell could not start the program, or a signal ended it.
_NO_ANSWER = (126, 127, *range(129, 160))
_LONGEST_COMMAND = 1000
_MOST_KEPT = 20
_LONGEST_OUTPUT = 2000


class Call(NamedTuple):
    """`name` is a runner, or a program and its subcommand. A runner's `paths` narrow what it runs."""

    name: str
    paths: tuple[str, ...] = ()

    def covers(self, other: "Call") -> bool:
        is_as_wide = bool(other.paths) and all(path.startswith(self.paths) for path in other.paths)
        return self.name == other.name and (not self.paths or is_as_wide)


class Failed(NamedTuple):
    """`calls` are those that may be to blame, and that have not run again. `output` is its end."""

    command: str
    code: int
    output: str
    calls: tuple[Call, ...]


def note_ending(failures: list[Failed], script: str, code: int | None, output: str) -> list[Failed]:
    """The failures after this command. A later failure of the same call takes the earlier one's place."""
    # A server that the agent has stopped with Ctrl-C may exit with any code.
    if code is None or code in _NO_ANSWER or output[-100:].rstrip().endswith("^C") or not (code or failures):
        return failures
    commands = list_simple_commands(script)
    calls = _name_calls(commands)
    left = [
        one._replace(calls=tuple(old for old in one.calls if not any(new.covers(old) for new in calls)))
        for one in failures
    ]
    if code and (blamed := _name_calls(_select_last_chain(commands, with_stages="pipefail" in script))):
        left.append(Failed(script, code, _keep_end(output), blamed))
    return [one for one in left if one.calls][-_MOST_KEPT:]


def _select_last_chain(commands: list[SimpleCommand], *, with_stages: bool) -> list[SimpleCommand]:
    """The commands whose exit code can be the script's."""
    start = max((number for number, one in enumerate(commands) if one.before not in ("&&", "|")), default=0)
    return [one for one in commands[start:] if with_stages or one.after != "|"]


def _name_calls(commands: list[SimpleCommand]) -> tuple[Call, ...]:
    calls = []
    for command in commands:
        line = " ".join(command.words)
        words = drop_launchers(line[:_LONGEST_COMMAND]).split()
        if not words or re.search(_INLINE_CODE, line[:_LONGEST_COMMAND]):
            continue
        program = name_program(words[0])
        if runner := name_runner(line):
            paths = [word.removeprefix("./").rstrip("./") for word in words[1:] if re.match(_PATH, word)]
            calls.append(Call(runner, tuple(path for path in paths if path and path not in runner)))
        elif not re.fullmatch(_LOOKS, " ".join([program, *words[1:4]])):
            operands = [word for word in words[1:] if re.fullmatch(_SUBCOMMAND, word)]
            count = 2 if program == "gh" or operands[:1] == ["run"] else 1
            calls.append(Call(" ".join([program, *operands[:count]])))
    return tuple(calls)


def _keep_end(output: str) -> str:
    """Only whole lines, since half a token would not be redacted."""
    return output[-_LONGEST_OUTPUT:].partition("\n")[2] if len(output) > _LONGEST_OUTPUT else output
