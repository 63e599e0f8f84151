"""A long single file, of which only the two ends are parsed, since the entries between them are known.

One parse of the whole has to show that the ends alone are read the same way. An entry that `decide` adds keeps that
true: it continues the one series of ids, and so only strengthens each choice that was made. No other edit is
trusted to.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sessionloop.base.formats import markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.styles.page import is_filler
from sessionloop.records.ledger.styles.single_file import MOST_MODELS, SingleFile
from sessionloop.records.ledger.styles.style import LINES_NEARBY

# Below this, a parse of the whole costs little more than two of the ends.
FEWEST_ENTRIES = 600


class Middle(NamedTuple):
    """The lines from `start` up to `end` hold `size` entries, and `older` entries came before them."""

    start: int
    end: int
    older: int
    size: int


class Abridged(SingleFile):
    """It is a whole `protocol.Ledger`, but `entries` and `page` are only the ends. `known` is oldest first."""

    def __init__(self, path: str, file: TextFile, middle: Middle, known: list[Decision]) -> None:
        lines = file.lines
        self.middle = middle
        self._skipped = known[middle.older : middle.older + middle.size]
        super().__init__(path, file, lines[: middle.start] + lines[middle.end :])

    @cached_property
    def decisions(self) -> list[Decision]:
        ends = self.in_file_order[::-1] if self.is_newest_first else self.in_file_order
        return [*ends[: self.middle.older], *self._skipped, *ends[self.middle.older :]]

    def read_addition(self, data: bytes) -> "Abridged | None":
        """The ledger that `plan_addition` has planned. None if only a parse of the whole can tell."""
        file, middle = TextFile(data), self.middle
        if self.is_newest_first:
            added = len(file.lines) - len(self.file.lines)
            middle = middle._replace(start=middle.start + added, end=middle.end + added)
        after = Abridged(self.path, file, middle, self.decisions)
        if _is_regular(after) and after.decisions[:-1] == self.decisions and _is_read_alike(after, self):
            return after
        return None

    def _insert(self, insertions: Mapping[int, Sequence[str]]) -> bytes:
        start, end, *_ = self.middle
        return super()._insert({at if at < start else at + end - start: new for at, new in insertions.items()})


def abridge(whole: SingleFile) -> Abridged | None:
    """None if the ledger is short, or if its middle has a say in how it is read or extended."""
    entries = whole.entries
    if len(entries) < FEWEST_ENTRIES or not _is_regular(whole):
        return None
    # Each end keeps all that may be a new entry's model, and the lines near those.
    top, bottom = entries[MOST_MODELS].end + LINES_NEARBY, entries[-MOST_MODELS].start - LINES_NEARBY
    places = [place for place, entry in enumerate(entries) if top <= entry.start < bottom]
    if len(places) < 2:
        return None
    first, last = places[0], places[-1]
    start, end = entries[first].start, entries[last].start
    middle = Middle(start, end, len(entries) - last if whole.is_newest_first else first, last - first)
    ends = Abridged(whole.path, whole.file, middle, whole.decisions)
    is_same = (
        ends.page.shown == whole.page.shown[:start] + whole.page.shown[end:]
        and _is_regular(ends)
        and ends.decisions == whole.decisions
        and _is_read_alike(ends, whole)
    )
    if is_same and ends.choose_next_number([]) == whole.choose_next_number([]):
        return ends
    return None


def _is_regular(ledger: SingleFile) -> bool:
    """Whether it is one unbroken run of one series of ids like ADR-7, with no index and nothing in doubt."""
    lines = [entry.title_line for entry in ledger.entries]
    gaps = (ledger.page.lines[above.end : below.start] for above, below in pairwise(ledger.entries))
    return (
        len({(line.prefix, bool(line.date)) for line in lines}) == 1
        and all(line.has_decision_id and line.has_clear_id for line in lines)
        and all(is_filler("".join(gap)) for gap in gaps)
        and not ledger.index
        and not ledger.leftovers
        and not markdown.has_unclosed_block(ledger.page.lines)
    )


def _is_read_alike(one: SingleFile, other: SingleFile) -> bool:
    traits = ("is_newest_first", "day_first", "questions", "heading")
    return all(getattr(one, trait) == getattr(other, trait) for trait in traits)
