"""Whether the trunk has a branch's work. `status`, `catchup` and `open-loops` all ask here."""

from functools import partial

from sessionloop.records.handoff.model import HandoffFile
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.pending.landing import is_landed, list_trunk_entry_ids
from sessionloop.repo.arrival.judge import Arrival, judge_on_trunk
from sessionloop.repo.arrival.work import Work, measure_work
from sessionloop.repo.project.project import Project


def judge_branch(
    project: Project, tip: str, own: HandoffFile | None = None, *, has_own_commits: bool = True, quick: bool = True
) -> Arrival:
    """If the trunk has the branch's `own` handoff, the work may have been amended, so we look closely."""
    work = Work(tip, partial(is_own_file, project))
    if all(map(work.is_record, measure_work(project, tip).changes)):
        # Its notes are all the work that it has.
        return judge_on_trunk(project, Work(tip), has_own_commits=has_own_commits)._replace(missing=())
    if own and own.handoff.state and has_landed(project, own):
        from sessionloop.records.handoff.git_state import describe_work

        work = describe_work(project, own.handoff.state)._replace(tip=tip)
    return judge_on_trunk(project, work, quick=quick and not work.stop)


def has_landed(project: Project, handoff_file: HandoffFile) -> bool:
    if handoff_file.pending:
        return is_landed(project, handoff_file.pending)
    state = handoff_file.handoff.state
    return state is not None and state.stop_id in list_trunk_entry_ids(project)
