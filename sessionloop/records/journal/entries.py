"""Parsing the journal into entries, and adding to it."""

import re
from collections import deque
from collections.abc import Sequence

from sessionloop.base.core import assets, text
from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.base.formats.parts import cut_at_top_headings
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.journal.file import (
    FALLBACK_JOURNAL,
    JOURNAL_NAME,
    JournalEntry,
    locate_journal,
)
from sessionloop.repo.project.faults import FaultKind, NotFetched
from sessionloop.repo.project.project import Project

_ENTRY_MARK = re.compile(r"\n<!-- sessionloop: (\w+) (\S+) -->")
_OUR_DATE = re.compile(r"20\d\d-\d\d-\d\d ")
# When only the newest entries are wanted, this many lines are read for each.
_LINES_AN_ENTRY = 400


def parse_journal(file: TextFile, most: int | None = None) -> list[JournalEntry]:
    """The entries, newest first. An entry is a `##` heading with a date in it."""
    content = file.text
    if most is not None:
        limit = _LINES_AN_ENTRY * most
        content = "\n".join(content.split("\n", limit)[:limit])
    entries = []
    for level, title, start, end, body in cut_at_top_headings(content):
        if level == 2 and _has_date(title):
            id, time = _parse_mark(body)
            entries.append(JournalEntry(escaping.unescape(title), id, time, start, end, body))
    return entries[:most]


def render_entry(id: str, time: str, summary: str, parts: list[tuple[str, str]], quote: str = "") -> str:
    opening = [
        f"## {time[:10]} — {escaping.escape_line(text.shorten(summary, 100))}",
        f"<!-- sessionloop: {id} {time} -->",
    ]
    if quote:
        opening.append(f"> {escaping.escape_line(quote)}")
    return markdown.render_document(text.join_paragraphs(*opening), parts, level=3)


def write_entry(project: Project, entry: str) -> None:
    """Put an entry on top, unless one with its id is there already."""
    path = locate_journal(project)
    file = _read_or_start(project, path)
    id, _ = _parse_mark(entry)
    if id and f"<!-- sessionloop: {id} " in file.text:
        return
    lines = file.lines
    new_lines = entry.rstrip("\n").split("\n")
    place = len(lines)
    if newest := parse_journal(file, 1):
        place = newest[0].start
        new_lines.append("")
    if place and lines[place - 1].strip():
        new_lines.insert(0, "")
    project.write(path, file.splice(place, place, new_lines))


def merge_entries(project: Project, entries: Sequence[JournalEntry]) -> None:
    """Put each entry at its place in time, in one write. They are given newest first."""
    if not entries:
        return
    path = locate_journal(project)
    file = _read_or_start(project, path)
    lines = file.lines
    insertions: dict[int, list[str]] = {}
    old_entries = deque(parse_journal(file))
    for entry in entries:
        while old_entries and old_entries[0].seconds > entry.seconds:
            old_entries.popleft()
        if old_entries:
            insertions.setdefault(old_entries[0].start, []).extend([*entry.text.split("\n"), ""])
        else:
            insertions.setdefault(len(lines), []).extend(["", *entry.text.split("\n")])
    project.write(path, file.insert(insertions))


def _read_or_start(project: Project, path: str) -> TextFile:
    file = project.read(path)
    if file and file.text.strip():
        return file
    for fault in project.faults:
        # The config is sound but out of reach, and may name another journal. The entry waits for the next wrap.
        if fault.kind is FaultKind.CONFIG and isinstance(fault.failure, NotFetched):
            raise fault.failure
    if file is None and path == FALLBACK_JOURNAL:
        project.warn(f"{JOURNAL_NAME} holds something else, so the journal is {FALLBACK_JOURNAL}")
    return TextFile((file or TextFile()).rewrite(assets.read("templates/UPDATES.md")))


def _has_date(title: str) -> bool:
    return bool(_OUR_DATE.match(title) or dates.find(title))


def _parse_mark(entry: str) -> tuple[str, str]:
    """The id and the time in an entry's comment."""
    mark = _ENTRY_MARK.search(entry)
    if mark is None:
        return "", ""
    return mark[1], mark[2]
