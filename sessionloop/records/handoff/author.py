"""Who made a stop. One from an earlier release does not say, and then its commit does."""

import re
from contextlib import suppress
from functools import lru_cache

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import yaml
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records.handoff.model import Handoff, HandoffFile
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.user import Author, read_user

_MOST_COMMITS_BACK = 500
_AUTHOR_KEYS = r"(?m)^(?:author|address): .*(?:\n .*)*"


def find_author(project: Project, handoff_file: HandoffFile) -> str:
    """The name; empty if it is not known. `project` is the worktree or the `CommitView` that has the file."""
    state = handoff_file.handoff.state
    if state is None:
        return ""
    if state.author:
        return text.one_line(sanitize_text(state.author))
    if project.private.find(handoff_file.path):
        return read_user(project).name
    with suppress(Failure):
        if commit := _find_first_commit(project, handoff_file.path, state.time):
            return sanitize_text(project.history.list_commits(commit, None, 1)[0].author)
    return ""


def fill_in_author(project: Project, handoff_file: HandoffFile) -> Handoff:
    """The handoff with the answer of `find_author` in its state. It is for showing, and never for writing."""
    handoff = handoff_file.handoff
    if handoff.state is None:
        return handoff
    return handoff.with_state(handoff.state._replace(author=find_author(project, handoff_file)))


def peek_at_author(data: bytes) -> Author | None:
    """The one that a stop's file records. This is asked of many files, so it parses no more than it must."""
    _, mark, state = TextFile(data).text.rpartition("\nsessionloop: ")
    keys = re.findall(_AUTHOR_KEYS, state.partition("\n```")[0])
    return _parse_author("\n".join(keys)) if mark and keys else None


@lru_cache(maxsize=256)
def _parse_author(keys: str) -> Author | None:
    with suppress(Failure):
        values = yaml.load(keys, "state")
        return Author(str(values.get("author", "")), str(values.get("address", "")))
    return None


def _find_first_commit(project: Project, path: str, time: str) -> str | None:
    """Where the file got the stop of that time, which a collect or an automatic checkpoint leaves as it is.

    `status` asks this of every branch, so it starts no git of its own.
    """
    history = project.history
    verdicts: dict[str | None, bool] = {None: False}

    def has_stop(commit: str) -> bool:
        blob = history.list_blobs(commit, path).get(path)
        if blob and blob not in verdicts:
            data = history.read_blob(blob)
            if data is None:
                raise Failure(f"this partial clone has yet to fetch {path} of {commit[:7]}")
            verdicts[blob] = bool(re.search(rf"(?m)^time: \W?{re.escape(time)}", TextFile(data).text))
        return verdicts[blob]

    commit = history.resolve(project.resolve_head() or "HEAD")
    if commit is None or not has_stop(commit):
        return None
    for _ in range(_MOST_COMMITS_BACK):
        first = history.resolve(f"{commit}^")
        if first is None:
            # The first commit of a shallow clone seems to add every file.
            return None if project.repo.is_shallow else commit
        parent: str | None = first if has_stop(first) else history.resolve(f"{commit}^2")
        if parent is None or not has_stop(parent):
            return commit
        commit = parent
    return None
