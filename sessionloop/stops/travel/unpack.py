"""Writing a parcel into the worktree, with a restore's means. The caller holds the lock, and has taken a backup."""

import stat

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.backups.contents import Shelf, read_content
from sessionloop.records.handoff.amend import amend_handoff
from sessionloop.records.handoff.model import HandoffFile
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.handoff.write import read_redacted
from sessionloop.records.merge.resolve import merge_record
from sessionloop.records.pending.document import Condition, parse_document, render_document
from sessionloop.records.pending.names import parse_name
from sessionloop.records.sent.parcel import Headline
from sessionloop.repo.git import checkout, committed, merges, quoting
from sessionloop.repo.git.objects import TreeEntry
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.on_disk import read_current
from sessionloop.repo.project.project import Project
from sessionloop.stops.recovery.plan import Write
from sessionloop.stops.recovery.worktree import write_work
from sessionloop.stops.travel.compare import FilePlan, Meeting, Sides, Version, describe_saved

_SENT_SUFFIX = ".sent"


def plan_writes(project: Project, meeting: Meeting, plan: FilePlan) -> tuple[dict[str, Write], tuple[str, ...]]:
    """All that is to be written, read beforehand, and the files that will have a conflict."""
    writes = {}
    for path in plan.replaced:
        if sent := meeting.parcel.files.get(path):
            writes[path] = Write(None) if sent.is_deletion else Write(project.require_blob(sent.blob), sent.mode)
        else:
            writes[path] = _read_committed(project, path, plan.target.get(path))
    # Git will not check a commit out over a file that it deletes, so such a one is taken away and put back.
    for path in plan.kept:
        if path in plan.moved and path not in plan.target:
            writes[path] = _read_ours(project, plan, path)
    conflicts = []
    for path, sides in plan.clashes.items():
        merged, is_clean = _merge_file(project, plan, path, sides)
        writes |= merged
        conflicts += [path] * (not is_clean)
    return writes, tuple(conflicts)


def unpack(project: Project, meeting: Meeting, target: str, plan: FilePlan, writes: dict[str, Write]) -> None:
    """After a kill at any point, each file is as it was, as a commit has it, or as it is to be."""
    parcel = meeting.parcel
    repo = project.repo
    settled = [path for path in plan.dirty if path in writes or path in plan.moved]
    checkout.set_index(repo, {path: plan.target.get(path) for path in settled}, len(target))
    for path in settled:
        if path in writes and (writes[path].data is None or (path in plan.moved and path not in plan.target)):
            write_work(project, path, Write(None), {})
    try:
        if meeting.is_switch or meeting.tip != target:
            checkout.move_to(repo, parcel.branch, target)
    except Failure:
        for path in settled:
            if path in writes and path not in plan.replaced:
                write_work(project, path, writes[path], {})
        raise
    # A file may stand where a folder is to be.
    for path, write in sorted(writes.items(), key=lambda item: item[1].data is not None):
        current = read_current(project.root / path)
        if (write.data, write.mode) != (current.data, current.mode) and (
            write.data is not None or current.data is not None
        ):
            write_work(project, path, write, parcel.folders)

    checkout.stage_files(repo, [path for path in parcel.added if path in plan.replaced])
    staged = {
        path: describe_saved(file)
        for path, file in parcel.staged.items()
        if path not in (*plan.kept, *plan.clashes)
    }
    checkout.set_index(repo, staged, len(target))
    if parcel.upstream and meeting.tip is None:
        with project.best_effort():
            _follow_remote_branch(project, meeting)


def _follow_remote_branch(project: Project, meeting: Meeting) -> None:
    """As `git switch` would. A clone of one branch, or one that has not fetched it, is left as it is."""
    upstream = f"refs/remotes/{meeting.parcel.remote}/{meeting.parcel.branch}"
    if project.history.resolve(upstream):
        checkout.follow(project.repo, meeting.parcel.branch, upstream)


