"""What waits in the inbox for the line that is checked out, and what it will make of the handoff."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.records import inbox
from sessionloop.records.handoff.model import Handoff, Status
from sessionloop.records.inbox import Item
from sessionloop.records.notes.combine import apply_to_draft, is_other_task, list_all_text
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.repo.git import refs
from sessionloop.repo.project.line import Line, LineMark, find_branching, find_line, find_owner, has_worktree
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, list_branch_tips
from sessionloop.stops.upgrade import move_old_notes_in


class Waiting(NamedTuple):
    """`drafts` wait for the next wrap. Those `saved` during a git operation are newer, and wait for any stop.

    `due` are the follow-ups of wraps that reached the handoff. `names` are all the items that a wrap takes in.
    """

    drafts: tuple[Item, ...] = ()
    saved: tuple[Item, ...] = ()
    due: tuple[Item, ...] = ()
    text: tuple[str, ...] = ()
    typed: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    @property
    def operation(self) -> str:
        return next((item.operation for item in self.saved if item.operation), "")

    def join_all(self, request: StopRequest) -> StopRequest:
        """What a wrap's request means after those that wait."""
        return join_requests((*self.drafts, *self.saved), request)


def read_waiting(project: Project, handoff: Handoff) -> Waiting:
    """`handoff` is the one on disk, which tells how far an interrupted wrap got."""
    move_old_notes_in(project)
    items = inbox.read(project)
    if not items:
        return Waiting()
    line = find_line(project)
    due = [item for item in items if _is_due(item, handoff) and _belongs(project, line, item)]
    used = {name for item in due if item.owed for name in (item.name, *item.owed.used)}
    items = [item for item in items if item.name not in used]
    own = [item for item in items if _belongs(project, line, item)]
    orphans = _select_orphans(project, line, [item for item in items if item not in own])
    requests = [item for item in own if item.request]
    first_saved = next((number for number, item in enumerate(requests) if item.operation), len(requests))
    # A wrap speaks for the drafts too.
    if any(item.is_wrap for item in requests):
        first_saved = 0
    return Waiting(
        drafts=tuple(requests[:first_saved]),
        saved=tuple(requests[first_saved:]),
        due=tuple(due),
        text=text.merge_unique(*(item.text for item in own), *map(_list_orphaned_text, orphans)),
        typed=tuple(dict.fromkeys(lines for item in (*own, *orphans) for lines in item.typed)),
        names=tuple(item.name for item in (*own, *orphans)),
    )


def join_requests(items: Sequence[Item], last: StopRequest | None = None) -> StopRequest:
    requests = [request for request in (*(item.request for item in items), last) if request]
    return reduce(apply_to_draft, requests) if requests else StopRequest(Notes())


def preview_handoff(before: Handoff, saved: Sequence[Item]) -> Handoff:
    """The handoff as it would be with the stops that were made during a git operation. It is only for showing."""
    if not saved:
        return before
    # Every catch-up imports this module, and few get this far.
    from sessionloop.records.handoff.status import classify
    from sessionloop.records.handoff.steps import tick_off
    from sessionloop.records.handoff.update import apply_notes
    from sessionloop.records.tracks.parking import fold_main_track

    request = fold_main_track(join_requests(saved), before.task)
    is_switch = is_other_task(before.task, request.notes.task)
    after = apply_notes(tick_off(before, request.ticked), request, switch=is_switch, finishing=request.complete)
    if before.state is None:
        return after
    state = classify(after, request, before, before.state.evidence, has_new_notes=is_switch).apply_to(before.state)
    if emergencies := [item.emergency for item in saved if item.emergency]:
        state = state._replace(status=Status.EMERGENCY, reason=emergencies[-1])
    elif state.status is Status.COMPLETE:
        state = state._replace(status=Status.INCOMPLETE, reason="saved in the middle of work")
    return after.with_state(state)


def _is_due(item: Item, handoff: Handoff) -> bool:
    if item.owed is None:
        return False
    return item.owed.are_due or (handoff.state is not None and handoff.state.wrap == item.owed.id)


def _belongs(project: Project, line: Line, item: Item) -> bool:
    """Someone whose wrap was refused may make a branch for the work first, and wrap there."""
    mark = item.line or LineMark()
    if line.owns(mark):
        return True
    if mark.branch and not item.request:
        return False
    branching = find_branching(project, line, mark)
    if branching is None or branching.left_commit != line.log.first_commit:
        return False
    if line.log.started_from not in ("HEAD", branching.source):
        return False
    return branching.position == item.position or (not mark.branch and branching.position > item.position)


def _select_orphans(project: Project, line: Line, items: Iterable[Item]) -> list[Item]:
    """What waited on a line that is gone goes to the trunk's journal, and to no handoff."""
    if find_trunk(project).name not in ("", line.branch):
        return []
    on_remotes = {name for remote, name in map(refs.split_branch_ref, list_branch_tips(project)) if remote}

    def has_ended(mark: LineMark) -> bool:
        if mark.branch is None:
            return mark.worktree == line.worktree or not has_worktree(project.repo, mark.worktree)
        return mark.branch not in on_remotes and find_owner(project, mark) is None

    return [item for item in items if has_ended(item.line or LineMark())]


def _list_orphaned_text(item: Item) -> list[str]:
    place = (item.line and item.line.branch) or "a detached HEAD"
    notes = [*item.text, *(list_all_text(item.request) if item.request else ())]
    if item.owed and item.owed.are_due:
        notes.append(item.owed.entry)
    return [f"Left on {place}: {note}" for note in notes if note]
