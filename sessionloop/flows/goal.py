"""The goal for the next session. Only asking for it brings it back."""

from dataclasses import replace

from sessionloop.errors import BadInput
from sessionloop.flows import compose
from sessionloop.flows import notes as intake
from sessionloop.project import Project
from sessionloop.records import handoff as handoffs
from sessionloop.records import sessions


def store(project: Project, words: str) -> str:
    intake.check_size(len(words))
    goal = intake.safe_text(words)
    if not goal:
        raise BadInput("the goal is empty", 'give its text: sessionloop goal set "CI is green"')
    with project.lock():
        found = compose.previous(project)
        state = found.handoff.state or compose.state_now(project)
        compose.amend(project, found, replace(found.handoff, state=replace(state, goal=goal)))
    return goal


def waiting(project: Project) -> str:
    state = handoffs.read(project).handoff.state
    planned = [session.next_goal for session in sessions.in_flight(project) if session.next_goal]
    return planned[-1] if planned else state.goal if state else ""


def to_paste(goal: str) -> str:
    return "/goal " + goal.removeprefix("/goal ")
