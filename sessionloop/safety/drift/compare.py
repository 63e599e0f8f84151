"""drift: run every comparison of the handoff with the world."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import COULD_NOT, REFUSED, Failure
from sessionloop.records.backups.last_stop import find_lost_notes, read_last_stop
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import Handoff, HandoffFile, Problem, RecordedState, list_baselines
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.records.ledger.query import DecisionListing, read_decisions
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.checks.named import NamedCheck
from sessionloop.repo.git import jujutsu, quoting, status
from sessionloop.repo.git.operations import name_operation
from sessionloop.repo.git.snapshot import Snapshot, Upstream
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import fetch_remotes, find_trunk, list_branch_tips, read_branch
from sessionloop.safety.drift.checks import CheckResult, collect_checks, describe_check, run_checks
from sessionloop.safety.drift.commits import compare_branch, compare_history, judge_carried_losses
from sessionloop.safety.drift.fates import GONE, LOST
from sessionloop.safety.drift.notices import Notice, list_notices
from sessionloop.safety.drift.since_backup import list_losses
from sessionloop.safety.drift.uncommitted import summarize_traces, trace_work
from sessionloop.safety.drift.upstream import compare_namesake, compare_upstream
from sessionloop.safety.drift.verdict import HISTORY, OPERATION, UPSTREAM, Drift, Verdict

NOT_RUN = "not run"
_LATER = "see to the operation first, then run `sessionloop drift` again"


class DriftReport(NamedTuple):
    """`drift` has the most urgent row first. `fetched` is when the upstream was last heard from.

    If the last stop's notes are lost, `handoff_file` comes from its backup. `notices` decide no exit code. A remote
    is unseen unless this very run has fetched it. With jj, git knows of no upstream to compare with.
    """

    drift: tuple[Drift, ...]
    handoff_file: HandoffFile
    snapshot: Snapshot
    ledger: DecisionListing
    fetched: datetime | None = None
    is_checks_only: bool = False
    notices: tuple[Notice, ...] = ()
    has_unseen_remote: bool = False
    has_unknown_upstream: bool = False

    def select_rows(self, *verdicts: Verdict) -> list[Drift]:
        return [row for row in self.drift if row.verdict in verdicts]

    def choose_exit_code(self, *, strict: bool = False) -> int:
        if self.select_rows(Verdict.CONCERNING) or (strict and self.select_rows(Verdict.EXPECTED)):
            return REFUSED
        if self.select_rows(Verdict.SKIPPED, Verdict.INCONCLUSIVE):
            return COULD_NOT
        return 0

    def add_rows(self, rows: Iterable[Drift]) -> "DriftReport":
        return self._replace(drift=sort_by_urgency([*self.drift, *rows]))


class Verified(NamedTuple):
    """A check's result, the baseline that it was held against, and the verdict."""

    result: CheckResult
    baseline: Baseline | None
    row: Drift


def check_drift(
    project: Project, *, verify: bool = True, fetch: bool = False, target: str = "", is_gate: bool = True
) -> DriftReport:
    """Unless `verify`, no check is run. A catch-up is no gate, and compares only the handoff that it shows."""
    report = compare_with_git(project, fetch=fetch, is_gate=is_gate)
    has_fetched_log = False
    if fetch:
        from sessionloop.records.deploys.shared import refresh

        has_fetched_log = refresh(project)
    own = list_baselines(report.handoff_file.handoff)
    checks = collect_checks(project, own, report.ledger.decisions, target)
    if verify:
        verified = verify_checks(project, report.handoff_file.handoff, own, checks)
        rows = [one.row for one in verified]
        if rows and not has_fetched_log:
            from sessionloop.safety.drift.baselines import doubt_unfetched

            rows = [doubt_unfetched(project.config, one.result, one.row) for one in verified]
    else:
        rows = [describe_check(check, Verdict.SKIPPED, NOT_RUN, "run `sessionloop drift`") for check in checks]
    return add_notices(project, report.add_rows(rows), checks)


