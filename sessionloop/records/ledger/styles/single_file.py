"""A ledger that is one file, in any of the styles in `styles/`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from sessionloop.base.core import assets, text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.protocol import Addition
from sessionloop.records.ledger.styles import ids, mentions, order
from sessionloop.records.ledger.styles.detection import Candidates, detect_entries, detect_template
from sessionloop.records.ledger.styles.fields import build_decision
from sessionloop.records.ledger.styles.index import Index, find_index
from sessionloop.records.ledger.styles.new_body import describe_misfit
from sessionloop.records.ledger.styles.new_entry import NewEntry
from sessionloop.records.ledger.styles.outline import Outline
from sessionloop.records.ledger.styles.page import Page, is_filler, make_page
from sessionloop.records.ledger.styles.status_words import describe_conflicts, find_usual_status
from sessionloop.records.ledger.styles.style import LedgerEntry, is_ours, read_model_body
from sessionloop.records.ledger.styles.title_line import DATE_SLOT, NUMBER_SLOT, TITLE_SLOT, TitleLine
from sessionloop.records.ledger.styles.title_parser import parse_title_line
from sessionloop.records.ledger.styles.variants.headings import Headings

# The model for our own style: `## AD-001 · 2026-01-02 · Use tabs`.
_OUR_TITLE_LINE = TitleLine(
    title="",
    pattern=f"AD-{NUMBER_SLOT} · {DATE_SLOT} · {TITLE_SLOT}",
    prefix="AD-",
    number="000",
    id="AD-000",
    date="2026-01-01",
)
_QUESTIONS_HEADING = (
    r"(?i)open (?:question|decision|item)|undecided|noch offen|offene fragen|preguntas abiertas|待定"
)
MOST_MODELS = 50
_LINE_OF_A_LIST = r"\s|[-*+\d]"


class SingleFile:
    """See `protocol.Ledger`. A merge also uses `entries`, `in_file_order`, `is_newest_first`, `gap` and
    `find_group_start`."""

    def __init__(self, path: str, file: TextFile | None, lines: list[str] | None = None) -> None:
        self.path = path
        self.file = file or TextFile()
        self.page = make_page(lines or self.file.lines)
        self._candidates = Candidates(self.page)
        self.entries = detect_entries(self._candidates)
        self.day_first = dates.detect_day_first([entry.title_line.date for entry in self.entries])

    @cached_property
    def decisions(self) -> list[Decision]:
        if self.is_newest_first:
            return self.in_file_order[::-1]
        return self.in_file_order

    @cached_property
    def in_file_order(self) -> list[Decision]:
        return [self._read_decision(entry) for entry in self.entries]

    @cached_property
    def is_newest_first(self) -> bool:
        return order.is_newest_first(self.page, self.entries, lambda: self.in_file_order)

    @cached_property
    def gap(self) -> list[str]:
        """The lines that usually stand between two entries."""
        gaps = [tuple(self.page.lines[above.end : below.start]) for above, below in pairwise(self.entries[:20])]
        counts = Counter(gap for gap in gaps if is_filler("".join(gap)))
        usual = max(counts, key=lambda gap: counts[gap], default=())
        if not usual and self.entries[0].style.needs_blank_line:
            return [""]
        return list(usual)

    @cached_property
    def questions(self) -> tuple[str, ...]:
        entry_starts = {entry.start for entry in self.entries}
        bounds = [heading.line for heading in self.page.headings] + [len(self.page.lines)]
        questions: list[str] = []
        for heading, end in zip(self.page.headings, bounds[1:], strict=True):
            if heading.line not in entry_starts and re.search(_QUESTIONS_HEADING, heading.title):
                questions += _read_open_items(self.page.shown[heading.line + 1 : end])
        return tuple(questions)

    @property
    def heading(self) -> str:
        """The innermost one that all entries are under, other than the file's title."""
        if not self.entries:
            return ""
        first, last = (self._outline.list_above(self.entries[place].start) for place in (0, -1))
        shared = [above for above in first if above in last and above != self.page.headings[0]]
        return "".join(above.title for above in shared[-1:])

    @cached_property
    def unexplained(self) -> tuple[str, ...]:
        from sessionloop.records.ledger.styles.leftovers import describe_disorder

        notes = [*self.leftovers, *describe_disorder(self.decisions), *describe_conflicts(self.decisions)]
        return tuple(f"{self.path} {note}" for note in notes)

    @cached_property
    def leftovers(self) -> list[str]:
        """The part of `unexplained` that is about the text beside the entries."""
        from sessionloop.records.ledger.styles.leftovers import describe_leftovers

        if not self.entries and (detect_template(self.page) or self._is_our_template):
            return []
        index_lines = set()
        if self.index:
            index_lines = {row.line for row in self.index.rows} | set(self.index.find_unknown_ids(self.page.shown))
        notes = list(describe_leftovers(self._candidates, self.entries, index_lines))
        if self._ids_without_entries:
            notes.append(f"lists {text.join_first(self._ids_without_entries)}, for which no entry was read")
        return notes

    def find_group_start(self, entry: LedgerEntry) -> int:
        """The line of the day's heading, if the entry is the first under one. Otherwise its own first line."""
        group = self._find_day_heading(entry)
        if group and all(is_filler(self.page.shown[line]) for line in range(group.line + 1, entry.start)):
            return group.line
        return entry.start

    def plan_index_rows(self, added: Sequence[Decision]) -> Iterable[Addition]:
        """An index in the file itself is extended along with the entries."""
        return ()

    def plan_addition(self, decision: Decision, elsewhere: list[Decision]) -> Addition:
        return self.plan_additions([decision], elsewhere)[0]

    def plan_additions(self, decisions: Sequence[Decision], elsewhere: list[Decision]) -> list[Addition]:
        if self.file.mixes_encodings:
            raise Failure(f"{self.path} mixes two encodings, so its ids cannot be trusted", "save it as UTF-8")
        if not self.file.text.strip():
            started = TextFile(self.file.rewrite(assets.read("templates/DECISIONS.md")))
            return SingleFile(self.path, started).plan_additions(decisions, elsewhere)
        if self.entries:
            return self._add_entries(decisions, elsewhere)
        first = self._add_first_entry(decisions[0], elsewhere)
        if len(decisions) == 1:
            return [first]
        return [
            first._replace(data=b""),
            *SingleFile(self.path, TextFile(first.data)).plan_additions(decisions[1:], elsewhere),
        ]

    def choose_next_number(self, elsewhere: list[Decision]) -> str:
        return self._choose_number(self._choose_model().title_line, elsewhere)

    def _add_entries(self, decisions: Sequence[Decision], elsewhere: list[Decision]) -> list[Addition]:
        status = find_usual_status(self.decisions)
        model = self._choose_model()
        first_number = self._choose_number(model.title_line, elsewhere)
        added = []
        for count, decision in enumerate(decisions):
            number = ids.pad_like(first_number, int(first_number) + count) if count else first_number
            decision = decision._replace(status_text=status, path=self.path)
            lines, id = self._render_entry(self.page, model, decision, number)
            added.append((decision._replace(id=id), lines))
        insertions = self._place_as_newest(added)
        if self.index and self.index.is_in_one_piece:
            rows: list[str] = []
            for new, lines in added:
                line, row = self.index.plan_rows(self.page.lines, self.decisions, [new], lines[0].lstrip("# "))
                rows = row + rows if self.index.rows[0].place > self.index.rows[-1].place else rows + row
            insertions[line] = rows + insertions.get(line, [])
        *earlier, last = (Addition(self.path, b"", new.id) for new, _ in added)
        names = text.join_first([new.id for new, _ in added if new.id]) or "the new one"
        warning = "; ".join(filter(None, (self._describe_other_index(names), self._describe_misfit(model))))
        return [*earlier, last._replace(data=self._insert(insertions), warning=warning)]

    def _insert(self, insertions: Mapping[int, Sequence[str]]) -> bytes:
        return self.file.insert(insertions)

    def _describe_other_index(self, name: str) -> str:
        if self.index and not self.index.is_in_one_piece:
            return f"{self.path} lists its entries in groups; add {name} to that index by hand"
        skipped = self._list_entry_lines()
        if self.index:
            skipped |= {row.line for row in self.index.rows}
        outside = [line for number, line in enumerate(self.page.shown) if number not in skipped]
        if mentions.names_most(outside, self.decisions):
            return f"{self.path} names most entries in a part that was not extended; add {name} there by hand"
        return ""

    def _list_entry_lines(self) -> set[int]:
        return {number for entry in self.entries for number in range(entry.start, entry.end)}

    def _describe_misfit(self, model: LedgerEntry) -> str:
        if not isinstance(model.style, Headings):
            return ""
        return describe_misfit(read_model_body(self.page, model))

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.page)

    @cached_property
    def index(self) -> Index | None:
        """Only entries under headings have one."""
        if not self.entries or not isinstance(self.entries[0].style, Headings):
            return None
        inside = self._list_entry_lines()
        outside = (line for number, line in enumerate(self.page.shown) if number not in inside)
        if not any(re.match(r" *[-*+|\d]", line) for line in outside):
            return None
        return find_index(self.page.shown, self.decisions, in_folder=False, skipped=inside)

    @cached_property
    def _ids_without_entries(self) -> list[str]:
        if not self.index:
            return []
        known = {entry.title_line.id for entry in self.entries}
        return [id for id in self.index.find_unknown_ids(self.page.shown).values() if id not in known]

    @property
    def _is_our_template(self) -> bool:
        return self.file.text.strip() == assets.read("templates/DECISIONS.md").strip()

    def _find_day_heading(self, entry: LedgerEntry) -> markdown.Heading | None:
        """The heading right above an entry, if it is a date that groups the entries of a day."""
        for above in self._outline.list_above(entry.start)[-1:]:
            line = parse_title_line(above.title)
            if entry.group_date and line and line.date and not line.id and line.has_only_remark:
                return above
        return None

    def _read_decision(self, entry: LedgerEntry) -> Decision:
        fields = entry.style.read_fields(self.page, entry)
        shown = self.page.shown[entry.start : entry.end]
        day = entry.title_line.date
        if not day and "date" not in fields:
            day = entry.group_date
        return build_decision(
            fields,
            title=escaping.unescape(entry.title_line.title or _borrow_title(fields, shown[1:])),
            id=entry.title_line.id,
            date=dates.find(day, self.day_first),
            path=self.path,
            text="\n".join(self.page.lines[entry.start : entry.end]),
            shown_text="\n".join(shown),
        )

    def _add_first_entry(self, decision: Decision, elsewhere: list[Decision]) -> Addition:
        old_lines = self.page.lines
        model = detect_template(self.page)
        warning = ""
        if model is None:
            model = LedgerEntry(len(old_lines), len(old_lines), _OUR_TITLE_LINE, Headings(level=2))
            # Anything beyond a title and one line of introduction may be decisions that we could not read.
            if self.page.text_line_count > 2:
                warning = f"could not tell the style of {self.path}; added at its end in ours"
        # A template's labels may stand in a fence or a comment, so nothing is hidden here.
        number = self._choose_number(model.title_line, elsewhere)
        lines, id = self._render_entry(Page(old_lines, shown=old_lines), model, decision, number)
        if model.style.needs_blank_line and old_lines[model.end - 1].strip():
            lines.insert(0, "")
        return Addition(self.path, self.file.splice(model.end, model.end, lines), id, warning)

    def _choose_model(self) -> LedgerEntry:
        """The newest entry of the series in use, among those whose title line has the usual form."""
        newest_first = self.entries
        if not self.is_newest_first:
            newest_first = self.entries[::-1]
        with_decision_ids = [entry for entry in newest_first if entry.title_line.has_decision_id]
        series = _select_current_series(with_decision_ids or newest_first)
        # Older entries may have only a month or a season, which says nothing against the newest one's date.
        if series[0].title_line.date:
            series = [entry for entry in series if entry.title_line.date]
        patterns = Counter(entry.title_line.pattern for entry in series[:5])
        # Of the entries with the commonest pattern, `max` takes the first, which is the newest.
        usual = max(series[:5], key=lambda entry: patterns[entry.title_line.pattern])
        # Ours show only the parts that they were given, so a person's entry is the fuller model.
        alike = (entry for entry in series[:MOST_MODELS] if entry.title_line.pattern == usual.title_line.pattern)
        return next((entry for entry in alike if not is_ours(self.page, entry)), usual)

    def _render_entry(
        self, page: Page, model: LedgerEntry, decision: Decision, number: str
    ) -> tuple[list[str], str | None]:
        """The lines of the new entry, and its id if the model has one."""
        lines = model.style.render(page, model, NewEntry(decision, number, self.day_first))
        if not model.title_line.id:
            return lines, None
        return lines, model.title_line.prefix + number

    def _choose_number(self, model: TitleLine, elsewhere: list[Decision]) -> str:
        taken = [decision.id for decision in (*self.decisions, *elsewhere)]
        taken += self._ids_without_entries
        # An index can list entries that stand in another file, or are yet to be written.
        for table in self._candidates.tables:
            taken += [row.title_line.id for row in table.entries if row.title_line.has_decision_id]
        highest = max((ids.parse_number(id, model.prefix) or 0 for id in taken), default=0)
        example = model.number
        for entry in self.entries:
            if entry.title_line.number.startswith("0"):
                example = entry.title_line.number
        return ids.pad_like(example, highest + 1)

    def _place_as_newest(self, added: list[tuple[Decision, list[str]]]) -> dict[int, list[str]]:
        """By the line that they go before, the new entries with what sets them off from their neighbours."""
        newest = self.entries[0 if self.is_newest_first else -1]
        days = [list(run) for _, run in groupby(added, key=lambda entry: entry[0].date)]
        insertions: dict[int, list[str]] = defaultdict(list)
        for day in days:
            heading = self._render_day_heading(newest, day[0][0], is_next=day is days[0])
            entries = [lines for _, lines in (reversed(day) if self.is_newest_first else day)]
            block = [line for lines in entries for line in (*self.gap, *lines)][len(self.gap) :]
            if not self.is_newest_first:
                insertions[newest.end] += ["", *heading, *block] if heading else self.gap + block
            elif heading:
                insertions[self._outline.list_above(newest.start)[-1].line][:0] = [*heading, *block, ""]
            else:
                insertions[newest.start][:0] = block + self.gap
        has_text_right_below = any(self.page.lines[newest.end : newest.end + 1])
        if not self.is_newest_first and has_text_right_below and self.entries[0].style.needs_blank_line:
            insertions[newest.end].append("")
        return dict(insertions)

    def _render_day_heading(self, newest: LedgerEntry, decision: Decision, *, is_next: bool) -> list[str]:
        """Where entries are grouped by day, a new group's heading. Empty if it `is_next` to one of its day."""
        group = self._find_day_heading(newest)
        if not group or (is_next and dates.find(newest.group_date, self.day_first) == decision.date):
            return []
        day = NewEntry(decision, "", self.day_first).spell_date(TitleLine("", date=newest.group_date))
        before, _, after = group.title.partition(newest.group_date)
        closing_marks = after.removesuffix(after.lstrip("]*"))
        return [f"{'#' * group.level} {before}{day}{closing_marks}", ""]


def _read_open_items(lines: list[str]) -> list[str]:
    """The list items that are neither ticked nor struck through."""
    listed = "\n".join(line for line in lines if re.match(_LINE_OF_A_LIST, line))
    return [item for item in markdown.parse_items(listed) if not item.startswith("~~")]


def _borrow_title(fields: dict[str, str], body: list[str]) -> str:
    """The title of an entry whose first line is only an id or a date."""
    source = fields.get("title") or fields.get("decision") or "\n".join(body).strip("\n#-*+ ")
    return source.partition("\n")[0]


def _select_current_series(newest_first: list[LedgerEntry]) -> list[LedgerEntry]:
    """The series of the newest entry, passing over any entry that is the only one of its series."""
    groups: dict[tuple[bool, str], list[LedgerEntry]] = {}
    for entry in newest_first:
        series = (bool(entry.title_line.id), entry.title_line.series)
        groups.setdefault(series, []).append(entry)
    for entries in groups.values():
        if len(entries) > 1:
            return entries
    return newest_first[:1]
