"""For a branch with no handoff of its own: the one that it started from."""

from sessionloop.records.handoff.branch import read_stop
from sessionloop.records.handoff.model import HandoffFile
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.records.pending.landing import is_landed
from sessionloop.records.pending.names import PendingName
from sessionloop.records.pending.stops import list_stops
from sessionloop.repo.git.history import contains
from sessionloop.repo.project.line import find_line, make_line_key
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_fork_point, find_trunk

# How many branches of the private store are tried for the parent.
_MOST_TRIED = 20


def find_context(project: Project) -> HandoffFile:
    """The parent branch's handoff, or else the trunk's. It is empty if neither has one."""
    own_key = find_line(project).key
    newest_by_line = {name.line_key: name for name in list_stops(project) if name.line_key != own_key}
    on_trunk = newest_by_line.pop(make_line_key(find_trunk(project).name), None)
    unlanded = [name for name in newest_by_line.values() if not is_landed(project, name)]
    for name in sorted(unlanded, reverse=True)[:_MOST_TRIED]:
        if not project.private.find(name.path) or _is_in_this_branch(project, name):
            return read_stop(project, name)
    if on_trunk:
        return read_stop(project, on_trunk)
    return read_root_file(project)


def _is_in_this_branch(project: Project, name: PendingName) -> bool:
    """Whether the stop was made at a commit that HEAD has and the trunk lacks."""
    state = read_stop(project, name).handoff.state
    head = project.history.resolve("HEAD")
    if state is None or state.head is None or head is None:
        return False
    return contains(project.history, head, state.head) and find_fork_point(project, state.head) != state.head
