"""What we tell a user to paste. A name in it may come from anyone, and must arrive as just that name."""

import os
import re
import sys

_SPELLED_FOR_PRINTF = r"[^\w ./,:=+@]"
_GLOB_CHARACTER = r"[*?[\\]"


def spell_command(start: str, *arguments: object) -> str:
    """`start` is the command's fixed words, if it has any. Each argument is quoted for the user's shell."""
    return " ".join([start, *(_quote(str(argument)) for argument in arguments)]).lstrip()


def show_command(start: str, *arguments: object) -> str:
    """The same, set off for use in a sentence."""
    return f"`{spell_command(start, *arguments)}`"


def to_pathspec(path: str, *, at_root: bool) -> str:
    """How git is told of exactly this path from the repo's root, by a user who is `at_root` or in any folder."""
    if re.search(_GLOB_CHARACTER, path) or path.startswith(("-", ":", "!", "^")):
        return f":(top,literal){path}"
    return path if at_root else f":/{path}"


def to_ignore_pattern(path: str) -> str:
    """The line of an ignore file that matches this path. A line cannot hold a control code, so `?` stands in."""
    escaped = re.sub(rf"{_GLOB_CHARACTER}|\A[#!]| \Z", r"\\\g<0>", path)
    return "".join(sign if sign.isprintable() else "?" * len(os.fsencode(sign)) for sign in escaped)


def _quote(argument: str) -> str:
    from sessionloop.base.core.command_line import join_command

    if sys.platform == "win32" or (argument.isprintable() and not re.search("`|^=", argument)):
        return join_command([argument])
    # A terminal would not show this as it is, a backtick would seem to end the command, or zsh would expand it.
    return f"\"$(printf '{re.sub(_SPELLED_FOR_PRINTF, _spell_in_octal, argument)}')\""


def _spell_in_octal(sign: re.Match[str]) -> str:
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(sign[0]))
