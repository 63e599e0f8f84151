"""Parsed YAML or JSON into records and back, with errors that name the file, line and key.

A record is a named tuple. A field's type says what is accepted: text, a number, a bool, an enum or `Literal`,
another record, a tuple or dict of these, or `X | None`. `Annotated[TYPE, Field(...)]` says more of a field. If the
record has a method `validate`, a ValueError from that is reported with the place in the file.
"""

import enum
import re
import types
import typing
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from sessionloop.base.core import text
from sessionloop.base.core.errors import BadInput

T = TypeVar("T")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBERS: dict[type, str] = {int: r"-?\d{1,18}", float: r"-?\d{1,18}(\.\d+)?"}


class SourceLocation(NamedTuple):
    """Where a value stands: the file, the line if it is known, and the keys that lead to it, joined by dots."""

    source: str
    line: int = 0
    key: str = ""

    def inside(self, mapping: dict[str, Any], name: str) -> "SourceLocation":
        """The location of one key of the mapping that stands here."""
        # A mapping from `yaml.load` knows the line of each key. One from JSON does not.
        line = getattr(mapping, "lines", {}).get(name, self.line)
        if self.key:
            name = f"{self.key}.{name}"
        return SourceLocation(self.source, line, name)

    def error(self, problem: str, fix: str = "") -> BadInput:
        """The error to raise about the value that stands here."""
        subject = self.source
        if self.line:
            subject += f":{self.line}"
        if self.key:
            subject += f": `{self.key}`"
        return BadInput(f"{subject} {problem}", fix)


class Field(NamedTuple):
    """`doc` is its line on the reference page. `check` is given its value, the raw value and the location.

    Plain text may stand for a record with only the field that `is_short_form`. `key` is its name in the data, where
    that differs. A field that is not `is_data` is for our own use.
    """

    doc: str = ""
    check: Callable[[Any, Any, SourceLocation], None] | None = None
    is_short_form: bool = False
    user_only: bool = False
    # It counts in the user's and in the private config, and never in the repo's.
    personal: bool = False
    key: str = ""
    is_data: bool = True


class Declaration(NamedTuple):
    name: str
    type: Any
    field: Field


def is_record(value: object) -> bool:
    """True of a record's class too."""
    return hasattr(value, "_fields")


@cache
def list_declarations(shape: type) -> dict[str, Declaration]:
    """A record's fields, by their keys in the data."""
    declarations = {}
    for name, annotation in shape.__annotations__.items():
        [field] = getattr(annotation, "__metadata__", [Field()])
        if field.is_data:
            plain = annotation.__origin__ if hasattr(annotation, "__metadata__") else annotation
            declarations[field.key or name] = Declaration(name, plain, field)
    return declarations


def from_data(shape: type[T], data: object, source: str, *, strict: bool = True) -> T:
    """A `shape` made from `data`. Unknown keys are errors if `strict`, and are skipped otherwise."""
    return cast(T, _read_value(shape, data, SourceLocation(source), strict))


def to_data(value: object, *, whole: bool = False) -> Any:
    """`value` as dicts, lists and scalars. Fields at their default are left out unless `whole`."""
    if is_record(value):
        return _record_to_data(value, whole=whole)
    if isinstance(value, dict):
        return {name: to_data(item, whole=whole) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_data(item, whole=whole) for item in value]
    if isinstance(value, enum.Enum):
        return value.value
    return value


@lru_cache(maxsize=256)
def to_snake_case(name: str) -> str:
    """The form in which keys and choices are compared, so that `Stopped at` and `stopped-at` are the same."""
    return re.sub(r"[-\s]+", "_", name.strip().lower())


def _record_to_data(record: Any, *, whole: bool) -> dict[str, Any]:
    data = {}
    for key, (name, _, _) in list_declarations(record.__class__).items():
        value = getattr(record, name)
        if whole or name not in record._field_defaults or value != record._field_defaults[name]:
            data[key] = to_data(value, whole=whole)
    return data


def _read_value(shape: Any, data: Any, place: SourceLocation, strict: bool) -> Any:
    if shape is str:
        return _read_text(data, place)
    if typing.get_origin(shape):
        return _read_generic(shape, data, place, strict)
    if is_record(shape):
        return _read_record(shape, data, place, strict)
    if issubclass(shape, enum.Enum):
        return _read_choice({member.value: member for member in shape}, data, place)
    if shape is bool:
        return _read_choice(_BOOLEANS, data, place)
    return _read_number(shape, data, place)


