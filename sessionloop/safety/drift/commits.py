"""Is the recorded work still in HEAD, and is this still its branch?"""

from typing import NamedTuple

from sessionloop.base.core import files, text
from sessionloop.base.core.advice import spell_command
from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.git_state import describe_work, only_records_changed
from sessionloop.records.handoff.model import LostWork, RecordedState
from sessionloop.records.handoff.progress import list_work_commits
from sessionloop.repo.arrival.judge import Outcome, judge
from sessionloop.repo.arrival.work import shorten_blob_id
from sessionloop.repo.git import diffs, discover, history, quoting, refs, status
from sessionloop.repo.git.operations import read_working_branch
from sessionloop.repo.git.reflog import read_branch_log
from sessionloop.repo.git.shallow import list_children_of_hidden
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, is_on_trunk, list_branch_names, list_branch_tips, read_branch
from sessionloop.safety.drift.reverted import Revert, find_revert
from sessionloop.safety.drift.verdict import BRANCH, HISTORY, Drift, Verdict, advise_accepting


class _Judgement(NamedTuple):
    verdict: Verdict
    message: str = ""
    fix: str = ""


_MATCHED = _Judgement(Verdict.MATCHED)
_TOO_SHALLOW = _Judgement(
    Verdict.INCONCLUSIVE, "this shallow clone lacks the recorded commit", "run `git fetch --unshallow`"
)


def compare_history(project: Project, state: RecordedState, snapshot: Snapshot) -> Drift:
    try:
        verdict, message, fix = _judge_history(project, state, snapshot)
    except Failure as failure:
        verdict = Verdict.INCONCLUSIVE
        message = text.shorten(failure.cause, 200)
        fix = "in a partial clone, `git log -p` over the work fetches what is missing"
    row = Drift(HISTORY, verdict, _abbreviate(state.head), _abbreviate(snapshot.head), message, fix)
    if verdict is not Verdict.CONCERNING:
        return row
    return row._replace(
        fix=f"{fix}; {advise_accepting(HISTORY)}", is_elsewhere=_is_on_another_branch(project, state)
    )


def judge_carried_losses(
    project: Project, state: RecordedState, snapshot: Snapshot
) -> list[tuple[LostWork, Drift]]:
    """Those of the losses that earlier wraps saw which are still not mended, each with its row."""
    losses = []
    for lost in state.lost:
        recorded = RecordedState(state.kind, state.status, state.time, lost.branch, lost.head, checkpoint=lost.stop)
        row = compare_history(
            project, recorded._replace(base=lost.base, work=lost.work, commits=lost.commits), snapshot
        )
        if row.verdict in (Verdict.CONCERNING, Verdict.INCONCLUSIVE) and not row.is_elsewhere:
            losses.append((lost, row))
    return losses


def compare_branch(project: Project, state: RecordedState, snapshot: Snapshot, history: Drift) -> Drift:
    """Another branch is concerning only if it lacks the work."""
    was = state.branch or "a detached HEAD"
    now = snapshot.branch or "a detached HEAD"
    if was == now:
        return Drift(BRANCH, Verdict.MATCHED, was, now)
    if history.verdict is Verdict.MATCHED and (merged := _describe_merge(project, state)):
        return Drift(BRANCH, Verdict.EXPECTED, was, now, merged)
    way_back = advise_going_back(project, state)
    if history.verdict is not Verdict.CONCERNING or not way_back:
        return Drift(BRANCH, Verdict.EXPECTED, was, now, f"now on {now}; the handoff was written on {was}")
    message = f"the work was on {was}, and {now} lacks it"
    return Drift(
        BRANCH, Verdict.CONCERNING, was, now, message, f"run `{way_back}`", is_elsewhere=history.is_elsewhere
    )


def _is_on_another_branch(project: Project, state: RecordedState) -> bool:
    """Whether the recorded branch still has the work, so that the user only stands elsewhere."""
    if state.branch is None or state.branch == read_branch(project) or not state.head:
        return False
    tips = [tip for ref, tip in list_branch_tips(project).items() if refs.split_branch_ref(ref)[1] == state.branch]
    # A branch that HEAD was made from, or has merged, can have the commits while HEAD has reverted them.
    head = project.resolve_head()
    work = describe_work(project, state)
    if head and work.tip and history.contains(project.history, head, work.tip):
        return False
    return any(judge(project, work, tip).has_arrived for tip in tips)


def advise_going_back(project: Project, state: RecordedState) -> str:
    """The command that leads to the recorded work on another branch. Empty if none has it, or HEAD has."""
    old = project.history.resolve(state.head or "HEAD")
    head = project.history.resolve("HEAD")
    if (
        old is None
        or state.branch == read_branch(project)
        or (head and history.contains(project.history, head, old))
    ):
        return ""
    if state.branch is None:
        return spell_command("git switch --detach", old[:12])
    for worktree in discover.list_other_worktrees(project.repo):
        if read_working_branch(worktree) == state.branch:
            return spell_command("cd", worktree.root)
    # A handoff can come from anyone, and its branch must not pass for an option.
    if state.branch.startswith("-"):
        return ""
    if state.branch in list_branch_names(project):
        return spell_command("git switch", state.branch)
    return spell_command("git switch -c", state.branch, old[:12])


def _abbreviate(commit: str | None) -> str | None:
    if commit is None:
        return None
    return commit[:7]


