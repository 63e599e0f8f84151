"""Giving pending decisions their places and numbers in the ledger."""

from typing import NamedTuple

from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.decide import list_taken_elsewhere, render_reference, write_addition
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.pending_decisions import RecordedDecisions, parse_decision
from sessionloop.records.ledger.protocol import Ledger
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
    numbered = []
    for decision in pending:
        if recorded.find(decision):
            continue
        id = _add_to_ledger(project, ledger, decision, taken)
        recorded.add(decision)
        numbered.append(Numbered(decision.name, id, decision.title))
        # A dry run leaves the ledger as it is, and must still count on.
        taken.append(decision._replace(id=id))
        ledger = discovery.read_ledger(project, ledger.path)
    warn_of_rivals(project)
    return tuple(numbered)


def warn_of_rivals(project: Project) -> None:
    """Each branch saw only its own successor of a decision. Here they meet."""
    for rivalry in list_rivalries(read_decisions(project).names):
        project.warn(rivalry.message)


def _add_to_ledger(project: Project, ledger: Ledger, decision: Decision, taken: list[Decision]) -> str | None:
    addition = ledger.plan_addition(_name_superseded_by_id(ledger, decision), taken)
    write_addition(project, addition)
    return addition.id


def _name_superseded_by_id(ledger: Ledger, decision: Decision) -> Decision:
    """If any of them is not in the ledger, the names stay as they were written."""
    if not decision.supersedes:
        return decision
    index = DecisionIndex(ledger.decisions)
    if not index.knows_all_superseded(decision):
        return decision
    references = [render_reference(index, old, ledger.destination) for old in index.list_superseded(decision)]
    return decision._replace(supersedes=tuple(references))
