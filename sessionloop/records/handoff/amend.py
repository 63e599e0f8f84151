"""Changing the handoff between stops."""

from sessionloop.records.handoff.git_state import record_current_state
from sessionloop.records.handoff.model import Handoff, HandoffFile, RecordedState, Status, list_baselines
from sessionloop.records.handoff.status import classify
from sessionloop.records.handoff.write import write_handoff
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.repo.git.operations import refuse_during_operation
from sessionloop.repo.project.project import Project


def amend_handoff(project: Project, old: HandoffFile, new: Handoff) -> None:
    """Write a change such as a closed blocker. The status follows it; the git facts and baselines stay."""
    refuse_during_operation(project.repo)
    state = new.state or start_state(project, new)
    if state.status is not Status.EMERGENCY:
        state = classify(new, StopRequest(Notes()), new, state.evidence, has_new_notes=False).apply_to(state)
    state = state._replace(checks=tuple(list_baselines(new).values()))
    write_handoff(project, old, new.with_state(state))


def start_state(project: Project, handoff: Handoff) -> RecordedState:
    """For a handoff that has no state yet."""
    return record_current_state(project)._replace(checks=handoff.shared_checks)
