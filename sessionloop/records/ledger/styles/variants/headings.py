"""Entries under headings: `## ADR-001: Use tabs`, `### 2026-01-02 — Use tabs`, or a plain title over labels."""

import re
from collections import defaultdict
from typing import NamedTuple

from sessionloop.base.formats import markdown
from sessionloop.records.ledger.styles import ids, labels
from sessionloop.records.ledger.styles.body import Mark
from sessionloop.records.ledger.styles.new_body import render_body
from sessionloop.records.ledger.styles.new_entry import NewEntry, repeat_title
from sessionloop.records.ledger.styles.outline import is_aside
from sessionloop.records.ledger.styles.page import Page, is_filler
from sessionloop.records.ledger.styles.style import (
    Family,
    LedgerEntry,
    StyleKind,
    has_field,
    is_ours,
    read_body_fields,
    read_model_body,
)
from sessionloop.records.ledger.styles.title_line import TITLE_SLOT, TitleLine
from sessionloop.records.ledger.styles.title_parser import parse_title_line

KIND = StyleKind.SECTIONS

_DEEPEST_LEVEL = 6
_FEWEST_TOPICS = 3
_LONGEST_FOOTER = 9
# "Title", "[Short title]", "Template" or "<the title in a few words>".
_PLACEHOLDER_TITLE = re.compile(
    r"(?i)\W*+(?:(?:short |decision |entry )?(?:title|template)(?: goes here)?|[^<>]{0,30}title[^<>]{0,30}>)\W*+$"
)
# The end of ADR-NNN, D-XXX, D-N or D-###.
_PLACEHOLDER_NUMBER = r"(?<![A-Za-z])(?:N{2,4}|X{2,4}|n{3,4}|x{3,4}|(?<=-)N|(?<=-)#{3,4})(?![A-Za-z])"
_PLACEHOLDER_DATE = r"(?i)YYYY-MM-DD"
# "Decision: Use tabs"
_ANNOUNCED_TITLE = r"(?i)(?P<lead>decision ?[:—–-] +)(?P<title>.+)"


class Headings(NamedTuple):
    level: int
    is_underlined: bool = False
    needs_blank_line: bool = True

    def read_fields(self, page: Page, entry: LedgerEntry) -> dict[str, str]:
        return read_body_fields(page, entry)

    def render(self, page: Page, model: LedgerEntry, new: NewEntry) -> list[str]:
        body = read_model_body(page, model)
        if self.is_underlined:
            body = body._replace(slots=[slot for slot in body.slots if slot.mark is not Mark.HEADING])
        decided = body.find_slot("decision")
        if decided and (decided.mark is Mark.HEADING or not is_ours(page, model)):
            new = new._replace(decision=repeat_title(new.decision))
        with_date = not model.title_line.date or bool(body.find_slot("date"))
        fields = self.read_fields(page, model)
        parts = new.list_parts(
            with_date=with_date, with_status="status" in fields, date_like=fields.get("date", "")
        )
        return [*self._render_heading(new.render_title_line(model.title_line)), "", *render_body(body, parts)]

    def _render_heading(self, title_line: str) -> list[str]:
        if not self.is_underlined:
            return [f"{'#' * self.level} {title_line}"]
        width = max(len(title_line), 4)
        if self.level == 1:
            return [title_line, "=" * width]
        return [title_line, "-" * width]


def find_families(page: Page, *, only_decision_ids: bool) -> list[Family]:
    """For each level, the headings that carry an id or a date, or else stand over the labels of a decision."""
    sections_by_level: dict[int, list[LedgerEntry]] = defaultdict(list)
    for heading, section in zip(page.headings, _read_sections(page), strict=True):
        if not _is_document_title(page, heading, section) and not _is_template(page, section):
            sections_by_level[heading.level].append(section)
    heading_texts = {heading.line: heading.title for heading in page.headings}
    families = []
    for level, sections in sections_by_level.items():
        if entries := _select_entries(page, _correct_title_lines(sections, heading_texts)):
            families.append(Family(entries, depth=level))
    return families


def find_topics(page: Page) -> list[LedgerEntry]:
    """Plain headings over prose, where most say what was decided."""
    by_level: dict[int, list[LedgerEntry]] = defaultdict(list)
    for heading, section in zip(page.headings, _read_sections(page), strict=True):
        if not _is_document_title(page, heading, section) and not is_aside(heading.title):
            by_level[heading.level].append(section._replace(title_line=TitleLine(heading.title)))
    sections = max(by_level.values(), key=len, default=[])
    statements = [
        section
        for section in sections
        if (section.title_line.title.count(" ") > 2 and section.end > section.start + 1) or is_ours(page, section)
    ]
    if len(sections) < _FEWEST_TOPICS or len(statements) * 3 < len(sections) * 2:
        return []
    return sections


def find_template(page: Page) -> LedgerEntry | None:
    """A heading like `## ADR-NNN: Title`, even in a fence or a comment. The first entry goes at the file's end."""
    uncommented = [line.removeprefix("<!--").lstrip() for line in page.lines]
    for heading in markdown.find_headings(uncommented):
        example = re.sub(_PLACEHOLDER_DATE, "2026-01-01", heading.title)
        example = re.sub(_PLACEHOLDER_NUMBER, lambda letters: "0" * len(letters[0]), example)
        model = parse_title_line(example)
        if model and (example != heading.title or _PLACEHOLDER_TITLE.match(model.title)):
            # The bracket of "[Title]" belongs to the placeholder.
            model = model._replace(pattern=model.pattern.replace(f"[{TITLE_SLOT}", TITLE_SLOT))
            return LedgerEntry(heading.line, len(page.lines), model, Headings(heading.level))
    return None


