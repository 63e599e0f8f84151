"""The ways a single file lays out its entries: under headings, as list items or lines, or as table rows."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from sessionloop import dates, markdown
from sessionloop.model.decision import Decision
from sessionloop.records.ledger import fields, first_line
from sessionloop.records.ledger.first_line import FirstLine

_PLACEHOLDER = re.compile(
    r"(?i)\W*(?:(?:short |decision |entry )?(?:title|template)(?: goes here)?|<[^<>]*title[^<>]*>)\W*$"
)
_TITLE_COLUMNS = "title|decision|summary|topic|what|titel|título|entscheidung|decisión|decisão|décision|决策|决定"
Fill = Callable[[FirstLine, str], str]


class Entry(NamedTuple):
    """Lines `start` up to `end`, without the blank lines, rules and comments that follow them."""

    start: int
    end: int
    first: FirstLine
    style: "Style"


class Page(NamedTuple):
    lines: list[str]
    shown: list[str]


class Style(Protocol):
    @property
    def spaced(self) -> bool:
        """Whether entries need a blank line between them."""

    def fields(self, page: Page, entry: Entry) -> dict[str, str]: ...

    def render(self, page: Page, model: Entry, decision: Decision, fill: Fill) -> list[str]:
        """The lines of a new entry like `model`. `fill` puts the new id and date into a pattern."""


def _content_end(page: Page, start: int, end: int) -> int:
    while end > start + 1:
        line = page.lines[end - 1].strip()
        if line.endswith("-->") and not page.shown[end - 1]:
            end = next((n for n in range(end - 1, start, -1) if "<!--" in page.lines[n]), end - 1)
        elif not line.strip("-*_ "):
            end -= 1
        else:
            break
    return end


def _implied(style: Style, page: Page, model: Entry, decision: Decision) -> list[tuple[str, str, str]]:
    """The new entry's fields, after a status and a date where this style calls for them."""
    status = [("status", "Status", "Accepted")] if "status" in style.fields(page, model) else []
    day = [] if model.first.date else [("date", "Date", decision.date or "")]
    return [*day, *status, *fields.values(decision)]


class Headings(NamedTuple):
    level: int
    spaced: bool = True

    def fields(self, page: Page, entry: Entry) -> dict[str, str]:
        body = slice(entry.start + 1, entry.end)
        return fields.labelled(page.shown[body], page.lines[body])

    def render(self, page: Page, model: Entry, decision: Decision, fill: Fill) -> list[str]:
        before, after = fields.form_of(page.shown[model.start + 1 : model.end])
        lines = [f"{'#' * self.level} {fill(model.first, markdown.inline(decision.title))}", ""]
        for field, label, value in _implied(self, page, model, decision):
            if re.match("[-*+] ", before):
                lines.append(f"{before}{label}{after} {fields.flat(field, value)}")
            else:
                gap = "\n\n" if field == "rejected" else " "
                lines += [*f"{before}{label}{after}{gap}{value}".split("\n"), ""]
        return lines if lines[-1] else lines[:-1]


class Items(NamedTuple):
    """List items, or plain lines where `marker` is empty."""

    marker: str
    spaced: bool = False

    def fields(self, page: Page, entry: Entry) -> dict[str, str]:
        return Headings(0).fields(page, entry)

    def render(self, page: Page, model: Entry, decision: Decision, fill: Fill) -> list[str]:
        line = self.marker + fill(model.first, markdown.inline(decision.title))
        marker = re.match(markdown.BULLET, line)
        indent = " " * (marker.end() if marker else 2)
        parts = _implied(self, page, model, decision)
        return [line, *(f"{indent}- {label}: {fields.flat(field, value)}" for field, label, value in parts)]


