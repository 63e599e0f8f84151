"""Working out all that a wrap will write. Nothing here reads or writes a file."""

from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.formats import escaping
from sessionloop.records.handoff.hand_edits import find_dropped_edits
from sessionloop.records.handoff.model import (
    Handoff,
    HandoffFile,
    Override,
    Proof,
    RecordedState,
    SavedHandoff,
    Status,
    StopKind,
    list_baselines,
)
from sessionloop.records.handoff.status import find_parking_word
from sessionloop.records.handoff.steps import tick_off
from sessionloop.records.handoff.unshared import select_told
from sessionloop.records.handoff.update import digest_notes, find_overwritten_steps, is_unchanged
from sessionloop.records.inbox import FollowUps
from sessionloop.records.journal.dead_ends import DeadEnd, place_dead_ends
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.records.tracks.parking import TrackChange, fold_main_track, plan_track_change
from sessionloop.records.tracks.plan_file import EmergencyCause
from sessionloop.safety.gates.finding import Finding, select_blocking
from sessionloop.stops.stopping.emergency import Emergency, list_placeholder_threads, make_emergency
from sessionloop.stops.stopping.steps.gather_notes import Intake
from sessionloop.stops.stopping.steps.journal_entry import list_facts, list_story_sections, render_wrap_entry
from sessionloop.stops.stopping.steps.next_handoff import build_next_handoff, list_text_to_save
from sessionloop.stops.stopping.steps.observe import Observations
from sessionloop.stops.stopping.steps.read_records import StopRecords
from sessionloop.stops.stopping.steps.record_checks import record_checks
from sessionloop.stops.stopping.steps.record_evidence import record_evidence
from sessionloop.stops.stopping.steps.remember import encode_episode, list_unremembered

_ONLY_A_TRANSCRIPT = "a transcript does not say whether the work is finished; give notes, or `--complete` with `-m`"


class WrapPlan(NamedTuple):
    """All that a wrap will write, and what it will report.

    `request` includes those that waited. In a repeat, `handoff` is the one on disk and only a session may be
    left to archive. `story` is the journal entry as sections for a pending file.
    """

    request: StopRequest
    old: HandoffFile
    handoff: SavedHandoff
    tracks: TrackChange
    follow_ups: FollowUps
    emergency: Emergency | None
    findings: tuple[Finding, ...]
    changed_files: list[str]
    warnings: tuple[str, ...]
    already_archived: str
    facts: tuple[str, ...] = ()
    replaced_steps: tuple[str, ...] = ()
    story: tuple[tuple[str, str], ...] = ()
    is_repeat: bool = False


def plan_wrap(records: StopRecords, intake: Intake, observed: Observations) -> WrapPlan:
    joined = observed.closing.add_blockers(records.waiting.join_all(intake.request))
    # A request that waits may be one that failed because it would drop a check of the config's.
    shared = [name for name, old in list_baselines(records.handoff_file.handoff).items() if old.config]
    joined = joined._replace(drop_checks=text.without(joined.drop_checks, shared))
    request = fold_main_track(joined, records.handoff_file.handoff.task)
    if is_transcript_alone := intake.is_transcript_alone(request.notes):
        request = request._replace(incomplete=request.incomplete or _ONLY_A_TRANSCRIPT)
    request = _add_step_to_read(records, request)
    before = tick_off(_drop_placeholder_threads(records, request), request.ticked)
    tracks = plan_track_change(records.plans, before, request.notes, intake.transcript.context)
    emergency = intake.emergency or _find_ambiguous_plan(tracks)

    finishing = request.complete and not emergency and not find_parking_word(request.notes.last_message)
    evidence = _record_evidence(before, intake, observed)
    handoff = build_next_handoff(
        records, before, request, tracks, evidence, finishing=finishing, has_new_notes=not request.is_empty
    )
    if is_transcript_alone and intake.transcript.story:
        handoff = handoff._replace(summary=escaping.escape_prose(intake.transcript.story), stopped_at="")
    else:
        handoff = _fill_in_summary(records, handoff, request.notes, intake.transcript.story)
    state, check_warnings = record_checks(handoff.state, observed.checks)
    state = _record_override(records, state, observed.findings, intake.options.reason, emergency)
    handoff = _stamp_as_wrap(records, handoff.with_state(state), request, tracks, emergency)

    plan = WrapPlan(
        request=joined,
        old=records.handoff_file._replace(handoff=before),
        handoff=handoff,
        tracks=tracks,
        follow_ups=FollowUps(
            handoff.state.wrap,
            "",
            session=observed.closing.session_id,
            notes=joined.notes,
            used=records.waiting.names,
        ),
        emergency=emergency,
        findings=observed.findings,
        changed_files=records.git.progress.files,
        warnings=(*tracks.warnings, *check_warnings, *records.git.list_warnings()),
        already_archived=observed.closing.already_archived,
    )
    if before.state and _is_repeat(records, plan, request, before.state):
        return _plan_repeat(records, plan, intake, observed, before.with_state(before.state))
    plan = plan._replace(handoff=records.sign(handoff))
    tried = place_dead_ends(request.notes.tried, observed.files, plan.changed_files)
    return _plan_follow_ups(records, plan, intake, request, tried)


