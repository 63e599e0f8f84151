"""The user has sent a prompt: note the time, give the next goal on request, and suggest a wrap after a goal."""

from sessionloop.base.hosts.shared.host import HookAnswer
from sessionloop.base.transcripts.signals import is_typed_prompt
from sessionloop.frontends.triggers.agent.goal_nudge import suggest_wrap_after_goal
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.frontends.triggers.wording import is_goal_request
from sessionloop.repo.project import activity
from sessionloop.repo.project.project import Project


def handle(project: Project, call: HookCall) -> HookAnswer:
    project.tolerate_faults()
    prompt = call.prompt.strip()
    if is_typed_prompt(prompt):
        activity.note_action(project, call.conversation)
    if is_goal_request(prompt):
        goal_note = _describe_next_goal(project, call)
    else:
        goal_note = suggest_wrap_after_goal(project, call)
    context = "\n\n".join(filter(None, (goal_note, _take_owed_catchup(project, call))))
    if not context:
        return {}
    return call.add_prompt_context(context)


def _take_owed_catchup(project: Project, call: HookCall) -> str:
    if not call.hooks.may_owe_catchup:
        return ""
    if not activity.read_conversation(project, call.conversation).get("owes_catchup"):
        return ""
    from sessionloop.frontends.triggers.agent.on_start import build_start_context
    from sessionloop.frontends.triggers.agent.once import claim_owed_catchup

    context = build_start_context(project, call)
    if not claim_owed_catchup(project, call):
        return ""
    return context


def _describe_next_goal(project: Project, call: HookCall) -> str:
    """Empty if another install's hook has answered."""
    from sessionloop.frontends.triggers.agent.once import claim_answer
    from sessionloop.records.handoff.goal import format_goal_prompt, read_goal

    goal = read_goal(project)
    if not claim_answer(project, call, goal):
        return ""
    if not goal:
        return "sessionloop holds no next goal for this repo."
    return f"The stored next goal, for the user to paste:\n{call.quote_notes(format_goal_prompt(goal))}"
