"""Finding the handoffs that are not ours, by their names."""

import re
from collections.abc import Iterator
from contextlib import suppress

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.own_files import is_handoff
from sessionloop.repo.project.project import Project

_FIRST_NAMES = ("handoff.md", "handover.md")
_NAMING_WORDS = r"\b(?:hand ?off|hand ?over|next ?session)\b"
# With any other word, as in `handoff-protocol.md`, the name is not plainly a handoff's.
_PLAIN_WORDS = frozenset(
    "handoff handover hand off over next session nextsession current latest project dev agent ai claude codex "
    "note notes prompt context plan todo".split()
)
_OF_OTHER_TOOLS = ("memory-bank/activeContext.md", ".planning/STATE.md", "task_plan.md", "progress.md")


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
