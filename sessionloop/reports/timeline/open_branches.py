"""`log --all`: the records of the trunk, and what each worktree and each local or remote branch adds to them."""

from collections.abc import Collection, Iterator

from sessionloop.base.core.cache import pooling
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.journal.file import JournalEntry, locate_journal
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.discovery import locate_ledger
from sessionloop.records.ledger.pending_decisions import RecordedDecisions
from sessionloop.records.ledger.query import read_decisions
from sessionloop.records.ledger.references import DecisionIndex
from sessionloop.records.pending import folder
from sessionloop.records.pending.entries import KINDS_WITH_AN_ENTRY, build_entry, read_all_entries
from sessionloop.records.pending.names import PendingKind, parse_name
from sessionloop.repo.arrival.work import BranchWork, measure_work
from sessionloop.repo.git.history import contains
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.project import Project, once_per_project
from sessionloop.repo.project.trunk import find_fork_point
from sessionloop.reports.board.line_of_work import LineOfWork, list_lines
from sessionloop.reports.timeline.chains import Chains
from sessionloop.reports.timeline.records import TimelineRecords, read_records, read_records_at
from sessionloop.stops.sessions.report_file import SessionReport, read_reports
from sessionloop.stops.sessions.store import REPORTS_FOLDER


@once_per_project
def read_all_records(project: Project) -> list[TimelineRecords]:
    """Each record is in only one of them. The newest trunk is the first, so its wording and status count."""
    seen = _Seen()
    all_records = []
    with pooling("log", project.root):
        for line in sorted(list_lines(project), key=lambda line: not line.is_trunk):
            with project.best_effort():
                for records in _read_copies(project, line):
                    new = seen.select_new(records)
                    if not line.is_trunk:
                        own = drop_inherited(new.source, new.decisions)
                        new = new._replace(decisions=own, branch=line.place.branch)
                    all_records.append(new)
    return all_records


def drop_inherited(there: Project, decisions: list[Decision]) -> list[Decision]:
    """Without those that a branch got from the trunk, which may have reworded them since."""
    head = there.resolve_head() if decisions else None
    fork = head and find_fork_point(there, head)
    if not fork:
        return decisions
    known: dict[str, set[str]] = there.base.cache.setdefault(drop_inherited, {})
    if fork not in known:
        known[fork] = {old.hash for old in read_decisions(CommitView(there.base, fork)).decisions}
    return [decision for decision in decisions if decision.hash not in known[fork]]


class _Seen:
    def __init__(self) -> None:
        self._keys: set[object] = set()
        self._decisions = RecordedDecisions([])

    def select_new(self, records: TimelineRecords) -> TimelineRecords:
        wraps = [wrap for wrap in records.wraps if _identify_wrap(wrap) not in self._keys]
        reports = [report for report in records.reports if _identify_report(report) not in self._keys]
        decisions = [decision for decision in records.decisions if not self._has(decision)]
        self._keys.update(map(_identify_wrap, wraps), map(_identify_report, reports))
        for decision in decisions:
            self._keys.update(decision.hashes)
            self._decisions.add(decision)
        return records._replace(wraps=wraps, decisions=decisions, reports=reports)

    def _has(self, decision: Decision) -> bool:
        """A decision has a number on the trunk while it is still pending on its branch."""
        if not self._keys.isdisjoint(decision.hashes):
            return True
        return decision.is_pending and self._decisions.find(decision) is not None


def _read_copies(project: Project, line: LineOfWork) -> Iterator[TimelineRecords]:
    """A worktree stands for the commits that it has."""
    head = line.there.resolve_head() if line.place.worktree else None
    for tip in line.tips:
        if head and contains(project.ancestry, head, tip):
            continue
        work = measure_work(project, tip)
        if line.is_trunk or work.fork is None:
            yield read_records_at(project, tip)
        elif any(is_own_file(project, path) for path in work.changes):
            yield _read_changed(project, work)
    if line.place.worktree:
        yield read_records(line.there)


def _read_changed(project: Project, work: BranchWork) -> TimelineRecords:
    """Most of a branch's records are the trunk's, so only the kinds that it has changed are read."""
    view = CommitView(project, work.tip)
    view.tolerate_faults()
    changed = [path for path, blob in work.changes.items() if blob]
    pending = sorted(filter(None, map(parse_name, changed)))
    if locate_journal(project) in changed:
        wraps = read_all_entries(view)[::-1]
    else:
        with_entries = (name for name in pending if name.kind in KINDS_WITH_AN_ENTRY)
        wraps = [build_entry(name, folder.read_file(view, name)) for name in with_entries]
    names = DecisionIndex([])
    if _has_any(changed, locate_ledger(project)) or any(name.kind is PendingKind.DECISION for name in pending):
        names = read_decisions(view).names
    reports = read_reports(view) if _has_any(changed, REPORTS_FOLDER) else []
    return TimelineRecords(view, wraps, names.decisions, reports, Chains(names))


def _has_any(paths: Collection[str], place: str) -> bool:
    return place == "." or any(path == place or path.startswith(f"{place}/") for path in paths)


def _identify_wrap(wrap: JournalEntry) -> object:
    return wrap.id or wrap.text


def _identify_report(report: SessionReport) -> object:
    """Two branches can give a session the same number."""
    return report.front.id, report.front.started, report.front.ended
