"""Secrets and conflicts in what is not committed yet."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.records.handoff.own_files import is_own_file, list_own_changes, list_uncommitted_work
from sessionloop.records.handoff.work_order import GENERATED, MOST_FILES, rank
from sessionloop.repo.git import blobs
from sessionloop.repo.git.program import CHUNK_SIZE
from sessionloop.repo.git.quoting import quote
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project, once_per_project
from sessionloop.safety.gates.content.hit import Content, ContentHit
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import GateScope, Worktree
from sessionloop.safety.gates.rule_files import Rule

if TYPE_CHECKING:
    from sessionloop.records.backups.saver import Candidate
    from sessionloop.repo.project.file_memo import FileMemo
    from sessionloop.safety.gates.content.new_hits import DeletedFiles

RULES = [
    Rule("secret", Severity.BLOCK, "A token, a private key, or a file like `.env` that git would take."),
    Rule("secret-in-test", Severity.WARN, "In a test, a value in a form that is usually a fixture, such as a JWT."),
    Rule("env-file", Severity.WARN, "A new `.env` that is staged or committed, and sets no secret."),
    Rule("conflict", Severity.BLOCK, "Conflict markers or an unmerged path."),
    Rule("conflict-example", Severity.WARN, "Conflict markers inside a code fence of a Markdown file."),
    Rule("scan-failed", Severity.BLOCK, "A file or commit could not be read, or a gate could not be run."),
]
ORDER = 10


def check_worktree(project: Project, worktree: Worktree) -> Iterator[Finding]:
    changes = worktree.snapshot.changes
    is_quick = worktree.is_stop and worktree.scope in (GateScope.CHECKPOINT, GateScope.DANGERS_ONLY)
    if changes and is_quick:
        changes = _select_suspects(project, worktree.snapshot)
    if not changes:
        return
    from sessionloop.safety.gates.content.new_hits import DeletedFiles

    gone = (change for change in worktree.snapshot.changes if change.is_deleted)
    deleted = DeletedFiles(project, {change.path: change.committed for change in gone if change.committed})
    for change in changes:
        if change.unmerged:
            yield _report_unmerged(project, change)
        yield from _check_change(project, change, deleted)


def _select_suspects(project: Project, snapshot: Snapshot) -> tuple[Change, ...]:
    """For a quick look: the files that may have a finding. One that had none is not read until it changes."""
    changes = snapshot.changes
    if len(changes) > MOST_FILES:
        from sessionloop.safety.gates.content.by_name import may_have_secret_name

        work = list_uncommitted_work(project, snapshot)
        rest = takewhile(lambda change: rank(change) < GENERATED, work[MOST_FILES:])
        named = [change for change in rest if may_have_secret_name(change.path)]
        changes = tuple(sorted([*list_own_changes(project, snapshot), *work[:MOST_FILES], *named]))
    suspects = tuple(change for change in changes if change.unmerged or not _is_plain(project, change))
    _open_plain_files(project).save()
    return suspects


def _is_plain(project: Project, change: Change) -> bool:
    """Whether the file has no hit, whatever the config allows and whichever file it may have come from."""
    from sessionloop.repo.project.file_memo import stamp_change

    plain_files = _open_plain_files(project)
    stamp = stamp_change(project, change)
    if plain_files.get(stamp):
        return True
    from sessionloop.safety.gates.content.new_hits import DeletedFiles

    try:
        if _find_hits(project, change, DeletedFiles(project, {})):
            return False
    except OSError:
        return False
    plain_files.put(stamp, True)
    return True


@once_per_project
def _open_plain_files(project: Project) -> "FileMemo":
    from sessionloop.repo.project.file_memo import FileMemo

    return FileMemo(project, "plain files")


def holds_secret(project: Project, candidate: "Candidate") -> bool:
    """Whether this content has a secret finding that the config does not allow, even with the rule off."""
    if _open_plain_files(project).get(candidate.stamp):
        return False
    from sessionloop.safety.gates.content.by_name import find_hits_by_name
    from sessionloop.safety.gates.content.new_hits import find_new_hits
    from sessionloop.safety.gates.policy import apply_config

    path, data = candidate.path, candidate.data
    before = [candidate.committed] if candidate.committed else []
    chunks = [data[start : start + CHUNK_SIZE] for start in range(0, len(data), CHUNK_SIZE)]
    hits = find_new_hits(path, lambda: chunks, before)
    if not hits:
        return False
    # Conflict markers in the text hide what the file's name says.
    secrets = [hit for hit in hits if hit.rule == "secret"]
    secrets = secrets or find_hits_by_name(path, lambda: chunks, is_new=not before)
    findings = [hit.make_finding(path) for hit in secrets]
    return bool(apply_config(project.config._replace(rules={"secret": Severity.BLOCK}), findings))


def _report_unmerged(project: Project, change: Change) -> Finding:
    path = quote(change.path)
    if is_own_file(project, change.path):
        return Finding("conflict", "is unmerged", "run `sessionloop resolve`", path)
    add = show_command("git add", project.to_pathspec(change.path))
    return Finding("conflict", "is unmerged", f"resolve it, then {add}", path)


def _check_change(project: Project, change: Change, deleted: "DeletedFiles") -> tuple[Finding, ...]:
    try:
        hits = _find_hits(project, change, deleted)
    except OSError as error:
        message = f"could not be read: {error.strerror}"
        return (Finding("scan-failed", message, "fix its mode or ignore it", quote(change.path)),)
    if change.unmerged:
        # Its conflict has been reported already.
        hits = [hit for hit in hits if hit.rule == "secret"]
    return text.unique([_report_hit(project, hit, change) for hit in hits], lambda finding: finding.fingerprint)


def _find_hits(project: Project, change: Change, deleted: "DeletedFiles") -> list[ContentHit]:
    """Look at the file on disk, and at the staged version too where that is a third one."""
    from sessionloop.safety.gates.content.new_hits import find_new_hits

    def open_blob(blob: str) -> Content:
        return partial(blobs.stream_blob, project.repo, blob)

    def open_moved_files() -> Iterator[Content]:
        if not change.committed:
            yield from map(open_blob, deleted.list_sources(change.path, change.staged))

    before = []
    if change.committed:
        before.append(open_blob(change.committed))
    on_disk = partial(blobs.stream_file, project.root / change.path)
    is_tracked = not change.is_untracked
    hits = find_new_hits(change.path, on_disk, before, open_moved_files(), is_tracked=is_tracked)
    if change.staged and change.staged != change.committed and change.has_unstaged_changes:
        hits += find_new_hits(change.path, open_blob(change.staged), before, open_moved_files(), is_tracked=True)
    return hits


def _report_hit(project: Project, hit: ContentHit, change: Change) -> Finding:
    from sessionloop.safety.gates.content.advice import WARNING_ADVICE, advise_on_change

    finding = hit.make_finding(change.path)
    if hit.rule in WARNING_ADVICE:
        return finding._replace(fix=WARNING_ADVICE[hit.rule])
    if hit.rule != "secret":
        return finding._replace(fix="finish resolving the conflict")
    if change.is_untracked:
        finding = finding._replace(message=f"{finding.message} and is not ignored")
    return finding._replace(fix=advise_on_change(project, hit, change))
