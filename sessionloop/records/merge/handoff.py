"""Merging the handoff: the newer side, with the other side's unfinished work carried in."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from sessionloop.base.core import clock, text
from sessionloop.base.formats import markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.cached import parse_handoff
from sessionloop.records.handoff.hand_edits import find_dropped_edits
from sessionloop.records.handoff.model import Handoff, HandoffFile, RecordedState, Status
from sessionloop.records.handoff.render import render_handoff
from sessionloop.records.merge.entries import Merged
from sessionloop.records.tracks.copies import join_outdated, mark_outdated
from sessionloop.repo.checks.baseline import choose_newest

T = TypeVar("T")


def merge_handoff(versions: Sequence[TextFile], own_names: Collection[str | None] = ()) -> Merged | None:
    """`versions` are the base, ours and theirs. None unless both sides have a state that sessionloop recorded.

    Unfinished work that was written on a branch with one of the `own_names` counts as the newer side.
    """
    base, ours, theirs = map(parse_handoff, versions)
    if ours.problem or theirs.problem:
        return None
    older, newer = sorted([ours.handoff, theirs.handoff], key=partial(_make_age_key, own_names))
    if older.state is None or newer.state is None:
        return None
    merged = _merge_work(base.handoff, newer, older)
    # A story that comes from a checkpoint or a hand edit is in no journal, so dropping it would lose it.
    if older.state.story_digest != older.prose_mark:
        merged = _add_story(merged, base.handoff, older)
    merged, state = _merge_states(merged, base.handoff.state, newer.state, older.state)
    state = state._replace(
        finished_task_times=join_outdated(
            newer.state.finished_task_times, older.state.finished_task_times, _mark_carried_on(base.handoff, merged)
        )
    )
    if state.status is Status.COMPLETE and (merged.steps or merged.blockers):
        state = state._replace(status=Status.INCOMPLETE, reason="a merge brought in unfinished work")
    seen = text.merge_unique(ours.handoff.seen, theirs.handoff.seen)
    merged = _keep_hand_edits(merged._replace(state=state, seen=seen), base, [ours, theirs])
    return Merged(render_handoff(merged), is_clean=True)


def _mark_carried_on(base: Handoff, merged: Handoff) -> dict[str, str]:
    """If the base's task is still the main track, a copy that the other side has parked does not count."""
    if base.state is None or not _is_same_task(base, merged):
        return {}
    parked = [
        track.task for track in merged.parked if text.comparison_key(track.task) == text.comparison_key(base.task)
    ]
    return mark_outdated(parked, base.state.time)


def _keep_hand_edits(merged: Handoff, base: HandoffFile, sides: list[HandoffFile]) -> Handoff:
    """A merge writes no journal entry, so typed lines that have no other place go to the notes."""
    known = set((base.file or TextFile()).lines)
    edits = sorted({find_dropped_edits(side, merged) for side in sides})
    fences = [markdown.render_fence(edit) for edit in edits if not known.issuperset(edit.split("\n"))]
    return merged._replace(notes=text.join_paragraphs(merged.notes, *fences))


def _make_age_key(own_names: Collection[str | None], handoff: Handoff) -> tuple[bool, float, str]:
    """Ties are broken by content, so that a merge and a rebase, which swap the sides, agree."""
    if handoff.state is None:
        return False, 0, repr(handoff)
    is_at_hand = handoff.state.branch in own_names and handoff.state.status is not Status.COMPLETE
    return is_at_hand, clock.to_seconds(handoff.state.time), repr(handoff)


def _merge_work(base: Handoff, newer: Handoff, older: Handoff) -> Handoff:
    """The newer side, with the lists and notes of both."""
    return newer._replace(
        task=newer.task or older.task,
        next=_merge_task_items(base, newer, older, attrgetter("next")),
        blockers=_merge_task_items(base, newer, older, attrgetter("blockers")),
        threads=_merge_lists(base.threads, newer.threads, older.threads, text.one_line),
        tasks=_merge_lists(base.tasks, newer.tasks, older.tasks, lambda task: task.title),
        parked=_merge_lists(base.parked, newer.parked, older.parked, lambda track: track.path),
        resources=_merge_lists(base.resources, newer.resources, older.resources, text.comparison_key),
        extra=_merge_lists(base.extra, newer.extra, older.extra, str),
        notes=_merge_prose(base.notes, newer.notes, older.notes),
        title_note=" ".join(_merge_lists([base.title_note], [newer.title_note], [older.title_note], str)).strip(),
        preamble=_merge_prose(base.preamble, newer.preamble, older.preamble),
    )


