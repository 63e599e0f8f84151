"""What the config makes of findings: each rule's severity, and the findings that it allows."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from sessionloop.base.core import text
from sessionloop.base.formats import globs
from sessionloop.repo.git.quoting import unquote
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding, select_blocking
from sessionloop.safety.gates.rule_files import list_rules

if TYPE_CHECKING:
    from sessionloop.repo.project.config import Config


def apply_config(config: "Config", findings: Iterable[Finding], *, on_push: bool = False) -> tuple[Finding, ...]:
    """The findings that count, each with its severity and fingerprint. Those that block come first."""
    severities = choose_severities(config, on_push=on_push)
    kept = []
    for raw in findings:
        fingerprint = raw.fingerprint or text.digest(raw.rule, raw.path, raw.message, size=16)
        finding = raw._replace(fingerprint=fingerprint, severity=severities[raw.rule])
        if finding.severity is not Severity.OFF and not _is_allowed(config, finding):
            kept.append(finding)
    return tuple(sorted(kept, key=lambda finding: finding.severity is not Severity.BLOCK))


def downgrade_forced(project: Project, findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """A finding that a forced wrap in this worktree recorded only warns, so that its handoff can be pushed."""
    if not select_blocking(findings):
        return findings
    forced = _read_forced_fingerprints(project)
    downgraded = []
    for finding in findings:
        if finding.fingerprint in forced:
            downgraded.append(finding._replace(severity=Severity.WARN))
        else:
            downgraded.append(finding)
    return tuple(downgraded)


def choose_severities(config: "Config", *, on_push: bool) -> dict[str, Severity]:
    severities = {}
    for rule in list_rules():
        severities[rule.name] = rule.severity
        if on_push and rule.severity_on_push:
            severities[rule.name] = rule.severity_on_push
    if config.dirty == "refuse":
        severities["dirty"] = Severity.BLOCK
    return severities | config.rules


def _is_allowed(config: "Config", finding: Finding) -> bool:
    if finding.fingerprint in config.allow.fingerprints:
        return True
    return finding.path is not None and globs.matches(unquote(finding.path), config.allow.paths)


def _read_forced_fingerprints(project: Project) -> Collection[str]:
    from sessionloop.records.handoff.file import read_handoff
    from sessionloop.repo.project.identity import read_worktree_id

    state = read_handoff(project).handoff.state
    if state and state.forced and state.worktree == read_worktree_id(project):
        return state.forced.findings
    return ()