class Rows(NamedTuple):
    """A table. `columns` names the field of each: `key` for the id, `title`, or one of the labels."""

    columns: tuple[str, ...]
    spaced: bool = False

    def fields(self, page: Page, entry: Entry) -> dict[str, str]:
        found: dict[str, str] = {}
        for column, cell in zip(self.columns, markdown.cells(page.lines[entry.start]), strict=False):
            found[column], *more = cell.split("<br>")
            found |= fields.labelled(more, more)
        return {field: value for field, value in found.items() if value}

    def render(self, page: Page, model: Entry, decision: Decision, fill: Fill) -> list[str]:
        old = dict(zip(self.columns, markdown.cells(page.lines[model.start]), strict=False))
        parts = {field: (label, fields.flat(field, value)) for field, label, value in fields.values(decision)}
        if "date" not in self.columns:
            parts = {"date": ("Date", decision.date or ""), **parts}
        cells = {column: parts.pop(column)[1] for column in self.columns if column in parts}
        cells["key"] = fill(model.first, "")
        cells["date"] = cells.get("date") or fill(model.first._replace(pattern="\1"), "")
        cells["status"] = "accepted" if old.get("status", "").islower() else "Accepted"
        cells["title"] = markdown.inline(decision.title).replace("<br>", "<br/>")
        spare = "context" if "context" in self.columns else "title"
        cells[spare] = "<br>".join([cells.get(spare, ""), *(f"{k}: {v}" for k, v in parts.values())])
        return ["| " + " | ".join(cells.get(column, "").replace("|", "\\|") for column in self.columns) + " |"]


def heading_entries(page: Page, marks: Sequence[markdown.Heading]) -> dict[int, list[Entry]]:
    """By level, the headings that carry an id or a date, or else stand over a Decision label."""
    families: dict[int, list[Entry]] = defaultdict(list)
    ends = [len(page.lines)] * 7
    for heading in reversed(marks):
        end = ends[heading.level]
        ends[heading.level :] = [heading.line] * (7 - heading.level)
        first = first_line.parse(heading.title) or _plain(page, heading, end)
        is_title = heading is marks[0] and heading.level == 1 and not (first and first.names_a_decision)
        if first and not is_title:
            entry = Entry(heading.line, _content_end(page, heading.line, end), first, Headings(heading.level))
            if not _is_template(page, entry):
                families[heading.level].append(entry)
    return {level: entries[::-1] for level, entries in families.items()}


def _is_template(page: Page, entry: Entry) -> bool:
    return bool(_PLACEHOLDER.match(entry.first.title)) and "author" not in entry.style.fields(page, entry)


def _plain(page: Page, heading: markdown.Heading, end: int) -> FirstLine | None:
    if named := re.match(r"(?i)(decision ?[:—–-] +)(.+)", heading.title):
        return FirstLine(named[2], named[1] + "\2")
    body = page.shown[heading.line + 1 : end]
    own = body[: next((number for number, line in enumerate(body) if line.startswith("#")), None)]
    found = fields.labelled(own, own).keys()
    is_entry = "decision" in found or "author" in found or {"context", "date"} <= found
    return FirstLine(heading.title, "\2") if is_entry and heading.title.lower() not in fields.FIELD_OF else None


def item_entries(page: Page) -> list[list[Entry]]:
    """Families of list items and plain lines that start with an id or a date."""
    families: dict[tuple[bool, str], list[Entry]] = defaultdict(list)
    for number, line in enumerate(page.shown):
        if not line or line[0] in " \t|>" or re.match("#+ ", line):
            continue
        bullet = re.match(r"[-*+] +", line)
        marker = bullet[0] if bullet else ""
        first = first_line.parse(line[len(marker) :])
        if first and first.title and first.pattern[0] != "\2" and _reads_as_entry(first, marker):
            kind = "named" if first.prefix else "numbered" if first.id else "dated"
            entry = Entry(number, _item_end(page, number, marker), first, Items(marker))
            families[bool(marker), kind].append(entry)
    return list(families.values())


def _reads_as_entry(first: FirstLine, marker: str) -> bool:
    """A sentence can start with a number or name an id too; an entry sets it off with punctuation."""
    head = first.pattern.partition("\2")[0]
    if first.id is None:
        return not re.search(r"[^\W\d]", head)
    return not head.endswith("\0 ") or (bool(marker) and first.names_a_decision)


