"""What is known of one line of work. Each fact is read when it is first asked for, since few callers need all."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from sessionloop.base.core import clock
from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.branch import choose_file, is_inherited
from sessionloop.records.handoff.merged import has_landed, judge_branch
from sessionloop.records.handoff.model import Handoff, HandoffFile, RecordedState
from sessionloop.records.handoff.own_files import HANDOFF_NAME, list_uncommitted_work
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.records.handoff.stand_ins import add_unread, list_stand_ins
from sessionloop.records.pending import folder
from sessionloop.records.pending.landing import list_trunk_entry_ids
from sessionloop.repo.arrival.judge import Arrival, Outcome
from sessionloop.repo.arrival.work import BranchWork, measure_work
from sessionloop.repo.git import refs, status
from sessionloop.repo.git.history import select_heads
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.line import Line, describe_branch, find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_fork_point, find_trunk, is_on_trunk, list_branch_names
from sessionloop.reports.board.places import Place, list_places

_MOST_PLACES_WITHOUT_PYGIT2 = 3


class FoundStop(NamedTuple):
    """`there` is the worktree or the commit that has the file."""

    there: Project
    file: HandoffFile


class LineOfWork:
    """`snapshot` gives that of its worktree, if the caller has asked for one already."""

    def __init__(self, project: Project, place: Place, snapshot: Callable[[], Snapshot] | None = None) -> None:
        self._project = project
        self._snapshot = snapshot
        self.place = place
        self.is_trunk = place.branch == find_trunk(project).name

    @cached_property
    def tips(self) -> list[str]:
        """The commits that no other of its refs has gone on from. If they have diverged, the local one is first."""
        if self.place.branch is None and (head := self.there.history.resolve("HEAD")):
            return [head]
        return select_heads(self._project.ancestry, self.place.tips.values())

    @cached_property
    def work(self) -> BranchWork:
        if not self.tips:
            return BranchWork("", None, {})
        return measure_work(self._project, self.tips[0])

    @cached_property
    def dirty(self) -> set[str] | None:
        """The user's uncommitted files. None if git could not tell."""
        if self.place.worktree is None:
            return set()
        try:
            snapshot = self._snapshot() if self._snapshot else status.take_snapshot(self.place.worktree)
        except Failure as failure:
            self._project.warn(f"{self.place.worktree.root}: {failure.cause}")
            return None
        return {change.path for change in list_uncommitted_work(self._project, snapshot, self.place.worktree.root)}

    @cached_property
    def handoff(self) -> Handoff | None:
        """Its own, unless that has ended with a merge."""
        written = self._newest_handoff
        if written is None or (not self.is_trunk and self.has_ended):
            return None
        return written.handoff

    @cached_property
    def has_ended(self) -> bool:
        """Whether it has a handoff of its own, whose work the trunk has."""
        written = self._newest_handoff
        if written is None:
            return False
        return has_landed(self._project, written) or (self.is_merged and not self._has_gone_on(written))

    @property
    def is_merged(self) -> bool:
        return self._arrival.has_arrived

    @property
    def committed_paths(self) -> set[str]:
        """The user's files that its commits change, and that the trunk has yet to get."""
        return set(self._arrival.missing)

    def may_change(self, paths: set[str]) -> bool:
        """Quick, since it does not ask whether the line is merged."""
        return not paths.isdisjoint(self.work.changes) or not paths.isdisjoint(self.dirty or ())

    def may_have_handoff(self) -> bool:
        """A quick look, which spares a repo that has never used us the comparing of all its branches."""
        project = self._project
        if self.place.worktree is not None or project.private.find(PENDING_FOLDER):
            return True
        paths = (HANDOFF_NAME, folder.README, *list_stand_ins(project))
        return any(project.history.list_blobs(tip, path) for tip in self.place.tips.values() for path in paths)

    @cached_property
    def there(self) -> Project:
        """The project of its worktree."""
        if self.place.worktree in (None, self._project.repo):
            return self._project
        return self._project.open_worktree(self.place.worktree or self._project.repo)

    @cached_property
    def _line(self) -> Line:
        if self.place.branch is None:
            return find_line(self.there)
        return describe_branch(self._project, self.place.branch)

    @cached_property
    def _arrival(self) -> Arrival:
        if not self.tips:
            return Arrival(Outcome.UNKNOWN)
        is_ahead = self.work.fork != self.work.tip
        has_own_commits = not self.is_trunk and (is_ahead or self._line.log.has_own_commits)
        return judge_branch(self._project, self.work.tip, self._newest_handoff, has_own_commits=has_own_commits)

    @cached_property
    def newest_stop(self) -> FoundStop | None:
        try:
            return max(self._list_stops(), key=lambda stop: read_seconds(stop.file.handoff), default=None)
        except Failure as failure:
            self._project.warn(f"{self.place.name}: {failure.cause}")
            return None

    @property
    def _newest_handoff(self) -> HandoffFile | None:
        return self.newest_stop.file if self.newest_stop else None

    def _list_stops(self) -> list[FoundStop]:
        """Each of its copies may have one: the worktree, and the tips that have diverged from that."""
        project = self._project
        candidates = []
        tips = self.tips
        if self.place.worktree:
            candidates.append((self.there, self.work.fork))
            tips = [tip for tip in tips if tip != self.place.tips.get(f"refs/heads/{self.place.branch}")]
        for tip in tips:
            fork = self.work.fork if tip == self.work.tip else find_fork_point(project, tip)
            for branch in self._list_names_at(tip):
                candidates.append((CommitView(project, tip, branch=branch, fetch=False), fork))
        return [FoundStop(there, file) for there, fork in candidates if (file := _read_own_handoff(there, fork))]

    def _list_names_at(self, tip: str) -> list[str]:
        """An upstream may have another name, and someone may have written under that."""
        names = [refs.split_branch_ref(ref)[1] for ref in self.place.tips if self.place.tips[ref] == tip]
        return list(dict.fromkeys(filter(None, (self.place.branch, *names))))

    def _has_gone_on(self, written: HandoffFile) -> bool:
        """Whether a merged branch has a stop that is about uncommitted work, which the trunk cannot have."""
        state = written.handoff.state
        return bool(state and (state.dirty or self._line.log.was_just_reset) and self.dirty)


def list_lines(project: Project, snapshot: Callable[[], Snapshot] | None = None) -> list[LineOfWork]:
    """The first is the one that is checked out here, and `snapshot` is of its worktree."""
    places = list_places(project)
    if len(places) > _MOST_PLACES_WITHOUT_PYGIT2:
        project.expect_long_reading()
    return [LineOfWork(project, place, snapshot if place.worktree == project.repo else None) for place in places]


def read_seconds(handoff: Handoff) -> float:
    """When it was written; 0 if that is not known."""
    if handoff.state is None:
        return 0
    return clock.to_seconds(handoff.state.time)


def _read_own_handoff(there: Project, fork: str | None) -> HandoffFile | None:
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


def _is_written_on(project: Project, line: Line, state: RecordedState | None) -> bool:
    """A handoff that names a branch which no longer exists was written before a rename in another clone."""
    if state is None or state.branch == line.branch or state.branch in line.names:
        return True
    return state.branch not in list_branch_names(project) and state.stop_id not in list_trunk_entry_ids(project)
