"""The `catchup` command: what changed since the handoff, what to do next, and the context for it."""

from contextlib import nullcontext, suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.core.cache import pooling
from sessionloop.base.core.errors import Failure
from sessionloop.records.backups.last_stop import read_handoff_behind_operation
from sessionloop.records.handoff.author import fill_in_author
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.handoff.own_files import list_uncommitted_work
from sessionloop.records.handoff.progress import Progress, list_work_commits, measure_progress
from sessionloop.records.handoff.setup_files import find_setup
from sessionloop.records.handoff.stand_ins import list_unread
from sessionloop.records.journal.dead_ends import DeadEnd
from sessionloop.records.journal.file import JournalEntry
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import select_touched
from sessionloop.records.memory.recall import Memory, recall_for_session_start
from sessionloop.records.notes.model import Notes
from sessionloop.records.pending import folder
from sessionloop.records.pending.entries import read_dead_ends, read_latest_entries
from sessionloop.records.resources.store import describe_open_resources
from sessionloop.repo.git.commit_lines import list_signatures
from sessionloop.repo.git.history import contains
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.project import Project
from sessionloop.reports.board.evidence import Evidence, judge_evidence
from sessionloop.reports.board.sent_work import list_sent_work
from sessionloop.reports.overview.surroundings import Surroundings, survey_surroundings
from sessionloop.reports.overview.unattended import UnattendedWork, find_unattended_work
from sessionloop.safety.drift.compare import DriftReport, check_drift
from sessionloop.safety.drift.verdict import Drift, Verdict
from sessionloop.stops.waiting import Waiting, join_requests, preview_handoff, read_waiting

if TYPE_CHECKING:
    from sessionloop.records.sent.register import Waiting as SentWork
    from sessionloop.reports.overview.newer import NewerHandoff

_STALE_AFTER = timedelta(days=14)
_JOURNAL_ENTRIES = 3
_FEW_PENDING_FILES = 50


class Catchup(NamedTuple):
    report: DriftReport
    # The report's handoff, with the notes that wait for a git operation to end.
    handoff: Handoff
    # That operation, if there are such notes.
    waited_for: str
    # When the handoff was written, if it says.
    written: datetime | None
    # Notes that are still waiting for a wrap.
    draft: Notes | None
    # The commits and changed files since the handoff, and the decisions that govern those files.
    since: Progress
    touched: tuple[Decision, ...]
    evidence: tuple[Evidence, ...]
    # What bears on the files that the steps name.
    governing: tuple[Decision, ...]
    dead_ends: tuple[DeadEnd, ...]
    journal: list[JournalEntry]
    resources: tuple[str, ...]
    unattended: UnattendedWork | None
    memory: Memory
    surroundings: Surroundings
    # Where the handoff really is, if there is one.
    path: str
    uncommitted: tuple[str, ...]
    # Those that only `init`, `install` or `uninstall` changed.
    setup: set[str]
    newer: "NewerHandoff | None"
    # The sent work that waits.
    sent: tuple["SentWork", ...]
    # Other people's files that may hold open work.
    unread: tuple[str, ...]

    @property
    def is_stale(self) -> bool:
        return self.written is not None and clock.now() - self.written > _STALE_AFTER


def catch_up(project: Project, *, verify: bool, fetch: bool = False, brief: bool = False) -> Catchup:
    """`verify` runs the checks, and `fetch` runs `git fetch` first.

    A `brief` catch-up is for the start of an agent's session, so it also recalls memory.
    """
    project.tolerate_faults()
    is_crowded = len(project.list_names(PENDING_FOLDER)) > _FEW_PENDING_FILES
    with pooling("pending files", project.root) if is_crowded else nullcontext():
        report = check_drift(project, verify=verify, fetch=fetch, is_gate=False)
    waiting = read_waiting(project, report.handoff_file.handoff)
    handoff = _drop_ended_tracks(project, _choose_handoff(project, report, waiting))
    folder.warn_of_strays(project)
    since = measure_progress(project, _find_last_described_commit(handoff), report.snapshot)
    since = _drop_rewritten_commits(project, since, _find_last_described_commit(handoff), report.snapshot.head)
    _warn_if_main_track_is_parked(project, handoff)
    journal = read_latest_entries(project, _JOURNAL_ENTRIES)
    governing, dead_ends = _survey_next_files(project, handoff, report.ledger.decisions, journal)
    written = _parse_written_time(handoff)
    resources = describe_open_resources(project)
    newer, sent = _look_elsewhere(project, report, fetch=fetch)
    evidence = judge_evidence(
        project, report.handoff_file.handoff, report.snapshot, report.ledger.decisions, report.drift
    )
    if touched := select_touched(report.ledger.decisions, since.files):
        from sessionloop.records.ledger.upkeep import warn_of_orphans

        warn_of_orphans(project, touched, since.files)
    memory: Memory = {}
    if brief:
        memory = recall_for_session_start(project)
    return Catchup(
        report=_add_fault_rows(project, report),
        handoff=handoff,
        waited_for=waiting.operation,
        written=written,
        draft=join_requests(waiting.drafts).notes if waiting.drafts else None,
        since=since,
        touched=touched,
        resources=resources,
        evidence=evidence,
        governing=governing,
        dead_ends=dead_ends,
        journal=journal,
        unattended=find_unattended_work(project, written),
        memory=memory,
        surroundings=survey_surroundings(project, report.handoff_file, report.snapshot),
        uncommitted=tuple(change.path for change in list_uncommitted_work(project, report.snapshot)),
        setup=find_setup(project, report.snapshot),
        path=project.show_path(report.handoff_file.path),
        newer=newer,
        sent=sent,
        unread=list_unread(project, report.handoff_file),
    )


