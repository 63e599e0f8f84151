"""The code that a check ran on, and what has changed in it since. Committing, and our own files, change nothing."""

from collections.abc import Collection

from sessionloop.base.core import text
from sessionloop.records.handoff.git_state import MOST_DIRTY_FILES, hash_dirty_files
from sessionloop.records.handoff.model import Proof
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.handoff.work_order import GENERATED, find_generated_folder, rank
from sessionloop.repo.arrival.work import list_changes, shorten_blob_id
from sessionloop.repo.git import diffs, quoting, status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project

# What `hash_file` gives for a submodule or a file that it cannot read.
_UNSEEN = ("folder", "unreadable")
# No file, or an empty one in either of git's hashes. That is no work until it is committed.
_NOTHING = (status.GONE, "e69de29bb2d1", "473a0f4c3be8")
_MOST_OUTPUTS = 100


def hash_code(project: Project, snapshot: Snapshot) -> dict[str, str]:
    """The uncommitted files, without the new ones in a tool's own folder."""
    changes = tuple(change for change in snapshot.changes if rank(change) != GENERATED)
    return hash_dirty_files(project, snapshot._replace(changes=changes))


def describe_code(project: Project, before: dict[str, str], after: Snapshot, outputs: Collection[str]) -> Proof:
    """`before` is `hash_code` from before the checks ran. An untracked file that they wrote joins the `outputs`."""
    now = hash_code(project, after)
    untracked = {quoting.quote(change.path) for change in after.changes if change.is_untracked}
    written = {path for path in untracked & now.keys() if now[path] != before.get(path) or path in outputs}
    folders = {find_generated_folder(path) for path in untracked} - {""}
    proof = Proof((), head=after.head, outputs=tuple([*sorted(folders), *sorted(written)][:_MOST_OUTPUTS]))
    proof = proof._replace(dirty={path: hash for path, hash in before.items() if _is_code(project, proof, path)})
    if len(before) >= MOST_DIRTY_FILES or any(hash in _UNSEEN for hash in proof.dirty.values()):
        return proof
    return proof._replace(code=_digest_code(project, proof, after.head, proof.dirty))


def list_changes_since(project: Project, proof: Proof, snapshot: Snapshot) -> list[str] | None:
    """None if the code differs, and this clone lacks the commit that would tell where."""
    now = hash_code(project, snapshot)
    head = snapshot.head
    old = proof.head and project.history.resolve(proof.head)
    if proof.head and not (old and head):
        return [] if proof.code == _digest_code(project, proof, head, now) else None

    was = {quoting.quote(change.path): shorten_blob_id(change.committed) for change in snapshot.changes}
    if head and head != old:
        for path, blobs in diffs.compare_commits(project.repo, old or diffs.empty_tree_id(head), head).items():
            was[quoting.quote(path)] = shorten_blob_id(blobs.old)
            now.setdefault(quoting.quote(path), shorten_blob_id(blobs.new))
    changed = [path for path, hash in now.items() if not _is_same(proof.dirty.get(path, was[path]), hash)]
    changed = [
        path for path in changed if was[path] != status.GONE or find_generated_folder(path) not in proof.outputs
    ]
    changed += [path for path in proof.dirty if path not in now]
    # A commit may have stored other line ends than the file still has. A `CommitView` has no such file.
    changed = [
        path
        for path in changed
        if path not in proof.dirty
        or project.base is not project
        or proof.dirty[path] != status.hash_file(project.root / quoting.unquote(path), len(head or ""))
    ]
    return sorted(path for path in changed if _is_code(project, proof, path))


def _is_code(project: Project, proof: Proof, path: str) -> bool:
    return path not in proof.outputs and not is_own_file(project, quoting.unquote(path))


def _is_same(first: str, second: str) -> bool:
    return first == second or (first in _NOTHING and second in _NOTHING)


def _digest_code(project: Project, proof: Proof, head: str | None, dirty: dict[str, str]) -> str:
    committed = list_changes(project, None, head) if head else {}
    files = {quoting.quote(path): shorten_blob_id(blob) for path, blob in committed.items()} | dirty
    code = [(path, hash) for path, hash in files.items() if hash not in _NOTHING and _is_code(project, proof, path)]
    return text.digest(*sorted(code))
