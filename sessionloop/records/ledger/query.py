"""Reading the ledger: all decisions, or those that govern some files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import globs
from sessionloop.base.formats.search import has_all_terms, split_terms
from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.cached import read_content
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.protocol import LedgerContent
from sessionloop.records.ledger.references import DecisionIndex, mark_superseded
from sessionloop.repo.project.project import Project

_MOST_WARNINGS = 3


class DecisionListing(NamedTuple):
    """`ledger` is the ledger's path. `names` covers all of it, even where `decisions` is a selection.

    Only `list_decisions` works out `heading` and `unexplained`.
    """

    ledger: str
    decisions: list[Decision]
    names: DecisionIndex
    questions: tuple[str, ...] = ()
    heading: str = ""
    unexplained: tuple[str, ...] = ()


def list_decisions(project: Project, path: str | None, search: str) -> DecisionListing:
    """The decisions that hold every word of `search`, and that govern `path` if the user typed one."""
    from sessionloop.records.ledger.unexplained import report_unexplained

    ledger = read_content(project)
    listing = _list_entries(project, ledger)
    decisions = listing.decisions
    if path is not None:
        decisions = list(select_touched(decisions, [locate_in_repo(project, path)]))
    if terms := split_terms(search):
        decisions = [decision for decision in decisions if has_all_terms(decision.text, terms)]
    return listing._replace(
        decisions=decisions, heading=ledger.heading, unexplained=report_unexplained(project, ledger)
    )


def read_decisions(project: Project) -> DecisionListing:
    return _list_entries(project, read_content(project))


def _list_entries(project: Project, ledger: LedgerContent) -> DecisionListing:
    decisions = _hand_scopes_down(mark_superseded(add_pending(project, ledger.decisions)))
    index = DecisionIndex(decisions)
    for warning in index.describe_duplicates()[:_MOST_WARNINGS]:
        project.warn(warning)
    return DecisionListing(ledger.path, decisions, index, ledger.questions)


def _hand_scopes_down(decisions: list[Decision]) -> list[Decision]:
    heirs = [decision for decision in decisions if decision.supersedes and not decision.affects]
    if not heirs:
        return decisions
    index = DecisionIndex(decisions)
    # Entries are told apart by identity, since two may be equal in every field.
    scopes: dict[int, tuple[str, ...]] = {}
    for heir in heirs:
        scopes[id(heir)] = text.merge_unique(
            *(scopes.get(id(old), old.affects) for old in index.list_superseded(heir))
        )
    return [one._replace(inherited=scopes[id(one)]) if id(one) in scopes else one for one in decisions]


def add_pending(project: Project, numbered: list[Decision]) -> list[Decision]:
    if not discovery.list_pending_files(project):
        return numbered
    from sessionloop.records.ledger.pending_decisions import list_pending_decisions

    return numbered + list_pending_decisions(project, numbered)


def select_touched(decisions: Sequence[Decision], paths: Sequence[str]) -> tuple[Decision, ...]:
    """The active decisions whose blast radius holds one of the paths."""
    active = [decision for decision in decisions if decision.scope and decision.is_active]
    # Many decisions share a radius, so each radius is tried only once.
    radii = {decision.scope for decision in active}
    touched = {radius for radius in radii if _is_touched(radius, paths)}
    return tuple(decision for decision in active if decision.scope in touched)


def select_enforced(decisions: Sequence[Decision], changed: Sequence[str]) -> list[Decision]:
    """Those whose check is due, since a file in their scope has changed. No scope means every file."""
    checked = [decision for decision in decisions if decision.check and decision.is_active]
    touched = select_touched(checked, changed)
    return [decision for decision in checked if decision in touched or (changed and not decision.affects)]


def find_governing(project: Project, paths: Sequence[str]) -> tuple[Decision, ...]:
    """The decisions that govern the paths. They are only a reminder, so an unreadable ledger is just a warning."""
    with project.best_effort():
        if paths and discovery.may_govern(project, list(paths)):
            return select_touched(read_decisions(project).decisions, paths)
    return ()


def _is_touched(radius: tuple[str, ...], paths: Sequence[str]) -> bool:
    return any(globs.matches(path, radius) for path in paths)


def locate_in_repo(project: Project, typed: str) -> str:
    """A typed path, relative to the root. A folder ends in a slash, so that `billing/**` holds `billing`."""
    absolute = project.locate_typed(typed)
    # Links are followed in the folders only. A file that is a link is governed under its own name.
    absolute = Path(os.path.realpath(absolute.parent), absolute.name)
    if not absolute.is_relative_to(project.root):
        raise BadInput(f"{typed} is outside the repo", "name a file in it")
    relative = absolute.relative_to(project.root).as_posix()
    if project.is_folder(relative):
        return f"{relative}/"
    return relative
