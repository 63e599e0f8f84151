"""Which of our own files a restore brings back whole: the handoff, plans, reports and the like."""

import posixpath

from sessionloop.base.formats import schema
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.backups import store
from sessionloop.records.backups.last_stop import StopFate, find_common_commit, is_overtaken, locate_saved_handoff
from sessionloop.records.backups.lost_entries import Loss, LossFinder
from sessionloop.records.backups.manifest import Backup
from sessionloop.records.backups.saved_versions import list_vanished_files
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.own_files import is_handoff
from sessionloop.records.journal.file import list_entry_ids, locate_journal
from sessionloop.records.ledger import discovery
from sessionloop.records.merge.handoff import merge_handoff
from sessionloop.records.pending import names
from sessionloop.records.resources.store import RESOURCES_FOLDER, read_resources
from sessionloop.repo.git import committed
from sessionloop.repo.project.local_state import LOCAL_FOLDER
from sessionloop.repo.project.on_disk import Current, is_plain_path
from sessionloop.repo.project.project import Project
from sessionloop.stops.recovery.plan import RestoreObstacle, RestorePlan, Write
from sessionloop.stops.recovery.scope import Scope
from sessionloop.stops.recovery.worktree import HeadFiles, read_record

# The local copies of resources, which `resource release` removes along with the file.
_RESOURCE_COPIES = "resources.json"


def plan_whole_records(project: Project, scope: Scope, plan: RestorePlan) -> None:
    owners = _choose_owners(project, scope)
    inside = [path for path in owners if is_plain_path(path) and project.contains_path(path)]
    head = HeadFiles(project, scope.snapshot, inside)
    plan.left |= dict.fromkeys(sorted(owners.keys() - inside), RestoreObstacle.OUTSIDE)
    finder = LossFinder(project, scope.snapshot, chosen=scope.is_chosen)
    decisions = {loss.path: loss for loss in finder.search_files(list_vanished_files(project, scope.history))}
    for path in inside:
        backup = owners[path]
        data = store.read_saved_record(project, backup, path)
        current = read_record(project, path)
        if data is None:
            plan.left[path] = RestoreObstacle.DAMAGED
        elif data != current.data and _is_wanted(project, scope, head, backup, path, current, decisions.get(path)):
            if is_handoff(path) and not scope.is_chosen:
                data = _merge_with_later_handoff(project, scope, backup, data)
            plan.add(path, Write(data), loses_nothing=head.can_replace(path, current) or _is_blank(current))


def remember_resource(project: Project, path: str) -> None:
    """Give a restored resource its local copy again, so that a later release shows."""
    if resource := read_resources(project).get(path):
        project.local.put(_RESOURCE_COPIES, {**project.local.get(_RESOURCE_COPIES), path: schema.to_data(resource)})


def is_resource(path: str) -> bool:
    return path.startswith(f"{RESOURCES_FOLDER}/")


def _is_blank(current: Current) -> bool:
    return current.data is not None and not TextFile(current.data).text.strip()


def _choose_owners(project: Project, scope: Scope) -> dict[str, Backup]:
    """For each path, the newest backup that has it. A file that is an entry may be in any of the branch's."""
    ledger = discovery.locate_ledger(project)
    others = {ledger, locate_journal(project)}
    source_ids = {source.id for source in scope.sources}
    owners: dict[str, Backup] = {}
    for backup in scope.history:
        for path in backup.records.keys() - others - owners.keys():
            is_offered = backup.id in source_ids or path in scope.paths or _is_an_entry(project, path, ledger)
            # Format 1 has waiting notes there, which have moved to the inbox unless they were used.
            is_offered = is_offered and (path in scope.paths or not path.startswith(f"{LOCAL_FOLDER}/"))
            if is_offered and scope.covers_record(path) and not _is_stale_handoff(project, scope, backup, path):
                owners[path] = backup
    for path, backup in list(owners.items()):
        # A file that was kept out of git must not come back without the rule that ignores it.
        if (rules := f"{posixpath.dirname(path)}/.gitignore") in backup.records:
            owners.setdefault(rules, backup)
    return dict(sorted(owners.items()))


