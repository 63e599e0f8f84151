"""What became of uncommitted work. `drift` reports it, and `restore` brings back what this finds to be gone."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from sessionloop.base.core import text
from sessionloop.records.backups.dismissals import is_dismissed
from sessionloop.records.backups.last_stop import is_overtaken, read_stop_id
from sessionloop.records.backups.manifest import Backup, BackupKind, SavedFile
from sessionloop.records.backups.sources import Copy, choose_sources, find_copies
from sessionloop.records.handoff.git_state import MOST_DIRTY_FILES
from sessionloop.records.handoff.model import HandoffFile, RecordedState, Status
from sessionloop.records.handoff.own_files import list_uncommitted_work
from sessionloop.records.handoff.setup_files import find_setup, list_setup_versions, name_files
from sessionloop.repo.arrival.work import shorten_blob_id
from sessionloop.repo.git import diffs, quoting, status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.identity import read_worktree_id
from sessionloop.repo.project.line import has_worktree, name_worktree
from sessionloop.repo.project.on_disk import is_plain_path
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.fates import GONE, LOST, SCRATCH_NAME, Fate, Trace, trace_copies
from sessionloop.safety.drift.search import Search
from sessionloop.safety.drift.verdict import UNCOMMITTED, Drift, Verdict


def trace_work(project: Project, handoff_file: HandoffFile, snapshot: Snapshot) -> list[Trace]:
    """Of the work that this worktree had at the handoff's stop or since, and of what is uncommitted now."""
    state = handoff_file.handoff.state
    sources = _choose_own_sources(project, handoff_file, snapshot)
    traces = trace_backups(project, snapshot, sources)
    stop = next((source for source in sources if state and source.stop == state.stop_id), None)
    if state:
        saved = {trace.path for trace in traces} | {*stop.files, *stop.lost} if stop else set()
        traces += _trace_listed(project, state, snapshot, stop, saved)
    ours = list_setup_versions(project)
    traces = [
        trace._replace(fate=Fate.UNINSTALLED) if trace.fate in GONE and (trace.path, trace.hash) in ours else trace
        for trace in traces
    ]
    known = {*(trace.path for trace in traces), *map(quoting.unquote, state.dirty if state else ())}
    new = (change.path for change in list_uncommitted_work(project, snapshot) if change.path not in known)
    order = list(Fate)
    traces.sort(key=lambda trace: order.index(trace.fate))
    return [*text.unique(traces, lambda trace: trace.path), *(Trace(path, Fate.NEW) for path in new)]


def trace_backups(
    project: Project, snapshot: Snapshot, sources: Sequence[Backup], *, with_accepted: bool = False
) -> list[Trace]:
    """Newest first. Of the automatic backups only the newest with work that is gone counts, and only that work."""
    searches: dict[str | None, Search] = {}
    seen: set[tuple[str, str]] = set()
    traces = []
    has_automatic = False
    for source in sorted(sources, key=lambda source: source.kind is BackupKind.AUTO):
        is_automatic = source.kind is BackupKind.AUTO
        if is_automatic and (has_automatic or is_dismissed(project, source)):
            continue
        since = source.head and project.history.resolve(source.head)
        search = searches[since] = searches.get(since) or Search(project, snapshot, since)
        versions = [
            (path, file)
            for path, file in _list_versions(project, source, with_accepted)
            if (path, file.blob) not in seen
        ]
        seen.update((path, file.blob) for path, file in versions)
        copies = [(path, Copy(source.id, file, True)) for path, file in versions]
        found = trace_copies(project, search, since, copies, source.lost)
        if is_automatic:
            found = [trace._replace(fate=Fate.UNWRAPPED) for trace in found if trace.fate in GONE]
            has_automatic = bool(found)
        traces += found
    traces.sort(key=lambda trace: -int(trace.copy.backup) if trace.copy else 0)
    return _excuse_refused(sources, traces)


