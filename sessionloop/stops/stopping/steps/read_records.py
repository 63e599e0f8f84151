"""Reading what a stop builds on. Whatever the planning needs is read here, so that it needs no I/O."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure
from sessionloop.records import inbox
from sessionloop.records.backups.dismissals import dismiss
from sessionloop.records.backups.last_stop import (
    find_lost_notes,
    read_stop_id,
)
from sessionloop.records.backups.manifest import BackupKind, SavedFile
from sessionloop.records.backups.sources import measure_reach
from sessionloop.records.backups.take import BackupRequest
from sessionloop.records.handoff.git_state import is_at_same_commit, record_git_state
from sessionloop.records.handoff.model import (
    Handoff,
    HandoffFile,
    LostWork,
    RecordedState,
    SavedHandoff,
    StopKind,
)
from sessionloop.records.handoff.progress import (
    NO_PROGRESS,
    Progress,
    list_work_commits,
    measure_branch_progress,
    measure_progress,
)
from sessionloop.records.handoff.stand_ins import has_been_wrapped, is_on_a_side_branch, list_unread
from sessionloop.records.handoff.unshared import is_unshared
from sessionloop.records.handoff.write import find_displaced_handoff, read_redacted, will_stay
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.notes.model import StopRequest
from sessionloop.records.resources.store import describe_kept_resources
from sessionloop.records.tracks.plans import PlanRecords, read_plan_records
from sessionloop.repo.git import quoting
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project import activity
from sessionloop.repo.project.identity import read_worktree_id
from sessionloop.repo.project.ignored import is_ignored
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_fork_point, is_on_trunk, writes_pending
from sessionloop.repo.project.user import Author, read_user
from sessionloop.safety.drift.advice import advise_restoring
from sessionloop.safety.drift.commits import compare_history, judge_carried_losses
from sessionloop.safety.drift.fates import LOST, Fate
from sessionloop.safety.drift.since_backup import list_losses
from sessionloop.safety.drift.uncommitted import summarize_traces, trace_work
from sessionloop.safety.drift.verdict import HISTORY, Drift, Verdict
from sessionloop.stops.waiting import Waiting, read_waiting


class Preview(NamedTuple):
    """The handoff, and the request joined with those that wait, as they are before the lock is taken.

    It tells which checks to run and what a session's report would say. Nothing is written from it.
    """

    handoff: Handoff
    request: StopRequest


class GitFacts(NamedTuple):
    """`state` is how git stands now, with the losses that it carries forward. The rest compares that with the last
    handoff.

    `lost_history` is set if the last handoff's own commits are not here. If the user only `stands_elsewhere`, its
    branch still has them. `standing` are the losses that the new handoff will show too. `vanished_copies` is what a
    backup has of the lost files. That, `reach` and `lost_branches` are for the stop's backup.
    """

    state: RecordedState
    progress: Progress = NO_PROGRESS
    is_same_commit: bool = False
    is_same_tree: bool = False
    lost_history: Drift | None = None
    stands_elsewhere: bool = False
    standing: tuple[Drift, ...] = ()
    vanished_copies: dict[str, SavedFile] = {}
    reach: int = 0
    lost_branches: tuple[str, ...] = ()

    def list_warnings(self) -> list[str]:
        return [f"drift still stands: {row.message} ({row.fix})" for row in self.standing]


class StopRecords(NamedTuple):
    """`wrap_count` rises with each wrap here.

    If the `old_file_stays`, as a committed pending file does, nothing that leaves the handoff needs saving.
    Its text is `withheld_from_journal` where git ignores the handoff and not the journal.

    `ask_for_user` starts git, and is left until a stop is known to have news. `unread` are other people's files
    that may hold open work, and that the handoff may name.
    """

    root: Path
    handoff_file: HandoffFile
    git: GitFacts
    plans: PlanRecords
    waiting: Waiting = Waiting()
    kept_resources: tuple[str, ...] = ()
    worktree_id: str = ""
    wrap_count: int = 0
    old_file_stays: bool = False
    withheld_from_journal: bool = False
    ask_for_user: Callable[[], Author] = Author
    unread: tuple[str, ...] = ()

    @property
    def stop_id(self) -> str:
        return read_stop_id(self.handoff_file)

    def sign(self, handoff: SavedHandoff) -> SavedHandoff:
        name, address = self.ask_for_user()
        return handoff.with_state(handoff.state._replace(author=name, address=address))

    def request_backup(self, snapshot: Snapshot, stop: str) -> BackupRequest:
        request = BackupRequest(BackupKind.STOP, snapshot, stop, parent=self.stop_id, reach=self.git.reach)
        return request._replace(carried=self.git.vanished_copies, lost_branches=self.git.lost_branches)


def read_preview(project: Project, request: StopRequest) -> Preview:
    handoff = read_redacted(project).handoff
    return Preview(handoff, read_waiting(project, handoff).join_all(request))


def read_records(project: Project, snapshot: Snapshot, kind: StopKind) -> StopRecords:
    """The caller holds the lock."""
    handoff_file = read_redacted(project)
    if handoff_file.has_landed:
        project.warn("this branch's last handoff is merged, so its task, steps and blockers are not carried on")
    unread = _warn_of_unread(project, handoff_file, kind)
    displaced = find_displaced_handoff(project, handoff_file)
    old = handoff_file.handoff.state
    git = _rescue_lost_notes(project, snapshot, handoff_file, _read_git_facts(project, snapshot, old, kind))
    unshared = not writes_pending(project) and is_unshared(project, handoff_file)
    return StopRecords(
        root=project.root,
        handoff_file=handoff_file,
        git=git,
        plans=read_plan_records(project, old)._replace(displaced=displaced),
        waiting=read_waiting(project, handoff_file.handoff),
        kept_resources=describe_kept_resources(project),
        worktree_id=read_worktree_id(project),
        wrap_count=activity.read_last_wrap(project)["count"],
        old_file_stays=will_stay(project, handoff_file),
        withheld_from_journal=unshared and not is_ignored(project, locate_journal(project)),
        ask_for_user=partial(read_user, project),
        unread=tuple(path for path in unread if not is_ignored(project, path)),
    )


def _warn_of_unread(project: Project, handoff_file: HandoffFile, kind: StopKind) -> tuple[str, ...]:
    """Other tools write their files all the time, so only the first wrap tells of those."""
    unread = handoff_file.unread
    if kind is StopKind.WRAP and not has_been_wrapped(handoff_file) and not is_on_a_side_branch(project):
        unread = list_unread(project, handoff_file)
    if unread:
        project.warn(f"not read, and may hold open work: {text.join_first(list(map(quoting.quote, unread)), 6)}")
    return unread


def _read_git_facts(project: Project, snapshot: Snapshot, old: RecordedState | None, kind: StopKind) -> GitFacts:
    state = record_git_state(project, snapshot, kind)
    progress = NO_PROGRESS
    if kind is StopKind.WRAP:
        progress = measure_since_last_wrap(project, snapshot, old)
    if is_on_trunk(project):
        state = _add_own_commits(project, state, progress, old)
    if old is None:
        return GitFacts(state, progress)
    is_same_commit = is_at_same_commit(project, old, state.head)
    carried = {lost.head: (lost, row) for lost, row in judge_carried_losses(project, old, snapshot)}
    state = state._replace(lost=tuple(lost for lost, _ in carried.values()))
    facts = GitFacts(state, progress, is_same_commit, standing=tuple(row for _, row in carried.values()))
    if is_same_commit and old.dirty == state.dirty:
        return facts._replace(is_same_tree=True)
    if not is_same_commit and (history := compare_history(project, old, snapshot)).verdict is Verdict.CONCERNING:
        facts = facts._replace(lost_history=history, stands_elsewhere=history.is_elsewhere)
        if not history.is_elsewhere:
            facts = facts._replace(standing=(*facts.standing, history))
        if not history.is_elsewhere and kind is StopKind.WRAP and old.head and old.head not in carried:
            lost = LostWork(old.stop_id, old.head, old.branch, old.base, old.work, old.commits, old.since)
            facts = facts._replace(state=state._replace(lost=(*state.lost, lost)))
    return facts


def _rescue_lost_notes(project: Project, snapshot: Snapshot, on_disk: HandoffFile, git: GitFacts) -> GitFacts:
    """Whoever stops now may have dropped the last stop on purpose, so its notes go to the journal alone."""
    lost = find_lost_notes(project, snapshot, on_disk)
    for row, backup, entries in list_losses(project, snapshot, on_disk, lost):
        restore = f"{show_command('sessionloop restore --backup', backup.id)} still has it"
        project.warn(f"{row.message}; {restore if entries else row.fix}")
        if entries:
            git = git._replace(reach=max(git.reach, measure_reach(project, backup)))
        elif row.name == HISTORY:
            git = git._replace(lost_branches=(*git.lost_branches, backup.stop))
    git = _add_vanished_files(project, snapshot, lost.handoff_file if lost else on_disk, git)
    if lost is None:
        return git
    inbox.keep_for_journal(project, lost.list_missing_text(on_disk.handoff))
    project.warn(
        f"the last stop's notes were gone from {lost.place}, and go to the journal; "
        f"backup {lost.backup.id} has them"
    )
    if not find_line(project).owns(lost.backup.mark):
        # On its own branch it stays the last stop.
        with project.best_effort():
            dismiss(project, lost.backup)
    return git


def _add_own_commits(
    project: Project, state: RecordedState, progress: Progress, old: RecordedState | None
) -> RecordedState:
    """A branch's work is all since its fork. On the trunk it is the writer's own commits since the last wrap."""
    commits, since = progress.commits, ""
    if old and old.last_wrap_head and state.head and progress.total > len(commits):
        since = old.last_wrap_head
        commits = list_work_commits(project, state.head, since)
    name = read_user(project).name if commits else ""
    if own := [commit.id[:12] for commit in commits if commit.author == name]:
        return state._replace(commits=tuple(own[: len(progress.commits)]), since=since)
    return state._replace(commits=old.commits, since=old.since) if old else state


def measure_since_last_wrap(project: Project, snapshot: Snapshot, old: RecordedState | None) -> Progress:
    since = None
    if old:
        since = old.last_wrap_head
    may_be_first_wrap = old is None or not old.wrap or old.branch != snapshot.branch or old.kind != StopKind.WRAP
    if snapshot.head is None or is_on_trunk(project):
        return measure_progress(project, since, snapshot)
    head = snapshot.head
    if may_be_first_wrap:
        since = _find_branch_start(project, head, old) or since
    elif (wrapped := project.history.resolve(since or head)) and (fork := find_fork_point(project, head)):
        with suppress(Failure):
            if fork != head and not contains(project.history, wrapped, fork):
                return measure_branch_progress(project, wrapped, fork, head, snapshot)
    return measure_progress(project, since, snapshot)


def _find_branch_start(project: Project, head: str, old: RecordedState | None) -> str | None:
    """Where the branch left the trunk or, if it is stacked on another, that one's last wrap."""
    start = find_fork_point(project, head)
    inherited = old
    if inherited is None or not inherited.wrap:
        from sessionloop.records.handoff.context import find_context

        inherited = find_context(project).handoff.state
    if start is None or inherited is None or not inherited.wrap:
        return start
    wrapped = project.history.resolve(inherited.last_wrap_head or start)
    if wrapped and contains(project.history, head, wrapped) and contains(project.history, wrapped, start):
        return wrapped
    return start


