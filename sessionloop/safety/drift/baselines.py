"""Judging a check's result: against what is stated of it, and against its baseline."""

from sessionloop.base.core import text
from sessionloop.base.secrets.scan import redact
from sessionloop.records.ledger.decision import show_superseding
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.checks.masks import mask_output
from sessionloop.repo.checks.named import NamedCheck
from sessionloop.repo.checks.secret_answers import hide_secret_answer
from sessionloop.repo.project.check_config import CommandSource
from sessionloop.repo.project.config import Config
from sessionloop.safety.drift.checks import Answered, CheckResult, Failed, Unanswered, describe_check, find_number
from sessionloop.safety.drift.verdict import Drift, Verdict, advise_accepting, show_accepting

_LONGEST_REASON = 200


def judge_result(result: CheckResult, old: Baseline | None, *, was_failing: bool = False) -> Drift:
    """`was_failing` says that the check failed at the last stop."""
    if isinstance(result, Unanswered):
        return result.drift
    if isinstance(result, Failed):
        return _judge_failure(result, old)._replace(has_failed=True)
    row = _judge_stated(result)
    row = row._replace(has_failed=row.verdict is Verdict.CONCERNING)
    has_recovered = was_failing or bool(old and old.failure)
    if row.verdict is Verdict.MATCHED and result.check.is_observation:
        if old and old.has_answer:
            row = _compare_answers(result, old)
        elif not has_recovered:
            fix = f"record one with {show_accepting(result.check.short_name, result.check.target)}"
            row = _describe(result, Verdict.INCONCLUSIVE, None, "has no baseline yet", fix)
    if row.verdict is Verdict.MATCHED and has_recovered:
        return row._replace(verdict=Verdict.EXPECTED, message="passes again")
    return row


def doubt_unfetched(config: Config, result: CheckResult, row: Drift) -> Drift:
    """For a run that has not fetched the shared log, which may have a newer baseline. `git pull` leaves it out."""
    has_changed = isinstance(result, Answered) and row.verdict is Verdict.CONCERNING and not row.has_failed
    if not (config.share_deploys and row.target and has_changed):
        return row
    message = f"{row.summary}; a deploy from another clone may have moved its baseline"
    fix = f"first run `sessionloop drift --fetch`; {row.fix}"
    return row._replace(verdict=Verdict.INCONCLUSIVE, message=message, fix=fix)


def describe_baseline(baseline: Baseline) -> str:
    """A recorded answer in words. It may have been recorded before it was known for a secret."""
    question = f"{baseline.name}\n{baseline.run}"
    return baseline.number or hide_secret_answer(baseline.excerpt, question, lambda id: True) or "exit 0"


def describe_failure(result: Failed) -> str:
    return f"exit {result.exit}: {result.telling}".removesuffix(": ")


def has_grown(result: Answered, old: Baseline) -> bool:
    was, now = _read_number(old), result.baseline.number
    return result.check.settings.grows and bool(was and now) and float(now) > float(was)


def _judge_failure(result: Failed, old: Baseline | None) -> Drift:
    check = result.check
    verdict, message, fix = Verdict.CONCERNING, "fails", "mend it"
    if check.source is CommandSource.LEDGER:
        message = f'the decision "{redact(check.decision)}" no longer holds'
        if check.reason:
            message += f'; its reason: "{text.shorten(redact(check.reason), _LONGEST_REASON)}"'
        fix = f"mend it, or supersede the decision with {show_superseding(check.name)}"
    elif check.is_terraform:
        message, fix = "changed outside Terraform", "review `apply -refresh-only`"
    elif old and old.failure == result.mark:
        verdict, message, fix = (
            Verdict.EXPECTED,
            f"fails with exit {result.exit}, which was accepted; the journal says why",
            "",
        )
    elif check.can_be_accepted:
        fix = f"mend it; to let just this failure pass, {show_accepting(check.short_name, check.target)}"
    return describe_check(check, verdict, message, fix)._replace(now=describe_failure(result))