def _add_step_to_read(records: StopRecords, request: StopRequest) -> StopRequest:
    """Where nothing else tells whether work is left, those files might."""
    if not records.unread or request.complete or request.notes.steps or records.handoff_file.handoff.steps:
        return request
    step = f"Look for open work in {text.join_first(records.unread)}"
    return request._replace(notes=request.notes._replace(then=(step,)))


def _drop_placeholder_threads(records: StopRecords, request: StopRequest) -> Handoff:
    """After a failed write, threads stand in for the draft's tracks. This wrap saves the tracks themselves."""
    before = records.handoff_file.handoff
    placeholders = list_placeholder_threads(before, request.notes)
    placeholders += list_placeholder_threads(before, records.waiting.join_all(StopRequest(Notes())).notes)
    return before._replace(threads=text.without(before.threads, placeholders))


def _find_ambiguous_plan(tracks: TrackChange) -> Emergency | None:
    plan = tracks.main_plan
    if plan is None or not plan.is_ambiguous:
        return None
    detail = f"{plan.name} has {plan.blocks} RESUME HERE blocks; keep one, and wrap again"
    return make_emergency(EmergencyCause.PLAN_AMBIGUITY, detail)


def _fill_in_summary(records: StopRecords, handoff: SavedHandoff, notes: Notes, story: str) -> SavedHandoff:
    """With no summary given, the old one stays while it is news or still true. Else the `story` or git tells."""
    is_current = records.git.is_same_tree or not records.handoff_file.handoff.is_story_journaled
    if notes.summary or (handoff.summary and is_current):
        return handoff
    return handoff._replace(summary=escaping.escape_prose(story or records.git.progress.describe()))


def _record_evidence(before: Handoff, intake: Intake, observed: Observations) -> tuple[Proof, ...]:
    run = observed.checks
    baselines = run.known.update(list_baselines(before)) if run.known else {}
    old = before.state.evidence if before.state else ()
    return record_evidence(old, run, observed.code, baselines, intake.transcript.results)


def _record_override(
    records: StopRecords,
    state: RecordedState,
    findings: tuple[Finding, ...],
    reason: str,
    emergency: Emergency | None,
) -> RecordedState:
    """A wrap that got this far with blocking findings went past the gate."""
    overridden = {finding.fingerprint: f"{finding.rule}: {finding}" for finding in select_blocking(findings)}
    if not overridden:
        return state
    override = Override(reason or _find_override_reason(records, emergency), overridden)
    return state._replace(forced=override, worktree=records.worktree_id)


def _find_override_reason(records: StopRecords, emergency: Emergency | None) -> str:
    old = records.handoff_file.handoff.state
    if emergency:
        return emergency.reason
    if old and old.forced and records.git.is_same_tree:
        return old.forced.reason
    return "no reason given"


