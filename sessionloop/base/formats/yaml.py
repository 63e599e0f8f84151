"""YAML in and out. Scalars are read as text, so `off`, `1.10` and `007` stay what their author wrote."""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sessionloop.base.core.errors import BadInput

DEEPEST = 50
MOST_NODES = 200_000
MOST_CHARACTERS = 8 << 20
_NO_WRAPPING = 1 << 30


class Mapping(dict[str, Any]):
    """A YAML mapping that remembers the line of each key."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}


class Cut(NamedTuple):
    """Text on a line that is no part of any value."""

    line: int
    text: str


def load(text: str, source: str) -> Any:
    """The value of a document. `source` names it in errors."""
    import yaml

    try:
        return _Builder(text, source).build_document()
    except (yaml.YAMLError, UnicodeError) as error:
        raise _explain_error(error, text, source) from error


def find_cut_text(text: str) -> list[Cut]:
    """What looks like part of a sentence to its author, and is a comment or a tag to YAML. The text must load."""
    import yaml

    lines = [*re.split("[\n\x85\u2028\u2029]", text), ""]
    cuts: list[Cut] = []
    for event in yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.ScalarEvent) and not event.style:
            cuts += _find_cuts_around(event, lines, text)
    return cuts


def _find_cuts_around(scalar: Any, lines: list[str], text: str) -> Iterator[Cut]:
    if scalar.tag and scalar.tag.startswith("!"):
        yield Cut(_get_line(scalar), scalar.tag)
    if scalar.anchor and f"*{scalar.anchor}" not in text:
        yield Cut(_get_line(scalar), f"&{scalar.anchor}")
    comment = re.match(r"\s*(#.*)", lines[scalar.end_mark.line][scalar.end_mark.column :])
    # After a single word, `# why` is a comment that was meant. `#123` hardly ever is.
    if comment and (" " in scalar.value or re.match(r"#\S", comment[1])):
        yield Cut(scalar.end_mark.line + 1, comment[1])


def dump(value: object, *, ascii_only: bool = False) -> str:
    """Block YAML with every string on one line, so that no text in it can close a fence."""
    import yaml

    class Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
        pass

    Dumper.add_representer(str, _represent_text)
    return str(yaml.dump(value, Dumper=Dumper, sort_keys=False, allow_unicode=not ascii_only, width=_NO_WRAPPING))


def with_key(text: str, name: str, value: str | None) -> str:
    """A person's YAML with one top-level key set, and their comments kept. None leaves the key with no value."""
    from ruamel.yaml import YAML

    editor = YAML()
    editor.preserve_quotes = True
    editor.width = _NO_WRAPPING
    editor.indent(mapping=2, sequence=4, offset=2)
    document = editor.load(text)
    if not isinstance(document, dict):
        # ruamel.yaml drops the comments of a file that holds nothing else.
        if text and not text.endswith("\n"):
            text += "\n"
        return text + dump({name: value})
    document[name] = value
    output = io.StringIO()
    editor.dump(document, output)
    return output.getvalue()


def _represent_text(dumper: Any, text: str) -> Any:
    if text.isprintable():
        return dumper.represent_scalar("tag:yaml.org,2002:str", text)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"')


def _explain_error(error: Exception, text: str, source: str) -> BadInput:
    problem = getattr(error, "problem", None) or getattr(error, "reason", "unreadable text")
    if "nesting depth" in str(problem):
        # libyaml's scanner can meet a limit of its own before it hands over the first event.
        return BadInput(f"{source}: the YAML is nested more than {DEEPEST} deep", "flatten it")
    if mark := getattr(error, "problem_mark", None):
        source += f":{mark.line + 1}"
    return BadInput(f"{source}: not valid YAML: {problem}", _suggest_fix(text))


def _suggest_fix(text: str) -> str:
    if re.match(r"\s*```", text):
        return "take away the code fence around it"
    if re.search(r"(?m)^<{7} ", text):
        return "settle the merge conflict in it"
    if ":\xa0" in text:
        return "replace the no-break space after a colon"
    return "check the indentation, and put quotes around text that holds `: ` or starts with a symbol"


class _Anchor(NamedTuple):
    """An anchored value, and how much each alias of it adds to the document."""

    value: Any
    nodes: int
    characters: int


class _Builder:
    """Builds values from parser events. PyYAML's own composer recurses in C, without a limit."""

    def __init__(self, text: str, source: str) -> None:
        import yaml

        self._events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self._source = source
        self._anchors: dict[str, _Anchor] = {}
        self._nodes = 0
        self._characters = 0

    def build_document(self) -> Any:
        document = None
        for event in self._events:
            if not _is_event(event, "DocumentStart"):
                continue
            value = self._build_value(next(self._events), depth=1)
            if value is None:
                continue
            if document is not None:
                raise BadInput(f"{self._source} holds more than one YAML document", "remove the `---` between them")
            document = value
        return document

    def _build_value(self, event: Any, depth: int) -> Any:
        if depth > DEEPEST:
            raise self._refuse(event, f"is nested more than {DEEPEST} deep", "flatten it")
        if _is_event(event, "Alias"):
            return self._expand_alias(event)
        nodes_before = self._nodes
        characters_before = self._characters
        self._count(event, 1, len(getattr(event, "value", "")))
        value: Any
        if _is_event(event, "Scalar"):
            value = _read_scalar(event)
        elif _is_event(event, "SequenceStart"):
            value = self._build_sequence(depth)
        else:
            value = self._build_mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(
                value, self._nodes - nodes_before, self._characters - characters_before
            )
        return value

    def _expand_alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._refuse(event, f"has an unknown alias *{event.anchor}", "put the text in quotes")
        anchor = self._anchors[event.anchor]
        self._count(event, anchor.nodes, anchor.characters)
        return anchor.value

    def _build_sequence(self, depth: int) -> list[Any]:
        items = []
        for event in self._events:
            if _is_event(event, "SequenceEnd"):
                break
            items.append(self._build_value(event, depth + 1))
        return items

    def _build_mapping(self, depth: int) -> Mapping:
        mapping = Mapping()
        for event in self._events:
            if _is_event(event, "MappingEnd"):
                break
            name = self._build_value(event, depth + 1)
            value = self._build_value(next(self._events), depth + 1)
            if not isinstance(name, str):
                raise self._refuse(event, "has a key that is not text", "put it in quotes")
            if name == "<<" and isinstance(value, dict):
                mapping.update({**value, **mapping})
            elif name in mapping.lines:
                raise self._refuse(event, f"has the key `{name}` twice", "keep one of them")
            else:
                mapping[name] = value
                mapping.lines[name] = _get_line(event)
        return mapping

    def _count(self, event: Any, nodes: int, characters: int) -> None:
        self._nodes += nodes
        self._characters += characters
        if self._nodes > MOST_NODES or self._characters > MOST_CHARACTERS:
            raise self._refuse(event, "is too large once its aliases are expanded", "use fewer aliases")

    def _refuse(self, event: Any, problem: str, fix: str) -> BadInput:
        return BadInput(f"{self._source}:{_get_line(event)}: the YAML {problem}", fix)


def _is_event(event: object, kind: str) -> bool:
    return type(event).__name__ == kind + "Event"


def _get_line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _read_scalar(event: Any) -> str | None:
    if not event.style and event.value in ("", "~", "null"):
        return None
    return str(event.value)
