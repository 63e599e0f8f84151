"""The stretches of history that can hold news: since the handoff, on the upstream, and on the trunk."""

from typing import NamedTuple

from sessionloop.records.handoff.model import Handoff
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.repo.arrival.work import shorten_blob_id
from sessionloop.repo.git import diffs, quoting
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, list_trunk_heads


class Stretch(NamedTuple):
    """Some history, and the user's files that it changes. `place` names the branch, unless it is HEAD.

    `own_files` are those of ours that it changes.
    """

    since: str
    tip: str
    changes: dict[str, str | None]
    place: str = ""
    own_files: frozenset[str] = frozenset()


def read_since_handoff(project: Project, handoff: Handoff, head: str) -> Stretch | None:
    """Committing a file just as the handoff saw it is no news."""
    state = handoff.state
    if state is None or state.last_described_head in (None, head):
        return None
    since = project.history.resolve(state.last_described_head or head)
    if since is None:
        return None
    stretch = read_stretch(project, since, head)
    seen = {
        path
        for path, blob in stretch.changes.items()
        if state.dirty.get(quoting.quote(path)) == shorten_blob_id(blob)
    }
    return stretch._replace(changes={path: blob for path, blob in stretch.changes.items() if path not in seen})


def read_upstream(project: Project, snapshot: Snapshot, head: str) -> Stretch | None:
    """If it has diverged, its changes may only be our own from before an amend."""
    upstream = snapshot.upstream
    if upstream and upstream.behind and not upstream.ahead and (tip := project.history.resolve(upstream.name)):
        return read_stretch(project, head, tip, upstream.name)
    return None


def read_trunk(project: Project, snapshot: Snapshot, head: str) -> Stretch | None:
    """What the trunk has done since this branch left it. Of its refs, a remote's is named first.

    On a fork's own trunk, that is what the other remote has done. The branch's upstream has a row of its own.
    """
    trunk = find_trunk(project)
    candidates = set(trunk.tips)
    if snapshot.branch == trunk.name:
        followed = snapshot.upstream.name if snapshot.upstream else f"origin/{trunk.name}"
        candidates -= {f"refs/heads/{trunk.name}", f"refs/remotes/{followed}"}
    for ref in sorted(candidates, reverse=True):
        tip = trunk.tips[ref]
        if tip in list_trunk_heads(project) and (fork := project.history.find_merge_base(head, tip)) not in (
            None,
            tip,
        ):
            return read_stretch(project, fork or tip, tip, ref.split("/", 2)[2])
    return None


def read_stretch(project: Project, since: str, tip: str, place: str = "") -> Stretch:
    changes = diffs.list_changed(project.repo, since, tip)
    own = frozenset(path for path in changes if is_own_file(project, path))
    return Stretch(since, tip, {path: changes[path] for path in changes if path not in own}, place, own)
