"""Entries as the rows of a table that has a column of ids or of dates, or columns for a decision and its reason."""

import re
from collections import defaultdict
from typing import NamedTuple

from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.records.ledger.styles import ids, labels
from sessionloop.records.ledger.styles.new_entry import NewEntry, repeat_title
from sessionloop.records.ledger.styles.page import Page
from sessionloop.records.ledger.styles.style import Family, LedgerEntry, StyleKind
from sessionloop.records.ledger.styles.title_line import NUMBER_SLOT, TitleLine
from sessionloop.records.ledger.styles.title_parser import parse_title_line

KIND = StyleKind.TABLE

# How the name of the title's column may start, the likeliest first.
_TITLE_NAMES = (
    "title|标题|decision|summary|topic|what|titel|título|entscheidung|decisión|decisão|décision|决策|决定"
)
# For an empty table: the name of its first column, and the id that comes before its first entry's.
_ID_BEFORE_THE_FIRST = {"id": "AD-000", "adr": "ADR-000", "#": "0", "no.": "0"}
_ROW_WITHOUT_ID = TitleLine("", pattern="")


class Rows(NamedTuple):
    """`columns` names the field in each column: `id`, a key of `labels.NAMES`, or nothing if it is unknown."""

    columns: tuple[str, ...]
    needs_blank_line: bool = False

    def read_fields(self, page: Page, entry: LedgerEntry) -> dict[str, str]:
        fields: dict[str, str] = {}
        for column, cell in zip(self.columns, markdown.parse_cells(page.lines[entry.start]), strict=False):
            fields[column], *more_lines = cell.split("<br>")
            fields |= labels.read_fields(more_lines, more_lines)
        return {field: value for field, value in fields.items() if value}

    def render(self, page: Page, model: LedgerEntry, new: NewEntry) -> list[str]:
        cells = {
            "id": model.title_line.pattern.replace(NUMBER_SLOT, new.number),
            "date": new.spell_date(model.title_line),
            "status": new.decision.status_text or self._spell_accepted(page.lines[model.start]),
            "title": escaping.escape_line(new.decision.title).replace("<br>", "<br/>"),
        }
        if "decision" in self.columns:
            new = new._replace(decision=repeat_title(new.decision))
        # A part with no column of its own becomes a labelled line in the context's cell, or else in the title's.
        shared_column = "title"
        if "context" in self.columns:
            shared_column = "context"
        labelled_lines = ""
        for part in new.list_parts(with_date="date" not in self.columns, with_status=False):
            # In a cell, `<br>` is where we start a new label.
            value = part.one_line_value.replace("<br>", "<br/>")
            if part.field in self.columns:
                cells[part.field] = value
            else:
                labelled_lines += f"<br>{part.label}: {value}"
        cells[shared_column] = cells.get(shared_column, "") + labelled_lines
        row = [cells.get(column, "").replace("|", "\\|") for column in self.columns]
        return [f"| {' | '.join(row)} |"]

    def split_row(self, row: str) -> dict[str, str]:
        return dict(zip(self.columns, markdown.parse_cells(row), strict=False))

    def _spell_accepted(self, model_row: str) -> str:
        if self.split_row(model_row).get("status", "").islower():
            return "accepted"
        return "Accepted"


class _Table(NamedTuple):
    """`start` is the line of the first row under the header's rule, and `end` the line after the last row."""

    header: str
    rows: list[str]
    start: int
    end: int


def find_families(page: Page, *, only_decision_ids: bool) -> list[Family]:
    """Tables belong together if they have the same columns, or if one carries on the other's count."""
    families: list[Family] = []
    for entries in _group_by_columns(page):
        if families and _is_continuation(families[-1].entries[-1], entries[0]):
            families[-1].entries.extend(entries)
        else:
            start = entries[0].start
            families.append(Family(entries, header=tuple(page.shown[start - 2 : start])))
    return families


def find_template(page: Page) -> LedgerEntry | None:
    """A table for decisions that has no rows yet."""
    for table in _find_tables(page):
        if not _is_empty(table) or not re.search(_TITLE_NAMES, table.header, re.IGNORECASE):
            continue
        names = _read_column_names(table)
        id = _ID_BEFORE_THE_FIRST.get(names[0], "")
        if style := _detect_columns(names, [id]):
            return LedgerEntry(table.end - 1, table.end, _parse_id_cell(id) or _ROW_WITHOUT_ID, style)
    return None


