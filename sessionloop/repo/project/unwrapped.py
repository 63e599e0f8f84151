"""The conversations that ended without a wrap. They are kept in git's folder, which outlasts a worktree.

Each has a marker, whose `state` goes from `pending` to `in_progress`, and from there to `done`, back to `pending`,
or to `given_up`. Beside the markers, one file a worktree says when that last wrapped. Hooks import this file.
"""

import json
import os
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sessionloop.base.core import clock, files, text
from sessionloop.base.core.errors import Failure
from sessionloop.base.hosts.shared.records import parse_record
from sessionloop.repo.git import history
from sessionloop.repo.git.operations import read_working_branch
from sessionloop.repo.project.clone_folder import CloneFolder
from sessionloop.repo.project.line import name_worktree
from sessionloop.repo.project.project import Project

_WRAP_SUFFIX = ".wrap"
_MOST_KEPT = 50


class Marker(NamedTuple):
    """The fields are keys on disk. `order` is the real time of the end in nanoseconds, since `ended` has seconds.

    `version` tells whether the transcript has changed. `worktree`, `root`, `branch` and `head` say where the
    conversation was. Once it is done, `body` and `doubts` are what the deferred wrap found.
    """

    transcript: str = ""
    state: str = "pending"
    ended: str = ""
    order: int = 0
    tries: int = 0
    error: str = ""
    version: list[Any] = []
    worktree: str = ""
    root: str = ""
    branch: str = ""
    head: str = ""
    body: str = ""
    doubts: list[Any] = []

    @property
    def is_waiting(self) -> bool:
        return self.state in ("pending", "in_progress")


def describe_ending(project: Project, transcript: Path) -> Marker:
    """A marker for a conversation that ends here and now."""
    marker = _locate_here(project)._replace(transcript=str(transcript), ended=clock.stamp(), order=time.time_ns())
    with suppress(OSError, ValueError):
        stat = os.stat(transcript)
        marker = marker._replace(version=[str(transcript), stat.st_size, stat.st_mtime_ns])
    # With no git to start, the commit of a SHA-256 or reftable repo cannot be told.
    with suppress(Failure):
        marker = marker._replace(
            branch=read_working_branch(project.repo, may_start_git=project.may_start_git) or ""
        )
        if project.may_start_git or history.open_without_git(project.repo):
            marker = marker._replace(head=project.resolve_head() or "")
    return marker


def mark_unwrapped(project: Project, name: str, transcript: Path) -> None:
    """Gemini CLI announces one end three times. Unless the transcript has changed, the first marker stands."""
    marker = describe_ending(project, transcript)
    if not marker.version or marker.version != read_markers(project).get(name, Marker()).version:
        save_marker(project, name, marker)


def read_markers(project: Project) -> dict[str, Marker]:
    """By name, oldest first. One that names no worktree is in this worktree's own folder."""
    here = _locate_here(project)
    markers = {}
    for path in _list_files(project, ".json"):
        values = _read_values(path)
        known = {key: values[key] for key, usual in here._asdict().items() if type(values.get(key)) is type(usual)}
        if "transcript" in known:
            markers[path.stem] = here._replace(**known)
    return dict(sorted(markers.items(), key=lambda item: (clock.to_seconds(item[1].ended), item[1].order)))


def list_waiting(project: Project) -> list[str]:
    return [name for name, marker in read_markers(project).items() if marker.is_waiting]


def save_marker(project: Project, name: str, marker: Marker) -> None:
    _save_values(project, f"{name}.json", marker._asdict())


def remove_marker(project: Project, name: str) -> None:
    for place in _open_folder(project).list_places():
        project.writer.remove(place / f"{name}.json", listed=False)


def lock_markers(project: Project) -> AbstractContextManager[None]:
    """Raises `files.Busy` at once if another process has them."""
    return files.locked(_open_folder(project).prepare(), patience=0)


def forget_old(project: Project) -> None:
    """A marker that is still waiting stays. So does the wrap of each worktree that has a marker."""
    markers = read_markers(project)
    for name in list(markers)[:-_MOST_KEPT]:
        if not markers[name].is_waiting:
            remove_marker(project, name)
    needed = {text.digest(marker.worktree) for marker in markers.values()}
    for path in sorted(_list_files(project, _WRAP_SUFFIX), key=os.path.getmtime)[:-_MOST_KEPT]:
        if path.stem not in needed:
            project.writer.remove(path, listed=False)


def note_wrap(project: Project) -> None:
    """A clone in which no conversation has ended unwrapped is spared the write."""
    if _list_files(project, ".json"):
        _save_values(project, text.digest(name_worktree(project.repo)) + _WRAP_SUFFIX, {"order": time.time_ns()})


def read_wrap_order(project: Project, worktree: str) -> int:
    """As a marker's `order`; 0 if no wrap of that worktree is known."""
    name = text.digest(worktree) + _WRAP_SUFFIX
    orders = [_read_values(place / name).get("order") for place in _open_folder(project).list_places()]
    return max((order for order in orders if isinstance(order, int)), default=0)


def _locate_here(project: Project) -> Marker:
    return Marker(worktree=name_worktree(project.repo), root=str(project.root))


def _open_folder(project: Project) -> CloneFolder:
    return CloneFolder(project.repo, project.local, "deferred")


def _list_files(project: Project, suffix: str) -> list[Path]:
    places = _open_folder(project).list_places()
    return [place / name for place in places for name in files.list_names(place) if name.endswith(suffix)]


def _read_values(path: Path) -> dict[str, Any]:
    with suppress(Failure):
        return parse_record(files.read(path) or b"")
    return {}


def _save_values(project: Project, name: str, values: dict[str, Any]) -> None:
    """A copy in the sandbox's place would hide this one."""
    if project.writer.dry_run:
        return
    folder = _open_folder(project)
    place = folder.prepare()
    project.writer.put(place / name, json.dumps(values).encode(), mode=files.OWNER_ONLY, listed=False)
    for other in folder.list_places():
        if other not in (place, folder.usual):
            project.writer.remove(other / name, listed=False)
