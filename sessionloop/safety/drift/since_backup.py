"""Losses that the handoff cannot tell of, because only a backup knows what there was."""

from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.core import text
from sessionloop.records.backups import store
from sessionloop.records.backups.dismissals import is_dismissed
from sessionloop.records.backups.last_stop import LostNotes, read_last_stop, read_stop_id
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.records.backups.saved_versions import find_lost
from sessionloop.records.backups.sources import list_recent
from sessionloop.records.handoff.model import HandoffFile
from sessionloop.repo.git import status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.line import find_line, find_owner
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.verdict import DECISIONS, JOURNAL, Drift, Verdict

if TYPE_CHECKING:
    from sessionloop.records.entries.split import Entry
    from sessionloop.safety.drift.deleted_branch import BranchEnd


class LossRow(NamedTuple):
    """`backup` is the oldest that has what the row tells of. Each of the `entries` is a backup and a text."""

    row: Drift
    backup: Backup
    entries: tuple[tuple[Backup, str], ...] = ()


def list_losses(
    project: Project, snapshot: Snapshot, on_disk: HandoffFile, lost_notes: LostNotes | None = None
) -> list[LossRow]:
    """The row about `lost_notes` stands for all that went with them, apart from decisions."""
    if snapshot.operation:
        return []
    entries = []
    with project.best_effort():
        entries = _find_lost_entries(project, snapshot, on_disk)
    if lost_notes:
        return [loss for loss in entries if loss.row.name == DECISIONS]
    ends = list_branch_ends(project, snapshot, on_disk)
    return [*entries, *(LossRow(end.loss, end.backup) for end in ends if end.loss)]


def list_branch_ends(project: Project, snapshot: Snapshot, on_disk: HandoffFile) -> list["BranchEnd"]:
    """What became of the branch of this worktree's last stop, if that is gone and its handoff is not here.

    And likewise of the branches whose loss this line's last stop has handed on.
    """
    stops = [store.read_newest_in_worktree(project, BackupKind.STOP)]
    if (own := read_last_stop(project)) and own.lost_branches:
        labels = (
            label for label in store.list_labels(project) if label.kind is BackupKind.STOP and not label.is_pruned
        )
        stops += [backup for backup in store.read_backups(project, labels) if backup.stop in own.lost_branches]
    ends = (_judge_branch(project, snapshot, on_disk, backup) for backup in stops if backup)
    return list(text.unique(filter(None, ends), lambda end: end.backup.stop))


def _judge_branch(project: Project, snapshot: Snapshot, on_disk: HandoffFile, backup: Backup) -> "BranchEnd | None":
    if backup.branch is None or backup.stop == read_stop_id(on_disk):
        return None
    if find_line(project).owns(backup.mark) or find_owner(project, backup.mark) or is_dismissed(project, backup):
        return None
    from sessionloop.records.backups.deleted_lines import DeletedLine, read_seen_gone
    from sessionloop.safety.drift.deleted_branch import judge_deleted_branch

    if DeletedLine([backup], read_seen_gone(project, backup)).has_expired:
        return None
    known: dict[str, BranchEnd | None] = project.cache.setdefault(_judge_branch, {})
    if backup.id not in known:
        known[backup.id] = judge_deleted_branch(project, snapshot, backup)
    return known[backup.id]


def _find_lost_entries(project: Project, snapshot: Snapshot, on_disk: HandoffFile) -> list[LossRow]:
    backups = list_recent(project, snapshot, read_stop_id(on_disk))
    if status.may_have_stashes(project.repo):
        # People stash one branch's work to start another.
        backups = [backup for backup in backups if backup.branch == snapshot.branch]
    lost = [(loss.backup, entry) for loss in find_lost(project, snapshot, backups) for entry in loss.lost]
    decisions = [(backup, entry) for backup, entry in lost if entry.decision]
    # Whoever gives up a stop's notes gives up its journal entry.
    stops = [(backup, entry) for backup, entry in lost if not (entry.decision or is_dismissed(project, backup))]
    rows = ((DECISIONS, "ledger", decisions), (JOURNAL, "journal", stops))
    return [_describe_lost_entries(project, name, record, entries) for name, record, entries in rows if entries]


def _describe_lost_entries(project: Project, name: str, record: str, lost: list[tuple[Backup, "Entry"]]) -> LossRow:
    from sessionloop.safety.drift.advice import join_advice

    oldest = min((backup for backup, _ in lost), key=lambda backup: int(backup.id))
    message = f"gone from the {record}: {text.join_first([entry.name for _, entry in lost])}"
    fix = join_advice(project, ["`sessionloop restore` brings it back"], name)
    row = Drift(name, Verdict.CONCERNING, f"backup {oldest.id}", "gone", message, fix)
    return LossRow(row, oldest, tuple((backup, entry.text) for backup, entry in lost))
