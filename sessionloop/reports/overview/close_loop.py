"""`open-loops --close`: ending a loop that our own records hold."""

from sessionloop.base.core.errors import BadInput
from sessionloop.records import inbox
from sessionloop.records.abandoned import AbandonedStep, close_step
from sessionloop.records.backups.last_stop import read_last_stop
from sessionloop.records.handoff.amend import amend_handoff
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.handoff.write import read_redacted
from sessionloop.repo.git.operations import refuse_during_operation
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending
from sessionloop.reports.overview.loop import Loop, LoopKind
from sessionloop.reports.overview.open_loops import (
    list_abandoned_loops,
    list_handoff_loops,
    list_open_loops,
    list_override_loops,
    read_current_handoff,
)
from sessionloop.reports.overview.recurring_lessons import dismiss_proposal
from sessionloop.stops.waiting import read_waiting


def close_loop(project: Project, id: str) -> Loop:
    """Close the loop with this id, and return it. The next journal entry notes one that left the handoff."""
    overrides = list_override_loops(project)
    if override := _find_loop(list(overrides), id):
        from sessionloop.records.deploys.shared import add_and_send

        if not project.writer.dry_run:
            add_and_send(project, [overrides[override]._replace(closed=True)])
        return override
    if read_waiting(project, read_redacted(project).handoff).saved:
        from sessionloop.stops.stopping.checkpoint import checkpoint_automatically

        refuse_during_operation(project.repo)
        checkpoint_automatically(project)
    with project.lock():
        handoff_file = read_redacted(project)
        # The handoff comes first, because listing the other loops starts git.
        loops = list_handoff_loops(handoff_file)
        loop = _find_loop(loops, id)
        if loop is None:
            return _close_outside_handoff(project, id)
        refuse_during_operation(project.repo)
        # A pending file names the threads that it closes.
        if loop.kind is not LoopKind.THREAD or not writes_pending(project):
            inbox.keep_for_journal(project, (f"Closed {loop.kind}: {loop.text}",))
        amend_handoff(project, handoff_file, _remove_from_handoff(handoff_file.handoff, loops, loop))
        _close_in_backup(project, loop)
    return loop


def _close_in_backup(project: Project, loop: Loop) -> None:
    """The last stop's backup still has the step, and would bring it up again if the branch were deleted."""
    with project.best_effort():
        if backup := read_last_stop(project):
            close_step(project, AbandonedStep(backup, loop.text))


def _find_loop(loops: list[Loop], typed_id: str) -> Loop | None:
    id = typed_id.strip().lower()
    for loop in loops:
        if loop.id == id:
            return loop
    return None


def _remove_from_handoff(handoff: Handoff, loops: list[Loop], closed: Loop) -> Handoff:
    """`loops` are all those of the handoff."""
    rest = tuple(loop.text for loop in loops if loop.kind is closed.kind and loop is not closed)
    if closed.kind is LoopKind.BLOCKER:
        return handoff._replace(blockers=rest)
    if closed.kind is LoopKind.NEXT:
        return handoff._replace(next=rest)
    if closed.kind is LoopKind.THREAD:
        return handoff._replace(threads=rest)
    return handoff._replace(tasks=tuple(task for task in handoff.tasks if task.title != closed.text))


def _close_outside_handoff(project: Project, id: str) -> Loop:
    from sessionloop.records.tracks.resume import close_parked_blocker, close_track

    loop = _find_loop(list_open_loops(project, everything=True).loops, id)
    if loop is None:
        raise BadInput(f"no open loop has the id {id}", "`sessionloop open-loops` lists them")
    if loop.kind is LoopKind.TRACK:
        plan_file_name = str(loop.path).rpartition("/")[2]
        close_track(project, plan_file_name)
    elif loop.kind is LoopKind.BLOCKER:
        close_parked_blocker(project, str(loop.path), id=loop.id)
    elif loop.kind is LoopKind.ABANDONED:
        close_step(project, list_abandoned_loops(project, read_current_handoff(project))[loop])
    elif loop.kind is LoopKind.PROPOSAL:
        dismiss_proposal(project, loop)
    else:
        raise BadInput(f"--close cannot end {id}, which is not kept in the handoff", loop.how_to_close)
    return loop
