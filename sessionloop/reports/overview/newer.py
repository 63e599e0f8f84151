"""A handoff that is later than this worktree's: on the upstream, or in work that was sent."""

from typing import NamedTuple

from sessionloop.base.core import clock
from sessionloop.base.core.advice import spell_command
from sessionloop.records.handoff.author import find_author
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import HandoffFile
from sessionloop.records.sent import register
from sessionloop.records.sent.parcel import Headline, describe_handoff
from sessionloop.records.sent.register import Waiting
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.project import Project


class NewerHandoff(NamedTuple):
    """It `replaces` the handoff here if its writer had that one. `parcel` is the id of any sent work."""

    headline: Headline
    author: str
    place: str
    command: str
    replaces: bool
    parcel: str = ""


def find_newer_handoff(
    project: Project, own: HandoffFile, snapshot: Snapshot, waiting: list[Waiting]
) -> NewerHandoff | None:
    """One that goes on from this handoff is later, whatever the clocks say."""
    here = describe_handoff(own.handoff)
    candidates = [
        _describe_sent(project, here, snapshot, one)
        for one in waiting
        if one.is_own or one.parcel.branch == snapshot.branch
    ]
    with project.best_effort():
        candidates += _read_upstream(project, own, snapshot)
    newer = [
        one
        for one in candidates
        if one.headline.time
        and one.headline != here
        and (one.replaces or clock.to_seconds(one.headline.time) >= clock.to_seconds(here.time))
    ]
    return max(newer, key=lambda one: clock.to_seconds(one.headline.time), default=None)


def _describe_sent(project: Project, here: Headline, snapshot: Snapshot, waiting: Waiting) -> NewerHandoff:
    parcel = waiting.parcel
    held = register.list_held(project, parcel.branch) if parcel.branch == snapshot.branch else []
    replaces = any(one.parcel.id in parcel.includes and one.parcel.headline.stop == here.stop for one in held)
    command = spell_command("sessionloop take", parcel.branch)
    return NewerHandoff(
        parcel.headline, parcel.author, f"in the work sent for {parcel.branch}", command, replaces, parcel.id
    )


def _read_upstream(project: Project, own: HandoffFile, snapshot: Snapshot) -> list[NewerHandoff]:
    upstream = snapshot.upstream
    tip = project.history.resolve(upstream.name) if upstream and upstream.behind else None
    if upstream is None or tip is None or snapshot.head is None:
        return []
    view = CommitView(project, tip, branch=snapshot.branch, fetch=False)
    theirs = read_handoff(view)
    fork = project.history.find_merge_base(snapshot.head, tip)
    at_fork = read_handoff(CommitView(project, fork, branch=snapshot.branch, fetch=False)).handoff if fork else None
    headline = describe_handoff(theirs.handoff)
    if at_fork and describe_handoff(at_fork) == headline:
        return []
    replaces = at_fork is not None and describe_handoff(at_fork) == describe_handoff(own.handoff)
    is_dirty = any(not change.is_untracked for change in snapshot.changes)
    command = " ".join(["git pull", *["--rebase"] * bool(upstream.ahead), *["--autostash"] * is_dirty])
    if own.pending is None and any(change.path == own.path for change in snapshot.changes):
        command = "sessionloop wrap --commit && git pull --rebase --autostash"
    return [NewerHandoff(headline, find_author(view, theirs), f"on {upstream.name}", command, replaces)]
