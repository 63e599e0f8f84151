"""What this clone has sent and taken, and what it last saw waiting. It is kept in git's folder.

Without it, `take` only refuses more often.
"""

import json
import platform
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from sessionloop.base.core import clock, files, text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import schema
from sessionloop.records.sent.parcel import VERSION, Parcel
from sessionloop.repo.project.identity import make_random_id, read_random_id
from sessionloop.repo.project.layout import SENT_FOLDER
from sessionloop.repo.project.line import name_worktree
from sessionloop.repo.project.project import Project

T = TypeVar("T")
LIFETIME = timedelta(days=30)
_MOST_A_BRANCH = 10


class Exchange(NamedTuple):
    """A parcel that a worktree has sent or taken. It is written before a send, and `is_confirmed` after it.

    Only a parcel of this clone's own that is still on the remote has a `ref` here. It `is_away` once
    `take` has put its files aside for another branch's.
    """

    parcel: Parcel
    worktree: str = ""
    is_confirmed: bool = True
    is_away: bool = False


class Waiting(NamedTuple):
    """A parcel without its lists. It `is_own` if the user sent it."""

    parcel: Parcel
    files: int = 0
    is_own: bool = False


def name_sender(project: Project) -> str:
    """A clone that was copied, as into a container, must not write the refs of its original."""
    id = read_random_id(project) if project.writer.dry_run else make_random_id(project)
    return text.digest(id, platform.node(), project.repo.common_dir)


def is_expired(parcel: Parcel) -> bool:
    return clock.now().timestamp() - clock.to_seconds(parcel.time) > LIFETIME.total_seconds()


def read_exchanges(project: Project) -> list[Exchange]:
    """Oldest first."""
    return _read(project, "exchanges", Exchange)


def list_held(project: Project, branch: str | None) -> list[Exchange]:
    """Those that this worktree's work on a branch goes on from, newest first."""
    worktree = name_worktree(project.repo)
    return [
        one
        for one in reversed(read_exchanges(project))
        if (one.parcel.branch, one.worktree) == (branch, worktree) and not one.is_away
    ]


def list_included(held: Iterable[Exchange]) -> list[str]:
    return list(dict.fromkeys(id for one in held for id in (one.parcel.id, *one.parcel.includes)))


def add_exchange(project: Project, parcel: Parcel, *, is_confirmed: bool = True) -> None:
    """The caller holds the lock, here and for each other write."""
    others = [one for one in read_exchanges(project) if one.parcel.id != parcel.id]
    if is_confirmed:
        # Its ref has the new parcel now.
        place = (parcel.remote, parcel.ref)
        others = [_forget_ref(one) if (one.parcel.remote, one.parcel.ref) == place else one for one in others]
    oldest = [one for one in others if one.parcel.branch == parcel.branch][: 1 - _MOST_A_BRANCH]
    kept = [one for one in others if one not in oldest or one.parcel.ref]
    save_exchanges(project, [*kept, Exchange(parcel, name_worktree(project.repo), is_confirmed)])


def forget_refs(project: Project, remote: str, refs: Collection[str]) -> None:
    exchanges = read_exchanges(project)
    save_exchanges(
        project,
        [_forget_ref(one) if one.parcel.remote == remote and one.parcel.ref in refs else one for one in exchanges],
    )


def _forget_ref(exchange: Exchange) -> Exchange:
    return exchange._replace(parcel=exchange.parcel._replace(ref=""))


def save_exchanges(project: Project, exchanges: Iterable[Exchange]) -> None:
    """One whose ref is still to be removed stays, however old."""
    _write(project, "exchanges", [one for one in exchanges if one.parcel.ref or not is_expired(one.parcel)])


def read_waiting(project: Project) -> list[Waiting]:
    """Newest first, as of the last fetch."""
    return [one for one in _read(project, "waiting", Waiting) if not is_expired(one.parcel)]


def save_waiting(project: Project, waiting: list[Waiting]) -> None:
    if waiting or _locate(project, "waiting").exists():
        _write(project, "waiting", waiting)


def _locate(project: Project, name: str) -> Path:
    return project.repo.common_dir / SENT_FOLDER / f"{name}.json"


def _read(project: Project, name: str, shape: type[T]) -> list[T]:
    """Without it, `take` only knows less, and so refuses more."""
    with suppress(Failure, ValueError, LookupError, TypeError, RecursionError):
        if (data := files.read(_locate(project, name))) and (values := json.loads(data))["version"] == VERSION:
            return [cast(T, _parse(json.dumps(item), cast(Any, shape))) for item in values["items"]]
    return []


@lru_cache(256)
def _parse(item: str, shape: Any) -> object:
    """One send reads the same long lists five times."""
    return schema.from_data(shape, json.loads(item), "it", strict=False)


def _write(project: Project, name: str, items: Iterable[object]) -> None:
    data = json.dumps({"version": VERSION, "items": [schema.to_data(item) for item in items]}).encode()
    project.writer.put(_locate(project, name), data, mode=files.OWNER_ONLY, listed=False)