def add_private_notes(project: Project, meeting: Meeting) -> None:
    """A stop takes on this clone's mark of the branch, which is how the private store knows whose it is."""
    parcel, _, _, shared = meeting
    earlier = shared.private if shared else {}
    for path, blob in parcel.private.items():
        current = read_current(project.locate(path))
        is_as_shared = path in earlier and current.has_blob(earlier[path])
        if blob == earlier.get(path) or (not current.is_missing and (parse_name(path) or current.has_blob(blob))):
            continue
        data = project.require_blob(blob)
        if not current.is_missing and not is_as_shared:
            base = _read_version(project, TreeEntry(0, earlier[path]) if path in earlier else None)
            data, _ = merge_record(project, path, [base, current.data or b"", data])
        document = parse_document(TextFile(data).text)
        if parse_name(path) and document.condition is Condition.INTACT:
            data = render_document(document._replace(birth=find_line(project).log.birth)).encode()
        project.private.put(path, data)
    if parcel.private and project.layout is not Layout.PRIVATE:
        project.warn(
            "these notes are private; run `sessionloop init --private`, or your next stop writes them to the repo"
        )


def join_steps(project: Project, meeting: Meeting, before: HandoffFile) -> None:
    """Where each stop is a file of its own, the later is the handoff. It gets what the other side has left open."""
    current = read_redacted(project)
    if current.pending is None:
        return
    theirs, ours = meeting.parcel.headline, before.handoff
    shared = meeting.shared.headline if meeting.shared else Headline()
    handoff = current.handoff
    joined = handoff._replace(
        next=text.without(
            _join(handoff.next, ours.steps, theirs.next, shared.next), [task.title for task in handoff.tasks]
        ),
        blockers=_join(handoff.blockers, ours.blockers, theirs.blockers, shared.blockers),
    )
    if joined != handoff:
        amend_handoff(project, current, joined)


def _join(
    current: tuple[str, ...], ours: tuple[str, ...], theirs: tuple[str, ...], shared: tuple[str, ...]
) -> tuple[str, ...]:
    ended = [*text.without(shared, ours), *text.without(shared, theirs)]
    return text.without(text.merge_unique(current, ours, theirs), ended)


def _merge_file(project: Project, plan: FilePlan, path: str, sides: Sides) -> tuple[dict[str, Write], bool]:
    """What cannot be merged line by line stays, and gets the sent version beside it."""
    ours = _read_ours(project, plan, path)
    theirs = Write(project.require_blob(sides.theirs.id), sides.theirs.mode) if sides.theirs else Write(None)
    if ours.data is None or theirs.data is None:
        return {path: theirs if ours.data is None else ours}, False
    versions = [_read_version(project, sides.base), ours.data, theirs.data]
    is_link = stat.S_ISLNK(ours.mode) or stat.S_ISLNK(theirs.mode)
    if is_own_file(project, path) and not is_link:
        merged, is_clean = merge_record(project, path, versions)
    elif is_link or any(b"\0" in version for version in versions):
        beside = path + _SENT_SUFFIX
        while read_current(project.root / beside).data not in (None, theirs.data):
            beside += _SENT_SUFFIX
        return {path: ours, beside: theirs}, False
    else:
        merged, is_clean = merges.merge_bytes(project.repo, *versions)
    return {path: Write(merged, ours.mode)}, is_clean


def _read_ours(project: Project, plan: FilePlan, path: str) -> Write:
    if path not in plan.dirty:
        return _read_committed(project, path, plan.target.get(path))
    current = read_current(project.root / path)
    if current.data is None and stat.S_ISREG(current.mode):
        raise Failure(f"{quoting.quote(path)} cannot be read, so nothing is changed", "move it aside")
    return Write(current.data, current.mode)


def _read_committed(project: Project, path: str, entry: Version) -> Write:
    if entry is None:
        return Write(None)
    data = project.require_blob(entry.id)
    return Write(data if entry.is_link else committed.read_as_checked_out(project.repo, path, entry.id), entry.mode)


def _read_version(project: Project, version: Version) -> bytes:
    """Git may have pruned what was sent long ago. With no base, a merge only has more conflicts."""
    if version is None:
        return b""
    return project.history.read_blob(version.id) or read_content(project, Shelf.WORK, version.id) or b""
