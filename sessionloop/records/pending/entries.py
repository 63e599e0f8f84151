"""The journal as readers see it: UPDATES.md and the pending files, as one."""

import heapq
import re
from itertools import islice

from sessionloop.base.core import clock, text
from sessionloop.base.formats import escaping, markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.journal import dead_ends
from sessionloop.records.journal.dead_ends import DeadEnd
from sessionloop.records.journal.entries import parse_journal, render_entry, write_entry
from sessionloop.records.journal.file import AUTHOR_LABEL, JournalEntry, read_journal
from sessionloop.records.pending import folder
from sessionloop.records.pending.document import Condition, Document
from sessionloop.records.pending.names import PendingKind, PendingName
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending
from sessionloop.repo.project.user import read_user

KINDS_WITH_AN_ENTRY = (PendingKind.WRAP, PendingKind.CHECKPOINT, PendingKind.ENTRY, PendingKind.REVISION)
# The first line of the summary or, failing that, the task.
_SUMMARY = r"\A## What I was doing\n\n(?:(?:\*\*Task:\*\*.*\n\n)?(?!## |\*\*Task:)(.+)|\*\*Task:\*\* (.+))"
# Text of a file from anyone must not pass for an entry of its own, or for our mark of one.
_LIKE_OUR_MARK = r"(?m)^<!-- sessionloop"


def read_latest_entries(project: Project, most: int) -> list[JournalEntry]:
    """Newest first, in the order that `collect` will give them."""
    names = (
        name
        for name in reversed(folder.list_uncollected(project, *KINDS_WITH_AN_ENTRY))
        if _will_stay(project, name)
    )
    pending = [build_entry(name, folder.read_file(project, name)) for name in islice(names, most)]
    collected = parse_journal(read_journal(project), most)
    return list(islice(heapq.merge(pending, collected, key=lambda entry: -entry.seconds), most))


def read_all_entries(project: Project) -> list[JournalEntry]:
    """The pending entries and then the journal's, each newest first."""
    names = [name for name in folder.list_uncollected(project, *KINDS_WITH_AN_ENTRY) if _will_stay(project, name)]
    pending = [build_entry(name, folder.read_file(project, name)) for name in reversed(names)]
    return pending + parse_journal(read_journal(project))


def read_dead_ends(project: Project) -> list[DeadEnd]:
    """Newest first. Most journals have none, and are not parsed."""
    names = folder.list_uncollected(project, PendingKind.WRAP, PendingKind.ENTRY)
    names = [name for name in names if folder.may_contain(project, name, dead_ends.TITLE.encode())]
    entries = [build_entry(name, folder.read_file(project, name)) for name in reversed(names)]
    journal = read_journal(project)
    if f"### {dead_ends.TITLE}" in journal.text:
        entries = sorted([*entries, *parse_journal(journal)], key=lambda entry: -entry.seconds)
    return [dead_end for entry in entries for dead_end in dead_ends.parse_dead_ends(entry)]


def add_entry(project: Project, entry: str) -> None:
    """Add an entry to the journal or as a pending file, unless one with its id is there already.

    A stop's entry names its author already. Any other is the user's.
    """
    [parsed] = parse_journal(TextFile(entry.encode("utf-8", "replace")), 1)
    if folder.has_file(project, parsed.id):
        return
    heading, mark, body = (*entry.rstrip("\n").split("\n\n", 2), "")[:3]
    if not parsed.author and (name := read_user(project).name):
        body = text.join_paragraphs(escaping.escape_line(AUTHOR_LABEL + name), body)
    if not writes_pending(project):
        write_entry(project, text.join_paragraphs(heading, mark, body))
        return
    title = escaping.escape_line(parsed.heading.partition(" — ")[2])
    folder.add_file(
        project, PendingKind.ENTRY, parsed.id, Document(title, _shift_headings(body, -1), time=parsed.time)
    )


def build_entry(name: PendingName, document: Document) -> JournalEntry:
    """All of a file's prose, under a heading and a mark of the journal's own."""
    time = document.time
    if clock.parse(time) is None:
        time = re.sub(r"(....)(..)(..)-(..)(..)(..)", r"\1-\2-\3T\4:\5:\6+00:00", name.time)
    title = text.shorten(_choose_title(name, document), 100)
    content = text.join_paragraphs(render_entry(name.id, time, title, []).rstrip("\n"), _build_body(document))
    return JournalEntry(f"{time[:10]} — {title}", name.id, time, 0, 0, content)


def _will_stay(project: Project, name: PendingName) -> bool:
    """The next stop replaces a checkpoint that git does not know."""
    return name.kind is not PendingKind.CHECKPOINT or folder.is_tracked(project, name.path)


def _choose_title(name: PendingName, document: Document) -> str:
    if name.is_stop and (summary := re.match(_SUMMARY, document.prose)):
        return escaping.unescape(summary[1] or summary[2])
    if name.is_stop:
        return f"{name.kind.capitalize()} on {name.slug}"
    return escaping.unescape(document.title) or name.path


def _build_body(document: Document) -> str:
    prose = document.prose
    if document.condition is not Condition.INTACT:
        # Nobody knows which part has the edit.
        prose = text.join_paragraphs(escaping.escape_line(document.title), prose, document.folded)
    if markdown.has_unclosed_block(prose.split("\n")) or re.search(_LIKE_OUR_MARK, prose):
        return markdown.render_quoted_fence(prose)
    return _shift_headings(prose, 1)


def _shift_headings(prose: str, by: int) -> str:
    """Our sections have level 2 in a file and level 3 in the journal, where nothing may be higher."""
    lines = prose.split("\n")
    for heading in markdown.find_headings(markdown.hide_blocks(lines)):
        level = min(max(heading.level, 2) + by, 6)
        lines[heading.line] = "#" * level + lines[heading.line].lstrip().lstrip("#")
    return "\n".join(lines)
