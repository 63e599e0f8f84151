"""Writing a record like the newest one of its folder."""

import re
from collections.abc import Collection
from datetime import date

from sessionloop.base.core import text
from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.styles import ids, labels
from sessionloop.records.ledger.styles.body import Body, Mark, list_names, read_body
from sessionloop.records.ledger.styles.front_matter import render_value
from sessionloop.records.ledger.styles.markups import Markdown
from sessionloop.records.ledger.styles.new_body import render_body
from sessionloop.records.ledger.styles.new_entry import NewEntry, list_decision_parts, repeat_title
from sessionloop.records.ledger.styles.new_front_matter import describe_gaps, plan_front_matter
from sessionloop.records.ledger.styles.record import Record, identify_row
from sessionloop.records.ledger.styles.title_line import DATE_SLOT, NUMBER_SLOT, TITLE_SLOT, TitleLine
from sessionloop.records.ledger.styles.title_parser import parse_title_line

# The headings of the main fields, in the order in which they are written.
_ADR_TOOLS_HEADINGS = {"context": "Context", "decision": "Decision", "rejected": "Alternatives rejected"}
_MADR_HEADINGS = _ADR_TOOLS_HEADINGS | {"context": "Context and Problem Statement", "decision": "Decision Outcome"}
_FACT = r"(?m)^(?:[-*+] +)?[*_]*([^\W\d_][\w /-]{0,29})[*_]*:[*_]* +\S"


def read_record_body(model: Record, recent: list[Record]) -> Body:
    """A name is usual if another of the `recent` records has it too."""
    names = {name for other in recent if other is not model for name in list_names(other.page.shown)}
    return read_body(model.page.shown[model.preamble.start :], names)


def choose_title_line(model: Record, recent: list[Record]) -> TitleLine:
    """The model's, unless that has a wrong number, or is alone among the `recent` in having none."""
    numbered = [record.title_line for record in recent if record.title_line.number]
    if model.title_line.number or not numbered:
        return model.title_line
    own = parse_title_line(model.title_line.title)
    is_misnumbered = own and own.id and own.series == numbered[-1].series
    if is_misnumbered or len(numbered) >= max(len(recent) - 1, 2):
        return numbered[-1]
    return model.title_line


def render_record(
    model: Record, others: list[Record], title_line: TitleLine, body: Body, decision: Decision, scope_key: str
) -> tuple[str, str]:
    """A record like `model`, and a warning of what it lacks.

    An empty model stands for log4brains if it has a day, and else for adr-tools.
    """
    title = _render_title(model, title_line, decision, re.sub(r"^.*\D", "", decision.id or ""))
    day, status = _spell_date(model, decision), decision.status_text or "Accepted"
    plain = escaping.unescape(title)
    known = {
        "title": render_value(plain) if "'" in plain and '"' not in plain else "'" + plain.replace("'", "''") + "'",
        "status": _spell_like_status(model.fields.get("status", ""), status),
        "date": day,
    }
    front = plan_front_matter(model, others, decision, known, scope_key)
    if front.holds_scope:
        decision = decision._replace(affects=())
    blocks = [
        "\n".join(["---", *front.lines, "---"]) if front.lines else "",
        *_render_head(model, title, day, status),
    ]
    if _has_no_sections(model, body):
        if body.find_slot("decision"):
            decision = repeat_title(decision)
        blocks.append("\n".join(render_body(body, list_decision_parts(decision))))
    else:
        for name, content in _list_sections(model, body, decision):
            blocks += [_render_section_heading(model, name), model.markup.render_text(content)]
    content = _count_sections(text.join_paragraphs(*blocks)) + "\n"
    return content, describe_gaps(front, decision.path, _list_missing_facts(others, content))


def _list_missing_facts(others: list[Record], content: str) -> list[str]:
    """The labels that stand below the title of every record that is not ours, and that the new one lacks."""
    tops = ["\n".join(one.page.shown[line] for line in one.preamble) for one in others if not one.decision.author]
    names = [re.findall(_FACT, top) for top in tops]
    shared = [name for name in names[-1] if all(name in other for other in names)] if len(names) > 1 else []
    return [name for name in shared if name not in content and not labels.guess_label(name)]


def _has_no_sections(model: Record, body: Body) -> bool:
    """Whether the context and the decision stand after labels, or under no name at all."""
    slots = [slot for slot in map(body.find_slot, ("context", "decision")) if slot]
    if not isinstance(model.markup, Markdown) or any(slot.mark in (Mark.HEADING, Mark.ROW) for slot in slots):
        return False
    top = list_names(model.page.shown[model.preamble.start : model.preamble.stop])
    return any(slot.name in top or not model.sections for slot in slots)


def _count_sections(record: str) -> str:
    """Put a running number in each slot for one."""
    for number in range(1, record.count(NUMBER_SLOT) + 1):
        record = record.replace(NUMBER_SLOT, str(number), 1)
    return record


def _render_title(model: Record, numbered: TitleLine, decision: Decision, id: str) -> str:
    title = escaping.escape_line(decision.title)
    if _is_first_of_adr_tools(model):
        return f"{int(id)}. {title}"
    if numbered.date and not numbered.number:
        return NewEntry(decision, "", None).render_title_line(numbered)
    if not numbered.number:
        return model.markup.render_text(title)
    pattern = numbered.pattern.replace(NUMBER_SLOT, ids.pad_like(numbered.number, int(id)))
    return pattern.replace(DATE_SLOT, decision.date or "").replace(TITLE_SLOT, title)


