"""Handoffs that are not ours, found by their names. One beside the one in use is never passed over in silence.

A handoff keeps a mark of each file that it has `seen`. Any other becomes a step, and the next write saves that step
and the new mark together.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.model import Handoff, HandoffFile, RecordedState
from sessionloop.records.handoff.own_files import is_handoff
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import is_on_trunk, writes_pending

_FIRST_NAMES = ("handoff.md", "handover.md")
_NAMING_WORDS = r"\b(?:hand ?off|hand ?over|next ?session)\b"
# With any other word, as in `handoff-protocol.md`, the name is not plainly a handoff's.
_PLAIN_WORDS = frozenset(
    "handoff handover hand off over next session nextsession current latest project dev agent ai claude codex "
    "note notes prompt context plan todo".split()
)
_OF_OTHER_TOOLS = ("memory-bank/activeContext.md", ".planning/STATE.md", "task_plan.md", "progress.md")
_PATH_DIGITS = 4
# Old marks stay, since two clones may each have their own ignored file of one name.
_MOST_MARKS = 8


def find_picked(project: Project) -> str:
    """The file that the `handoff` setting names, if it is there."""
    with suppress(Failure):
        if path := project.config.handoff.removeprefix("./"):
            if is_handoff(path) or project.exists(path):
                return path
            if project.base is project:
                project.warn(f"the config's `handoff` is {path}, and there is no such file; change or remove it")
    return ""


def list_stand_ins(project: Project) -> list[str]:
    """The files that can stand in for NEXT_SESSION.md, the first choice first."""
    if picked := find_picked(project):
        return _drop_our_records(project, [picked])
    paths = [path for path, is_plain in _list_named(project) if is_plain]
    return _drop_our_records(project, sorted(paths, key=_rank))


def list_lookalikes(project: Project) -> list[str]:
    """The files that may hold open work, and that are read only if the setting picks one."""
    if find_picked(project):
        return []
    paths = [path for path, is_plain in _list_named(project) if not is_plain]
    return _drop_our_records(project, [*paths, *filter(None, map(project.find, _OF_OTHER_TOOLS))])


def _list_named(project: Project) -> Iterator[tuple[str, bool]]:
    """Each file at the root or in docs/ with a word for a handoff in its name, and whether that name is plain."""
    for folder in ("", *(f"{name}/" for name in project.base.list_names("") if name.lower() == "docs")):
        for name in project.list_names(folder.rstrip("/")):
            lower = name.lower()
            if lower.endswith(".md") and ("hand" in lower or "next" in lower):
                words = text.split_name(name[:-3])
                if re.search(_NAMING_WORDS, " ".join(words)):
                    yield folder + name, name.isascii() and _PLAIN_WORDS.issuperset(words)


def _rank(path: str) -> tuple[bool, bool, int, str]:
    """HANDOFF.md and HANDOVER.md, then the root, then the shorter name."""
    return path.rpartition("/")[2].lower() not in _FIRST_NAMES, "/" in path, len(path), path.lower()


def _drop_our_records(project: Project, paths: list[str]) -> list[str]:
    ours: tuple[str, ...] = ()
    with suppress(Failure):
        ours = (project.config.journal.removeprefix("./"), project.config.ledger.removeprefix("./"))
    return [path for path in paths if not is_handoff(path) and path not in ours]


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
