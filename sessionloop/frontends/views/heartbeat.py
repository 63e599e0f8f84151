"""What a heartbeat did."""

from sessionloop.base.core.errors import Failure
from sessionloop.frontends.views.columns import join_lines
from sessionloop.frontends.views.reply import Reply, choose_verb, render_failure
from sessionloop.repo.project.project import Project
from sessionloop.stops.unattended.heartbeat import Beat
from sessionloop.stops.unattended.waiting_wraps import MOST_TRIES, TryOutcome, WrapTry


def render_heartbeat(project: Project, beat: Beat) -> Reply:
    events = _list_events(project, beat)
    action = "noop"
    if beat.closed:
        action = "close"
    return Reply(join_lines(*events), {"action": action, "closed": beat.closed, "events": events})


def describe_watched_beat(project: Project, beat: Beat | Failure) -> str:
    """What `--watch` prints after each beat; empty if nothing was due."""
    if isinstance(beat, Failure):
        return render_failure(beat).error
    return join_lines(*_list_events(project, beat), *beat.warnings)


def _list_events(project: Project, beat: Beat) -> list[str]:
    events = [_describe_try(wrap) for wrap in beat.wraps if wrap.outcome is not TryOutcome.NOTHING_TO_RECORD]
    verb = choose_verb(project, done="Closed", dry_run="Would close")
    return events + [f"{verb} {id} automatically" for id in beat.closed]


def _describe_try(wrap: WrapTry) -> str:
    if wrap.outcome is TryOutcome.GAVE_UP:
        return f"Gave up on {wrap.transcript}"
    if wrap.outcome is TryOutcome.FAILED:
        return f"A deferred wrap failed (try {wrap.number} of {MOST_TRIES}): {wrap.error}"
    return "Recorded an unattended wrap " + (f"as Session {wrap.label}" if wrap.label else "of a removed worktree")
