"""UPDATES.md: one entry a wrap, newest first."""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.base.core import assets, clock, text
from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.base.formats.parts import cut_at_top_headings
from sessionloop.base.formats.textfile import TextFile
from sessionloop.repo.project.faults import FaultKind, NotFetched
from sessionloop.repo.project.project import Project, once_per_project

JOURNAL_NAME = "UPDATES.md"
FALLBACK_JOURNAL = ".sessionloop/UPDATES.md"
_ENTRY_MARK = re.compile(r"\n<!-- sessionloop: (\w+) (\S+) -->")
AUTHOR_LABEL = "Author: "
# A note cannot open a heading, and none stands under the mark, so no note can pass for either of these.
_AUTHOR_OF_A_STOP = (
    r"\n### State at (?:wrap|this stop)\n+(?:[-*] .*\n(?: .*\n|\n)*){2}"
    rf"[-*] {AUTHOR_LABEL}(.+(?:\n .+)*)"
)
_AUTHOR_UNDER_THE_MARK = rf"\A.*\n+<!-- sessionloop: .*\n+{AUTHOR_LABEL}(.+(?:\n[^#\n].*)*)"
_OUR_DATE = re.compile(r"20\d\d-\d\d-\d\d ")
_SIGNS_OF_A_JOURNAL = r"(?im)<!-- (?:Work journal kept by )?sessionloop[.:]|^[#* ]+State at wrap\b"
# When only the newest entries are wanted, this many lines are read for each.
_LINES_AN_ENTRY = 400


class JournalEntry(NamedTuple):
    """The lines from `start` up to `end`. `id` and `time` are empty in an entry that we did not write."""

    heading: str
    id: str
    time: str
    start: int
    end: int
    text: str

    @property
    def seconds(self) -> float:
        """The heading of an entry that we did not write usually starts with its day."""
        return clock.to_seconds(self.time or self.heading[:10])

    @property
    def author(self) -> str:
        """Empty in an entry of an earlier release."""
        if AUTHOR_LABEL not in self.text:
            return ""
        named = re.search(_AUTHOR_OF_A_STOP, self.text) or re.match(_AUTHOR_UNDER_THE_MARK, self.text)
        return escaping.unescape(text.one_line(named[1])) if named else ""


@once_per_project
def locate_journal(project: Project) -> str:
    """The journal's path. An UPDATES.md of product news is not it."""
    if project.config.journal:
        return project.config.journal.removeprefix("./")
    if project.exists(FALLBACK_JOURNAL):
        return FALLBACK_JOURNAL
    path = project.find(JOURNAL_NAME) or JOURNAL_NAME
    if not project.contains_path(path):
        return FALLBACK_JOURNAL
    file = _read_file(project, path)
    project.warn_of_mixed_encodings(path, file)
    if is_journal(file.text):
        return path
    return FALLBACK_JOURNAL


def is_journal(content: str) -> bool:
    return not content.strip() or bool(re.search(_SIGNS_OF_A_JOURNAL, content))


def read_journal(project: Project) -> TextFile:
    return _read_file(project, locate_journal(project))


def _read_file(project: Project, path: str) -> TextFile:
    """One command asks often, and the file can be large, so it is decoded again only if it has changed."""
    data = project.read_bytes(path) or b""
    if project.cache.get(read_journal, (None,))[0] != data:
        project.cache[read_journal] = (data, TextFile(data))
    file: TextFile = project.cache[read_journal][1]
    return file


def list_entry_ids(project: Project) -> set[str]:
    file = read_journal(project)
    known: dict[TextFile, set[str]] = project.cache.setdefault(list_entry_ids, {})
    if file not in known:
        known[file] = find_entry_ids(file)
    return known[file]


def find_entry_ids(file: TextFile) -> set[str]:
    return set(re.findall(r"\n<!-- sessionloop: (\w+) ", file.text))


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
