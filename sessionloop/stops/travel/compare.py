"""What taking a parcel would do to this worktree. Nothing here writes a file or moves a ref.

A file is compared three ways: as it is here, as it was sent, and as the newest parcel had it that both sides share.
"""

import stat
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from sessionloop.base.core.errors import Failure, Refusal
from sessionloop.records.backups.manifest import SavedFile
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.pending.names import parse_name
from sessionloop.records.sent import register
from sessionloop.records.sent.parcel import Parcel
from sessionloop.repo.arrival.judge import judge
from sessionloop.repo.arrival.work import Work
from sessionloop.repo.git import committed, diffs, ids, quoting, refs
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.objects import TreeEntry
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.project.line import make_line_key
from sessionloop.repo.project.on_disk import Current, is_inside, read_current
from sessionloop.repo.project.project import Project
from sessionloop.stops.recovery.worktree import HeadFiles

# A file as git would record it, or None where there is none.
Version = TreeEntry | None


class Sides(NamedTuple):
    """The versions of a file that both sides have changed."""

    base: Version
    ours: Version
    theirs: Version


class Meeting(NamedTuple):
    """Where the two sides stand. `tip` is the local branch, and `shared` the newest parcel that both go on from."""

    parcel: Parcel
    snapshot: Snapshot
    tip: str | None
    shared: Parcel | None

    @property
    def is_switch(self) -> bool:
        return self.snapshot.branch != self.parcel.branch


class FilePlan(NamedTuple):
    """`replaced` are to be as they were sent, or else as the `target` commit has them. `away` are among them.

    `moved` are those that the change of commit touches, and `dirty` those that differ from HEAD. `kept` has work
    that only this side has done.
    """

    target: dict[str, TreeEntry]
    moved: set[str]
    dirty: set[str]
    replaced: list[str]
    away: list[str]
    kept: list[str]
    clashes: dict[str, Sides]


def meet(project: Project, snapshot: Snapshot, parcel: Parcel) -> Meeting:
    held = (one.parcel for one in register.list_held(project, parcel.branch))
    shared = next((one for one in held if one.id in (parcel.id, *parcel.includes)), None)
    return Meeting(parcel, snapshot, project.history.resolve(f"refs/heads/{parcel.branch}"), shared)


def choose_target(project: Project, meeting: Meeting) -> str | None:
    """The commit that has the commits of both sides. None if they have diverged."""
    parcel, _, tip, shared = meeting
    if tip is None or contains(project.history, parcel.head, tip):
        return parcel.head
    if contains(project.history, tip, parcel.head) or (shared and shared.head == parcel.head):
        return tip
    if shared and shared.head == tip:
        # The other side had these very commits, and may have amended or rebased them.
        return (
            parcel.head
            if judge(project, Work(tip, partial(is_own_file, project)), parcel.head).has_arrived
            else None
        )
    # A commit that it never had gives way only if all of its lines are there, and not for a like message.
    arrival = judge(project, Work(tip), parcel.head)
    return parcel.head if arrival.has_arrived and not arrival.reworked else None


def has_own_commits(project: Project, meeting: Meeting, target: str) -> bool:
    """Whether the branch here has gone on with commits that no remote has."""
    return target != meeting.parcel.head and refs.count_off_remotes(project.repo, target) > 0


def list_unshared_stops(project: Project, meeting: Meeting, target: str) -> list[str]:
    """Where each stop is a file of its own, two sides' stops never meet in one file."""
    parcel, snapshot, _, shared = meeting
    paths = [*project.private.list_files(), *(change.path for change in snapshot.changes)]
    if target != parcel.head:
        paths += diffs.list_changed(project.repo, parcel.head, target)
    known = {*parcel.files, *parcel.private, *((*shared.files, *shared.private) if shared else ())}
    key = make_line_key(parcel.branch)
    stops = [name for name in map(parse_name, paths) if name and name.is_stop and name.line_key == key]
    return [
        name.path
        for name in stops
        if name.path not in known and not project.history.list_blobs(parcel.head, name.path)
    ]


def plan_files(project: Project, meeting: Meeting, target: str) -> FilePlan:
    parcel, snapshot, tip, shared = meeting
    start = snapshot.head or diffs.empty_tree_id(target)
    moved = set(diffs.list_changed(project.repo, start, target)) if start != target else set()
    changes = {change.path: change for change in snapshot.changes}
    paths = sorted({*parcel.files, *moved, *changes})
    fork = (shared and project.history.resolve(shared.head)) or (
        tip and project.history.find_merge_base(tip, parcel.head)
    )
    if meeting.is_switch:
        fork = snapshot.head
    trees = {
        commit: committed.list_tree_entries(project.repo, commit, paths) for commit in {target, parcel.head, fork}
    }
    head = HeadFiles(project, snapshot, paths)
    last = _find_left_parcel(project, meeting) if meeting.is_switch else shared
    ours = {}
    dirty = set(changes)
    for path in {*parcel.files, *moved, *(changes.keys() & last.files.keys() if last else ())}:
        file = _read_file(project, path)
        ours[path] = _describe_current(file, len(target))
        if not head.can_replace(path, file):
            dirty.add(path)
    away = _list_sent_away(last, ours, changes) if last and meeting.is_switch else []
    plan = FilePlan(trees[target], moved, dirty, [], away, [], {})

    for path in paths:
        theirs = describe_saved(parcel.files[path]) if path in parcel.files else trees[parcel.head].get(path)
        is_shared = shared is not None and path in shared.files
        base = describe_saved(shared.files[path]) if shared and is_shared else trees[fork].get(path)
        if path in dirty:
            _plan_dirty_file(
                meeting, plan, changes.get(path, Change(path, "??")), Sides(base, ours.get(path), theirs), is_shared
            )
        elif path in parcel.files:
            sent_base = trees[parcel.head].get(path)
            if not is_shared or sent_base != trees[fork].get(path):
                base = sent_base
            _plan_clean_file(plan, path, Sides(base, plan.target.get(path), theirs), sent_base)
    _require_room(project, parcel, plan)
    return plan


