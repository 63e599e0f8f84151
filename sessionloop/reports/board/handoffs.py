"""The handoff that a line of work has written itself, as against one that it has only inherited."""

from collections.abc import Iterable

from sessionloop.records.handoff.branch import choose_file, is_inherited
from sessionloop.records.handoff.model import HandoffFile, RecordedState
from sessionloop.records.handoff.own_files import HANDOFF_NAME
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.records.handoff.stand_ins import list_stand_ins
from sessionloop.records.handoff.unread import add_unread
from sessionloop.records.pending import folder
from sessionloop.records.pending.landing import list_trunk_entry_ids
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.line import Line, find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import is_on_trunk, list_branch_names


def read_own_handoff(there: Project, fork: str | None) -> HandoffFile | None:
    """`there` is the line's worktree or a view of its tip. The threads that all lines share are not read."""
    root = read_root_file(there)
    handoff_file = add_unread(there, choose_file(there, root), root)
    if handoff_file.source is None:
        return None
    if handoff_file.pending or is_on_trunk(there):
        return handoff_file
    if _is_written_on(there, find_line(there), handoff_file.handoff.state) and not is_inherited(
        there, handoff_file, fork
    ):
        return handoff_file
    return None


def may_have_handoff(project: Project, tips: Iterable[str]) -> bool:
    """A quick look, which spares a repo that has never used us the comparing of all its branches."""
    if project.private.find(PENDING_FOLDER):
        return True
    paths = (HANDOFF_NAME, folder.README, *list_stand_ins(project))
    return any(project.history.list_blobs(tip, path) for tip in tips for path in paths)


def _is_written_on(project: Project, line: Line, state: RecordedState | None) -> bool:
    """A handoff that names a branch which no longer exists was written before a rename in another clone."""
    if state is None or state.branch == line.branch or state.branch in line.names:
        return True
    return state.branch not in list_branch_names(project) and state.stop_id not in list_trunk_entry_ids(project)
