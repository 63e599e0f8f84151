"""The three kinds of record that the timeline shows, as a worktree or a commit has them."""

from typing import NamedTuple

from sessionloop.records.journal.file import JournalEntry
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import list_decisions, read_decisions
from sessionloop.records.ledger.references import DecisionIndex
from sessionloop.records.pending.entries import read_all_entries
from sessionloop.repo.git import refs
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_branch_tips
from sessionloop.reports.timeline.chains import Chains
from sessionloop.stops.sessions.report_file import SessionReport, read_reports


class TimelineRecords(NamedTuple):
    """Each list has the oldest first. `chains` are of the whole ledger in the `source`, even if these are a part.

    Decisions that the trunk has yet to get were made on the `branch`.
    """

    source: Project
    wraps: list[JournalEntry]
    decisions: list[Decision]
    reports: list[SessionReport]
    chains: Chains
    branch: str | None = None


def read_records(project: Project) -> TimelineRecords:
    if project.only_remotes:
        pushed = refs.find_merge_base(project.repo, "HEAD", list(list_branch_tips(project).values()))
        if pushed:
            return read_records_at(project, pushed)
        return TimelineRecords(project, [], [], [], Chains(DecisionIndex([])))
    wraps = read_all_entries(project)[::-1]
    names = list_decisions(project, None, "").names
    return TimelineRecords(project, wraps, names.decisions, read_reports(project), Chains(names))


def read_records_at(project: Project, commit: str) -> TimelineRecords:
    view = CommitView(project, commit)
    view.tolerate_faults()
    wraps = []
    with project.best_effort():
        wraps = read_all_entries(view)[::-1]
    names = read_decisions(view).names
    return TimelineRecords(view, wraps, names.decisions, read_reports(view), Chains(names))
