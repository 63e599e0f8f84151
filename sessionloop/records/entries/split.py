"""Cutting a version of the ledger or the journal into its entries."""

from typing import NamedTuple

from sessionloop.base.core import clock
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.journal.entries import parse_journal
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.styles.single_file import SingleFile


class Entry(NamedTuple):
    """A `decision`, or else a journal entry, whose `title` is its heading. `time` is in seconds.

    In a file of many entries, it has the lines from `start` up to `end`. If it is the first of its day, the day's
    heading begins at `group_start`.
    """

    path: str
    id: str
    title: str
    text: str
    time: float = 0
    decision: Decision | None = None
    start: int = 0
    end: int = 0
    group_start: int = 0

    @property
    def name(self) -> str:
        """What a message calls it."""
        if self.decision:
            return f"{self.decision.shown_id or ''} {self.title}".lstrip()
        return self.title


class EntryList(NamedTuple):
    """`entries` are in the file's order, and `gap` is the lines between two of them."""

    file: TextFile
    entries: list[Entry]
    gap: list[str]
    is_newest_first: bool


def split_journal(path: str, file: TextFile) -> EntryList:
    entries = []
    for entry in parse_journal(file):
        start, end = entry.start, entry.start + entry.text.count("\n") + 1
        entries.append(Entry(path, entry.id, entry.heading, entry.text, entry.seconds, None, start, end, start))
    return EntryList(file, entries, [""], is_newest_first=True)


def split_ledger(path: str, file: TextFile) -> EntryList:
    """For a ledger that is one file."""
    ledger = SingleFile(path, file)
    if not ledger.entries:
        return EntryList(file, [], [""], is_newest_first=False)
    entries = [
        to_entry(decision)._replace(start=place.start, end=place.end, group_start=ledger.find_group_start(place))
        for decision, place in zip(ledger.in_file_order, ledger.entries, strict=True)
    ]
    return EntryList(file, entries, ledger.gap, ledger.is_newest_first)


def to_entry(decision: Decision) -> Entry:
    time = clock.to_seconds(decision.date)
    # Whether a record's id has its prefix depends on its neighbours, and one may be read alone.
    id = decision.id and decision.spellings[0]
    return Entry(decision.path, id or "", decision.title, decision.text, time, decision)