def _excuse_refused(sources: Sequence[Backup], traces: list[Trace]) -> list[Trace]:
    """What a refused wrap asked to be taken away is lost only if work that another stop recorded went with it."""
    lost = {
        trace.path
        for trace in traces
        if trace.fate in LOST and trace.copy
        for source in sources
        if source.kind is not BackupKind.AUTO and trace.path not in source.refused_for
        for versions in (source.lost, source.files, source.staged)
        if trace.path in versions and versions[trace.path].blob == trace.copy.file.blob
    }
    return [
        trace._replace(fate=Fate.UNWRAPPED) if trace.fate in LOST and trace.path not in lost else trace
        for trace in traces
    ]


def name_version(path: str, file: SavedFile) -> str:
    """For the mark that its loss was accepted."""
    return f"work {file.blob} {path}"


def describe_saved_work(backup: Backup) -> RecordedState:
    """The state that a handoff would have recorded of the backup's files."""
    dirty = {quoting.quote(path): file.short_hash for path, file in backup.files.items()}
    return RecordedState(backup.kind, Status.INCOMPLETE, backup.time, head=backup.head, dirty=dirty)


def summarize_traces(
    project: Project, state: RecordedState | None, snapshot: Snapshot, traces: list[Trace]
) -> Drift:
    paths: dict[Fate, list[str]] = defaultdict(list)
    for trace in traces:
        paths[trace.fate].append(trace.path)
    setup = _select_setup(project, snapshot, traces)
    uncommitted = len(list_uncommitted_work(project, snapshot))
    row = partial(Drift, UNCOMMITTED, was=text.count(len(state.dirty) if state else 0, "file"))
    changes = [
        f"{fate.value}: {name_files(sorted(paths[fate]), setup)}" for fate in Fate if paths[fate] and fate.value
    ]
    row = partial(row, now=text.count(uncommitted, "file"), message="; ".join(changes))
    from sessionloop.safety.drift.advice import advise_restoring, join_advice

    if lost := [trace for trace in traces if trace.fate in LOST]:
        fix = join_advice(project, advise_restoring(project, _list_copies(lost)), UNCOMMITTED)
        if snapshot.operation:
            fix = f"git may have put it aside, so end the {snapshot.operation} first; after that, {fix}"
        return row(Verdict.CONCERNING, fix=fix)
    if paths[Fate.UNSAVED]:
        return row(Verdict.INCONCLUSIVE, fix="look at them yourself, then run `sessionloop checkpoint`")
    if state and (state.more_dirty or uncommitted > MOST_DIRTY_FILES):
        message = f"more than {MOST_DIRTY_FILES:,} files are or were uncommitted, and the rest cannot be compared"
        fix = "commit or ignore them, then run `sessionloop checkpoint`"
        return row(Verdict.INCONCLUSIVE, message=message, fix=fix)
    gone = _list_copies([trace for trace in traces if trace.fate in GONE])
    return row(Verdict.EXPECTED if changes else Verdict.MATCHED, fix="; ".join(advise_restoring(project, gone)))


def _select_setup(project: Project, snapshot: Snapshot, traces: list[Trace]) -> set[str]:
    """The paths that hold nothing of the user's, either as they were saved or as they are now."""
    ours = list_setup_versions(project)
    edited = {change.path for change in snapshot.changes} - find_setup(project, snapshot)
    return {trace.path for trace in traces if trace.fate is Fate.NEW or (trace.path, trace.hash) in ours} - edited


def _list_copies(traces: list[Trace]) -> list[tuple[str, Copy, bool]]:
    return [(trace.path, trace.copy, trace.is_overwritten) for trace in traces if trace.copy]


