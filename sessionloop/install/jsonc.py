"""Small edits to a JSON file that may hold comments and trailing commas. Every byte outside the edit stays."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

# The keys and indexes that lead from the top to a value.
KeyPath = Sequence[str | int]

_SPACE_AND_COMMENTS = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
# A string, or anything like a number, true, false or null. The json module then judges it.
_SCALAR = re.compile(r'"(?:[^"\\\n]|\\.)*+"|[\w.+-]+')
_CLOSING_BRACKETS = {"{": "}", "[": "]"}
_DEEPEST = 100


class _Node(NamedTuple):
    """A value and its offsets in the text. A member of an object starts at its key."""

    start: int
    end: int
    value: Any
    children: dict[str | int, "_Node"]
    # The offsets of the commas on either side of it, where there is one.
    comma_before: int | None = None
    comma_after: int | None = None


def load(text: str) -> Any:
    """Raises ValueError."""
    return _find_node(text, []).value


def add_member(text: str, path: KeyPath, key: str, value: object) -> str:
    """The text with one more member at the end of the object at `path`."""
    return _add_child(text, path, f"{json.dumps(key)}: ", value)


def add_item(text: str, path: KeyPath, value: object) -> str:
    """The text with one more item at the end of the array at `path`."""
    return _add_child(text, path, "", value)


def replace_member(text: str, path: KeyPath, value: str) -> str:
    """The text with another string as the value of the object's member at `path`."""
    member = _find_node(text, path)
    key = _parse_value(text, member.start, depth=0)
    colon = _skip_space(text, key.end)
    return text[: _skip_space(text, colon + 1)] + json.dumps(value) + text[member.end :]


def remove(text: str, path: KeyPath) -> str:
    """The text without the value at `path`. A comment beside it stays."""
    node = _find_node(text, path)
    cuts = [(_find_start_of_cut(text, node), node.end)]
    comma = _choose_comma_to_cut(node)
    if comma is not None:
        cuts.append((comma, comma + 1))
    # The later cut comes first, so that the offsets of the earlier one still hold.
    for start, end in sorted(cuts, reverse=True):
        text = text[:start] + text[end:]
    return text


def _add_child(text: str, path: KeyPath, label: str, value: object) -> str:
    parent = _find_node(text, path)
    indent = _detect_indent(text)
    line_start = "\n" + indent * (len(path) + 1)
    addition = line_start + label + json.dumps(value, indent=indent).replace("\n", line_start)
    # It goes after any comment before the closing bracket. With no other change, a removal undoes this.
    position = len(text[: parent.end - 1].rstrip())
    if not parent.children and "\n" not in text[position : parent.end]:
        addition += "\n" + indent * len(path)
    text = text[:position] + addition + text[position:]
    last_child = max(parent.children.values(), default=None, key=lambda child: child.end)
    if last_child is None or last_child.comma_after is not None:
        return text
    return text[: last_child.end] + "," + text[last_child.end :]


def _detect_indent(text: str) -> str:
    """That of the top level's first member, if it has a line of its own. A deeper one's would be several steps."""
    starts = [child.start for child in _find_node(text, []).children.values()]
    indent = text[: min(starts, default=0)].rpartition("\n")[2]
    return indent if indent.isspace() else "  "


def _find_start_of_cut(text: str, node: _Node) -> int:
    """The space before a node goes with it, unless what follows would then move up into a `//` comment."""
    before = text[: node.start].rstrip()
    may_end_in_comment = "//" in before.rpartition("\n")[2]
    rest_of_line = text[node.end :].partition("\n")[0]
    if may_end_in_comment and rest_of_line.strip(", \t"):
        return node.start
    return len(before)


def _choose_comma_to_cut(node: _Node) -> int | None:
    """The comma after the node, or else the one before it. An only child may have neither."""
    if node.comma_after is not None:
        return node.comma_after
    return node.comma_before


def _find_node(text: str, path: KeyPath) -> _Node:
    node = _parse_value(text, _skip_space(text, 0), depth=0)
    if _skip_space(text, node.end) < len(text):
        raise ValueError("there is more after its end")
    for step in path:
        node = node.children[step]
    return node


def _parse_value(text: str, start: int, depth: int) -> _Node:
    if text.startswith(("{", "["), start) and depth <= _DEEPEST:
        return _parse_container(text, start, depth)
    scalar = _SCALAR.match(text, start)
    if scalar is None:
        raise _build_error(text, start, "is not JSON")
    return _Node(start, scalar.end(), json.loads(scalar[0]), {})


def _parse_container(text: str, start: int, depth: int) -> _Node:
    is_object = text[start] == "{"
    closing = _CLOSING_BRACKETS[text[start]]
    children: dict[str | int, _Node] = {}
    comma_before = None
    position = _skip_space(text, start + 1)
    while not text.startswith(closing, position):
        key: str | int
        if is_object:
            key, child = _parse_member(text, position, depth + 1)
        else:
            key = len(children)
            child = _parse_value(text, position, depth + 1)
        child = child._replace(comma_before=comma_before)
        position = _skip_space(text, child.end)
        if text.startswith(",", position):
            child = child._replace(comma_after=position)
            comma_before = position
            position = _skip_space(text, position + 1)
        elif not text.startswith(closing, position):
            raise _build_error(text, position, "lacks a comma or a bracket")
        children[key] = child
    values = {key: child.value for key, child in children.items()}
    if is_object:
        return _Node(start, position + 1, values, children)
    return _Node(start, position + 1, list(values.values()), children)


def _parse_member(text: str, start: int, depth: int) -> tuple[str, _Node]:
    key = _parse_value(text, start, depth)
    colon = _skip_space(text, key.end)
    if not isinstance(key.value, str) or not text.startswith(":", colon):
        raise _build_error(text, colon, "lacks a key or a colon")
    node = _parse_value(text, _skip_space(text, colon + 1), depth)
    return key.value, node._replace(start=start)


def _skip_space(text: str, position: int) -> int:
    """The next position that is neither space nor comment."""
    match = _SPACE_AND_COMMENTS.match(text, position)
    assert match is not None, "the pattern matches the empty string"
    return match.end()


def _build_error(text: str, position: int, problem: str) -> ValueError:
    line = text.count("\n", 0, position) + 1
    return ValueError(f"line {line} {problem}")
