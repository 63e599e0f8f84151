"""Plain text: making it safe, comparing it and shortening it."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

_BREAKS = "\r\n|[\r\x0b\x0c\x85\u2028\u2029]"
_CONTROLS = (
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
    "|[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_FILLER = frozenset(
    "a an and are as at be by do for from in into is it its keep not of on or our the to use using we with "
    "adopt all instead move only store switch".split()
)


def clean(text: str) -> str:
    """Text with one kind of line break, no terminal control code, and no byte that UTF-8 cannot hold."""
    if text.replace("\n", "").isprintable():
        return text
    text = re.sub(_CONTROLS, "", re.sub(_BREAKS, "\n", text))
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def has_control_codes(text: str) -> bool:
    return re.search(_CONTROLS, text) is not None


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, width: int) -> str:
    line = one_line(text)
    if len(line) <= width:
        return line
    return line[: width - 1].rstrip() + "…"


def comparison_key(text: str) -> str:
    """What two notes share when they differ only in case, spacing or a final full stop."""
    return one_line(text).casefold().rstrip(".")


def keep_letters(text: str) -> str:
    """The letters and digits of some text or Markdown, which no formatter changes. Lists get other numbers."""
    return re.sub(r"(?m)&#\d+;|^[ >]*\d+[.)] |[^\w\n]|_", "", text).replace("\n", "")


def unique(items: Iterable[T], by: Callable[[T], object]) -> tuple[T, ...]:
    first: dict[object, T] = {}
    for item in items:
        first.setdefault(by(item), item)
    return tuple(first.values())


def merge_unique(*lists: Iterable[str]) -> tuple[str, ...]:
    """The notes of all the lists, in order, each once. Notes that differ in case are not the same."""
    return unique((item for items in lists for item in items if item.strip()), one_line)


def without(items: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    gone = {one_line(other) for other in others}
    return tuple(item for item in items if one_line(item) not in gone)


def number_repeats(keys: Iterable[T]) -> list[tuple[T, int]]:
    """Each key, with how often it has come before. That tells apart the items of a list that say the same."""
    seen: dict[T, int] = {}
    numbered = []
    for key in keys:
        numbered.append((key, seen.get(key, 0)))
        seen[key] = seen.get(key, 0) + 1
    return numbered


def digest(*parts: object, size: int = 12) -> str:
    import hashlib

    joined = "\0".join(str(part) for part in parts)
    return hashlib.sha256(joined.encode("utf-8", "backslashreplace")).hexdigest()[:size]


def count(number: int, noun: str, plural: str = "") -> str:
    """As in "1 file" and "2 files"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural or noun + 's'}"


def join_first(items: Sequence[str], most: int = 3) -> str:
    """The first items, and a count of the rest."""
    shown = ", ".join(items[:most])
    if len(items) <= most:
        return shown
    return f"{shown} and {len(items) - most} more"


def ascii_words(text: str) -> list[str]:
    import unicodedata

    folded = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    return re.findall("[a-z0-9]+", folded)


def split_name(name: str) -> list[str]:
    """The words of a file's name, in lower case, whether it is spelled `NEXT_SESSION` or `nextSession`."""
    return [word.lower() for word in re.findall(r"ADRs|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def slug(text: str, fallback: str, width: int = 60) -> str:
    return "-".join(ascii_words(text))[:width].strip("-") or fallback


def topic_words(text: str) -> frozenset[str]:
    """The words that say what a sentence is about, roughly stemmed."""
    meaningful = (word for word in re.findall(r"\w+", text.casefold()) if word not in _FILLER)
    return frozenset(re.sub("(?<=...)(?:ing|ed|es|e|s)$", "", word) for word in meaningful)


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """The Dice coefficient: 1 for the same words, 0 for none in common."""
    if not (first and second):
        return 0.0
    return 2 * len(first & second) / (len(first) + len(second))


def suggest_nearest(word: str, known: Iterable[str]) -> str:
    """A hint that names the known word closest to a mistyped one, or lists them."""
    import difflib

    names = list(known)
    close = difflib.get_close_matches(word, names, n=1, cutoff=0.5)
    if close:
        return f"did you mean `{close[0]}`?"
    if names:
        return f"use one of {join_first(names, 30)}"
    return "there are none yet"


def join_paragraphs(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block)
