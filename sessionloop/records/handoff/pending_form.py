"""Reading a handoff that is a pending file."""

import re
from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.cached import parse_handoff
from sessionloop.records.handoff.model import Handoff, HandoffFile, Problem
from sessionloop.records.handoff.syntax import MARK, Title
from sessionloop.records.journal import dead_ends
from sessionloop.records.pending.document import Document
from sessionloop.records.pending.names import PendingName


class StopTitle(StrEnum):
    """The sections that tell of one stop, and that the next does not carry on."""

    WHY = "Why"
    DETAILS = "In this session"
    DEAD_ENDS = dead_ends.TITLE
    CLOSED_THREADS = "Closed threads"
    OUTCOME = "State at this stop"


_STOP_SECTION = rf"(?ms)^## (?:{'|'.join(StopTitle)})\n.*?(?=^## |\Z)"


class ThreadChanges(NamedTuple):
    opened: tuple[str, ...] = ()
    closed: tuple[str, ...] = ()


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
        from sessionloop.records.handoff.prose import parse_prose, split_prose

        handoff = parse_prose(*split_prose(content.partition(f"\n## {Title.STATE}")[0]))
        parsed = parsed._replace(handoff=handoff, problem=Problem.STATE_DAMAGED)
    handoff = parsed.handoff._replace(as_typed=without_threads(parsed.handoff.as_typed))
    return parsed._replace(handoff=handoff, pending=name)


def parse_thread_changes(document: Document) -> ThreadChanges:
    """This is asked of many files, so it reads no more than it must."""
    from sessionloop.records.handoff import lists
    from sessionloop.records.handoff.prose import split_prose

    bodies = {Title.THREADS.value: "", StopTitle.CLOSED_THREADS.value: ""}
    for title, body in split_prose(document.prose)[1]:
        if title in bodies:
            bodies[title] = text.join_paragraphs(bodies[title], body)
    return ThreadChanges(*map(lists.parse_texts, bodies.values()))


def without_threads(as_typed: dict[str, str]) -> dict[str, str]:
    return {title: body for title, body in as_typed.items() if title != Title.THREADS}
