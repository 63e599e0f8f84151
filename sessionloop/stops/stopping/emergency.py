"""Stopping when the usual way is closed: keep what is known, and invent nothing."""

from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.records.handoff.model import Handoff, SavedHandoff, Status
from sessionloop.records.notes.combine import append_steps, is_other_task
from sessionloop.records.notes.model import Notes, Track
from sessionloop.records.tracks.plan_file import EmergencyCause


class Emergency(NamedTuple):
    """`cause` is the word for a plan's `Reason:` line, and `reason` the sentence for the handoff."""

    cause: EmergencyCause
    reason: str


def parse_emergency(typed: str) -> Emergency:
    """What `--emergency` was given. "usage limit" is a cause that plans know, and most other words are not."""
    slug = text.slug(typed, EmergencyCause.UNKNOWN)
    cause = next((cause for cause in EmergencyCause if cause in slug), EmergencyCause.UNKNOWN)
    return Emergency(cause, text.one_line(typed))


def make_emergency(cause: EmergencyCause, detail: str) -> Emergency:
    return Emergency(cause, f"{cause}: {detail}")


def build_minimal_handoff(before: Handoff, full: SavedHandoff, notes: Notes, emergency: Emergency) -> SavedHandoff:
    """A handoff that needs no other file: nothing is parked, no step is dropped and no baseline moves."""
    minimal = before._replace(
        blockers=text.merge_unique(before.blockers, full.blockers),
        threads=text.merge_unique(full.threads, list_placeholder_threads(before, notes)),
    )
    if not is_other_task(before.task, notes.task):
        steps = append_steps(notes.next + text.without(before.next, notes.next), notes.then)
        minimal = minimal._replace(task=full.task, summary=full.summary, next=steps)
    # No journal entry was written, so the last wrap's id, and the digests of what it journaled, stay as they were.
    old = before.state or full.state._replace(checks=(), wrap="", plan="", story_digest="", next_notes_digest="")
    state = full.state._replace(
        status=Status.EMERGENCY,
        reason=emergency.reason,
        checks=old.checks,
        plan=old.plan,
        wrap=old.wrap,
        checkpoint=full.state.wrap,
        wrapped_head=old.last_wrap_head,
        story_digest=old.story_digest,
        next_notes_digest=old.next_notes_digest,
    )
    return minimal.with_state(state)


def list_placeholder_threads(before: Handoff, notes: Notes) -> list[str]:
    """An open thread for each track in the notes that a minimal handoff has no place for."""
    tracks = list(notes.tracks)
    if is_other_task(before.task, notes.task):
        tracks.insert(0, Track(notes.task, notes.steps))
    return [
        f"Unsaved track: {track.task} (next: {'; '.join(track.next) or 'unknown'})"
        for track in tracks
        if not track.is_complete
    ]