def _stamp_as_wrap(
    records: StopRecords,
    handoff: SavedHandoff,
    request: StopRequest,
    tracks: TrackChange,
    emergency: Emergency | None,
) -> SavedHandoff:
    """Give the wrap its id, and the digests that later tell a repeat and what the journal already has."""
    old = records.handoff_file.handoff.state
    state = handoff.state
    id = text.digest(old and old.wrap, state.time, state.head, state.branch, request, records.root)
    state = state._replace(wrap=id, request_digest=digest_notes(request.notes), story_digest=handoff.prose_mark)
    if request.notes.notes:
        state = state._replace(next_notes_digest=handoff.notes_mark)
    if emergency:
        state = state._replace(status=Status.EMERGENCY, reason=emergency.reason, side_tracks=0)
    if tracks.main_plan and handoff.with_state(state).unfinished:
        state = state._replace(plan=tracks.main_plan.name)
    return handoff.with_state(state)


def _is_repeat(records: StopRecords, plan: WrapPlan, request: StopRequest, old: RecordedState) -> bool:
    """Whether the last stop was a wrap that said all this, and nothing has happened since."""
    if old.kind != StopKind.WRAP or not records.git.is_same_commit:
        return False
    if plan.tracks.to_park or records.waiting.text or records.waiting.typed or request.earlier or request.ticked:
        return False
    state = plan.handoff.state
    if request.notes != Notes() and state.request_digest != old.request_digest:
        return False
    if request.is_empty and old.side_tracks:
        # Side tracks count only in the wrap that names them. A wrap with no notes keeps that verdict.
        state = state._replace(status=old.status, reason=old.reason)
    return is_unchanged(plan.old, plan.handoff.with_state(state))


def _plan_repeat(
    records: StopRecords, plan: WrapPlan, intake: Intake, observed: Observations, on_disk: SavedHandoff
) -> WrapPlan:
    follow_ups = plan.follow_ups._replace(id=on_disk.state.wrap)
    session = observed.closing.session
    # An earlier wrap passed this session by and closed a newer one. Its repeat must not close this one.
    if session and session.wraps != records.wrap_count and not intake.options.closing:
        follow_ups = follow_ups._replace(session="")
    return plan._replace(handoff=on_disk, follow_ups=follow_ups, is_repeat=True)


def _plan_follow_ups(
    records: StopRecords, plan: WrapPlan, intake: Intake, request: StopRequest, tried: tuple[DeadEnd, ...]
) -> WrapPlan:
    """Add the journal entry and the episode. An emergency skips memory, so the journal takes its part."""
    before = plan.old.handoff
    facts = list_facts(before, plan.handoff, plan.tracks, records.git, request.ticked)
    displaced = text.merge_unique(
        records.waiting.text,
        list_text_to_save(records, before, plan.handoff, request, switch=plan.tracks.is_switch),
        list_unremembered(request.notes, skips_memory=plan.emergency is not None),
    )
    hand_edits = records.waiting.typed
    if not records.old_file_stays:
        hand_edits = text.merge_unique(hand_edits, [find_dropped_edits(records.handoff_file, plan.handoff)])
    story = list_story_sections(
        plan.handoff.state, request.notes, records.git.progress, facts, displaced, hand_edits, tried
    )
    entry = render_wrap_entry(
        plan.handoff, request.notes, records.git.progress, facts, displaced, hand_edits, tried
    )
    whole_entry = ""
    if records.withheld_from_journal:
        entry, whole_entry = _render_told_entry(records, plan.handoff, request.notes, tried), entry
    episode = ""
    if plan.emergency is None:
        episode = encode_episode(records.root, plan.handoff, request.notes, plan.changed_files, intake.transcript)
    return plan._replace(
        facts=facts,
        story=story,
        replaced_steps=find_overwritten_steps(before, plan.handoff, request, switch=plan.tracks.is_switch),
        follow_ups=plan.follow_ups._replace(entry=entry, episode=episode, whole_entry=whole_entry),
    )


def _render_told_entry(
    records: StopRecords, handoff: SavedHandoff, notes: Notes, tried: tuple[DeadEnd, ...]
) -> str:
    progress = records.git.progress
    told = select_told(handoff, notes)
    told = told._replace(summary=told.summary or escaping.escape_prose(progress.describe()))
    return render_wrap_entry(told.with_state(handoff.state), notes, progress, facts=(), displaced=(), tried=tried)
