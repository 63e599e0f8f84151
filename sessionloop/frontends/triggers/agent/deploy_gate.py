"""Why must a deploy not run now? The answer comes before the host gives up on the hook and runs it anyway."""

import threading
import time
from typing import NamedTuple

from sessionloop.base.core import cleanup, text
from sessionloop.base.core.errors import Failure
from sessionloop.frontends.triggers.agent.deploy_search import ListedDeploy
from sessionloop.frontends.views.drift import render_drift_row
from sessionloop.records.deploys.model import DeployState
from sessionloop.repo.project.config import load_config
from sessionloop.repo.project.project import Project
from sessionloop.safety.deploy.judge import Ruling, judge_deploy
from sessionloop.safety.deploy.record import begin_deploy
from sessionloop.safety.deploy.request import DeployRequest, list_owners, spell_for_log
from sessionloop.safety.drift.verdict import Verdict

# Hosts are told to allow the shell hook 180 seconds.
DEADLINE_SECONDS: float = 150
_SECONDS_BETWEEN_WAKINGS = 0.1
_UNVERIFIED_ADVICE = "Tell the user. `sessionloop drift --dry-run -- COMMAND` shows what is in the way."


class GuardAnswer(NamedTuple):
    """The `objection` is empty if each deploy may run. `context` is what the agent should know all the same."""

    objection: str = ""
    context: tuple[str, ...] = ()


def guard_deploys(deploys: list[ListedDeploy], home: Project | None) -> GuardAnswer:
    outcomes: list[GuardAnswer | Exception] = []
    is_late = threading.Event()

    def judge() -> None:
        try:
            outcomes.append(_judge_and_record(deploys, home, is_late))
        except Failure as failure:
            outcomes.append(GuardAnswer(f"drift could not be checked: {failure.cause}\n{_UNVERIFIED_ADVICE}"))
        except Exception as error:
            outcomes.append(error)

    deadline = time.monotonic() + DEADLINE_SECONDS
    worker = threading.Thread(target=judge, daemon=True)
    worker.start()
    # A signal that another thread received is only handled once this one wakes.
    while worker.is_alive() and time.monotonic() < deadline:
        worker.join(_SECONDS_BETWEEN_WAKINGS)
    if worker.is_alive():
        is_late.set()
        # This ends the checks that are still running.
        cleanup.run_pending()
        return GuardAnswer(
            f"the checks did not finish in {DEADLINE_SECONDS} seconds.\n"
            "Tell the user. `sessionloop drift -- COMMAND` waits for them, and then runs the command."
        )
    [outcome] = outcomes
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _judge_and_record(deploys: list[ListedDeploy], home: Project | None, is_late: threading.Event) -> GuardAnswer:
    """A script runs whole or not at all, so nothing is recorded until each of its deploys has passed."""
    allowed = {}
    for project, words, listed in deploys:
        place = "" if project is home else f"in {project.root} "
        if mistake := _describe_config_mistake(project):
            return GuardAnswer(place + mistake)
        for target in list_owners(project.config, listed) or [""]:
            ruling = judge_deploy(project, DeployRequest(target, spell_for_log(words), stops_early=True))
            if ruling.objections or is_late.is_set():
                return GuardAnswer(place + _describe_objection(ruling))
            # The user's config lists its commands in every repo, and most of those have nothing to compare.
            if ruling.has_looked or target:
                allowed[project, target or ruling.request.command] = ruling
    for (project, _), ruling in allowed.items():
        ruling, _ = begin_deploy(project, ruling, DeployState.ALLOWED)
        if ruling.objections:
            return GuardAnswer(_describe_objection(ruling))
    return GuardAnswer(context=text.merge_unique(*(ruling.list_context() for ruling in allowed.values())))


def _describe_config_mistake(project: Project) -> str:
    try:
        load_config(project)
    except Failure as failure:
        fix = failure.fix or "correct it there"
        return f"drift cannot be checked while the config has a mistake: {failure.cause}\n  fix: {fix}"
    return ""


def _describe_objection(ruling: Ruling) -> str:
    if rows := ruling.report.select_rows(Verdict.CONCERNING):
        cause = "that is not safe now."
        advice = "Tell the user. Only they can say whether the change was intended."
    else:
        rows = ruling.objections
        cause = "not everything could be verified."
        advice = _UNVERIFIED_ADVICE
    return "\n".join([cause, *map(render_drift_row, rows), advice])
