"""checkpoint: save the place on any tree. These are the steps of a wrap, with no refusal and no journal entry."""

from sessionloop.records.backups.last_stop import find_lost_notes
from sessionloop.records.backups.manifest import BackupKind
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import StopKind
from sessionloop.records.inbox import Item
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.records.tracks.plan_file import Plan
from sessionloop.repo.git.operations import refuse_during_operation
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.stop import WorktreeScan
from sessionloop.stops.back_up import back_up
from sessionloop.stops.stopping.during_operation import stop_during_operation
from sessionloop.stops.stopping.result import Resumed, Saved
from sessionloop.stops.stopping.steps.done_steps import name_done_steps
from sessionloop.stops.stopping.steps.gather_notes import accept_request
from sessionloop.stops.stopping.steps.keep_notes import KeptNotes, keep_notes
from sessionloop.stops.stopping.steps.plan_checkpoint import plan_checkpoint
from sessionloop.stops.stopping.steps.read_records import read_records
from sessionloop.stops.stopping.steps.record_checks import run_first_checks
from sessionloop.stops.stopping.steps.run_gate import list_gate_warnings
from sessionloop.stops.stopping.steps.warm_cache import warm_cache
from sessionloop.stops.stopping.steps.write import write_checkpoint
from sessionloop.stops.waiting import join_requests, read_waiting


def checkpoint(project: Project, notes: Notes) -> Saved:
    project.tolerate_faults()
    scan = WorktreeScan(project, is_stop=True)
    request = name_done_steps(project, scan, accept_request(project, StopRequest(notes)))
    with keep_notes(project, request) as kept:
        return _save(project, scan, request, kept)


def checkpoint_automatically(project: Project) -> None:
    """For a hook. It brings no new notes, so the handoff keeps its age."""
    project.tolerate_faults()
    scan = WorktreeScan(project, is_stop=True)
    # It would become the last stop, and so hide that notes are lost.
    if find_lost_notes(project, scan.snapshot, read_handoff(project)) is None:
        _save(project, scan, StopRequest(Notes()), KeptNotes(), automatic=True)


def take_up(project: Project, name: str) -> Resumed:
    """resume NAME: make a parked track the main one. Its plan keeps its notes, so a failure needs no draft."""
    from sessionloop.records.tracks.resume import find_plan, is_main_plan

    refuse_during_operation(project.repo)
    with project.lock():
        plan = find_plan(project, name)
        if is_main_plan(read_handoff(project).handoff, plan):
            return Resumed(plan)
        request = accept_request(
            project, StopRequest(Notes(task=plan.task, next=plan.next, blockers=plan.blockers))
        )
        saved = _save(project, WorktreeScan(project, is_stop=True), request, KeptNotes(), taking_up=plan)
    return Resumed(plan, saved.facts)


def _save(
    project: Project,
    scan: WorktreeScan,
    request: StopRequest,
    kept: KeptNotes,
    *,
    automatic: bool = False,
    taking_up: Plan | None = None,
) -> Saved:
    findings = list_gate_warnings(project, scan)
    snapshot = scan.snapshot
    if snapshot.operation:
        return stop_during_operation(project, snapshot, Item(request), kept, findings)
    handoff = read_handoff(project).handoff
    checks = run_first_checks(project, handoff, join_requests(read_waiting(project, handoff).saved, request))
    with project.lock():
        records = read_records(project, snapshot, StopKind.CHECKPOINT)
        plan = plan_checkpoint(records, request, checks, automatic=automatic, taking_up=taking_up)
        saved = write_checkpoint(project, plan, kept, snapshot, findings)
        stop = records.stop_id if plan.is_repeat else plan.handoff.state.stop_id
        backup_request = records.request_backup(snapshot, stop)
        if plan.is_automatic:
            backup_request = backup_request._replace(kind=BackupKind.AUTO)
        backup = back_up(project, backup_request)
    warm_cache(project)
    return saved._replace(backup=backup)
