"""The next handoff, as far as a wrap and a checkpoint agree on it. Nothing here reads or writes a file."""

from sessionloop.records.handoff.model import Handoff, Proof, SavedHandoff
from sessionloop.records.handoff.status import classify
from sessionloop.records.handoff.update import apply_notes, find_displaced_text, update_checks
from sessionloop.records.notes.model import StopRequest
from sessionloop.records.tracks.copies import join_outdated, mark_outdated
from sessionloop.records.tracks.parking import TrackChange
from sessionloop.stops.stopping.steps.read_records import StopRecords


def build_next_handoff(
    records: StopRecords,
    before: Handoff,
    request: StopRequest,
    tracks: TrackChange,
    evidence: tuple[Proof, ...],
    *,
    finishing: bool,
    has_new_notes: bool,
) -> SavedHandoff:
    """`finishing` clears the task's steps. Without new notes, a task that was held open stays so."""
    after = apply_notes(before, request, switch=tracks.is_switch, finishing=finishing)
    after = after._replace(resources=records.kept_resources, parked=tracks.parked)
    state = (
        classify(after, request, before, evidence, has_new_notes=has_new_notes)
        .apply_to(records.git.state)
        ._replace(
            evidence=evidence,
            done_digest=request.done_digest,
            checks=tuple(update_checks(before, request).values()),
            goal=request.notes.goal,
        )
    )
    if before.state:
        state = state._replace(
            goal=state.goal or before.state.goal,
            next_notes_digest=before.state.next_notes_digest,
            failing=before.state.failing,
        )
    handoff = after.with_state(state)
    if records.plans.branches_inherit:
        return _note_finished_tasks(before, handoff, request, switch=tracks.is_switch)
    return handoff


def _note_finished_tasks(
    before: Handoff, after: SavedHandoff, request: StopRequest, *, switch: bool
) -> SavedHandoff:
    """Another branch may have parked one of them, and its merge must not bring that back as open."""
    finished = [track.task for track in request.notes.tracks if track.is_complete]
    if not after.unfinished and (request.complete or (before.unfinished and not switch)):
        finished.append(after.task)
    marks = mark_outdated(finished, after.state.time)
    if before.state:
        marks = join_outdated(before.state.finished_task_times, marks)
    return after.with_state(after.state._replace(finished_task_times=marks))


def list_text_to_save(
    records: StopRecords, before: Handoff, after: Handoff, request: StopRequest, *, switch: bool
) -> tuple[str, ...]:
    """What would be in no file after this stop. The next journal entry takes it in."""
    if records.old_file_stays:
        return request.earlier
    return find_displaced_text(before, after, request, switch=switch)
