"""The hooks that we install for a host, from `hooks/NAME.json`.

Settings get committed, so a command must be silent for a teammate who lacks the program, in whichever shell the
host picks. Each is two commands in one line:

    ${for_powershell+'}; FOR POWERSHELL #'}; FOR SH
    ${cmd 2>NUL & FOR CMD & rem }; FOR POWERSHELL

PowerShell takes all from `${` to the first `}` for the name of an unset variable, and all after `#` for a comment.
For sh, that variable runs on past the quotes. For cmd, `${cmd` is a command that fails unseen, and `rem` begins a
comment. Neither form calls a cmdlet, whose loading would slow each hook, and neither has `&&` or `||`, which
PowerShell 5.1 lacks. Without the program, sh still reads the payload, since Codex reports a broken pipe.

Cursor's commands are the bare call. It may paste the payload before or after a command, as a here-document, and
only a single call gets it both ways.
"""

import json
import re

from sessionloop.base.core import assets
from sessionloop.base.hosts.shared.records import Record, as_list, as_record

# The user may have put a folder before the program.
_FOLDER = re.compile(r"(?<!\S)\S+(?=sessionloop(?: hook | >/dev/null))")
_CALL = re.compile(r"sessionloop hook \w+ \w+")
# A call in a command of the user's own making, perhaps with a quoted path or with options before `hook`.
_ANY_CALL = re.compile(r"""\bsessionloop(?:\.exe)?["']?\s+(?:-[^;&|]*?\s)?hook\s+(\w+)\s+(\w+)""")
# A call with nothing of the user's around it: at most a fallback that lets it succeed.
_PLAIN_CALL = re.compile(rf"({_CALL.pattern})(?:(?:;| \|\|) (?:echo [^\s;&|<>$`]+|exit 0))?")
_COMMAND_KEYS = ("command", "commandWindows")


class HookDefinitions:
    def __init__(self, host_name: str) -> None:
        # What the host needs beside the hooks, such as a version.
        self.header: Record = json.loads(assets.read(f"hooks/{host_name}.json"))
        events = self.header.pop("hooks")
        self.groups: dict[str, Record] = {event: group for event, [group] in events.items()}
        self.is_flat = not any("hooks" in group for group in self.groups.values())
        handlers = [handler for group in self.groups.values() for handler in self.list_handlers(group)]
        self._present_commands = {handler["command"] for handler in handlers}
        self._by_call = {call: handler for handler in handlers for call in _CALL.findall(handler["command"])}

    def list_handlers(self, group: object) -> list[Record]:
        if self.is_flat:
            return [as_record(group)]
        return list(map(as_record, as_list(as_record(group).get("hooks"))))

    def is_ours(self, handler: Record) -> bool:
        command = _strip_folders(handler)
        return command in self._present_commands or bool(self.find_replacement(command))

    def calls_our_hook(self, event: str, handler: Record) -> bool:
        """Whether a handler makes this event's call, however the user has edited the command around it."""
        ours = {call for own in self.list_handlers(self.groups.get(event)) for call in _list_calls(own)}
        return not ours.isdisjoint(_list_calls(handler))

    def find_replacement(self, command: str) -> dict[str, str]:
        """The current commands, by their key, for a command of ours that is not current. Empty for any other."""
        call = _PLAIN_CALL.fullmatch(command)
        if call is None:
            return {}
        handler = self._by_call.get(call[1], {})
        return {key: handler[key] for key in _COMMAND_KEYS if key in handler}


def _list_calls(handler: Record) -> list[tuple[str, str]]:
    return _ANY_CALL.findall(str(handler.get("command")))


def _strip_folders(handler: Record) -> str:
    return _FOLDER.sub("", str(handler.get("command")))
