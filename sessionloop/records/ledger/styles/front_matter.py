"""The keys of a record's front matter. Each is read by itself, since people's YAML is often broken somewhere."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import yaml
from sessionloop.records.ledger import scopes
from sessionloop.records.ledger.styles import labels
from sessionloop.records.ledger.styles.fields import is_like_path

_KEY = re.compile(r"([\"']?)(?P<name>\w[\w .-]{0,60}?)\1 *:(?=\s|$)")
_COMMA_OUTSIDE_BRACES = r",(?![^{}]{0,200}\})"


class Key(NamedTuple):
    """It has the file's lines from `start` up to `end`. `text` is all that follows its colon."""

    name: str
    text: str
    start: int
    end: int

    @property
    def field(self) -> str:
        """`superseded_by` and `supersededBy` are one field."""
        return labels.identify_field(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", self.name))

    @property
    def value(self) -> Any:
        """None if it is empty, or no YAML."""
        if re.fullmatch(r" +(?!null)\w+", self.text):
            return self.text.strip()
        try:
            return yaml.load(f"key:{self.text}", self.name)["key"]
        except BadInput:
            return None

    @property
    def texts(self) -> list[str]:
        """The items of a list, or the one value."""
        value = self.value
        return [item for item in (value if isinstance(value, list) else [value]) if item and isinstance(item, str)]

    @property
    def is_scope(self) -> bool:
        return bool(re.fullmatch(scopes.FRONT_MATTER_KEYS, self.name))

    @property
    def patterns(self) -> list[str]:
        """Empty unless it names paths. Under some tools, `scope` is a topic."""
        value = self.value if self.is_scope else None
        if isinstance(value, str):
            words = [word.strip() for word in re.split(_COMMA_OUTSIDE_BRACES, value)]
            return [word for word in words if is_like_path(word)]
        if not isinstance(value, list):
            return []
        typed = [pattern for item in value if (pattern := _read_typed(item))]
        items = [item for item in value if isinstance(item, str) and ("/" in item or " " not in item)]
        # A bare name, such as `Makefile`, is a path only in the company of paths.
        if self.name.lower() in ("files", "paths") or any(is_like_path(item) or "*" in item for item in items):
            return [*filter(None, items), *typed]
        return typed

    @property
    def hides_patterns(self) -> bool:
        """Whether it seems to name files, in a way that we cannot read."""
        return self.is_scope and bool(re.search(r"\*|/(?!\w)|/\w+[/.]\w", self.text)) and not self.patterns


def read_keys(front_matter: Sequence[str]) -> list[Key]:
    """Those at the top level, from the lines between the marks."""
    starts = {number: key for number, line in enumerate(front_matter) if (key := _KEY.match(line))}
    keys = []
    for start, following in pairwise([*starts, len(front_matter)]):
        key, end = starts[start], following
        while not front_matter[end - 1].strip() or front_matter[end - 1].startswith("#"):
            end -= 1
        keys.append(Key(key["name"], "\n".join(front_matter[start:end])[key.end() :], start + 1, end + 1))
    return keys


def render_value(value: object) -> str:
    """On one line. JSON is YAML too."""
    return json.dumps(value, ensure_ascii=False)


def render_patterns(model: Key, patterns: Sequence[str]) -> str:
    """What follows the colon, with a type for each pattern if `model` has types."""
    if not any(isinstance(item, dict) for item in model.value or ()):
        return f" {render_value(patterns)}"
    lines = [""]
    for pattern in patterns:
        lines += ["  - type: path", f"    pattern: {render_value(pattern.removeprefix('!'))}"]
        if pattern.startswith("!"):
            lines.append("    negate: true")
    return "\n".join(lines)


def _read_typed(item: object) -> str:
    """As adrkit has them. Its other types name packages and the like."""
    match item:
        case {"type": "path", "pattern": str(pattern), "negate": "true"}:
            return f"!{pattern}"
        case {"type": "path", "pattern": str(pattern)}:
            return pattern
    return ""
