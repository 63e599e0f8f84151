"""The goal for the next session. It comes back only when it is asked for."""

from sessionloop.base.core.errors import BadInput
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records.handoff.amend import amend_handoff, start_state
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.write import read_redacted
from sessionloop.records.notes.size import check_size
from sessionloop.repo.project import activity
from sessionloop.repo.project.project import Project


def store_goal(project: Project, typed: str) -> str:
    """Returns the goal as it is stored."""
    check_size(len(typed))
    goal = sanitize_text(typed)
    if not goal:
        raise BadInput("the goal is empty", 'give its text: sessionloop goal set "CI is green"')
    with project.lock():
        old = read_redacted(project)
        state = old.handoff.state or start_state(project, old.handoff)
        amend_handoff(project, old, old.handoff.with_state(state._replace(goal=goal)))
        activity.save_planned_goal(project, "")
    return goal


def read_goal(project: Project) -> str:
    """The goal that the open session planned, or else the one in the handoff."""
    state = read_handoff(project).handoff.state
    if planned := activity.read_planned_goal(project):
        return planned
    if state:
        return state.goal
    return ""


def format_goal_prompt(goal: str) -> str:
    return "/goal " + goal.removeprefix("/goal ")
