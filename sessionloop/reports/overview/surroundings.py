"""What a catch-up says about other lines of work."""

import os
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.core.cache import pooling
from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.author import fill_in_author
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import Handoff, HandoffFile
from sessionloop.repo.git import discover, index
from sessionloop.repo.git.operations import read_working_branch
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import FEW_BRANCHES, Project
from sessionloop.repo.project.trunk import find_trunk, is_on_trunk, list_branch_names

if TYPE_CHECKING:
    from sessionloop.reports.board.line_of_work import LineOfWork
    from sessionloop.reports.board.overlaps import Overlap
    from sessionloop.reports.board.status import BoardRow

_MOST_POINTERS = 3


class Surroundings(NamedTuple):
    """`landed_in` names the trunk if that has this branch's handoff.

    A branch without a handoff has the `context` that it started from, and pointers to the handoffs `elsewhere`.
    """

    landed_in: str = ""
    context: Handoff | None = None
    elsewhere: tuple["BoardRow", ...] = ()
    overlaps: tuple["Overlap", ...] = ()


def survey_surroundings(project: Project, handoff_file: HandoffFile, snapshot: Snapshot) -> Surroundings:
    """A catch-up can do without any of it."""
    surroundings = Surroundings()
    with project.best_effort():
        if _has_other_lines(project):
            is_crowded = len(list_branch_names(project)) > FEW_BRANCHES
            with pooling("catchup", project.root) if is_crowded else nullcontext():
                surroundings = _survey_lines(project, handoff_file, snapshot)
    with project.best_effort():
        if handoff_file.source is None:
            surroundings = surroundings._replace(elsewhere=(*_find_superproject(project), *surroundings.elsewhere))
    return surroundings


def _has_other_lines(project: Project) -> bool:
    """Most catch-ups of one person are on the only branch, and are spared the code for more."""
    names = list_branch_names(project) - {"HEAD", read_working_branch(project.repo)}
    return bool(names) or os.path.isdir(project.repo.common_dir / "worktrees")


def _survey_lines(project: Project, handoff_file: HandoffFile, snapshot: Snapshot) -> Surroundings:
    from sessionloop.reports.board.line_of_work import list_lines
    from sessionloop.reports.board.overlaps import list_overlaps_with

    here, *others = list_lines(project, lambda: snapshot)
    surroundings = Surroundings(overlaps=tuple(list_overlaps_with(project, here, others)))
    if handoff_file.source is None:
        context = _find_context(project)
        return surroundings._replace(context=context, elsewhere=_point_to_handoffs(project, others, context))
    if handoff_file.pending and not here.is_trunk and here.has_ended:
        return surroundings._replace(landed_in=find_trunk(project).name)
    return surroundings


def _find_context(project: Project) -> Handoff | None:
    if project.layout is Layout.ROOT or is_on_trunk(project):
        return None
    from sessionloop.records.handoff.context import find_context

    context = fill_in_author(project, find_context(project))
    if context.task or context.summary or context.steps or context.blockers:
        return context
    return None


def _point_to_handoffs(
    project: Project, lines: list["LineOfWork"], context: Handoff | None
) -> tuple["BoardRow", ...]:
    from sessionloop.reports.board.status import build_rows

    lines = [line for line in lines if line.may_have_handoff() and line.handoff]
    rows = build_rows(project, lines, _MOST_POINTERS + 1)
    return tuple(row for row in rows if not _is_same_stop(row.handoff, context))[:_MOST_POINTERS]


def _is_same_stop(first: Handoff, second: Handoff | None) -> bool:
    return bool(second and first.state and second.state and first.state.stop_id == second.state.stop_id)


def _find_superproject(project: Project) -> list["BoardRow"]:
    """The repo that has this one as a submodule, if it has a handoff."""
    with suppress(Failure):
        parent = discover.find(project.root.parent)
        if parent.root == project.root:
            return []
        path = project.root.relative_to(parent.root).as_posix()
        if path in index.list_tracked(parent, path) and (handoff_file := read_handoff(Project(parent))).source:
            from sessionloop.reports.board.places import Place
            from sessionloop.reports.board.status import BoardRow

            place = Place(read_working_branch(parent), {}, parent)
            return [BoardRow(place, fill_in_author(Project(parent), handoff_file))]
    return []
