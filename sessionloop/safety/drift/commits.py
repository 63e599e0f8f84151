"""Is the recorded work still in HEAD, and is this still its branch?"""

from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import spell_command
from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.git_state import describe_work, only_records_changed
from sessionloop.records.handoff.model import LostWork, RecordedState
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.handoff.progress import list_work_commits
from sessionloop.repo.arrival.judge import judge
from sessionloop.repo.git import diffs, discover, history, jujutsu, quoting, refs
from sessionloop.repo.git.operations import read_working_branch
from sessionloop.repo.git.reflog import read_branch_log
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, is_on_trunk, list_branch_names, list_branch_tips, read_branch
from sessionloop.safety.drift.lost_commits import CommitLoss, find_lost_commits
from sessionloop.safety.drift.verdict import BRANCH, HISTORY, Drift, Verdict, advise_accepting


class _Judgement(NamedTuple):
    verdict: Verdict
    message: str = ""
    fix: str = ""


_REWRITTEN = "the work was rebased, squashed or amended"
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
        recorded = recorded._replace(base=lost.base, work=lost.work, commits=lost.commits, since=lost.since)
        row = compare_history(project, recorded, snapshot)
        if row.verdict in (Verdict.CONCERNING, Verdict.INCONCLUSIVE) and not row.is_elsewhere:
            losses.append((lost, row))
    return losses


def compare_branch(project: Project, state: RecordedState, snapshot: Snapshot, history: Drift) -> Drift:
    """Another branch is concerning only if it lacks the work."""
    detached = "jj's working copy" if jujutsu.is_colocated(project.repo) else "a detached HEAD"
    was = state.branch or detached
    now = snapshot.branch or detached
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
    if not state.head:
        return False
    tips = _list_other_changes(project, state)
    if state.branch not in (None, read_branch(project)):
        branches = list_branch_tips(project).items()
        tips += [tip for ref, tip in branches if refs.split_branch_ref(ref)[1] == state.branch]
    if not tips:
        return False
    # A branch that HEAD was made from, or has merged, can have the commits while HEAD has reverted them.
    head = project.resolve_head()
    work = describe_work(project, state)
    if head and work.tip and history.contains(project.history, head, work.tip):
        return False
    return any(judge(project, work, tip).has_arrived for tip in tips)


def _list_other_changes(project: Project, state: RecordedState) -> list[str]:
    """Work with jj needs no branch. These are the tips of its other changes that have the recorded work."""
    heads = jujutsu.list_other_heads(project.repo) or []
    return [tip for tip in heads if judge(project, describe_work(project, state), tip).has_arrived]


def advise_going_back(project: Project, state: RecordedState) -> str:
    """The command that leads to the recorded work on another branch. Empty if none has it, or HEAD has."""
    old = project.history.resolve(state.head or "HEAD")
    head = project.history.resolve("HEAD")
    if old is None or (head and history.contains(project.history, head, old)):
        return ""
    if changes := _list_other_changes(project, state):
        return spell_command("jj edit", changes[0][:12])
    if state.branch == read_branch(project):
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
    old = project.history.resolve(state.head)
    old = old and find_last_commit(project, state, old)
    if old and only_records_changed(project, old, head):
        return _MATCHED
    if old is None or (project.repo.is_shallow and not project.history.find_merge_base(old, head)):
        return _judge_without_history(project, state, head)
    loss = find_lost_commits(project, state, old, snapshot)
    is_contained = history.contains(project.history, head, old)
    if loss.paths and (loss.undoing or is_contained):
        return _describe_revert(project, snapshot, loss)
    if loss.paths:
        message = f"recorded work is missing from {_list_paths(loss.paths)}"
        return _Judgement(Verdict.CONCERNING, message, _advise(project, state._replace(head=old), old, snapshot))
    if loss.uncommitted:
        return _Judgement(Verdict.EXPECTED, "the recorded commits were undone, and their work is uncommitted")
    if loss.undone_here:
        return _Judgement(Verdict.EXPECTED, f"you reverted the recorded work in {_list_paths(loss.undone_here)}")
    if is_contained:
        commits = text.count(len(list_work_commits(project, head, old)), "new commit")
        return _describe_kept(project, state, f"{commits} on top")
    if loss.replaced:
        return _describe_kept(
            project, state, f"other text stands in place of the work in {_list_paths(loss.replaced)}"
        )
    return _describe_kept(project, state, _REWRITTEN)


def _judge_without_history(project: Project, state: RecordedState, head: str) -> _Judgement:
    """Only the stop's fingerprints are left to go by."""
    if judge(project, describe_work(project, state), head).has_arrived:
        return _describe_kept(project, state, _REWRITTEN)
    if project.repo.is_shallow:
        return _judge_in_shallow_clone(project, project.history.resolve(state.head or "") or state.head or "", head)
    fix = "run `git fetch`; if it is still missing, its author has to push it"
    return _Judgement(Verdict.CONCERNING, "the recorded commit is not in this clone", fix)


def find_last_commit(project: Project, state: RecordedState, old: str) -> str:
    """A branch that has been deleted may have gone on after its last stop."""
    if state.branch is None or state.branch == read_branch(project) or state.branch in list_branch_names(project):
        return old
    from sessionloop.repo.arrival.rewrites import find_last_tip

    return find_last_tip(project, state.branch, old) or old


def _advise(project: Project, state: RecordedState, old: str, snapshot: Snapshot) -> str:
    from sessionloop.safety.drift.advice import advise_after_committing

    if way_back := advise_going_back(project, state):
        return f"run `{way_back}`"
    base = project.history.find_merge_base(old, snapshot.head or old)
    incoming = diffs.list_changed(project.repo, base or diffs.empty_tree_id(old), old)
    merge = spell_command("git merge --no-edit", old[:12])
    return f"`{advise_after_committing(snapshot, merge, incoming)}` brings it back"


def _describe_revert(project: Project, snapshot: Snapshot, loss: CommitLoss) -> _Judgement:
    """Reverting the commit that undid it would also undo whatever else that one did."""
    from sessionloop.safety.drift.advice import advise_after_committing

    paths = _list_paths(loss.paths)
    command = spell_command("git cherry-pick", *(commit[:12] for commit in loss.commits))
    message = f"recorded work is missing from {paths}"
    if loss.is_merge:
        message = f"the merge {loss.undoing[:7]} dropped the recorded work in {paths}"
    elif loss.undoing:
        message = f"commit {loss.undoing[:7]} reverted the recorded work in {paths}"
        touched = diffs.list_changed(project.repo, f"{loss.undoing}^", loss.undoing)
        if {path for path in touched if not is_own_file(project, path)} == set(loss.paths):
            command = spell_command("git revert --no-edit", loss.undoing[:12])
    fix = f"`{advise_after_committing(snapshot, command, loss.paths)}` brings it back, with any conflict to settle"
    return _Judgement(Verdict.CONCERNING, message, fix)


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


def _list_paths(paths: Sequence[str]) -> str:
    return text.join_first([quoting.quote(path) for path in dict.fromkeys(paths)])


def _judge_in_shallow_clone(project: Project, recorded: str, head: str) -> _Judgement:
    from sessionloop.repo.git.shallow import list_children_of_hidden

    if any(
        history.contains(project.history, head, child) for child in list_children_of_hidden(project.repo, recorded)
    ):
        return _Judgement(
            Verdict.EXPECTED, "HEAD goes on from the recorded commit, which this shallow clone cuts off"
        )
    return _TOO_SHALLOW
