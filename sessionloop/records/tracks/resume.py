"""resume: list the tracks, find one by name, or close it. Taking one up is a checkpoint."""

import re
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import BadInput
from sessionloop.records import inbox
from sessionloop.records.handoff.amend import amend_handoff
from sessionloop.records.handoff.file import end_landed_work, read_handoff
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.handoff.steps import identify_loop
from sessionloop.records.handoff.write import read_redacted
from sessionloop.records.memory.store import Episode, add_episode
from sessionloop.records.tracks.plan_file import Plan, name_plan
from sessionloop.records.tracks.plans import list_visible_plans, read_plan_records
from sessionloop.records.tracks.save import close_copies, close_plan, save_plan
from sessionloop.repo.git.operations import refuse_during_operation
from sessionloop.repo.project.project import Project

TIME_PREFIX = r"^[\d-]{18}"
_OUTCOME = "closed by hand"


class Tracks(NamedTuple):
    main: Handoff
    plans: list[Plan]


def list_tracks(project: Project) -> Tracks:
    main = end_landed_work(project, read_handoff(project)).handoff
    return Tracks(main, [plan for plan in list_visible_plans(project, main.state) if not is_main_plan(main, plan)])


def is_main_plan(handoff: Handoff, plan: Plan) -> bool:
    return handoff.state is not None and handoff.state.plan == plan.name


def find_plan(project: Project, name: str) -> Plan:
    """The plan whose file name, slug or task is exactly `name`. A plan is never chosen by likeness."""
    plans = list_visible_plans(project, read_handoff(project).handoff.state)
    stem = name.replace("\\", "/").rpartition("/")[2].removesuffix(".md")
    matches = [plan for plan in plans if plan.name == stem]
    if not matches:
        matches = [plan for plan in plans if _has_slug_or_task(plan, name)]
    if not matches:
        raise BadInput(f"no open plan is named {name}", text.suggest_nearest(name, [plan.name for plan in plans]))
    if len(matches) > 1:
        choices = " or ".join(plan.name for plan in matches)
        raise BadInput(f"{name} could mean {len(matches)} plans", f"name {choices}")
    return matches[0]


def close_track(project: Project, name: str) -> Plan:
    refuse_during_operation(project.repo)
    with project.lock():
        plan = _find_plan_to_change(project, name)
        old = read_redacted(project)
        inbox.keep_for_journal(project, (f"Closed track: {plan.task} (its steps were: {'; '.join(plan.next)})",))
        inbox.keep_for_journal(project, [f"Closed blocker: {blocker}" for blocker in plan.blockers])
        time = clock.stamp()
        close_copies(project, read_plan_records(project, old.handoff.state).copies, plan, time)
        close_plan(project, plan, _OUTCOME, time)
        with project.best_effort():
            episode = Episode(time, plan.task, _OUTCOME, cwd=text.clean(str(project.root)))
            add_episode(project, text.digest(plan.name, time), episode)
        new = _remove_track(old.handoff, plan)
        if new != old.handoff:
            amend_handoff(project, old, new)
    return plan


def close_parked_blocker(project: Project, name: str, *, id: str) -> None:
    refuse_during_operation(project.repo)
    with project.lock():
        plan = _find_plan_to_change(project, name)
        closed = [blocker for blocker in plan.blockers if identify_loop("blocker", blocker) == id]
        inbox.keep_for_journal(project, [f"Closed blocker: {blocker}" for blocker in closed])
        old = read_redacted(project)
        close_copies(project, read_plan_records(project, old.handoff.state).copies, plan, clock.stamp())
        plan = plan._replace(blockers=text.without(plan.blockers, closed), inherited="")
        save_plan(project, plan)
        parked = [
            track._replace(next=text.one_line(plan.action)) if track.path.endswith(f"/{plan.name}.md") else track
            for track in old.handoff.parked
        ]
        if tuple(parked) != old.handoff.parked:
            amend_handoff(project, old, old.handoff._replace(parked=tuple(parked)))


def _find_plan_to_change(project: Project, name: str) -> Plan:
    plan = find_plan(project, name)
    if plan.is_ambiguous:
        raise BadInput(f"{plan.name} has {plan.blocks} RESUME HERE blocks", "keep one of them")
    return plan


def _has_slug_or_task(plan: Plan, name: str) -> bool:
    """A plan from a team's branch has a mark in its name, and also goes by the slug that it would have without."""
    slugs = [re.sub(TIME_PREFIX, "", full_name) for full_name in (plan.name, name_plan(plan.task, taken=()))]
    return name in slugs or text.comparison_key(plan.task) == text.comparison_key(name)


def _remove_track(handoff: Handoff, plan: Plan) -> Handoff:
    if handoff.state and is_main_plan(handoff, plan):
        handoff = handoff._replace(
            next=(), tasks=(), blockers=(), state=handoff.state._replace(plan="", held=False)
        )
    parked = tuple(track for track in handoff.parked if not track.path.endswith(f"/{plan.name}.md"))
    return handoff._replace(parked=parked)
