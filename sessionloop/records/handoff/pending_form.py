"""A handoff as a pending file. A reviewer sees what this stop has to say, and the rest is folded away."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff import lists
from sessionloop.records.handoff.model import Handoff, HandoffFile, Problem, RecordedState, SavedHandoff
from sessionloop.records.handoff.parse import parse_handoff
from sessionloop.records.handoff.prose import parse_prose, split_prose
from sessionloop.records.handoff.render import list_sections, render_title
from sessionloop.records.handoff.syntax import MARK, Title
from sessionloop.records.journal import dead_ends
from sessionloop.records.journal.file import AUTHOR_LABEL
from sessionloop.records.pending.document import Document
from sessionloop.records.pending.names import PendingKind, PendingName


class StopTitle(StrEnum):
    """The sections that tell of one stop, and that the next does not carry on."""

    WHY = "Why"
    DETAILS = "In this session"
    DEAD_ENDS = dead_ends.TITLE
    CLOSED_THREADS = "Closed threads"
    OUTCOME = "State at this stop"


# The state and the list of steps say all that these would.
_LEFT_OUT = (Title.START, Title.COMMANDS, Title.DIRTY)
_ALWAYS_FOLDED = (Title.PARKED, Title.RESOURCES, Title.EVIDENCE, Title.STATE)
_ALWAYS_SHOWN_BY_A_WRAP = (Title.NEXT, Title.TASKS, Title.BLOCKERS)
_STOP_SECTION = rf"(?ms)^## (?:{'|'.join(StopTitle)})\n.*?(?=^## |\Z)"


class ThreadChanges(NamedTuple):
    opened: tuple[str, ...] = ()
    closed: tuple[str, ...] = ()


def render_stop(
    handoff: SavedHandoff,
    threads: ThreadChanges,
    story: Sequence[tuple[str, str]],
    earlier: HandoffFile | None,
) -> Document:
    """`story` is what a wrap adds for the journal. What the `earlier` file said already is not shown again."""
    own = handoff._replace(threads=threads.opened, as_typed=_without_threads(handoff.as_typed))
    said_already = _list_said_already(earlier, is_wrap=bool(story))
    shown = []
    folded = []
    for section in list_sections(own):
        if section[0] in _ALWAYS_FOLDED or section in said_already:
            folded.append(section)
        elif section[0] not in _LEFT_OUT:
            shown.append(section)
    shown.append((StopTitle.CLOSED_THREADS, markdown.render_bullets(threads.closed)))
    shown += story or [(StopTitle.OUTCOME, markdown.render_bullets(describe_outcome(handoff.state)))]
    return Document(
        render_title(handoff),
        markdown.render_document(handoff.preamble, shown).rstrip("\n"),
        markdown.render_document("", folded).rstrip("\n"),
    )


def describe_outcome(state: RecordedState) -> list[str]:
    """The status, how git stood, and who stopped."""
    commit = "no commit yet"
    if state.head:
        commit = state.head[:7]
    tree = "clean"
    if state.dirty:
        tree = f"uncommitted: {text.join_first([markdown.render_code(path) for path in state.dirty], 10)}"
    lines = [f"{state.status}: {state.reason}", f"{state.branch or 'Detached HEAD'} at {commit}, {tree}"]
    if state.author:
        lines.append(AUTHOR_LABEL + state.author)
    return lines


def parse_stop(name: PendingName, document: Document) -> HandoffFile:
    """The handoff in a pending file. Its threads are only those that it opened."""
    prose = re.sub(_STOP_SECTION, "", document.prose)
    content = text.join_paragraphs(f"# {document.title}", MARK, prose.strip("\n"), document.folded) + "\n"
    file = TextFile.from_text(content)
    try:
        parsed = parse_handoff(file, name.path)
    except Failure as failure:
        parsed = HandoffFile(Handoff(), name.path, file, Problem.STATE_DAMAGED, failure.cause)
    if parsed.problem in (Problem.FOREIGN, Problem.CONFLICTED) or parsed.handoff == Handoff():
        handoff = parse_prose(*split_prose(content.partition(f"\n## {Title.STATE}")[0]))
        parsed = parsed._replace(handoff=handoff, problem=Problem.STATE_DAMAGED)
    handoff = parsed.handoff._replace(as_typed=_without_threads(parsed.handoff.as_typed))
    return parsed._replace(handoff=handoff, pending=name)


def parse_thread_changes(document: Document) -> ThreadChanges:
    """This is asked of many files, so it reads no more than it must."""
    bodies = {Title.THREADS.value: "", StopTitle.CLOSED_THREADS.value: ""}
    for title, body in split_prose(document.prose)[1]:
        if title in bodies:
            bodies[title] = text.join_paragraphs(bodies[title], body)
    return ThreadChanges(*map(lists.parse_texts, bodies.values()))


def _list_said_already(earlier: HandoffFile | None, *, is_wrap: bool) -> list[tuple[str, str]]:
    if earlier is None or earlier.pending is None:
        return []
    always_shown: tuple[str, ...] = (Title.THREADS, *_LEFT_OUT)
    if is_wrap:
        always_shown += _ALWAYS_SHOWN_BY_A_WRAP
    if is_wrap and earlier.pending.kind is PendingKind.WRAP:
        always_shown += (Title.SUMMARY,)
    return [section for section in list_sections(earlier.handoff) if section[0] not in always_shown]


def _without_threads(as_typed: dict[str, str]) -> dict[str, str]:
    return {title: body for title, body in as_typed.items() if title != Title.THREADS}
