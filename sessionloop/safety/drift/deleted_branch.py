"""The last stop was on a branch that has since been deleted, and its handoff with it. Did the work arrive?"""

from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.records.abandoned import read_handoff_of_stop
from sessionloop.records.backups.manifest import Backup
from sessionloop.records.handoff.model import RecordedState
from sessionloop.repo.git import outgoing, quoting
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, list_branch_tips, list_trunk_heads
from sessionloop.safety.drift.commits import compare_history, find_last_commit
from sessionloop.safety.drift.lost_commits import find_lost_commits
from sessionloop.safety.drift.verdict import HISTORY, Drift, Verdict, advise_accepting


class BranchEnd(NamedTuple):
    """Without a `loss`, the trunk has the work."""

    backup: Backup
    loss: Drift | None = None


def judge_deleted_branch(project: Project, snapshot: Snapshot, backup: Backup) -> BranchEnd | None:
    """None if it had no commits of its own, or another branch carries them on."""
    saved = read_handoff_of_stop(project, backup)
    state = saved.handoff.state if saved else None
    old = state and state.head and project.history.resolve(state.head)
    if not state or not old:
        return None
    tip = find_last_commit(project, state, old)
    if tip == old and not state.work:
        return None
    old = tip
    trunk_heads = list_trunk_heads(project)
    rows = {
        tip: compare_history(project, state, snapshot._replace(head=tip))
        for tip in dict.fromkeys(filter(None, (snapshot.head, *trunk_heads)))
    }
    keeping = [tip for tip, row in rows.items() if row.verdict is not Verdict.CONCERNING]
    if any(rows[tip].verdict is not Verdict.INCONCLUSIVE for tip in keeping if tip in trunk_heads):
        return BranchEnd(backup)
    if keeping or snapshot.head is None:
        return None
    row = rows[snapshot.head]
    loss = find_lost_commits(project, state, old, snapshot)
    if loss.undoing:
        return BranchEnd(backup, row._replace(message=f"{state.branch} was merged, but {row.message}"))
    if _is_on_another_branch(project, backup, old):
        return None
    return BranchEnd(backup, _describe_loss(project, state, old, loss.paths, row))


def _is_on_another_branch(project: Project, backup: Backup, commit: str) -> bool:
    on_a_remote = any(ref.endswith(f"/{backup.branch}") for ref in list_branch_tips(project) if "/remotes/" in ref)
    return on_a_remote or bool(outgoing.list_branches_with(project.repo, commit))


def _describe_loss(project: Project, state: RecordedState, old: str, lost: tuple[str, ...], row: Drift) -> Drift:
    paths = text.join_first([quoting.quote(path) for path in lost])
    message = f"{state.branch} was deleted, and {find_trunk(project).name} lacks its work in {paths}"
    fix = f"{show_command('git branch --', state.branch or '', old[:12])} brings it back"
    fix += f"; {advise_accepting(HISTORY)}"
    return row._replace(message=message, fix=fix)
