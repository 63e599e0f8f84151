"""What bears on a file that is being changed: its decisions, its dead ends, and other lines that change it."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.records.journal.dead_ends import DeadEnd
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import read_decisions, select_touched
from sessionloop.records.pending.entries import read_dead_ends
from sessionloop.repo.project.project import Project
from sessionloop.reports.board.line_of_work import LineOfWork, list_lines
from sessionloop.reports.board.overlaps import list_rivals, select_active


class DecisionFact(NamedTuple):
    decision: Decision

    @property
    def key(self) -> str:
        """It stays the same when a pending decision gets its number."""
        return text.digest(text.keep_letters(self.decision.title), self.decision.date, self.decision.scope, size=8)


class DeadEndFact(NamedTuple):
    dead_end: DeadEnd

    @property
    def key(self) -> str:
        return text.digest(text.one_line(self.dead_end.text), self.dead_end.paths, size=8)


class RivalFact(NamedTuple):
    path: str
    branch: str

    @property
    def key(self) -> str:
        return text.digest(*self, size=8)


Fact = DecisionFact | DeadEndFact | RivalFact


class FileFacts:
    """All of a repo's, newest first. A source that cannot be read does not hide the others."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.decisions: list[DecisionFact] = []
        self.dead_ends: list[DeadEndFact] = []
        self._lines: list[LineOfWork] = []
        with project.best_effort():
            decisions = reversed(read_decisions(project).decisions)
            self.decisions = [DecisionFact(each) for each in decisions if each.is_active and each.scope]
        with project.best_effort():
            self.dead_ends = list(map(DeadEndFact, read_dead_ends(project)))
        with project.best_effort():
            self._mine, *others = list_lines(project)
            self._lines = select_active(project, self._mine, others)

    @property
    def knows_all_work(self) -> bool:
        return all(line.dirty is not None for line in self._lines)

    def select(self, path: str) -> list[Fact]:
        """The kinds take turns, so that many of one do not crowd out the others."""
        governing = select_touched([fact.decision for fact in self.decisions], [path])
        kinds: list[Sequence[Fact]] = [
            list(map(DecisionFact, governing)),
            [fact for fact in self.dead_ends if fact.dead_end.concerns(path)],
        ]
        if self._lines:
            branches = list_rivals(self._project, self._mine, self._lines, path)
            kinds.append([RivalFact(path, branch) for branch in branches])
        return list(filter(None, chain.from_iterable(zip_longest(*kinds))))

    def list_suspects(self) -> Iterator[tuple[str, str]]:
        """Each path that a dead end lists or another line may change, with that fact's key."""
        for fact in self.dead_ends:
            yield from ((path, fact.key) for path in fact.dead_end.paths)
        for line in self._lines:
            with self._project.best_effort():
                for path in {*line.work.changes, *(line.dirty or ())}:
                    yield path, RivalFact(path, line.place.name).key
