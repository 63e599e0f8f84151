"""The config's YAML, through the cache. That spares most commands the import of PyYAML."""

from typing import Any

from sessionloop.base.core.cache import recall
from sessionloop.base.formats import yaml
from sessionloop.base.secrets.scan import redact


def load_yaml(text: str, source: str) -> Any:
    """What `yaml.load` gives. A text with a secret in it is parsed each time, since no secret is written."""

    def pack(document: Any) -> Any:
        # Escapes and folded lines can hide a secret in the text, so the values are searched too.
        searched = f"{text}\n{document}"
        return [_pack(document)] if redact(searched) == searched else None

    content = text.encode(errors="backslashreplace")
    return recall("yaml", content, lambda: yaml.load(text, source), pack, lambda kept: _unpack(kept[0]))


def _pack(value: Any) -> Any:
    """Each value of a mapping is paired with its line, which an error may have to name."""
    if isinstance(value, yaml.Mapping):
        return {name: [value.lines.get(name), _pack(item)] for name, item in value.items()}
    if isinstance(value, list):
        return [_pack(item) for item in value]
    return value


def _unpack(value: Any) -> Any:
    if isinstance(value, dict):
        mapping = yaml.Mapping()
        mapping.update({name: _unpack(item) for name, (_, item) in value.items()})
        mapping.lines = {name: line for name, (line, _) in value.items() if line}
        return mapping
    if isinstance(value, list):
        return [_unpack(item) for item in value]
    return value
