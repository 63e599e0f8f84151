"""A stop during a rebase, merge or the like. Git needs the worktree as it is, so the notes stay in the inbox."""

from sessionloop.base.core import clock
from sessionloop.records import inbox
from sessionloop.records.backups.last_stop import read_handoff_behind_operation
from sessionloop.records.backups.manifest import BackupKind
from sessionloop.records.backups.take import BackupRequest
from sessionloop.records.handoff.model import RecordedState, Status, StopKind
from sessionloop.records.handoff.update import find_overwritten_steps
from sessionloop.records.handoff.write import read_redacted
from sessionloop.records.inbox import Item
from sessionloop.records.notes.combine import is_other_task
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.stops.back_up import back_up
from sessionloop.stops.stopping.result import Saved
from sessionloop.stops.stopping.steps.keep_notes import KeptNotes
from sessionloop.stops.waiting import join_requests, preview_handoff, read_waiting


def stop_during_operation(
    project: Project, snapshot: Snapshot, stop: Item, kept: KeptNotes, findings: tuple[Finding, ...]
) -> Saved:
    """The `stop` takes the place of the item that `kept` its request."""
    request = stop.request or StopRequest(Notes())
    with project.lock():
        on_disk = read_redacted(project)
        waiting = read_waiting(project, on_disk.handoff)
        stop = stop._replace(operation=snapshot.operation or "")
        is_repeat = bool(waiting.saved) and _adds_nothing(waiting.saved, stop)
        earlier = (*waiting.drafts, *waiting.saved) if stop.is_wrap else waiting.saved
        if not is_repeat and (stop.is_wrap or not request.is_empty):
            inbox.add(project, stop)
        inbox.remove(project, [kept.item])
        backup = back_up(project, BackupRequest(BackupKind.OPERATION, snapshot))
    behind = read_handoff_behind_operation(project, snapshot, on_disk).handoff
    kind = StopKind.WRAP if stop.is_wrap else StopKind.CHECKPOINT
    state = behind.state or RecordedState(kind, Status.INCOMPLETE, clock.stamp())
    before = preview_handoff(behind.with_state(state), waiting.saved)
    after = preview_handoff(behind.with_state(state), (*earlier, stop))
    is_switch = is_other_task(before.task, request.notes.task)
    return Saved(
        after.with_state((after.state or state)._replace(forced=None)),
        findings,
        repeat=is_repeat,
        replaced_steps=find_overwritten_steps(before, after, request, switch=is_switch),
        backup=backup,
        operation=snapshot.operation,
    )


def _adds_nothing(saved: tuple[Item, ...], stop: Item) -> bool:
    is_first_wrap = stop.is_wrap and not any(item.is_wrap for item in saved)
    is_new_emergency = stop.emergency not in ("", saved[-1].emergency)
    return not (is_first_wrap or is_new_emergency) and join_requests(saved, stop.request) == join_requests(saved)