def compare_with_git(
    project: Project, *, fetch: bool = False, head: str | None = None, is_gate: bool = True, is_deploy: bool = False
) -> DriftReport:
    """`head` is a commit to judge in place of the one that is checked out."""
    rows = fetch_branches(project) if fetch else []
    # Git works while the records are read.
    wait_for_snapshot = status.begin_snapshot(project.repo)
    handoff_file = read_for_gate(project) if is_gate else read_handoff(project)
    ledger = read_decisions(project)
    snapshot = wait_for_snapshot()
    losses = []
    if head:
        snapshot = _move_snapshot(project, snapshot, head, handoff_file.handoff.state)
    else:
        lost = find_lost_notes(project, snapshot, handoff_file)
        losses = [loss.row for loss in list_losses(project, snapshot, handoff_file, lost)]
        if lost:
            from sessionloop.safety.drift.lost_notes import report_lost_notes

            losses.insert(0, report_lost_notes(project, lost, handoff_file))
            handoff_file = lost.handoff_file
    git_rows = _compare_git_facts(project, handoff_file, snapshot, losses)
    has_checks = collect_checks(project, list_baselines(handoff_file.handoff), ledger.decisions)
    git_rows += _compare_upstream(project, snapshot, has_record=bool(is_deploy or handoff_file.file or has_checks))
    rows += _put_unfinished_first(snapshot, git_rows)
    remote_branch = _find_remote_branch(project, snapshot)
    return DriftReport(
        sort_by_urgency(rows),
        handoff_file,
        snapshot,
        ledger,
        _find_fetch_time(project, remote_branch),
        has_unseen_remote=bool(remote_branch) and not fetch,
        has_unknown_upstream=bool(remote_branch) and jujutsu.is_in_charge(project.repo),
    )


def verify_checks(
    project: Project, handoff: Handoff, own: dict[str, Baseline], checks: list[NamedCheck]
) -> list[Verified]:
    """`own` are the baselines that came with the checks. A newer one from elsewhere takes their place."""
    if not checks:
        return []
    from sessionloop.safety.drift.baselines import judge_result
    from sessionloop.safety.drift.known import read_known_baselines

    baselines = read_known_baselines(project, own).update(own)
    failing = handoff.state.failing if handoff.state else ()
    verified = []
    for result in run_checks(project, checks):
        old = baselines.get(result.check.key)
        verified.append(Verified(result, old, judge_result(result, old, was_failing=result.check.key in failing)))
    return verified


def add_notices(project: Project, report: DriftReport, checks: list[NamedCheck]) -> DriftReport:
    commands = {check.short_name: check.command for check in checks}
    return report._replace(notices=list_notices(project, report.handoff_file, report.snapshot, commands))


def sort_by_urgency(rows: Iterable[Drift]) -> tuple[Drift, ...]:
    return tuple(sorted(rows, key=lambda row: list(Verdict).index(row.verdict)))


def read_for_gate(project: Project) -> HandoffFile:
    """CI deploys from a detached HEAD, which has no handoff in the team layout. The trunk's then stands in."""
    handoff_file = read_handoff(project)
    if handoff_file.file or project.layout is not Layout.TEAM or read_branch(project):
        return handoff_file
    from sessionloop.records.handoff.shared import read_shared

    root = read_root_file(project)
    return root._replace(handoff=read_shared(project, root.handoff).apply_to(root.handoff))


def fetch_branches(project: Project) -> list[Drift]:
    try:
        fetch_remotes(project)
    except Failure as failure:
        return [Drift("fetch", Verdict.INCONCLUSIVE, message=text.shorten(failure.cause, 200), fix=failure.fix)]
    return []


def _move_snapshot(project: Project, snapshot: Snapshot, head: str, state: RecordedState | None) -> Snapshot:
    """The snapshot as if `head` were checked out, with the upstream that the handoff was written with."""
    upstream = None
    if state and state.upstream and (tip := project.history.resolve(state.upstream.name)):
        upstream = Upstream(
            state.upstream.name, project.history.count_commits(head, tip), project.history.count_commits(tip, head)
        )
    return snapshot._replace(head=head, upstream=upstream)


