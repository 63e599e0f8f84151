"""The one content test: is a change to a file still in some version of it? Nothing here reads the repo."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection
from difflib import SequenceMatcher
from enum import Enum, auto
from functools import cached_property
from operator import itemgetter

from sessionloop.base.core.files import MEGABYTE

LARGEST_COMPARED = MEGABYTE
# What a formatter adds, drops or swaps.
_LAYOUT = b" \t\r\"',;()\\"
# A formatter may have split a line or joined it to others. A shorter line could turn up inside any other.
_SHORTEST_PIECE = 8
_MOST_PIECES = 200
# Past this, its quadratic time costs more than importing pygit2.
_MOST_LINES_FOR_DIFFLIB = 500
# Git's own measure for a rename.
_MUCH_THE_SAME = 0.5
_LONGEST_LIKENED = 400

# The lines from the first up to the second become those from the third up to the fourth.
_Hunk = tuple[int, int, int, int]


class Presence(Enum):
    KEPT = auto()
    # None of it is left, and other text stands in its place.
    REPLACED = auto()
    GONE = auto()


class Version:
    """A file's content, which is read only if its id does not settle the question. Without an id it is missing."""

    def __init__(self, id: str | None = None, read: Callable[[], bytes | None] = bytes) -> None:
        self.id = id or ""
        self._read = read

    @cached_property
    def lines(self) -> list[bytes] | None:
        """None for what is binary, too large or out of reach."""
        data = self._read() if self.id else b""
        if data is None or len(data) > LARGEST_COMPARED or b"\0" in data:
            return None
        return data.split(b"\n")

    @cached_property
    def keys(self) -> list[bytes]:
        """Its lines without their layout."""
        return list(filter(None, map(drop_layout, self.lines or ())))

    def select_held(self, keys: Collection[bytes], unlike: "Version", *, in_pieces: bool = True) -> set[bytes]:
        """Those that it has, as lines or inside lines. What is inside a line of `unlike` too tells nothing."""
        held = self._key_set.intersection(keys)
        if not in_pieces:
            return held
        pieces = sorted((key for key in keys if key not in held and len(key) >= _SHORTEST_PIECE), key=len)
        return held | {key for key in pieces[-_MOST_PIECES:] if key in self._text and key not in unlike._text}

    @cached_property
    def _key_set(self) -> set[bytes]:
        return set(self.keys)

    @cached_property
    def _text(self) -> bytes:
        return b"".join(self.keys)


class Edit:
    """A change from one version of a file to another. `select_common` picks out the lines that the repo had."""

    def __init__(
        self, path: str, base: Version, saved: Version, select_common: Callable[[list[bytes]], set[bytes]]
    ) -> None:
        self.path = path
        self.base = base
        self.saved = saved
        self._select_common = select_common

    @cached_property
    def added(self) -> dict[bytes, bytes]:
        """The lines that the file did not have, by their keys."""
        known = set(self.base.keys)
        lines = {drop_layout(line): line.strip() for line in self.saved.lines or ()}
        return {key: line for key, line in lines.items() if key not in known and _says_something(key)}

    def has_distinctive(self, keys: Collection[bytes]) -> bool:
        """Whether one of these added lines was nowhere else in the repo. The longest stand for all."""
        longest = sorted(keys, key=lambda key: (-len(key), key))[:20]
        return bool(longest) and not self._select_common([self.added[key] for key in longest]).issuperset(longest)

    def look_in(self, current: Version) -> Presence:
        if current.id == self.saved.id:
            return Presence.KEPT
        if current.id in ("", self.base.id):
            return Presence.GONE
        if not self.saved.id or None in (self.base.lines, self.saved.lines, current.lines):
            return Presence.REPLACED
        left = current.select_held(self.added, self.base)
        if left and len(left) == len(self.added):
            return Presence.KEPT
        places = self._look_at_places(current)
        if Presence.GONE not in places:
            return Presence.KEPT if left or places != {Presence.REPLACED} else Presence.REPLACED
        if self.has_distinctive(left):
            return Presence.KEPT
        if Presence.KEPT in places and not self.has_distinctive(self.added.keys() - left):
            return Presence.KEPT
        return Presence.GONE

    def _look_at_places(self, current: Version) -> set[Presence]:
        """What stands where each hunk of the change stood."""
        later = _list_hunks(self.base.keys, current.keys)
        places = set()
        for hunk in _list_hunks(self.base.keys, self.saved.keys):
            near = later[
                bisect_left(later, hunk[0], key=itemgetter(1)) : bisect_right(later, hunk[1], key=itemgetter(0))
            ]
            touching = [other for other in near if self._is_in_place_of(current, other, hunk)]
            wanted = self.saved.keys[hunk[2] : hunk[3]]
            standing = [key for other in touching for key in current.keys[other[2] : other[3]]]
            if touching and standing == wanted:
                places.add(Presence.KEPT)
            elif touching and (standing or not wanted):
                places.add(Presence.REPLACED)
            else:
                places.add(Presence.GONE)
        return places

    def _is_in_place_of(self, current: Version, later: _Hunk, hunk: _Hunk) -> bool:
        """Lines beside an insertion are not in its place if they were only edited, and are still much the same."""
        start, end, new_start, new_end = later
        if hunk[0] < hunk[1]:
            return start < hunk[1] and hunk[0] < end
        if hunk[0] not in (start, end) or new_end - new_start > end - start:
            return start <= hunk[0] <= end
        old, new = (
            b"".join(keys)[:_LONGEST_LIKENED]
            for keys in (self.base.keys[start:end], current.keys[new_start:new_end])
        )
        return SequenceMatcher(None, old, new, autojunk=False).ratio() < _MUCH_THE_SAME


def drop_layout(line: bytes) -> bytes:
    return line.translate(None, _LAYOUT)


def _says_something(key: bytes) -> bool:
    return not key.isascii() or any(chr(byte).isalnum() for byte in key)


def _list_hunks(old: list[bytes], new: list[bytes]) -> list[_Hunk]:
    """The common ends are cut off first, which leaves little for the slow part."""
    shorter = min(len(old), len(new))
    start = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    end = next((at for at in range(shorter - start) if old[-1 - at] != new[-1 - at]), shorter - start)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if min(len(old), len(new)) > _MOST_LINES_FOR_DIFFLIB:
        from sessionloop.repo.git.libgit2 import diff_lines

        hunks = diff_lines(old, new)
    else:
        hunks = [
            (a, b, c, d) for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes() if kind != "equal"
        ]
    return [(a + start, b + start, c + start, d + start) for a, b, c, d in hunks]
