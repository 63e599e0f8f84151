"""What has changed that matters to this work. A notice is for the reader, and never stops a deploy."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.named_paths import WORD
from sessionloop.records.handoff.model import Handoff, HandoffFile
from sessionloop.records.handoff.own_files import list_own_changes, list_uncommitted_work
from sessionloop.records.handoff.progress import list_work_commits
from sessionloop.repo.git import quoting, status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.line import describe_branch
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, list_trunk_heads
from sessionloop.safety.drift.commits import compare_history
from sessionloop.safety.drift.named_files import MOST_NAMED_FILES, describe_commit, list_file_news
from sessionloop.safety.drift.named_work import list_reached
from sessionloop.safety.drift.since_backup import list_branch_ends
from sessionloop.safety.drift.stretches import Stretch, read_since_handoff, read_stretch, read_trunk, read_upstream
from sessionloop.safety.drift.verdict import Verdict

_MOST_MERGES = 10
_MOST_ENDED = 5
_LOCKFILE = (
    r"(?:^|/)(?:[^/]*\.(?:lock|lockb|lockfile)|[^/]*[-.]lock\.(?:json|ya?ml|hcl|toml)|pylock[^/]*\.toml|go\.sum"
    r"|npm-shrinkwrap\.json|Package\.resolved|Manifest\.toml|requirements(?:[^/]*|/[^/]+)\.txt)$"
)
_MIGRATION = r"(?i)(?:^|/)(?:migrations?|migrate|alembic/versions|db/changelog)/(?!.*(?:__init__\.py|\.md|\.rst)$)"


class NoticeKind(StrEnum):
    NAMED_FILE = "named-file"
    NAMED_WORK = "named-work"
    ENDED = "ended"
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


def list_notices(
    project: Project, handoff_file: HandoffFile, snapshot: Snapshot, commands: dict[str, str]
) -> tuple[Notice, ...]:
    """`commands` are those of the checks, by name."""
    notices: list[Notice] = []
    # A partial or shallow clone may lack what a notice needs.
    with suppress(Failure):
        notices.extend(_describe_ended(project, handoff_file.handoff))
    with suppress(Failure):
        notices.extend(_describe_check_files(project, handoff_file.handoff, snapshot, commands))
        notices.extend(_find_notices(project, handoff_file, snapshot))
        merged = [end.backup.branch for end in list_branch_ends(project, snapshot, handoff_file) if not end.loss]
        notices += [
            Notice(NoticeKind.MERGED, f"{name} was merged into {find_trunk(project).name}") for name in merged
        ]
        notices.extend(_describe_named_work(project, handoff_file.handoff, merged))
    return tuple(notices)


def _describe_ended(project: Project, handoff: Handoff) -> Iterator[Notice]:
    """In the root layout a merge ends nothing. What the handoff at hand shows is not said again."""
    if project.layout is Layout.ROOT:
        return
    from sessionloop.records.handoff.ended import list_own_ended

    for number, ended in enumerate(list_own_ended(project)):
        if number == _MOST_MERGES:
            yield Notice(NoticeKind.ENDED, "earlier merges ended steps too; `sessionloop log` has their wraps")
            return
        parts = []
        for noun, notes in (("step", ended.next), ("blocker", ended.blockers)):
            if unsaid := text.without(notes, (*handoff.steps, *handoff.blockers)):
                quoted = [f'"{text.shorten(note, 200)}"' for note in unsaid]
                parts.append(f"{text.count(len(unsaid), noun)}: {text.join_first(quoted, _MOST_ENDED)}")
        if parts:
            yield Notice(NoticeKind.ENDED, f"the merge of {ended.branch} ended {'; and '.join(parts)}")


def _describe_named_work(project: Project, handoff: Handoff, told: list[str | None]) -> Iterator[Notice]:
    for name, source, place, evidence in list_reached(project, handoff, told):
        message = f"{name}, which {source} names, has reached {place}"
        if evidence:
            message += f" with {describe_commit(evidence.id, evidence.subject)}"
        yield Notice(NoticeKind.NAMED_WORK, message, commit=evidence.id if evidence else None)


def _find_notices(project: Project, handoff_file: HandoffFile, snapshot: Snapshot) -> Iterator[Notice]:
    handoff = handoff_file.handoff
    if snapshot.head is None or snapshot.operation:
        return
    here = read_since_handoff(project, handoff, snapshot.head)
    on_trunk = read_trunk(project, snapshot, snapshot.head)
    trunk_notice = on_trunk and _describe_trunk(project, handoff_file, snapshot, on_trunk)
    if trunk_notice and trunk_notice.kind is NoticeKind.MERGED:
        on_trunk = None
    stretches = [
        stretch for stretch in (here, read_upstream(project, snapshot, snapshot.head), on_trunk) if stretch
    ]
    for news in list_file_news(project, handoff, snapshot, stretches):
        yield Notice(NoticeKind.NAMED_FILE, news.message, (quoting.quote(news.path),), news.commit)
    if trunk_notice:
        yield trunk_notice
    if not (trunk_notice and trunk_notice.kind is NoticeKind.MERGED):
        yield from _describe_deleted_upstream(project, handoff, snapshot)
    if here:
        yield from _describe_stale_setup(here)


def _describe_trunk(
    project: Project, handoff_file: HandoffFile, snapshot: Snapshot, trunk: Stretch
) -> Notice | None:
    from sessionloop.records.handoff.merged import judge_branch

    head = snapshot.head or trunk.since
    branch = read_stretch(project, trunk.since, head)
    line = describe_branch(project, snapshot.branch or "")
    state = handoff_file.handoff.state
    own = handoff_file if state and state.branch in line.names else None
    has_own_commits = line.log.has_own_commits and not line.log.was_just_reset
    # If the trunk changes every file that the branch does, that may well be the branch's own squash.
    quick = not branch.changes.keys() <= trunk.changes.keys()
    if (
        snapshot.branch != find_trunk(project).name
        and judge_branch(project, head, own, has_own_commits=has_own_commits, quick=quick).has_arrived
    ):
        return Notice(NoticeKind.MERGED, f"this branch was merged into {trunk.place}")
    return _describe_shared_files(project, snapshot, branch, trunk)


def _describe_shared_files(project: Project, snapshot: Snapshot, branch: Stretch, trunk: Stretch) -> Notice | None:
    """Only in the root layout do two lines change the same files of ours. Those are named if they conflict."""
    changes = [*list_uncommitted_work(project, snapshot), *list_own_changes(project, snapshot)]
    uncommitted = {change.path for change in changes}
    changed = {*branch.changes, *branch.own_files, *uncommitted}
    work = sorted(changed & trunk.changes.keys())
    ours = sorted(changed & trunk.own_files) if project.layout is Layout.ROOT else []
    if not work and not ours:
        return None
    from sessionloop.safety.drift.conflicts import TrialMerge

    shared, outcome = TrialMerge(project, branch.tip, trunk, uncommitted).describe(work, ours)
    if not shared:
        return None
    message = f"also changes {_join(shared)}; {outcome}"
    if moved := list_work_commits(project, trunk.tip, branch.tip):
        message = f"has moved by {text.count(len(moved), 'commit')}, and {message}"
    return Notice(NoticeKind.TRUNK, f"{trunk.place} {message}", tuple(map(quoting.quote, shared)), trunk.tip)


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
    here = read_since_handoff(project, handoff, snapshot.head)
    changed = set(here.changes if here else ())
    for path in named.keys() & {change.path for change in snapshot.changes}:
        if handoff.state.dirty.get(quoting.quote(path)) != status.hash_file(
            project.root / path, len(snapshot.head)
        ):
            changed.add(path)
    for path in sorted(changed & named.keys())[:MOST_NAMED_FILES]:
        shown = quoting.quote(path)
        message = f"{shown}, which the check {named[path]} uses, has changed since the handoff"
        yield Notice(NoticeKind.CHECK_FILE, message, (shown,))


def _describe_stale_setup(here: Stretch) -> Iterator[Notice]:
    for kind, pattern, consequence in (
        (NoticeKind.DEPENDENCIES, _LOCKFILE, "your installed dependencies may be stale"),
        (NoticeKind.MIGRATIONS, _MIGRATION, "your database may need migrating"),
    ):
        if paths := [path for path in here.changes if re.search(pattern, path)]:
            yield Notice(kind, f"{_join(paths)} changed, so {consequence}", tuple(map(quoting.quote, paths)))


def _join(paths: list[str]) -> str:
    return text.join_first([quoting.quote(path) for path in paths])
