"""The row about notes that only a backup still has, and accepting their loss."""

from sessionloop.base.core import clock, text
from sessionloop.base.formats import escaping, markdown
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.records.backups.dismissals import dismiss
from sessionloop.records.backups.last_stop import LostNotes
from sessionloop.records.handoff.model import HandoffFile
from sessionloop.records.journal.entries import render_entry
from sessionloop.records.pending.entries import add_entry
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.advice import join_advice
from sessionloop.safety.drift.verdict import NOTES, Drift, Verdict


def report_lost_notes(project: Project, lost: LostNotes, on_disk: HandoffFile) -> Drift:
    message = f"the last stop's notes are gone from {lost.place}, so these come from backup {lost.backup.id}"
    fix = join_advice(project, ["`sessionloop restore` brings them back"], NOTES)
    return Drift(NOTES, Verdict.CONCERNING, f"backup {lost.backup.id}", _describe(on_disk), message, fix)


def accept_lost_notes(project: Project, lost: LostNotes, on_disk: HandoffFile, reason: str) -> Drift:
    """The caller holds the lock. The journal keeps what the notes said."""
    backup = lost.backup
    parts = [
        ("What", f"The notes in backup {backup.id} were given up."),
        ("Why", escaping.escape(sanitize_text(reason))),
        ("Left the handoff", markdown.render_bullets(lost.list_missing_text(on_disk.handoff))),
    ]
    add_entry(
        project, render_entry(text.digest(NOTES, backup.stop), clock.stamp(), "Accepted drift in notes", parts)
    )
    dismiss(project, backup)
    message = "they no longer count as lost"
    if project.writer.dry_run:
        message = "they would no longer count as lost"
    return Drift(NOTES, Verdict.MATCHED, f"backup {backup.id}", _describe(on_disk), message)


def _describe(on_disk: HandoffFile) -> str:
    if on_disk.file is None:
        return "no handoff"
    return "an older handoff"
