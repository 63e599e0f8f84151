"""A deploy's start and end in the log, and the baselines that it moves."""

import os

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import Failure
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records.deploys import log, pushes, shared
from sessionloop.records.deploys.model import Answers, Deploy, DeployState
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.user import read_user
from sessionloop.safety.deploy import live
from sessionloop.safety.deploy.judge import Ruling
from sessionloop.safety.drift.baselines import describe_baseline, judge_result
from sessionloop.safety.drift.checks import run_checks
from sessionloop.safety.drift.moves import move_after_deploy
from sessionloop.safety.drift.verdict import Drift, Verdict

_CI_USERS = ("GITHUB_ACTOR", "GITLAB_USER_NAME")


def begin_deploy(project: Project, ruling: Ruling, state: DeployState) -> tuple[Ruling, Deploy | None]:
    """Record the start. Another deploy may have begun while the checks ran, so the ruling can still change."""
    request = ruling.request
    try:
        with log.lock(project):
            return _record_start(project, ruling, state)
    except Failure as failure:
        if request.target and not request.override:
            return ruling.add_rows([live.describe_unusable_log(failure)]), None
        project.warn(f"this deploy is not recorded: {failure.cause}")
        return ruling, None


def end_deploy(project: Project, ruling: Ruling, deploy: Deploy | None, exit_code: int) -> list[Drift]:
    """After a success the checks run again. The rows tell of each that fails or has changed."""
    rows, baselines = _check_again(project, ruling) if exit_code == 0 else ([], [])
    try:
        # The end comes with the new baselines, so that no other deploy starts against the old ones.
        records: list[Deploy | Answers] = [*_list_answers(project, baselines)]
        if deploy:
            records.append(deploy._replace(state=DeployState.ENDED, exit=exit_code))
        if records:
            shared.add_and_send(project, records)
    except Failure as failure:
        project.warn(f"the end of this deploy is not recorded, and no baseline has moved: {failure.cause}")
    return rows


def name_author(project: Project) -> str:
    """In CI, git's own name is a robot's if there is one."""
    in_ci = next(filter(None, map(os.environ.get, _CI_USERS)), "")
    return sanitize_text(in_ci) or read_user(project).name or "someone"


def _record_start(project: Project, ruling: Ruling, state: DeployState) -> tuple[Ruling, Deploy | None]:
    request = ruling.request
    # This fails if nothing can be written, before the remote has heard of the deploy.
    log.add(project, [])
    goes_to_remote = live.is_shared(project, request.target) and all(
        row.name != live.LOG for row in ruling.objections
    )
    for _ in range(shared.MOST_TRIES):
        if not request.override and (rows := live.judge_log(project, request, ruling.commit)):
            return ruling.add_rows(rows), None
        deploy = _describe_deploy(project, ruling, state)
        try:
            if goes_to_remote and not shared.push(project, [deploy]):
                continue
        except Failure as failure:
            if not request.override:
                raise
            project.warn(f"the remote's deploy log will get this at the next gate: {failure.cause}")
        log.add(project, [deploy])
        return ruling, deploy
    raise Failure("others kept writing to the remote's deploy log", "try again")


def _describe_deploy(project: Project, ruling: Ruling, state: DeployState) -> Deploy:
    request = ruling.request
    findings = [f"{row.label}: {row.summary}" for row in ruling.objections]
    tracking = pushes.find_tracking_ref(project, request.push.remote, request.push.ref) if request.push else ""
    return Deploy(
        log.make_id(project),
        request.target,
        request.command,
        ruling.commit or "",
        name_author(project),
        clock.stamp(),
        state,
        ruling.is_dirty,
        ref=sanitize_text(request.push.ref) if request.push else "",
        override=request.override,
        findings=tuple(sanitize_text(text.shorten(finding, 200)) for finding in findings),
        tracking=sanitize_text(tracking),
        before=tracking and pushes.read_position(project, tracking),
    )


def _check_again(project: Project, ruling: Ruling) -> tuple[list[Drift], list[Baseline]]:
    """The rows, and every baseline as it is now. One that was in dispute before the deploy stays so."""
    rows = []
    baselines = []
    results = run_checks(project, [one.result.check for one in ruling.verified], afresh=True)
    for result, (earlier, old, before) in zip(results, ruling.verified, strict=True):
        was_fine = before.verdict in (Verdict.MATCHED, Verdict.EXPECTED)
        if was_fine and result.check.settings.grows:
            # What was there just before the command must not be lost either.
            old = move_after_deploy(earlier, old)
        row = judge_result(result, old)
        new = move_after_deploy(result, old) if was_fine else old
        if new and new.is_recorded:
            baselines.append(new)
        if new != old:
            was = describe_baseline(old) if old and old.has_answer else "unknown"
            change = f"was {text.shorten(row.was or was, 60)}, now {text.shorten(row.now or '', 60)}"
            row = row._replace(verdict=Verdict.EXPECTED, message=f"{change}; that is its baseline now", fix="")
        if row.verdict is not Verdict.MATCHED:
            rows.append(row)
    return rows, baselines


def _list_answers(project: Project, baselines: list[Baseline]) -> list[Answers]:
    """One for each target of which the log lacks a baseline, be it only under the check's present name."""
    logged: tuple[Baseline, ...] = ()
    with project.best_effort():
        logged = log.read_baselines(project)
    newest = {baseline.name: baseline for baseline in (*logged, *baselines)}.values()
    return [
        Answers(log.make_id(project), target, tuple(baseline for baseline in newest if baseline.target == target))
        for target in sorted({baseline.target for baseline in baselines if baseline not in logged})
    ]
