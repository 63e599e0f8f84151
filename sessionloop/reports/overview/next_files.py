"""What bears on the files that the work goes on in: the decisions that govern them, and their dead ends."""

from collections.abc import Collection, Sequence

from sessionloop.base.formats.named_paths import NamedPaths
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.journal.dead_ends import DeadEnd
from sessionloop.repo.git import quoting, status
from sessionloop.repo.project.project import Project


def list_next_files(project: Project, handoff: Handoff) -> list[str]:
    """Those that a step names. It may name one that is still to be made, or a folder."""
    named = NamedPaths(handoff.steps)
    if not named.names:
        return []
    found = list(filter(named.has, status.list_tracked(project.repo, [])))
    unknown = [name for name in named.names if "/" in name and not any(path.endswith(name) for path in found)]
    return sorted(
        {
            *found,
            *(name.rstrip("/") + "/" if project.is_folder(name) else name for name in unknown if _is_inside(name)),
        }
    )


def _is_inside(name: str) -> bool:
    return not name.startswith("/") and ".." not in name.split("/")


def select_dead_ends(
    dead_ends: Sequence[DeadEnd], handoff: Handoff, files: Sequence[str], latest_entries: Collection[str]
) -> tuple[DeadEnd, ...]:
    """Those of the next `files` come first. Unfinished work also has those of its own files and its last stops."""
    selected = [dead_end for dead_end in dead_ends if any(map(dead_end.concerns, files))]
    if handoff.state and handoff.unfinished:
        own = list(map(quoting.unquote, (*handoff.state.dirty, *handoff.state.work)))
        selected += [one for one in dead_ends if one.entry in latest_entries or any(map(one.concerns, own))]
    return tuple(dict.fromkeys(selected))
