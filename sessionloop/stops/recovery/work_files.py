"""Which of the user's files a restore brings back. What has vanished is judged as `drift` judges it."""

import os
import stat
from collections.abc import Collection

from sessionloop.base.core import text
from sessionloop.records.backups.contents import Shelf, read_content
from sessionloop.records.backups.manifest import Backup, BackupKind, SavedFile
from sessionloop.records.backups.sources import Copy
from sessionloop.repo.git import merges, quoting
from sessionloop.repo.project.on_disk import Current, is_inside, is_plain_path, read_current
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.fates import GONE, Fate
from sessionloop.safety.drift.uncommitted import trace_backups
from sessionloop.stops.recovery.plan import RestoreObstacle, RestorePlan, Write
from sessionloop.stops.recovery.scope import Scope
from sessionloop.stops.recovery.worktree import HeadFiles

_SAFE = (Fate.COMMITTED, Fate.RENAMED, Fate.MOVED, Fate.UNDONE, Fate.ON_A_BRANCH, Fate.REPLACED, Fate.SAME)


def plan_work_files(project: Project, scope: Scope, plan: RestorePlan) -> None:
    chosen = _choose_versions(project, scope)
    head = HeadFiles(project, scope.snapshot, list(filter(is_plain_path, chosen)))
    sources = {source.id: source for source in scope.sources}
    for path, (fate, copy) in chosen.items():
        source = sources[copy.backup]
        if _needs_judging(project, plan, path, copy.file):
            _plan_file(project, scope, plan, head, source, path, copy.file, fate)
        if path in plan.writes or path in plan.overwrites:
            plan.folders = {**source.folders, **plan.folders}
        if source.kind is BackupKind.AUTO and fate in GONE:
            plan.automatic = source
        if path in source.staged and fate in GONE and not head.is_staged(path):
            plan.staged[path] = source.staged[path]
    _report_left_out(project, scope, plan, head, chosen)


def _choose_versions(project: Project, scope: Scope) -> dict[str, tuple[Fate, Copy]]:
    """For each path the newest version that is gone, or else the newest. Content goes before a later deletion."""
    sources = scope.sources
    if scope.is_chosen:
        sources = [source._replace(kind=BackupKind.STOP) for source in sources]
    traces = trace_backups(project, scope.snapshot, sources, with_accepted=scope.is_chosen)
    versions = [(trace.path, trace.fate, trace.copy) for trace in traces if trace.copy and scope.covers(trace.path)]
    versions.sort(key=lambda version: (version[1] not in GONE, version[2].file.is_deletion))
    chosen = {path: (fate, copy) for path, fate, copy in reversed(versions)}
    conflicted = []
    for source in sources:
        for path, file in source.files.items():
            # A name brings back even what was accepted as gone, or had conflict markers.
            if path not in chosen and (path in scope.paths or not is_plain_path(path)):
                chosen[path] = (Fate.VANISHED, Copy(source.id, file, True))
            elif path not in chosen and file.conflicted and scope.covers(path):
                conflicted.append(path)
    _warn_of_conflicted(project, conflicted)
    return chosen


def _warn_of_conflicted(project: Project, paths: list[str]) -> None:
    if names := [quoting.quote(path) for path in dict.fromkeys(paths)]:
        project.warn(f"saved with conflict markers, and so restored only by name: {text.join_first(names)}")


def _needs_judging(project: Project, plan: RestorePlan, path: str, saved: SavedFile) -> bool:
    if not is_inside(project, path):
        # Nothing stands behind a link for git, so a deletion there is done.
        if not saved.is_deletion:
            plan.left[path] = RestoreObstacle.OUTSIDE
        return False
    current = read_current(project.root / path)
    if saved.is_deletion:
        return not current.is_missing and not stat.S_ISDIR(current.mode)
    return not _has_content(current, saved) or bool((current.mode ^ saved.mode) & stat.S_IXUSR)


def _has_content(current: Current, saved: SavedFile) -> bool:
    return current.has_blob(saved.blob) and stat.S_ISLNK(current.mode) == saved.is_link


