"""The commits whose work is lost when a branch is rewritten."""

from collections import Counter
from collections.abc import Sequence

from sessionloop.base.core.errors import Failure
from sessionloop.repo.arrival import content
from sessionloop.repo.arrival.work import Work, list_changes
from sessionloop.repo.git import diffs
from sessionloop.repo.git.commit_lines import SignedCommit, list_commits_only_in
from sessionloop.repo.project.project import Project


def list_dropped_commits(
    project: Project, old: str, new: str, lasting: Sequence[str], *, except_by: str
) -> list[SignedCommit]:
    """Those of `old` that no `lasting` tip has, and whose work `new` lacks, oldest first. Raises if we cannot tell.

    `except_by` is the address of an author whose commits do not count.
    """
    gone = list_commits_only_in(project.repo, old, [new, *lasting])
    suspects = [commit for commit in gone if commit.author != except_by.lower()]
    if not suspects:
        return []
    base = project.history.find_merge_base(old, new)
    if base is None and project.repo.is_shallow:
        raise Failure("this shallow clone lacks the history that they share", "run `git fetch --unshallow`")
    # A rebase keeps a commit's signature, even if a conflict changes its lines. A script's commits can share one.
    copies = Counter(commit.signature for commit in list_commits_only_in(project.repo, new, [old]))
    uncopied = Counter(commit.signature for commit in gone) - copies
    suspects = [commit for commit in suspects if commit.signature in uncopied]
    if not suspects:
        return []
    lost_files = set(content.find_lost_files(project, Work(old), old, new))
    return [commit for commit in suspects if _is_lost(project, commit, base, old, new, lost_files)]


def _is_lost(
    project: Project, commit: SignedCommit, base: str | None, old: str, new: str, lost_files: set[str]
) -> bool:
    """Others may have changed the same files, so the commit's own lines decide, as far as `old` still had them."""
    repo = project.repo
    changed = list(list_changes(project, commit.parent, commit.id))
    if base is None or commit.parent is None:
        return not lost_files.isdisjoint(changed)
    paths = [path for path in changed if path in list_changes(project, old, new)]
    if not paths:
        return False
    own = diffs.diff_lines(repo, commit.parent, commit.id, paths)
    kept = diffs.diff_lines(repo, base, old, paths)
    undone = diffs.diff_lines(repo, old, new, paths)
    arrived = diffs.diff_lines_of_each_commit(repo, base, new, paths)
    for path in paths:
        lines, in_old, in_new = (found.get(path, set()) for found in (own, kept, arrived))
        if path in lost_files and not (lines and content.have_arrived(lines & in_old, in_new)):
            return True
        # It may have taken out what the branch had added, which leaves no trace in `kept`.
        taken_out = {b"+" + line[1:] for line in lines - in_old if line.startswith(b"-")}
        if taken_out and taken_out <= undone.get(path, set()):
            return True
    return False