def _judge_history(project: Project, state: RecordedState, snapshot: Snapshot) -> _Judgement:
    head = snapshot.head
    if state.head == head:
        return _MATCHED
    if head is None:
        return _Judgement(Verdict.CONCERNING, "this branch has no commits", "switch to the recorded branch")
    if not state.head:
        if only_records_changed(project, None, head):
            return _MATCHED
        return _Judgement(Verdict.EXPECTED, "the first commits were made")
    # Another tool's handoff records a short id.
    if head.startswith(state.head):
        return _MATCHED
    work = describe_work(project, state)
    old = work.tip
    if old and only_records_changed(project, old, head):
        return _MATCHED
    if old and (revert := find_revert(project, state, old, head)):
        return _describe_revert(snapshot, revert)
    arrival = judge(project, work, head)
    if arrival.outcome is Outcome.CONTAINED:
        commits = text.count(len(list_work_commits(project, head, old)), "new commit")
        return _describe_kept(project, state, f"{commits} on top")
    if arrival.outcome is Outcome.REWRITTEN:
        return _describe_kept(project, state, "the work was rebased, squashed or amended")
    lost = list(arrival.missing)
    if old and _is_in_worktree(project, snapshot, old, lost):
        return _Judgement(Verdict.EXPECTED, "the recorded commits were undone, and their work is uncommitted")
    if arrival.outcome is Outcome.UNKNOWN:
        return _judge_in_shallow_clone(project, old or state.head, head)
    if old is None:
        fix = "run `git fetch`; if it is still missing, its author has to push it"
        return _Judgement(Verdict.CONCERNING, "the recorded commit is not in this clone", fix)
    message = f"recorded work is missing from {_list_paths(lost)}"
    return _Judgement(Verdict.CONCERNING, message, _advise(project, state, old, snapshot))


def _is_in_worktree(project: Project, snapshot: Snapshot, old: str, paths: list[str]) -> bool:
    """Whether all that `old` has and HEAD lacks is uncommitted, as after `git reset` without --hard."""
    if not {change.path for change in snapshot.changes} >= set(paths):
        return False
    base = project.history.find_merge_base(old, snapshot.head or old)
    wanted = diffs.diff_lines(project.repo, base or diffs.empty_tree_id(old), old, paths)
    return all(_is_on_disk(project, old, path, wanted.get(path, set())) for path in paths)


def _is_on_disk(project: Project, commit: str, path: str, changed_lines: set[bytes]) -> bool:
    blob = project.history.list_blobs(commit, path).get(path)
    if status.hash_file(project.root / path, len(commit)) == shorten_blob_id(blob):
        return True
    added = {line[1:] for line in changed_lines if line.startswith(b"+")}
    content = files.read(project.root / path) or b""
    return bool(added) and added <= set(map(diffs.squeeze_spaces, content.split(b"\n")))


def _advise(project: Project, state: RecordedState, old: str, snapshot: Snapshot) -> str:
    from sessionloop.safety.drift.advice import advise_after_committing

    if way_back := advise_going_back(project, state):
        return f"run `{way_back}`"
    base = project.history.find_merge_base(old, snapshot.head or old)
    incoming = diffs.list_changed(project.repo, base or diffs.empty_tree_id(old), old)
    merge = spell_command("git merge --no-edit", old[:12])
    return f"`{advise_after_committing(snapshot, merge, incoming)}` brings it back"


def _describe_revert(snapshot: Snapshot, revert: Revert) -> _Judgement:
    from sessionloop.safety.drift.advice import advise_after_committing

    paths = _list_paths(revert.paths)
    if revert.dropped:
        command = advise_after_committing(
            snapshot, spell_command("git cherry-pick", revert.dropped[:12]), revert.paths
        )
        message = f"the merge {revert.commit[:7]} dropped the recorded work in {paths}"
        return _Judgement(Verdict.CONCERNING, message, f"`{command}` brings it back, with any conflict to settle")
    command = advise_after_committing(
        snapshot, spell_command("git revert --no-edit", revert.commit[:12]), revert.paths
    )
    message = f"commit {revert.commit[:7]} reverted the recorded work in {paths}"
    return _Judgement(Verdict.CONCERNING, message, f"`{command}` brings it back")


def _describe_kept(project: Project, state: RecordedState, message: str) -> _Judgement:
    return _Judgement(Verdict.EXPECTED, _describe_merge(project, state) or message)


def _describe_merge(project: Project, state: RecordedState) -> str:
    """For work that HEAD has. Empty unless this is the trunk, and the branch had commits of its own."""
    trunk = find_trunk(project).name
    if state.branch is None or state.branch == trunk or not is_on_trunk(project):
        return ""
    log = read_branch_log(project.repo, state.branch)
    if log.birth and not log.has_own_commits and not log.is_from_remote:
        return ""
    return f"{state.branch} was merged into {trunk}"


def _list_paths(paths: list[str]) -> str:
    return text.join_first([quoting.quote(path) for path in paths])


def _judge_in_shallow_clone(project: Project, recorded: str, head: str) -> _Judgement:
    if any(
        history.contains(project.history, head, child) for child in list_children_of_hidden(project.repo, recorded)
    ):
        return _Judgement(
            Verdict.EXPECTED, "HEAD goes on from the recorded commit, which this shallow clone cuts off"
        )
    return _TOO_SHALLOW
