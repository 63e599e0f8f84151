"""The deploy gate, which `drift -- COMMAND`, `drift --checks-only`, a push and the agent's guard all ask."""

from collections.abc import Iterator
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import COULD_NOT, Failure
from sessionloop.records.deploys import log, shared
from sessionloop.records.handoff.git_state import only_records_changed
from sessionloop.records.handoff.model import Handoff, list_baselines
from sessionloop.records.handoff.own_files import list_uncommitted_work
from sessionloop.records.ledger.query import read_decisions
from sessionloop.repo.checks.named import NamedCheck
from sessionloop.repo.git import quoting
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project import nested_config
from sessionloop.repo.project.check_config import CommandSource, Severity
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_trunk_heads
from sessionloop.safety.deploy import live
from sessionloop.safety.deploy.request import DeployRequest
from sessionloop.safety.drift import compare
from sessionloop.safety.drift.checks import collect_checks
from sessionloop.safety.drift.compare import DriftReport, Verified
from sessionloop.safety.drift.known import list_deploy_baselines, list_trunk_handoffs
from sessionloop.safety.drift.notices import NoticeKind
from sessionloop.safety.drift.verdict import Drift, Verdict
from sessionloop.safety.gates.finding import Finding, is_inconclusive, select_blocking
from sessionloop.safety.gates.policy import apply_config
from sessionloop.safety.gates.protocol import GateScope
from sessionloop.safety.gates.rules.config_gates import run_gates
from sessionloop.safety.gates.stop import WorktreeScan

_CHECKOUT = "checkout"
_WORKTREE_RULES = ("terraform", "conflict")


class Ruling(NamedTuple):
    """`lag` counts the trunk's commits that this one lacks. Neither that nor the `blockers` refuse."""

    request: DeployRequest
    report: DriftReport
    commit: str | None
    is_dirty: bool
    has_looked: bool
    verified: tuple[Verified, ...] = ()
    blockers: tuple[str, ...] = ()
    lag: int = 0

    @property
    def objections(self) -> list[Drift]:
        refusing = (Verdict.CONCERNING, Verdict.INCONCLUSIVE, Verdict.SKIPPED)
        return self.report.select_rows(*refusing, *[Verdict.EXPECTED] * self.request.is_strict)

    @property
    def exit_code(self) -> int:
        """That of the gate, had there been no override."""
        return self.report.choose_exit_code(strict=self.request.is_strict) or (0 if self.has_looked else COULD_NOT)

    @property
    def may_go(self) -> bool:
        return bool(self.request.override) or not self.exit_code

    def list_context(self) -> list[str]:
        """What whoever deploys should know, though it refuses nothing."""
        lines = [f"the handoff has a blocker: {blocker}" for blocker in self.blockers]
        if self.lag:
            lines.append(f"this commit lacks {text.count(self.lag, 'commit')} of the trunk")
        if self.request.push:
            lines += [notice.message for notice in self.report.notices if notice.kind is NoticeKind.CHECK_FILE]
        return lines

    def add_rows(self, rows: list[Drift]) -> "Ruling":
        return self._replace(report=self.report.add_rows(rows))


def judge_deploy(project: Project, request: DeployRequest) -> Ruling:
    scan = WorktreeScan(project)
    targets = [request.target] if request.target or request.command else list(project.config.targets)
    rows = []
    if any(live.is_shared(project, target) for target in targets):
        rows = _fetch_log(project, sends=bool(request.push) or not project.writer.dry_run)
    snapshot = scan.snapshot
    commit = request.push.new if request.push else snapshot.head
    is_checked_out = request.deletes_a_ref or only_records_changed(project, snapshot.head, commit)

    # Is recorded work lost, is the branch behind, or is git in the middle of something?
    report = _compare_records(project, request, snapshot, None if is_checked_out else commit)
    handoff = report.handoff_file.handoff
    own = list_baselines(handoff) if request.is_checks_only else list_deploy_baselines(project, handoff)
    checks = collect_checks(project, {} if request.is_checks_only else own, report.ledger.decisions, request.target)
    has_record = report.handoff_file.file is not None and not request.is_checks_only
    has_looked = bool(checks or project.config.gates or has_record)

    # Would it undo what is live, or collide with another deploy?
    if not rows and not request.deletes_a_ref:
        for target in targets:
            rows += _judge_target(project, request._replace(target=target), commit)
    rows += _judge_worktree(project, scan)
    rows += _judge_nested_configs(project)
    if request.push and commit:
        rows += _judge_checkout(project, snapshot, commit, checks, is_checked_out=is_checked_out)
    report = report.add_rows(rows)

    # Do the custom gates and the checks pass? They are slow, so they come last.
    verified = []
    if not (request.stops_early and report.select_rows(Verdict.CONCERNING)):
        verified = compare.verify_checks(project, handoff, own, checks)
        report = report.add_rows([*(one.row for one in verified), *_judge_gates(project)])
    return Ruling(
        request,
        compare.add_notices(project, report, checks),
        commit,
        is_dirty=not request.push and bool(list_uncommitted_work(project, snapshot)),
        has_looked=has_looked or request.deletes_a_ref,
        verified=tuple(verified),
        blockers=_list_blockers(project, handoff),
        lag=_count_lag(project, commit),
    )


