"""Running the checks of the decisions whose files have changed, for a push and for the end of an agent's turn."""

from collections.abc import Sequence
from math import ceil

from sessionloop.base.core import text
from sessionloop.base.core.process import MOST_AT_ONCE
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import select_enforced
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.baselines import judge_result
from sessionloop.safety.drift.checks import build_decision_check, run_checks
from sessionloop.safety.drift.verdict import Drift
from sessionloop.safety.gates.finding import Finding

BROKEN = "broken-decision"


def select_due(project: Project, decisions: Sequence[Decision], changed: Sequence[str]) -> list[Decision]:
    """Our own files are no part of the code, so a change to them alone runs nothing."""
    if project.config.rules.get(BROKEN) is Severity.OFF:
        return []
    return select_enforced(decisions, [path for path in changed if not is_own_file(project, path)])


def judge_decisions(project: Project, decisions: Sequence[Decision], seconds: float = 0) -> dict[Decision, Drift]:
    """The row that `drift` would show for each. With `seconds`, all the checks together take no longer."""
    checks = list(map(build_decision_check, decisions))
    if seconds and checks:
        each = seconds / ceil(len(checks) / MOST_AT_ONCE)
        checks = [check._replace(settings=check.settings._replace(timeout=each)) for check in checks]
    rows = (judge_result(result, None) for result in run_checks(project, checks))
    return dict(zip(decisions, rows, strict=True))


def report_broken(decision: Decision, row: Drift) -> Finding:
    return Finding(
        BROKEN, f"{row.name}: {row.message} ({quote_output(row)})", row.fix, fingerprint=identify(decision)
    )


def identify(decision: Decision) -> str:
    """It stays the same finding while the check's output changes."""
    return text.digest(BROKEN, decision.hash, size=16)


def quote_output(row: Drift) -> str:
    return " | ".join((row.now or "").split("\n"))
