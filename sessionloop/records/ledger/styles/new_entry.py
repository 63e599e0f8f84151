"""What a new entry says, ready for a style or a folder to lay out."""

import re
from datetime import date
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.styles import labels
from sessionloop.records.ledger.styles.title_line import DATE_SLOT, NUMBER_SLOT, TITLE_SLOT, TitleLine
from sessionloop.records.ledger.styles.title_parser import parse_title_line


class EntryPart(NamedTuple):
    """One field of a new entry, with our label for it and its value as Markdown."""

    field: str
    label: str
    value: str

    @property
    def one_line_value(self) -> str:
        """The value for styles whose entries have no paragraphs."""
        if self.field == "rejected":
            return "; ".join(option.removeprefix("- ") for option in self.value.split("\n"))
        # The spaces in a command may matter.
        if self.field == "check":
            return self.value
        return text.one_line(self.value)


class NewEntry(NamedTuple):
    """A decision that is about to be added to a single file, with its number and the file's order of dates."""

    decision: Decision
    number: str
    day_first: bool | None

    def render_title_line(self, model: TitleLine) -> str:
        """A line like `model`, with the new number, date and title."""
        # "Use tabs (2026-01-02, week 1)"
        if not model.date and (day := re.search(rf" \(({dates.PATTERN}), [^()]*\)$", model.title[-80:])):
            model = model._replace(
                pattern=model.pattern.replace(TITLE_SLOT, f"{TITLE_SLOT} ({DATE_SLOT})"), date=day[1]
            )
        pattern = model.pattern.replace(NUMBER_SLOT, self.number).replace(DATE_SLOT, self.spell_date(model))
        title = escaping.escape_line(self.decision.title)
        if _would_be_misread(pattern, title):
            title = f'"{title}"'
        return pattern.replace(TITLE_SLOT, title)

    def spell_date(self, model: TitleLine) -> str:
        day = date.fromisoformat(self.decision.date or "")
        # A rough date, such as "~2026", shows no spelling of a day.
        if not dates.find(model.date):
            return day.isoformat()
        return dates.spell_like(model.date, day, self.day_first)

    def list_parts(self, *, with_date: bool, with_status: bool, date_like: str = "") -> list[EntryPart]:
        """The decision's parts, after a date and a status for the styles that give those a label."""
        parts = []
        if with_date:
            parts.append(EntryPart("date", "Date", self._spell_labelled_date(date_like)))
        if with_status:
            parts.append(EntryPart("status", "Status", self.decision.status_text or "Accepted"))
        return parts + list_decision_parts(self.decision)

    def _spell_labelled_date(self, example: str) -> str:
        """Like the example, unless that spelling could be read as another day."""
        if day := re.search(dates.PATTERN, example[:60]):
            spelled = self.spell_date(TitleLine("", date=day[0]))
            if dates.find(spelled) == self.decision.date:
                return spelled
        return self.decision.date or ""


def repeat_title(decision: Decision) -> Decision:
    """Where each entry has a part for its decision, the new one gets it too, if only to repeat the title."""
    return decision._replace(decision=decision.decision or decision.title)


def list_decision_parts(decision: Decision) -> list[EntryPart]:
    """The fields of a decision that are not empty, in the order in which they are written."""
    rejected = [f"- {labels.escape(text.one_line(option))}" for option in decision.rejected]
    check = ""
    if decision.check:
        check = markdown.render_code(decision.check)
    parts = [
        EntryPart("context", "Context", labels.escape(decision.context)),
        EntryPart("decision", "Decision", labels.escape(decision.decision)),
        EntryPart("rejected", "Alternatives rejected", "\n".join(rejected)),
        EntryPart("supersedes", "Supersedes", ", ".join(decision.supersedes)),
        EntryPart("affects", "Blast radius", ", ".join(map(markdown.render_code, decision.affects))),
        EntryPart("reversibility", "Reversibility", decision.reversibility),
        EntryPart("check", "Check", check),
        EntryPart("revisit", "Revisit", decision.revisit),
        EntryPart("author", "Author", escaping.escape_line(decision.author or "unknown")),
    ]
    return [part for part in parts if part.value]


def _would_be_misread(pattern: str, title: str) -> bool:
    """Whether some of a title would be read back as an id, a date or a label. Quotes prevent that."""
    expected = parse_title_line(pattern.replace(TITLE_SLOT, "title"))
    actual = parse_title_line(pattern.replace(TITLE_SLOT, title))
    if expected:
        return actual is None or actual.id != expected.id or actual.title != title
    # The line has no id or date of its own, so any that is found comes from the title.
    if labels.identify_field(title.partition(":")[0]):
        return True
    if actual is None:
        return False
    return actual.has_clear_id or bool(actual.date) or not actual.has_only_space_after_id
