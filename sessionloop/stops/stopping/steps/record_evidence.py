"""The evidence that a wrap records: what its requirements came to, and the test runs in its transcript."""

from collections.abc import Sequence

from sessionloop.base.core import text
from sessionloop.base.shell.runners import judge_runners
from sessionloop.records.handoff.model import Proof, Result
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.checks.masks import mask_output
from sessionloop.safety.drift.baselines import judge_result
from sessionloop.safety.drift.checks import Answered, CheckResult, Failed
from sessionloop.safety.drift.moves import is_good
from sessionloop.safety.drift.verdict import Verdict
from sessionloop.stops.stopping.steps.record_checks import CheckRun

_LONGEST_OUTPUT = 240


def record_evidence(
    old: Sequence[Proof], run: CheckRun, code: Proof, baselines: dict[str, Baseline], reported: dict[str, Result]
) -> tuple[Proof, ...]:
    """`code` is what the checks ran on. `reported` are the transcript's results, by runner.

    A requirement that did not run keeps its earlier result. A transcript's counts for one wrap, and gives way to a
    run of our own.
    """
    ran = [result for result in run.results if result.check.is_requirement and _has_verdict(result)]
    results = [_describe_result(result, baselines.get(result.check.key)) for result in ran]
    rerun = {runner for result in ran for runner, _, _ in judge_runners(result.check.command, 0)}
    new = code._replace(results=(*results, *(result for runner, result in reported.items() if runner not in rerun)))
    waiting = run.requirements - {result.name for result in results}
    proofs = []
    for proof in old:
        kept = tuple(result for result in proof.results if result.name in waiting and not result.transcript)
        proofs.append(proof._replace(results=kept))
    evidence = tuple(proof for proof in (new, *proofs) if proof.results)
    # The same results on the same code are no news, whatever was committed or printed this time.
    return tuple(old) if _list_outcomes(evidence) == _list_outcomes(old) else evidence


def _has_verdict(result: CheckResult) -> bool:
    return isinstance(result, Failed) or (
        isinstance(result, Answered) and (is_good(result) or judge_result(result, None).has_failed)
    )


def _describe_result(result: CheckResult, baseline: Baseline | None) -> Result:
    row = judge_result(result, baseline)
    if not row.has_failed:
        return Result(result.check.key, passed=True)
    output = text.shorten(mask_output(row.now or "").replace("\n", " | "), _LONGEST_OUTPUT)
    return Result(result.check.key, False, output, accepted=row.verdict is Verdict.EXPECTED)


def _list_outcomes(evidence: Sequence[Proof]) -> set[tuple[str, Result]]:
    return {(proof.code, result._replace(output="")) for proof in evidence for result in proof.results}
