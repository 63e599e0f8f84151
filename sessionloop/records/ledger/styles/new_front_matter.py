"""The front matter of a new record, with every key that the folder's records share."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.record_names import get_stem
from sessionloop.records.ledger.styles import ids
from sessionloop.records.ledger.styles.front_matter import Key, render_patterns, render_value
from sessionloop.records.ledger.styles.record import Record

_DAY_OF_WRITING = r"(?i)(?:last.?)?(?:created|updated|modified)(?:.?(?:at|on))?"
# What is true of all the others says nothing of who took part in this one.
_PEOPLE = r"(?i)decid|decision.?maker|owner|consult|inform|review|approv|provenance|by$"


class FrontMatter(NamedTuple):
    """`copied` are the keys that have the others' value, and `empty` those that have none."""

    lines: list[str]
    copied: list[str]
    empty: list[str]
    holds_scope: bool = False


def plan_front_matter(
    model: Record, records: Sequence[Record], new: Decision, known: dict[str, str], scope_key: str
) -> FrontMatter:
    """`known` has the title, the status and the date, as they are to be written.

    `scope_key` is for the scope, if no record shows which key that is.
    """
    if not model.keys:
        return FrontMatter([], [], [])
    others = [record for record in records if record.keys]
    scope = _find_scope_key(others, scope_key) if new.affects else None
    values: dict[str, str] = {}
    copied, empty = [], []
    for name, key in model.keys.items():
        texts = {record.keys[name].text if name in record.keys else None for record in others}
        if key.field in known:
            values[name] = f" {known[key.field]}"
        elif None in texts or (scope and name == scope.name):
            continue
        elif own := _fill(key, model, others, new, known["date"]):
            values[name] = own
        elif key.field in ("supersedes", "superseded") or not any(one.keys[name].value for one in others):
            values[name] = _render_empty(key)
        elif len(texts) == 1 < len(others) and not (key.patterns or key.field or re.search(_PEOPLE, name)):
            values[name] = key.text
            copied.append(name)
        else:
            values[name] = _render_empty(key)
            empty.append(name)
    holds_scope = False
    if scope:
        values[scope.name] = render_patterns(scope, new.affects)
        holds_scope = tuple(scope._replace(text=values[scope.name]).patterns) == new.affects
    return FrontMatter([f"{name}:{value}" for name, value in values.items()], copied, empty, holds_scope)


def describe_gaps(front: FrontMatter, path: str, labels: Sequence[str]) -> str:
    """`labels` are those below the title that the new record lacks."""
    notes = []
    if unfilled := [*front.empty, *labels]:
        notes.append(f"fill in {text.join_first(unfilled, 20)} in {path}, as the other records do")
    if front.copied:
        notes.append(f"check {text.join_first(front.copied, 20)} in {path}, copied from the other records")
    return "; ".join(notes)


def _find_scope_key(records: Sequence[Record], usual: str) -> Key | None:
    """The newest that names paths, or else an empty list that could."""
    keys = [key for record in reversed(records) for key in record.keys.values() if key.is_scope]
    keys += [Key(usual, " []", 0, 0)] if usual else []
    return next((key for key in keys if key.patterns), None) or next((key for key in keys if key.value == []), None)


def _fill(key: Key, model: Record, others: Sequence[Record], new: Decision, day: str) -> str:
    """What follows the colon, where the new record itself has the answer."""
    if re.fullmatch(_DAY_OF_WRITING, key.name):
        return f" {day}"
    if key.name.lower() in ("author", "authors") and new.author:
        return f" {render_value([new.author] if isinstance(key.value, list) else new.author)}"
    if len(others) < 2 and key.name.lower() not in ("id", "adr", "number", "slug"):
        return ""
    if all(get_stem(record.path) in record.keys[key.name].text for record in others):
        return key.text.replace(get_stem(model.path), get_stem(new.path))
    if all(_find_own_number(record, key.name) for record in others) and (own := _find_own_number(model, key.name)):
        return key.text.replace(own, ids.pad_like(own, int(re.findall(r"\d+", new.id or "")[-1])))
    return ""


def _find_own_number(record: Record, name: str) -> str:
    """As a value like `ADR-007` spells it."""
    found = re.fullmatch(r"\D*(\d{1,6})\W*", record.keys[name].text)
    return found[1] if found and record.name.number and int(found[1]) == int(record.name.number) else ""


def _render_empty(key: Key) -> str:
    value = key.value
    if not value:
        return key.text if value is not None or key.text.strip() in ("null", "~") else ""
    return f" {render_value({} if isinstance(value, dict) else type(value)())}"
