"""Which paths are our records, and which are the user's work."""

import os
import re
import stat
from pathlib import Path

from sessionloop.base.core import text
from sessionloop.records.ledger.record_names import SUFFIXES, is_document
from sessionloop.repo.git.discover import list_other_worktrees
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.project.project import Project, once_per_project

HANDOFF_NAME = "NEXT_SESSION.md"
ARCHIVE = ".sessionloop/archive"


def is_handoff(path: str) -> bool:
    return path.lower() == HANDOFF_NAME.lower()


def name_archive(original: bytes) -> str:
    """Where a handoff that we cannot read whole is kept, once ours takes its place."""
    return f"{ARCHIVE}/NEXT_SESSION-{text.digest(original, size=8)}.md"


def is_own_file(project: Project, path: str) -> bool:
    """Whether a path is the handoff, the journal, part of the ledger, or under .sessionloop/."""
    if path.startswith(".sessionloop/") or is_handoff(path):
        return True
    if not is_document(path):
        return path in (project.config.ledger, project.config.journal)
    from sessionloop.records.ledger.discovery import is_in_folder

    journal, ledger = _locate_records(project)
    return path in (journal, ledger) or is_in_folder(project, ledger, path)


def list_uncommitted_work(project: Project, snapshot: Snapshot, root: Path | None = None) -> list[Change]:
    """The uncommitted changes that are work, and not to our own files. `root` is the snapshot's, if another's."""
    # A command asks several times, and there can be very many. Keeping the changes keeps their id theirs.
    known: dict[int, tuple[object, list[Change]]] = project.cache.setdefault(list_uncommitted_work, {})
    if id(snapshot.changes) not in known:
        theirs = (change for change in snapshot.changes if not is_own_file(project, change.path))
        work = [change for change in theirs if is_work(project, change, root)]
        known[id(snapshot.changes)] = snapshot.changes, work
    return known[id(snapshot.changes)][1].copy()


def is_work(project: Project, change: Change, root: Path | None = None) -> bool:
    """An agent's sandbox shows device files, and leaves empty ones. Its worktrees may stand inside the repo."""
    root = root or project.root
    if change.has_staged_changes:
        return True
    if change.path.endswith("/"):
        return root / change.path not in _list_worktree_roots(project)
    try:
        facts = os.lstat(f"{root}/{change.path}")
    except OSError:
        return True
    if stat.S_ISREG(facts.st_mode):
        return facts.st_size > 0 or not change.is_untracked
    return stat.S_ISLNK(facts.st_mode) or stat.S_ISDIR(facts.st_mode)


@once_per_project
def _list_worktree_roots(project: Project) -> set[Path]:
    return {project.root, *(worktree.root for worktree in list_other_worktrees(project.repo))}


@once_per_project
def _locate_records(project: Project) -> tuple[str, str]:
    from sessionloop.records.journal.file import locate_journal
    from sessionloop.records.ledger import discovery

    return locate_journal(project), discovery.locate_ledger(project)


def build_work_pathspecs(project: Project) -> list[str]:
    """What git needs to tell the user's files from ours, as `is_own_file` does."""
    journal, ledger = _locate_records(project)
    ours = [f":(exclude,icase,literal){HANDOFF_NAME}", ":(exclude).sessionloop/", f":(exclude,literal){journal}"]
    if not project.is_folder(ledger):
        return [".", *ours, f":(exclude,literal){ledger}"]
    from sessionloop.records.ledger import discovery

    for folder in discovery.list_folders(project, ledger):
        if folder == ".":
            records = [name for name in project.list_names(".") if discovery.is_in_folder(project, ledger, name)]
            ours += [f":(exclude,literal){name}" for name in records]
        else:
            escaped = re.sub(r"[*?[\\]", r"\\\g<0>", folder)
            ours += [f":(exclude,glob,icase){escaped}/*.{suffix}" for suffix in SUFFIXES]
    return [".", *ours]
