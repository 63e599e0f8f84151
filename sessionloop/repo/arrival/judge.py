"""Whether a commit has some work, be it by a merge, a squash or a rebase. The evidence goes from cheap to dear."""

from contextlib import suppress
from enum import IntEnum, auto
from typing import NamedTuple

from sessionloop.base.core.errors import Failure
from sessionloop.repo.arrival import content
from sessionloop.repo.arrival.work import Work, list_changes
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_trunk_heads


class Outcome(IntEnum):
    """The best news comes first."""

    CONTAINED = auto()
    REWRITTEN = auto()
    UNKNOWN = auto()
    MISSING = auto()


class Arrival(NamedTuple):
    """`missing` are the files that were not found there. `reworked` ones were found, though not by their lines."""

    outcome: Outcome
    missing: tuple[str, ...] = ()
    reworked: tuple[str, ...] = ()

    @property
    def has_arrived(self) -> bool:
        return self.outcome in (Outcome.CONTAINED, Outcome.REWRITTEN)


def judge(project: Project, work: Work, head: str, *, quick: bool = False) -> Arrival:
    """A `quick` look starts no git of its own, and never says `MISSING`. Raises if a partial clone lacks a file."""
    if work.tip is None:
        return _judge_by_stop(project, work, head)
    base = project.ancestry.find_merge_base(work.tip, head)
    if base == work.tip:
        return Arrival(Outcome.CONTAINED)
    if not quick:
        return _judge_closely(project, work, work.tip, head)
    changes = list_changes(project, base, work.tip) if base else {}
    changes = {path: blob for path, blob in changes.items() if not work.is_record(path)}
    if base and changes and content.is_plainly_there(project, base, head, changes):
        return Arrival(Outcome.REWRITTEN)
    return Arrival(Outcome.UNKNOWN, tuple(changes))


def judge_on_trunk(project: Project, work: Work, *, has_own_commits: bool = True, quick: bool = True) -> Arrival:
    """The trunk also contains a branch that is only just starting. That is no arrival."""
    arrivals = [judge(project, work, head, quick=True) for head in list_trunk_heads(project)]
    if not quick and not any(arrival.has_arrived for arrival in arrivals):
        with suppress(Failure):
            arrivals = [judge(project, work, head) for head in list_trunk_heads(project)]
    best = min(arrivals, default=Arrival(Outcome.UNKNOWN))
    if best.outcome is Outcome.CONTAINED and not has_own_commits:
        return Arrival(Outcome.UNKNOWN)
    return best


def _judge_closely(project: Project, work: Work, tip: str, head: str) -> Arrival:
    from sessionloop.repo.arrival import rewrites

    stop = work.stop
    lost = content.find_lost_files(project, work, tip, head)
    # The branch may have gone on after the stop, and been squashed only then.
    if lost and stop and stop.branch and (later := rewrites.find_last_tip(project, stop.branch, tip)):
        still_lost = content.find_lost_files(project, work, later, head)
        lost = [path for path in lost if path in still_lost]
    missing = lost
    if lost and (
        rewrites.is_reworked(project, tip, head, lost) or rewrites.is_committed_again(project, tip, head, lost)
    ):
        missing = []
    elif lost and stop and stop.head and rewrites.is_merged_with_changes(project, work, stop, head):
        # That says nothing of what was committed after the stop.
        missing = [path for path in lost if path in list_changes(project, stop.head, tip)]
    if not missing:
        return Arrival(Outcome.REWRITTEN, reworked=tuple(lost))
    is_cut_off = project.repo.is_shallow and not project.history.find_merge_base(tip, head)
    return Arrival(Outcome.UNKNOWN if is_cut_off else Outcome.MISSING, tuple(missing))


def _judge_by_stop(project: Project, work: Work, head: str) -> Arrival:
    from sessionloop.repo.arrival import rewrites

    stop = work.stop
    if stop and (
        content.has_recorded_work(project, stop, head) or rewrites.is_merged_with_changes(project, work, stop, head)
    ):
        return Arrival(Outcome.REWRITTEN)
    return Arrival(Outcome.UNKNOWN if project.repo.is_shallow else Outcome.MISSING)
