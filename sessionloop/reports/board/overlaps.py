"""The files that two lines of work are both changing."""

from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.repo.project.project import Project
from sessionloop.reports.board.line_of_work import LineOfWork

# A catch-up does not warn of a branch that has stood still for this much longer than ours.
_IDLE_SECONDS = 60 * 24 * 3600


class Overlap(NamedTuple):
    """The fields are keys in the JSON."""

    path: str
    branches: tuple[str, ...]


def list_overlaps(project: Project, lines: Sequence[LineOfWork]) -> list[Overlap]:
    judge = _Judge(project)
    overlaps = []
    for path, changing in _group_by_path(project, lines).items():
        rivals = [line for line in changing if any(judge.are_rivals(line, other, path) for other in changing)]
        if rivals:
            overlaps.append(Overlap(path, tuple(sorted(line.place.name for line in rivals))))
    return overlaps


def list_overlaps_with(project: Project, mine: LineOfWork, others: Sequence[LineOfWork]) -> list[Overlap]:
    """Those of `mine`. Each names only the other branches."""
    paths = _list_paths(project, mine)
    if not paths:
        return []
    judge = _Judge(project)
    suspects = _select_suspects(project, select_active(project, mine, others), paths)
    overlaps = []
    for path, changing in _group_by_path(project, suspects).items():
        if path in paths and (rivals := [line for line in changing if judge.are_rivals(mine, line, path)]):
            overlaps.append(Overlap(path, tuple(sorted(line.place.name for line in rivals))))
    return overlaps


def list_rivals(project: Project, mine: LineOfWork, others: Sequence[LineOfWork], path: str) -> list[str]:
    """The names of those that overlap with `mine`, given that it changes this path."""
    judge = _Judge(project)
    rivals = []
    for line in _group_by_path(project, _select_suspects(project, others, {path})).get(path, []):
        with project.best_effort():
            if judge.has_own_change(line, mine, path):
                rivals.append(line.place.name)
    return rivals


def select_active(project: Project, mine: LineOfWork, others: Sequence[LineOfWork]) -> list[LineOfWork]:
    active = []
    for line in others:
        with project.best_effort():
            if not _is_idle(project, line, mine):
                active.append(line)
    return active


def _select_suspects(project: Project, lines: Sequence[LineOfWork], paths: set[str]) -> list[LineOfWork]:
    suspects = []
    for line in lines:
        with project.best_effort():
            if line.may_change(paths):
                suspects.append(line)
    return suspects


class _Judge:
    """A stacked branch has its parent's changes too. They are one change, made once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._bases: dict[frozenset[str], str | None] = {}

    def are_rivals(self, first: LineOfWork, second: LineOfWork, path: str) -> bool:
        if first is second:
            return False
        return self.has_own_change(first, second, path) and self.has_own_change(second, first, path)

    def has_own_change(self, line: LineOfWork, other: LineOfWork, path: str) -> bool:
        """Whether its change of the path is one that the other lacks."""
        base = self._find_base(line.work.tip, other.work.tip)
        if base in (None, line.work.fork) or path in (line.dirty or ()):
            return True
        history = self._project.history
        return history.list_blobs(base or "", path) != history.list_blobs(line.work.tip, path)

    def _find_base(self, first: str, second: str) -> str | None:
        pair = frozenset((first, second))
        if first and second and pair not in self._bases:
            self._bases[pair] = self._project.ancestry.find_merge_base(first, second)
        return self._bases.get(pair)


def _group_by_path(project: Project, lines: Sequence[LineOfWork]) -> dict[str, list[LineOfWork]]:
    by_path: dict[str, list[LineOfWork]] = {}
    for line in lines:
        for path in _list_paths(project, line):
            by_path.setdefault(path, []).append(line)
    return dict(sorted(by_path.items()))


def _list_paths(project: Project, line: LineOfWork) -> set[str]:
    with project.best_effort():
        return line.committed_paths | (line.dirty or set())
    return set()


def _is_idle(project: Project, line: LineOfWork, mine: LineOfWork) -> bool:
    if line.place.worktree or not mine.tips:
        return False
    theirs, ours = (project.history.read_time(side.tips[0]) for side in (line, mine))
    return theirs < ours - _IDLE_SECONDS
