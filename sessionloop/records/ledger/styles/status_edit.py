"""The one change that is ever made to an old record: its status, and its row in an index, say "superseded"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sessionloop.base.formats import markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.formats.wording import strip_formatting
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.record_names import RecordName
from sessionloop.records.ledger.styles import labels
from sessionloop.records.ledger.styles.front_matter import Key, render_value
from sessionloop.records.ledger.styles.index import find_header
from sessionloop.records.ledger.styles.index_row import STATUS_WORD
from sessionloop.records.ledger.styles.record import Record
from sessionloop.records.ledger.styles.status_words import BEFORE_FORMER_STATUS, says_superseded

# What they are called in a folder that has neither yet. adrinaline requires each to answer the other.
_USUAL_KEYS = {"supersedes": "supersedes", "superseded": "superseded-by"}
_ONE_WORD = r"[-*_`> ]*(?P<word>(?:[^\w\x00-\x7f]{1,2} ?)?[^\W\d_]+)(?:[*_`.\\ ]|<br ?/?>)*"
_SCALAR = r"[^:]*: *([\"']?)(?P<value>[^\"'#\[{|>]+?)\1(?: +#.*| *)"
_SUCCESSOR = r"(?i)super[sc]eded by (?:\[[^\]]*\]\([^()]*\)|[\w@#.-]+)"
_CELL = r"(?<=\|) *((?:\\\||[^|])*?) *(?=\||$)"
_END_OF_AN_ITEM = r"(?:[(\[,]| [—–·-]|:) *[*_`]*(\w+)[*_`)\]. ]*$"
_LINES_TO_A_VALUE = 5


class _Span(NamedTuple):
    line: int
    start: int
    value: str


def set_superseded(old: Record, successor: str) -> Record | None:
    """Wherever it has a status. None if it has none, or if the result would not read as the same entry."""
    front, body = _find_in_front_matter(old), _find_in_body(old)
    # A linter may allow only certain words in front matter.
    changes = [(front, "Superseded"), (body, f"Superseded by {successor}")]
    lines = {span.line: _replace(old.file.lines, span, status) for span, status in changes if span}
    new = Record(old.path, TextFile(old.file.replace_lines(lines)), old.name)
    statuses = [fields["status"] for fields in (new.fields, new.body_fields) if "status" in fields]
    if lines and all(map(says_superseded, statuses)) and new.decision.hash == old.decision.hash:
        return new
    return None


def keeps_relations(folder: Sequence[Record]) -> bool:
    return any(_find_key(record, field) for record in folder for field in _USUAL_KEYS)


def add_relation(record: Record, field: str, name: str | int, folder: Sequence[Record]) -> Record:
    """With `name` under the key for "supersedes" or "superseded", if its status is in its front matter."""
    status = _find_key(record, "status")
    own = _find_key(record, field)
    names = own.texts if own else []
    if not status or str(name) in names:
        return record
    examples = [key for other in (record, *reversed(folder)) if (key := _find_key(other, field))]
    is_list = names or not examples or any(isinstance(key.value, list) for key in examples)
    listed = [*(int(one) if isinstance(name, int) and one.isdecimal() else one for one in names), name]
    line = f"{examples[0].name if examples else _USUAL_KEYS[field]}: {render_value(listed if is_list else name)}"
    if own:
        changes: dict[int, str | None] = {**dict.fromkeys(range(own.start, own.end)), own.start: line}
    else:
        changes = {status.end - 1: f"{record.file.lines[status.end - 1]}\n{line}"}
    return Record(record.path, TextFile(record.file.replace_lines(changes)), record.name)


def set_row_superseded(lines: Sequence[str], row: int) -> str:
    """The row of an index as it is, if it gives no status or has this one."""
    span = next(_find_in_row(lines, row), None)
    if not span or says_superseded(span.value):
        return lines[row]
    return _replace(lines, span, "Superseded")


def differ_only_in_status(old: Decision, new: Decision) -> bool:
    """Whether two versions of a record are the same, but for what we or adr-tools change to supersede it."""
    return _drop_status(old) == _drop_status(new)


def _drop_status(decision: Decision) -> str:
    record = Record(decision.path, TextFile.from_text(decision.text), RecordName())
    lines = record.file.lines
    for span in filter(None, (_find_in_front_matter(record), _find_in_body(record))):
        rest = re.sub(_SUCCESSOR, "", re.sub(BEFORE_FORMER_STATUS, "", span.value), count=1)
        if word := re.fullmatch(_ONE_WORD, rest):
            rest = rest.replace(word["word"], "")
        lines[span.line] = lines[span.line][: span.start] + rest + lines[span.line][span.start + len(span.value) :]
    for key in filter(None, (_find_key(record, field) for field in _USUAL_KEYS)):
        lines[key.start : key.end] = [""] * (key.end - key.start)
    return strip_formatting(
        "\n".join(line for line in lines if line.strip() and not re.fullmatch(_SUCCESSOR, line))
    )


def _replace(lines: Sequence[str], span: _Span, status: str) -> str:
    """A status that says more than one word is kept, after the new one."""
    if span.value.islower():
        status = status[0].lower() + status[1:]
    if word := re.fullmatch(_ONE_WORD, span.value):
        start, end = (span.start + place for place in word.span("word"))
    else:
        start = end = span.start + len(span.value) - len(span.value.removeprefix("- ").removeprefix("* "))
        status += "; was "
    return lines[span.line][:start] + status + lines[span.line][end:]


def _find_key(record: Record, field: str) -> Key | None:
    return next((key for key in record.keys.values() if key.field == field), None)


def _find_in_front_matter(record: Record) -> _Span | None:
    key = _find_key(record, "status")
    if key and (scalar := re.fullmatch(_SCALAR, record.file.lines[key.start])):
        return _Span(key.start, scalar.start("value"), scalar["value"])
    return None


def _find_in_body(record: Record) -> _Span | None:
    """The text that was read as the status, on or below the first line that names that field."""
    value = record.body_fields.get("status", "").partition("\n")[0].strip()
    lines = record.page.lines
    for first, line in enumerate(record.page.shown if value else ()):
        names = markdown.parse_cells(line) if line.startswith("|") else []
        if "status" in labels.read_fields([line], [line]) or "status" in map(labels.identify_field, names):
            for number in range(first, min(first + _LINES_TO_A_VALUE, len(lines))):
                if record.page.shown[number] and value in lines[number]:
                    return _Span(number, lines[number].index(value), value)
    return None


def _find_in_row(lines: Sequence[str], row: int) -> Iterator[_Span]:
    """The cell under "Status", or else a cell or the end of an item that is only a word for one."""
    is_table = lines[row].lstrip().startswith("|")
    places = list(re.finditer(_CELL if is_table else _END_OF_AN_ITEM, lines[row][:2000]))
    names = markdown.parse_cells(find_header(lines, row)) if is_table else []
    named = [found for found, name in zip(places, names, strict=False) if labels.guess_field(name) == "status"]
    for found in named or [found for found in places if re.fullmatch(rf"{STATUS_WORD}\W*", found[1])]:
        if found[1]:
            yield _Span(row, found.start(1), found[1])
