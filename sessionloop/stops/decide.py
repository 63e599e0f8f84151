"""decide, with its backup."""

from collections.abc import Callable
from functools import cache

from sessionloop.records.backups.manifest import BackupKind
from sessionloop.records.backups.saved_versions import find_lost
from sessionloop.records.backups.sources import list_recent
from sessionloop.records.backups.take import BackupRequest
from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.decide import DecideRequest, DecideResult, decide
from sessionloop.records.ledger.decision import Decision
from sessionloop.repo.git import status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.ignored import is_ignored
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.stops.back_up import back_up


def decide_and_back_up(project: Project, request: DecideRequest) -> DecideResult:
    wait_for_snapshot = cache(status.begin_snapshot(project.repo))
    with project.lock():
        result = decide(project, request, lambda: _list_lost_decisions(project, wait_for_snapshot))
        with project.best_effort():
            back_up(project, BackupRequest(BackupKind.DECIDE, wait_for_snapshot()))
    with project.best_effort():
        if project.layout is not Layout.PRIVATE and is_ignored(project, result.path):
            from sessionloop.records.handoff.left_out import warn_of_left_out

            warn_of_left_out(project, [result.path])
        if request.check and not project.writer.dry_run:
            # This fills the cache, so that the next hook need not parse the ledger.
            discovery.has_unscoped_check(project, discovery.read_raw_text(project))
    return result


def _list_lost_decisions(project: Project, wait_for_snapshot: Callable[[], Snapshot]) -> list[Decision]:
    """`restore` may yet bring them back."""
    with project.best_effort():
        snapshot = wait_for_snapshot()
        losses = find_lost(project, snapshot, list_recent(project, snapshot, ""))
        return [entry.decision for loss in losses for entry in (*loss.lost, *loss.in_head) if entry.decision]
    return []
