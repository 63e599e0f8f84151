"""Which pending files the trunk has."""

from sessionloop.records.journal.file import list_entry_ids
from sessionloop.records.pending.names import PendingName, parse_name
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.project import Project, once_per_project
from sessionloop.repo.project.trunk import find_trunk


def is_landed(project: Project, name: PendingName) -> bool:
    """Whether the trunk has the file, here or on a remote, or has collected it."""
    return name.path in _list_trunk_files(project) or name.id in list_trunk_entry_ids(project)


def is_stop_landed(project: Project, id: str) -> bool:
    """The same for a wrap that is known only by its id."""
    names = filter(None, map(parse_name, _list_trunk_files(project)))
    return any(name.id == id for name in names) or id in list_trunk_entry_ids(project)


@once_per_project
def list_trunk_entry_ids(project: Project) -> set[str]:
    ids: set[str] = set()
    for view in _view_trunk(project):
        with project.best_effort():
            ids |= list_entry_ids(view)
    return ids


@once_per_project
def _list_trunk_files(project: Project) -> set[str]:
    return {path for view in _view_trunk(project) for path in view.list_tracked(PENDING_FOLDER)}


def _view_trunk(project: Project) -> list[CommitView]:
    return [CommitView(project, tip) for tip in set(find_trunk(project).tips.values())]
