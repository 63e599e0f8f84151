"""What became of a stop's notes: are they still the handoff, safe somewhere else, or lost?"""

from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.backups import store
from sessionloop.records.backups.dismissals import is_dismissed
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.records.handoff.cached import parse_handoff
from sessionloop.records.handoff.model import Handoff, HandoffFile, list_missing_text, list_text
from sessionloop.records.handoff.own_files import is_handoff
from sessionloop.records.journal.file import list_entry_ids, locate_journal
from sessionloop.records.pending.names import parse_name
from sessionloop.repo.git import status
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.layout import PENDING_FOLDER, Layout
from sessionloop.repo.project.line import find_branching, find_line
from sessionloop.repo.project.project import Project

# How many of the stops before one are known to be older, whatever the clock said.
_MOST_REMEMBERED = 20


class StopFate(Enum):
    ON_DISK = auto()
    # The handoff is that of a later stop, such as a teammate's, and none of these notes was lost to it.
    REPLACED = auto()
    # It is in HEAD's history.
    COMMITTED = auto()
    # Another branch has it in a commit, or has gone on from it.
    ELSEWHERE = auto()
    LOST = auto()


class LostNotes(NamedTuple):
    backup: Backup
    handoff_file: HandoffFile

    @property
    def place(self) -> str:
        """Where the notes were, for a message."""
        if self.handoff_file.pending:
            return PENDING_FOLDER
        return self.handoff_file.path

    def list_missing_text(self, on_disk: Handoff) -> tuple[str, ...]:
        return list_missing_text(self.handoff_file.handoff, on_disk)


def find_lost_notes(project: Project, snapshot: Snapshot, on_disk: HandoffFile) -> LostNotes | None:
    """During an operation, git may only have put the notes aside, so none count as lost."""
    backup = read_last_stop(project) or find_inherited_stop(project)
    if backup is None or snapshot.operation or is_dismissed(project, backup):
        return None
    if judge_stop(project, snapshot, on_disk, backup) is not StopFate.LOST:
        return None
    if backup.branch != snapshot.branch and status.list_stashes(project.repo):
        # People stash one branch's work to start another.
        return None
    handoff_file = read_saved_handoff(project, backup)
    if handoff_file is None:
        return None
    return LostNotes(backup, handoff_file)


def read_handoff_behind_operation(project: Project, snapshot: Snapshot, on_disk: HandoffFile) -> HandoffFile:
    """A rebase or a bisect checks out other commits, with their older handoffs. This gives the branch's own."""
    backup = read_last_stop(project)
    if backup is None or backup.stop == read_stop_id(on_disk) or _is_newer(project, snapshot, on_disk, backup):
        return on_disk
    return read_saved_handoff(project, backup) or on_disk


def read_last_stop(project: Project) -> Backup | None:
    return store.read_newest(project, BackupKind.STOP)


def find_inherited_stop(project: Project) -> Backup | None:
    """For a branch with no stop of its own: this worktree's last one, if the branch was made from its line."""
    backup = store.read_newest_in_worktree(project, BackupKind.STOP)
    return backup if backup and is_inherited(project, backup) else None


def is_inherited(project: Project, backup: Backup) -> bool:
    """Whether the line that is checked out goes on from the backup's, and from its commit."""
    line = find_line(project)
    if line.log.birth and not find_branching(project, line, backup.mark):
        return False
    head = project.history.resolve("HEAD")
    return backup.head == head or bool(head and backup.head and contains(project.history, head, backup.head))


def read_saved_handoff(project: Project, backup: Backup) -> HandoffFile | None:
    path = locate_saved_handoff(backup)
    data = store.read_saved_record(project, backup, path)
    if not data:
        return None
    if name := parse_name(path):
        from sessionloop.records.handoff.branch import parse_missing_stop

        return parse_missing_stop(project, name, data)
    return parse_handoff(TextFile(data), path)


def locate_saved_handoff(backup: Backup) -> str:
    """Empty if the backup has none."""
    if backup.pending in backup.records:
        return backup.pending
    return next(filter(is_handoff, backup.records), "")


def read_stop_id(handoff_file: HandoffFile) -> str:
    if handoff_file.handoff.state is None:
        return ""
    return handoff_file.handoff.state.stop_id


def judge_stop(project: Project, snapshot: Snapshot, on_disk: HandoffFile, backup: Backup) -> StopFate:
    if not backup.stop or backup.stop == read_stop_id(on_disk):
        return StopFate.ON_DISK
    if not _is_newer(project, snapshot, on_disk, backup):
        return find_stop_in_git(project, snapshot, backup)
    if is_overtaken(project, snapshot, on_disk, backup) and _has_text_of_its_own(project, on_disk, backup):
        in_git = find_stop_in_git(project, snapshot, backup)
        if in_git is StopFate.LOST:
            return in_git
    return StopFate.REPLACED


def is_overtaken(project: Project, snapshot: Snapshot, on_disk: HandoffFile, backup: Backup) -> bool:
    """Whether a commit has brought a later handoff. Its writer need not have seen this stop."""
    if backup.stop == read_stop_id(on_disk) or any(change.path == on_disk.path for change in snapshot.changes):
        return False
    return _is_newer(project, snapshot, on_disk, backup)


