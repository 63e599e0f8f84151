"""Looking at the world before the lock is taken: the checks, the session's watchers and the worktree."""

from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.records.handoff.git_state import record_git_state
from sessionloop.records.handoff.model import Proof, RecordedState, StopKind, list_failures
from sessionloop.records.handoff.own_files import list_uncommitted_work, list_work_files
from sessionloop.records.handoff.tested_code import describe_code, hash_code
from sessionloop.records.handoff.update import update_checks
from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import read_decisions
from sessionloop.repo.git import quoting, refs, status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.checks import collect_checks
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.stop import WorktreeScan
from sessionloop.stops.stopping.result import OnlyHere
from sessionloop.stops.stopping.steps.close_session import SessionClosing, wind_down_session
from sessionloop.stops.stopping.steps.gather_notes import Intake
from sessionloop.stops.stopping.steps.read_records import Preview, measure_since_last_wrap
from sessionloop.stops.stopping.steps.record_checks import CheckRun, run_stop_checks


class Observations(NamedTuple):
    """What a wrap found out before it took the lock.

    `code` is what the checks ran on. `files` are the repo's, if a dead end may name one.
    """

    snapshot: Snapshot
    findings: tuple[Finding, ...] = ()
    checks: CheckRun = CheckRun()
    closing: SessionClosing = SessionClosing()
    files: Sequence[str] = ()
    code: Proof = Proof(())


def observe(
    project: Project,
    scan: WorktreeScan,
    intake: Intake,
    preview: Preview,
    closing: SessionClosing,
    findings: tuple[Finding, ...],
) -> Observations:
    snapshot = scan.snapshot
    state = preview.handoff.state
    own = update_checks(preview.handoff, preview.request)
    decisions = _read_checked_decisions(project)
    # A plan watches the world and not the code, and is too slow for a stop.
    known = [check for check in collect_checks(project, own, decisions) if not check.is_terraform]
    due = []
    if not intake.emergency:
        due = collect_checks(project, own, _select_due_decisions(project, decisions, state, snapshot))
    due = [check for check in due if check in known]
    has_evidence = bool(intake.transcript.results) or any(check.is_requirement for check in due)
    before = hash_code(project, snapshot) if has_evidence else {}

    checks = run_stop_checks(project, own, preview.request, due)
    checks = checks._replace(requirements=frozenset(check.key for check in known if check.is_requirement))
    if closing.session:
        wind_down_session(project, closing.session.id, intake)
    if checks.results:
        # A check can leave files behind, and the next wrap would take them for a change.
        snapshot = status.take_snapshot(project.repo)

    observed = Observations(snapshot, findings, checks, closing)
    if has_evidence:
        outputs = [path for proof in (state.evidence if state else ()) for path in proof.outputs]
        observed = observed._replace(code=describe_code(project, before, snapshot, outputs))
    if preview.request.notes.tried:
        observed = observed._replace(files=list_work_files(project, snapshot))
    return observed


def count_only_here(project: Project, snapshot: Snapshot) -> OnlyHere | None:
    """None if the clone has no remote, since then it is all there is."""
    if snapshot.upstream is None and not refs.has_remote(project.repo):
        return None
    commits = 0
    if snapshot.head and not (snapshot.upstream and snapshot.upstream.ahead == 0 and "/" in snapshot.upstream.name):
        commits = refs.count_off_remotes(project.repo, snapshot.head)
    return OnlyHere(commits, len(list_uncommitted_work(project, snapshot)))


def _read_checked_decisions(project: Project) -> list[Decision]:
    with project.best_effort():
        if discovery.guess_checks(discovery.read_raw_text(project)):
            return [decision for decision in read_decisions(project).decisions if decision.check]
    return []


def _select_due_decisions(
    project: Project, decisions: list[Decision], state: RecordedState | None, snapshot: Snapshot
) -> list[Decision]:
    """Those with a change in their scope since the last wrap, and those that failed there."""
    if not decisions:
        return []
    from sessionloop.safety.gates.enforced import select_due

    progress = measure_since_last_wrap(project, snapshot, state)
    changed = progress.files
    if not progress.known:
        changed = [*changed, *map(quoting.unquote, record_git_state(project, snapshot, StopKind.WRAP).work)]
    if state:
        # Undoing an uncommitted change is a change too.
        changed = [*changed, *map(quoting.unquote, state.dirty)]
    failed = list_failures(state.evidence if state else ())
    due = select_due(project, decisions, changed)
    return [
        decision for decision in decisions if decision in due or any(name in failed for name in decision.spellings)
    ]
