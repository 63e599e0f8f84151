"""From the text of an entry's fields to a Decision."""

import re

from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.records.ledger import scopes
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.styles import status_words
from sessionloop.records.ledger.styles.alternatives import read_rejected

_END_OF_WORD = re.compile("[^a-z-]")
# Outside a code span, a word is a path pattern only if it has a slash, a star or a file extension.
_LIKE_A_PATH = r"[/*]|\.[^\W\d]"
_NO_PATH = r"(?i)\s|://|^\W*(?:n/a|e\.g|i\.e)\W*$|^\*\*[\w:]+\*\*:?$|(?-i:^[A-Z]{1,3}/[A-Z]{1,3}$)"
# A template's line that nobody filled in, as in "proposed | accepted | superseded by ADR-5".
_UNFILLED_CHOICES = r"\W{0,5}(?:[^\W\d]{2,20} ?[|/] ?){2}"


def build_decision(
    fields: dict[str, str], *, title: str, id: str | None, date: str, path: str, text: str, shown_text: str
) -> Decision:
    """`text` is the entry as it is written, and `shown_text` the same without its code fences and comments."""
    first_lines = {field: value.partition("\n")[0].strip() for field, value in fields.items()}
    first_lines["superseded"] = ", ".join(_list_lines(fields.get("superseded", "")))
    status_text = fields.get("status", "")
    if re.match(_UNFILLED_CHOICES, status_text):
        status_text = first_lines["status"] = ""
    status = status_words.read_labelled_status(status_text, first_lines["superseded"])
    supersedes = _list_lines(fields.get("supersedes", ""))
    # An entry with an Author is ours or like ours. Its labels say it all, so no word in its prose changes a status.
    if shown_text and "author" not in fields:
        # Nor does a mention overrule a status that is spelled out.
        status = status or status_words.read_implied_status(title, "" if fields.get("status") else shown_text)
        supersedes += status_words.find_supersede_claims(shown_text)
    return Decision(
        title=title,
        id=id,
        date=date or dates.find(first_lines.get("date", "")) or None,
        status=status or DecisionStatus.ACTIVE,
        context=_read_prose(fields, "context"),
        decision=_read_prose(fields, "decision"),
        rejected=read_rejected(fields),
        supersedes=tuple(supersedes),
        affects=tuple(
            pattern for line in _list_lines(fields.get("affects", "")) for pattern in _read_patterns(line)
        ),
        reversibility=_read_reversibility(first_lines.get("reversibility", "")),
        check=_read_command(first_lines.get("check", "")),
        revisit=dates.find(first_lines.get("revisit", "")),
        author=first_lines.get("author", ""),
        path=path,
        text=text,
        status_text=_choose_status_text(first_lines),
    )


def is_like_path(word: str) -> bool:
    return bool(re.search(_LIKE_A_PATH, word)) and not re.search(_NO_PATH, word)


def _list_lines(value: str) -> list[str]:
    """The lines of a field that may be a list, without their markers and without the prose that follows."""
    listed = value and re.match(scopes.LISTED, value)
    lines = listed[0].split("\n") if listed else []
    return [re.sub(rf"^\s*(?:{markdown.BULLET})?", "", line).strip() for line in lines if line.strip()]


def _choose_status_text(first_lines: dict[str, str]) -> str:
    if re.search(r"\d", first_lines.get("superseded", "")):
        return f"Superseded by {first_lines['superseded']}"
    return first_lines.get("status", "")


def _read_prose(fields: dict[str, str], field: str) -> str:
    value = fields.get(field, "")
    # Where a ledger's parts are lists, ours is a list of one item.
    if "author" in fields and "\n" not in value:
        value = re.sub(r"^[-*+] +", "", value)
    return escaping.unescape(re.sub(r"(?m)^---\Z", "", value).strip())


def _read_patterns(value: str) -> tuple[str, ...]:
    if "`" in value:
        return tuple(markdown.find_code_spans(value))
    return tuple(word for word in re.split(r"[,;\s]+", value) if is_like_path(word))


def _read_reversibility(value: str) -> str:
    """The first word, so that "Irreversible, since we delete the rows" gives `irreversible`."""
    value = value.lower().replace("partially ", "partially-")
    return _END_OF_WORD.split(value, maxsplit=1)[0]


def _read_command(value: str) -> str:
    """A check is a value that is one code span. Other people use the label for things to check by hand."""
    if not (value.startswith("`") and value.endswith("`")):
        return ""
    spans = markdown.find_code_spans(value)
    if len(spans) != 1:
        return ""
    return spans[0]
