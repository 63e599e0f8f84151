"""What became of the files that the handoff names. For its summary, only a deletion or rename here is news."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.formats import escaping
from sessionloop.base.formats.named_paths import NamedPaths
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records.handoff.model import Handoff, RecordedState
from sessionloop.records.handoff.own_files import list_uncommitted_work
from sessionloop.repo.arrival.work import shorten_blob_id
from sessionloop.repo.git import diffs, quoting, status
from sessionloop.repo.git.commit_lines import list_commits_to
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.identity import read_worktree_id
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.stretches import Stretch

MOST_NAMED_FILES = 10
_MOST_FILES_COMPARED = 200
_SUMMARY = "the summary"


class FileNews(NamedTuple):
    path: str
    message: str
    commit: str | None = None


def list_file_news(
    project: Project, handoff: Handoff, snapshot: Snapshot, stretches: list[Stretch]
) -> list[FileNews]:
    return list(islice(_find_news(project, handoff, snapshot, stretches), MOST_NAMED_FILES))


def describe_commit(id: str, subject: str) -> str:
    return f"{id[:7]} {text.shorten(sanitize_text(subject), 50)}"


def _find_news(
    project: Project, handoff: Handoff, snapshot: Snapshot, stretches: list[Stretch]
) -> Iterator[FileNews]:
    """Each file is told of once, and what happened in this worktree comes first."""
    state = handoff.state
    sources = {
        "a next step": NamedPaths(handoff.steps),
        "a blocker": NamedPaths(handoff.blockers),
        _SUMMARY: NamedPaths([escaping.unescape(handoff.summary)]),
    }
    told = set()
    if state:
        for path, content in _list_removed(project, state, snapshot).items():
            if (source := _find_source(project, sources, path)) and not project.exists(path):
                told.add(path)
                yield _describe_removed(project, state, snapshot, path, source, content)
    for stretch in stretches:
        for path, blob in stretch.changes.items():
            source = None if path in told else _find_source(project, sources, path)
            if source is None or (not blob and _was_gone(project, state, path)):
                continue
            if source == _SUMMARY and (blob or stretch.place):
                continue
            news = _describe_committed(project, path, source, stretch)
            # With no commit that deleted it, the file is merely on another branch.
            if news.commit or source != _SUMMARY:
                told.add(path)
                yield news


def _find_source(project: Project, sources: dict[str, NamedPaths], path: str) -> str | None:
    """A name that is the whole path of one file does not stand for a namesake in some folder."""
    for source, named in sources.items():
        if named.has(path):
            namesakes = (name for name in named.names if path.endswith(f"/{name}"))
            if path in named.names or not any(os.path.isfile(project.root / name) for name in namesakes):
                return source
    return None


def _was_gone(project: Project, state: RecordedState | None, path: str) -> bool:
    """Whether the handoff was written without the file."""
    if state is None or state.head is None:
        return False
    if recorded := state.dirty.get(quoting.quote(path)):
        return recorded == status.GONE
    return bool(project.history.resolve(state.head)) and not project.history.list_blobs(state.head, path)


def _list_removed(project: Project, state: RecordedState, snapshot: Snapshot) -> dict[str, str]:
    """The deletions that comparing two commits would not show, each with the start of the file's last blob id."""
    removed = {}
    if state.dirty and state.branch == snapshot.branch and state.worktree == read_worktree_id(project):
        removed = {
            quoting.unquote(path): content for path, content in state.dirty.items() if content != status.GONE
        }
    for change in list_uncommitted_work(project, snapshot):
        # Past its limit, the handoff cannot say which files were gone already.
        if change.is_deleted and quoting.quote(change.path) not in state.dirty and not state.more_dirty:
            removed[change.path] = shorten_blob_id(change.staged or change.committed)
    return removed


def _describe_removed(
    project: Project, state: RecordedState, snapshot: Snapshot, path: str, source: str, content: str
) -> FileNews:
    from sessionloop.repo.git.path_history import list_staged_renames

    head = snapshot.head or "HEAD"
    since = state.head and project.history.resolve(state.head)
    if since and since != head and not project.history.list_blobs(head, path):
        news = _describe_committed(project, path, source, Stretch(since, head, {path: None}))
        if news.commit:
            return news
    new_paths = [new for new, old in list_staged_renames(project.repo).items() if old == path] or [
        change.path
        for change in list_uncommitted_work(project, snapshot)[:_MOST_FILES_COMPARED]
        if not change.committed
        and quoting.quote(change.path) not in state.dirty
        and status.hash_file(project.root / change.path, len(head)) == content
    ]
    change = f"renamed to {quoting.quote(new_paths[0])}" if new_paths else "deleted"
    return FileNews(path, f"{quoting.quote(path)}, which {source} names, was {change} in the worktree")


def _describe_committed(project: Project, path: str, source: str, stretch: Stretch) -> FileNews:
    message = f"{quoting.quote(path)}, which {source} names, was {_describe_change(project, path, stretch)}"
    if stretch.place:
        message += f" on {stretch.place}"
    for commit in list_commits_to(project.repo, stretch.tip, stretch.since, [f":(literal){path}"], 1):
        return FileNews(
            path, f"{message} by {describe_commit(commit.id, commit.subject)} ({commit.author})", commit.id
        )
    return FileNews(path, message)


def _describe_change(project: Project, path: str, stretch: Stretch) -> str:
    if stretch.changes[path]:
        if project.history.list_blobs(stretch.since, path):
            return "changed"
        return "added"
    if new_path := diffs.list_renames(project.repo, stretch.since, stretch.tip).get(path):
        return f"renamed to {quoting.quote(new_path)}"
    return "deleted"