def _read_sections(page: Page) -> list[LedgerEntry]:
    """Every heading with the lines under it, as if it were an entry."""
    sections = []
    # For each level, the date of the heading that we are under, if that heading is only a date.
    group_dates = [""] * (_DEEPEST_LEVEL + 1)
    for heading, end in zip(page.headings, _find_section_ends(page), strict=True):
        title_line = parse_title_line(heading.title) or TitleLine(heading.title)
        style = Headings(heading.level, is_underlined="#" not in page.lines[heading.line][:4])
        last_heading_line = heading.line
        if style.is_underlined:
            last_heading_line += 1
        if end == len(page.lines):
            end = _find_footer(page, last_heading_line)
        end = _find_content_end(page, last_heading_line, end)
        sections.append(LedgerEntry(heading.line, end, title_line, style, group_dates[heading.level - 1]))
        group_dates[heading.level :] = [_read_group_date(title_line)] * len(group_dates[heading.level :])
    return sections


def _find_section_ends(page: Page) -> list[int]:
    """For each heading, the line of the next heading that is not below it."""
    ends = [len(page.lines)] * len(page.headings)
    unended: list[int] = []
    for index, heading in enumerate(page.headings):
        while unended and page.headings[unended[-1]].level >= heading.level:
            ends[unended.pop()] = heading.line
        unended.append(index)
    return ends


def _find_footer(page: Page, heading: int) -> int:
    """The rule over a few closing lines such as "*Last updated in May*", or else the end of the page."""
    end = len(page.lines)
    for number in range(end - 1, max(heading + 2, end - _LONGEST_FOOTER), -1):
        line = page.shown[number]
        if line.startswith("#") or (line != page.lines[number] and not line):
            break
        if line.strip() and is_filler(line) and not page.shown[number - 1].strip():
            below = page.shown[number:]
            if not labels.read_fields(below, below).keys() - {"date", "status"}:
                return number
    return end


def _find_content_end(page: Page, start: int, end: int) -> int:
    """Move `end` up past the blank lines, rules and comments that close a section."""
    while end > start + 1:
        line = page.lines[end - 1].strip()
        if line.endswith("-->") and not page.shown[end - 1]:
            end = _find_comment_start(page, start, end - 1)
        elif is_filler(line):
            end -= 1
        else:
            break
    return end


def _find_comment_start(page: Page, section_start: int, last_line: int) -> int:
    for number in range(last_line, section_start, -1):
        if "<!--" in page.lines[number]:
            return number
    return last_line


def _read_group_date(title_line: TitleLine) -> str:
    """The date of a heading like "2026-01-02" or "2026-01-02 (planning)", which groups the entries of a day."""
    if title_line.id or (title_line.title and not title_line.title.startswith("(")):
        return ""
    return title_line.date


def _is_document_title(page: Page, heading: markdown.Heading, section: LedgerEntry) -> bool:
    return heading is page.headings[0] and heading.level == 1 and not section.title_line.has_decision_id


def _is_template(page: Page, section: LedgerEntry) -> bool:
    line = section.title_line
    has_blanks = not line.id and not line.date and re.search("YYYY|NNN|XXX", line.title[:20])
    if has_blanks or _PLACEHOLDER_TITLE.match(line.title):
        # Someone may really have called their decision "Template".
        return not is_ours(page, section)
    return False


def _correct_title_lines(sections: list[LedgerEntry], heading_texts: dict[int, str]) -> list[LedgerEntry]:
    """Read each heading again in the light of the others at its level, which show whether its id is one."""
    sections = ids.split_outline_ids(sections)
    real_ids = ids.find_real_ids(sections)
    corrected = []
    for section in sections:
        heading_text = heading_texts[section.start]
        if section.title_line.id and section.title_line.id not in real_ids:
            without_id = parse_title_line(heading_text, allow_id=False) or TitleLine(heading_text)
            section = section._replace(title_line=without_id)
        if section.title_line.is_plain and (announced := re.match(_ANNOUNCED_TITLE, heading_text)):
            section = section._replace(title_line=TitleLine(announced["title"], announced["lead"] + TITLE_SLOT))
        corrected.append(section)
    return corrected


def _select_entries(page: Page, sections: list[LedgerEntry]) -> list[LedgerEntry]:
    """Among the sections of one level, those that are decisions."""
    entries = [section for section in sections if _is_like_entry(page, section)]
    if len(sections) > 4 and len(entries) * 3 < len(sections):
        # A label or a date on a few headings among many does not make a style.
        return [entry for entry in entries if entry.title_line.has_clear_id or is_ours(page, entry)]
    if len(entries) * 3 > len(sections) * 2 and all(entry.title_line.is_plain for entry in entries):
        starts = {entry.start for entry in entries}
        return [section for section in sections if section.start in starts or has_field(page, section, "status")]
    return entries


def _is_like_entry(page: Page, section: LedgerEntry) -> bool:
    """A plain heading must stand over the labels of one decision, or over exactly one Decision sub-heading."""
    if not section.title_line.is_plain:
        return True
    if labels.identify_field(section.title_line.title):
        return False
    body = page.shown[section.start + 1 : section.end]
    subheadings = markdown.find_headings(body)
    if subheadings:
        body = body[: subheadings[0].line]
    if any(line.startswith("  - Author: ") for line in body):
        # `decide` has added a point here, whose labels are not the heading's.
        body = [line for line in body if not line.startswith(" ")]
    if labels.read_fields(body, body).keys() & {"decision", "author", "context"}:
        return True
    names = [heading.title.lower() for heading in subheadings if heading.level == subheadings[0].level]
    return [labels.FIELD_BY_NAME.get(name) for name in names].count("decision") == 1
