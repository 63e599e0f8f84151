"""Path patterns, read much as .gitignore reads them.

The pathspec library is not used because it does not read three spellings that settings and ledgers rely on:
`*.{js,ts}`, a leading `./`, and a folder that is really called `[id]`.
"""

import re
from collections.abc import Sequence
from functools import cache

_ANY_FOLDERS = "(?:.*/)?"
_END_OF_NAME = "(?:/|$)"
_WILDCARDS = {"**/": _ANY_FOLDERS, "**": ".*", "*": "[^/]*", "?": "[^/]"}
# One piece of a pattern: `**/`, `**`, `{a,b}`, `[abc]`, or any single character.
_PIECE = r"(?s)\*\*/|\*\*|\{[^{}]*\}|\[[^\]/]+\]|."


def matches(path: str, patterns: Sequence[str]) -> bool:
    r"""Whether the patterns hold a repo-relative path. A pattern that names a folder holds all that is in it.

    `!pattern` takes paths out again, and the last pattern that matches wins. Unlike in git, that also works inside
    a folder that an earlier pattern named whole. `\!` stands for a name that starts with an exclamation mark.
    """
    for pattern in reversed(patterns):
        if _read_opening(pattern) in path and _compile_pattern(pattern).match(path):
            return not is_exclusion(pattern)
    return False


def is_exclusion(pattern: str) -> bool:
    return pattern.lstrip().startswith("!")


def list_literals(pattern: str) -> list[str]:
    """Pieces of text that every path has which the pattern holds. Looking for them needs no compiling."""
    pieces = re.findall(_PIECE, _trim(pattern).removeprefix("./").lstrip("/"))
    plain = "".join(piece if len(piece) == 1 and piece not in _WILDCARDS else "*" for piece in pieces)
    return list(filter(None, plain.split("*")))


@cache
def _read_opening(pattern: str) -> str:
    """Its first plain letters. A ledger can have thousands of patterns, and few are worth compiling for a path."""
    return re.split(r"[^\w/-]", pattern.lstrip("!./"), maxsplit=1)[0].rstrip("/").partition("//")[0]


def _trim(pattern: str) -> str:
    pattern = pattern.strip().removeprefix("!")
    if pattern.startswith(r"\!"):
        pattern = pattern[1:]
    return _collapse_stars(pattern).rstrip("/")


@cache
def _compile_pattern(pattern: str) -> re.Pattern[str]:
    pattern = _trim(pattern)
    # A pattern with no slash matches at any depth. Any other starts at the root.
    start = ""
    if "/" not in pattern:
        start = _ANY_FOLDERS
    pattern = pattern.removeprefix("./").lstrip("/")
    translated = "".join(_translate_piece(piece) for piece in re.findall(_PIECE, pattern))
    try:
        return re.compile(start + translated + _END_OF_NAME, re.DOTALL)
    except re.error:
        # Brackets that make no sense as a range, such as `[z-a]`, are taken as they are written.
        return re.compile(start + re.escape(pattern) + _END_OF_NAME)


def _collapse_stars(pattern: str) -> str:
    """`***` and `**/**/` mean no more than `**` and `**/`, and would make matching very slow."""
    pattern = re.sub(r"\*{3,}", "**", pattern)
    return re.sub(r"(?:\*\*/)+", "**/", pattern)


def _translate_piece(piece: str) -> str:
    if piece in _WILDCARDS:
        return _WILDCARDS[piece]
    if len(piece) == 1:
        return re.escape(piece)
    if piece.startswith("{"):
        return _translate_braces(piece)
    return _translate_brackets(piece)


def _translate_braces(piece: str) -> str:
    choices = [re.escape(choice).replace(r"\*", _WILDCARDS["*"]) for choice in piece[1:-1].split(",")]
    return f"(?:{'|'.join(choices)})"


def _translate_brackets(piece: str) -> str:
    members = re.escape(piece[1:-1]).replace(r"\-", "-")
    if members.startswith("!"):
        members = "^" + members[1:]
    # Web frameworks name folders like `[id]`, so the brackets also match themselves.
    return f"(?:{re.escape(piece)}|[{members}])"
