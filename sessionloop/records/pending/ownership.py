"""Which of the stops that a branch can see is its own handoff."""

from collections.abc import Callable, Sequence

from sessionloop.records.pending.document import Condition, Document
from sessionloop.records.pending.landing import is_landed
from sessionloop.records.pending.names import PendingName
from sessionloop.repo.git import refs
from sessionloop.repo.git.history import contains
from sessionloop.repo.project.line import Line, make_detached_key, make_line_key
from sessionloop.repo.project.project import Project, once_per_project
from sessionloop.repo.project.trunk import find_trunk, list_branch_names, list_branch_tips


def find_own_stop(
    project: Project,
    line: Line,
    stops: Sequence[PendingName],
    read: Callable[[PendingName], Document],
    is_committed: Callable[[PendingName], bool],
) -> PendingName | None:
    """The newest of `stops` that was written on this line, under its present name or an earlier one."""
    keys = line.keys
    for name in reversed(stops):
        if name.line_key not in keys:
            if _is_open_and_shared(project, name) and read(name).follows in keys:
                return name
            continue
        document = read(name)
        if not _is_from_same_branch(project, line, name, document):
            # A name that this line has given up may have been used again since.
            if name.line_key == line.key and not line.log.former_names:
                keys.remove(name.line_key)
        elif _has_anything_to_show(document):
            return name
    return _find_orphan(project, line, stops, is_committed)


def has_lost_its_branch(project: Project, name: PendingName) -> bool:
    return name.line_key not in _list_branch_keys(project)


def _is_open_and_shared(project: Project, name: PendingName) -> bool:
    return not is_landed(project, name) and not project.private.find(name.path)


def _has_anything_to_show(document: Document) -> bool:
    if document.condition is Condition.DAMAGED:
        return "## " in document.prose
    return document.condition is not Condition.NEWER


def _is_from_same_branch(project: Project, line: Line, name: PendingName, document: Document) -> bool:
    """People use a name again once its branch is merged. Births differ between clones too, so they prove little."""
    if line.has_birth(document.birth):
        return True
    if project.private.find(name.path) or is_landed(project, name):
        return False
    return not (_began_with(project, line, name) and _is_held_elsewhere(project, line, name))


def _find_orphan(
    project: Project, line: Line, stops: Sequence[PendingName], is_committed: Callable[[PendingName], bool]
) -> PendingName | None:
    """A stop whose branch is gone though it never landed was renamed elsewhere, or made on a detached HEAD."""
    if line.branch in (None, find_trunk(project).name):
        return None
    for name in reversed(stops):
        if is_landed(project, name):
            continue
        if name.line_key == make_detached_key(project) and name == stops[-1]:
            return name
        if not project.private.find(name.path) and is_committed(name):
            if has_lost_its_branch(project, name) and not _was_merged(project, line, name):
                return name
            return None
    return None


def _was_merged(project: Project, line: Line, name: PendingName) -> bool:
    """A renamed branch has had its stops from its start, and shares them only with the branches stacked on it."""
    own = _list_own_tips(project, line)
    if not own or not project.may_start_git:
        return True
    if line.log.first_commit and not _began_with(project, line, name):
        return True
    from sessionloop.repo.git.path_history import was_added_by_a_merge

    return was_added_by_a_merge(project.repo, own[0], name.path) or _is_held_elsewhere(project, line, name)


def _began_with(project: Project, line: Line, name: PendingName) -> bool:
    return bool(line.log.first_commit and project.history.list_blobs(line.log.first_commit, name.path))


def _is_held_elsewhere(project: Project, line: Line, name: PendingName) -> bool:
    """Whether another branch has the stop, and is not stacked on this one."""
    history = project.history
    own = _list_own_tips(project, line)
    tips = list_branch_tips(project)
    others = {tip for ref, tip in tips.items() if refs.split_branch_ref(ref)[1] not in (line.branch, "HEAD")}
    holders = [tip for tip in others if history.list_blobs(tip, name.path)]
    return any(tip in own or not any(contains(history, tip, base) for base in own) for tip in holders)


def _list_own_tips(project: Project, line: Line) -> list[str]:
    tips = sorted(list_branch_tips(project).items())
    return [tip for ref, tip in tips if refs.split_branch_ref(ref)[1] == line.branch]


@once_per_project
def _list_branch_keys(project: Project) -> set[str]:
    return set(map(make_line_key, list_branch_names(project)))
