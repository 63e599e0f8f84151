"""The steps and blockers that ended because their branch was merged.

They are read from the trunk's history, or from the private store, so it makes no difference what was collected.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.records.handoff.branch import read_stop
from sessionloop.records.handoff.model import Handoff, RecordedState
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.handoff.pending_form import parse_stop
from sessionloop.records.handoff.root_file import locate_root_file, read_root_file
from sessionloop.records.journal.file import list_entry_ids
from sessionloop.records.pending import folder
from sessionloop.records.pending.landing import is_landed
from sessionloop.records.pending.names import PendingKind, PendingName, parse_name
from sessionloop.records.pending.stops import list_stops
from sessionloop.repo.git import discover, reflog, refs
from sessionloop.repo.project import activity
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.layout import PENDING_FOLDER, Layout
from sessionloop.repo.project.line import LineMark, find_line, find_owner, make_line_key
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, list_branch_tips, list_trunk_heads

if TYPE_CHECKING:
    from sessionloop.repo.git.additions import Written

_LONGEST_QUICK_WALK = 20
_MOST_TRUNK_COMMITS = 500
_MOST_PRIVATE_LINES = 10


class Ended(NamedTuple):
    """What the last stop of a branch had left open. The fields are keys in the JSON."""

    branch: str
    next: tuple[str, ...]
    blockers: tuple[str, ...]


def list_ended(project: Project, landed: list[PendingName]) -> list[Ended]:
    """What ended with these files of the worktree, whoever wrote them."""
    return list(_describe(stop for _, stop in _select_last_stops(project, dict.fromkeys(landed, project))))


def list_own_ended(project: Project) -> Iterable[Ended]:
    """What the user had left open on the branches that have reached the trunk since the user's last wrap."""
    seen = _list_seen_tips(project)
    if project.layout is Layout.PRIVATE:
        return _describe(_list_merged_private_stops(project, seen))
    if project.layout is Layout.TEAM and any(
        _may_gain_stops(project, tip, seen) for tip in list_trunk_heads(project)
    ):
        return _describe(_list_own_landed_stops(project, seen))
    return []


def _describe(stops: Iterable[Handoff]) -> Iterator[Ended]:
    """Each is read only when it is asked for."""
    return (
        Ended((stop.state and stop.state.branch) or "a branch", stop.steps, stop.blockers)
        for stop in stops
        if stop.steps or stop.blockers
    )


def _select_last_stops(
    project: Project, places: dict[PendingName, Project]
) -> Iterator[tuple[PendingName, Handoff]]:
    """Newest first. A line's later stop stands for the earlier ones, unless it began on a trunk that had them.

    `places` says where each file can be read.
    """
    trunk_key = make_line_key(find_trunk(project).name)
    bases: dict[str, str] = {}
    for name in sorted((name for name in places if name.is_stop and name.line_key != trunk_key), reverse=True):
        document = folder.decode_file(folder.read_bytes(places[name], name))
        base = bases.get(name.line_key)
        if base is None or (base and project.history.list_blobs(base, name.path)):
            stop = parse_stop(name, document).handoff
            bases[name.line_key] = base = stop.state.base if stop.state else ""
            yield name, stop
        bases.setdefault(document.follows, base)


def _list_seen_tips(project: Project) -> set[str]:
    """Where the trunk stood at the last wrap of each worktree."""
    worktrees = [project, *map(project.open_worktree, discover.list_other_worktrees(project.repo))]
    tips = {tip for worktree in worktrees for tip in activity.read_trunk_at_last_wrap(worktree)}
    current = find_trunk(project).tips.values()
    return {tip for tip in tips if tip in current or project.history.resolve(tip) == tip}


def _may_gain_stops(project: Project, tip: str, seen: set[str]) -> bool:
    """Starts no git of its own. Mostly the trunk has moved by a few plain commits, if at all."""
    history = project.history
    for _ in range(_LONGEST_QUICK_WALK):
        if tip in seen:
            return False
        parent = history.resolve(f"{tip}^")
        if parent is None:
            return False
        added = history.list_blobs(tip, PENDING_FOLDER).keys() - history.list_blobs(parent, PENDING_FOLDER).keys()
        if any(map(parse_name, added)) or history.resolve(f"{tip}^2"):
            return True
        tip = parent
    return True


def _list_own_landed_stops(project: Project, seen: set[str]) -> Iterator[Handoff]:
    from sessionloop.repo.git.additions import list_written

    heads = list_trunk_heads(project)
    known = seen | set(filter(None, (project.history.resolve(f"{tip}~{_MOST_TRUNK_COMMITS}") for tip in heads)))
    on_trunk = list_written(project.repo, heads, known, [PENDING_FOLDER, locate_root_file(project)])
    places: dict[PendingName, Project] = {
        name: CommitView(project, file.commit, fetch=False)
        for file in on_trunk
        if file.is_new and (name := parse_name(file.path)) and name.is_stop
    }
    if not places:
        return
    own_files = _select_own(project, on_trunk, known)
    own_paths = {file.path for file in own_files}
    own_lines = {name.line_key for name in places if name.path in own_paths}
    if not own_lines:
        return
    wrapped = [CommitView(project, tip, fetch=False) for tip in {*seen, *_find_wrapped_tips(project, own_files)}]
    for name, stop in _select_last_stops(project, places):
        if name.path not in own_paths or not (stop.steps or stop.blockers) or not is_landed(project, name):
            continue
        is_old = any(view.exists(name.path) or name.id in list_entry_ids(view) for view in wrapped)
        if not is_old and not _is_wrapped_again(project, name):
            yield stop


