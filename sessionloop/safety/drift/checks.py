"""Finding the checks that apply, and running them."""

import re
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.core import text
from sessionloop.base.secrets.scan import redact
from sessionloop.base.shell.runners import is_runner
from sessionloop.records.ledger.decision import Decision, show_superseding
from sessionloop.repo.checks import presets
from sessionloop.repo.checks.approvals import explain_refusal
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.checks.masks import is_mostly_masked, list_masked_times, mask_output
from sessionloop.repo.checks.named import NamedCheck, list_config_checks
from sessionloop.repo.checks.run import TRUST_FIX, run_approved
from sessionloop.repo.checks.secret_answers import hide_random_words, hide_secret_answer
from sessionloop.repo.checks.terraform_files import LOCK_FIX, find_locks
from sessionloop.repo.project.check_config import Check, CommandSource
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.verdict import Drift, Verdict

if TYPE_CHECKING:
    from sessionloop.base.core.process import Job, Outcome

EXCERPT_LENGTH = 240
_MOST_TIMES = 20
_MOST_TELLING_LINES = 3
_TELLS_OF_FAILURE = r"(?i)fail|error|fatal|panic|exception|assert|denied|refused|could not|cannot|not found|not ok"
# Rules, a traceback's lines of code, and what a task runner adds after its tool has spoken.
_SAYS_NOTHING = (
    r"^\W*$|^make(?:\[\d+\])?: |^npm (?:ERR!|error) |^error Command failed|ELIFECYCLE"
    r"|^\s+(?:at \S|(?:self\.)?assert)"
)
_HASH_ROUNDS = 100_000
_HASH_DIGITS = 5
_NUMBER = r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?"


class Answered(NamedTuple):
    """A check that succeeded. `baseline` is its answer as a handoff would record it, and `output` is all of it.

    `output` may hold a secret, so it is only for comparing. So are the `bare_digests`, one of which a baseline has
    if it was recorded before that secret was known for one.
    """

    check: NamedCheck
    baseline: Baseline
    output: str
    is_mostly_masked: bool = False
    bare_digests: tuple[str, ...] = ()


class Unanswered(NamedTuple):
    """A check that did not run to a usable end. `drift` says why."""

    check: NamedCheck
    drift: Drift


class Failed(NamedTuple):
    """A check that ran and failed. `mark` tells this failure from any other, and `telling` is the gist of it."""

    check: NamedCheck
    exit: int
    mark: str
    telling: str


CheckResult = Answered | Failed | Unanswered


def collect_checks(
    project: Project, baselines: dict[str, Baseline], decisions: list[Decision], target: str = ""
) -> list[NamedCheck]:
    """The config's for a target or for all, those among a handoff's `baselines`, and the decisions'."""
    checks = list_config_checks(project.config, target)
    checks += [check for check in list_handoff_checks(baselines) if check.name not in project.config.checks]
    return checks + [build_decision_check(one) for one in decisions if one.check and one.is_active]


def build_decision_check(decision: Decision) -> NamedCheck:
    settings = Check(run=decision.check, compare="exit")
    reason = decision.context or decision.decision
    return NamedCheck(decision.name, settings, CommandSource.LEDGER, decision.title, reason=reason)


def list_handoff_checks(baselines: dict[str, Baseline]) -> list[NamedCheck]:
    checks = []
    for name, baseline in baselines.items():
        if not baseline.config and baseline.run.strip():
            must_pass = baseline.passes or is_runner(baseline.run)
            settings = Check(baseline.run, "exit" if must_pass else "output")
            checks.append(NamedCheck(name, settings, CommandSource.HANDOFF))
    return checks


def run_checks(project: Project, checks: list[NamedCheck], *, afresh: bool = False) -> list[CheckResult]:
    """Run the checks side by side. The results are in their order. Unless `afresh`, no command is run twice."""
    if not checks:
        return []
    # `terraform plan` would erase the lock, which is the only trace of a killed apply.
    locks = {check.key: find_locks(project, check.settings.dir) for check in checks if check.is_terraform}
    jobs = {_identify_run(check): _build_job(check) for check in checks if not locks.get(check.key)}
    outcomes: dict[object, Outcome | None] = project.cache.setdefault(run_checks, {})
    jobs = {run: job for run, job in jobs.items() if afresh or run not in outcomes}
    outcomes.update(zip(jobs, run_approved(project, list(jobs.values())), strict=True))
    return [
        _report_lock(check, locks[check.key][0])
        if locks.get(check.key)
        else _read_outcome(project, check, outcomes[_identify_run(check)])
        for check in checks
    ]


def describe_check(check: NamedCheck, verdict: Verdict, message: str = "", fix: str = "") -> Drift:
    return Drift(check.name, verdict, message=message, fix=fix, target=check.target or None, is_check=True)


def _identify_run(check: NamedCheck) -> tuple[str, float, bool]:
    return check.approved_text, check.settings.timeout, check.settings.compare == "exit"


def _build_job(check: NamedCheck) -> "Job":
    job = presets.build_job(check.settings, is_judged_by_exit=check.settings.compare == "exit")
    return job._replace(name=check.key, variables=check.env, approved_as=check.approved_text)


def _report_lock(check: NamedCheck, lock: str) -> Unanswered:
    message = f"not run, because {lock} shows an apply that is running or was killed"
    row = describe_check(check, Verdict.CONCERNING, message, LOCK_FIX)
    return Unanswered(check, row._replace(was="no lock", now="locked"))


