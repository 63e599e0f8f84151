"""`drift --accept` for what the deploy log objects to. Anything else is passed on to `accept_drift`."""

from collections.abc import Iterator

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import BadInput
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records.deploys import log, shared
from sessionloop.records.deploys.model import DeployState, Waiver
from sessionloop.repo.git import refs
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_branch_tips
from sessionloop.safety.deploy import live
from sessionloop.safety.deploy.live import LIVE, LOG, RUNNING, Live
from sessionloop.safety.deploy.push import matches_ref
from sessionloop.safety.deploy.record import name_author
from sessionloop.safety.drift.accept import accept_drift, accept_namesake
from sessionloop.safety.drift.verdict import Drift, Verdict


def accept(project: Project, name: str, reason: str, target: str) -> Drift:
    if name != LOG and not project.writer.dry_run:
        shared.refresh(project)
    if name not in (LIVE, RUNNING, LOG):
        return accept_drift(project, name, reason, target)
    if accepted := accept_namesake(project, name, reason, target):
        return accepted
    targets = [target] if target else [*project.config.targets, ""]
    if name == LIVE:
        done = _accept_live(project, targets, sanitize_text(reason))
    elif name == RUNNING:
        done = _accept_running(project, targets)
    else:
        done = _accept_log(project)
    if not done and name in project.config.checks:
        return accept_drift(project, name, reason, target)
    return Drift(name, Verdict.MATCHED, message=done or "there is nothing to accept", target=target or None)


def _accept_live(project: Project, targets: list[str], reason: str) -> str:
    """It holds for this commit and those that have it, so an older one is still refused."""
    head = project.resolve_head()
    if head is None:
        return ""
    lacking = {
        (target, one.commit)
        for target in targets
        if not live.is_scratch(project, target)
        for one in _list_live(project, target)
        if live.judge_live(project, target, one, head)
    }
    _require_one_target({target for target, _ in lacking})
    if not lacking:
        return ""
    if not project.writer.dry_run:
        author = name_author(project)
        for target, commit in sorted(lacking):
            waiver = Waiver(log.make_id(project), target, commit, head, author, clock.stamp(), reason)
            shared.add_and_send(project, [waiver])
    return f"{head[:7]} may replace {text.join_first(sorted(commit[:7] for _, commit in lacking))}"


def _list_live(project: Project, target: str) -> Iterator[Live]:
    """By the log, and by the deploy branches as they were last fetched."""
    for place, command in log.list_places(project):
        if place == target:
            yield from map(live.describe_live, live.list_protected(project, target, command))
    patterns = project.config.targets[target].refs if target else project.config.deploy_refs
    for ref, tip in list_branch_tips(project).items():
        remote, branch = refs.split_branch_ref(ref)
        if remote and matches_ref(f"refs/heads/{branch}", patterns):
            yield Live(tip, "")


def _accept_running(project: Project, targets: list[str]) -> str:
    running = [deploy for target in targets for deploy in live.list_running(project, target)]
    _require_one_target({deploy.target for deploy in running})
    if not running:
        return ""
    if not project.writer.dry_run:
        shared.add_and_send(project, [deploy._replace(state=DeployState.ENDED) for deploy in running])
    return f"the unfinished deploy of {running[-1].commit[:7]} holds up no other"


def _accept_log(project: Project) -> str:
    if project.writer.dry_run:
        return "the records that can be read would be kept"
    with log.lock(project):
        is_repaired = log.repair(project)
        if project.config.share_deploys:
            is_repaired |= shared.repair(project)
        else:
            log.open_copy(project).path.unlink(missing_ok=True)
    return "the records that can be read are kept" if is_repaired else ""


def _require_one_target(targets: set[str]) -> None:
    if len(targets) > 1:
        names = ", ".join(sorted(filter(None, targets)))
        raise BadInput(f"that could be for any of {names}", "accept one at a time, with --target NAME")
