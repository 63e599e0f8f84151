"""Signs that what was read as the entries of a single file is something else, such as a list of things to do."""

import re
from collections.abc import Iterator

from sessionloop.base.core import text
from sessionloop.base.formats import markdown
from sessionloop.records.ledger.styles.outline import ABOUT_DECISIONS, Outline, is_aside
from sessionloop.records.ledger.styles.page import Page
from sessionloop.records.ledger.styles.style import LedgerEntry, is_ours

_CHECKBOX = r"\s*(?:[-*+]|\d+[.)]) +\[[ xX]\]"
_HEADING_OF_TASKS = (
    r"(?i)\b(?:to[- ]?dos?|tasks|backlog|roadmap|checklist|action items|next steps|to (?:make|decide|be \w+))\W*$"
)
_TASK = r"(?i)\W*(?:add|fix|implement|write|update|create|finish|investigate|check|test|decide|set up|todo)\b|.*\?$"
# So many headings over plain points may each be one decision, with the points as its reasons.
_MANY_GROUPS = 5
_SAMPLE_SIZE = 200


def describe_doubts(page: Page, entries: list[LedgerEntry]) -> Iterator[str]:
    """Each sentence lacks only its subject, the file's name."""
    outline = Outline(page)
    foreign = [entry for entry in entries[-_SAMPLE_SIZE:] if not is_ours(page, entry)]
    unsure = [entry for entry in foreign if not _is_sure(page, entry)]
    tasks = [entry for entry in unsure if _is_task(page, outline, entry)]
    if len(tasks) * 2 > len(foreign) or any(_is_under_tasks(outline, entry) for entry in tasks):
        first = text.shorten(tasks[0].title_line.title, 40)
        yield f'has {text.count(len(tasks), "entry", "entries")} that may be things to do, such as "{first}"'
    elif unsure and len(unsure) == len(foreign) and _is_guess(page, outline, unsure):
        yield "has no ids, dates or labels of a decision, so its entries are a guess"
    elif strays := _list_stray_groups(page, outline, unsure, entries):
        yield f"has entries under {text.join_first(strays)} that may be no decisions"


def _is_sure(page: Page, entry: LedgerEntry) -> bool:
    if entry.title_line.has_decision_id:
        return True
    fields = entry.style.read_fields(page, entry)
    # What follows a bold point is read as its reason, whatever it says.
    return "decision" in fields or ("context" in fields and page.shown[entry.start].startswith(("#", "|")))


def _is_task(page: Page, outline: Outline, entry: LedgerEntry) -> bool:
    if _is_under_tasks(outline, entry) or re.match(_CHECKBOX, page.shown[entry.start]):
        return True
    body = [line for line in page.shown[entry.start + 1 : entry.end] if line.strip()]
    if sum(bool(re.match(_CHECKBOX, line)) for line in body) * 2 > len(body):
        return True
    return len(body) < 2 and not entry.title_line.date and bool(re.match(_TASK, entry.title_line.title[:300]))


def _is_under_tasks(outline: Outline, entry: LedgerEntry) -> bool:
    titles = [above.title[:200] for above in outline.list_above(entry.start)[-1:]]
    return any(re.search(_HEADING_OF_TASKS, title) or is_aside(title) for title in titles)


def _is_guess(page: Page, outline: Outline, entries: list[LedgerEntry]) -> bool:
    """Entries with no mark of their own are taken on the word of a heading above them."""
    if any(entry.title_line.date or entry.group_date or entry.title_line.prefix for entry in entries):
        return False
    if any(entry.title_line.id for entry in entries):
        # Numbered sections that hold tables are as likely the chapters of a report.
        has_table = any(markdown.is_table_rule(line) for one in entries for line in page.shown[one.start : one.end])
        return has_table or not re.search(ABOUT_DECISIONS, "\n".join(page.shown))
    points = [
        entry for entry in entries if entry.title_line.is_plain and not page.shown[entry.start].startswith("#")
    ]
    groups = {outline.list_above(point.start)[-1:] for point in points}
    return len(groups) >= _MANY_GROUPS or not all(_is_announced(outline, entry) for entry in entries)


def _is_announced(outline: Outline, entry: LedgerEntry) -> bool:
    return any(re.search(ABOUT_DECISIONS, above.title) for above in outline.list_above(entry.start))


def _list_stray_groups(
    page: Page, outline: Outline, unsure: list[LedgerEntry], entries: list[LedgerEntry]
) -> list[str]:
    """Where one part of a document is headed as its decisions, the other parts with unmarked entries."""
    parts = {above for entry in entries for above in outline.list_above(entry.start) if above != page.headings[0]}
    if not any(re.search(ABOUT_DECISIONS, part.title) for part in parts):
        return []
    strays = []
    for entry in unsure:
        path = [above.title for above in outline.list_above(entry.start) if above in parts]
        if path and entry.title_line.is_plain and not re.search(ABOUT_DECISIONS, " ".join(path)):
            strays.append(f'"{text.shorten(path[0], 40)}"')
    return list(dict.fromkeys(strays))
