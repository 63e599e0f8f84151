"""doctor: what is set up, what is wrong, and the fix."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from sessionloop import text
from sessionloop.errors import Failure
from sessionloop.flows import decisions, git_hook, setup, trust
from sessionloop.git import actions
from sessionloop.local import FOLDER
from sessionloop.project import Project
from sessionloop.records import handoff as handoffs
from sessionloop.records import journal


class Item(NamedTuple):
    topic: str
    state: Literal["ok", "note", "problem"]
    message: str
    fix: str = ""


def _config(project: Project) -> Iterator[Item]:
    yield Item("config", "ok", f"valid, with {text.count(len(project.config.checks), 'check')}")
    if project.local.committed:
        yield Item("config", "problem", f"{FOLDER} is in git, so it is not believed", f"run `git rm -r {FOLDER}`")


def _records(project: Project) -> Iterator[Item]:
    listing, found = decisions.every(project), handoffs.read(project)
    yield Item("ledger", "ok", f"{listing.ledger}, with {text.count(len(listing.decisions), 'decision')}")
    yield Item("journal", "ok", journal.locate(project))
    if found.problem:
        yield Item("handoff", "note", f"{found.path}: {found.problem}", "the next wrap archives it and writes ours")


def _hook(project: Project) -> Iterator[Item]:
    place = git_hook.site(project)
    if problem := git_hook.problem(project, place):
        yield Item(
            "pre-push", "problem", problem, place.advice if place.manager else "run `sessionloop install git`"
        )
    else:
        yield Item("pre-push", "ok", f"runs from {place.config or project.writer.name(place.hook)}")
    driver = actions.setting(project.repo, f"{setup.DRIVER}.driver")
    if driver == setup.driver() and setup.is_marked(project):
        yield Item("merge driver", "ok", "registered")
    else:
        yield Item("merge driver", "note", "not set up, so two people's wraps conflict", "run `sessionloop init`")


def _approvals(project: Project) -> Iterator[Item]:
    waiting = [text.shorten(one.command, 60) for one in trust.commands(project) if not one.approved]
    if waiting:
        yield Item("approvals", "problem", f"awaiting approval: {text.some(waiting, 5)}", "run `sessionloop trust`")
    else:
        yield Item("approvals", "ok", "no command is waiting")


_EXAMS: dict[str, Callable[[Project], Iterator[Item]]] = {
    "config": _config,
    "records": _records,
    "pre-push": _hook,
    "approvals": _approvals,
}


def examine(project: Project) -> tuple[Item, ...]:
    found: list[Item] = []
    for topic, exam in _EXAMS.items():
        try:
            found += exam(project)
        except Failure as failure:
            found.append(Item(topic, "problem", failure.cause, failure.fix))
    return text.unique(found, lambda item: item.message)
