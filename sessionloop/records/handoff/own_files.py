"""Which paths are our records, and which are the user's work."""

import os
import re
import stat
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.records.handoff.work_order import FEW_FILES, GENERATED, MOST_FILES, rank, sort_by_worth
from sessionloop.records.ledger.record_names import SUFFIXES, is_document
from sessionloop.repo.git import status
from sessionloop.repo.git.discover import list_other_worktrees
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.project.project import Project, once_per_project

HANDOFF_NAME = "NEXT_SESSION.md"
ARCHIVE = ".sessionloop/archive"


class _SortedChanges(NamedTuple):
    """While `all` is kept, nothing else can have its id."""

    all: tuple[Change, ...]
    own: list[Change]
    work: list[Change]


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
    """The uncommitted changes that are work, and not to our own files. Of very many, the worthiest come first.

    `root` is that of the snapshot's worktree, if that is another.
    """
    return _sort_changes(project, snapshot, root).work.copy()


def list_work_files(project: Project, snapshot: Snapshot) -> list[str]:
    """The user's files that git tracks, and the new ones."""
    tracked = [path for path in status.list_tracked(project.repo, []) if not is_own_file(project, path)]
    return sorted({*tracked, *(change.path for change in list_uncommitted_work(project, snapshot))})


def list_own_changes(project: Project, snapshot: Snapshot) -> list[Change]:
    """The uncommitted changes to our own files."""
    return _sort_changes(project, snapshot, None).own.copy()


def _sort_changes(project: Project, snapshot: Snapshot, root: Path | None) -> _SortedChanges:
    """A command asks several times, and there can be very many."""
    known: dict[int, _SortedChanges] = project.cache.setdefault(_sort_changes, {})
    if id(snapshot.changes) not in known:
        own: list[Change] = []
        theirs: list[Change] = []
        for change in snapshot.changes:
            (own if is_own_file(project, change.path) else theirs).append(change)
        work = _select_work(project, sort_by_worth(theirs) if len(theirs) > FEW_FILES else theirs, root)
        known[id(snapshot.changes)] = _SortedChanges(snapshot.changes, own, work)
    return known[id(snapshot.changes)]


def _select_work(project: Project, changes: list[Change], root: Path | None) -> list[Change]:
    """Past the limit, the files in a tool's own folder are only counted, and not looked at."""
    work: list[Change] = []
    for index, change in enumerate(changes):
        if len(work) >= MOST_FILES and rank(change) == GENERATED:
            return work + changes[index:]
        if is_work(project, change, root):
            work.append(change)
    return work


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
    from sessionloop.records.ledger import discovery

    for folder in discovery.list_folders(project, ledger):
        if not project.is_folder(folder):
            ours.append(f":(exclude,literal){folder}")
        elif folder == ".":
            records = [name for name in project.list_names(".") if discovery.is_in_folder(project, ledger, name)]
            ours += [f":(exclude,literal){name}" for name in records]
        else:
            escaped = re.sub(r"[*?[\\]", r"\\\g<0>", folder)
            ours += [f":(exclude,glob,icase){escaped}/*.{suffix}" for suffix in SUFFIXES]
    return [".", *ours]
