"""Other people's handoffs beside the one in use. Nothing is taken from them, and none is passed over in silence.

A handoff keeps a mark of each file that it has `seen`. Any other becomes a step, and the next write saves that step
and the new mark together.
"""

from collections.abc import Iterator
from contextlib import suppress

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.model import Handoff, HandoffFile, RecordedState
from sessionloop.records.handoff.stand_ins import list_lookalikes, list_stand_ins
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import is_on_trunk, writes_pending

_PATH_DIGITS = 4
# Old marks stay, since two clones may each have their own ignored file of one name.
_MOST_MARKS = 8


def mark_as_seen(path: str, file: TextFile) -> str:
    """It gives away no name of an ignored file, and no formatter changes it."""
    return text.digest(path, size=_PATH_DIGITS) + text.digest(text.keep_letters(file.text), size=8)


def add_unread(project: Project, chosen: HandoffFile, root: HandoffFile) -> HandoffFile:
    """The rivals of a handoff that is not ours either are only named. They become steps once we have written."""
    if project.base is not project:
        return chosen
    handoff = chosen.handoff
    known = (*handoff.seen, *(() if root.reading else root.handoff.seen))
    marks, steps, unread = [], [], []
    for path, file in _read_handoffs(project, root):
        mark = mark_as_seen(path, file)
        if chosen.reading and path != chosen.path:
            unread.append(path)
            continue
        marks.append(mark)
        if chosen.reading or mark in known or _is_the_trunks(project, path, file):
            continue
        if any(other[:_PATH_DIGITS] == mark[:_PATH_DIGITS] for other in known):
            steps.append(f"Read {path}: it has changed, and nothing new was taken from it")
            unread.append(path)
        elif known or _is_later(project, path, handoff.state or root.handoff.state):
            steps.append(f"Read {path}: it is another handoff, and nothing was taken from it")
            unread.append(path)
    seen = tuple(dict.fromkeys([*marks, *handoff.seen]))[: max(len(marks), _MOST_MARKS)]
    handoff = handoff._replace(next=handoff.next + text.without(steps, handoff.next), seen=seen)
    return chosen._replace(handoff=handoff, unread=tuple(unread))


def list_unread(project: Project, file: HandoffFile) -> tuple[str, ...]:
    """Those handoffs, and the files that only look like one, if they were written since we wrapped."""
    state = file.handoff.state if has_been_wrapped(file) else None
    return (*file.unread, *(path for path in list_lookalikes(project) if _is_later(project, path, state)))


def has_been_wrapped(file: HandoffFile) -> bool:
    return bool(file.handoff.state and file.handoff.state.wrap)


def is_on_a_side_branch(project: Project) -> bool:
    """Whether the root files are the trunk's, and this line has a handoff of its own."""
    return writes_pending(project) and not is_on_trunk(project)


def _read_handoffs(project: Project, root: HandoffFile) -> Iterator[tuple[str, TextFile]]:
    """A link to NEXT_SESSION.md, or a copy of it, says nothing new."""
    if root.file and root.reading:
        yield root.path, root.file
    for path in list_stand_ins(project):
        with suppress(Failure):
            file = project.read(path)
            if file and file.text.strip() and not (root.file and root.file.data == file.data):
                yield path, file


def _is_the_trunks(project: Project, path: str, file: TextFile) -> bool:
    if not is_on_a_side_branch(project):
        return False
    from sessionloop.records.handoff.branch import came_from_trunk

    return came_from_trunk(project, HandoffFile(Handoff(), path, borrowed=file))


def _is_later(project: Project, path: str, state: RecordedState | None) -> bool:
    """For want of a mark. A checkout renews a file's time, so this errs towards naming it."""
    with suppress(OSError):
        return state is None or project.locate(path).stat().st_mtime >= clock.to_seconds(state.time)
    return False
