"""Is the branch behind its upstream, and does the upstream still have what was pushed to it?"""

from functools import partial

from sessionloop.base.core import text
from sessionloop.base.core.advice import spell_command
from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.own_files import is_handoff, is_own_file
from sessionloop.repo.arrival.judge import judge
from sessionloop.repo.arrival.work import Work
from sessionloop.repo.git import diffs
from sessionloop.repo.git.history import contains
from sessionloop.repo.git.reflog import list_moves
from sessionloop.repo.git.snapshot import Snapshot, Upstream
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import list_branch_tips
from sessionloop.safety.drift.verdict import UPSTREAM, Drift, Verdict


def compare_upstream(project: Project, snapshot: Snapshot, upstream: Upstream, head: str) -> Drift:
    name = upstream.name
    tip: str | None = head
    if upstream.behind or upstream.ahead:
        tip = project.history.resolve(name)
    if upstream.behind is None or tip is None:
        return Drift(UPSTREAM, Verdict.EXPECTED, name, "gone", f"{name} no longer exists")
    row = partial(Drift, UPSTREAM, was=name, now=f"{upstream.ahead} ahead, {upstream.behind} behind")
    if upstream.ahead and (pushed := _find_dropped_push(project, upstream, tip, head)):
        message, fix = _describe_force_push(project, snapshot, upstream, pushed, tip)
        return row(Verdict.CONCERNING, message=message, fix=fix)
    if not upstream.behind:
        return row(Verdict.MATCHED)
    if upstream.ahead and _is_rewritten_here(project, snapshot, tip, head):
        return row(Verdict.EXPECTED, message=f"rewritten here; {name} has nothing new")
    message = f"{text.count(upstream.behind, 'commit')} behind {name}"
    return row(
        Verdict.CONCERNING, message=message, fix=f"run `{_advise_merging(project, snapshot, upstream, tip)}`"
    )


def compare_namesake(project: Project, branch: str, head: str) -> list[Drift]:
    """For a branch with no upstream, as after a push without `-u`. The name may be all that the two share."""
    name = f"origin/{branch}"
    tip = list_branch_tips(project).get(f"refs/remotes/{name}")
    if tip is None or not (behind := project.history.count_commits(tip, head)):
        return []
    message = f"{branch} has no upstream, and {name} has {text.count(behind, 'commit')} that it lacks"
    fix = f"if they are one branch, run `{spell_command('git branch -u', name)}` and look again"
    return [Drift(UPSTREAM, Verdict.EXPECTED, "none", name, message, fix)]


def _find_dropped_push(project: Project, upstream: Upstream, tip: str, head: str) -> str | None:
    """The newest commit of ours that the upstream once had, if someone else's force-push has taken it away."""
    for move in list_moves(project.repo, f"refs/remotes/{upstream.name}"):
        if move.message.startswith("update by push"):
            return None
        if not move.message.endswith("forced-update") or not move.old:
            continue
        pushed = project.history.find_merge_base(move.old, head)
        is_merged_again = not upstream.behind and not contains(project.history, move.old, tip)
        if pushed and not contains(project.history, tip, pushed) and not is_merged_again:
            return pushed
    return None


def _describe_force_push(
    project: Project, snapshot: Snapshot, upstream: Upstream, pushed: str, tip: str
) -> tuple[str, str]:
    """With `pull.rebase`, a plain pull takes our commits for the old upstream's, and drops them here too."""
    name = upstream.name
    if upstream.behind and _has_work_of(project, tip, pushed):
        rebase = spell_command("git rebase --autostash --onto", name, pushed[:12])
        return f"{name} was rewritten by a force-push, and has your work in new commits", f"run `{rebase}`"
    commits = text.count(project.history.count_commits(pushed, tip), "commit")
    message = f"{name} was force-pushed, and no longer has {commits} of yours"
    if not upstream.behind:
        return message, "unless that was intended, run `git push`"
    merge = _advise_merging(project, snapshot, upstream, tip)
    return message, f"do not pull; unless that was intended, keep both with `{merge}`, and push"


def _has_work_of(project: Project, tip: str, commit: str) -> bool:
    """A rebase merges the handoff, so its lines do not come through as they were, and it is left out."""
    base = project.history.find_merge_base(tip, commit)
    if base is None or all(map(is_handoff, diffs.list_changed(project.repo, base, commit))):
        return False
    try:
        arrival = judge(project, Work(commit, is_handoff), tip)
    except Failure:
        return False
    return arrival.has_arrived and not any(is_own_file(project, path) for path in arrival.reworked)


def _is_rewritten_here(project: Project, snapshot: Snapshot, tip: str, head: str) -> bool:
    """After an amend or a rebase of a pushed branch, git counts the old copies of our commits as being behind."""
    for move in list_moves(project.repo, f"refs/heads/{snapshot.branch}"):
        if contains(project.history, move.new, tip):
            break
        if move.old and contains(project.history, move.old, tip):
            return move.message.startswith(("commit (amend)", "rebase")) or _has_work_of(project, head, tip)
    return _has_work_of(project, head, tip)


def _advise_merging(project: Project, snapshot: Snapshot, upstream: Upstream, tip: str) -> str:
    from sessionloop.safety.drift.advice import advise_after_committing

    base = project.history.find_merge_base(tip, snapshot.head or tip)
    incoming = diffs.list_changed(project.repo, base or diffs.empty_tree_id(tip), tip)
    if not upstream.ahead and not any(change.path in incoming for change in snapshot.changes):
        return "git pull --ff-only"
    return advise_after_committing(snapshot, spell_command("git merge --no-edit", upstream.name), incoming)
