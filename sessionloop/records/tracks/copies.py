"""Plans that are only copies. Each branch parks the task that it inherits, and the merges bring them all back."""

from collections.abc import Iterable, Sequence

from sessionloop.base.core import clock, text
from sessionloop.records.handoff.model import RecordedState
from sessionloop.records.tracks.plan_file import Plan

_MOST_OUTDATED = 20


def select_copies(plans: Sequence[Plan], state: RecordedState | None) -> list[Plan]:
    """The open plans that say nothing that is still to do, or nothing that another does not say."""
    taken_up = ""
    if state:
        taken_up = state.plan
    by_task: dict[str, list[Plan]] = {}
    for plan in sorted(plans, key=lambda plan: (plan.name != taken_up, plan.name)):
        by_task.setdefault(_digest_task(plan.task), []).append(plan)
    copies = []
    for namesakes in by_task.values():
        newest = max(plan.name for plan in namesakes)
        current = [plan for plan in namesakes if plan.name == taken_up or not _is_overtaken(plan, newest, state)]
        kept = text.unique(current, lambda plan: (plan.next, plan.blockers))
        copies += [plan for plan in namesakes if plan not in kept and not plan.is_ambiguous]
    return copies


def is_outdated(plan: Plan, state: RecordedState | None) -> bool:
    """Whether the task was finished or carried on after the handoff that this plan was made from."""
    if state is None or not plan.inherited:
        return False
    time = state.finished_task_times.get(_digest_task(plan.task))
    return time is not None and clock.to_seconds(time) >= clock.to_seconds(plan.inherited)


def mark_outdated(tasks: Iterable[str], time: str) -> dict[str, str]:
    """For a state's `outdated`: copies of these tasks from that time or before no longer count."""
    return {_digest_task(task): time for task in tasks if task}


def join_outdated(*marks: dict[str, str]) -> dict[str, str]:
    """The newest marks of them all."""
    pairs = [pair for mapping in marks for pair in mapping.items()]
    pairs.sort(key=lambda pair: (clock.to_seconds(pair[1]), pair[0]), reverse=True)
    return dict(text.unique(pairs, lambda pair: pair[0])[:_MOST_OUTDATED])


def _is_overtaken(plan: Plan, newest_namesake: str, state: RecordedState | None) -> bool:
    return is_outdated(plan, state) or (bool(plan.inherited) and plan.name < newest_namesake)


def _digest_task(task: str) -> str:
    return text.digest(text.comparison_key(task), size=8)
