"""Why must a deploy not run now? The answer comes before the host gives up on the hook and runs it anyway."""

import threading
import time

from sessionloop.base.core import cleanup
from sessionloop.base.core.errors import Failure
from sessionloop.frontends.triggers.agent.deploy_search import ListedDeploy
from sessionloop.frontends.views.drift import render_drift_row
from sessionloop.repo.project.config import load_config
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.compare import DriftReport, check_drift
from sessionloop.safety.drift.verdict import Verdict
from sessionloop.safety.gates.deploy_gate import add_config_gates

# Hosts are told to allow the shell hook 180 seconds.
DEADLINE_SECONDS: float = 150
_SECONDS_BETWEEN_WAKINGS = 0.1
_UNVERIFIED_ADVICE = "Tell the user. `sessionloop drift` shows what is in the way."


def find_objection(deploys: list[ListedDeploy], home: Project | None) -> str:
    """Empty if a deploy may run from each of the projects. One that is not the conversation's `home` is named."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    for project in dict.fromkeys(deploy.project for deploy in deploys):
        objection = _judge_in_time(project, deadline)
        if objection and project is not home:
            return f"in {project.root} {objection}"
        if objection:
            return objection
    return ""


def _judge_in_time(project: Project, deadline: float) -> str:
    outcomes: list[str | Exception] = []
    is_late = threading.Event()

    def judge() -> None:
        try:
            outcomes.append(_judge_deploy(project, is_late))
        except Failure as failure:
            outcomes.append(f"drift could not be checked: {failure.cause}\n{_UNVERIFIED_ADVICE}")
        except Exception as error:
            outcomes.append(error)

    worker = threading.Thread(target=judge, daemon=True)
    worker.start()
    # A signal that another thread received is only handled once this one wakes.
    while worker.is_alive() and time.monotonic() < deadline:
        worker.join(_SECONDS_BETWEEN_WAKINGS)
    if worker.is_alive():
        is_late.set()
        # This ends the checks that are still running.
        cleanup.run_pending()
        return (
            f"the checks did not finish in {DEADLINE_SECONDS} seconds.\n"
            "Tell the user. `sessionloop drift -- COMMAND` waits for them, and then runs the command."
        )
    [outcome] = outcomes
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _judge_deploy(project: Project, is_late: threading.Event) -> str:
    """What git shows comes first, so that no slow check is waited for when the answer is known."""
    if objection := _describe_config_mistake(project):
        return objection
    report = check_drift(project, verify=False)
    if report.select_rows(Verdict.CONCERNING):
        return _describe_objection(report)
    if report.select_rows(Verdict.SKIPPED) and not is_late.is_set():
        report = check_drift(project)
    if not report.select_rows(Verdict.CONCERNING) and not is_late.is_set():
        report = add_config_gates(project, report)
    return _describe_objection(report)


def _describe_config_mistake(project: Project) -> str:
    try:
        load_config(project)
    except Failure as failure:
        fix = failure.fix or "correct it there"
        return f"drift cannot be checked while the config has a mistake: {failure.cause}\n  fix: {fix}"
    return ""


def _describe_objection(report: DriftReport) -> str:
    if rows := report.select_rows(Verdict.CONCERNING):
        cause = "the world has moved since the handoff."
        advice = "Tell the user. Only they can say whether the change was intended."
    elif rows := report.select_rows(Verdict.INCONCLUSIVE, Verdict.SKIPPED):
        cause = "not everything could be verified."
        advice = _UNVERIFIED_ADVICE
    else:
        return ""
    return "\n".join([cause, *map(render_drift_row, rows), advice])
