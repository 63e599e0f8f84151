"""Labels such as `**Context:**` or `### Status`, which divide an entry into fields."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.base.formats import escaping

# Each field, and what people call it.
NAMES = {
    "title": "title|titel|título|titre",
    "context": "context|context and problem statement|why|reason|rationale|kontext|grund|begründung|contexto"
    "|motivo|reasoning|razionale|contexte|contesto|контекст|причина|背景|原因|理由|배경|배경 설명|이유"
    "|background|problem|problem statement|motivation|justification|pourquoi|warum|por qué|perché|почему",
    "decision": "decision|decision outcome|choice|chosen|entscheidung|decisión|decisão|décision|decisione|decyzja"
    "|karar|决定|决策|決定|결정|решение|рішення|option taken|chosen option|decided|scelta|choix"
    "|résultat de la décision|選択|选择|결론|决策内容",
    "rejected": "alternatives rejected|rejected|rejected alternatives|alternatives|alternatives considered"
    "|considered alternatives|alternative|alternative considered|alternative rejected|rejected alternative"
    "|rejected options|options rejected|why not|alternativen|verworfene alternativen|alternativas",
    "options": "considered options|options considered|options|options envisagées",
    "consequences": "consequences|positive consequences|negative consequences|konsequenzen|consecuencias",
    "supersedes": "supersedes|supercedes|replaces|ersetzt|reemplaza|sustituye a|substitui|remplace|sostituisce",
    "superseded": "superseded by|superceded by|superseded-by|replaced by|ersetzt durch|reemplazada por",
    "affects": "blast radius|affects",
    "reversibility": "reversibility",
    "check": "check",
    "revisit": "revisit|revisit by|revisit on",
    "author": "author",
    "status": "status|state|estado|statut|stato|статус|状态|狀態|ステータス|상태",
    "date": "date|datum|fecha|data|дата|日期|日付|날짜|when",
}
FIELD_BY_NAME = {name: field for field, names in NAMES.items() for name in names.split("|")}
# A new entry calls these fields what the ledger calls them. The others always have our names.
_FIELDS_WITH_COPIED_NAMES = ("date", "status", "context", "decision", "rejected")

# The fields that are also told from a longer name, such as "2. Reasons and costs".
_PROSE_FIELDS = ("context", "decision", "rejected", "options", "consequences")
# The fields that people string together on one line, as in "**Status:** accepted · **Date:** 2026-01-02".
_SHORT_FIELDS = ("status", "date", "supersedes", "superseded")
LIST_FIELDS = ("affects", "supersedes", "superseded")
_BEFORE_NEXT_LABEL = r"(?: [·|•—–] |  |(?<=[.;,]) )(?=\*\*[^*]{1,30}(?::\*\*|\*\*:))"
_LONGEST_NAME = 60
_QUALIFIED_CHOICE = (
    r"(?i)(?!(?:related|previous|prior|old|original|open|pending|next|rejected|superseded|alternative|no) )"
    r"[\w-]+ (?:choice|decision)"
)
_QUALIFIED_REASON = r"(?i)why (?:it|this|that|we|chosen)\b"

_LABEL = re.compile(
    r"(?P<before>\s*+(?:[-*+] ++)?[*_]{0,2})"  # a list marker and opening emphasis, both optional
    r"(?P<name>[^\W\d_][\w -]{0,29}?)"
    r"(?P<after>[*_]{0,2} ?(?::[*_]{0,2}(?=\s|$)|：[*_]{0,2}))"  # a colon, inside or outside the emphasis
    r"\s*"
)
# "**Decision.** Use tabs", or "**Decision**" on a line of its own.
_BOLD_LABEL = re.compile(
    r"(?P<before>(?:- )?\*\*)(?P<name>\w[\w ]{0,29})"
    r"(?P<after>\.\*\*|\*\*(?: [—–]|\.|(?= *$)))\s*"
)


class LabelForm(NamedTuple):
    """What stands before and after a label's name."""

    before: str = "**"
    after: str = ":**"

    def render(self, name: str) -> str:
        return f"{self.before}{name}{self.after}"


def identify_field(name: str) -> str:
    """The field that a label or heading stands for; empty if we do not know the name."""
    return FIELD_BY_NAME.get(strip_marks(name).lower(), "")


def strip_marks(name: str) -> str:
    return name.strip("#*: ")


def guess_field(name: str) -> str:
    """As `identify_field`, but a name may be numbered, plural or joined to another. It suits no entry's title."""
    if field := identify_field(name):
        return field
    name = re.sub(r'^(?:[^\w"]|[\d_])+', "", name[:_LONGEST_NAME]).lower()
    first_part = strip_marks(re.split(r" (?:and|&|et|und|y|e|и) | ?[/,(:]", name)[0])
    if first_part.startswith("why not "):
        return "rejected"
    field = FIELD_BY_NAME.get(first_part, "")
    if field == "status" and first_part == strip_marks(name):
        return field
    # "Decisions" heads a whole list of them.
    if not field and first_part != "decisions":
        field = FIELD_BY_NAME.get(first_part.removesuffix("s"), "")
    if field in _PROSE_FIELDS:
        return field
    return ""


