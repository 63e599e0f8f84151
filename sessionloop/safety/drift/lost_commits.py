"""Which recorded commits have lost a change, by the content test, and what took it out."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from sessionloop.records.handoff.model import RecordedState
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.handoff.progress import list_work_commits
from sessionloop.repo.git import diffs
from sessionloop.repo.git.commit_lines import list_commit_changes
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.raw import RawChange
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk
from sessionloop.safety.drift.presence import Edit, Presence
from sessionloop.safety.drift.search import Search

_MOST_EDITS = 1000


class CommitLoss(NamedTuple):
    """The files whose changes are gone, and the `commits` that made those, oldest first.

    `undoing` is the commit that took the first of them out, and may be a merge. `uncommitted` are
    files whose changes only the worktree still has, and `undone_here` those that were reverted on purpose. In the
    `replaced` ones other text stands in their place.
    """

    paths: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()
    undoing: str = ""
    is_merge: bool = False
    uncommitted: tuple[str, ...] = ()
    undone_here: tuple[str, ...] = ()
    replaced: tuple[str, ...] = ()


def find_lost_commits(project: Project, state: RecordedState | None, old: str, snapshot: Snapshot) -> CommitLoss:
    """The recorded work is what the `state` names, and every commit of `old` that HEAD lacks."""
    head = snapshot.head or old
    now = diffs.list_changed(project.repo, old, head)
    paths = [path for path in now if not is_own_file(project, path)]
    if not paths:
        return CommitLoss()
    search = Search(project, snapshot, old)
    changes = _list_recorded_changes(project, state, old, head, paths)
    loss = CommitLoss()
    lost = set()
    for edit, commits in islice(_list_edits(project, search, old, changes), _MOST_EDITS):
        current = search.open_blob(now[edit.path])
        if not current.id and (later := search.find_later_name(edit.path)) != edit.path:
            current = search.open_at(head, later)
        presence = edit.look_in(current)
        merge = presence is not Presence.KEPT and search.find_dropping_merge(edit, current)
        if presence is Presence.KEPT:
            continue
        if presence is Presence.REPLACED and not merge:
            loss = loss._replace(replaced=(*loss.replaced, edit.path))
        elif (
            edit.path in search.dirty
            and edit.look_in(search.open_on_disk(edit.path)) is not Presence.GONE
            and not merge
        ):
            loss = loss._replace(uncommitted=(*loss.uncommitted, edit.path))
        elif search.was_undone_here(edit):
            loss = loss._replace(undone_here=(*loss.undone_here, edit.path))
        elif not search.is_elsewhere(edit):
            if not loss.paths:
                loss = loss._replace(
                    undoing=merge or _find_undoing(project, search, edit, old), is_merge=bool(merge)
                )
            loss = loss._replace(paths=tuple(dict.fromkeys([*loss.paths, edit.path])))
            lost.update(commits)
    return loss._replace(
        commits=tuple(commit for commit in dict.fromkeys(map(_name_commit, changes)) if commit in lost)
    )


def _list_recorded_changes(
    project: Project, state: RecordedState | None, old: str, head: str, paths: list[str]
) -> list[RawChange]:
    changes = _list_named_changes(project, state, old, paths) if state else []
    if not contains(project.history, head, old):
        changes += list_commit_changes(project.repo, [old, f"^{head}"], paths)
    return list(dict.fromkeys(changes))


def _list_named_changes(project: Project, state: RecordedState, old: str, paths: list[str]) -> list[RawChange]:
    """On the trunk, the last commit may be a teammate's that was only pulled."""
    if listed := [commit for commit in map(project.history.resolve, state.commits) if commit]:
        if state.since and (since := project.history.resolve(state.since)):
            author = project.history.list_commits(listed[0], None, 1)[0].author
            listed = [one.id for one in list_work_commits(project, old, since) if one.author == author] or listed
        return list_commit_changes(project.repo, listed, paths, walks=False)
    base = project.history.resolve(state.base or old)
    if base in (None, old):
        return []
    changes = list_commit_changes(project.repo, [f"{base}..{old}"], paths)
    if changes and state.branch == find_trunk(project).name:
        from sessionloop.repo.project.user import read_user

        address = read_user(project).address
        return [change for change in changes if change.label.lower().endswith(f" {address}")]
    return changes


def _list_edits(
    project: Project, search: Search, old: str, changes: list[RawChange]
) -> Iterator[tuple[Edit, list[str]]]:
    """For each file, its commits as one change, and then each by itself. Only what `old` still had counts."""
    for path, group in groupby(sorted(changes, key=attrgetter("path")), key=attrgetter("path")):
        steps = list(group)
        for run in [steps, *([step] for step in steps if len(steps) > 1)]:
            base, saved = search.open_blob(next(iter(run[0].before), None)), search.open_blob(run[-1].after)
            edit = search.make_edit(path, base, saved, project.history.resolve(f"{_name_commit(run[0])}^"))
            was_there = run[-1].is_submodule or edit.look_in(search.open_at(old, path)) is Presence.KEPT
            if base is not saved and was_there:
                yield edit, list(map(_name_commit, run))


def _find_undoing(project: Project, search: Search, edit: Edit, old: str) -> str:
    for change in reversed(list_commit_changes(project.repo, [f"{old}..{search.head}"], [edit.path])):
        before, after = search.open_blob(next(iter(change.before), None)), search.open_blob(change.after)
        if edit.look_in(before) is not Presence.GONE and edit.look_in(after) is Presence.GONE:
            return _name_commit(change)
    return ""


def _name_commit(change: RawChange) -> str:
    return change.label.partition(" ")[0]
