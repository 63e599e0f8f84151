"""The commits and changed files since an earlier commit."""

from contextlib import suppress
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.base.secrets.scan import redact, select_with_secrets
from sessionloop.records.handoff.own_files import build_work_pathspecs, is_own_file, list_uncommitted_work
from sessionloop.repo.git import diffs, quoting
from sessionloop.repo.git.commit_lines import list_commits_to, list_paths_of, list_signatures
from sessionloop.repo.git.snapshot import Commit, Snapshot
from sessionloop.repo.project.project import Project

_MOST_COMMITS = 20


class Progress(NamedTuple):
    """`commits` are the newest of `total`. Unless the earlier commit is `known`, they are just the last commit."""

    commits: list[Commit]
    total: int
    files: list[str]
    known: bool

    def describe(self) -> str:
        """The summary of a wrap that was given none."""
        files = "no changed files"
        if self.files:
            files = f"changed {text.join_first([quoting.quote(path) for path in self.files], 5)}"
        subjects = text.join_first([commit.subject for commit in self.commits[:3]])
        if self.known and self.commits:
            return f"{text.count(self.total, 'commit')} since the last handoff ({subjects}); {files}."
        if self.known:
            return f"No new commits; {files}."
        if self.commits:
            return f"At {self.commits[0].id[:7]} ({subjects}); {files}."
        return f"No commits; {files}."


NO_PROGRESS = Progress([], 0, [], known=False)


def measure_progress(
    project: Project, since: str | None, snapshot: Snapshot, *, from_start: bool = False
) -> Progress:
    """`from_start` says that there was no commit yet at the earlier time, so every file is new."""
    return _add_uncommitted(
        project, _measure_commits(project, since, snapshot.head, from_start=from_start), snapshot
    )


def measure_branch_progress(project: Project, since: str, fork: str, head: str, snapshot: Snapshot) -> Progress:
    """After a rebase or a merge of the trunk: without the trunk's commits, or new copies of earlier ones."""
    earlier = set(list_signatures(project.repo, since, fork, []).values())
    signatures = list_signatures(project.repo, head, fork, [])
    commits = [
        commit for commit in list_work_commits(project, head, fork) if signatures.get(commit.id) not in earlier
    ]
    files = list_paths_of(project.repo, [commit.id for commit in commits])
    return _add_uncommitted(project, Progress(commits[:_MOST_COMMITS], len(commits), files, known=True), snapshot)


def _add_uncommitted(project: Project, committed: Progress, snapshot: Snapshot) -> Progress:
    paths = {*committed.files, *(change.path for change in list_uncommitted_work(project, snapshot))}
    unnameable = select_with_secrets(paths)
    paths = (paths - unnameable) | set(map(redact, unnameable))
    return committed._replace(
        commits=[commit._replace(subject=sanitize_text(commit.subject)) for commit in committed.commits],
        files=sorted(path for path in paths if not is_own_file(project, path)),
    )


def _measure_commits(project: Project, since: str | None, head: str | None, *, from_start: bool) -> Progress:
    if head is None:
        return NO_PROGRESS
    old = since
    if since and since != head:
        old = project.history.resolve(since)
    if old == head:
        return Progress([], 0, [], known=True)
    if old:
        return _measure_range(project, old, head)
    files = []
    if from_start:
        files = list(diffs.list_changed(project.repo, diffs.empty_tree_id(head), head))
    return Progress(
        list_work_commits(project, head, None, 1) or project.history.list_commits(head, None, 1),
        0,
        files,
        known=False,
    )


def _measure_range(project: Project, old: str, head: str) -> Progress:
    commits = list_work_commits(project, head, old)
    return Progress(
        commits[:_MOST_COMMITS], len(commits), list(diffs.list_changed(project.repo, old, head)), known=True
    )


def list_work_commits(project: Project, tip: str, since: str | None, most: int = -1) -> list[Commit]:
    """A commit of nothing but our own files is no progress. A partial clone may be unable to tell."""
    with suppress(Failure):
        return list_commits_to(project.repo, tip, since, build_work_pathspecs(project), most)
    return project.history.list_commits(tip, since, _MOST_COMMITS)
