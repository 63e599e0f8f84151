"""Which track is the main one after a stop, and which are parked. Nothing here reads or writes a file."""

from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.core.advice import show_command
from sessionloop.base.formats import escaping
from sessionloop.base.secrets.scan import redact
from sessionloop.records.handoff.model import Handoff, ParkedTrack
from sessionloop.records.notes.combine import is_other_task
from sessionloop.records.notes.model import Notes, SessionThread, StopRequest
from sessionloop.records.tracks.copies import is_outdated
from sessionloop.records.tracks.plan_file import PLANS_FOLDER, Plan, name_plan
from sessionloop.records.tracks.plans import PlanRecords

UNNAMED_TASK = "unnamed work"


class ContextSource(NamedTuple):
    """How much of the conversation the notes come from, as a plan states it."""

    source: str = "conversation"
    thread: SessionThread | None = None


class TrackChange(NamedTuple):
    """What a stop does to the tracks.

    On a switch, the main track gives way to another task. `old_plan` and `main_plan` are the plans that stand for
    the main track before and after. `parked` is the handoff's list, once `to_park` is written.
    """

    is_switch: bool
    old_plan: Plan | None
    main_plan: Plan | None
    to_park: tuple[Plan, ...]
    parked: tuple[ParkedTrack, ...]
    context: ContextSource
    warnings: tuple[str, ...]
    copies: tuple[Plan, ...] = ()

    def describe_parking(self) -> list[str]:
        return [f"Parked {plan.task} as {plan.name}" for plan in self.to_park]


def fold_main_track(request: StopRequest, current_task: str) -> StopRequest:
    """The request, with the one of its `tracks` that is the main track folded into its top level."""
    notes = request.notes
    main_key = text.comparison_key(notes.task or current_task)
    main = [track for track in notes.tracks if text.comparison_key(track.task) == main_key]
    side_tracks = tuple(track for track in notes.tracks if track not in main and track.task)
    steps = notes.next
    complete = request.complete
    for track in main:
        if track.is_complete:
            complete = True
        else:
            steps += text.without(track.next, steps)
    blockers = text.merge_unique(notes.blockers, *(track.blockers for track in main))
    return request._replace(
        notes=notes._replace(next=steps, blockers=blockers, tracks=side_tracks), complete=complete
    )


def plan_track_change(
    records: PlanRecords, before: Handoff, notes: Notes, context: ContextSource, taking_up: Plan | None = None
) -> TrackChange:
    """`taking_up` is the plan that `resume` is making the main track."""
    is_switch = taking_up is not None or is_other_task(before.task, notes.task)
    main_plan = records.resumed
    if is_switch:
        main_plan = taking_up
    to_park = _choose_plans(records, before, notes, context, is_switch=is_switch)
    warnings: tuple[str, ...] = ()
    if taking_up is None:
        warnings = _warn_of_open_plans(records, notes, is_switch=is_switch)
    parked = _list_parked(records, to_park, main_plan)
    return TrackChange(is_switch, records.resumed, main_plan, to_park, parked, context, warnings, records.copies)


def make_main_plan(handoff: Handoff, path: Path, context: ContextSource) -> Plan:
    """The main track as a plan."""
    task = handoff.task or text.shorten(escaping.unescape(handoff.summary), 80) or UNNAMED_TASK
    return Plan(task, handoff.steps, path, source=context.source, thread=context.thread, blockers=handoff.blockers)


def _choose_plans(
    records: PlanRecords, before: Handoff, notes: Notes, context: ContextSource, *, is_switch: bool
) -> tuple[Plan, ...]:
    """The plans to write: the old main track on a switch, then each unfinished side track."""
    chosen: list[Plan] = []
    # Their path is the folder until they have a name.
    unnamed = [
        Plan(track.task, track.next, records.folder, source=context.source, blockers=track.blockers)
        for track in notes.tracks
        if not track.is_complete
    ]
    if is_switch and before.unfinished:
        old_main = _plan_old_main(records, before)
        if path := _find_main_plan_path(records):
            chosen.append(old_main._replace(path=path))
        else:
            unnamed.insert(0, _mark_if_inherited(records, before, old_main))
    if records.displaced:
        unnamed.append(_mark_if_inherited(records, records.displaced, _plan_old_main(records, records.displaced)))
    for plan in unnamed:
        if path := _choose_path(records, before, plan, chosen):
            chosen.append(plan._replace(path=path))
    return tuple(chosen)


def _plan_old_main(records: PlanRecords, before: Handoff) -> Plan:
    plan = make_main_plan(before, records.folder, ContextSource())
    return plan._replace(background=text.join_paragraphs(before.summary, before.stopped_at))


def _mark_if_inherited(records: PlanRecords, before: Handoff, plan: Plan) -> Plan:
    """Every branch that parks this handoff then writes the same file, and git merges them into one."""
    state = before.state
    if not records.branches_inherit or state is None or clock.parse(state.time) is None:
        return plan
    inherited = plan._replace(inherited=state.time)
    if state.branch == (records.branch and redact(records.branch)) or is_outdated(inherited, state):
        return plan
    return inherited


def _find_main_plan_path(records: PlanRecords) -> Path | None:
    """A main track that already has a plan or a mirror is parked under that name."""
    if records.resumed and not records.resumed.is_ambiguous:
        return records.resumed.path
    if records.mirror_name:
        return records.folder / f"{records.mirror_name}.md"
    return None


def _choose_path(records: PlanRecords, before: Handoff, plan: Plan, chosen: list[Plan]) -> Path | None:
    """None if the same task with the same steps is parked already."""
    twin = next((other for other in records.open_plans if _is_same_work(other, plan)), None)
    if twin is None:
        taken = records.names_in_use | {other.name for other in chosen}
        return records.folder / f"{name_plan(plan.task, taken, clock.parse(plan.inherited), records.mark)}.md"
    if any(track.path.endswith(f"/{twin.name}.md") for track in before.parked):
        return None
    # The handoff does not list it yet, so a wrap that stopped halfway left it.
    return twin.path


def _is_same_work(first: Plan, second: Plan) -> bool:
    is_same_task = text.comparison_key(first.task) == text.comparison_key(second.task)
    return is_same_task and (first.next, first.blockers) == (second.next, second.blockers)


def _warn_of_open_plans(records: PlanRecords, notes: Notes, *, is_switch: bool) -> tuple[str, ...]:
    """Naming a parked task neither takes it up nor changes its plan. Only `resume` does."""
    named: list[tuple[str, tuple[str, ...] | None]] = [(track.task, track.next) for track in notes.tracks]
    if is_switch:
        named.append((notes.task, None))
    return tuple(
        f"the plan {plan.name} has this task too, and stays open; "
        f"see {show_command('sessionloop resume', plan.name)}"
        for task, steps in named
        for plan in records.open_plans
        if text.comparison_key(plan.task) == text.comparison_key(task) and plan.next != steps
    )


def _list_parked(records: PlanRecords, new: tuple[Plan, ...], main_plan: Plan | None) -> tuple[ParkedTrack, ...]:
    plans = {plan.name: plan for plan in (*records.open_plans, *new)}
    if main_plan:
        plans.pop(main_plan.name, None)
    return tuple(
        ParkedTrack(text.one_line(plan.task), text.one_line(plan.action), f"{PLANS_FOLDER}/{plan.path.name}")
        for _, plan in sorted(plans.items())
        if plan.path.parent == records.folder
    )
