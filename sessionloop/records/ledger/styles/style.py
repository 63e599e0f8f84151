"""What a style of single-file ledger must offer.

To add a style, put one module in `styles/`. It is found by itself. It defines the three names of `StyleModule`,
and a class like `Style` for the entries that it finds. `styles/items.py` is the shortest example.
`title_parser.parse_title_line` reads the id, date and title out of an entry's first line.
"""

from enum import IntEnum
from functools import cache
from typing import NamedTuple, Protocol, cast

from sessionloop.base.core import plugins
from sessionloop.records.ledger.styles import labels
from sessionloop.records.ledger.styles.body import Body, list_names, read_body, read_unlabelled
from sessionloop.records.ledger.styles.new_entry import NewEntry
from sessionloop.records.ledger.styles.page import Page
from sessionloop.records.ledger.styles.title_line import TitleLine

LINES_NEARBY = 200


class StyleKind(IntEnum):
    """How a style competes with the others in `detection.py`. In a tie, the lower number wins."""

    # May be only an index of entries that stand under headings. Its ids are never handed out again.
    TABLE = 1
    # Divides the document itself, and is preferred to the other kinds.
    SECTIONS = 2
    # Any other run of entries. This is the kind for most new styles.
    LIST = 3
    # Has no ids or dates, and counts only where it is most of the text and nothing else is found.
    UNMARKED = 4


class LedgerEntry(NamedTuple):
    """The lines from `start` up to `end`, without the blank lines, rules and comments that follow them.

    `group_date` is the date of the heading above, where entries are grouped by day.
    """

    start: int
    end: int
    title_line: TitleLine
    style: "Style"
    group_date: str = ""


class Family(NamedTuple):
    """One or more entries that look alike, in the file's order. One family will be chosen as the ledger.

    `depth` is the heading level of sections. `header` holds lines that say what the entries are, as a table's does.
    """

    entries: list[LedgerEntry]
    depth: int = 0
    header: tuple[str, ...] = ()


class Style(Protocol):
    """Reads an entry, and writes another like it. An instance holds the details, such as the list marker."""

    @property
    def needs_blank_line(self) -> bool:
        """Whether entries must have a blank line between them."""

    def read_fields(self, page: Page, entry: LedgerEntry) -> dict[str, str]:
        """The entry's text by field. The fields are the keys of `labels.NAMES`."""

    def render(self, page: Page, model: LedgerEntry, new: NewEntry) -> list[str]:
        """The lines of a new entry that looks like `model`."""


class StyleModule(Protocol):
    KIND: StyleKind

    def find_families(self, page: Page, *, only_decision_ids: bool) -> list[Family]:
        """Every group of entries in this style, whether or not it is the ledger.

        With `only_decision_ids`, only ids like `ADR-7` can still win, so a style may skip other lines to save time.
        """

    def find_template(self, page: Page) -> LedgerEntry | None:
        """In a file with no entries, a model for the first, which will be added at the model's `end`."""


@cache
def load_styles() -> list[StyleModule]:
    modules = cast(list[StyleModule], plugins.load_all("sessionloop.records.ledger.styles.variants"))
    return sorted(modules, key=lambda module: module.KIND)


def read_body_fields(page: Page, entry: LedgerEntry) -> dict[str, str]:
    """`read_fields` for any style that has labelled lines below its title line."""
    body = slice(entry.start + 1, entry.end)
    shown, lines = page.shown[body], page.lines[body]
    return read_unlabelled(shown, lines, labels.read_fields(shown, lines))


def read_model_body(page: Page, model: LedgerEntry) -> Body:
    """The shape of the lines below its title line. A name is usual if the text nearby has it too."""
    above = page.shown[max(model.start - LINES_NEARBY, 0) : model.start]
    nearby = list_names([*above, *page.shown[model.end : model.end + LINES_NEARBY]])
    return read_body(page.shown[model.start + 1 : model.end], set(nearby))


def has_field(page: Page, entry: LedgerEntry, field: str) -> bool:
    return field in entry.style.read_fields(page, entry)


def is_ours(page: Page, entry: LedgerEntry) -> bool:
    """Whether `decide` seems to have written an entry. It always names the author, which people seldom do."""
    return has_field(page, entry, "author")
