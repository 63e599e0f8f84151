"""Closing sessions that nobody closed. Nothing here prompts, refuses, starts git or changes the handoff."""

import math
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple

from sessionloop.base.core import clock
from sessionloop.base.core.errors import BadInput, Failure
from sessionloop.records.backups.manifest import BackupKind
from sessionloop.records.backups.take import BackupRequest
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.handoff.write import read_redacted
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.repo.git import status
from sessionloop.repo.project import activity
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.stops.back_up import back_up
from sessionloop.stops.sessions.archive import archive_unattended
from sessionloop.stops.sessions.lifecycle import choose_session
from sessionloop.stops.sessions.shutdown import stop_watchers
from sessionloop.stops.sessions.store import Session, find_open_session, list_open_sessions

# With no prompt for this long, the operator counts as idle.
_IDLE_SECONDS = 10 * 60
# With no sign of life for this long, a session counts as abandoned.
_ABANDONED_SECONDS = 12 * 3600
_NO_NOTES = StopRequest(Notes())


class AutoCloseRequest(NamedTuple):
    """`session close --auto`, or with `scheduled` set, `session close --scheduled`.

    `stop` and `transcript` are whatever else the user gave. They are refused, so that they are not lost in silence.
    """

    scheduled: bool = False
    id: str | None = None
    stop: StopRequest = _NO_NOTES
    transcript: str | None = None


class AutoCloseAction(StrEnum):
    NOOP = "noop"
    CLOSE = "close"
    QUEUE = "queue"


class AutoCloseResult(NamedTuple):
    """`ids` are those of the sessions that were closed."""

    action: AutoCloseAction
    ids: tuple[str, ...] = ()


def close_automatically(project: Project, request: AutoCloseRequest) -> AutoCloseResult:
    """Close the named session or the newest. A scheduled close takes them all, once the operator is idle."""
    if request.stop != _NO_NOTES or request.transcript:
        raise BadInput("an automatic close takes no notes and no transcript", "leave out --auto and --scheduled")
    project.forbid_git()
    if request.scheduled:
        return _close_or_queue(project)
    if request.id:
        return _close_sessions(project, [choose_session(project, request.id)], "auto")
    return _close_sessions(project, list_open_sessions(project)[-1:], "auto")


def close_due_sessions(project: Project) -> AutoCloseResult:
    """The heartbeat's part: run a queued close if the operator is idle, or else close abandoned sessions."""
    with project.lock():
        sessions = list_open_sessions(project)
        if queued_close := project.local.get(activity.PENDING_CLOSE):
            queued = _select_queued(sessions, queued_close)
            if not queued:
                project.local.remove(activity.PENDING_CLOSE)
            elif _is_operator_idle(project):
                return _close_sessions(project, queued, "queued")
        return _close_sessions(project, _select_abandoned(project, sessions), "inactive")


def _close_or_queue(project: Project) -> AutoCloseResult:
    with project.lock():
        sessions = list_open_sessions(project)
        if not sessions:
            project.local.remove(activity.PENDING_CLOSE)
            return AutoCloseResult(AutoCloseAction.NOOP)
        if _is_operator_idle(project):
            return _close_sessions(project, sessions, "scheduled")
        if not project.local.get(activity.PENDING_CLOSE):
            project.local.put(activity.PENDING_CLOSE, {"queued_at": clock.stamp(), "queued_by": "scheduled"})
    return AutoCloseResult(AutoCloseAction.QUEUE)


def _is_operator_idle(project: Project) -> bool:
    return clock.now().timestamp() - activity.read_last_action_time(project) > _IDLE_SECONDS


def _select_queued(sessions: list[Session], queued_close: dict[str, Any]) -> list[Session]:
    """A close is meant for the sessions that were open when it was queued. One with no time is meant for all."""
    queued_at = clock.to_seconds(queued_close.get("queued_at")) or math.inf
    return [session for session in sessions if clock.to_seconds(session.started) <= queued_at]


def _select_abandoned(project: Project, sessions: list[Session]) -> list[Session]:
    """A prompt or a handoff keeps every session alive. A note keeps only its own."""
    cutoff = clock.now().timestamp() - _ABANDONED_SECONDS
    if max(activity.read_last_action_time(project), _read_handoff_time(project)) >= cutoff:
        return []
    return [session for session in sessions if clock.to_seconds(session.active or session.started) < cutoff]


def _read_handoff_time(project: Project) -> float:
    """In seconds since the epoch; 0 if it is not known."""
    with suppress(Failure):
        if state := read_handoff(project).handoff.state:
            return clock.to_seconds(state.time)
    return 0.0


def _close_sessions(project: Project, sessions: list[Session], reason: str) -> AutoCloseResult:
    closed = []
    with project.lock():
        for session in sessions:
            if _close_if_open(project, session.id, reason):
                closed.append(session)
        if closed:
            _back_up_work(project, closed)
    if not closed:
        return AutoCloseResult(AutoCloseAction.NOOP)
    return AutoCloseResult(AutoCloseAction.CLOSE, tuple(session.id for session in closed))


def _back_up_work(project: Project, closed: list[Session]) -> None:
    """With the reports, which nobody is there to commit. The private store is out of git's reach already."""
    try:
        snapshot = status.take_snapshot_without_git(project.repo)
        reports = [] if project.layout is Layout.PRIVATE else [session.report_path for session in closed]
    except Failure as failure:
        project.warn(f"no backup was made: {failure.cause}")
        return
    back_up(project, BackupRequest(BackupKind.AUTO, snapshot, first=reports))


def _close_if_open(project: Project, id: str, reason: str) -> bool:
    """Returns whether it closed the session. Another process may have done so while we waited for the lock."""
    if find_open_session(project, id) is None:
        return False
    stop_watchers(project, id)
    handoff = Handoff()
    with project.best_effort():
        handoff = read_redacted(project).handoff
    # Read the session again, since stopping the watchers has added to its log.
    session = find_open_session(project, id)
    if session is None:
        return False
    archive_unattended(project, session, handoff, reason)
    return True
