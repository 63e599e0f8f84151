"""The checks at a stop: running them, and then recording what may be recorded."""

from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.core.errors import BadInput
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import Handoff, RecordedState, list_baselines
from sessionloop.records.handoff.update import update_checks
from sessionloop.records.notes.model import StopRequest
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.checks.named import NamedCheck, list_config_checks
from sessionloop.repo.project.check_config import CommandSource
from sessionloop.repo.project.config import Config
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.baselines import doubt_unfetched, judge_result
from sessionloop.safety.drift.checks import (
    Answered,
    CheckResult,
    Failed,
    Unanswered,
    collect_checks,
    list_handoff_checks,
    run_checks,
)
from sessionloop.safety.drift.known import KnownBaselines, read_known_baselines
from sessionloop.safety.drift.moves import is_good, move_at_stop
from sessionloop.safety.drift.verdict import Verdict


class CheckRun(NamedTuple):
    """A config that could not be read whole may still have any check that it had, so it `keeps_all` baselines.

    `requirements` are the names of all that there are, also of those that did not run.
    """

    known: KnownBaselines | None = None
    results: tuple[CheckResult, ...] = ()
    keeps_all: bool = False
    requirements: frozenset[str] = frozenset()


def name_checks_to_drop(project: Project, request: StopRequest) -> StopRequest:
    """The request with the full name of each check that it drops."""
    if not request.drop_checks:
        return request
    baselines = list_baselines(read_handoff(project).handoff)
    full_names = {check.short_name: check.name for check in list_handoff_checks(baselines)}
    for name in request.drop_checks:
        if name in project.config.checks or (name in baselines and baselines[name].config):
            raise BadInput(f"the check {name} comes from the config", "remove it there")
        # This is no error, since a wrap that is repeated names a check that it has dropped already.
        if name not in baselines and name not in full_names:
            project.warn(
                f"the handoff has no check named `{name}` to drop; {text.suggest_nearest(name, baselines)}"
            )
    return request._replace(drop_checks=tuple(full_names.get(name, name) for name in request.drop_checks))


def run_first_checks(project: Project, handoff: Handoff, request: StopRequest) -> CheckRun:
    """For a checkpoint: the observations that this request gives, and that have no answer yet."""
    own = update_checks(handoff, request)
    new = [name for name in request.notes.commands if name in own and not own[name].has_answer]
    checks = [check for check in collect_checks(project, own, []) if check.name in new and check.is_observation]
    return run_stop_checks(project, own, request, checks)


def run_stop_checks(
    project: Project, own: dict[str, Baseline], request: StopRequest, checks: list[NamedCheck]
) -> CheckRun:
    """`own` are the handoff's baselines, as the request leaves them."""
    if not (own or checks or project.config.checks):
        return CheckRun()
    _explain_kinds(project, own, request)
    results = () if project.writer.dry_run else tuple(run_checks(project, checks))
    return CheckRun(read_known_baselines(project, own), results, project.has_config_fault)


def record_checks(state: RecordedState, run: CheckRun) -> tuple[RecordedState, list[str]]:
    """The state with the newest baselines and the first good answers, and a warning for each other result."""
    if run.known is None:
        return state, []
    own = {baseline.name: baseline for baseline in state.checks}
    baselines = run.known.update(own)
    if run.keeps_all:
        baselines = own | baselines
    names = {*baselines, *(check.key for check in list_config_checks(run.known.config))}
    failing = [name for name in state.failing if name in names]
    warnings = []
    for result in run.results:
        key = result.check.key
        if result.check.source is CommandSource.LEDGER:
            warnings += _warn_of_decision(result)
            continue
        if new := move_at_stop(result, baselines.get(key)):
            # With no answer, its time still tells the deploy log's answers from those of an earlier check.
            baselines[key] = new if new.time or not result.check.is_observation else _stamp(new)
        if not isinstance(result, Unanswered):
            failing = [name for name in failing if name != key] + [key] * isinstance(result, Failed)
        warnings += _warn_of(run.known.config, result, baselines.get(key))
    checks = tuple(baselines[name] for name in dict.fromkeys([*own, *baselines]) if name in baselines)
    return state._replace(checks=checks, failing=tuple(sorted(failing))), warnings


def _stamp(baseline: Baseline) -> Baseline:
    return baseline if baseline.has_answer else baseline._replace(time=clock.stamp())


def _explain_kinds(project: Project, own: dict[str, Baseline], request: StopRequest) -> None:
    for check in list_handoff_checks(own):
        if check.name in request.notes.verify and check.is_requirement and not own[check.name].passes:
            project.warn(
                f"{check.short_name} runs tests or linters, so it must pass, and its output is not compared"
            )
        if check.name in request.notes.passes and check.is_observation:
            project.warn(
                f"{check.short_name} stays an observation; to change that, first drop it with --drop-check"
            )


def _warn_of_decision(result: CheckResult) -> list[str]:
    row = judge_result(result, None)
    return [] if row.verdict is Verdict.MATCHED else [f"{row.name}: {row.summary}; {row.fix}"]


def _warn_of(config: Config, result: CheckResult, baseline: Baseline | None) -> list[str]:
    row = doubt_unfetched(config, result, judge_result(result, baseline))
    subject = f"the check {result.check._replace(name=result.check.short_name).key}"
    was, now = (text.shorten(value or "unknown", 80) for value in (row.was, row.now))
    if isinstance(result, Answered) and result.is_mostly_masked and row.verdict is Verdict.MATCHED:
        fix = "give it `exact: true`" + ("" if result.baseline.config else " under `checks` in the config")
        return [f"{subject} can hardly drift: with its times masked, it reads {now}; if the times matter, {fix}"]
    if row.verdict in (Verdict.MATCHED, Verdict.EXPECTED):
        return []
    if isinstance(result, Answered) and not is_good(result):
        return [f"{subject} {row.summary} ({row.fix})"]
    if isinstance(result, Unanswered) and not result.check.is_observation:
        return [f"{subject} gave no result: {row.message} ({row.fix})"]
    if isinstance(result, Failed):
        return [f"{subject} fails at the repo's root, and deploys stay refused: {now} ({row.fix})"]
    if row.verdict is Verdict.CONCERNING and row.was:
        return [f"{subject} keeps its baseline, and deploys stay refused: was {was}, now {now} ({row.fix})"]
    return [f"{subject} keeps its baseline: {row.message} ({row.fix})"]
