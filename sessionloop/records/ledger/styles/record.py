"""Reading one file in a folder of decisions."""

import re
from functools import cached_property

from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.record_names import RecordName, get_stem
from sessionloop.records.ledger.styles import labels
from sessionloop.records.ledger.styles.body import read_unlabelled
from sessionloop.records.ledger.styles.fields import build_decision
from sessionloop.records.ledger.styles.front_matter import Key, read_keys
from sessionloop.records.ledger.styles.markups import choose_markup
from sessionloop.records.ledger.styles.page import Page, read_front_matter
from sessionloop.records.ledger.styles.status_words import BEFORE_FORMER_STATUS
from sessionloop.records.ledger.styles.title_line import NUMBER_SLOT, TITLE_SLOT, TitleLine, name_series
from sessionloop.records.ledger.styles.title_parser import parse_title_line

_TITLE_IN_FRONT_MATTER = r"(?m)^title: *['\"]?(.*?)['\"]?$"
_SET_OFF = rf"-{NUMBER_SLOT}|{NUMBER_SLOT}[*\])]*(?:：|[:.] | [—–·|(-])"


class Record:
    """A file, and the parts of its name. Its text is read only when it is needed."""

    def __init__(self, path: str, file: TextFile, name: RecordName) -> None:
        self.path = path
        self.file = file
        self.name = name
        self.markup = choose_markup(path)

    @cached_property
    def page(self) -> Page:
        return self.markup.make_page(self.file.lines)

    @cached_property
    def front_matter(self) -> list[str]:
        return read_front_matter(self.file.lines)

    @cached_property
    def title_heading(self) -> markdown.Heading | None:
        """The first heading, unless it already starts a section such as Status."""
        headings = self.page.headings
        if not headings or labels.identify_field(headings[0].title):
            return None
        return headings[0]

    @cached_property
    def title_line(self) -> TitleLine:
        if self.title_heading:
            return self._parse_title(self.title_heading.title)
        if named := re.search(_TITLE_IN_FRONT_MATTER, "\n".join(self.front_matter)):
            return self._parse_title(named[1])
        return TitleLine(get_stem(self.path))

    @cached_property
    def sections(self) -> list[markdown.Heading]:
        return [heading for heading in self.page.headings if heading is not self.title_heading]

    @cached_property
    def preamble(self) -> range:
        """The lines between the title and the first section."""
        start = 0
        if self.title_heading:
            start = self.title_heading.line + 1
        return range(start, min((heading.line for heading in self.sections), default=len(self.page.lines)))

    @cached_property
    def keys(self) -> dict[str, Key]:
        return {key.name: key for key in read_keys(self.front_matter)}

    @cached_property
    def body_fields(self) -> dict[str, str]:
        shown = list(self.page.shown)
        if self.title_heading:
            shown[self.title_heading.line] = "#"
        fields = labels.read_fields(shown, _drop_underlines(self.page))
        fields |= _read_table([shown[number] for number in self.preamble])
        start = self.preamble.start
        return read_unlabelled(shown[start:], self.page.lines[start:], fields)

    @cached_property
    def fields(self) -> dict[str, str]:
        """Front matter overrules the body, but what both list adds up."""
        fields = dict(self.body_fields)
        for field, value in labels.read_fields(self.front_matter, self.front_matter).items():
            if field not in labels.LIST_FIELDS:
                fields[field] = value.partition("\n")[0].strip("\"'") if field == "status" else value.strip("\"'")
        for key in self.keys.values():
            if key.field == "status" and key.texts:
                fields["status"] = key.texts[0]
            elif key.field in ("supersedes", "superseded"):
                # A Markdown link is no YAML.
                names = key.texts if key.value is not None else [key.text.strip()]
                listed = [f"- {name}" for name in names if re.search(r"\d|\.\w", name)]
                fields[key.field] = "\n- ".join(filter(None, ["\n".join(listed), fields.get(key.field)]))
        return fields

    @cached_property
    def decision(self) -> Decision:
        status = re.sub(BEFORE_FORMER_STATUS, "", self.fields.get("status", ""))
        decision = build_decision(
            self.fields,
            title=escaping.unescape(self.title_line.title),
            id=self.name.number or get_stem(self.path),
            date=dates.find(self.fields.get("date") or self.name.day.replace("_", "-") or status[:60]),
            path=self.path,
            text=self.file.text,
            shown_text="\n".join(self.page.shown),
        )
        patterns = [pattern for key in self.keys.values() for pattern in key.patterns]
        if patterns:
            decision = decision._replace(affects=tuple(dict.fromkeys([*patterns, *decision.affects])))
        if self.title_line.is_plain and (former := self._match_number(self.title_line.title)):
            decision = decision._replace(former_title=escaping.unescape(former.title) or " ")
        return decision

    def _match_number(self, heading: str) -> TitleLine | None:
        """The heading taken apart, if it has the number of the file's name near its start."""
        parsed = parse_title_line(heading) if self.name.number else None
        return parsed if parsed and parsed.number and int(parsed.number) == int(self.name.number) else None

    def _parse_title(self, heading: str) -> TitleLine:
        """A heading may repeat the id in the file's name. Any other number belongs to the title."""
        if not self.name.number:
            dated = parse_title_line(heading) if self.name.day else None
            return dated if dated and dated.date and dated.title and not dated.id else TitleLine(heading)
        if parsed := self._match_number(heading):
            # In "Keep 1 queue", the number is the file's by chance.
            is_id = parsed.has_decision_id or parsed.series in ("", name_series(self.name.prefix))
            is_padded = parsed.number.startswith("0") and not parsed.title[:1].islower()
            if is_id or is_padded or (parsed.title and re.search(_SET_OFF, parsed.pattern)):
                return parsed
            return TitleLine(heading)
        # The whole of a long prefix, or "Architecture Decision Record 007:".
        long_id = re.match(rf"(\D{{1,40}})(0*{int(self.name.number)})(: | [-–—] )(.+)", heading)
        if long_id and long_id[2].startswith("0"):
            return TitleLine(long_id[4], long_id[1] + NUMBER_SLOT + long_id[3] + TITLE_SLOT, number=long_id[2])
        return TitleLine(heading)


def identify_row(row: str) -> str:
    """The field of a row like `| Status | Accepted |`; empty for any other line."""
    if not row.startswith("|"):
        return ""
    cells = markdown.parse_cells(row)
    if len(cells) != 2 or labels.identify_field(cells[1]):
        return ""
    return labels.identify_field(cells[0])


def _read_table(preamble: list[str]) -> dict[str, str]:
    """A table of facts has a field in each row, or a field in each column over one row."""
    rows = [line for line in preamble if line.startswith("|") and not markdown.is_table_rule(line)]
    fields = {field: markdown.parse_cells(row)[1] for row in rows if (field := identify_row(row))}
    if not fields and len(rows) == 2:
        names, values = map(markdown.parse_cells, rows)
        fields = dict(zip(map(labels.identify_field, names), values, strict=False))
    # Only an Author label marks an entry as ours.
    return {field: value for field, value in fields.items() if value and field not in ("", "author")}


def _drop_underlines(page: Page) -> list[str]:
    """The lines, without those that only mark a heading above or below them."""
    lines = list(page.lines)
    for heading in page.headings:
        for number in range(max(heading.line - 1, 0), min(heading.line + 2, len(lines))):
            if not page.shown[number] and len(set(lines[number].strip())) == 1 and "```" not in lines[number]:
                lines[number] = ""
    return lines
