"""The uncommitted changes that `init`, `install` and `uninstall` made, and nobody else.

They are work like any other: counted, backed up, searched for secrets and sent. But where files are named, they are
one item, so that they hide none of the user's.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sessionloop.base.core import files, text
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import quoting, status
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.project.project import Project

# For each path, the changes that we made to it: its blob in HEAD, and the hash of what we left.
_Receipts = dict[str, list[list[str | None]]]


@contextmanager
def record_setup(project: Project) -> Iterator[None]:
    """Note what the block writes. A file that already had an uncommitted edit of the user's stays theirs."""
    before = None
    with suppress(Failure):
        before = None if project.writer.dry_run else status.take_snapshot(project.repo)
    theirs = {change.path for change in before.changes} - find_setup(project, before) if before else set()
    yield
    if before is None:
        return
    # Without a receipt the files are only named one by one.
    with suppress(Failure, OSError):
        receipts = _read_receipts(project)
        written = set(project.writer.paths) - theirs
        changes = [change for change in status.take_snapshot(project.repo).changes if change.path in written]
        for change in changes:
            receipts.setdefault(change.path, []).append(_describe(change, project.root, before))
        if changes:
            project.writer.put(_locate(project), json.dumps(receipts).encode(), listed=False)


def find_setup(project: Project, snapshot: Snapshot, root: Path | None = None) -> set[str]:
    """The paths whose whole change is ours. `root` is that of the snapshot's worktree, if that is another."""
    receipts = _read_receipts(project) if snapshot.changes else {}
    return {
        change.path
        for change in snapshot.changes
        if change.path in receipts and _describe(change, root or project.root, snapshot) in receipts[change.path]
    }


def list_setup_versions(project: Project) -> set[tuple[str, str | None]]:
    """The path and hash of every version that we wrote."""
    return {(path, hash) for path, changes in _read_receipts(project).items() for _, hash in changes}


def name_files(paths: Sequence[str], setup: Collection[str], most: int = 3) -> str:
    """The first of the user's paths, and then the setup as one item."""
    theirs = [path for path in paths if path not in setup]
    theirs[:most] = map(quoting.quote, theirs[:most])
    names = [text.join_first(theirs, most)] if theirs else []
    if count := len(paths) - len(theirs):
        names.append(f"sessionloop's setup ({text.count(count, 'file')})")
    return ", ".join(names)


def _describe(change: Change, root: Path, snapshot: Snapshot) -> list[str | None]:
    return [change.committed, status.hash_file(root / change.path, len(snapshot.head or ""))]


def _read_receipts(project: Project) -> _Receipts:
    try:
        stored = json.loads(files.read(_locate(project)) or b"{}")
        return {path: [[committed, str(hash)] for committed, hash in changes] for path, changes in stored.items()}
    except (Failure, OSError, ValueError, TypeError, AttributeError):
        return {}


def _locate(project: Project) -> Path:
    return project.repo.common_dir / "sessionloop/setup.json"