def _fetch_log(project: Project, *, sends: bool) -> list[Drift]:
    """The end of an earlier deploy may still wait here, and it holds everyone else up."""
    try:
        with log.lock(project):
            shared.pull(project)
            if sends:
                with project.best_effort():
                    shared.push(project)
    except Failure as failure:
        return [live.describe_unusable_log(failure)]
    return []


def _compare_records(project: Project, request: DeployRequest, snapshot: Snapshot, head: str | None) -> DriftReport:
    if request.is_checks_only or request.deletes_a_ref:
        rows = tuple(filter(None, [compare.describe_unfinished(snapshot)]))
        handoff_file = compare.read_for_gate(project)
        return DriftReport(rows, handoff_file, snapshot, read_decisions(project), is_checks_only=True)
    report = compare.compare_with_git(project, fetch=request.fetches, head=head, is_deploy=True)
    rows_that_count = (row for row in report.drift if row.name not in request.blind_to)
    # Work that waits on another branch or in a stash is not lost, and is no part of this deploy.
    calmed = [
        row._replace(verdict=Verdict.EXPECTED, fix="") if row.is_elsewhere else row for row in rows_that_count
    ]
    return report._replace(drift=compare.sort_by_urgency(calmed))


def _judge_target(project: Project, request: DeployRequest, commit: str | None) -> list[Drift]:
    rows = live.judge_log(project, request, commit)
    try:
        rows += live.judge_remote_has(project, request, commit)
    except Failure as failure:
        rows.append(live.describe_unusable_log(failure))
    return rows


def _judge_worktree(project: Project, scan: WorktreeScan) -> Iterator[Drift]:
    """No forced wrap counts here: going home past a half-applied change is no leave to deploy over it."""
    unmerged = {quoting.quote(change.path) for change in scan.snapshot.changes if change.unmerged}
    found = (finding for finding in scan.run_rules(GateScope.DANGERS_ONLY) if finding.rule in _WORKTREE_RULES)
    for finding in select_blocking(apply_config(project.config, found)):
        # An unmerged path has the row `operation`.
        if finding.path not in unmerged:
            yield Drift(finding.rule, Verdict.CONCERNING, message=str(finding), fix=finding.fix)


def _judge_nested_configs(project: Project) -> Iterator[Drift]:
    """Whoever deploys from a package's folder expects that package's checks to run."""
    overhead = nested_config.list_configs_overhead(project)
    for path in nested_config.list_nested_configs(project):
        message = nested_config.describe_nested(path)
        project.warn(message)
        if path in overhead:
            yield Drift("config", Verdict.INCONCLUSIVE, message=message, fix=nested_config.NESTED_FIX)


def _judge_checkout(
    project: Project, snapshot: Snapshot, commit: str, checks: list[NamedCheck], *, is_checked_out: bool
) -> Iterator[Drift]:
    """A push sends a commit, and the checks run on what is checked out."""
    has_requirements = any(check.is_requirement for check in checks)
    if not is_checked_out and (has_requirements or any(check.source is CommandSource.CONFIG for check in checks)):
        message = f"the push sends {commit[:7]}, and the checks can only run on what is checked out"
        fix = f"check it out ({show_command('git switch --detach', commit[:12])}) and push from there"
        yield Drift(_CHECKOUT, Verdict.CONCERNING, message=message, fix=fix)
        return
    # `init` adds our merge driver to that file, and no check sees that.
    changes = [change for change in list_uncommitted_work(project, snapshot) if change.path != ".gitattributes"]
    if checks and changes:
        paths = text.join_first([quoting.quote(change.path) for change in changes])
        message = f"the checks see uncommitted files that the push does not have: {paths}"
        if has_requirements:
            yield Drift(_CHECKOUT, Verdict.CONCERNING, message=message, fix="commit them, or run `git stash -u`")
        else:
            project.warn(message)


def _judge_gates(project: Project) -> list[Drift]:
    if not project.config.gates:
        return []
    return [_judge_gate(name, apply_config(project.config, found)) for name, found in run_gates(project).items()]


def _judge_gate(name: str, findings: tuple[Finding, ...]) -> Drift:
    if not findings:
        return Drift(name, Verdict.MATCHED, "nothing to report", "nothing to report")
    verdict = Verdict.EXPECTED
    if is_inconclusive(findings):
        verdict = Verdict.INCONCLUSIVE
    elif findings[0].severity is Severity.BLOCK:
        verdict = Verdict.CONCERNING
    message = "; ".join(finding.message.removeprefix(f"{name}: ") for finding in findings)
    return Drift(name, verdict, message=message, fix=findings[0].fix)


def _list_blockers(project: Project, handoff: Handoff) -> tuple[str, ...]:
    """A branch with no handoff of its own has the trunk's."""
    if handoff.state or handoff.blockers:
        return handoff.blockers
    return next(iter(list_trunk_handoffs(project)), handoff).blockers


def _count_lag(project: Project, commit: str | None) -> int:
    if commit is None:
        return 0
    return max((project.history.count_commits(head, commit) for head in list_trunk_heads(project)), default=0)
