"""Evidence from content that some changes are in a commit, so that a rebase or a squash is no alarm."""

from collections import Counter
from contextlib import suppress

from sessionloop.base.core.errors import Failure
from sessionloop.repo.arrival.work import Changes, RecordedStop, Work, hash_line, list_changes, shorten_blob_id
from sessionloop.repo.git import diffs, history
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.project.project import Project

_STYLE = b" \t\"',;"
# A quick look misses a squash that is older than this many commits, unless its lines are still there.
_MOST_RECENT_COMMITS = 500


def is_plainly_there(project: Project, base: str, head: str, changes: Changes) -> bool:
    """Whether `head` has all the changes, as far as one git process for any number of branches can tell."""
    if base == head:
        return False
    versions = _list_recent_versions(project, head)
    return versions.keys() >= changes.keys() and all(
        _has_change(project, base, head, path, blob, versions[path]) for path, blob in changes.items()
    )


def _list_recent_versions(project: Project, head: str) -> dict[str, set[str | None]]:
    known: dict[str, dict[str, set[str | None]]] = project.cache.setdefault(_list_recent_versions, {})
    if head not in known and project.may_start_git:
        known[head] = {}
        with suppress(Failure):
            known[head] = diffs.list_recent_blobs(project.repo, [head], _MOST_RECENT_COMMITS)
    return known.get(head, {})


def _has_change(
    project: Project, base: str, head: str, path: str, blob: str | None, versions: set[str | None]
) -> bool:
    """If others had changed the file too, the squash made a version that the branch never had."""
    before, there = (project.history.list_blobs(commit, path).get(path) for commit in (base, head))
    if there == before:
        return False
    if blob in versions:
        return True
    contents = [project.history.read_blob(id) if id else b"" for id in (before, blob, there)]
    counts = [Counter(filter(None, map(bytes.strip, data.splitlines()))) for data in contents if data is not None]
    if len(counts) < len(contents):
        return False
    old, ours, theirs = counts
    return ours != old and ours - old <= theirs - old and old - ours <= old - theirs


def find_lost_files(project: Project, work: Work, old: str, head: str) -> list[str]:
    """The files whose changes in `old` never reached `head` in any form."""
    base = project.history.find_merge_base(old, head)
    differing = list_changes(project, old, head)
    changed = list_changes(project, base, old)
    blobs = {path: blob for path, blob in changed.items() if path in differing and not work.is_record(path)}
    doubtful = {path: differing[path] for path in _find_unseen_versions(project.repo, base, head, blobs)}
    if not doubtful or base is None:
        return list(doubtful)
    return _find_files_with_lost_lines(project.repo, base, old, head, doubtful)


def _find_unseen_versions(repo: Repo, base: str | None, head: str, blobs: dict[str, str | None]) -> list[str]:
    """The paths that no commit from `base` to `head` gave exactly that blob."""
    if not blobs:
        return []
    seen = {(version.path, version.blob) for version in diffs.list_versions(repo, head, base, list(blobs))}
    return [path for path, blob in blobs.items() if (path, blob) not in seen]


def _find_files_with_lost_lines(
    repo: Repo, base: str, old: str, head: str, blobs_in_head: dict[str, str | None]
) -> list[str]:
    """A rebase can mix a file with other people's changes. Its own lines are then all that is left to look for."""
    paths = list(blobs_in_head)
    wanted = diffs.diff_lines(repo, base, old, paths)
    arrived = diffs.diff_lines_of_each_commit(repo, base, head, paths)
    # A file that HEAD lacks may have been renamed, so its lines count wherever they are.
    if absent := [path for path, blob in blobs_in_head.items() if blob is None]:
        anywhere = set().union(*diffs.diff_lines_of_each_commit(repo, base, head, []).values())
        arrived |= dict.fromkeys(absent, anywhere)
    return [
        path for path in paths if not wanted.get(path) or not have_arrived(wanted[path], arrived.get(path, set()))
    ]


def have_arrived(wanted: set[bytes], arrived: set[bytes]) -> bool:
    """A formatter may have changed their quotes, commas and spacing."""
    if wanted <= arrived:
        return True
    return {line.translate(None, _STYLE) for line in wanted} <= {line.translate(None, _STYLE) for line in arrived}


def has_recorded_work(project: Project, stop: RecordedStop, head: str) -> bool:
    """The same question in a clone that never had the commits, answered from the stop's fingerprints."""
    base = stop.base and project.history.resolve(stop.base)
    if not base or not history.contains(project.history, head, base):
        return False
    fingerprints = stop.fingerprints
    versions = diffs.list_versions(project.repo, head, base, list(fingerprints))
    return all(
        any(
            _matches_fingerprint(project, version.blob, fingerprint) for version in versions if version.path == path
        )
        for path, fingerprint in fingerprints.items()
    )


def _matches_fingerprint(project: Project, blob: str | None, fingerprint: str) -> bool:
    recorded_blob, *line_hashes = fingerprint.split() or [""]
    if shorten_blob_id(blob) == recorded_blob:
        return True
    if blob is None or not line_hashes:
        return False
    lines = project.require_blob(blob).split(b"\n")
    return set(line_hashes) <= {hash_line(diffs.squeeze_spaces(line)) for line in lines}