def find_number(output: str) -> str:
    """The first number in the output, without the commas between its thousands."""
    if match := re.search(_NUMBER, output):
        return match[0].replace(",", "")
    return ""


def _read_outcome(project: Project, check: NamedCheck, outcome: "Outcome | None") -> CheckResult:
    def give_up(verdict: Verdict, message: str, fix: str) -> Unanswered:
        return Unanswered(check, describe_check(check, verdict, message, fix))

    if outcome is None:
        return give_up(Verdict.SKIPPED, explain_refusal(project, check.approved_text), TRUST_FIX)
    if outcome.code is None:
        message = f"timed out after {check.settings.timeout:g} s"
        if check.source is CommandSource.LEDGER:
            return give_up(Verdict.INCONCLUSIVE, message, f"give {show_superseding(check.name)} a quicker --check")
        return give_up(Verdict.INCONCLUSIVE, message, "set a `timeout` in the config")
    try:
        outcome = presets.extract_relevant_output(check.settings, outcome)
    except ValueError as error:
        return give_up(Verdict.INCONCLUSIVE, str(error), f"make this work: {check.command}")
    return _record_answer(project, check, outcome)


def _hide_secrets(project: Project, check: NamedCheck, outcome: "Outcome") -> "Outcome":
    question = f"{check.name}\n{check.command}"
    stdout = hide_secret_answer(outcome.stdout, question, lambda id: project.history.resolve(id) is not None)
    return outcome._replace(stdout=stdout, stderr=hide_random_words(outcome.stderr, question))


def _record_answer(project: Project, check: NamedCheck, outcome: "Outcome") -> Answered | Failed:
    settings = check.settings
    scanned = outcome._replace(stdout=redact(outcome.stdout), stderr=redact(outcome.stderr))
    # A preset's output is our own summary, which has no bare value.
    redacted = scanned if settings.preset else _hide_secrets(project, check, scanned)
    output = _select_output(settings, redacted)
    with_secrets = output
    if redacted != outcome:
        with_secrets = _select_output(settings, outcome)
    if outcome.code:
        return _record_failure(check, redacted)
    number = ""
    if settings.reads_number:
        # The number may itself be a duration, and so be masked.
        number = find_number(_select_output(settings, scanned)) or find_number(scanned.stdout)
    digest = text.digest(output, outcome.overflow)
    baseline = check.label(Baseline("", "", outcome.code, digest, _make_excerpt(output), number))
    if _reads_stdout_only(settings):
        return Answered(check, baseline, outcome.stdout.strip())
    bare: tuple[str, ...] = ()
    if settings.compare == "output" and with_secrets != output:
        baseline = baseline._replace(secrets=_hash_slowly(with_secrets, salt=baseline.run))
        bare = (with_secrets, _select_output(settings, scanned))
    hides_times = settings.compare == "output" and not settings.exact and not settings.preset
    if hides_times:
        times = list_masked_times(f"{redacted.stdout}\n{redacted.stderr}", settings.mask)
        baseline = baseline._replace(times=tuple(times[:_MOST_TIMES]))
        if more := times[_MOST_TIMES:]:
            from sessionloop.repo.checks.times import find_span

            baseline = baseline._replace(more_times=text.digest("\n".join(more)), span=find_span(more))
    is_short = len(output) <= EXCERPT_LENGTH
    is_hidden = hides_times and is_short and is_mostly_masked(f"{outcome.stdout}\n{outcome.stderr}", settings.mask)
    bare_digests = tuple(text.digest(answer, outcome.overflow) for answer in bare)
    return Answered(check, baseline, with_secrets, is_hidden, bare_digests)


def _record_failure(check: NamedCheck, outcome: "Outcome") -> Failed:
    output = f"{outcome.stdout}\n{outcome.stderr}"
    masked = mask_output(output, check.settings.mask, times=not check.settings.exact)
    lines = [line.strip(" =-") for line in output.split("\n") if not re.search(_SAYS_NOTHING, line)]
    telling = [line for line in lines if re.search(_TELLS_OF_FAILURE, line)] or lines
    last = "\n".join(text.shorten(line, EXCERPT_LENGTH // 2) for line in telling[-_MOST_TELLING_LINES:])
    return Failed(check, outcome.code or 0, f"{outcome.code} {text.digest(masked, outcome.overflow)}", last)


def _reads_stdout_only(settings: Check) -> bool:
    return settings.expect is not None or settings.reads_number


def _select_output(settings: Check, outcome: "Outcome") -> str:
    output = outcome.stdout
    if not _reads_stdout_only(settings):
        output += f"\n{outcome.stderr}"
    if settings.preset:
        return output.strip()
    return mask_output(output, settings.mask, times=not settings.exact)


def _hash_slowly(output: str, salt: str) -> str:
    """This is committed. It is slow to try guesses against, and so short that many wrong ones fit."""
    import hashlib

    data, seasoning = (part.encode("utf-8", "replace") for part in (output, salt))
    return hashlib.pbkdf2_hmac("sha256", data, seasoning, _HASH_ROUNDS).hex()[:_HASH_DIGITS]


def _make_excerpt(output: str) -> str:
    """The output, or its two ends: tools put the subject first and the result last."""
    if len(output) <= EXCERPT_LENGTH:
        return output
    half = EXCERPT_LENGTH // 2
    return f"{output[:half]} … {output[-half:]}"