def _choose_own_sources(project: Project, handoff_file: HandoffFile, snapshot: Snapshot) -> list[Backup]:
    """Work in another worktree is not lost here, and a stop that has gone on to another branch is that one's."""

    def counts(source: Backup) -> bool:
        if source.worktree != name_worktree(project.repo) and has_worktree(project.repo, source.worktree):
            return False
        if source.kind is not BackupKind.STOP:
            return True
        if source.stop == read_stop_id(handoff_file):
            return source.parent != source.stop or source.branch == snapshot.branch
        return not is_dismissed(project, source) and is_overtaken(project, snapshot, handoff_file, source)

    return list(filter(counts, choose_sources(project, snapshot, read_stop_id(handoff_file))))


def _list_versions(project: Project, backup: Backup, with_accepted: bool) -> Iterator[tuple[str, SavedFile]]:
    for versions in (backup.lost, backup.files, backup.staged):
        for path, file in versions.items():
            if not is_plain_path(path) or file.conflicted:
                continue
            if with_accepted or not is_dismissed(project, backup, name_version(path, file)):
                yield path, file


def _trace_listed(
    project: Project, state: RecordedState, snapshot: Snapshot, stop: Backup | None, saved: Collection[str]
) -> list[Trace]:
    """The files that the handoff lists, and that its stop's backup does not have here."""
    listed = {
        path: hash
        for path, hash in state.dirty.items()
        if _is_traceable(path, hash) and path not in state.incidental and quoting.unquote(path) not in saved
    }
    id_length = len(snapshot.head or "")
    traces = []
    for path, hash in list(listed.items()):
        if project.contains_path(quoting.unquote(path).rpartition("/")[0]):
            if status.hash_file(project.root / quoting.unquote(path), id_length) != hash:
                continue
            fate = Fate.SAME if status.is_hashed_whole(project.root / quoting.unquote(path)) else Fate.ALIKE
            traces.append(Trace(quoting.unquote(path), Fate.NESTED if hash == "folder" else fate, hash))
        del listed[path]
    if not listed:
        return _tell_committed(snapshot, traces)
    since = next(filter(None, (name and project.history.resolve(name) for name in (state.head, state.base))), None)
    is_here = stop is not None or state.worktree in ("", read_worktree_id(project))
    copies = find_copies(project, snapshot, state.stop_id, listed) if is_here else {}
    with_copies = [(quoting.unquote(path), copy) for path, copy in copies.items()]
    traces += trace_copies(project, Search(project, snapshot, since), since, with_copies)
    hashes = {quoting.unquote(path): hash for path, hash in listed.items() if path not in copies}
    return _tell_committed(snapshot, traces) + _trace_hashes(project, snapshot, since, hashes, is_here=is_here)


def _is_traceable(path: str, hash: str) -> bool:
    """Another tool knew a file by name only, and a submodule's files are traced one by one."""
    return quoting.unquote(path).endswith("/") if hash == "folder" else hash != "unknown"


def _tell_committed(snapshot: Snapshot, traces: list[Trace]) -> list[Trace]:
    dirty = {change.path for change in snapshot.changes}
    return [
        trace._replace(fate=Fate.COMMITTED)
        if trace.fate in (Fate.SAME, Fate.ALIKE) and not trace.copy and trace.path not in dirty
        else trace
        for trace in traces
    ]


def _trace_hashes(
    project: Project, snapshot: Snapshot, since: str | None, hashes: dict[str, str], *, is_here: bool
) -> list[Trace]:
    """With no content, only the very same bytes are evidence."""
    if not hashes:
        return []
    versions = diffs.list_versions(project.repo, snapshot.head, since, list(hashes)) if snapshot.head else []
    in_commits = {(version.path, shorten_blob_id(version.blob)) for version in versions}
    traces = []
    for path, hash in hashes.items():
        fate = Fate.UNSAVED if is_here else Fate.ELSEWHERE
        if (path, hash) in in_commits:
            fate = Fate.COMMITTED
        elif is_here and re.search(SCRATCH_NAME, path):
            fate = Fate.EDITED if (project.root / path).exists() else Fate.SCRATCH
        traces.append(Trace(path, fate, hash))
    return traces
