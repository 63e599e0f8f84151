"""Looking at the world before the lock is taken: the checks, the session's watchers and the worktree."""

from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.records.handoff.own_files import list_work_files
from sessionloop.repo.git import status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.stop import WorktreeScan
from sessionloop.stops.stopping.steps.close_session import SessionClosing, wind_down_session
from sessionloop.stops.stopping.steps.gather_notes import Intake
from sessionloop.stops.stopping.steps.read_records import Preview
from sessionloop.stops.stopping.steps.record_checks import CheckRun, run_stop_checks


class Observations(NamedTuple):
    """What a wrap found out before it took the lock. `files` are the repo's, if a dead end may name one."""

    snapshot: Snapshot
    findings: tuple[Finding, ...] = ()
    checks: CheckRun = CheckRun()
    closing: SessionClosing = SessionClosing()
    files: Sequence[str] = ()


def observe(
    project: Project,
    scan: WorktreeScan,
    intake: Intake,
    preview: Preview,
    closing: SessionClosing,
    findings: tuple[Finding, ...],
) -> Observations:
    checks = run_stop_checks(project, preview.handoff, preview.request, which="none" if intake.emergency else "all")
    if closing.session:
        wind_down_session(project, closing.session.id, intake)
    snapshot = scan.snapshot
    if checks.results:
        # A check can leave files behind, and the next wrap would take them for a change.
        snapshot = status.take_snapshot(project.repo)
    files = list_work_files(project, snapshot) if preview.request.notes.tried else ()
    return Observations(snapshot, findings, checks, closing, files)
