"""A handoff a branch: choosing it among NEXT_SESSION.md and the pending stops."""

from contextlib import suppress

from sessionloop.base.core import clock, text
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff import shared
from sessionloop.records.handoff.model import Handoff, HandoffFile, SavedHandoff, Status, list_baselines
from sessionloop.records.handoff.pending_form import parse_stop
from sessionloop.records.handoff.root_file import locate_root_file, read_root_file
from sessionloop.records.pending import folder
from sessionloop.records.pending.landing import is_landed
from sessionloop.records.pending.names import PendingKind, PendingName
from sessionloop.records.pending.stops import find_current_stop, list_stops
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.faults import NotFetched
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_fork_point, find_trunk, is_on_trunk, writes_pending


def choose_handoff(project: Project, root: HandoffFile) -> HandoffFile:
    """This line's own handoff, with the threads and baselines that all lines share."""
    chosen = choose_file(project, root)
    return chosen._replace(handoff=shared.read_shared(project, root.handoff).apply_to(chosen.handoff))


def read_stop(project: Project, name: PendingName) -> HandoffFile:
    return parse_stop(name, folder.read_file(project, name))


def parse_missing_stop(project: Project, name: PendingName, data: bytes) -> HandoffFile:
    """A stop that only a backup has, with the threads and baselines that it would have here."""
    stop = parse_stop(name, folder.decode_file(data))
    known = shared.read_shared(project, read_root_file(project).handoff)
    known = known._replace(
        threads=text.merge_unique(known.threads, stop.handoff.threads),
        baselines=known.baselines | list_baselines(stop.handoff),
    )
    return stop._replace(handoff=known.apply_to(stop.handoff))


def end_if_landed(project: Project, stop: HandoffFile) -> HandoffFile:
    """Its checks and its place in git stay, since the next stop is measured from there."""
    if stop.pending is None or not is_landed(project, stop.pending):
        return stop
    old = stop.handoff
    state = old.state and old.state._replace(held=False, plan="", status=Status.COMPLETE)
    fresh = Handoff(
        threads=old.threads, parked=old.parked, resources=old.resources, shared_checks=old.shared_checks
    )
    return stop._replace(handoff=fresh._replace(state=state, seen=old.seen), has_landed=True)


def is_replaced_by_next_stop(project: Project, name: PendingName) -> bool:
    return name.kind is PendingKind.CHECKPOINT and writes_pending(project) and folder.is_replaceable(project, name)


def note_what_is_folded(project: Project, new: SavedHandoff) -> SavedHandoff:
    """NEXT_SESSION.md is about to get what the pending stops changed, so a reader must not apply that again."""
    folded = tuple(name.id for name in shared.list_thread_stops(project))
    return new.with_state(new.state._replace(folded_stops=folded))


def choose_file(project: Project, root: HandoffFile) -> HandoffFile:
    """A line can have a stop in both places after a change of layout. Then the later counts."""
    name = find_current_stop(project, list_stops(project))
    if name is None:
        if _is_root_own(project, root) or _is_foreign_and_new_here(project, root):
            return root
        return HandoffFile(Handoff(), locate_root_file(project))
    stop = read_stop(project, name)
    if root.file and _is_root_later(project, root, stop) and _is_root_own(project, root):
        return root
    return stop


def _is_root_own(project: Project, root: HandoffFile) -> bool:
    return not writes_pending(project) or _was_written_here(project, root)


def _was_written_here(project: Project, root: HandoffFile) -> bool:
    if is_on_trunk(project):
        return True
    return root.handoff.state is not None and root.handoff.state.branch in find_line(project).names


def _is_foreign_and_new_here(project: Project, root: HandoffFile) -> bool:
    """Someone else's handoff names no branch. It is this one's, unless it came from the trunk as it is."""
    return root.reading is not None and not root.handoff.state and not came_from_trunk(project, root)


def came_from_trunk(project: Project, handoff_file: HandoffFile) -> bool:
    head = project.resolve_head() if find_trunk(project).tips else None
    return is_inherited(project, handoff_file, find_fork_point(project, head) if head else None)


def is_inherited(project: Project, handoff_file: HandoffFile, fork: str | None) -> bool:
    """Whether the file was as it is when the branch left the trunk. One that is out of reach has changed since."""
    if fork and handoff_file.source:
        with suppress(NotFetched):
            at_fork = CommitView(project.base, fork, fetch=False).read_bytes(handoff_file.path)
            return at_fork is not None and (
                bool(handoff_file.pending) or TextFile(at_fork).text == handoff_file.source.text
            )
    return False


def _is_root_later(project: Project, root: HandoffFile, stop: HandoffFile) -> bool:
    root_state = root.handoff.state
    stop_state = stop.handoff.state
    if root_state is None or stop_state is None or root_state.time == stop_state.time:
        return not writes_pending(project) and _has_gone_on_from(root, stop)
    if not writes_pending(project) and not _was_written_here(project, root):
        return False
    return clock.to_seconds(root_state.time) > clock.to_seconds(stop_state.time)


def _has_gone_on_from(root: HandoffFile, stop: HandoffFile) -> bool:
    root_state = root.handoff.state
    stop_state = stop.handoff.state
    return root_state is None or stop_state is None or root_state.branch == stop_state.branch
