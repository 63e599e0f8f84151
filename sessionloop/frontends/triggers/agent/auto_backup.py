"""Backing up an agent's work with nobody asking. Most turns change nothing, and then import none of that."""

import os
from contextlib import suppress

from sessionloop.base.core import files, text
from sessionloop.base.core.errors import Failure
from sessionloop.frontends.triggers.agent.protocol import HookCall, reopen_tolerantly
from sessionloop.frontends.triggers.agent.run import log_error
from sessionloop.records.backups import folders
from sessionloop.repo.git import status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.file_memo import stamp_change
from sessionloop.repo.project.project import Project
from sessionloop.stops.sandbox_fallback import HOOK_PATIENCE


def back_up_work(project: Project, call: HookCall, snapshot: Snapshot | None = None) -> None:
    """It says nothing and never fails, so that the hook's own answer stands. `doctor` tells of a failure."""
    try:
        with suppress(files.Busy):
            _back_up_if_changed(reopen_tolerantly(project), call, snapshot)
    except Exception as error:
        log_error(f"no automatic backup was made: {error.cause if isinstance(error, Failure) else repr(error)}")


def _back_up_if_changed(project: Project, call: HookCall, snapshot: Snapshot | None) -> None:
    if not _is_wanted(project, call):
        return
    snapshot = snapshot or status.take_snapshot(project.repo)
    if not (snapshot.changes or snapshot.submodules):
        return
    stamp = _stamp_worktree(project, snapshot)
    if stamp and stamp == folders.read_seen_stamp(project):
        return
    from sessionloop.records.backups.manifest import BackupKind
    from sessionloop.records.backups.take import BackupRequest
    from sessionloop.stops.back_up import take_automatically

    with project.lock(HOOK_PATIENCE):
        take_automatically(project, BackupRequest(BackupKind.AUTO, snapshot))
        if stamp:
            folders.write_seen_stamp(project, stamp)


def _is_wanted(project: Project, call: HookCall) -> bool:
    """Hooks that are installed for the user also run in repos that never asked for us."""
    if any(map(os.path.isdir, folders.list_folders(project))):
        return True
    if any(b"sessionloop hook" in (files.read(project.root / path) or b"") for path in call.hook_files):
        return True
    from sessionloop.records.handoff.adoption import is_adopted

    return is_adopted(project)


def _stamp_worktree(project: Project, snapshot: Snapshot) -> str:
    """Empty if a file was written too lately to tell a later write from that one."""
    changes = list(snapshot.changes)
    if snapshot.submodules:
        from sessionloop.repo.git.submodules import list_inner_changes

        changes += [change for change, _ in list_inner_changes(project.repo, snapshot, status.take_snapshot)]
    stamps = [stamp_change(project, change) for change in changes]
    return text.digest(snapshot.branch, snapshot.head, *stamps, size=24) if all(stamps) else ""
