"""Working out which steps `--done` means."""

from sessionloop.base.core import text
from sessionloop.base.core.errors import BadInput
from sessionloop.records.handoff.git_state import hash_dirty_files, is_at_same_commit
from sessionloop.records.handoff.model import RecordedState
from sessionloop.records.handoff.steps import ID_LENGTH, find_step
from sessionloop.records.handoff.update import digest_notes
from sessionloop.records.handoff.write import read_redacted
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.stop import WorktreeScan
from sessionloop.stops.stopping.steps.keep_notes import keep_notes
from sessionloop.stops.waiting import preview_handoff, read_waiting


def name_done_steps(project: Project, scan: WorktreeScan, request: StopRequest) -> StopRequest:
    """The numbers are those that `catchup` shows. If one names no step, the other notes are kept."""
    notes = request.notes
    if not notes.done:
        return request
    handoff = read_redacted(project).handoff
    request = request._replace(done_digest=text.digest(digest_notes(notes), notes.then, size=8))
    if (
        handoff.state
        and handoff.state.done_digest == request.done_digest
        and _is_repeat(project, scan, handoff.state, notes)
    ):
        return request
    shown = preview_handoff(handoff, read_waiting(project, handoff).saved)
    try:
        return request._replace(ticked=text.merge_unique([find_step(shown, name) for name in notes.done]))
    except BadInput:
        with keep_notes(project, request._replace(notes=notes._replace(done=()), done_digest="")):
            raise


def _is_repeat(project: Project, scan: WorktreeScan, state: RecordedState, notes: Notes) -> bool:
    """For the same notes as last time. A bare `--done 1` is how a list is worked down, and so is no repeat."""
    if not any(name.isdecimal() and len(name) < ID_LENGTH for name in notes.done):
        return True
    if notes == Notes(done=notes.done):
        return False
    snapshot = scan.snapshot
    return is_at_same_commit(project, state, snapshot.head) and state.dirty == hash_dirty_files(project, snapshot)
