"""What a handoff showed to be true, and whether that is still of this code."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import globs
from sessionloop.records.handoff.model import Handoff, Proof, Result, list_baselines
from sessionloop.records.handoff.tested_code import list_changes_since
from sessionloop.records.ledger.decision import Decision
from sessionloop.repo.git import quoting
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.checks import collect_checks
from sessionloop.safety.drift.verdict import Drift, Verdict


class EvidenceState(StrEnum):
    FAILING = "failing"
    STALE = "stale"
    REPORTED = "reported"
    FRESH = "fresh"


class Evidence(NamedTuple):
    """The fields are keys in the JSON. `changed` are the files since the run, as far as this clone can tell.

    It was `rerun` if this very command has run it too.
    """

    name: str
    state: EvidenceState
    changed: tuple[str, ...] = ()
    output: str = ""
    accepted: bool = False
    rerun: bool = False


def judge_evidence(
    project: Project, handoff: Handoff, snapshot: Snapshot, decisions: list[Decision], drift: Sequence[Drift] = ()
) -> tuple[Evidence, ...]:
    """A check that has since been removed or superseded has nothing more to say."""
    if handoff.state is None or not handoff.state.evidence:
        return ()
    baselines = list_baselines(handoff)
    names = {check.key for check in collect_checks(project, baselines, decisions)}
    scopes = {decision.name: decision.affects for decision in decisions}
    # A record's id gains its prefix once its folder has a second series.
    numbers = [(one.spellings[0], one.name) for one in decisions if one.check and one.name in names]
    renamed = {
        old: new for old, new in numbers if old not in names and sum(old == other for other, _ in numbers) == 1
    }
    rows = {name_check(row): row for row in drift if row.is_check}

    evidence = []
    for proof in handoff.state.evidence:
        changes = None
        # A partial clone may lack the trees.
        with suppress(Failure):
            changes = list_changes_since(project, proof, snapshot)
        for result in (one._replace(name=renamed.get(one.name, one.name)) for one in proof.results):
            if result.transcript:
                evidence.append(_judge_result(proof, result, changes))
            elif result.name in names:
                is_accepted = result.name in baselines and bool(baselines[result.name].failure)
                recorded = _judge_result(proof, result, _select_in_scope(changes, scopes.get(result.name, ())))
                recorded = recorded._replace(accepted=not result.passed and (result.accepted or is_accepted))
                evidence.append(_add_rerun(recorded, rows.get(result.name)))
    return tuple(sorted(evidence, key=lambda one: list(EvidenceState).index(one.state)))


def name_check(row: Drift) -> str:
    return f"{row.name}@{row.target}" if row.target else row.name


def _select_in_scope(changes: list[str] | None, scope: tuple[str, ...]) -> list[str] | None:
    if changes and scope:
        return [path for path in changes if globs.matches(quoting.unquote(path), scope)]
    return changes


def _judge_result(proof: Proof, result: Result, changes: list[str] | None) -> Evidence:
    changed = tuple(sorted({*map(quoting.quote, result.edits), *(changes or ())}))
    if not result.passed:
        return Evidence(result.name, EvidenceState.FAILING, changed, result.output)
    if changed or changes is None:
        return Evidence(result.name, EvidenceState.STALE, changed)
    if result.transcript or not proof.code:
        return Evidence(result.name, EvidenceState.REPORTED)
    return Evidence(result.name, EvidenceState.FRESH)


def _add_rerun(recorded: Evidence, row: Drift | None) -> Evidence:
    """Where a run just now contradicts the record, it counts."""
    if row is None or row.verdict in (Verdict.SKIPPED, Verdict.INCONCLUSIVE):
        return recorded
    if row.has_failed:
        is_accepted = row.verdict is Verdict.EXPECTED
        return recorded._replace(
            state=EvidenceState.FAILING, output=row.now or "", accepted=is_accepted, rerun=True
        )
    if recorded.state is EvidenceState.FAILING:
        return Evidence(recorded.name, EvidenceState.FRESH, rerun=True)
    return recorded._replace(rerun=True)
