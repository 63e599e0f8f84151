"""A rebase, merge, cherry-pick, revert, `am` or bisect that is under way."""

import os
import re

from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import program, refs, status
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.snapshot import Snapshot

# A rebase and a bisect detach HEAD, and note here where it was.
_STARTING_PLACES = ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START")
_NOT_A_BRANCH = r"detached HEAD|[0-9a-f]{40,64}|"


def read_working_branch(repo: Repo, *, may_start_git: bool = True) -> str | None:
    """The branch that is checked out, or the one that git returns to when its operation ends."""
    if ref := refs.read_symbolic(repo, repo.git_dir / "HEAD", "HEAD", may_start_git=may_start_git):
        return ref.removeprefix("refs/heads/")
    return _find_starting_branch(repo)


def _find_starting_branch(repo: Repo) -> str | None:
    for trace in _STARTING_PLACES:
        try:
            name = os.fsdecode((repo.git_dir / trace).read_bytes()).strip("\n")
        except OSError:
            continue
        if not re.fullmatch(_NOT_A_BRANCH, name):
            return name.removeprefix("refs/heads/")
    return None


def find_brought_in(repo: Repo, snapshot: Snapshot) -> set[str]:
    """The uncommitted paths that the operation has changed. Git stages them all, and a bisect changes none."""
    if snapshot.operation in (None, "bisect"):
        return set()
    staged = {change.path for change in snapshot.changes if change.has_staged_changes}
    # AUTO_MERGE tells them from what the user has staged since. `am` and an older git do not write it.
    merged = program.ask(repo, "diff-tree", "-r", "-z", "--name-only", "HEAD", "AUTO_MERGE", "--")
    return staged if merged is None else staged.intersection(merged.split("\0"))


def name_operation(operation: str) -> str:
    """The operation as a noun, to follow "a" or "the"."""
    if operation == "am":
        return "`git am`"
    return operation


def advise_ending(operation: str) -> str:
    if operation == "bisect":
        return "run `git bisect reset`"
    return f"run {show_command('git', operation, '--continue')} or {show_command('git', operation, '--abort')}"


def refuse_during_operation(repo: Repo) -> None:
    """For a command that changes our files. The change would stop git's `--continue`, and `--abort` wipes it."""
    if operation := status.find_operation(repo):
        raise Failure(
            f"a {name_operation(operation)} is in progress, and this would change a file that git needs",
            f"{advise_ending(operation)}, then this again; `sessionloop checkpoint` can keep a note until then",
        )
