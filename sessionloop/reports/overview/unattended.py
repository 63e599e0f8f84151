"""The conversations that ended without a wrap, and that no wrap has followed."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sessionloop.base.core import clock
from sessionloop.repo.git import discover
from sessionloop.repo.project import activity, unwrapped
from sessionloop.repo.project.line import name_worktree
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.unwrapped import Marker
from sessionloop.stops.unattended.context_file import CONTEXT_FILE, ContextEntry, name_entry, read_context

_LIFETIME = timedelta(days=30)


class UnattendedWork(NamedTuple):
    """Each list is newest first. `own` are this worktree's, and `removed` those of worktrees that are gone.

    `elsewhere` are in another worktree, by its present folder. `waiting` counts those that are not read yet.
    """

    own: list[ContextEntry]
    removed: list[Marker]
    elsewhere: list[Marker]
    waiting: int


def find_unattended_work(project: Project, written: datetime | None) -> UnattendedWork | None:
    """`written` is the time of the handoff."""
    entries = read_context(project)
    work = UnattendedWork(_select_own(project, entries, written), [], [], 0)
    markers = _list_open_markers(project)
    if not markers:
        return work if work.own else None

    here = name_worktree(project.repo)
    roots = {name_worktree(other): str(other.root) for other in discover.list_other_worktrees(project.repo)}
    wrapped_here = unwrapped.read_wrap_order(project, here)
    for marker in markers:
        is_new = marker.order > wrapped_here if wrapped_here else not _is_before(marker.ended, written)
        if marker.is_waiting:
            work = work._replace(waiting=work.waiting + 1)
        elif marker.worktree in roots:
            work.elsewhere.append(marker._replace(root=roots[marker.worktree]))
        elif marker.worktree != here:
            work.removed.extend([marker] * is_new)
        elif not entries and not _is_before(marker.ended, written):
            # `git clean -x` has taken context.md.
            work.own.append(ContextEntry("", name_entry(marker), marker.ended, marker.body, tuple(marker.doubts)))
    return work if any(work) else None


def _list_open_markers(project: Project) -> list[Marker]:
    """Newest first. A conversation has two if it was also recorded at a compaction."""
    markers = {name_entry(marker): marker for marker in unwrapped.read_markers(project).values()}
    return [
        marker
        for marker in sorted(markers.values(), key=lambda marker: marker.order, reverse=True)
        if (marker.body or marker.is_waiting)
        and marker.order >= unwrapped.read_wrap_order(project, marker.worktree)
        and not _is_before(marker.ended, clock.now() - _LIFETIME)
    ]


def _is_before(time: str, moment: datetime | None) -> bool:
    return moment is not None and clock.to_seconds(time) < moment.timestamp()


def _select_own(project: Project, entries: list[ContextEntry], written: datetime | None) -> list[ContextEntry]:
    """Empty if the handoff is newer than them all."""
    latest = max(entries, key=lambda entry: clock.to_seconds(entry.time), default=None)
    if latest is None or _is_before(latest.time, written):
        return []
    recorded_at = clock.to_seconds(latest.time)
    wrapped_at = clock.to_seconds(activity.read_last_wrap(project).get("at"))
    # Times are kept to the second, and a wrap can write its handoff in one and end in the next.
    is_tie = wrapped_at == recorded_at or (written is not None and written.timestamp() == recorded_at < wrapped_at)
    if is_tie and activity.read_wrap_mtime(project) > project.local.read_mtime(CONTEXT_FILE):
        return []
    return [latest, *(one for one in entries if one is not latest and clock.to_seconds(one.time) > wrapped_at)]
