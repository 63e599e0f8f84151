"""What has changed that matters to this work. A notice is for the reader, and never stops a deploy."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.named_paths import WORD, NamedPaths
from sessionloop.records.handoff.model import Handoff, HandoffFile
from sessionloop.records.handoff.own_files import is_own_file, list_uncommitted_work
from sessionloop.records.handoff.progress import list_work_commits
from sessionloop.repo.arrival.work import shorten_blob_id
from sessionloop.repo.git import diffs, quoting, status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.git.work_commits import list_commits_to
from sessionloop.repo.project.line import describe_branch
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, list_trunk_heads
from sessionloop.safety.drift.commits import compare_history
from sessionloop.safety.drift.since_backup import list_branch_ends
from sessionloop.safety.drift.verdict import Verdict

_MOST_NAMED_FILES = 10
_LOCKFILE = (
    r"(?:^|/)(?:[^/]*\.(?:lock|lockb|lockfile)|[^/]*[-.]lock\.(?:json|ya?ml|hcl|toml)|pylock[^/]*\.toml|go\.sum"
    r"|npm-shrinkwrap\.json|Package\.resolved|Manifest\.toml|requirements(?:[^/]*|/[^/]+)\.txt)$"
)
_MIGRATION = r"(?i)(?:^|/)(?:migrations?|migrate|alembic/versions|db/changelog)/(?!.*(?:__init__\.py|\.md|\.rst)$)"


class NoticeKind(StrEnum):
    NAMED_FILE = "named-file"
    CHECK_FILE = "check-file"
    TRUNK = "trunk"
    MERGED = "merged"
    UNMERGED = "unmerged"
    DEPENDENCIES = "dependencies"
    MIGRATIONS = "migrations"


class Notice(NamedTuple):
    """The fields are keys in the JSON."""

    kind: NoticeKind
    message: str
    paths: tuple[str, ...] = ()
    commit: str | None = None


class _Stretch(NamedTuple):
    """Some history, and the user's files that it changes. `place` names the branch, unless it is HEAD."""

    since: str
    tip: str
    changes: dict[str, str | None]
    place: str = ""


def list_notices(
    project: Project, handoff_file: HandoffFile, snapshot: Snapshot, commands: dict[str, str]
) -> tuple[Notice, ...]:
    """`commands` are those of the checks, by name."""
    notices: list[Notice] = []
    # A partial or shallow clone may lack what a notice needs.
    with suppress(Failure):
        notices.extend(_describe_check_files(project, handoff_file.handoff, snapshot, commands))
        notices.extend(_find_notices(project, handoff_file, snapshot))
        merged = [end.backup.branch for end in list_branch_ends(project, snapshot, handoff_file) if not end.loss]
        notices += [
            Notice(NoticeKind.MERGED, f"{name} was merged into {find_trunk(project).name}") for name in merged
        ]
    return tuple(notices)


def _find_notices(project: Project, handoff_file: HandoffFile, snapshot: Snapshot) -> Iterator[Notice]:
    handoff = handoff_file.handoff
    if snapshot.head is None or snapshot.operation:
        return
    here = _read_since_handoff(project, handoff, snapshot.head)
    on_trunk = _read_trunk(project, snapshot, snapshot.head)
    trunk_notice = on_trunk and _describe_trunk(project, handoff_file, snapshot, on_trunk)
    if trunk_notice and trunk_notice.kind is NoticeKind.MERGED:
        on_trunk = None
    stretches = [
        stretch for stretch in (here, _read_upstream(project, snapshot, snapshot.head), on_trunk) if stretch
    ]
    yield from _describe_named_files(project, handoff, stretches)
    if trunk_notice:
        yield trunk_notice
    if not (trunk_notice and trunk_notice.kind is NoticeKind.MERGED):
        yield from _describe_deleted_upstream(project, handoff, snapshot)
    if here:
        yield from _describe_stale_setup(here)


def _read_since_handoff(project: Project, handoff: Handoff, head: str) -> _Stretch | None:
    """Committing a file just as the handoff saw it is no news."""
    state = handoff.state
    if state is None or state.last_described_head in (None, head):
        return None
    since = project.history.resolve(state.last_described_head or head)
    if since is None:
        return None
    stretch = _read_stretch(project, since, head)
    seen = {
        path
        for path, blob in stretch.changes.items()
        if state.dirty.get(quoting.quote(path)) == shorten_blob_id(blob)
    }
    return stretch._replace(changes={path: blob for path, blob in stretch.changes.items() if path not in seen})


def _read_upstream(project: Project, snapshot: Snapshot, head: str) -> _Stretch | None:
    """If it has diverged, its changes may only be our own from before an amend."""
    upstream = snapshot.upstream
    if upstream and upstream.behind and not upstream.ahead and (tip := project.history.resolve(upstream.name)):
        return _read_stretch(project, head, tip, upstream.name)
    return None


def _read_trunk(project: Project, snapshot: Snapshot, head: str) -> _Stretch | None:
    """What the trunk has done since this branch left it. Of its refs, a remote's is named first."""
    trunk = find_trunk(project)
    if snapshot.branch == trunk.name:
        return None
    for ref in sorted(trunk.tips, reverse=True):
        tip = trunk.tips[ref]
        if tip in list_trunk_heads(project) and (fork := project.history.find_merge_base(head, tip)) not in (
            None,
            tip,
        ):
            return _read_stretch(project, fork or tip, tip, ref.split("/", 2)[2])
    return None


def _read_stretch(project: Project, since: str, tip: str, place: str = "") -> _Stretch:
    changes = diffs.list_changed(project.repo, since, tip)
    return _Stretch(since, tip, {path: changes[path] for path in changes if not is_own_file(project, path)}, place)


