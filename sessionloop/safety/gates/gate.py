"""The `gate` command: run a gate, and do nothing else."""

from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.base.core.errors import BadInput
from sessionloop.repo.git.shallow import open_true_history
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.commit_range import CommitRange, resolve_range
from sessionloop.safety.gates.config_change import ConfigChange, find_config_change
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.policy import apply_config
from sessionloop.safety.gates.protocol import GateScope, RefUpdate
from sessionloop.safety.gates.push import judge_commits, scan_commits
from sessionloop.safety.gates.stop import WorktreeScan


class GateResult(NamedTuple):
    """`paths` are those that the `commits` touch. For the stop gate, which has no commits, the uncommitted ones."""

    findings: tuple[Finding, ...]
    paths: list[str]
    commits: CommitRange | None = None
    config_change: ConfigChange | None = None


def run_gate(
    project: Project, span: str | None = None, known: Sequence[str] = (), *, run_checks: bool = False
) -> GateResult:
    """Run the stop gate, or the push gate on the commits of a `span` like `A..B` that none of `known` has."""
    if span is not None:
        return _check_range(project, span, known, run_checks=run_checks)
    if known or run_checks:
        raise BadInput(f"{'--known' if known else '--run-checks'} needs --range", "add --range A..B")
    scan = WorktreeScan(project)
    findings = apply_config(project.config, scan.run_rules(GateScope.FULL))
    return GateResult(findings, [change.path for change in scan.snapshot.changes])


def _check_range(project: Project, span: str, known: Sequence[str], *, run_checks: bool) -> GateResult:
    with open_true_history(project.repo) as history:
        commits = resolve_range(project, history, span, known)
        push = scan_commits(history, [RefUpdate("", commits.tip, commits.base)], commits.known)
    push = push._replace(must_run_checks=run_checks)
    findings = judge_commits(project, push)
    return GateResult(findings, push.patches.paths, commits, find_config_change(project, commits, push, findings))
