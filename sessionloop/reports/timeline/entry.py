"""One thing on the timeline: a wrap, a decision, a session's report, a deploy, or a lesson in memory."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.records.deploys.model import Deploy, DeployState
from sessionloop.records.journal.file import JournalEntry
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.memory.store import MemoryEntry
from sessionloop.reports.timeline import wrap_story
from sessionloop.stops.sessions.report_file import SessionReport

_OUR_COMMENT = r"(?m)^<!-- sessionloop\b.*-->$\n*"
# A date, and what parts it from the title.
_LEADING_DATE = r"\d{4}-\d\d-\d\d *[—–:·|-] *"
# The keys of an insight or a reflection that hold what was learnt. The rest say where it came from.
_LESSON_KEYS = ("insight", "rule", "goal", "approach", "learnings", "do_differently", "prior_context", "tags")


class EntryKind(StrEnum):
    """In the order in which they happen, where their times are the same."""

    DECISION = "decision"
    MEMORY = "memory"
    WRAP = "wrap"
    SESSION = "session"
    DEPLOY = "deploy"


class TimelineEntry(NamedTuple):
    """`time` is a day alone where no more is known. `source` is the record, which may start with its title.

    The `author` is empty if it is not known. `path` is the record's file, except for a wrap.
    """

    kind: EntryKind
    id: str | None
    time: str | None
    branch: str | None
    title: str
    source: str
    decision: Decision | None = None
    author: str = ""
    path: str = ""

    @property
    def day(self) -> str:
        return (self.time or "")[:10]

    @property
    def body(self) -> str:
        """The Markdown under the title."""
        first, _, rest = self.source.partition("\n")
        if first.startswith("#") or first == self.title:
            return re.sub(_OUR_COMMENT, "", rest).strip("\n")
        return self.source

    @property
    def text(self) -> str:
        """The body, with each note as it was given."""
        return unescape_lines(self.body)

    @property
    def notes(self) -> str:
        """What a search looks at: the text without the headings that each of our entries has."""
        if self.id is None or self.kind is EntryKind.DECISION:
            return self.text
        return unescape_lines(re.sub(r"(?m)^#+ .*\n*", "", self.body))


def unescape_lines(content: str) -> str:
    if "\\" not in content and "&#" not in content:
        return content
    return "\n".join(map(escaping.unescape, content.split("\n")))


def describe_wrap(entry: JournalEntry) -> TimelineEntry:
    title = re.sub(f"^{_LEADING_DATE}", "", entry.heading) or entry.heading
    time = _keep_if_valid(entry.time) or _keep_if_valid(dates.find(entry.heading))
    branch = wrap_story.find_branch(entry.text)
    return TimelineEntry(EntryKind.WRAP, entry.id or None, time, branch, title, entry.text, author=entry.author)


def describe_decision(decision: Decision, name: str, branch: str | None = None) -> TimelineEntry:
    time = _keep_if_valid(decision.date or "")
    entry = TimelineEntry(EntryKind.DECISION, name, time, branch, decision.title, decision.text, decision)
    return entry._replace(author=get_decider(decision), path=decision.path)


def get_decider(decision: Decision) -> str:
    """`decide` writes "unknown" where git knows no name."""
    if decision.author == "unknown":
        return ""
    return escaping.unescape(decision.author)


def describe_session(report: SessionReport) -> TimelineEntry:
    lines = report.text.split("\n")
    source = markdown.join_trimmed(lines[markdown.find_front_matter_end(lines) :])
    id = report.front.id
    title = report.goal or f"Session {id}"
    entry = TimelineEntry(EntryKind.SESSION, id, _keep_if_valid(report.front.ended), report.branch, title, source)
    return entry._replace(author=report.front.author or "", path=report.path)


def describe_deploy(deploy: Deploy) -> TimelineEntry:
    place = f" to {deploy.target}" if deploy.target else ""
    verb = "was cleared to deploy" if deploy.state is DeployState.ALLOWED else "deployed"
    title = f"{deploy.author} {verb} {deploy.commit[:7] or 'nothing'}{place}: {deploy.outcome}"
    lines = [f"Command: {deploy.command}", *["The worktree had uncommitted changes."] * deploy.dirty]
    if deploy.override:
        title += f"; overridden: {text.shorten(deploy.override, 80)}"
        lines += [f"Override: {deploy.override}", *(f"In spite of {finding}" for finding in deploy.findings)]
    source = "\n".join([title, *map(escaping.escape, map(text.one_line, lines))])
    return TimelineEntry(EntryKind.DEPLOY, None, deploy.time, None, title, source, author=deploy.author)


def describe_lesson(lesson: MemoryEntry) -> TimelineEntry:
    """Other programs write to memory too, so a value may be of any type."""
    lines = []
    for key in filter(lesson.get, _LESSON_KEYS):
        values = lesson[key] if isinstance(lesson[key], list) else [lesson[key]]
        lines.append(text.one_line(f"{key.replace('_', ' ')}: {', '.join(map(str, values))}"))
    title = text.one_line(str(lesson.get("title") or "")) or text.shorten("".join(lines[:1]), 80)
    source = "\n".join([title, *map(escaping.escape, lines)])
    # A reflection's time has no zone, so only its day is sure.
    time = str(lesson.get("ts") or str(lesson.get("time"))[:10])
    return TimelineEntry(EntryKind.MEMORY, None, _keep_if_valid(time), None, title, source)


def sort_newest_first(entries: Iterable[TimelineEntry]) -> list[TimelineEntry]:
    """They are given oldest first within each kind. Those without a time come last."""
    kinds = list(EntryKind)
    return sorted(entries, key=lambda entry: (clock.to_seconds(entry.time), kinds.index(entry.kind)))[::-1]


def _keep_if_valid(time: str) -> str | None:
    if time and clock.parse(time):
        return time
    return None
