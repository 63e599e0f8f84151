"""The push gate, and then the deploy gate for each ref that deploys."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.core import text
from sessionloop.base.formats import globs
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.config import CONFIG_PATH, Config, load_config
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding, select_blocking
from sessionloop.safety.gates.policy import apply_config
from sessionloop.safety.gates.protocol import RefUpdate
from sessionloop.safety.gates.push import check_push
from sessionloop.safety.gates.rule_files import DEPLOY_RULE

if TYPE_CHECKING:
    from sessionloop.safety.deploy.judge import Ruling

OVERRIDE_VARIABLE = "SESSIONLOOP_OVERRIDE"
# What the deploy gate looks for in the worktree itself.
_RULES_JUDGED_AGAIN = ("terraform", "conflict", "in-progress", "gate", "helm", "pulumi", "broken-decision")


class _DeployRef(NamedTuple):
    """`projects` have the checkout's config, and the pushed commit's where that differs."""

    update: RefUpdate
    target: str
    projects: list[Project]


def check_push_and_deploys(
    project: Project, remote: str, updates: Sequence[RefUpdate], blind_to: tuple[str, ...] = ()
) -> tuple[Finding, ...]:
    """An update whose new id is all zeros deletes its ref. A deploy is recorded only if the whole push may go."""
    findings = check_push(project, remote, [update for update in updates if not _is_deleted(update)])
    if not updates or project.repo.is_bare or project.config.rules.get(DEPLOY_RULE.name) is Severity.OFF:
        return findings
    deploys = [deploy for update in updates for deploy in _find_deploys(project, update)]
    if not deploys:
        return findings
    if project.config.rules.get(DEPLOY_RULE.name, Severity.BLOCK) is Severity.BLOCK:
        findings = tuple(finding for finding in findings if not _is_judged_again(finding))
    rulings = [_judge_ref(remote, deploy, blind_to) for deploy in deploys]
    findings += _list_findings(project, rulings)
    if select_blocking(findings):
        return findings
    from sessionloop.records.deploys.model import DeployState
    from sessionloop.safety.deploy.record import begin_deploy

    for deploy, ruling in zip(deploys, rulings, strict=True):
        _warn_of_context(project, ruling)
        if ruling.request.override or not ruling.request.deletes_a_ref:
            keeper = max(deploy.projects, key=lambda one: one.config.share_deploys)
            later, _ = begin_deploy(keeper, ruling, DeployState.ALLOWED)
            findings += tuple(new for new in _list_findings(project, [later]) if new not in findings)
    return findings


def matches_ref(ref: str, deploy_refs: Sequence[str]) -> bool:
    return bool(deploy_refs) and globs.matches(ref, [_make_pattern(deploy_ref) for deploy_ref in deploy_refs])


def _make_pattern(deploy_ref: str) -> str:
    """A short name may be a branch or a tag. The first slash ties the pattern to the start of the ref."""
    if globs.is_exclusion(deploy_ref):
        return "!" + _make_pattern(deploy_ref.strip().removeprefix("!"))
    if deploy_ref.startswith("refs/"):
        return f"/{deploy_ref}"
    return f"/refs/*/{deploy_ref}"


def _is_deleted(update: RefUpdate) -> bool:
    return not update.new.strip("0")


def _is_judged_again(finding: Finding) -> bool:
    is_a_gate = finding.rule == "scan-failed" and finding.path is None
    return (is_a_gate or finding.rule in _RULES_JUDGED_AGAIN) and finding.commit is None


def _find_deploys(project: Project, update: RefUpdate) -> list[_DeployRef]:
    projects = [
        project,
        *filter(None, [_open_as_pushed(project, update.old if _is_deleted(update) else update.new)]),
    ]
    configs = [one.config for one in projects]
    named = (
        name
        for config in configs
        for name, target in config.targets.items()
        if matches_ref(update.ref, target.refs)
    )
    deploys = [
        _DeployRef(update, name, [one for one in projects if name in one.config.targets])
        for name in dict.fromkeys(named)
    ]
    if not deploys and any(matches_ref(update.ref, config.deploy_refs) for config in configs):
        return [_DeployRef(update, "", projects)]
    return deploys


def _open_as_pushed(project: Project, id: str | None) -> Project | None:
    """The checkout under a commit's refs, targets and checks. None if those are the checkout's own."""
    commit = id and project.history.resolve(id)
    blob = commit and project.history.list_blobs(commit, CONFIG_PATH).get(CONFIG_PATH)
    known: dict[str, Project | None] = project.cache.setdefault(_open_as_pushed, {})
    if blob and blob not in known:
        known[blob] = _open_with_config(project, project.require_blob(blob))
    return known.get(blob or "")


def _open_with_config(project: Project, content: bytes) -> Project | None:
    """Of a config with a mistake, the settings that are sound still count."""
    if content == project.read_bytes(CONFIG_PATH):
        return None
    reader = Project(project.repo, dry_run=True)
    reader.tolerate_faults()
    pushed = load_config(reader, lambda limit: content[:limit])
    config: Config = project.config._replace(
        deploy_refs=pushed.deploy_refs,
        targets=pushed.targets,
        checks=pushed.checks,
        share_deploys=pushed.share_deploys,
    )
    if config == project.config:
        return None
    other = Project(project.repo, folder=project.folder, dry_run=True)
    other.config = config
    other.warnings = project.warnings
    return other


def _judge_ref(remote: str, deploy: _DeployRef, blind_to: tuple[str, ...]) -> "Ruling":
    from sessionloop.safety.deploy.judge import judge_deploy
    from sessionloop.safety.deploy.request import DeployRequest, PushedRef, read_override, spell_for_log

    update = deploy.update
    new = None if _is_deleted(update) else deploy.projects[0].history.resolve(update.new)
    reason = os.environ.get(OVERRIDE_VARIABLE, "")
    request = DeployRequest(
        deploy.target,
        spell_for_log(["git", "push", update.ref]),
        PushedRef(remote, update.ref, new, update.old),
        override=reason and read_override(reason),
        blind_to=blind_to,
    )
    first, *others = (judge_deploy(project, request) for project in deploy.projects)
    for other in others:
        first = first.add_rows([row for row in other.objections if row not in first.objections])
        first = first._replace(has_looked=first.has_looked or other.has_looked)
    return first


def _list_findings(project: Project, rulings: list["Ruling"]) -> tuple[Finding, ...]:
    findings = []
    for ruling in rulings:
        subject = f"{ruling.request.command.removeprefix('git push ')} deploys"
        found = [
            Finding(
                DEPLOY_RULE.name,
                f"{subject}, and {row.label} is {row.verdict}: {row.summary}",
                row.fix,
                row=row.name,
            )
            for row in ruling.objections
        ]
        if not found and ruling.exit_code:
            found = [
                Finding(DEPLOY_RULE.name, f"{subject}, and there is nothing to compare", "run `sessionloop wrap`")
            ]
        for finding in apply_config(project.config, found, on_push=True):
            findings.append(finding._replace(severity=Severity.WARN) if ruling.request.override else finding)
    return tuple(findings)


def _warn_of_context(project: Project, ruling: "Ruling") -> None:
    for line in ruling.list_context():
        project.warn(text.one_line(line))