def find_stop_in_git(project: Project, snapshot: Snapshot, backup: Backup) -> StopFate:
    """The fate of a stop that is not the handoff on disk."""
    if _is_collected(project, backup) or _is_committed(project, snapshot, backup, on_any_branch=False):
        return StopFate.COMMITTED
    if _waits_for_its_branch(project, backup):
        return StopFate.ELSEWHERE
    if _was_taken_along(project, snapshot, backup):
        return StopFate.LOST
    if _is_built_upon(project, backup) or _is_committed(project, snapshot, backup, on_any_branch=True):
        return StopFate.ELSEWHERE
    return StopFate.LOST


def find_common_commit(project: Project, snapshot: Snapshot, backup: Backup) -> str | None:
    """The newest commit that HEAD has and that was there at the backup."""
    if not (snapshot.head and backup.head):
        return None
    return project.history.find_merge_base(snapshot.head, backup.head)


def _is_newer(project: Project, snapshot: Snapshot, on_disk: HandoffFile, backup: Backup) -> bool:
    state = on_disk.handoff.state
    if on_disk.file is None:
        return False
    if state is None:
        return not _is_as_committed_before(project, snapshot, on_disk.path, backup)
    if not state.stop_id and not any(list_text(on_disk.handoff)):
        # A command like `goal set` started this one, because it found none.
        return False
    if clock.to_seconds(state.time) < clock.to_seconds(backup.time):
        return False
    return not _is_earlier_stop(project, state.stop_id, backup)


def _has_text_of_its_own(project: Project, on_disk: HandoffFile, backup: Backup) -> bool:
    """Whether the stop said anything that is not in the handoff, the journal, or the commit that it began from."""
    saved = read_saved_handoff(project, backup)
    if saved is None:
        return False
    base = TextFile(project.history.read_blob(backup.records[saved.path].base) or b"")
    sources = [on_disk.file, base, project.read(locate_journal(project))]
    known = text.keep_letters("".join(source.text for source in sources if source))
    return any(text.keep_letters(note) not in known for note in list_text(saved.handoff))


def _is_as_committed_before(project: Project, snapshot: Snapshot, path: str, backup: Backup) -> bool:
    """A handoff with no state has no time. It is older only if git has brought back the one before the stop."""
    if not snapshot.head or path not in backup.records or any(change.path == path for change in snapshot.changes):
        return False
    return project.history.list_blobs(snapshot.head, path).get(path) == backup.records[path].base


def _is_earlier_stop(project: Project, stop_id: str, backup: Backup) -> bool:
    """Times are in whole seconds, and clocks can be wrong, but the store knows what came before."""
    labels = (label for label in store.list_labels(project) if label.number <= int(backup.id))
    stops = store.read_backups(project, (label for label in labels if label.kind is BackupKind.STOP))
    return bool(stop_id) and any(stop_id in (stop.stop, stop.parent) for stop in islice(stops, _MOST_REMEMBERED))


def _is_collected(project: Project, backup: Backup) -> bool:
    name = parse_name(backup.pending)
    return name is not None and name.id in list_entry_ids(project)


def _waits_for_its_branch(project: Project, backup: Backup) -> bool:
    """With a handoff a branch, a stop can be on disk and yet not be the handoff here."""
    if project.layout is Layout.ROOT:
        return False
    path = locate_saved_handoff(backup)
    return not path or backup.stop in (project.read(path) or TextFile()).text


def _was_taken_along(project: Project, snapshot: Snapshot, backup: Backup) -> bool:
    """An uncommitted pending file follows a `git switch`. A commit on that branch does not save it for this one."""
    name = parse_name(backup.pending)
    if (
        name is None
        or backup.branch != snapshot.branch
        or backup.head != find_common_commit(project, snapshot, backup)
    ):
        return False
    from sessionloop.records.pending.landing import is_landed

    return not is_landed(project, name)


def _is_built_upon(project: Project, backup: Backup) -> bool:
    later = [label for label in store.list_labels(project) if label.number > int(backup.id)]
    stops = store.read_backups(project, (label for label in reversed(later) if label.kind is BackupKind.STOP))
    return any(stop.parent == backup.stop and stop.mark[:2] != backup.mark[:2] for stop in stops)


def _is_committed(project: Project, snapshot: Snapshot, backup: Backup, *, on_any_branch: bool) -> bool:
    """A formatter or a hand may have changed the handoff before its commit, so we look for the stop's id."""
    from sessionloop.repo.git import committed

    path = locate_saved_handoff(backup)
    if not path:
        return False
    since = find_common_commit(project, snapshot, backup)
    later = committed.list_later_blobs(project.repo, snapshot.head, since, [path], on_any_branch=on_any_branch)
    blobs = later.get(path, [])
    if since:
        blobs += project.history.list_blobs(since, path).values()
    return any(backup.stop in TextFile(project.history.read_blob(blob) or b"").text for blob in blobs)
