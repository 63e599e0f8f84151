"""Finding and reading the handoff: NEXT_SESSION.md, or the branch's newest pending stop."""

from sessionloop.records.handoff.model import HandoffFile
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.records.handoff.stand_ins import add_unread
from sessionloop.records.pending import folder
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project


def read_handoff(project: Project) -> HandoffFile:
    root = read_root_file(project)
    return add_unread(project, choose_own(project, root), root)


def end_landed_work(project: Project, handoff_file: HandoffFile) -> HandoffFile:
    """A branch that goes on after its merge starts afresh, as it would if the file had been collected."""
    if handoff_file.pending is None:
        return handoff_file
    from sessionloop.records.handoff.branch import end_if_landed

    return end_if_landed(project, handoff_file)


def choose_own(project: Project, root: HandoffFile) -> HandoffFile:
    if not has_pending_stops(project):
        return root
    from sessionloop.records.handoff.branch import choose_handoff

    return choose_handoff(project, root)


def has_pending_stops(project: Project) -> bool:
    """Most repos have none and never will, and are spared the code for them."""
    return project.layout is not Layout.ROOT or bool(folder.list_files(project))
