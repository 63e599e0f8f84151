"""The git facts that a handoff records. Comparing them with the world is the job of `drift`."""

from contextlib import suppress
from functools import partial

from sessionloop.base.core import clock
from sessionloop.base.core.errors import Failure
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.base.secrets.scan import select_with_secrets
from sessionloop.records.handoff.model import RecordedState, Status, StopKind
from sessionloop.records.handoff.own_files import is_own_file, list_uncommitted_work
from sessionloop.records.handoff.work_order import FEW_FILES
from sessionloop.repo.arrival.work import RecordedStop, Work, make_fingerprint
from sessionloop.repo.git import diffs, history, quoting, status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.identity import read_worktree_id
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk

MOST_DIRTY_FILES = FEW_FILES
MOST_WORK_FILES = 100
_TRUNKS = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def record_git_state(project: Project, snapshot: Snapshot, kind: StopKind) -> RecordedState:
    """A state that holds the time and the git facts. The caller fills in the rest."""
    state = RecordedState(kind, Status.INCOMPLETE, clock.stamp(), head=snapshot.head)
    if snapshot.branch:
        state = state._replace(branch=sanitize_text(snapshot.branch))
    if snapshot.upstream:
        state = state._replace(upstream=snapshot.upstream._replace(name=sanitize_text(snapshot.upstream.name)))
    if dirty := hash_dirty_files(project, snapshot):
        state = state._replace(dirty=dirty, worktree=read_worktree_id(project))
    for path in sorted(select_with_secrets([change.path for change in snapshot.changes[:MOST_DIRTY_FILES]])):
        project.warn(f"{quoting.quote(path)} has a secret in its name, so the handoff does not record it")
    state = state._replace(more_dirty=max(len(list_uncommitted_work(project, snapshot)) - MOST_DIRTY_FILES, 0))
    base, work = _record_branch_work(project, snapshot)
    return state._replace(base=base, work=work)


def record_current_state(project: Project) -> RecordedState:
    return record_git_state(project, status.take_snapshot(project.repo), StopKind.CHECKPOINT)


def hash_dirty_files(project: Project, snapshot: Snapshot) -> dict[str, str]:
    """Each uncommitted file's content hash. Of very many, those that matter most.

    A file with a secret in its name is left out, since no later look could find it by a redacted name.
    """
    changes = list_uncommitted_work(project, snapshot)[:MOST_DIRTY_FILES]
    changes.sort(key=lambda change: change.is_untracked)
    unnameable = select_with_secrets([change.path for change in changes])
    id_length = len(snapshot.head or "")
    return {
        quoting.quote(change.path): status.hash_file(f"{project.root}/{change.path}", id_length)
        for change in changes
        if change.path not in unnameable
    }


def describe_work(project: Project, state: RecordedState) -> Work:
    """What was committed at a stop."""
    head = project.history.resolve(state.head) if state.head else None
    fingerprints = {quoting.unquote(path): fingerprint for path, fingerprint in state.work.items()}
    stop = RecordedStop(state.stop_id, state.branch, head, state.base, fingerprints)
    return Work(head, partial(is_own_file, project), stop)


def is_at_same_commit(project: Project, old: RecordedState, head: str | None) -> bool:
    """Whether nothing but our own files was committed since the handoff."""
    if old.head and head and not history.contains(project.history, head, old.head):
        return False
    return only_records_changed(project, old.head, head)


def only_records_changed(project: Project, old: str | None, new: str | None) -> bool:
    """Whether two commits differ in nothing but our own files. None stands for a branch with no commit."""
    if old == new:
        return True
    if new is None or (old and not project.history.resolve(old)):
        return False
    changed = diffs.list_changed(project.repo, old or diffs.empty_tree_id(new), new)
    return all(is_own_file(project, path) for path in changed)


def _record_branch_work(project: Project, snapshot: Snapshot) -> tuple[str, dict[str, str]]:
    """The commit that the branch starts from, and a fingerprint of each file that it changed.

    A clone that never had our commits uses them to find the work after a rebase or a squash.
    """
    head = snapshot.head
    if head is None:
        return "", {}
    base = _find_base(project, head, snapshot.branch)
    if base is None:
        return "", {}
    blobs = diffs.list_changed(project.repo, base, head)
    blobs = {path: blob for path, blob in blobs.items() if not is_own_file(project, path)}
    if len(blobs) > MOST_WORK_FILES:
        return "", {}
    for path in select_with_secrets(blobs):
        del blobs[path]
    lines = {}
    if blobs:
        # A partial clone may lack the old blobs. The blob ids alone are then recorded.
        with suppress(Failure):
            lines = diffs.diff_lines(project.repo, base, head, list(blobs))
    return base, {
        quoting.quote(path): make_fingerprint(blob, lines.get(path, set())) for path, blob in blobs.items()
    }


def _find_base(project: Project, head: str, branch: str | None) -> str | None:
    """Where the branch left the trunk. On the trunk itself, the work is the last commit."""
    for name in (*_name_own_trunk(project), *_TRUNKS):
        if name != branch and (trunk := project.history.resolve(name)):
            base = project.history.find_merge_base(head, trunk)
            if base and base != head:
                return base
            break
    return project.history.resolve(head + "^")


def _name_own_trunk(project: Project) -> tuple[str, ...]:
    name = find_trunk(project).name
    if not name:
        return ()
    return f"origin/{name}", name
