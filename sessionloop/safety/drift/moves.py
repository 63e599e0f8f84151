"""When a baseline changes. A stop records a first good answer; only an accept or a deploy replaces it."""

from datetime import timedelta

from sessionloop.base.core import clock
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.safety.drift.baselines import describe_baseline, has_grown, judge_result
from sessionloop.safety.drift.checks import Answered, CheckResult, Failed
from sessionloop.safety.drift.verdict import Verdict

_NOTHING = "none"


def move_at_stop(result: CheckResult, old: Baseline | None) -> Baseline | None:
    """What a stop leaves as the baseline. Whatever it changes makes the check no easier to pass."""
    if not isinstance(result, Answered) or not is_good(result):
        return old
    if not result.check.is_observation:
        return _forget_failure(result, old)
    if old is None or not old.is_recorded:
        return result.baseline._replace(time=clock.stamp())
    if not old.has_answer or has_grown(result, old):
        return _replace(result.baseline, old)
    lacks_times = (result.baseline.times and not old.times) or (result.baseline.more_times and not old.more_times)
    is_outdated = not old.time or old.digest in result.bare_digests or lacks_times
    if is_outdated and judge_result(result, old).verdict is not Verdict.CONCERNING:
        # It is from an earlier release or another tool. A number stays, so that small steps cannot add up.
        return _replace(old._replace(failure="") if old.number else result.baseline, old)
    if old.excerpt and not old.number:
        # It may have been recorded before it was known for a secret.
        old = old._replace(excerpt=describe_baseline(old))
    return _forget_failure(result, old)


def move_after_deploy(result: CheckResult, old: Baseline | None) -> Baseline | None:
    """The deploy made the change. But no deploy is meant to take a number past the bounds that were set for it."""
    if not isinstance(result, Answered) or not result.check.is_observation or not is_good(result):
        return old
    settings = result.check.settings
    is_bounded = settings.grows or bool(settings.tolerance)
    if is_bounded and judge_result(result, old).verdict is Verdict.CONCERNING:
        return old
    return move_on_purpose(result, old)


def move_on_purpose(result: Answered | Failed, old: Baseline | None) -> Baseline | None:
    """A failure that is accepted stands beside the last good answer, which still counts once the check works."""
    if isinstance(result, Failed):
        if old and old.failure == result.mark:
            return old
        return _replace(result.check.label(old or Baseline("", ""))._replace(failure=result.mark), old)
    if not result.check.is_observation:
        return _forget_failure(result, old)
    if old and old.number == result.baseline.number and judge_result(result, old).verdict is Verdict.MATCHED:
        return old
    return _replace(result.baseline, old)


def is_good(result: Answered) -> bool:
    """Whether it meets all that the config states."""
    return judge_result(result, result.baseline).verdict is Verdict.MATCHED


def _forget_failure(result: Answered, old: Baseline | None) -> Baseline | None:
    if old and old.failure:
        return _replace(result.check.label(old)._replace(failure=""), old)
    return old


def _replace(new: Baseline, old: Baseline | None) -> Baseline:
    """Its time is after the old one's, whatever the clocks say."""
    time = clock.now()
    if old and (earlier := clock.parse(old.time)) and earlier >= time:
        time = earlier + timedelta(milliseconds=1)
    return new._replace(time=time.isoformat(), replaced=(old and old.digest) or _NOTHING)