def guess_label(name: str) -> str:
    """As `guess_field`, but a label may also say whose choice it is, as in "Acme choice"."""
    if re.fullmatch(_QUALIFIED_CHOICE, name):
        return "decision"
    if re.match(_QUALIFIED_REASON, name):
        return "context"
    return guess_field(name)


def read_fields(shown: Sequence[str], lines: Sequence[str]) -> dict[str, str]:
    """The text after each known label or under each known heading, by field. Of two alike, the first counts.

    The text under a heading includes the sub-headings and labels that start no new field.
    """
    lines_by_field: dict[str, list[str]] = {}
    current: list[str] = []
    section_level = 0
    sibling = ""
    for shown_line, line in zip(shown, lines, strict=True):
        field, level, value = _read_field_start(shown_line)
        is_new = bool(field) and field not in lines_by_field
        if value is None and sibling and shown_line.startswith(sibling):
            current = []
        is_inside_section = section_level > 0 and not 0 < level <= section_level
        if value is None or (is_inside_section and not is_new):
            current.append(_choose_line(shown_line, line, level))
            continue
        # An unknown label ends the field above it, and its own text is left out.
        current = [value]
        section_level = 0
        if is_new:
            lines_by_field[field] = current
            section_level = level
        # Where the label of a list is itself an item, the next item is none of that list's.
        marker = re.match(r" *[-*+] ", shown_line) if field in LIST_FIELDS else None
        sibling = marker[0] if marker else ""
        if not level and field in ("", "status", "date"):
            current[0] = _split_off_short_fields(value, lines_by_field)
    return {field: _join_value(value) for field, value in lines_by_field.items()}


def _join_value(lines: list[str]) -> str:
    """A list that is indented below its label loses that indent in all its items, and not just in the first."""
    value = "\n".join(lines).strip("\n")
    if indent := re.match(r"[ \t]+(?=[-*+\d])", value) if not lines[0] else None:
        value = "\n".join(line.removeprefix(indent[0]) for line in value.split("\n"))
    return value.strip()


def _read_field_start(line: str) -> tuple[str, int, str | None]:
    """The field, the heading's level, and the rest of the line, which is None unless it is a label or heading."""
    if line.startswith("#"):
        level = len(line) - len(line.lstrip("#"))
        name, _, value = line.partition(": ")
        if level > 1 and (field := identify_field(name)):
            return field, level, value
        return guess_field(line), level, ""
    if label := match_label(line):
        return guess_label(label["name"]), 0, line[label.end() :]
    return "", 0, None


def _choose_line(shown_line: str, line: str, level: int) -> str:
    """A heading is kept with `#` marks, however it is written."""
    if level:
        return shown_line
    return line


def _split_off_short_fields(value: str, lines_by_field: dict[str, list[str]]) -> str:
    """The value up to the next label on its line. The short fields after that are added to `lines_by_field`."""
    if "**" not in value:
        return value
    own, *others = re.split(_BEFORE_NEXT_LABEL, value)
    for label in filter(None, map(match_label, others)):
        field = identify_field(label["name"])
        if field in _SHORT_FIELDS:
            lines_by_field.setdefault(field, [label.string[label.end() :]])
    return own


def detect_form(shown: Sequence[str]) -> LabelForm:
    """How an existing entry writes its labels; our own form if it has none."""
    for line in shown:
        label = match_label(line)
        if label and guess_label(label["name"]) and not line[0].isspace():
            return read_form(label)
    return LabelForm()


def read_form(label: re.Match[str]) -> LabelForm:
    emphasis = re.sub(r"^\s*(?:[-*+] +)?", "", label["before"])
    # A label that has a line to itself needs no colon, but ours share theirs with the value.
    if label["after"] == "**":
        return LabelForm(label["before"], ":**")
    if emphasis in label["after"]:
        return LabelForm(label["before"], label["after"])
    # In "**Decision: tabs**" the emphasis closes after the value. A new entry closes it after the colon.
    return LabelForm(label["before"], label["after"] + emphasis)


def detect_names(shown: Sequence[str]) -> dict[str, str]:
    """What an existing entry calls its main fields: a label's name, or a whole heading line with its `#` marks."""
    names: dict[str, str] = {}
    for line in shown:
        if line.startswith("#"):
            name = line.rstrip()
        elif label := match_label(line):
            name = label["name"]
        else:
            continue
        field = identify_field(name)
        if field in _FIELDS_WITH_COPIED_NAMES:
            names.setdefault(field, name)
    return names


def escape(text: str) -> str:
    """Markdown in which no line can pass for a label. `escaping.unescape` undoes it."""
    return "\n".join(map(_escape_label, escaping.escape(text).split("\n")))


def _escape_label(line: str) -> str:
    if match_label(line):
        return re.sub("([:：])", r"\\\1", line, count=1)
    return line


def match_label(line: str) -> re.Match[str] | None:
    """Words before a colon are a label if we know them, or if they are bold."""
    if line.startswith(("**", "- **")) and (label := _BOLD_LABEL.match(line)) and identify_field(label["name"]):
        return label
    if ":" not in line and "：" not in line:
        return None
    label = _LABEL.match(line)
    if label and (label["name"].lower() in FIELD_BY_NAME or "**" in label["before"]):
        return label
    if label and label["name"].lower().endswith(" choice") and guess_label(label["name"]):
        return label
    return None
