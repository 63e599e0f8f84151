"""Choosing the ledger among everything in a single file that looks like a run of entries.

Each style in `styles/` offers its families of entries. `detect_entries` then asks a few questions in order.
"""

import re
from bisect import bisect_left
from functools import cached_property

from sessionloop.base.formats import markdown
from sessionloop.records.ledger.styles import labels
from sessionloop.records.ledger.styles.outline import ABOUT_DECISIONS, Outline, is_aside
from sessionloop.records.ledger.styles.page import Page
from sessionloop.records.ledger.styles.style import Family, LedgerEntry, StyleKind, is_ours, load_styles
from sessionloop.records.ledger.styles.variants.headings import find_topics

_FEWEST_UNMARKED = 3

_NAME_OF_A_PERIOD = r"(?i)\W*(?:(?:phase|milestone|sprint|stage|week|day|session|round|iteration) ?|[MPv])\d"


class Candidates:
    """The families of entries in one page. Each list is worked out only if it is needed."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def sections(self) -> list[Family]:
        return _drop_asides(self.page, self._find_families(StyleKind.SECTIONS))

    @cached_property
    def tables(self) -> list[Family]:
        return self._find_families(StyleKind.TABLE)

    @cached_property
    def marked_sections(self) -> list[Family]:
        """The families of sections, with only the entries that have an id or a date."""
        return [family._replace(entries=list(filter(_is_marked, family.entries))) for family in self.sections]

    @cached_property
    def best_marked_sections(self) -> list[LedgerEntry]:
        """The entries of the shallowest level that has several, or else any single one."""
        with_several = [family for family in self.marked_sections if len(family.entries) > 1]
        if with_several:
            return _choose_shallowest(with_several)
        return _choose_longest(self.marked_sections)

    @cached_property
    def tables_and_lists(self) -> list[Family]:
        """Longest first."""
        if not self.best_marked_sections:
            return self.marked_runs
        # Only a list with decision ids can beat sections that have ids or dates, unless those only group it.
        lists = self._find_families(StyleKind.LIST, only_decision_ids=True)
        return sorted(self.tables + lists, key=lambda family: len(family.entries), reverse=True)

    @cached_property
    def marked_runs(self) -> list[Family]:
        """All tables and lists with ids or dates, longest first."""
        families = self.tables + self._find_families(StyleKind.LIST)
        return sorted(families, key=lambda family: len(family.entries), reverse=True)

    @cached_property
    def points(self) -> list[LedgerEntry]:
        """The run without ids or dates that holds the most text."""
        runs = [family.entries for family in self._find_families(StyleKind.UNMARKED)]
        return max(runs, key=lambda entries: _count_text_lines(self.page, entries), default=[])

    def _find_families(self, kind: StyleKind, *, only_decision_ids: bool = False) -> list[Family]:
        families = []
        for style in load_styles():
            if style.KIND is kind:
                families += style.find_families(self.page, only_decision_ids=only_decision_ids)
        return families


def detect_entries(candidates: Candidates) -> list[LedgerEntry]:
    """The entries of the file, in its order. Empty if no style can be told."""
    for choose in (
        _choose_sections_with_decision_ids,
        _choose_table_or_list_with_decision_ids,
        _choose_grouped_entries,
        _choose_other_sections,
        _choose_other_table_or_list,
        _choose_unmarked_entries,
    ):
        if entries := choose(candidates):
            return entries
    return []


def detect_template(page: Page) -> LedgerEntry | None:
    """In a file with no entries, a model for the first one, such as an empty table or an example heading."""
    for style in load_styles():
        if template := style.find_template(page):
            return template
    return None


def _find_asides(page: Page) -> set[markdown.Heading]:
    return {heading for heading in page.headings[1:] if is_aside(heading.title)}


def _drop_asides(page: Page, families: list[Family]) -> list[Family]:
    """Where one part is headed as the decisions, the sections under "Open questions" or the like are none."""
    asides = _find_asides(page)
    if not asides:
        return families
    outline = Outline(page)
    kept = []
    announced_count = 0
    for family in families:
        entries = []
        for entry in family.entries:
            path = [above for above in outline.list_above(entry.start) if above != page.headings[0]]
            if asides.isdisjoint(path):
                entries.append(entry)
                announced_count += any(re.search(ABOUT_DECISIONS, above.title) for above in path)
            elif entry.title_line.has_decision_id or entry.title_line.date or _has_own_author(page, entry):
                return families
        if entries:
            kept.append(family._replace(entries=entries))
    if announced_count < 2:
        return families
    return kept


def _choose_sections_with_decision_ids(candidates: Candidates) -> list[LedgerEntry]:
    """Headings like `## ADR-7` are the surest sign of a ledger."""
    level = _choose_level_with_decision_ids(candidates.marked_sections)
    sections = [entry for entry in level if not _has_bare_number(entry)]
    if not sections:
        return []
    # A table is only an index of the sections, unless they spell out just a few of its rows.
    rows = _choose_longest([table for table in candidates.tables if _has_decision_ids(table)])
    if len(rows) > 2 * len(sections) and not _has_entry_of_ours(candidates.page, sections):
        return rows
    return sections


def _choose_table_or_list_with_decision_ids(candidates: Candidates) -> list[LedgerEntry]:
    """Rows or items like `D-7` beat numbered or dated headings, which then only group them."""
    sections = candidates.best_marked_sections
    entries = _choose_longest([family for family in candidates.tables_and_lists if _has_decision_ids(family)])
    if not entries or len(entries) < len(sections) or _has_entry_of_ours(candidates.page, sections):
        return []
    return entries


def _choose_grouped_entries(candidates: Candidates) -> list[LedgerEntry]:
    """Numbered or dated headings that hold little but a run of entries only group them."""
    page = candidates.page
    sections = candidates.best_marked_sections
    if not sections or _has_entry_of_ours(page, sections):
        return []
    runs = [family.entries for family in candidates.sections]
    is_by_period = _are_periods(page, sections)
    # Any entry may have numbered steps or a list of reasons.
    runs += [run.entries for run in candidates.marked_runs if _is_run_of_entries(run, is_by_period=is_by_period)]
    if is_by_period:
        runs.append(candidates.points)
    return next((run for run in runs if _are_groups_of(page, sections, run)), [])


def _is_run_of_entries(family: Family, *, is_by_period: bool) -> bool:
    if family.entries[0].title_line.date:
        return True
    return is_by_period and not _has_repeated_ids(family)


def _choose_unmarked_entries(candidates: Candidates) -> list[LedgerEntry]:
    """Bold points, or else headings that read as statements, or else plain points, if they are most of the text."""
    page = candidates.page
    points = candidates.points
    runs = [find_topics(page), points]
    if sum(not point.title_line.is_plain for point in points) * 3 > len(points) * 2:
        runs.reverse()
    line_count = page.text_line_count - _count_lines_of_asides(page)
    for run in runs:
        if len(run) >= _FEWEST_UNMARKED and _count_text_lines(page, run) * 5 >= line_count * 3:
            return run
    return []


def _count_lines_of_asides(page: Page) -> int:
    asides = _find_asides(page)
    if not asides:
        return 0
    outline = Outline(page)
    return sum(
        1 for number, line in enumerate(page.shown) if line.strip() and asides & set(outline.list_above(number))
    )


def _choose_other_sections(candidates: Candidates) -> list[LedgerEntry]:
    """Numbered or dated headings win, unless a level with plain ones is far larger or is grouped under them."""
    marked = candidates.best_marked_sections
    levels = [family.entries for family in candidates.sections]
    largest = max(levels, key=lambda entries: (len(entries), _has_group_date(entries)), default=[])
    if largest and not marked and _are_few_among_topics(candidates.page, largest):
        return []
    if len(largest) > 2 * len(marked) or all(entry.group_date for entry in largest):
        return largest
    return marked


def _are_few_among_topics(page: Page, labelled: list[LedgerEntry]) -> bool:
    """Labels under a few plain headings, such as a new entry's, do not make those the only entries."""
    starts = {topic.start for topic in find_topics(page)}
    others = starts - {entry.start for entry in labelled}
    theirs = [entry for entry in labelled if not is_ours(page, entry)]
    return len(starts) == len(others) + len(labelled) and len(others) > max(len(theirs) // 2, 1)


def _choose_other_table_or_list(candidates: Candidates) -> list[LedgerEntry]:
    """The longest numbered or dated table or list that is no mere aside in a document about something else."""
    for family in candidates.tables_and_lists:
        if _has_repeated_ids(family):
            continue
        if _is_main_content(candidates.page, family) or _is_introduced_as_decisions(candidates.page, family):
            return family.entries
    return []


def _choose_level_with_decision_ids(levels: list[Family]) -> list[LedgerEntry]:
    """The shallowest level wins over sub-entries like D1.1, unless it has under a quarter as many such ids."""
    counts = [sum(entry.title_line.has_decision_id for entry in level.entries) for level in levels]
    if not any(counts):
        return []
    well_filled = [level for level, count in zip(levels, counts, strict=True) if count * 4 >= max(counts)]
    return _choose_shallowest(well_filled)


def _choose_shallowest(families: list[Family]) -> list[LedgerEntry]:
    return min(families, key=lambda family: family.depth).entries


def _choose_longest(families: list[Family]) -> list[LedgerEntry]:
    return max((family.entries for family in families), key=len, default=[])


def _is_marked(entry: LedgerEntry) -> bool:
    return bool(entry.title_line.id or entry.title_line.date)


def _has_bare_number(entry: LedgerEntry) -> bool:
    """Beside `## D-7`, a heading like `## 1. Scope` is a part of the preface."""
    return bool(entry.title_line.id) and not entry.title_line.prefix


def _has_decision_ids(family: Family) -> bool:
    return family.entries[0].title_line.has_decision_id


def _has_group_date(entries: list[LedgerEntry]) -> bool:
    return any(entry.group_date for entry in entries)


def _has_entry_of_ours(page: Page, entries: list[LedgerEntry]) -> bool:
    """Once `decide` has added to some entries, they must stay the ledger."""
    return any(_has_own_author(page, entry) for entry in entries)


def _has_repeated_ids(family: Family) -> bool:
    """Several lists that each count from 1 are not one ledger."""
    ids = [entry.title_line.id for entry in family.entries if entry.title_line.id]
    return len(ids) > len(set(ids)) * 1.2


def _is_main_content(page: Page, family: Family) -> bool:
    """Whether the entries are a third of the text, or the document has no sections for anything else."""
    line_count = sum(entry.end - entry.start for entry in family.entries)
    return line_count * 3 >= page.text_line_count or len(page.headings) <= 1


def _is_introduced_as_decisions(page: Page, family: Family) -> bool:
    # The first heading is the title of the whole document, so it says nothing about this part.
    titles_above = [heading.title for heading in page.headings[1:] if heading.line < family.entries[0].start]
    return any(re.search(ABOUT_DECISIONS, line) for line in [*titles_above[-1:], *family.header])


def _are_groups_of(page: Page, sections: list[LedgerEntry], inner: list[LedgerEntry]) -> bool:
    """Whether most of the sections hold little but inner entries, and have no labels of a decision themselves."""
    if not sections or len(inner) <= len(sections):
        return False
    starts = [entry.start for entry in inner]
    group_count = 0
    for section in sections:
        held = inner[bisect_left(starts, section.start + 1) : bisect_left(starts, section.end)]
        if held and _fills(page, section, held) and not _has_own_labels(page, section, held):
            group_count += 1
    return group_count * 3 >= len(sections) * 2


def _are_periods(page: Page, sections: list[LedgerEntry]) -> bool:
    """Whether most of the headings name a day or a phase, and so say nothing that was decided."""
    periods = [
        section
        for section in sections
        if not section.title_line.has_decision_id
        if section.title_line.has_only_remark or re.match(_NAME_OF_A_PERIOD, page.shown[section.start].lstrip("# "))
    ]
    return len(periods) * 3 >= len(sections) * 2


def _has_own_author(page: Page, section: LedgerEntry) -> bool:
    """Whether `decide` seems to have written the section itself, and not only an entry inside it."""
    own = []
    for line in page.shown[section.start + 1 : section.end]:
        if line.startswith("#") and not labels.identify_field(line):
            break
        if not line.startswith(" "):
            own.append(line)
    return "author" in labels.read_fields(own, own)


def _count_text_lines(page: Page, entries: list[LedgerEntry]) -> int:
    return sum(1 for entry in entries for line in page.shown[entry.start : entry.end] if line.strip())


def _fills(page: Page, section: LedgerEntry, held: list[LedgerEntry]) -> bool:
    return _count_text_lines(page, held) * 2 >= _count_text_lines(page, [section])


def _has_own_labels(page: Page, section: LedgerEntry, held: list[LedgerEntry]) -> bool:
    own = page.shown[section.start + 1 : held[0].start]
    if labels.read_fields(own, own).keys() & {"decision", "context", "status"}:
        return True
    short = [entry for entry in held if entry.title_line.title.count(" ") < 2]
    return any(labels.guess_field(entry.title_line.title) and not is_ours(page, entry) for entry in short)