def _add_vanished_files(project: Project, snapshot: Snapshot, on_disk: HandoffFile, facts: GitFacts) -> GitFacts:
    old = on_disk.handoff.state
    traces = trace_work(project, on_disk, snapshot)
    # After this stop, a bare `restore` no longer draws on their backups.
    if unwrapped := [
        (trace.path, trace.copy._replace(is_default_source=False), trace.is_overwritten)
        for trace in traces
        if trace.fate is Fate.UNWRAPPED and trace.copy
    ]:
        paths = text.join_first([quoting.quote(path) for path, _, _ in unwrapped])
        project.warn(f"{Fate.UNWRAPPED.value}: {paths}; {'; '.join(advise_restoring(project, unwrapped))}")
    lost = [trace for trace in traces if trace.fate in LOST]
    hashes = {quoting.quote(trace.path): trace.hash for trace in lost}
    # A stash can be dropped, so the backup goes on watching work that is in one.
    carried = {
        trace.path: trace.copy.file for trace in traces if trace.copy and trace.fate in (*LOST, Fate.STASHED)
    }
    facts = facts._replace(vanished_copies=carried)
    if not lost:
        return facts
    from sessionloop.safety.drift.stashed import is_stashed

    recorded = (old or facts.state)._replace(dirty=hashes)
    if facts.state.kind is StopKind.WRAP and is_stashed(project, recorded, list(hashes)):
        return facts
    worktree = facts.state.worktree or (old.worktree if old else "") or read_worktree_id(project)
    return facts._replace(
        state=facts.state._replace(dirty=facts.state.dirty | hashes, worktree=worktree),
        standing=(*facts.standing, summarize_traces(project, old, snapshot, traces)),
    )
