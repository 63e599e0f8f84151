"""Replacing the handoff, and reading it for that."""

from collections.abc import Sequence

from sessionloop.base.core import text
from sessionloop.base.core.errors import WriteFailed
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records import inbox
from sessionloop.records.handoff.file import choose_own, end_landed_work, has_pending_stops
from sessionloop.records.handoff.hand_edits import find_dropped_edits
from sessionloop.records.handoff.model import Handoff, HandoffFile, Problem, SavedHandoff, list_missing_text
from sessionloop.records.handoff.own_files import name_archive
from sessionloop.records.handoff.render import render_handoff
from sessionloop.records.handoff.root_file import read_next_session, read_root_file
from sessionloop.records.handoff.stand_ins import add_unread
from sessionloop.records.handoff.unshared import archive_file, hold_back
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending


def read_redacted(project: Project) -> HandoffFile:
    """The handoff without any typed secret, or work that has landed. Use this one to write it again."""
    root = read_root_file(project, redacted=True)
    return add_unread(project, end_landed_work(project, hold_back(project, choose_own(project, root))), root)


def find_displaced_handoff(project: Project, own: HandoffFile) -> Handoff | None:
    """After a switch to the root layout: the unfinished task in NEXT_SESSION.md that the next stop replaces."""
    if own.pending is None or writes_pending(project):
        return None
    root = read_root_file(project, redacted=True).handoff
    if root.state is None or root.state.branch in find_line(project).names:
        return None
    if root.unfinished and text.comparison_key(root.task) != text.comparison_key(own.handoff.task):
        return root
    return None


def will_stay(project: Project, old: HandoffFile) -> bool:
    """Whether the file is still there after the next write, so that nothing in it needs saving."""
    if old.pending is None:
        return old.borrowed is not None or writes_pending(project)
    from sessionloop.records.handoff.branch import is_replaced_by_next_stop

    return not is_replaced_by_next_stop(project, old.pending)


def write_handoff(
    project: Project,
    old: HandoffFile,
    new: SavedHandoff,
    story: Sequence[tuple[str, str]] = (),
    *,
    is_journaled: bool = False,
) -> None:
    """`story` is what a wrap adds to a pending file, which is its journal entry too.

    A wrap `is_journaled`: its entry has the typed lines that leave its handoff.
    """
    if writes_pending(project):
        from sessionloop.records.handoff.write_pending import write_stop

        write_stop(project, old, new, story)
    else:
        write_root_file(project, old, new, is_journaled=is_journaled and not old.pending)


def write_root_file(project: Project, old: HandoffFile, new: SavedHandoff, *, is_journaled: bool = False) -> None:
    """A file that we could not read whole is archived first, byte for byte. A borrowed one is left alone.

    Lines that a person typed, and that the new handoff has no place for, are kept for the next journal entry.
    """
    if has_pending_stops(project):
        from sessionloop.records.handoff.branch import note_what_is_folded

        new = note_what_is_folded(project, new)
    if old.pending:
        old = read_root_file(project, redacted=True)
        if not old.handoff.is_story_journaled:
            inbox.keep_for_journal(project, list_missing_text(old.handoff, new))
    if old.borrowed:
        pointer = f"The earlier handoff is `{old.path}`, which is left as it is."
        new = new._replace(notes=text.join_paragraphs(new.notes, pointer))
        old = read_next_session(project)
    if old.problem is Problem.CONFLICTED:
        cause = f"{old.describe_problem()}, which `sessionloop resolve` settles"
        raise WriteFailed(old.path, cause, "settle that first")
    if old.problem:
        pointer = f"The earlier handoff is kept whole in `{_archive(project, old)}`."
        new = new._replace(notes=text.join_paragraphs(new.notes, pointer))
    if not is_journaled:
        inbox.keep_for_journal(project, typed=find_dropped_edits(old, new))
    saved_like = TextFile()
    if old.file and old.problem is not Problem.FOREIGN:
        saved_like = old.file
    project.write(old.path, saved_like.rewrite(render_handoff(new)))


def _archive(project: Project, old: HandoffFile) -> str:
    original = project.read_bytes(old.path) or b""
    archived = name_archive(original)
    archive_file(project, old.path, archived, original)
    project.warn(f"{old.path} is archived as {archived}, because {old.describe_problem()}")
    return archived