def _merge_task_items(
    base: Handoff, newer: Handoff, older: Handoff, select: Callable[[Handoff], tuple[str, ...]]
) -> tuple[str, ...]:
    """Steps or blockers, which belong to their task."""
    known, own, carried = map(select, (base, newer, older))
    if not older.task or not newer.task or _is_same_task(older, newer):
        return _merge_lists(known, own, carried, text.one_line)
    # Steps of another task would read as steps of this one, so they come along under their task's name. An earlier
    # merge, or an earlier commit of this rebase, may have done the same in either direction.
    older_label, newer_label = f"{older.task}: ", f"{newer.task}: "
    if _is_same_task(older, base):
        # It was the newer side that left the task, so it has already parked or closed the steps that it knew.
        own = text.without(own, [older_label + step for step in text.without(known, carried)])
        carried = text.without(carried, known)
    if _is_same_task(newer, base):
        carried = text.without(carried, [newer_label + step for step in known])
    labelled = [
        step.removeprefix(newer_label) if step.startswith(newer_label) else older_label + step for step in carried
    ]
    return own + text.without(labelled, own)


def _is_same_task(first: Handoff, second: Handoff) -> bool:
    return text.comparison_key(first.task) == text.comparison_key(second.task)


def _add_story(merged: Handoff, base: Handoff, older: Handoff) -> Handoff:
    """Add the older side's summary and stopping point, where they say something new."""
    return merged._replace(
        summary=_add_paragraphs(merged.summary, older.summary, base.summary),
        stopped_at=_add_paragraphs(merged.stopped_at, older.stopped_at, base.stopped_at),
    )


def _add_paragraphs(prose: str, older: str, base: str) -> str:
    known = _split_paragraphs(prose) + _split_paragraphs(base)
    return text.join_paragraphs(prose, *text.without(_split_paragraphs(older), known))


def _merge_states(
    merged: Handoff, base: RecordedState | None, newer: RecordedState, older: RecordedState
) -> tuple[Handoff, RecordedState]:
    """There is room for one goal. If each side set its own, the older side's becomes a thread."""
    base = base or newer._replace(checks=(), goal="", lost=())
    checks = _merge_lists(base.checks, newer.checks, older.checks, lambda check: check.name)
    both = (*newer.checks, *older.checks)
    checks = tuple(choose_newest([own, *(old for old in both if old.name == own.name)]) or own for own in checks)
    lost = _merge_lists(base.lost, newer.lost, older.lost, lambda work: work.head)
    goal, *others = text.merge_unique(_merge_lists([base.goal], [newer.goal], [older.goal], str)) or [""]
    threads = text.without([f"Another goal: {other}" for other in others], merged.threads)
    return merged._replace(threads=merged.threads + threads), newer._replace(checks=checks, goal=goal, lost=lost)


def _merge_prose(base: str, newer: str, older: str) -> str:
    """Each paragraph is kept or dropped whole, like one item of a list."""
    if base in (newer, older) or newer == older:
        return _choose_changed(base, newer, older)
    base_parts, newer_parts, older_parts = map(_split_paragraphs, (base, newer, older))
    return text.join_paragraphs(*_merge_lists(base_parts, newer_parts, older_parts, str))


def _split_paragraphs(prose: str) -> list[str]:
    """A code fence or a comment stays in one piece."""
    lines = prose.split("\n")
    inside = {number for block in markdown.find_blocks(lines) for number in range(block.first, block.last)}
    runs = groupby(enumerate(lines), key=lambda row: bool(row[1]) or row[0] in inside)
    return ["\n".join(line for _, line in rows) for is_text, rows in runs if is_text]


def _choose_changed(base: T, newer: T, older: T) -> T:
    """What only one side changed keeps that change. If both changed it, the newer side wins."""
    if newer == base:
        return older
    return newer


def _merge_lists(
    base: Sequence[T], newer: Sequence[T], older: Sequence[T], key: Callable[[T], str]
) -> tuple[T, ...]:
    """What either side has, less what either side removed from the base. `key` says which items are the same."""
    if newer == base:
        return tuple(older)
    in_base, in_newer, in_older = (
        dict(zip(text.number_repeats(map(key, side)), side, strict=True)) for side in (base, newer, older)
    )
    removed = in_base.keys() - (in_newer.keys() & in_older.keys())
    merged = in_newer | {name: item for name, item in in_older.items() if name not in in_newer}
    for name in in_base.keys() - removed:
        merged[name] = _choose_changed(in_base[name], in_newer[name], in_older[name])
    return tuple(item for name, item in merged.items() if name not in removed)
