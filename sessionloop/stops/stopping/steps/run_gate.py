"""Asking the stop gate."""

from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.policy import apply_config
from sessionloop.safety.gates.protocol import GateScope
from sessionloop.safety.gates.stop import WorktreeScan
from sessionloop.stops.stopping.steps.close_session import SessionClosing
from sessionloop.stops.stopping.steps.gather_notes import Intake


def run_gate(project: Project, scan: WorktreeScan, intake: Intake, closing: SessionClosing) -> tuple[Finding, ...]:
    """What the session's quality check and the gate's rules find. An emergency has no time to run a command."""
    scope = GateScope.FULL
    if intake.emergency:
        scope = GateScope.WITHOUT_COMMANDS
    return (*closing.findings, *apply_config(project.config, scan.run_rules(scope)))


def list_gate_warnings(project: Project, scan: WorktreeScan) -> tuple[Finding, ...]:
    """For a checkpoint, which no finding refuses."""
    findings = apply_config(project.config, scan.run_rules(GateScope.CHECKPOINT))
    return tuple(finding._replace(severity=Severity.WARN) for finding in findings)
