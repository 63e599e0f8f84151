"""A team's own gates: the commands and presets under `gates:` in the config."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sessionloop.base.core import text
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project, once_per_project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import GateScope, Worktree
from sessionloop.safety.gates.rule_files import Rule

if TYPE_CHECKING:
    from sessionloop.base.core.process import Outcome
    from sessionloop.repo.project.check_config import Check

RULES = [
    Rule("pulumi", Severity.BLOCK, "Pending operations, found by the `pulumi` gate preset."),
    Rule("helm", Severity.BLOCK, "A pending or failed release, found by the `helm` gate preset."),
    Rule("gate", Severity.BLOCK, "One of the config's `gates` failed or printed something."),
]
ORDER = 40

_FIXES = {
    "pulumi": "run `pulumi refresh`, then `pulumi up`",
    "helm": "let it finish, or `helm rollback` it",
    "gate": "clear what it reports",
}


def check_worktree(project: Project, worktree: Worktree) -> Iterator[Finding]:
    if worktree.scope in (GateScope.FULL, GateScope.PUSH) and project.config.gates:
        for findings in run_gates(project).values():
            yield from findings


@once_per_project
def run_gates(project: Project) -> dict[str, list[Finding]]:
    """What each finds, by its name."""
    from sessionloop.repo.checks.presets import build_job
    from sessionloop.repo.checks.run import run_approved

    gates = project.config.gates
    jobs = [build_job(gate, is_judged_by_exit=False)._replace(name=name) for name, gate in gates.items()]
    outcomes = run_approved(project, jobs)
    return {name: _list_findings(project, name, outcome) for name, outcome in zip(gates, outcomes, strict=True)}


def _list_findings(project: Project, name: str, outcome: "Outcome | None") -> list[Finding]:
    from sessionloop.repo.checks.approvals import explain_refusal
    from sessionloop.repo.checks.presets import build_command
    from sessionloop.repo.checks.run import TRUST_FIX

    gate = project.config.gates[name]
    if outcome is None:
        why = explain_refusal(project, build_command(gate))
        return [Finding("scan-failed", f"the gate {name} is {why}", TRUST_FIX)]
    try:
        problems = _list_problems(gate, outcome)
    except ValueError as error:
        return [Finding("scan-failed", f"the gate {name}: {error}", f"make this work: {build_command(gate)}")]
    rule = gate.preset or "gate"
    return [Finding(rule, f"{name}: {problem}", _FIXES[rule]) for problem in problems]


def _list_problems(gate: "Check", outcome: "Outcome") -> list[str]:
    """Raises ValueError if the gate could not look."""
    from sessionloop.base.secrets.scan import redact
    from sessionloop.repo.checks.presets import find_half_applied
    from sessionloop.repo.checks.run import describe_failure
    from sessionloop.repo.checks.secret_answers import hide_random_words

    if gate.preset:
        return list(map(redact, find_half_applied(gate, outcome)))
    if outcome.code is None:
        raise ValueError(describe_failure(outcome))
    if outcome.code != 0:
        return [describe_failure(outcome)]
    if outcome.stdout.strip():
        return [text.shorten(hide_random_words(outcome.stdout), 160)]
    return []
