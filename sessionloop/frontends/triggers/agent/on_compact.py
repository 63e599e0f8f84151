"""The conversation may be about to be compacted: save the place, and leave deliberate notes as they are.

Gemini CLI calls this before every request, so whatever saving needs is imported late.
"""

from sessionloop.base.hosts.shared.host import HookAnswer
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.repo.project import activity
from sessionloop.repo.project.project import Project

# The place is saved once on reaching each of these shares of the size at which the host compacts.
_STAGES = (0.9, 1.0)


def handle(project: Project, call: HookCall) -> HookAnswer:
    if call.hooks.measure_fullness and call.payload.get("trigger") != "manual":
        fullness = call.hooks.measure_fullness(project.folder, project.locate_typed(call.transcript))
        if not _advance_stage(project, call, sum(fullness >= share for share in _STAGES)):
            return {}
    else:
        with project.best_effort():
            _note_compaction(project, call)
    _save_place(project, call)
    return {}


def _advance_stage(project: Project, call: HookCall, stage: int) -> bool:
    """Note how many stages the context has reached. Returns whether that is more than before."""
    before = activity.read_conversation(project, call.conversation).get("stage", 0)
    if stage == before:
        return False
    activity.note_conversation(project, call.conversation, stage=stage)
    # A context that has shrunk short of the last stage was compacted earlier than we reckoned.
    if stage == len(_STAGES) or stage < before < len(_STAGES):
        _note_compaction(project, call)
    return bool(stage > before)


def _note_compaction(project: Project, call: HookCall) -> None:
    """The catch-up is due again: at the start that the host announces next, or else at the next prompt.

    So are the facts about the files.
    """
    from sessionloop.frontends.triggers.agent.edit_filter import name_told_file

    project.local.remove(f"{activity.TOLD}/{name_told_file(call.payload)}")
    activity.note_conversation(project, call.conversation, start=None, owes_catchup=call.hooks.may_owe_catchup)


def _save_place(project: Project, call: HookCall) -> None:
    from sessionloop.frontends.triggers.agent.auto_backup import back_up_work
    from sessionloop.records.handoff.adoption import is_adopted
    from sessionloop.records.handoff.file import read_handoff
    from sessionloop.stops.stopping.checkpoint import checkpoint_automatically
    from sessionloop.stops.unattended.deferred_wrap import wrap_deferred

    project.tolerate_faults()
    try:
        # A checkpoint archives a handoff that we cannot read whole, and a hook should not decide that.
        if is_adopted(project) and not read_handoff(project).problem:
            checkpoint_automatically(project)
    finally:
        back_up_work(project, call)
    transcript = project.locate_typed(call.transcript)
    if call.transcript and transcript.is_file():
        with project.best_effort():
            wrap_deferred(project, transcript, summarize=False, in_background=True)
