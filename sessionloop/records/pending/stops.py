"""The pending stops, as the checked-out line of work sees them."""

from collections.abc import Sequence
from functools import partial

from sessionloop.records.pending import folder
from sessionloop.records.pending.names import PendingKind, PendingName
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.line import describe_branch, find_line, make_line_key
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, list_branch_tips


def list_stops(project: Project) -> list[PendingName]:
    """Oldest first, with those that were collected on the trunk and are still here."""
    return [name for name in folder.list_files(project) if name.is_stop]


def find_current_stop(project: Project, stops: Sequence[PendingName]) -> PendingName | None:
    if not stops:
        return None
    from sessionloop.records.pending.ownership import find_own_stop

    is_committed = partial(_is_tracked, project)
    return find_own_stop(project, find_line(project), stops, partial(folder.read_file, project), is_committed)


def select_binding(project: Project, words: bytes) -> list[PendingName]:
    """The uncollected stops with these words whose threads and baselines hold here, oldest first.

    They are this line's own, and those in its history. The private store has every branch's, and no history.
    """
    stops = folder.list_uncollected(project, PendingKind.WRAP, PendingKind.CHECKPOINT)
    folder.read_ahead(project, stops)
    stops = [name for name in stops if folder.may_contain(project, name, words)]
    if not stops:
        return []
    line = find_line(project)
    own_keys = line.keys
    tracked = set(project.list_tracked(PENDING_FOLDER))
    return [name for name in stops if name.line_key in own_keys or name.path in tracked or has_ended(project, name)]


def _is_tracked(project: Project, name: PendingName) -> bool:
    return folder.is_tracked(project, name.path)


def has_ended(project: Project, name: PendingName) -> bool:
    """Whether a private stop was made on the trunk, or on a branch that is merged or gone."""
    if not project.private.find(name.path):
        return False
    known: dict[str, bool] = project.cache.setdefault(has_ended, {})
    if name.line_key not in known:
        known[name.line_key] = _is_line_over(project, name)
    return known[name.line_key]


def _is_line_over(project: Project, name: PendingName) -> bool:
    from sessionloop.records.pending.ownership import has_lost_its_branch
    from sessionloop.repo.arrival.judge import judge_on_trunk
    from sessionloop.repo.arrival.work import Work

    if name.line_key == make_line_key(find_trunk(project).name):
        return True
    for ref, tip in list_branch_tips(project).items():
        if ref.startswith("refs/heads/"):
            line = describe_branch(project, ref.removeprefix("refs/heads/"))
            if name.line_key in line.keys:
                return judge_on_trunk(project, Work(tip), has_own_commits=line.log.has_own_commits).has_arrived
    return has_lost_its_branch(project, name)