def _read_generic(shape: Any, data: Any, place: SourceLocation, strict: bool) -> Any:
    """Read a type that has arguments: `X | None`, `tuple[X, ...]`, `dict[str, X]` or `Literal[...]`."""
    origin = typing.get_origin(shape)
    arguments = typing.get_args(shape)
    if origin in (types.UnionType, typing.Union):
        if data is None:
            return None
        return _read_value(arguments[0], data, place, strict)
    if origin is tuple:
        return _read_tuple(arguments[0], data, place, strict)
    if origin is dict:
        return _read_dict(arguments[1], data, place, strict)
    if origin is typing.Literal:
        return _read_choice({choice: choice for choice in arguments}, data, place)
    raise TypeError(f"a field cannot have the type {shape}")


def _read_tuple(item_shape: Any, data: Any, place: SourceLocation, strict: bool) -> tuple[Any, ...]:
    """A single value counts as a list of one. Empty items are skipped."""
    if not isinstance(data, list):
        data = [data]
    return tuple(_read_value(item_shape, item, place, strict) for item in data if item is not None)


def _read_dict(item_shape: Any, data: Any, place: SourceLocation, strict: bool) -> dict[str, Any]:
    _require_mapping(data, place)
    return {name: _read_value(item_shape, item, place.inside(data, name), strict) for name, item in data.items()}


def _read_record(shape: Any, data: Any, place: SourceLocation, strict: bool) -> Any:
    declarations = list_declarations(shape)
    if data is None:
        data = {}
    if isinstance(data, str):
        data = {key: data for key, declared in declarations.items() if declared.field.is_short_form} or data
    _require_mapping(data, place)
    values = _read_fields(declarations, data, place, strict)
    for key, name in _list_required(shape):
        if name not in values:
            raise place.error(f"needs `{key}`", "add it")
    record = shape(**values)
    try:
        if hasattr(record, "validate"):
            record.validate()
    except ValueError as error:
        raise place.error(str(error)) from error
    return record


@cache
def _list_required(shape: Any) -> list[tuple[str, str]]:
    """The key and the name of each field that has no default."""
    return [
        (key, name) for key, (name, _, _) in list_declarations(shape).items() if name not in shape._field_defaults
    ]


def _read_fields(
    declarations: dict[str, Declaration], data: dict[str, Any], place: SourceLocation, strict: bool
) -> dict[str, Any]:
    """The value of each field that `data` gives. A key with no value is as good as absent."""
    values = {}
    for written, raw_value in data.items():
        key = to_snake_case(written)
        key_place = place.inside(data, written)
        if key not in declarations and strict:
            raise key_place.error("is not a known key", text.suggest_nearest(key, declarations))
        if key not in declarations or raw_value is None:
            continue
        name, shape, field = declarations[key]
        values[name] = _read_value(shape, raw_value, key_place, strict)
        if field.check:
            field.check(values[name], raw_value, key_place)
    return values


def _require_mapping(data: Any, place: SourceLocation) -> None:
    if not isinstance(data, dict):
        raise place.error("must be a mapping", "write it as `key: value` lines")


def _read_choice(choices: dict[str, T], data: Any, place: SourceLocation) -> T:
    given = _read_text(data, place)
    for name, choice in choices.items():
        if to_snake_case(name) == to_snake_case(given):
            return choice
    # A YAML 1.1 writer turns a bare `off` into `false`.
    if given == "false" and "off" in choices:
        return choices["off"]
    raise place.error(f"cannot be `{text.shorten(given, 40)}`", f"use one of {', '.join(choices)}")


def _read_text(data: Any, place: SourceLocation) -> str:
    if isinstance(data, dict) and len(data) == 1:
        # `- Fix: the parser` is a mapping to YAML and a sentence to its author.
        [(start, rest)] = data.items()
        if rest is None:
            return f"{start}:"
        if not isinstance(rest, list | dict):
            return f"{start}: {rest}".rstrip()
    if data is None or isinstance(data, list | dict):
        raise place.error("must be text", "give one value, in quotes if it holds `: ` or starts with a symbol")
    if isinstance(data, bool):
        return str(data).lower()
    return str(data)


def _read_number(shape: type, data: Any, place: SourceLocation) -> object:
    given = _read_text(data, place).strip()
    if not re.fullmatch(_NUMBERS[shape], given):
        raise place.error(f"must be a number, not `{text.shorten(given, 40)}`", "write digits only, like 30")
    return shape(given)
