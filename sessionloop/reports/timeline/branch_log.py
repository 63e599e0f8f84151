"""`log --branch`: what was recorded on one branch, whether or not it is checked out, merged or deleted."""

from collections.abc import Iterator

from sessionloop.base.core import text
from sessionloop.base.core.errors import BadInput
from sessionloop.records.pending.names import make_slug
from sessionloop.repo.project.line import describe_branch
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk
from sessionloop.reports.board.places import Place, list_places
from sessionloop.reports.timeline.entry import TimelineEntry
from sessionloop.reports.timeline.open_branches import drop_inherited
from sessionloop.reports.timeline.records import TimelineRecords, read_records, read_records_at
from sessionloop.reports.timeline.selection import list_entries
from sessionloop.reports.timeline.wrap_story import find_branch


def list_branch_entries(project: Project, typed: str, terms: tuple[str, ...]) -> list[TimelineEntry]:
    """`typed` may have a remote's name in front."""
    places = list_places(project)
    place = next((place for place in places if _is_named(place, typed)), Place(typed, {}))
    branch = place.branch or typed
    names = {*describe_branch(project, branch).names, make_slug(branch)}
    here = read_records(project)
    entries = [entry for entry in list_entries(project, here, terms) if entry.branch in names]
    for records in _list_own_records(project, place, here):
        entries += _select_own(project, place, records, terms, names)
    if not entries and place not in places:
        _require_known(typed, places, here)
    return list(text.unique(entries, _identify))


def _is_named(place: Place, typed: str) -> bool:
    return typed == place.branch or not {typed, f"refs/remotes/{typed}"}.isdisjoint(place.tips)


def _list_own_records(project: Project, place: Place, here: TimelineRecords) -> Iterator[TimelineRecords]:
    tips = dict(place.tips)
    if place.worktree:
        tips.pop(f"refs/heads/{place.branch}", None)
    if place.worktree == project.repo:
        yield here
    elif place.worktree:
        yield read_records(project.open_worktree(place.worktree))
    for tip in dict.fromkeys(tips.values()):
        yield read_records_at(project, tip)


def _select_own(
    project: Project, place: Place, records: TimelineRecords, terms: tuple[str, ...], names: set[str | None]
) -> list[TimelineEntry]:
    """A decision in the ledger names no branch. It is this one's if the branch did not get it from the trunk."""
    new = records.decisions
    if place.branch != find_trunk(project).name:
        new = drop_inherited(records.source, new)
    hashes = {decision.hash for decision in new}
    own = []
    for entry in list_entries(project, records, terms):
        if entry.branch in names:
            own.append(entry)
        elif entry.branch is None and entry.decision and entry.decision.hash in hashes:
            own.append(entry._replace(branch=place.branch))
    return own


def _identify(entry: TimelineEntry) -> tuple[str | None, ...]:
    """A decision has a number on one branch while it is still pending on another."""
    if entry.decision:
        return entry.kind, min(entry.decision.hashes)
    return entry.kind, entry.id, entry.time, entry.title


def _require_known(typed: str, places: list[Place], records: TimelineRecords) -> None:
    names = {*(place.branch for place in places), *(find_branch(wrap.text) for wrap in records.wraps)}
    if typed not in names:
        hint = text.suggest_nearest(typed, sorted(filter(None, names)))
        raise BadInput(f"there is no branch {typed}, and no entry names it", hint)
