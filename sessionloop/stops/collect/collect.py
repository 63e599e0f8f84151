"""collect: fold the landed pending files into the root files, and delete them."""

from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure, Refusal
from sessionloop.base.formats.textfile import is_markdown
from sessionloop.records.handoff.ended import list_own_ended
from sessionloop.records.handoff.left_out import list_left_out, warn_of_left_out
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.journal.file import list_entry_ids
from sessionloop.records.ledger import discovery
from sessionloop.records.ledger.cached import read_content
from sessionloop.records.ledger.decide import write_addition
from sessionloop.records.ledger.decision import DecisionStatus
from sessionloop.records.ledger.protocol import Addition
from sessionloop.records.ledger.references import DecisionIndex, mark_superseded
from sessionloop.records.pending import folder
from sessionloop.records.pending.landing import is_landed, list_trunk_entry_ids
from sessionloop.records.pending.names import PendingName, parse_name
from sessionloop.repo.arrival.work import measure_work
from sessionloop.repo.git import jujutsu, status
from sessionloop.repo.git.operations import refuse_during_operation
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import is_on_trunk, list_trunk_heads, require_trunk
from sessionloop.stops.collect.decisions import warn_of_rivals
from sessionloop.stops.collect.fold import Folded, fold_files
from sessionloop.stops.commit import commit_files


class CollectRequest(NamedTuple):
    """With `edited`, files that are not as we wrote them are folded in too. They are still not deleted."""

    commit: bool = False
    edited: bool = False


class Collection(NamedTuple):
    """`unlanded` counts the files that the trunk does not have yet."""

    folded: Folded
    unlanded: int = 0
    commit: str | None = None


def collect(project: Project, request: CollectRequest) -> Collection:
    if project.layout is Layout.PRIVATE:
        with project.best_effort():
            return Collection(Folded(ended=tuple(list_own_ended(project))))
        return Collection(Folded())
    refuse_during_operation(project.repo)
    with project.lock():
        folder.warn_of_strays(project)
        names = _list_shared_files(project)
        landed = [name for name in names if is_landed(project, name)]
        if names or any(rows.data for rows in plan_index_rows(project)) or _plan_statuses(project):
            _require_place_to_collect(project)
        folded = _fold_landed(project, landed, edited=request.edited)
        _extend_indexes(project)
        warn_of_rivals(project)
        commit = None
        if request.commit and not project.writer.dry_run:
            commit = _commit(project)
    return Collection(folded, len(names) - len(landed), commit)


def collect_on_trunk(project: Project) -> Folded:
    """For a wrap, which does not depend on it."""
    with project.lock(), project.best_effort():
        landed = [name for name in _list_shared_files(project) if is_landed(project, name)]
        folded = _fold_landed(project, landed, edited=False)
        _extend_indexes(project)
        return folded
    return Folded()


def _extend_indexes(project: Project) -> None:
    for rows in plan_index_rows(project):
        write_addition(project, rows)
    for edit in _plan_statuses(project):
        write_addition(project, edit)


def _list_shared_files(project: Project) -> list[PendingName]:
    return [name for name in folder.list_files(project) if not project.private.find(name.path)]


def _fold_landed(project: Project, landed: list[PendingName], *, edited: bool) -> Folded:
    if not landed:
        return Folded()
    collected_elsewhere = list_trunk_entry_ids(project) - list_entry_ids(project)
    if any(name.id in collected_elsewhere for name in landed):
        trunk = require_trunk(project).name
        raise Refusal(f"a newer commit of {trunk} has collected these files already", f"pull {trunk} first")
    return fold_files(project, landed, edited=edited)


def _require_place_to_collect(project: Project) -> None:
    """The root files would make the pull request of any other branch conflict."""
    trunk = require_trunk(project).name
    head = project.history.resolve("HEAD")
    if head is None or is_on_trunk(project):
        return
    changes = measure_work(project, head).changes
    if any(not is_own_file(project, path) or (blob and parse_name(path)) for path, blob in changes.items()):
        start = "jj new" if jujutsu.is_in_charge(project.repo) else "git switch -c collect"
        raise Refusal(
            "this branch has work of its own, and collecting here would make it conflict",
            f"run this on {trunk}, or after {show_command(start, trunk)}",
        )


def _commit(project: Project) -> str | None:
    """What an earlier collect has left uncommitted goes in too."""
    changes = [change for change in status.take_snapshot(project.repo).changes if is_own_file(project, change.path)]
    with project.best_effort():
        warn_of_left_out(project, [path for path in list_left_out(project) if not parse_name(path)])
    deleted = [change for change in changes if change.is_deleted and parse_name(change.path)]
    if not deleted and not project.writer.paths:
        return None
    paths = [change.path for change in changes if change.is_deleted or not parse_name(change.path)]
    subject = "Index the new decisions"
    if deleted:
        subject = f"Collect {text.count(len(deleted), 'pending file')}"
    try:
        return commit_files(project, paths, subject)
    except Failure as failure:
        raise Failure(f"the files are collected but not committed: {failure.cause}", failure.fix) from failure


def plan_index_rows(project: Project) -> list[Addition]:
    """Giving the records that branches have added their rows in the index of a ledger folder.

    For the landed records. An index may leave out the superseded and the rejected on purpose.
    """
    parts = (
        discovery.list_folders(project, discovery.locate_ledger(project)) if project.layout is Layout.TEAM else []
    )
    return [rows for path in parts if discovery.is_folder(project, path) for rows in _plan_rows_of(project, path)]


def _plan_statuses(project: Project) -> list[Addition]:
    """For the records that a landed one of `decide`'s supersedes. It links to them, where it can."""
    path = discovery.locate_ledger(project)
    folders = discovery.list_folders(project, path) if project.layout is Layout.TEAM else []
    if not any(discovery.is_folder(project, folder) for folder in folders):
        return []
    index = DecisionIndex(read_content(project).decisions)
    pairs = [
        (old, new)
        for new in index.decisions
        if new.author and new.supersedes and new.status in (DecisionStatus.ACTIVE, DecisionStatus.SUPERSEDED)
        for old in index.list_superseded(new)
        if f"{old.file_name})" in new.text or not is_markdown(old.path)
    ]
    if not pairs:
        return []
    from sessionloop.records.ledger.supersede import plan_statuses

    landed = {name for head in list_trunk_heads(project) for name in discovery.list_blobs_at(project, head, path)}
    return [
        edit for edit in plan_statuses(project, [pair for pair in pairs if pair[1].path in landed]) if edit.data
    ]


def _plan_rows_of(project: Project, path: str) -> list[Addition]:
    landed: set[str] = set()
    for head in list_trunk_heads(project):
        landed.update(discovery.list_blobs_at(project, head, path, with_packages=False))
    ledger = discovery.read_ledger(project, path)
    in_force = (DecisionStatus.ACTIVE, DecisionStatus.PROPOSED)
    wanted = [old for old in mark_superseded(ledger.decisions) if old.path in landed and old.status in in_force]
    return list(ledger.plan_index_rows(wanted))