def _describe_trunk(
    project: Project, handoff_file: HandoffFile, snapshot: Snapshot, trunk: _Stretch
) -> Notice | None:
    from sessionloop.records.handoff.merged import judge_branch
    from sessionloop.safety.drift.conflicts import describe_merge

    head = snapshot.head or trunk.since
    committed = _read_stretch(project, trunk.since, head).changes
    uncommitted = {change.path for change in list_uncommitted_work(project, snapshot)}
    line = describe_branch(project, snapshot.branch or "")
    state = handoff_file.handoff.state
    own = handoff_file if state and state.branch in line.names else None
    has_own_commits = line.log.has_own_commits and not line.log.was_just_reset
    # If the trunk changes every file that the branch does, that may well be the branch's own squash.
    quick = not committed.keys() <= trunk.changes.keys()
    if judge_branch(project, head, own, has_own_commits=has_own_commits, quick=quick).has_arrived:
        return Notice(NoticeKind.MERGED, f"this branch was merged into {trunk.place}")
    shared = sorted((committed.keys() | uncommitted) & trunk.changes.keys())
    if not shared:
        return None
    moved = text.count(len(list_work_commits(project, trunk.tip, head)), "commit")
    message = f"{trunk.place} has moved by {moved}, and also changes {_join(shared)}"
    outcome = describe_merge(project, trunk.since, head, trunk.tip, shared, uncommitted)
    return Notice(NoticeKind.TRUNK, f"{message}; {outcome}", tuple(map(quoting.quote, shared)), trunk.tip)


def _describe_deleted_upstream(project: Project, handoff: Handoff, snapshot: Snapshot) -> Iterator[Notice]:
    """A forge deletes the branch of a closed pull request just as it does that of a merged one."""
    if handoff.state is None or snapshot.upstream is None or snapshot.upstream.behind is not None:
        return
    rows = [
        compare_history(project, handoff.state, snapshot._replace(head=tip)) for tip in list_trunk_heads(project)
    ]
    if rows and all(row.verdict is Verdict.CONCERNING for row in rows):
        trunk = find_trunk(project).name
        yield Notice(NoticeKind.UNMERGED, f"{snapshot.upstream.name} was deleted, and on {trunk} {rows[0].message}")


def _describe_check_files(
    project: Project, handoff: Handoff, snapshot: Snapshot, commands: dict[str, str]
) -> Iterator[Notice]:
    """A check can pass because its script was changed, and not the world."""
    named = {
        word.removeprefix("./"): name for name, command in commands.items() for word in re.findall(WORD, command)
    }
    if not named or handoff.state is None or snapshot.head is None:
        return
    here = _read_since_handoff(project, handoff, snapshot.head)
    changed = set(here.changes if here else ())
    for path in named.keys() & {change.path for change in snapshot.changes}:
        if handoff.state.dirty.get(quoting.quote(path)) != status.hash_file(
            project.root / path, len(snapshot.head)
        ):
            changed.add(path)
    for path in sorted(changed & named.keys())[:_MOST_NAMED_FILES]:
        shown = quoting.quote(path)
        message = f"{shown}, which the check {named[path]} uses, has changed since the handoff"
        yield Notice(NoticeKind.CHECK_FILE, message, (shown,))


def _describe_named_files(project: Project, handoff: Handoff, stretches: list[_Stretch]) -> Iterator[Notice]:
    sources = {"a next step": NamedPaths(handoff.steps), "a blocker": NamedPaths(handoff.blockers)}
    named: dict[str, tuple[str, _Stretch]] = {}
    for stretch in stretches:
        for source, names in sources.items():
            for path in filter(names.has, stretch.changes):
                named.setdefault(path, (source, stretch))
    for path, (source, stretch) in list(named.items())[:_MOST_NAMED_FILES]:
        yield _describe_named_file(project, path, source, stretch)


def _describe_named_file(project: Project, path: str, source: str, stretch: _Stretch) -> Notice:
    shown = quoting.quote(path)
    message = f"{shown}, which {source} names, was {_describe_change(project, path, stretch)}"
    if stretch.place:
        message += f" on {stretch.place}"
    for commit in list_commits_to(project.repo, stretch.tip, stretch.since, [f":(literal){path}"], 1):
        message += f" by {commit.id[:7]} {text.shorten(commit.subject, 50)} ({commit.author})"
        return Notice(NoticeKind.NAMED_FILE, message, (shown,), commit.id)
    return Notice(NoticeKind.NAMED_FILE, message, (shown,))


def _describe_change(project: Project, path: str, stretch: _Stretch) -> str:
    if stretch.changes[path]:
        if project.history.list_blobs(stretch.since, path):
            return "changed"
        return "added"
    if new_path := diffs.list_renames(project.repo, stretch.since, stretch.tip).get(path):
        return f"renamed to {quoting.quote(new_path)}"
    return "deleted"


def _describe_stale_setup(here: _Stretch) -> Iterator[Notice]:
    for kind, pattern, consequence in (
        (NoticeKind.DEPENDENCIES, _LOCKFILE, "your installed dependencies may be stale"),
        (NoticeKind.MIGRATIONS, _MIGRATION, "your database may need migrating"),
    ):
        if paths := [path for path in here.changes if re.search(pattern, path)]:
            yield Notice(kind, f"{_join(paths)} changed, so {consequence}", tuple(map(quoting.quote, paths)))


def _join(paths: list[str]) -> str:
    return text.join_first([quoting.quote(path) for path in paths])