def _spell_date(model: Record, decision: Decision) -> str:
    example = re.search(dates.PATTERN, model.fields.get("date", "")[:60])
    if not example or not decision.date:
        return decision.date or ""
    return dates.spell_like(example[0], date.fromisoformat(decision.date), dates.detect_day_first([example[0]]))


def _render_head(model: Record, title: str, day: str, status: str) -> list[str]:
    """The title, the status and the date, each where the model has it."""
    fields = {key.field for key in model.keys.values()}
    blocks = []
    if model.title_heading:
        blocks.append(model.markup.render_heading(title, model.page, model.title_heading))
    elif "title" not in fields:
        blocks.append(model.markup.render_first_heading(title, 1))
    if model.keys and "status" not in model.body_fields:
        return (
            blocks
            if "date" in fields
            else [*blocks, _render_facts(model, {"date": day}, labels.LabelForm("- ", ":"))]
        )
    names = _find_section_names(model)
    if _is_first_of_adr_tools(model) or "status" in names:
        section = [_render_section_heading(model, names.get("status", "Status")), status]
        if "date" in names:
            return [*blocks, *section, _render_section_heading(model, names["date"]), day]
        return [*blocks, _render_facts(model, {"date": day}, labels.LabelForm("", ":")), *section]
    facts = {"status": _spell_like_status(model.body_fields.get("status", ""), status), "date": day}
    if model.sections and "status" not in model.fields:
        del facts["status"]
    return [*blocks, _render_facts(model, facts, labels.LabelForm("- ", ":"))]


def _spell_like_status(example: str, status: str) -> str:
    if any(map(str.isupper, example[:5])):
        return status
    return status.lower()


def _render_facts(model: Record, facts: dict[str, str], usual_form: labels.LabelForm) -> str:
    """As rows of a table, as a field list or as labels, whichever the model has below its title."""
    lines = [model.page.lines[number] for number in model.preamble]
    shown = [model.page.shown[number] for number in model.preamble]
    names = {"status": "Status", "date": "Date"} | labels.detect_names(shown)
    if any(map(identify_row, shown)):
        rows = [(names[field], value) for field, value in facts.items()]
        if "|===" in lines:
            return "\n".join(["|===", *(f"|{name} |{value}" for name, value in rows), "|==="])
        return markdown.render_table(("", ""), rows)
    form = usual_form
    if any(line.lower().startswith((":status: ", ":date: ")) for line in lines):
        form = labels.LabelForm(":", ":")
    elif labels.detect_names(shown):
        form = labels.detect_form(shown)
    order = list(labels.detect_names(shown))
    fields = sorted(facts, key=[*order, *facts].index)
    return "\n".join(f"{form.render(names[field])} {facts[field]}" for field in fields)


def _list_sections(model: Record, body: Body, decision: Decision) -> list[tuple[str, str]]:
    """Each heading and its text. The fields with no heading of their own share the last one."""
    headings = _ADR_TOOLS_HEADINGS
    if model.name.day and not model.file.text:
        # log4brains, which names its files by day, uses MADR's headings.
        headings = _MADR_HEADINGS
    usual = [slot.name for slot in body.slots if slot.mark is Mark.HEADING]
    names = _find_section_names(model, usual)
    parts = list_decision_parts(decision)
    values = {part.field: part.value for part in parts}
    values.setdefault("decision", labels.escape(text.one_line(decision.title)))
    fields = [field for field in headings if field in values]
    if set(fields) <= set(names):
        fields.sort(key=list(names).index)
    sections = [(names.get(field, headings[field]), _list_like(body, field, values[field])) for field in fields]
    other_lines = [f"- {part.label}: {part.value}" for part in parts if part.field not in headings]
    return [*sections, ("More Information", "\n".join(other_lines))]


def _list_like(body: Body, field: str, value: str) -> str:
    """One line is a list item where the model's section is a list."""
    slot = body.find_slot(field)
    if slot and slot.bullet == "- " and field != "rejected" and "\n" not in value:
        return slot.bullet + value
    return value


def _find_section_names(model: Record, usual: Collection[str] = ()) -> dict[str, str]:
    """What the model calls its sections. "Why not Redis" is no name for another record's, unless it is `usual`."""
    names: dict[str, str] = {}
    level = min((heading.level for heading in model.sections), default=0)
    for heading in model.sections:
        name = re.sub(r"^[\W\d]+", "", labels.strip_marks(heading.title))
        field = labels.identify_field(name)
        if name in usual:
            field = labels.guess_field(name)
        if heading.level in (level, model.sections[0].level):
            names.setdefault(field, re.sub(r"^\d+", NUMBER_SLOT, heading.title))
    return names


def _render_section_heading(model: Record, name: str) -> str:
    if model.sections:
        return model.markup.render_heading(name, model.page, model.sections[0])
    return model.markup.render_first_heading(name, 2)


def _is_first_of_adr_tools(model: Record) -> bool:
    return not model.file.text and bool(model.name.number)