def _find_tables(page: Page) -> list[_Table]:
    tables = []
    number = 1
    while number < len(page.shown):
        if markdown.is_table_rule(page.shown[number]):
            rule = number
            while number < len(page.shown) and "|" in page.shown[number]:
                number += 1
            tables.append(_Table(page.shown[rule - 1], page.shown[rule + 1 : number], rule + 1, number))
        number += 1
    return tables


def _is_empty(table: _Table) -> bool:
    """Whether a table has no text below its header, or only an example row."""
    if len(table.rows) == 1 and "yyyy-mm-dd" in table.rows[0].lower():
        return True
    return not re.search(r"\w", "".join(table.rows))


def _group_by_columns(page: Page) -> list[list[LedgerEntry]]:
    groups: dict[Rows, list[LedgerEntry]] = defaultdict(list)
    for table in _find_tables(page):
        if not table.rows:
            continue
        style = _detect_columns(_read_column_names(table), markdown.parse_cells(table.rows[0]))
        if not style:
            continue
        for number, row in enumerate(table.rows, table.start):
            if title_line := _read_title_line(style.split_row(row)):
                groups[style].append(LedgerEntry(number, number + 1, title_line, style))
    return [entries for entries in map(ids.drop_false_ids, groups.values()) if entries]


def _is_continuation(last: LedgerEntry, following: LedgerEntry) -> bool:
    line = following.title_line
    if not line.id or following.start <= last.start:
        return False
    return ids.parse_number(last.title_line.id, line.prefix) == int(line.number) - 1


def _read_column_names(table: _Table) -> list[str]:
    return [markdown.strip_markup(cell).lower() for cell in markdown.parse_cells(table.header)]


def _detect_columns(names: list[str], first_row: list[str]) -> Rows | None:
    """None unless the table has titles, and ids or dates, or else a decision and a reason."""
    columns = [_identify_column(name) for name in names]
    # An id or a date in one of the first two cells says more about its column than the header does.
    for place, cell in enumerate(first_row[: min(2, len(names))]):
        parsed = parse_title_line(markdown.strip_markup(cell))
        if parsed and not parsed.title:
            columns[place] = _identify_cell(parsed, columns)
    title_place = _choose_title_place(names, columns)
    if title_place is None or not ({"id", "date"} & set(columns) or {"decision", "context"} <= set(columns)):
        return None
    columns[title_place] = "title"
    # Of two columns for one field, the first counts.
    for place, column in enumerate(columns):
        if column in columns[:place]:
            columns[place] = ""
    return Rows(tuple(columns))


def _identify_column(name: str) -> str:
    """The field that a column's name stands for. The title's column is left open, to be chosen last."""
    field = labels.guess_field(name)
    if field == "title":
        return ""
    return field


def _identify_cell(parsed: TitleLine, columns: list[str]) -> str:
    if parsed.id and "id" not in columns:
        return "id"
    if parsed.date:
        return "date"
    return ""


def _choose_title_place(names: list[str], columns: list[str]) -> int | None:
    """Among the columns with no other use, the one whose name fits best, or else the first."""
    free_places = [place for place, column in enumerate(columns) if column in ("", "decision")]
    for title_name in _TITLE_NAMES.split("|"):
        for place in free_places:
            if names[place].startswith(title_name):
                return place
    return min(free_places, default=None)


def _read_title_line(cells: dict[str, str]) -> TitleLine | None:
    """None unless the row has a title, and an id or a date if its table has those."""
    title = cells.get("title", "").partition("<br>")[0]
    day = ""
    if match := re.search(dates.PATTERN, cells.get("date", "")):
        day = match[0]
    title_line = None
    if "id" in cells:
        title_line = _parse_id_cell(cells["id"])
    elif day or "date" not in cells:
        title_line = _ROW_WITHOUT_ID
    if not title_line or not title:
        return None
    return title_line._replace(title=title, date=day)


def _parse_id_cell(cell: str) -> TitleLine | None:
    """A row's pattern is that of its id alone, since the date and the title have their own cells."""
    parsed = parse_title_line(markdown.strip_markup(cell))
    if not parsed:
        return None
    if not parsed.id:
        return _ROW_WITHOUT_ID
    return parsed._replace(pattern=parsed.prefix + NUMBER_SLOT)
