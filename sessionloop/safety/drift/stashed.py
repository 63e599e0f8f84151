"""Work and notes that are not gone, but in a stash. However many rows they would make, they are one finding."""

from collections.abc import Iterator
from typing import NamedTuple

from sessionloop.base.core import clock
from sessionloop.base.core.advice import spell_command
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.backups import store
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.records.handoff.model import RecordedState
from sessionloop.records.handoff.own_files import is_handoff
from sessionloop.records.pending.landing import is_stop_landed
from sessionloop.records.pending.names import parse_name
from sessionloop.repo.arrival.work import shorten_blob_id
from sessionloop.repo.git import diffs, quoting, status
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.advice import advise_after_committing
from sessionloop.safety.drift.commits import advise_going_back
from sessionloop.safety.drift.fates import Fate
from sessionloop.safety.drift.uncommitted import describe_saved_work, trace_backups
from sessionloop.safety.drift.verdict import (
    BRANCH,
    DECISIONS,
    HISTORY,
    NOTES,
    STASH,
    UNCOMMITTED,
    Drift,
    Verdict,
    advise_accepting,
)

_MOST_STASHES = 10


class _Stash(NamedTuple):
    """`blobs` are by path, those of untracked files too."""

    name: str
    time: int
    blobs: dict[str, str | None]


def fold_into_stash_row(
    project: Project, snapshot: Snapshot, state: RecordedState | None, rows: list[Drift], lost_paths: list[str]
) -> list[Drift]:
    """`lost_paths` are the uncommitted files of the `state` that seem to have vanished."""
    troubled = {row.name for row in rows if row.verdict is Verdict.CONCERNING}
    if state is None or not troubled & {NOTES, UNCOMMITTED}:
        return rows + _find_stashed_stop(project, snapshot, state)
    stash = next(
        (
            stash
            for stash in _list_stashes(project, state)
            if _holds(project, stash, state, lost_paths, NOTES in troubled)
        ),
        None,
    )
    if stash is None:
        return rows
    if _has_left_its_branch(project, snapshot, state):
        return [
            _describe_switch(project, snapshot, state, stash),
            *_without(rows, NOTES, DECISIONS, UNCOMMITTED, HISTORY, BRANCH),
        ]
    pop = spell_command("git stash pop", stash.name)
    if any(change.path in stash.blobs for change in snapshot.changes):
        pop = advise_after_committing(snapshot, pop, stash.blobs)
    fix = f"`{pop}` brings it back"
    fix += f"; {advise_accepting(UNCOMMITTED)}"
    row = Drift(
        UNCOMMITTED, Verdict.CONCERNING, "uncommitted", "stashed", f"the last stop's work is in {stash.name}", fix
    )
    return [row._replace(is_elsewhere=True), *_without(rows, NOTES, DECISIONS, UNCOMMITTED)]


def is_stashed(project: Project, state: RecordedState, paths: list[str]) -> bool:
    """Whether one stash has all of these uncommitted files of the `state`."""
    if not status.may_have_stashes(project.repo):
        return False
    return any(_holds(project, stash, state, paths, False) for stash in _list_stashes(project, state))


def _find_stashed_stop(project: Project, snapshot: Snapshot, shown: RecordedState | None) -> list[Drift]:
    """If the stash took the notes along, the handoff here is this branch's own, and nothing else tells of them."""
    backup = store.read_newest_in_worktree(project, BackupKind.STOP)
    if backup is None or backup.branch == snapshot.branch or (shown and shown.stop_id == backup.stop):
        return []
    state = describe_saved_work(backup)._replace(branch=backup.branch, checkpoint=backup.stop)
    if not _has_left_its_branch(project, snapshot, state):
        return []
    for stash in _list_stashes(project, state):
        has_notes = _has_notes(project, stash, state)
        if has_notes or any(_has_file(stash, state, path) for path in state.dirty):
            if (has_notes and is_stop_landed(project, state.stop_id)) or _is_all_here(project, snapshot, backup):
                return []
            return [_describe_switch(project, snapshot, state, stash)]
    return []


def _is_all_here(project: Project, snapshot: Snapshot, backup: Backup) -> bool:
    """As when the work was sent, finished elsewhere and merged."""
    return {trace.fate for trace in trace_backups(project, snapshot, [backup])} == {Fate.COMMITTED}


def _describe_switch(project: Project, snapshot: Snapshot, state: RecordedState, stash: _Stash) -> Drift:
    message = f"the work waits on {state.branch}, and what was uncommitted is in {stash.name}"
    way_back = advise_going_back(project, state) or spell_command("git switch", state.branch or "")
    fix = f"to go on with it, `{way_back} && {spell_command('git stash pop', stash.name)}`"
    return Drift(STASH, Verdict.EXPECTED, state.branch, snapshot.branch or "a detached HEAD", message, fix)


def _has_left_its_branch(project: Project, snapshot: Snapshot, state: RecordedState) -> bool:
    """Whether another branch is checked out, and the recorded one still has its commits."""
    if state.branch in (None, snapshot.branch):
        return False
    tip = project.history.resolve(f"refs/heads/{state.branch}")
    return tip is not None and contains(project.history, tip, state.head or tip)


def _list_stashes(project: Project, state: RecordedState) -> Iterator[_Stash]:
    """Those that were made at the recorded commit or after it."""
    history = project.history
    for name, commit, _message in status.list_stashes(project.repo)[:_MOST_STASHES]:
        base = history.resolve(f"{commit}^1")
        if base and contains(history, base, state.head or base):
            blobs = diffs.list_changed(project.repo, base, commit)
            if untracked := history.resolve(f"{commit}^3"):
                blobs |= diffs.list_changed(project.repo, diffs.empty_tree_id(commit), untracked)
            yield _Stash(name, history.read_time(commit), blobs)


def _holds(project: Project, stash: _Stash, state: RecordedState, paths: list[str], needs_notes: bool) -> bool:
    return all(_has_file(stash, state, path) for path in paths) and (
        not needs_notes or _has_notes(project, stash, state)
    )


def _has_file(stash: _Stash, state: RecordedState, quoted_path: str) -> bool:
    """A later stash may hold the file as it was edited further."""
    path = quoting.unquote(quoted_path)
    if path not in stash.blobs:
        return False
    return shorten_blob_id(stash.blobs[path]) == state.dirty[quoted_path] or stash.time > clock.to_seconds(
        state.time
    )


def _has_notes(project: Project, stash: _Stash, state: RecordedState) -> bool:
    blobs = [blob for path, blob in stash.blobs.items() if blob and (is_handoff(path) or parse_name(path))]
    return any(state.stop_id in TextFile(project.history.read_blob(blob) or b"").text for blob in blobs)


def _without(rows: list[Drift], *names: str) -> list[Drift]:
    return [row for row in rows if row.name not in names]