def _judge_stated(result: Answered) -> Drift:
    """By what the config says that the answer must be."""
    settings = result.check.settings
    number = result.baseline.number
    if settings.reads_number and not number and settings.expect is None:
        return _describe(result, Verdict.INCONCLUSIVE, None, "printed no number", "mend the command")
    if settings.expect is not None:
        expected = settings.expect.strip()
        is_met = expected in (result.output, redact(result.output))
        if is_met or (number and _is_within(expected, number, settings.tolerance)):
            return _describe(result, Verdict.MATCHED, expected)
        fix = "mend it, or change `expect` in the config"
        return _describe(result, Verdict.CONCERNING, expected, "is not what the config expects", fix)
    if settings.min is not None and float(number) < settings.min:
        return _describe_limit(result, f"below its min of {settings.min:.15g}")
    if settings.max is not None and float(number) > settings.max:
        return _describe_limit(result, f"above its max of {settings.max:.15g}")
    return _describe(result, Verdict.MATCHED, None)


def _describe_limit(result: Answered, place: str) -> Drift:
    return _describe(result, Verdict.CONCERNING, None, f"is {place}", "mend it, or change the limit in the config")


def _compare_answers(result: Answered, old: Baseline) -> Drift:
    new = result.baseline
    settings = result.check.settings
    was = describe_baseline(old)
    if has_grown(result, old):
        return _describe(result, Verdict.EXPECTED, was, f"grew from {was} to {new.number}")
    if settings.reads_number:
        is_same = _is_within(_read_number(old), new.number, settings.tolerance)
    elif old.exit is None:
        # Another tool recorded the output whole.
        is_same = mask_output(old.excerpt) == result.output
    else:
        is_same = old.digest in (new.digest, *result.bare_digests)
    if not is_same:
        is_hidden = was == describe_baseline(new)
        return _describe_change(result, was, "the output differs beyond the recorded excerpt" if is_hidden else "")
    if old.secrets not in ("", new.secrets) and not settings.reads_number:
        return _describe_change(result, was, "a secret in the output has changed")
    return _compare_times(result, old)


def _compare_times(result: Answered, old: Baseline) -> Drift:
    """The outputs are the same but for their masked times."""
    was = describe_baseline(old)
    new = result.baseline
    if (old.times, old.more_times) == (new.times, new.more_times) or len(old.times) != len(new.times):
        return _describe(result, Verdict.MATCHED, was)
    from sessionloop.repo.checks.times import has_changed_tenfold, has_changed_twofold, is_other_moment

    pairs = list(zip(old.times, new.times, strict=True))
    for before, now in (*pairs, *zip(old.span, new.span, strict=False)):
        if is_other_moment(before, now):
            return _describe_change(result, before, "a time in the output has changed")._replace(now=now)
    for before, now in pairs:
        if has_changed_tenfold(before, now):
            return _describe(result, Verdict.EXPECTED, before, f"was {before}, now {now}")._replace(now=now)
    if old.more_times != new.more_times:
        message = f"the same but for times, of which only the first {len(pairs)} were compared one by one"
        return _describe(result, Verdict.EXPECTED, was, message)
    if ignored := [f"{before} is now {now}" for before, now in pairs if has_changed_twofold(before, now)]:
        return _describe(
            result, Verdict.MATCHED, was, f"the same but for ignored times: {text.join_first(ignored)}"
        )
    return _describe(result, Verdict.MATCHED, was)


def _describe_change(result: Answered, was: str, message: str) -> Drift:
    return _describe(result, Verdict.CONCERNING, was, message, _advise_accept(result.check))


def _describe(result: Answered, verdict: Verdict, was: str | None, message: str = "", fix: str = "") -> Drift:
    row = describe_check(result.check, verdict, message, fix)
    return row._replace(was=was and redact(was), now=describe_baseline(result.baseline))


def _advise_accept(check: NamedCheck) -> str:
    return advise_accepting(check.short_name, check.target)


def _read_number(baseline: Baseline) -> str:
    return find_number(baseline.number or baseline.excerpt)


def _is_within(was: str, now: str, tolerance: str) -> bool:
    """`tolerance` is an amount, or a share of the old number such as 5%."""
    try:
        room = float(tolerance.rstrip("% ") or 0)
        if "%" in tolerance:
            room *= abs(float(was)) / 100
        # The factor forgives the rounding of floats at the very edge.
        return abs(float(now) - float(was)) <= room * (1 + 1e-9)
    except ValueError:
        return False
