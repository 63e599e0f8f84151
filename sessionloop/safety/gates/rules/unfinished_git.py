"""A git operation that is under way, and changes on a detached HEAD."""

from collections.abc import Iterator

from sessionloop.records.handoff.own_files import list_uncommitted_work
from sessionloop.repo.git.jujutsu import is_colocated
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import Worktree
from sessionloop.safety.gates.rule_files import Rule

RULES = [
    Rule("in-progress", Severity.BLOCK, "A merge, rebase, cherry-pick, revert, `am` or bisect is under way."),
    Rule(
        "detached-head",
        Severity.BLOCK,
        "Changes, or commits that no ref holds, on a detached HEAD. Not with Jujutsu.",
    ),
]
ORDER = 20


def check_worktree(project: Project, worktree: Worktree) -> Iterator[Finding]:
    snapshot = worktree.snapshot
    if snapshot.operation:
        yield _report_operation(snapshot.operation)
    elif snapshot.branch is None and not is_colocated(project.repo) and list_uncommitted_work(project, snapshot):
        yield Finding("detached-head", "there are changes on a detached HEAD", "run `git switch -c NAME`")


def _report_operation(operation: str) -> Finding:
    from sessionloop.repo.git.operations import advise_ending, name_operation

    return Finding("in-progress", f"a {name_operation(operation)} is in progress", advise_ending(operation))