def _select_own(project: Project, on_trunk: list["Written"], known: set[str]) -> list["Written"]:
    """The user's stops. One that records no author is by that of the first commit that added it.

    A squash has another author than its branch, so the branch counts if this clone has it, or once had.
    """
    from sessionloop.records.handoff.author import peek_at_author
    from sessionloop.repo.git.additions import list_written
    from sessionloop.repo.project.user import is_user

    recorded = {
        file: peek_at_author(_read_written(project, file))
        for file in on_trunk
        if file.path == locate_root_file(project) or ((name := parse_name(file.path)) and name.is_stop)
    }
    first: dict[str, Written] = {}
    if not all(recorded.values()):
        tips = ["--branches", "--remotes", "--reflog"]
        originals = list_written(project.repo, tips, [*known, *list_trunk_heads(project)], [PENDING_FOLDER])
        for file in sorted((*originals, *on_trunk), key=lambda file: file.time):
            if file.is_new and parse_name(file.path):
                first.setdefault(file.path, file)
    own = []
    for file, author in recorded.items():
        original = first.get(file.path, file)
        if is_user(project, *(author or (original.name, original.address))):
            own.append(original)
    return own


def _read_written(project: Project, file: "Written") -> bytes:
    """Empty where a partial clone lacks it."""
    return project.history.read_blob(file.blob) or b""


def _find_wrapped_tips(project: Project, own_files: list["Written"]) -> list[str]:
    """What the user's newest wraps knew of the trunk: one on a branch, and one on the trunk. Any clone can tell."""
    on_branch = on_trunk = None
    for file in own_files:
        name = parse_name(file.path)
        view = CommitView(project, file.commit, fetch=False)
        if name and name.kind is PendingKind.WRAP and not on_branch:
            state = parse_stop(name, folder.decode_file(folder.read_bytes(view, name))).handoff.state
            on_branch = state and state.base
        elif file.path == locate_root_file(project) and not on_trunk:
            state = read_root_file(view).handoff.state
            before = read_root_file(CommitView(project, f"{file.commit}^", fetch=False)).handoff.state
            # A checkpoint or a collect writes the file too.
            if state and state.wrap != (before.wrap if before else ""):
                on_trunk = state.last_wrap_head
    return [tip for tip in (on_branch, on_trunk) if tip and project.history.resolve(tip)]


def _is_wrapped_again(project: Project, name: PendingName) -> bool:
    """Whether its branch has a later wrap, which the merge did not take."""
    later = list_stops(project)
    for ref, tip in list_branch_tips(project).items():
        if make_line_key(refs.split_branch_ref(ref)[1]) == name.line_key:
            later += filter(None, map(parse_name, project.history.list_blobs(tip, PENDING_FOLDER)))
    return any(one.line_key == name.line_key and one.kind is PendingKind.WRAP and one > name for one in later)


def _list_merged_private_stops(project: Project, seen: set[str]) -> Iterator[Handoff]:
    """Every stop in the private store is the user's."""
    if seen.issuperset(find_trunk(project).tips.values()):
        return
    passed = {make_line_key(find_trunk(project).name), *find_line(project).keys}
    newest: list[PendingName] = []
    for name in reversed(list_stops(project)):
        if name.line_key not in passed and project.private.find(name.path) and len(newest) < _MOST_PRIVATE_LINES:
            passed |= {name.line_key, folder.read_file(project, name).follows}
            newest.append(name)
    for name in newest:
        stop = read_stop(project, name)
        state = stop.handoff.state
        if state and (stop.handoff.steps or stop.handoff.blockers) and _is_newly_merged(project, name, state, seen):
            yield stop.handoff


def _is_newly_merged(project: Project, name: PendingName, state: RecordedState, seen: set[str]) -> bool:
    from sessionloop.records.handoff.merged import judge_branch
    from sessionloop.repo.arrival.judge import judge
    from sessionloop.repo.arrival.work import Work, list_changes, measure_work

    tip, has_own_commits = _find_last_tip(project, name, state)
    if tip is None:
        return False
    work = Work(tip, partial(is_own_file, project))
    if any(judge(project, work, old, quick=True).has_arrived for old in seen):
        return False
    # Only if the trunk has since changed each of the branch's files is a close look worth its time.
    moved = {
        path for old in seen for head in list_trunk_heads(project) for path in list_changes(project, old, head)
    }
    quick = not moved.issuperset(measure_work(project, tip).changes)
    if not judge_branch(project, tip, has_own_commits=has_own_commits, quick=quick).has_arrived:
        return False
    return not any(judge(project, work, old).has_arrived for old in seen)


def _find_last_tip(project: Project, name: PendingName, state: RecordedState) -> tuple[str | None, bool]:
    """Where the stop's branch is, or was when it was deleted, and whether it has commits of its own."""
    from sessionloop.repo.arrival import rewrites

    if state.branch is None or state.head is None or not project.history.resolve(state.head):
        return None, False
    if line := find_owner(project, LineMark(state.branch, folder.read_file(project, name).birth)):
        return project.history.resolve(
            f"refs/heads/{line.branch}"
        ), line.log.has_own_commits and not line.log.was_just_reset
    tip = rewrites.find_last_tip(project, state.branch, state.head) or state.head
    visits = [
        move.new for move in reflog.list_moves(project.repo, "HEAD") if move.message.endswith(f" to {state.branch}")
    ]
    return tip, visits[-1:] != [tip]
