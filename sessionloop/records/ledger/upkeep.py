"""Decisions that are still active, and that somebody should look at: rivals, and those whose files are gone."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.secrets.scan import redact
from sessionloop.records.ledger.decision import Decision, show_superseding
from sessionloop.records.ledger.query import select_touched
from sessionloop.records.ledger.references import DecisionIndex
from sessionloop.repo.git import status
from sessionloop.repo.project.project import Project

# The time of a deletion that is later than every decision.
NOW = float("inf")


class Rivalry(NamedTuple):
    """Several active decisions supersede `old`, as when two branches each changed their mind."""

    old: Decision
    rivals: list[Decision]
    message: str


def list_rivalries(index: DecisionIndex) -> list[Rivalry]:
    # Entries are told apart by identity, since two may be equal in every field.
    successors: dict[int, dict[int, Decision]] = {}
    for decision in index.decisions:
        for old in index.list_superseded(decision) if decision.is_active else ():
            successors.setdefault(id(old), {})[id(decision)] = decision
    rivalries = []
    for old in index.decisions:
        rivals = list(successors.get(id(old), {}).values())
        if len(rivals) > 1:
            names = [index.choose_name(rival) for rival in rivals]
            both = " and ".join(map(describe_entry, names, rivals))
            fix = f"settle it with {show_superseding(*names)}"
            rivalries.append(Rivalry(old, rivals, f"{both} are rivals: each supersedes {old.name}; {fix}"))
    return rivalries


def select_orphans(
    decisions: Sequence[Decision], deleted: Mapping[str, float], list_files: Callable[[], list[str]]
) -> list[Decision]:
    """Those whose scope has lost its last file. `deleted` has the time at which each path went.

    A scope that was already empty on the decision's day is meant so: its files are yet to come, or must stay away.
    """
    bereft: list[Decision] = []
    for decision in select_touched([one for one in decisions if one.affects], list(deleted)):
        made = clock.to_seconds(decision.date)
        bereft += select_touched([decision], [path for path, time in deleted.items() if time >= made])
    governing = select_touched(bereft, list_files()) if bereft else ()
    return [decision for decision in bereft if decision not in governing]


def warn_of_orphans(project: Project, touched: Sequence[Decision], changed: Sequence[str]) -> None:
    """For the decisions that some `changed` files touch. Mostly each of those files is still there."""

    def list_files() -> list[str]:
        return [path for path in {*status.list_tracked(project.repo, []), *changed} if path not in deleted]

    deleted = {path: math.inf for path in changed if touched and not project.exists(path)}
    with project.best_effort():
        for decision in select_orphans(touched, deleted, list_files):
            project.warn("; ".join(describe_orphan(decision.name, decision)))


def describe_orphan(name: str, decision: Decision) -> tuple[str, str]:
    """What is wrong, and the fix."""
    scope = redact(text.join_first(decision.affects))
    options = "--affects and --check" if decision.check else "--affects"
    fix = f"supersede it with {show_superseding(name)}, and give the new {options} if the files have moved"
    return f"{describe_entry(name, decision)} governs {scope}, which no longer matches any file", fix


def describe_entry(name: str, decision: Decision) -> str:
    # Half a secret would no longer be known for one.
    return f'{name} "{text.shorten(redact(decision.title), 80)}"'
