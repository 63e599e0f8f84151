"""The last notes of deleted branches, where neither a merge nor another branch has taken them up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.backups import store
from sessionloop.records.backups.deleted_lines import DeletedLine, list_deleted_lines
from sessionloop.records.backups.dismissals import dismiss, is_dismissed
from sessionloop.records.backups.last_stop import locate_saved_handoff, read_saved_handoff, read_stop_id
from sessionloop.records.backups.manifest import Backup, BackupKind
from sessionloop.records.handoff.branch import read_stop
from sessionloop.records.handoff.git_state import describe_work
from sessionloop.records.handoff.merged import has_landed, judge_branch
from sessionloop.records.handoff.model import Handoff, HandoffFile, RecordedState
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.records.pending import folder
from sessionloop.records.pending.stops import list_stops
from sessionloop.repo.arrival.content import has_recorded_work
from sessionloop.repo.arrival.judge import judge, judge_on_trunk
from sessionloop.repo.arrival.work import RecordedStop, measure_work
from sessionloop.repo.git import committed, quoting, refs
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.reflog import Move, list_moves
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.line import make_line_key
from sessionloop.repo.project.project import FEW_BRANCHES, Project, once_per_project
from sessionloop.repo.project.trunk import find_fork_point, find_trunk, list_branch_tips, list_trunk_heads


class AbandonedStep(NamedTuple):
    """`backup` is that of the deleted branch's last stop."""

    backup: Backup
    text: str
    is_blocker: bool = False

    @property
    def key(self) -> str:
        line = self.backup.birth if self.backup.branch else self.backup.worktree
        return f"step {self.backup.branch} {line} {text.comparison_key(self.text)}"


def read_handoff_of_stop(project: Project, backup: Backup) -> HandoffFile | None:
    """The handoff of a stop on any line. A private one is in the store, and so not in its backup."""
    if saved := read_saved_handoff(project, backup):
        return saved
    for name in reversed(list_stops(project)):
        if backup.branch is None:
            if read_stop_id(stop := read_stop(project, name)) == backup.stop:
                return stop
        elif (
            name.line_key == make_line_key(backup.branch) and folder.read_file(project, name).birth == backup.birth
        ):
            return read_stop(project, name)
    return None


def list_abandoned_steps(project: Project, current: HandoffFile, listed: Sequence[str]) -> list[AbandonedStep]:
    """Newest stop first. The `current` handoff and the `listed` steps are shown anyway, and so are left out."""
    lines = [line for line in list_deleted_lines(project) if not line.has_expired]
    if len(lines) > FEW_BRANCHES:
        project.expect_long_reading()
    steps = []
    for line in lines:
        with project.best_effort():
            steps += _list_steps_of_line(project, line, current, listed)
    return steps


def close_step(project: Project, step: AbandonedStep) -> None:
    """The caller holds the lock."""
    dismiss(project, step.backup, step.key)


def _list_steps_of_line(
    project: Project, line: DeletedLine, current: HandoffFile, listed: Sequence[str]
) -> list[AbandonedStep]:
    backup = line.last_stop
    if backup is None or backup.stop == read_stop_id(current) or backup.stop in _list_continued_stops(project):
        return []
    saved = read_handoff_of_stop(project, backup)
    if saved is None or saved.handoff.state is None:
        return []
    steps = [
        step for step in _list_steps(project, backup, saved.handoff) if not is_dismissed(project, backup, step.key)
    ]
    steps = _leave_out(steps, listed)
    if not steps or _is_taken_up(project, line, backup, saved, saved.handoff.state):
        return []
    return _leave_out(steps, _list_inherited(project, backup))


def _list_steps(project: Project, backup: Backup, handoff: Handoff) -> Iterator[AbandonedStep]:
    for blocker in handoff.blockers:
        yield AbandonedStep(backup, blocker, is_blocker=True)
    for step in handoff.steps:
        yield AbandonedStep(backup, step)
    for track in handoff.parked:
        if not project.exists(track.path):
            yield AbandonedStep(backup, track.next)


def _leave_out(steps: Sequence[AbandonedStep], known: Sequence[str]) -> list[AbandonedStep]:
    keys = set(map(text.comparison_key, known))
    return [
        step for step in text.unique(steps, lambda step: step.key) if text.comparison_key(step.text) not in keys
    ]


def _list_inherited(project: Project, backup: Backup) -> tuple[str, ...]:
    """What the trunk's handoff had when the branch left it is the trunk's to finish."""
    head = backup.head and project.history.resolve(backup.head)
    fork = head and find_fork_point(project, head)
    if not fork:
        return ()
    handoff = read_root_file(CommitView(project, fork, fetch=False)).handoff
    return (*handoff.blockers, *handoff.steps)


@once_per_project
def _list_continued_stops(project: Project) -> set[str]:
    """Those that a later stop has replaced, on any branch: an uncommitted handoff follows a `git switch`."""
    labels = (
        label for label in store.list_labels(project) if label.kind is BackupKind.STOP and not label.is_pruned
    )
    return {stop.parent for stop in store.read_backups(project, labels) if stop.parent not in ("", stop.stop)}


