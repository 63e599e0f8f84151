"""The uncommitted changes inside submodules."""

from collections.abc import Callable, Iterator

from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import discover
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.snapshot import Change, Snapshot


def list_inner_changes(
    repo: Repo, snapshot: Snapshot, take_snapshot: Callable[[Repo], Snapshot]
) -> Iterator[tuple[Change, Repo]]:
    """Each under its path from the outer root, with the submodule that has its blobs. A broken one has none."""
    for path in snapshot.submodules:
        try:
            submodule = discover.find(repo.root / path)
            if submodule.root != repo.root / path:
                continue
            inner = take_snapshot(submodule)
        except Failure:
            continue
        own = [(change, submodule) for change in inner.changes]
        for change, holder in (*own, *list_inner_changes(submodule, inner, take_snapshot)):
            yield change._replace(path=f"{path}/{change.path}"), holder
