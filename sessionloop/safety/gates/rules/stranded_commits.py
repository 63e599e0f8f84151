"""Commits on a detached HEAD that no branch or tag holds. Git would lose them in time."""

from collections.abc import Iterator

from sessionloop.repo.git import jujutsu, refs
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import GateScope, Worktree
from sessionloop.safety.gates.rule_files import Rule

# It reports under a rule that unfinished_git.py declares.
RULES: list[Rule] = []
ORDER = 60


def check_worktree(project: Project, worktree: Worktree) -> Iterator[Finding]:
    snapshot = worktree.snapshot
    # A rebase or a bisect detaches HEAD by itself, and has its own finding.
    if worktree.scope is GateScope.PUSH or snapshot.branch or snapshot.operation:
        return
    if (
        snapshot.head
        and not jujutsu.is_colocated(project.repo)
        and not refs.is_on_a_ref(project.repo, snapshot.head)
    ):
        yield Finding("detached-head", "the detached HEAD has commits on no branch", "run `git switch -c NAME`")