def _plan_dirty_file(meeting: Meeting, plan: FilePlan, change: Change, sides: Sides, is_shared: bool) -> None:
    path = change.path
    base, ours, theirs = sides
    is_touched = path in meeting.parcel.files or path in plan.moved
    is_as_shared = is_shared and not meeting.is_switch and ours == base
    loses_nothing = path in plan.away or is_as_shared or (is_touched and ours in (theirs, plan.target.get(path)))
    if loses_nothing and not _has_staged_version(meeting, plan, change):
        plan.replaced.append(path)
    elif not is_touched or (theirs == base and not meeting.is_switch):
        plan.kept.append(path)
    else:
        plan.clashes[path] = sides


def _plan_clean_file(plan: FilePlan, path: str, sides: Sides, sent_base: Version) -> None:
    """As in a restore, a file that is as a commit has it gives way, unless commits here have changed it too."""
    if sides.ours in (sent_base, sides.base, sides.theirs):
        plan.replaced.append(path)
    elif sides.theirs != sides.base:
        plan.clashes[path] = sides


def _has_staged_version(meeting: Meeting, plan: FilePlan, change: Change) -> bool:
    """Whether the index has a content that is nowhere else."""
    if (
        not (change.has_staged_changes and change.has_unstaged_changes and change.staged)
        or change.path in plan.away
    ):
        return False
    others = [
        one.staged[change.path].blob
        for one in (meeting.parcel, meeting.shared)
        if one and change.path in one.staged
    ]
    return change.staged not in (*others, plan.target.get(change.path, TreeEntry(0)).id)


def _find_left_parcel(project: Project, meeting: Meeting) -> Parcel | None:
    """The last that the branch which is checked out has sent or taken."""
    held = register.list_held(project, meeting.snapshot.branch)
    return next((one.parcel for one in held if one.is_confirmed), None)


def _list_sent_away(left: Parcel, ours: dict[str, Version], changes: dict[str, Change]) -> list[str]:
    """On a switch, the other branch's files can leave the worktree if all are just as they were sent."""
    paths = [path for path in left.files if path in changes]
    if all(ours[path] == describe_saved(left.files[path]) for path in paths):
        return paths
    return []


def _require_room(project: Project, parcel: Parcel, plan: FilePlan) -> None:
    """No file may be written through a link, or where a file or a folder of the user's stands."""
    arriving = [path for path, file in parcel.files.items() if not file.is_deletion]
    folders = {folder for path in arriving for folder in _list_folders(path)}
    in_commit = committed.list_tree_entries(project.repo, parcel.head, sorted(folders))
    for folder in sorted(folders):
        is_file = not parcel.files[folder].is_deletion if folder in parcel.files else folder in in_commit
        if is_file:
            raise Failure(
                f"the sent work would write through {quoting.quote(folder)}, which is a file or a link",
                "have it sent again",
            )
    leaving = {*plan.replaced, *(plan.moved - plan.dirty)}
    folders |= {folder for path in plan.moved & plan.target.keys() for folder in _list_folders(path)}
    in_the_way = [
        folder
        for folder in folders - leaving
        if (mode := read_current(project.root / folder).mode) and not stat.S_ISDIR(mode)
    ]
    for path in [*arriving, *(plan.moved & plan.target.keys())]:
        if not (project.root / path).is_symlink() and (project.root / path).is_dir():
            inside = (
                file.relative_to(project.root).as_posix()
                for file in (project.root / path).rglob("*")
                if not file.is_dir()
            )
            in_the_way += [path] * any(file not in leaving for file in inside)
    for path in in_the_way:
        raise Refusal(f"{quoting.quote(path)} is in the way of the sent work", "move it aside, then run this again")


def _list_folders(path: str) -> Iterator[str]:
    return (folder.as_posix() for folder in PurePosixPath(path).parents[:-1])


def _read_file(project: Project, path: str) -> Current:
    """Nothing stands behind a link, and a folder is no file."""
    current = read_current(project.root / path) if is_inside(project, path) else Current()
    return Current() if stat.S_ISDIR(current.mode) else current


def describe_saved(file: SavedFile) -> Version:
    return None if file.is_deletion else TreeEntry(_to_git_mode(file.mode), file.blob)


def _describe_current(file: Current, id_length: int) -> Version:
    if file.is_missing:
        return None
    blob = "" if file.data is None else ids.hash_object("blob", len(file.data), file.data, id_length)
    return TreeEntry(_to_git_mode(file.mode), blob)


def _to_git_mode(mode: int) -> int:
    if stat.S_ISLNK(mode):
        return stat.S_IFLNK
    return stat.S_IFREG | (0o755 if mode & stat.S_IXUSR else 0o644)
