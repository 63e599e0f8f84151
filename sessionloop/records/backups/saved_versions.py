"""Which backups have anything of the ledger or the journal that the worktree lacks. This parses no entry."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sessionloop.records.backups import contents, store
from sessionloop.records.backups.last_stop import find_common_commit
from sessionloop.records.backups.manifest import Backup
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger import discovery
from sessionloop.records.pending.names import PendingKind, parse_name
from sessionloop.repo.git import committed, ids
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project

if TYPE_CHECKING:
    from sessionloop.records.backups.lost_entries import Loss


def find_lost(project: Project, snapshot: Snapshot, backups: Sequence[Backup]) -> list["Loss"]:
    """What `restore` would bring back from these backups. `drift` reports what is `lost`."""
    versions = {
        path: saved
        for path in (discovery.locate_ledger(project), locate_journal(project))
        if (saved := _drop_committed(project, snapshot, path, read_differing_versions(project, backups, path)))
    }
    files = list_vanished_files(project, backups)
    if not (versions or files):
        return []
    from sessionloop.records.backups.lost_entries import LossFinder

    finder = LossFinder(project, snapshot)
    losses = [loss for path, saved in versions.items() for loss in finder.search_versions(path, saved)]
    return [loss for loss in (*losses, *finder.search_files(files)) if loss.lost or loss.in_head]


def read_differing_versions(
    project: Project, backups: Sequence[Backup], path: str
) -> Iterator[tuple[Backup, bytes]]:
    """The versions with a line that no later one has, newest first. To find them, each chunk is read only once."""
    holders = [backup for backup in backups if path in backup.records]
    if not holders:
        return
    current = project.read_bytes(path) or b""
    seen_chunks = set(contents.name_chunks(current))
    seen_lines: set[bytes] = set()
    for backup in holders:
        chunks = [chunk for chunk in backup.records[path].chunks if chunk not in seen_chunks]
        if not chunks:
            continue
        news = contents.read_record(project, chunks)
        if news and _has_run_of_lines(current, news):
            seen_chunks.update(chunks)
            continue
        seen_lines = seen_lines or set(current.splitlines())
        if news is not None and seen_lines.issuperset(news.splitlines()):
            seen_chunks.update(chunks)
        elif (saved := store.read_saved_record(project, backup, path)) is not None:
            seen_chunks.update(chunks)
            seen_lines.update(saved.splitlines())
            yield backup, saved


def _drop_committed(
    project: Project, snapshot: Snapshot, path: str, versions: Iterable[tuple[Backup, bytes]]
) -> list[tuple[Backup, bytes]]:
    """If the file has all that HEAD's has, what it lacks of a committed version was taken out by a commit."""
    head = snapshot.head
    saved = list(versions)
    blob = saved and head and project.history.list_blobs(head, path).get(path)
    if not head or not blob:
        return saved
    current = project.read_bytes(path) or b""
    if ids.hash_object("blob", len(current), current, len(head)) != blob:
        in_head = project.history.read_blob(blob)
        if in_head is None:
            return saved
        if not (_has_run_of_lines(current, in_head) or set(current.splitlines()).issuperset(in_head.splitlines())):
            return saved

    def is_committed(backup: Backup, data: bytes) -> bool:
        since = find_common_commit(project, snapshot, backup)
        later = committed.list_later_blobs(project.repo, head, since, [path], on_any_branch=False).get(path, [])
        blobs = [*later, *project.history.list_blobs(since or head, path).values()]
        return ids.hash_object("blob", len(data), data, len(head)) in blobs

    return [(backup, data) for backup, data in saved if not is_committed(backup, data)]


def _has_run_of_lines(data: bytes, run: bytes) -> bool:
    """The usual case, in a file that only grows. It is far quicker to tell than whether each line is somewhere."""
    return run.endswith(b"\n") and (data.startswith(run) or b"\n" + run in data)


def list_vanished_files(project: Project, backups: Sequence[Backup]) -> dict[str, Backup]:
    """The files of one decision each that are gone, each with the newest backup that has it."""
    newest = {path: backup for backup in reversed(backups) for path in backup.records}
    return {
        path: backup
        for path, backup in newest.items()
        if may_be_a_decision(project, path) and not project.exists(path)
    }


def may_be_a_decision(project: Project, path: str) -> bool:
    """Whether the file is a pending decision, or is in the ledger's folder."""
    if name := parse_name(path):
        return name.kind is PendingKind.DECISION
    return discovery.is_in_folder(project, discovery.locate_ledger(project), path)