def _plan_file(
    project: Project,
    scope: Scope,
    plan: RestorePlan,
    head: HeadFiles,
    source: Backup,
    path: str,
    saved: SavedFile,
    fate: Fate,
) -> None:
    current = read_current(project.root / path)
    is_named = path in scope.paths
    if _has_content(current, saved):
        # Only its mode differs. That is lost work if git has put back the one that it had before.
        if is_named or (saved.base and saved.base == head.get_blob(path) and not head.is_changed(path)):
            plan.writes[path] = Write(current.data, saved.mode)
        return
    data = read_content(project, Shelf.WORK, saved.blob)
    if not is_named and (_is_carried_on(fate, data, current) or _is_merged_in(project, saved, data, current)):
        plan.passed_over.append(path)
    elif obstacle := _find_obstacle(source, path, saved, data, current):
        plan.left[path] = obstacle
    else:
        _add_write(project, plan, head, path, Write(data, saved.mode), saved, current)


def _is_carried_on(fate: Fate, saved: bytes | None, current: Current) -> bool:
    if fate in _SAFE or fate in GONE or saved is None or current.data is None:
        return fate in _SAFE
    remaining = iter(current.data.splitlines())
    return b"\0" not in saved and all(line in remaining for line in saved.splitlines())


def _is_merged_in(project: Project, saved: SavedFile, data: bytes | None, current: Current) -> bool:
    return current.data is not None and _merge_with_commits(project, saved, Write(data), current) == current.data


def _find_obstacle(
    source: Backup, path: str, saved: SavedFile, data: bytes | None, current: Current
) -> RestoreObstacle | None:
    if data is None and not saved.is_deletion:
        return RestoreObstacle.DAMAGED
    # A folder may yet go, if the backup has its files as deleted.
    if stat.S_ISDIR(current.mode) and not any(other.startswith(f"{path}/") for other in source.files):
        return RestoreObstacle.FOLDER
    return None


def _add_write(
    project: Project,
    plan: RestorePlan,
    head: HeadFiles,
    path: str,
    write: Write,
    saved: SavedFile,
    current: Current,
) -> None:
    loses_nothing = stat.S_ISDIR(current.mode) or head.can_replace(path, current) or _is_base(current, saved)
    if loses_nothing and head.get_blob(path) not in ("", saved.base):
        if merged := _merge_with_commits(project, saved, write, current):
            write = write._replace(data=merged)
        else:
            project.warn(
                f"a commit has changed {quoting.quote(path)} since the backup; check `git diff` before you commit"
            )
    plan.add(path, write, loses_nothing=loses_nothing)


def _merge_with_commits(project: Project, saved: SavedFile, write: Write, current: Current) -> bytes | None:
    """The saved edit on top of what was committed since; None unless they merge cleanly."""
    base = project.history.read_blob(saved.base)
    versions = [data for data in (base, current.data, write.data) if data and b"\0" not in data]
    if saved.is_link or len(versions) < 3:
        return None
    merged, is_clean = merges.merge_bytes(project.repo, *versions)
    return merged if is_clean else None


def _is_base(current: Current, saved: SavedFile) -> bool:
    """HEAD does not list a submodule's files. One that is as the submodule's commit had it loses nothing."""
    return bool(saved.base) and current.has_blob(saved.base)


def _report_left_out(
    project: Project, scope: Scope, plan: RestorePlan, head: HeadFiles, owners: Collection[str]
) -> None:
    """A file that no backup could take is named if it is asked for, or is gone."""
    omissions = {path: why for source in scope.sources for path, why in source.left_out.items()}
    for path, why in omissions.items():
        if path in owners or not scope.covers(path):
            continue
        is_named = path.removesuffix("/") in scope.paths
        if is_named:
            plan.left[path] = RestoreObstacle.NOT_SAVED
        if is_named or not head.is_changed(path) or not os.path.lexists(project.root / path):
            plan.has_gaps = True
            project.warn(f"the backup does not have {quoting.quote(path)}: {why.describe()}")
