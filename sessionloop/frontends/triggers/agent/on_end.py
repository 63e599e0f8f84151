"""A conversation has ended. Hosts allow a second or so, so a deferred wrap only gets its marker here."""

from sessionloop.base.hosts.shared.host import HookAnswer
from sessionloop.frontends.triggers.agent.auto_backup import back_up_work
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.repo.project import activity, unwrapped
from sessionloop.repo.project.project import Project
from sessionloop.stops.sandbox_fallback import HOOK_PATIENCE, move_kept_files


def handle(project: Project, call: HookCall) -> HookAnswer:
    move_kept_files(project, HOOK_PATIENCE)
    try:
        if activity.is_wrapped(project, call.conversation):
            # It may have ended once before. And a wrap in a sandbox could not tell the other worktrees.
            unwrapped.remove_marker(project, activity.name_conversation(call.conversation))
            unwrapped.note_wrap(project)
        elif call.transcript:
            _leave_for_later(project, call)
    finally:
        back_up_work(project, call)
    return {}


def _leave_for_later(project: Project, call: HookCall) -> None:
    transcript = project.locate_typed(call.transcript)
    if call.hooks.has_lasting_transcript:
        unwrapped.mark_unwrapped(project, activity.name_conversation(call.conversation), transcript)
        return
    from sessionloop.stops.unattended.deferred_wrap import wrap_deferred

    # No later process could read it, so the wrap cannot wait.
    wrap_deferred(project, transcript, summarize=False)