def _is_taken_up(
    project: Project, line: DeletedLine, backup: Backup, saved: HandoffFile, state: RecordedState
) -> bool:
    """Whether the work was merged, or lives on in another branch."""
    tips = list_branch_tips(project)
    if any(remote and name == backup.branch for remote, name in map(refs.split_branch_ref, tips)):
        return True
    head = line.backups[0].head and project.history.resolve(line.backups[0].head)
    if not head:
        return bool(state.work) and judge_on_trunk(project, describe_work(project, state), quick=False).has_arrived
    tip = head
    if backup.branch and not _is_name_used_again(project, line):
        tip = _find_last_tip(project, backup.branch, head)
        if any(_merges(move, backup) for move in _read_moves(project, f"refs/heads/{find_trunk(project).name}")):
            return True
    holders = _select_holders(project, find_trunk(project).tips, tip) or _select_holders(project, tips, tip)
    if not holders:
        return _is_copied(project, saved, state, tip)
    if not any(_had_commit(project, ref, tip, backup) for ref in holders):
        return True
    # The branch had no commits of its own, so its notes and its uncommitted files were all its work.
    return (
        has_landed(project, saved)
        or _are_notes_committed(project, backup, tip)
        or _are_files_in(project, state, tip)
    )


def _is_name_used_again(project: Project, line: DeletedLine) -> bool:
    """Git's logs know a branch only by its name, and would tell of the later one."""
    newest = line.backups[0]
    later = (label for label in store.list_labels(project) if label.number > int(newest.id))
    return f"refs/heads/{newest.branch}" in list_branch_tips(project) or any(
        backup.branch == newest.branch for backup in store.read_backups(project, later)
    )


def _find_last_tip(project: Project, branch: str, head: str) -> str:
    """Where this worktree last left the branch, if that had gone on from `head`."""
    leaving = f"checkout: moving from {branch} to "
    left = next((move.old for move in _read_moves(project, "HEAD") if move.message.startswith(leaving)), "")
    return left if left and contains(project.history, left, head) else head


def _select_holders(project: Project, tips: dict[str, str], commit: str) -> list[str]:
    if len(tips) > FEW_BRANCHES:
        project.expect_long_reading()
    return [
        ref for ref, tip in tips.items() if not ref.endswith("/HEAD") and contains(project.history, tip, commit)
    ]


def _is_copied(project: Project, saved: HandoffFile, state: RecordedState, tip: str) -> bool:
    """Whether a squash or a rebase has brought the commits to the trunk, or to the branch that is checked out."""
    work = describe_work(project, state)._replace(tip=tip)
    if all(map(work.is_record, measure_work(project, tip).changes)):
        return judge_branch(project, tip).has_arrived or has_landed(project, saved)
    if judge_on_trunk(project, work, quick=False).has_arrived:
        return True
    head = project.resolve_head()
    return head is not None and judge(project, work, head, quick=True).has_arrived


def _had_commit(project: Project, ref: str, commit: str, backup: Backup) -> bool:
    """Whether a branch that has the commit had it at the stop too. Then it was not the deleted branch's own.

    A trunk whose log begins later is taken to have had it, since a step too many can be closed.
    """
    moves = _read_moves(project, ref)
    if any(move.message.startswith(f"Branch: copied refs/heads/{backup.branch} to ") for move in moves):
        # A copy has the log of its source.
        return False
    stopped = int(clock.to_seconds(backup.time))
    for move in moves:
        # Times are in whole seconds, and a script can stop and make a branch within one.
        if move.time < stopped or (move.time == stopped and not move.message.startswith("branch: Created")):
            return contains(project.history, move.new, commit)
    return ref in find_trunk(project).tips


def _merges(move: Move, backup: Backup) -> bool:
    return move.message.startswith(f"merge {backup.branch}:") and move.time >= int(clock.to_seconds(backup.time))


def _read_moves(project: Project, ref: str) -> list[Move]:
    known: dict[str, list[Move]] = project.cache.setdefault(_read_moves, {})
    if ref not in known:
        known[ref] = list_moves(project.repo, ref)
    return known[ref]


def _are_notes_committed(project: Project, backup: Backup, since: str) -> bool:
    path = locate_saved_handoff(backup)
    if not path or not backup.stop:
        return False
    blobs = committed.list_later_blobs(project.repo, None, since, [path], on_any_branch=True).get(path, [])
    return any(backup.stop in TextFile(project.history.read_blob(blob) or b"").text for blob in blobs)


def _are_files_in(project: Project, state: RecordedState, since: str) -> bool:
    """Whether the trunk has since got the files that were uncommitted at the stop."""
    files = {quoting.unquote(path): blob for path, blob in state.dirty.items()}
    stop = RecordedStop(state.stop_id, state.branch, None, since, files)
    return bool(files) and any(has_recorded_work(project, stop, head) for head in list_trunk_heads(project))
