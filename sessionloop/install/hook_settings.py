"""Our hooks in an agent host's settings file. Everything else in it stays as it is, comments included.

The settings have this shape: `{"hooks": {EVENT: [{"hooks": [HANDLER, ...]}, ...]}}`. An object in an event's list
is called a group. Some hosts have a flat list, in which each handler is its own group.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import files
from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.hosts.shared.records import Record, as_list
from sessionloop.install import jsonc
from sessionloop.install.hook_definitions import HookDefinitions


class _Handler(NamedTuple):
    """A handler, and where it stands in the settings."""

    event: str
    values: Record
    path: jsonc.KeyPath
    group_path: jsonc.KeyPath
    is_alone: bool


class HookSettings:
    """One settings file, which need not exist. Raises BadInput if it is not in the shape that hosts read."""

    def __init__(self, path: Path, host_name: str) -> None:
        self.path = path
        self._definitions = HookDefinitions(host_name)
        self.file = TextFile(files.read(path) or b"")
        self.text = self.file.text
        if not self.text.strip():
            self.text = "{}\n"
        try:
            self.values = self._parse()
        except ValueError as error:
            raise BadInput(f"{path} is left alone: {error}", "mend it, then run this again") from error

    def list_missing_events(self) -> list[str]:
        """The events with no handler of ours. One that the user has adjusted is theirs to keep, and counts."""
        present = {handler.event for handler in self._find_our_handlers(self.text)}
        present.update(self.list_edited_events())
        return [event for event in self._definitions.groups if event not in present]

    def list_edited_events(self) -> list[str]:
        """The events whose command the user has rewritten, and which still call us. We never change those."""
        events = [
            handler.event
            for handler in self._find_handlers(self.text)
            if self._definitions.calls_our_hook(handler.event, handler.values)
            and not self._definitions.is_ours(handler.values)
        ]
        return list(dict.fromkeys(events))

    @property
    def is_outdated(self) -> bool:
        return self.build_text_with_our_hooks(adds_missing=False) != self.text

    def build_text_with_our_hooks(self, *, adds_missing: bool) -> str:
        """Our commands become current. A timeout, matcher or Windows command may be the user's, so it stays."""
        text = self.text
        for handler in self._find_our_handlers(self.text):
            for key, command in self._definitions.find_replacement(handler.values["command"]).items():
                if key == "command":
                    text = jsonc.replace_member(text, [*handler.path, key], command)
                elif key not in handler.values:
                    text = jsonc.add_member(text, handler.path, key, command)
        if not adds_missing:
            return text
        for key, value in {**self._definitions.header, "hooks": {}}.items():
            if key not in self.values:
                text = jsonc.add_member(text, [], key, value)
        for event in self.list_missing_events():
            group = self._definitions.groups[event]
            if event in self.values.get("hooks", {}):
                text = jsonc.add_item(text, ["hooks", event], group)
            else:
                text = jsonc.add_member(text, ["hooks"], event, [group])
        return text

    def build_text_without_our_hooks(self) -> str:
        text = self.text
        # Each removal moves the handlers after it, so the text is parsed afresh for the next.
        while handler := next(self._find_our_handlers(text), None):
            text = jsonc.remove(text, _choose_part_to_remove(jsonc.load(text)["hooks"], handler))
        return text

    def is_blank(self, text: str) -> bool:
        """Whether nothing of the user's is in it, not even a comment."""
        return "".join(text.split()) in ("{}", json.dumps(self._definitions.header, separators=(",", ":")))

    def _parse(self) -> Record:
        values = jsonc.load(self.text)
        if not isinstance(values, dict) or not isinstance(values.get("hooks", {}), dict):
            raise ValueError("it or its `hooks` is not an object")
        for event, groups in values.get("hooks", {}).items():
            if event in self._definitions.groups and not isinstance(groups, list):
                raise ValueError("an event under `hooks` is not a list")
        return values

    def _find_our_handlers(self, text: str) -> Iterator[_Handler]:
        return (handler for handler in self._find_handlers(text) if self._definitions.is_ours(handler.values))

    def _find_handlers(self, text: str) -> Iterator[_Handler]:
        for event, groups in jsonc.load(text).get("hooks", {}).items():
            for group_index, group in enumerate(as_list(groups)):
                group_path: jsonc.KeyPath = ["hooks", event, group_index]
                handlers = self._definitions.list_handlers(group)
                for index, values in enumerate(handlers):
                    path = group_path if self._definitions.is_flat else [*group_path, "hooks", index]
                    yield _Handler(event, values, path, group_path, is_alone=len(handlers) == 1)


def _choose_part_to_remove(events: Record, handler: _Handler) -> jsonc.KeyPath:
    """The largest part of the settings that holds nothing but this handler."""
    if not handler.is_alone:
        return handler.path
    if len(events[handler.event]) > 1:
        return handler.group_path
    if len(events) > 1:
        return ["hooks", handler.event]
    return ["hooks"]
