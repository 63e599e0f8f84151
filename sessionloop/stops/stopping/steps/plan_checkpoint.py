"""Working out all that a checkpoint will write. Nothing here reads or writes a file."""

from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.records.handoff.model import HandoffFile, RecordedState, SavedHandoff, Status
from sessionloop.records.handoff.steps import tick_off
from sessionloop.records.handoff.update import find_overwritten_steps, is_unchanged
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.records.tracks.parking import ContextSource, TrackChange, fold_main_track, plan_track_change
from sessionloop.records.tracks.plan_file import Plan
from sessionloop.stops.stopping.steps.next_handoff import build_next_handoff, list_text_to_save
from sessionloop.stops.stopping.steps.read_records import GitFacts, StopRecords
from sessionloop.stops.stopping.steps.record_checks import CheckRun, record_checks
from sessionloop.stops.waiting import join_requests

# The notes that a checkpoint has a place for. The rest waits in the inbox for the next wrap.
_IN_HANDOFF = (
    "summary task stopped_at notes goal last_message next then done tried blockers open verify passes tasks tracks"
).split()


class CheckpointPlan(NamedTuple):
    """`displaced` is for the next journal entry, and `rest` for the next wrap. The `used` items go."""

    old: HandoffFile
    handoff: SavedHandoff
    tracks: TrackChange
    displaced: tuple[str, ...]
    replaced_steps: tuple[str, ...]
    rest: StopRequest
    used: tuple[str, ...]
    warnings: tuple[str, ...]
    is_repeat: bool
    is_automatic: bool
    tried: tuple[str, ...]
    done: tuple[str, ...]


def plan_checkpoint(
    records: StopRecords,
    given: StopRequest,
    checks: CheckRun,
    *,
    automatic: bool = False,
    taking_up: Plan | None = None,
) -> CheckpointPlan:
    request = fold_main_track(join_requests(records.waiting.saved, given), records.handoff_file.handoff.task)
    before = tick_off(records.handoff_file.handoff, request.ticked)
    # Notes that have waited for a git operation are news, whatever brings them in.
    automatic = automatic and not records.waiting.saved
    tracks = plan_track_change(records.plans, before, request.notes, ContextSource(), taking_up)
    if tracks.is_switch and records.git.stands_elsewhere:
        # The other branch belongs to the task that is left.
        records = records._replace(git=records.git._replace(lost_history=None))
    evidence = before.state.evidence if before.state else ()
    handoff = build_next_handoff(
        records, before, request, tracks, evidence, finishing=request.complete, has_new_notes=tracks.is_switch
    )
    id = text.digest(records.stop_id, handoff.state.time, handoff.state.dirty, request, records.root)
    state, check_warnings = record_checks(handoff.state._replace(checkpoint=id), checks)
    if before.state:
        state = _carry_over(before.state, state, tracks, automatic=automatic)
        state = _keep_drift(before.state, state, records.git)
    elif automatic:
        state = state._replace(incidental=tuple(state.dirty))
    if taking_up:
        state = state._replace(plan=taking_up.name, held=state.held or not (handoff.steps or handoff.blockers))
    handoff, is_repeat = _settle_status(records, handoff.with_state(state), request, tracks)
    if not is_repeat and not (automatic and before.state):
        handoff = records.sign(handoff)
    return CheckpointPlan(
        old=records.handoff_file,
        handoff=handoff,
        tracks=tracks,
        displaced=list_text_to_save(records, before, handoff, request, switch=tracks.is_switch),
        replaced_steps=find_overwritten_steps(before, handoff, request, switch=tracks.is_switch),
        rest=_select_rest(records, request),
        used=tuple(item.name for item in records.waiting.saved),
        warnings=(*tracks.warnings, *check_warnings, *records.git.list_warnings()),
        is_repeat=is_repeat,
        is_automatic=automatic,
        tried=request.notes.tried,
        done=tuple(f"Done: {step}" for step in request.ticked),
    )


def _carry_over(old: RecordedState, new: RecordedState, tracks: TrackChange, *, automatic: bool) -> RecordedState:
    """The new state, with what only a wrap may change left as it was."""
    new = new._replace(
        forced=old.forced,
        wrap=old.wrap,
        wrapped_head=old.last_wrap_head,
        request_digest=old.request_digest,
        story_digest=old.story_digest,
        author=old.author,
        address=old.address,
    )
    if not tracks.is_switch:
        new = new._replace(plan=old.plan)
    if automatic:
        new = new._replace(time=old.time, automatic=True, done_digest=old.done_digest, checkpoint=old.stop_id)
        new = new._replace(
            incidental=tuple(path for path in new.dirty if path in old.incidental or path not in old.dirty)
        )
    return new


def _keep_drift(old: RecordedState, new: RecordedState, git: GitFacts) -> RecordedState:
    """A checkpoint cannot erase concerning drift, so the facts that show it stay."""
    if git.lost_history:
        new = new._replace(head=old.head, branch=old.branch, base=old.base, work=old.work)
        new = new._replace(commits=old.commits, since=old.since)
    if old.forced:
        new = new._replace(worktree=new.worktree or old.worktree)
    return new


def _settle_status(
    records: StopRecords, handoff: SavedHandoff, request: StopRequest, tracks: TrackChange
) -> tuple[SavedHandoff, bool]:
    """The handoff with its final status, and whether it is a repeat.

    Only a wrap can call work finished, and only a new step or task ends an emergency.
    """
    old = records.handoff_file.handoff.state
    state = handoff.state
    is_complete = state.status is Status.COMPLETE
    ends_emergency = tracks.is_switch or bool(request.notes.steps)
    if old and old.status is Status.EMERGENCY and not ends_emergency:
        handoff = handoff.with_state(state._replace(status=old.status, reason=old.reason))
        return handoff, _is_repeat(records, handoff, tracks)
    if not is_complete:
        return handoff, _is_repeat(records, handoff, tracks)
    if old:
        as_before = handoff.with_state(state._replace(status=old.status, reason=old.reason))
        if _is_repeat(records, as_before, tracks):
            return as_before, True
    return handoff.with_state(state._replace(status=Status.INCOMPLETE, reason="saved in the middle of work")), False


def _is_repeat(records: StopRecords, handoff: SavedHandoff, tracks: TrackChange) -> bool:
    # With lost history the handoff keeps its old commit, so that is no change either.
    keeps_commit = records.git.is_same_commit or records.git.lost_history is not None
    return keeps_commit and not tracks.to_park and is_unchanged(records.handoff_file, handoff)


def _select_rest(records: StopRecords, request: StopRequest) -> StopRequest:
    if records.waiting.drafts:
        # The next wrap takes the drafts up, and their older notes must not undo these.
        return request._replace(notes=request.notes._replace(tried=()))
    rest = {name: value for name, value in request.notes._asdict().items() if name not in _IN_HANDOFF}
    return StopRequest(Notes(**rest))
