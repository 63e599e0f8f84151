"""Joining notes with flags, or with a draft."""

from itertools import repeat
from typing import Any

from sessionloop.base.core import text
from sessionloop.base.formats.schema import is_record
from sessionloop.records.notes.model import Notes, StopRequest, Track

# These tell how to classify the stop, and are no notes that anyone would miss.
_NOT_PROSE = ("last_message", "status", "outcome", "closed_via", "done", "done_digest")


def merge_notes(old: Notes, new: Notes) -> Notes:
    """Lists add up; of two texts, the newer stands. Steps are all kept, even those that say the same."""
    merged: Notes = _merge_fields(old, new)
    return merged._replace(next=old.next + new.next, then=old.then + new.then)


def list_replaced_texts(old: Any, merged: Any) -> list[str]:
    """The texts of some notes that gave way to newer ones when they were merged."""
    replaced = []
    for name, old_value, merged_value in zip(old._fields, old, merged, strict=True):
        if is_record(old_value):
            replaced += list_replaced_texts(old_value, merged_value)
        elif (
            isinstance(old_value, str) and old_value not in ("", merged_value) and name not in ("task", *_NOT_PROSE)
        ):
            replaced.append(old_value)
    return replaced


def list_all_text(value: object) -> list[str]:
    """Every text in a request, or in any part of one."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, tuple):
        return []
    named = zip(getattr(value, "_fields", repeat("")), value, strict=False)
    return [note for name, part in named if name not in _NOT_PROSE for note in list_all_text(part) if note]


def append_steps(steps: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    """Steps that are already the last ones are not added again, so that a repeated command changes nothing."""
    if steps[len(steps) - len(more) :] == more:
        return steps
    return steps + more


def apply_to_draft(draft: StopRequest, request: StopRequest) -> StopRequest:
    """What a request means when a draft is waiting. Text that it replaces is kept for the journal."""
    if is_other_task(draft.notes.task, request.notes.task):
        draft = _set_task_aside(draft)
    first, later = (text.without(steps, request.ticked) for steps in (draft.notes.next, draft.notes.then))
    draft = draft._replace(notes=draft.notes._replace(next=first, then=later))
    notes = _merge_with_draft(draft.notes, request)
    incomplete = request.incomplete
    if not request.complete:
        incomplete = incomplete or draft.incomplete
    replaced = [
        *list_replaced_texts(draft.notes, notes),
        *text.without(_list_steps(draft.notes), _list_steps(notes)),
        *text.without([draft.incomplete], [incomplete]),
    ]
    is_still_complete = draft.complete and not (request.notes.steps or request.incomplete)
    return StopRequest(
        notes,
        complete=request.complete or is_still_complete,
        incomplete=incomplete,
        drop_checks=text.merge_unique(text.without(draft.drop_checks, request.notes.commands), request.drop_checks),
        earlier=text.merge_unique(draft.earlier, request.earlier, replaced),
        ticked=text.merge_unique(draft.ticked, request.ticked),
        done_digest=request.done_digest,
    )


def is_other_task(current: str, named: str) -> bool:
    """Whether notes that name a task switch away from the current one."""
    return bool(current and named) and text.comparison_key(current) != text.comparison_key(named)


def _merge_fields(old: Any, new: Any) -> Any:
    """Two records of one kind as one. A reflection or a session thread inside them is merged likewise."""
    merged = []
    for old_value, new_value in zip(old, new, strict=True):
        if is_record(old_value) and new_value:
            merged.append(_merge_fields(old_value, new_value))
        elif type(new_value) is tuple:
            merged.append(tuple(dict.fromkeys(old_value + new_value)))
        else:
            merged.append(new_value or old_value)
    return old._make(merged)


def _set_task_aside(draft: StopRequest) -> StopRequest:
    """The draft, with its task turned into a side track."""
    notes = draft.notes
    steps = notes.steps + tuple(task.title for task in notes.tasks if task.is_open)
    completed = tuple(task for task in notes.tasks if not task.is_open)
    tracks = (
        *notes.tracks,
        Track(notes.task, steps, draft.complete and not notes.blockers, blockers=notes.blockers),
    )
    notes = notes._replace(next=(), then=(), blockers=(), tasks=completed, tracks=tracks)
    return draft._replace(notes=notes, complete=False)


def _merge_with_draft(old: Notes, request: StopRequest) -> Notes:
    """New steps replace the draft's, and `--complete` takes back all that kept the draft open."""
    new = request.notes
    tracks = text.unique([*new.tracks, *old.tracks], lambda track: text.comparison_key(track.task))
    merged: Notes = _merge_fields(old, new)._replace(tracks=tracks, next=new.next, then=new.then)
    if request.complete:
        return merged._replace(last_message=new.last_message, status=new.status)
    if new.next:
        return merged
    return merged._replace(next=old.next, then=append_steps(old.then, new.then))


def _list_steps(notes: Notes) -> list[str]:
    return [*notes.steps, *(step for track in notes.tracks for step in (*track.next, *track.blockers))]