def _look_elsewhere(
    project: Project, report: DriftReport, *, fetch: bool
) -> tuple["NewerHandoff | None", tuple["SentWork", ...]]:
    upstream = report.snapshot.upstream
    sent = list_sent_work(project, fetch=fetch)
    if not (sent or (upstream and upstream.behind)):
        return None, ()
    from sessionloop.reports.overview.newer import find_newer_handoff

    return find_newer_handoff(project, report.handoff_file, report.snapshot, sent), tuple(sent)


def _survey_next_files(
    project: Project, handoff: Handoff, decisions: list[Decision], journal: list[JournalEntry]
) -> tuple[tuple[Decision, ...], tuple[DeadEnd, ...]]:
    with project.best_effort():
        dead_ends = read_dead_ends(project) if handoff.unfinished else []
        if dead_ends or any(decision.scope for decision in decisions):
            from sessionloop.reports.overview.next_files import list_next_files, select_dead_ends

            files = list_next_files(project, handoff)
            latest = [entry.id for entry in journal]
            return select_touched(decisions, files), select_dead_ends(dead_ends, handoff, files, latest)
    return (), ()


def _drop_rewritten_commits(project: Project, since: Progress, old: str | None, head: str | None) -> Progress:
    """The handoff's own commits are no news after a rebase or an amend."""
    old = project.history.resolve(old) if old and since.known and since.commits else None
    if not (old and head) or contains(project.history, head, old):
        return since
    with suppress(Failure):
        earlier = set(list_signatures(project.repo, old, head, []).values())
        signatures = list_signatures(project.repo, head, old, [])
        commits = [one for one in list_work_commits(project, head, old) if signatures.get(one.id) not in earlier]
        return since._replace(commits=commits[: len(since.commits)], total=len(commits))
    return since


def _find_last_described_commit(handoff: Handoff) -> str | None:
    if handoff.state is None:
        return None
    return handoff.state.last_described_head


def _drop_ended_tracks(project: Project, handoff: Handoff) -> Handoff:
    if not handoff.parked:
        return handoff
    from sessionloop.records.tracks.plans import drop_ended_tracks

    return drop_ended_tracks(project, handoff)


def _warn_if_main_track_is_parked(project: Project, handoff: Handoff) -> None:
    for track in handoff.parked:
        if text.comparison_key(track.task) == text.comparison_key(handoff.task):
            fix = "close that with `sessionloop resume NAME --close`"
            project.warn(f"the current task is also parked, in {track.path}; {fix}")


def _parse_written_time(handoff: Handoff) -> datetime | None:
    if handoff.state is None:
        return None
    return clock.parse(handoff.state.time)


def _choose_handoff(project: Project, report: DriftReport, waiting: Waiting) -> Handoff:
    handoff_file = report.handoff_file
    if report.snapshot.operation:
        handoff_file = read_handoff_behind_operation(project, report.snapshot, handoff_file)
    return preview_handoff(fill_in_author(project, handoff_file), waiting.saved)


def _add_fault_rows(project: Project, report: DriftReport) -> DriftReport:
    """What could not be read was not compared, so the world cannot be said to match."""
    rows = [
        Drift(fault.kind, Verdict.INCONCLUSIVE, message=fault.message, fix=fault.fix) for fault in project.faults
    ]
    return report.add_rows(rows)
