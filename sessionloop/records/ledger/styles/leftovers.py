"""What a single file holds beside its entries, where that may be decisions which were not read."""

import re
from collections.abc import Iterator

from sessionloop.base.core import text
from sessionloop.base.formats import markdown
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.styles import ids, labels
from sessionloop.records.ledger.styles.detection import Candidates
from sessionloop.records.ledger.styles.doubts import describe_doubts
from sessionloop.records.ledger.styles.outline import Outline, is_aside
from sessionloop.records.ledger.styles.page import Page, is_filler
from sessionloop.records.ledger.styles.style import LedgerEntry

# A title, an introduction and a few rules for writers take about this many lines.
_LINES_OF_A_PREFACE = 12
# A merge can put a few entries out of order.
_NEAR_THE_END = 3


def describe_leftovers(candidates: Candidates, entries: list[LedgerEntry], index_lines: set[int]) -> Iterator[str]:
    """Each sentence lacks only its subject, the file's name."""
    page = candidates.page
    outline = Outline(page)
    covered = index_lines | {number for entry in entries for number in range(entry.start, entry.end)}
    loose = {
        number
        for number, line in enumerate(page.shown)
        if number not in covered and not is_filler(line)
        if not any(is_aside(heading.title) for heading in outline.list_above(number))
    }
    if not entries:
        if len(loose) > 2:
            yield f"has {text.count(len(loose), 'line')} of text, and no entry that could be read"
        return
    loose -= _find_frame(page, entries, outline)
    if missed := _find_missed_lines(candidates, entries, loose):
        lines = text.count(len(missed), "line that may be an entry", "lines that may be entries")
        yield f"has {lines}, not read: {_list_lines(page, missed)}"
    elif len(loose) > _LINES_OF_A_PREFACE and len(loose) > page.text_line_count * _choose_usual_share(entries):
        yield f"has {len(loose)} of its {page.text_line_count} lines of text outside the entries that were read"
    if nested := _find_nested_lines(candidates, entries, covered - index_lines):
        headings = text.count(len(nested), "heading")
        yield f"has {headings} inside entries that may be entries too: {_list_lines(page, nested)}"
    yield from describe_doubts(page, entries)


def describe_disorder(decisions: list[Decision]) -> Iterator[str]:
    """New entries go to the end that we take for the newest, which is in doubt if the count peaks far from it."""
    prefix = re.sub(r"\d+$", "", "".join(newest.id or "" for newest in decisions[-1:]))
    series = [(number, old.id) for old in decisions if (number := ids.parse_number(old.id, prefix)) is not None]
    peak = max(range(len(series)), key=lambda place: (series[place][0], place), default=0)
    if len(series) - peak > _NEAR_THE_END:
        yield f"is not in order: its highest id is {series[peak][1]}, but {series[-1][1]} was taken for the newest"
    if series:
        return
    days = [old.date for old in decisions if old.date and re.match(r"\d{4}-", old.date)]
    if len(days) > _NEAR_THE_END and max(days[-_NEAR_THE_END:]) < max(days):
        yield f"is not in order: its latest day is {max(days)}, but an entry of {days[-1]} was taken for the newest"


def _find_frame(page: Page, entries: list[LedgerEntry], outline: Outline) -> set[int]:
    """The lines of the headings that group the entries, and of the tops of their tables."""
    frame = {heading.line for entry in entries for heading in outline.list_above(entry.start)}
    for entry in entries:
        if _is_row(page, entry.start) and markdown.is_table_rule(page.shown[entry.start - 1]):
            frame |= {entry.start - 2, entry.start - 1}
    return frame


def _choose_usual_share(entries: list[LedgerEntry]) -> float:
    """How much other text is no cause for doubt. Among ids like D-7, one that was missed would show."""
    if len(entries) > 2 and entries[0].title_line.has_decision_id:
        return 0.5
    return 0.25


def _find_missed_lines(candidates: Candidates, entries: list[LedgerEntry], loose: set[int]) -> list[int]:
    """The first lines of what looks like an entry, and of what stands among the entries as they do."""
    page = candidates.page
    known = {entry.title_line.id for entry in entries}
    missed = {entry.start for family in candidates.sections for entry in family.entries}
    for family in candidates.tables_and_lists:
        missed.update(
            row.start for row in family.entries if row.title_line.has_decision_id and row.title_line.id not in known
        )
    if _is_row(page, entries[0].start):
        missed.update(row.start for table in candidates.tables for row in table.entries if _has_reason(page, row))
    levels = {heading.line: heading.level for heading in page.headings}
    between = range(entries[0].start, entries[-1].start)
    entry_level = levels.get(entries[0].start)
    among = [line for line, level in levels.items() if level == entry_level and line in between and line in loose]
    missed.update(line for line in among if not _is_unlike_entries(page, entries, line))
    outline = Outline(page)
    for line in (line for line, level in levels.items() if level == entry_level and line not in between):
        above = [heading.title for heading in outline.list_above(line) if heading != page.headings[0]]
        if "decisions" in " ".join(above[-1:]).lower():
            missed.add(line)
    # A row that follows an entry's is in the same table.
    missed.update(entry.end for entry in entries if _is_row(page, entry.start) and _is_row(page, entry.end))
    # And an item that follows an entry's is in the same list.
    for entry in entries:
        marker = page.shown[entry.start][:2]
        if marker in ("- ", "* ", "+ ") and "".join(page.shown[entry.end : entry.end + 1]).startswith(marker):
            missed.add(entry.end)
    return sorted(line for line in missed & loose if not is_aside(page.shown[line]))


def _find_nested_lines(candidates: Candidates, entries: list[LedgerEntry], covered: set[int]) -> list[int]:
    """The headings inside entries that look like entries, if they are too many to be a few afterthoughts."""
    page = candidates.page
    if entries[0].title_line.has_decision_id and len(entries) > 1:
        return []
    inside = covered - {entry.start for entry in entries}
    nested = {inner.start for family in candidates.sections for inner in family.entries}
    if not any("decision" in entry.style.read_fields(page, entry) for entry in entries):
        statements = (heading for heading in page.headings if heading.title.count(" ") > 2)
        nested.update(heading.line for heading in statements if not labels.guess_field(heading.title))
    if len(nested & inside) < max(len(entries), 2):
        return []
    return sorted(nested & inside)


def _is_unlike_entries(page: Page, entries: list[LedgerEntry], heading: int) -> bool:
    """Whether a section has no label, where nearly all entries have an id and labels."""
    following = next(entry.start for entry in entries if entry.start > heading)
    body = page.shown[heading + 1 : following]
    if labels.read_fields(body, body):
        return False
    labelled = [entry for entry in entries[-20:] if entry.title_line.id and entry.style.read_fields(page, entry)]
    return len(labelled) * 3 >= len(entries[-20:]) * 2


def _has_reason(page: Page, row: LedgerEntry) -> bool:
    return "context" in row.style.read_fields(page, row)


def _is_row(page: Page, line: int) -> bool:
    return "".join(page.shown[line : line + 1]).startswith("|")


def _list_lines(page: Page, lines: list[int]) -> str:
    return text.join_first([f'{line + 1} "{text.shorten(page.shown[line].lstrip("#|- "), 40)}"' for line in lines])
