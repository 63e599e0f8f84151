"""Dead ends: what was tried and failed, as a section of a journal entry."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.formats.named_paths import NamedPaths
from sessionloop.records.journal.file import JournalEntry
from sessionloop.repo.git import quoting

TITLE = "Dead ends"
_MOST_FILES = 100
# An item ends with its files. A formatter may have moved the line breaks.
_FILES = r"(?s)(.*)\sFiles:\s+(none|`.*`)"


class DeadEnd(NamedTuple):
    """`entry` is the id of the journal entry that has it, and `time` is that entry's."""

    text: str
    paths: tuple[str, ...] = ()
    entry: str = ""
    time: str = ""

    def concerns(self, path: str) -> bool:
        """A path that ends in a slash is a folder. One that was typed into the journal may list no files."""
        if path.endswith("/"):
            return any(own.startswith(path) for own in self.paths)
        return path in self.paths or (not self.paths and NamedPaths([self.text]).has(path))


def place_dead_ends(tried: Sequence[str], files: Sequence[str], changed: Sequence[str]) -> tuple[DeadEnd, ...]:
    """Each belongs to those of the repo's `files` that it names, or else to those that its stop `changed`."""
    placed = []
    for note in tried:
        paths = list(filter(NamedPaths([note]).has, files)) or changed
        placed.append(DeadEnd(note, tuple(paths[:_MOST_FILES])))
    return tuple(placed)


def render_dead_ends(dead_ends: Sequence[DeadEnd]) -> str:
    """The body of the section."""
    from sessionloop.base.formats import markdown

    items = []
    for dead_end in dead_ends:
        paths = ", ".join(markdown.render_code(quoting.quote(path)) for path in dead_end.paths)
        items.append(f"{markdown.render_item('-', dead_end.text)}\n  Files: {paths or 'none'}")
    return markdown.join_items(items)


def parse_dead_ends(entry: JournalEntry) -> list[DeadEnd]:
    if TITLE not in entry.text:
        return []
    from sessionloop.base.formats import markdown

    bodies = [body for title, body in markdown.split_sections(entry.text, level=3)[1] if title == TITLE]
    dead_ends = []
    for item in markdown.parse_items(text.join_paragraphs(*bodies)):
        note, paths = item, []
        if listed := re.fullmatch(_FILES, item):
            note, paths = listed[1].strip(), markdown.find_code_spans(text.one_line(listed[2]))
        dead_ends.append(DeadEnd(note, tuple(map(quoting.unquote, paths)), entry.id, entry.time))
    return dead_ends