def _compare_git_facts(
    project: Project, handoff_file: HandoffFile, snapshot: Snapshot, losses: list[Drift]
) -> list[Drift]:
    """`losses` are the rows that only a backup could tell of."""
    state = handoff_file.handoff.state
    traces = trace_work(project, handoff_file, snapshot)
    rows = [summarize_traces(project, state, snapshot, traces)]
    if state is None:
        is_gone = any(trace.fate in GONE for trace in traces) and not status.may_have_stashes(project.repo)
        return _fold_stash(
            project, snapshot, None, [*losses, *rows[:is_gone], *_describe_stateless(handoff_file)], []
        )
    # A rebase or a bisect has other commits checked out, and that has a row of its own.
    if snapshot.branch or not snapshot.operation:
        history = compare_history(project, state, snapshot)
        carried = [row for _, row in judge_carried_losses(project, state, snapshot)]
        worst = min([history, *carried], key=lambda row: (list(Verdict).index(row.verdict), row.is_elsewhere))
        rows[:0] = [worst, compare_branch(project, state, snapshot, history)]
    rows = list(text.unique([*losses, *rows], lambda row: row.name))
    lost = {quoting.quote(trace.path): trace.hash for trace in traces if trace.fate in LOST}
    return _fold_stash(project, snapshot, state._replace(dirty=state.dirty | lost), rows, list(lost))


def _compare_upstream(project: Project, snapshot: Snapshot, *, has_record: bool) -> list[Drift]:
    """After a reset, only the upstream may still have this branch's handoff."""
    if snapshot.head is None:
        return []
    if snapshot.upstream is None:
        return compare_namesake(project, snapshot.branch, snapshot.head) if snapshot.branch and has_record else []
    if not has_record and not (snapshot.upstream.behind and read_last_stop(project)):
        return []
    row = compare_upstream(project, snapshot, snapshot.upstream, snapshot.head)
    if has_record or row.verdict is Verdict.CONCERNING:
        return [row]
    return []


def _fold_stash(
    project: Project, snapshot: Snapshot, state: RecordedState | None, rows: list[Drift], lost_paths: list[str]
) -> list[Drift]:
    if snapshot.operation or not status.may_have_stashes(project.repo):
        return rows
    from sessionloop.safety.drift.stashed import fold_into_stash_row

    return fold_into_stash_row(project, snapshot, state, rows, lost_paths)


def _describe_stateless(handoff_file: HandoffFile) -> list[Drift]:
    if handoff_file.file is None:
        return []
    fix = "run `sessionloop wrap`"
    if handoff_file.problem is Problem.CONFLICTED:
        fix = "run `sessionloop resolve`"
    message = f"{handoff_file.path} cannot be compared: {handoff_file.describe_problem()}"
    return [Drift("handoff", Verdict.INCONCLUSIVE, message=message, fix=fix)]


def _find_remote_branch(project: Project, snapshot: Snapshot) -> str:
    """The upstream or, for a branch that was never pushed, the trunk on a remote. Empty if there is neither."""
    if snapshot.upstream:
        return snapshot.upstream.name
    remote_refs = [
        ref for ref in (*find_trunk(project).tips, *list_branch_tips(project)) if ref.startswith("refs/remotes/")
    ]
    return next(iter(remote_refs), "").removeprefix("refs/remotes/")


def _find_fetch_time(project: Project, remote_branch: str) -> datetime | None:
    if remote_branch and (seconds := status.find_last_fetch(project.repo, remote_branch)):
        return datetime.fromtimestamp(seconds).astimezone()
    return None


def _put_unfinished_first(snapshot: Snapshot, rows: list[Drift]) -> list[Drift]:
    """The fixes that merge or commit are held back, since they would commit the conflict markers."""
    unfinished = describe_unfinished(snapshot)
    if unfinished is None:
        return rows
    held = [unfinished]
    for row in rows:
        if row.name in (HISTORY, UPSTREAM) and row.verdict is Verdict.CONCERNING:
            row = row._replace(fix=_LATER)
        held.append(row)
    return held


def describe_unfinished(snapshot: Snapshot) -> Drift | None:
    """The fix does not abort, which would throw away what has been resolved so far."""
    operation = snapshot.operation
    unmerged = text.join_first([quoting.quote(change.path) for change in snapshot.changes if change.unmerged], 5)
    if operation is None and not unmerged:
        return None
    if operation is None:
        # A stash that comes back with a conflict leaves no operation to continue.
        fix = "settle those, then run `git add -u`"
        return Drift(OPERATION, Verdict.CONCERNING, "none", "conflict", f"unmerged: {unmerged}", fix)
    message = f"a {name_operation(operation)} is in progress"
    fix = f"run {show_command('git', operation, '--continue')}"
    if operation == "bisect":
        fix = "run `git bisect reset`"
    if unmerged:
        message += f"; unmerged: {unmerged}"
        fix = f"settle those and add them, then {fix}"
    return Drift(OPERATION, Verdict.CONCERNING, "none", operation, message, fix)