def _is_an_entry(project: Project, path: str, ledger: str) -> bool:
    if name := names.parse_name(path):
        return name.kind in (names.PendingKind.WRAP, names.PendingKind.DECISION, names.PendingKind.ENTRY)
    return discovery.is_in_folder(project, ledger, path)


def _is_stale_handoff(project: Project, scope: Scope, backup: Backup, path: str) -> bool:
    """A decision that came after the loss has saved the older handoff that git had put back."""
    stop = scope.last_stop
    if not is_handoff(path) or stop is None or backup is stop:
        return False
    return stop.stop not in TextFile(store.read_saved_record(project, backup, path) or b"").text


def _is_wanted(
    project: Project, scope: Scope, head: HeadFiles, backup: Backup, path: str, current: Current, loss: Loss | None
) -> bool:
    """Whether a record that differs from its backup has vanished. Otherwise a command or a person changed it."""
    if path in scope.paths:
        return True
    if loss:
        return bool(loss.lost or loss.in_head)
    if is_handoff(path) and (scope.is_chosen or scope.stop_fate is StopFate.LOST):
        return True
    if not head.can_replace(path, current):
        return False
    if current.is_missing and _was_removed_on_purpose(project, scope, path):
        return False
    if is_handoff(path) and scope.stop_fate in (StopFate.REPLACED, StopFate.ELSEWHERE):
        return False
    return not _was_committed_since(project, scope, head, backup, path, current)


def _was_removed_on_purpose(project: Project, scope: Scope, path: str) -> bool:
    """A resource was released, or a pending file was collected or replaced."""
    if name := names.parse_name(path):
        return _has_successor(project, scope, name)
    has_copies = is_resource(path) and bool(project.local.read_text(_RESOURCE_COPIES))
    return has_copies and not scope.is_chosen and path not in read_resources(project)


def _has_successor(project: Project, scope: Scope, name: names.PendingName) -> bool:
    if name.id in list_entry_ids(project):
        return True
    is_replaceable = name.kind in (names.PendingKind.CHECKPOINT, names.PendingKind.REVISION)
    return is_replaceable and not scope.is_chosen and scope.stop_fate is StopFate.ON_DISK


def _was_committed_since(
    project: Project, scope: Scope, head: HeadFiles, backup: Backup, path: str, current: Current
) -> bool:
    in_head = head.get_blob(path)
    # A file that is merely deleted comes back if HEAD has it just as the backup does.
    if current.is_missing and Current(data=store.read_saved_record(project, backup, path)).has_blob(in_head):
        return False
    if in_head not in ("", backup.records[path].base):
        return True
    since = find_common_commit(project, scope.snapshot, backup)
    was_taken_along = scope.stop_fate is StopFate.LOST and names.parse_name(path)
    on_any_branch = not (scope.is_chosen or is_handoff(path) or in_head or was_taken_along)
    return path in committed.list_later_blobs(
        project.repo, scope.snapshot.head, since, [path], on_any_branch=on_any_branch
    )


def _merge_with_later_handoff(project: Project, scope: Scope, backup: Backup, saved: bytes) -> bytes:
    """If a pull has brought a teammate's handoff, the two are joined as a merge would have joined them."""
    on_disk = read_handoff(project)
    if on_disk.file is None or not is_overtaken(project, scope.snapshot, on_disk, scope.last_stop or backup):
        return saved
    base = project.history.read_blob(backup.records[locate_saved_handoff(backup)].base) or b""
    merged = merge_handoff([TextFile(base), on_disk.file, TextFile(saved)])
    if merged is None:
        return saved
    return on_disk.file.rewrite(merged.text)
