"""What a reviewer is told beside the gate's verdict: the branch's handoff, and the decisions of the change."""

from collections.abc import Mapping
from typing import NamedTuple

from sessionloop.records.handoff.model import Handoff
from sessionloop.records.ledger.cached import read_content
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import read_decisions, select_touched
from sessionloop.repo.git import refs
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_fork_point, list_branch_tips, read_branch
from sessionloop.reports.board.proposed import ReviewedBranch, read_own_handoff
from sessionloop.safety.gates.commit_range import CommitRange
from sessionloop.safety.gates.gate import GateResult


class Review(NamedTuple):
    """`governing` are the decisions whose files the change touches, and `recorded` those that it adds."""

    branch: str | None
    handoff: Handoff | None
    governing: tuple[Decision, ...]
    recorded: tuple[Decision, ...]


def review_change(project: Project, result: GateResult, environment: Mapping[str, str]) -> Review:
    """`environment` is that of a GitHub Actions job. What cannot be read is a warning, and changes no verdict."""
    branch = _find_branch(project, result.commits, environment)
    name = None
    handoff = None
    decisions: list[Decision] = []
    recorded: tuple[Decision, ...] = ()
    if branch:
        name = branch.name
        with project.best_effort():
            handoff = _read_handoff(project, branch, result.commits)
    with project.best_effort():
        decisions = read_decisions(project).decisions
        recorded = _select_recorded(project, decisions, result)
    return Review(name, handoff, select_touched(decisions, result.paths), recorded)


def _find_branch(
    project: Project, commits: CommitRange | None, environment: Mapping[str, str]
) -> ReviewedBranch | None:
    if name := environment.get("GITHUB_HEAD_REF"):
        return ReviewedBranch(name, is_of_pull_request=True)
    if commits and commits.tip_name != "HEAD":
        for prefix in ("", "refs/heads/", "refs/remotes/"):
            if prefix + commits.tip_name in list_branch_tips(project):
                return ReviewedBranch(refs.split_branch_ref(prefix + commits.tip_name)[1])
    if name := read_branch(project):
        return ReviewedBranch(name)
    ref = environment.get("GITHUB_REF", "")
    if ref.startswith("refs/heads/"):
        return ReviewedBranch(ref.removeprefix("refs/heads/"))
    return None


def _read_handoff(project: Project, branch: ReviewedBranch, commits: CommitRange | None) -> Handoff | None:
    tip = project.history.resolve("HEAD")
    base = None
    if commits:
        tip, base = commits.tip, commits.base
    if tip is None:
        return None
    if branch.is_of_pull_request:
        fork = base or find_fork_point(project, tip)
    else:
        # The branch's handoff may have come with an earlier push.
        fork = find_fork_point(project, tip)
    own = read_own_handoff(project, branch, tip, fork)
    if own is None:
        return None
    return own.handoff


def _select_recorded(project: Project, decisions: list[Decision], result: GateResult) -> tuple[Decision, ...]:
    paths = set(result.paths)
    in_changed_files = [decision for decision in decisions if decision.path in paths]
    base = project.history.resolve("HEAD")
    if result.commits:
        base = result.commits.base
    if base is None or not in_changed_files:
        return tuple(in_changed_files)
    earlier = read_content(CommitView(project, base)).decisions
    hashes = {decision.hash for decision in earlier}
    return tuple(decision for decision in in_changed_files if decision.hash not in hashes)
