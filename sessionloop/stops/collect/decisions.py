"""Giving pending decisions their places and numbers in the ledger."""

from typing import NamedTuple

from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.decide import list_taken_elsewhere, render_reference, write_addition
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.pending_decisions import RecordedDecisions, parse_decision
from sessionloop.records.ledger.query import read_decisions
from sessionloop.records.ledger.references import DecisionIndex
from sessionloop.records.ledger.upkeep import list_rivalries
from sessionloop.records.pending import folder
from sessionloop.records.pending.names import PendingName
from sessionloop.repo.project.project import Project


class Numbered(NamedTuple):
    """`name` is the `@hash` that it had. `id` is None in a style without ids."""

    name: str
    id: str | None
    title: str


def number_decisions(project: Project, names: list[PendingName]) -> tuple[Numbered, ...]:
    """Those that the ledger has already are passed over."""
    parsed = (parse_decision(name, folder.read_file(project, name)) for name in names)
    pending = [decision for decision in parsed if decision]
    if not pending:
        return ()
    ledger = discovery.read_ledger(project)
    recorded = RecordedDecisions(ledger.decisions)
    # If another branch has collected the same decisions, they get the same numbers here.
    hashes = {decision.hash for decision in pending}
    taken = [other for other in list_taken_elsewhere(project, ledger.path) if other.hash not in hashes]
    new = []
    for decision in pending:
        if not recorded.find(decision):
            recorded.add(decision)
            new.append(decision)
    if not new:
        return ()
    additions = ledger.plan_additions(new, taken)
    if any(decision.supersedes for decision in new):
        # One may supersede another of them, whose id is known only now.
        placed = [
            one._replace(id=at.id, path=at.path, is_pending=False) for one, at in zip(new, additions, strict=True)
        ]
        index = DecisionIndex([*ledger.decisions, *placed])
        additions = ledger.plan_additions([_name_superseded_by_id(index, one, ledger.path) for one in new], taken)
    for addition in additions:
        write_addition(project, addition)
    return tuple(Numbered(one.name, at.id, one.title) for one, at in zip(new, additions, strict=True))


def warn_of_rivals(project: Project) -> None:
    """Each branch saw only its own successor of a decision. Here they meet."""
    for rivalry in list_rivalries(read_decisions(project).names):
        project.warn(rivalry.message)


def _name_superseded_by_id(index: DecisionIndex, decision: Decision, ledger: str) -> Decision:
    """If any of them is not in the ledger, the names stay as they were written."""
    if not decision.supersedes or not index.knows_all_superseded(decision):
        return decision
    references = [render_reference(index, old, ledger) for old in index.list_superseded(decision)]
    return decision._replace(supersedes=tuple(references))
