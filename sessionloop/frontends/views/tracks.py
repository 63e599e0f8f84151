"""The main track and the parked ones, for `resume`."""

from typing import Any

from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import join_lines, render_field, render_section
from sessionloop.frontends.views.reply import Reply, describe_writes
from sessionloop.frontends.views.rows import mark_status, render_note
from sessionloop.records.handoff.model import Handoff, Status
from sessionloop.records.tracks.parking import UNNAMED_TASK
from sessionloop.records.tracks.plan_file import Plan
from sessionloop.records.tracks.resume import Tracks
from sessionloop.repo.project.project import Project
from sessionloop.stops.stopping.result import Resumed


def render_tracks(project: Project, tracks: Tracks) -> Reply:
    lines = []
    main = None
    if tracks.main.unfinished:
        main = _main_track_to_json(tracks.main)
        lines.append(render_field("Current task", str(main["task"])) + _mark_emergency(main["emergency"]))
        lines.append("  " + render_note("next", main["next"] or "unknown"))
    rows = [_render_plan(number, plan) for number, plan in enumerate(tracks.plans, 1)]
    message = join_lines(*lines, render_section("Parked", rows)) or "No task is open."
    return Reply(message, {"main": main, "plans": [_plan_to_json(project, plan) for plan in tracks.plans]})


def render_resumed(project: Project, result: Resumed) -> Reply:
    plan = result.plan
    message = join_lines(
        render_field("Current task", plan.task),
        render_field("Next", plan.action, marks.NEXT),
        render_section("Then", plan.next[1:]),
        render_section("Blockers", plan.blockers, colour=marks.DOUBTFUL),
        *result.facts,
        describe_writes(project),
    )
    return Reply(message, {"plans": [_plan_to_json(project, plan)]})


def render_closed_track(project: Project, plan: Plan) -> Reply:
    return Reply(
        join_lines(f"Closed: {plan.task}", describe_writes(project)), {"plans": [_plan_to_json(project, plan)]}
    )


def _render_plan(number: int, plan: Plan) -> str:
    title = f"{number}. {plan.name}" + _mark_emergency(plan.emergency)
    return join_lines(title, f" {plan.task}", " " + render_note("next", plan.action))


def _mark_emergency(reason: str | None) -> str:
    if not reason:
        return ""
    return "  " + mark_status(Status.EMERGENCY) + f" ({reason})"


def _main_track_to_json(handoff: Handoff) -> dict[str, str | None]:
    emergency = None
    if handoff.state and handoff.state.status is Status.EMERGENCY:
        emergency = handoff.state.reason
    return {"task": handoff.task or UNNAMED_TASK, "next": next(iter(handoff.steps), None), "emergency": emergency}


def _plan_to_json(project: Project, plan: Plan) -> dict[str, Any]:
    return {
        "name": plan.name,
        "path": project.show_path(project.writer.format_path(plan.path)),
        "task": plan.task,
        "next": plan.action,
        "emergency": plan.emergency or None,
    }