def _item_end(page: Page, start: int, marker: str) -> int:
    end = start + 1
    for number in range(start + 1, len(page.lines)):
        line = page.lines[number]
        if line.strip():
            follows = number == end and line[0] not in "#|<" and line.strip("-*_ ")
            sibling = first_line.parse(line) or (marker and re.match(markdown.BULLET, line))
            if line[0] not in " \t" and (not follows or sibling):
                break
            end = number + 1
    return end


def row_entries(page: Page) -> list[list[Entry]]:
    """Families of table rows, one for each set of columns."""
    families: dict[Rows, list[Entry]] = defaultdict(list)
    for rule, line in enumerate(page.shown):
        if rule and markdown.is_table_rule(line):
            end = next((n for n in range(rule, len(page.shown)) if "|" not in page.shown[n]), len(page.shown))
            rows = [markdown.cells(row) for row in page.shown[rule + 1 : end]]
            style = _columns(markdown.cells(page.shown[rule - 1]), rows[0] if rows else [])
            for number, row in enumerate(rows, rule + 1):
                if style and (first := _row(dict(zip(style.columns, row, strict=False)))):
                    families[style].append(Entry(number, number + 1, first, style))
    return list(families.values())


def _columns(header: list[str], sample: list[str]) -> Rows | None:
    names = [markdown.bare(name).lower() for name in header]
    columns = [fields.FIELD_OF.get(name, "") for name in names]
    for place, cell in enumerate(sample[: min(2, len(names))]):
        first = first_line.parse(markdown.bare(cell))
        if first and not first.title:
            columns[place] = "key" if first.id and "key" not in columns else "date" if first.date else ""
    titled = [p for word in _TITLE_COLUMNS.split("|") for p, name in enumerate(names) if name.startswith(word)]
    free = [place for place in (*titled, *range(len(names))) if columns[place] in ("", "decision")]
    if not free or not {"key", "date"} & set(columns):
        return None
    columns[free[0]] = "title"
    return Rows(tuple(name if name not in columns[:place] else "" for place, name in enumerate(columns)))


def _row(cells: dict[str, str]) -> FirstLine | None:
    day = re.search(dates.PATTERN, cells.get("date", ""))
    title = cells.get("title", "").split("<br>")[0]
    first = first_line.parse(markdown.bare(cells["key"])) if "key" in cells else day and FirstLine("", "")
    if not first or not title:
        return None
    pattern = f"{first.prefix}\0" if first.id else ""
    return first._replace(title=title, pattern=pattern, date=day[0] if day else "")


def detect(page: Page) -> list[Entry]:
    """The entries of the file, in its order; empty if no style can be told."""
    levels = heading_entries(page, markdown.headings(page.shown))
    marked = {level: [e for e in found if e.first.id or e.first.date] for level, found in levels.items()}
    named = {level: sum(entry.first.names_a_decision for entry in found) for level, found in marked.items()}
    if any(named.values()):
        # The shallowest level wins over sub-entries like D1.1, unless it has next to none.
        return marked[min(level for level, count in named.items() if count * 4 >= max(named.values()))]
    several = [level for level, found in marked.items() if len(found) > 1]
    headed = marked[min(several)] if several else max(marked.values(), key=len, default=[])
    others = sorted([*row_entries(page), *item_entries(page)], key=len, reverse=True)
    for family in others:
        if family[0].first.names_a_decision and len(family) >= len(headed) and not _ours(page, headed):
            return family
    plain = max(levels.values(), key=len, default=[])
    if headed or plain:
        return plain if len(plain) > 2 * len(headed) else headed
    return next((family for family in others if _stands_alone(family)), [])


def _ours(page: Page, entries: list[Entry]) -> bool:
    return any("author" in entry.style.fields(page, entry) for entry in entries)


def _stands_alone(family: list[Entry]) -> bool:
    """A numbered list is a ledger only if it counts through once; lists that restart are something else."""
    ids = [entry.first.id for entry in family if entry.first.id]
    return len(set(ids)) * 1.2 >= len(ids)
