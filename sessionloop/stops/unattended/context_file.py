"""context.md: the last ten unattended wraps, as Session A to J, and what to watch out for in each."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.formats import escaping, markdown
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.unwrapped import Marker

CONTEXT_FILE = "context.md"
_LABELS = "ABCDEFGHIJ"
_TASK_LABEL = "Task"
_WATCH_TITLE = "Watch Out For"
_NOTHING_TO_WATCH = "Nothing."
_ENTRY = r"""(?sx)
    Session[ ](?P<label>[A-J]) .*? \n                               # the heading
    <!--[ ](?P<conversation>\S+)[ ](?P<time>\S+)[ ]--> \n*
    (?P<body>.*)
"""


class ContextEntry(NamedTuple):
    """One unattended wrap. `body` is a Markdown list, and `doubts` says why it may be wrong or incomplete."""

    label: str
    conversation: str
    time: str
    body: str
    doubts: tuple[str, ...] = ()


class _Context(NamedTuple):
    """`watch_list` has the doubts of every entry, and any line that a person added to them."""

    entries: list[ContextEntry]
    watch_list: tuple[str, ...]


def name_entry(marker: Marker) -> str:
    """An entry's `conversation`."""
    return text.digest(os.path.realpath(marker.transcript))


def read_context(project: Project) -> list[ContextEntry]:
    """The entries, with the one that was added last at the front."""
    return _parse_context(project.local.read_text(CONTEXT_FILE)).entries


def read_task(body: str) -> str:
    return escaping.unescape(body.partition("\n")[0].removeprefix(f"- {_TASK_LABEL}: "))


def render_entry_body(task: str, details: Sequence[tuple[str, str]]) -> str:
    """The task, and then each detail that has a value, under its label."""
    rows = [(_TASK_LABEL, task or "unknown"), *details]
    return markdown.render_bullets(f"{label}: {text.one_line(value)}" for label, value in rows if value)


def add_context_entry(project: Project, conversation: str, time: str, body: str, doubts: Sequence[str]) -> str:
    """Put an entry on top, in place of any that had its label. Returns that label."""
    old = _parse_context(project.local.read_text(CONTEXT_FILE))
    label = _choose_label(old.entries, conversation)
    if any((one.conversation, one.body, one.doubts) == (conversation, body, tuple(doubts)) for one in old.entries):
        return label
    entries = [ContextEntry(label, conversation, time, body)]
    entries += [entry for entry in old.entries if entry.label != label]
    watch_list = [f"{_name_entry(label)}: {doubt}" for doubt in doubts]
    watch_list += [line for line in old.watch_list if not line.startswith(f"{_name_entry(label)}:")]
    project.local.put_text(CONTEXT_FILE, _render_context(entries, watch_list))
    return label


def _name_entry(label: str) -> str:
    return f"Session {label}"


def _choose_label(entries: list[ContextEntry], conversation: str) -> str:
    """The label that the conversation has already, or else the first free one, or else the oldest entry's."""
    for entry in entries:
        if entry.conversation == conversation:
            return entry.label
    taken = {entry.label for entry in entries}
    for label in _LABELS:
        if label not in taken:
            return label
    return entries[-1].label


def _parse_context(content: str) -> _Context:
    matches = []
    watch_list: tuple[str, ...] = ()
    _preamble, sections = markdown.split_sections(content)
    for title, body in sections:
        if match := re.match(_ENTRY, f"{title}\n{body}"):
            matches.append(match)
        elif title == _WATCH_TITLE:
            watch_list = text.without(markdown.parse_items(body), [_NOTHING_TO_WATCH])
    return _Context([_build_entry(match, watch_list) for match in matches], watch_list)


def _build_entry(match: re.Match[str], watch_list: tuple[str, ...]) -> ContextEntry:
    prefix = f"{_name_entry(match['label'])}: "
    doubts = tuple(line.removeprefix(prefix) for line in watch_list if line.startswith(prefix))
    return ContextEntry(match["label"], match["conversation"], match["time"], match["body"], doubts)


def _render_context(entries: list[ContextEntry], watch_list: list[str]) -> str:
    sections = []
    for entry in entries:
        title = f"{_name_entry(entry.label)} — {entry.time[:16]}"
        sections.append((title, f"<!-- {entry.conversation} {entry.time} -->\n\n{entry.body}"))
    sections.append((_WATCH_TITLE, markdown.render_bullets(watch_list) or _NOTHING_TO_WATCH))
    return markdown.render_document("# Unattended sessions", sections)
