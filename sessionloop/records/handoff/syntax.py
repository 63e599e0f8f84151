"""What the handoff's reader and writer must agree on."""

from enum import StrEnum

from sessionloop.base.core import text
from sessionloop.base.formats import escaping
from sessionloop.records.notes.task import TaskStatus

FORMAT_VERSION = 1
# It tells a handoff with full Markdown escapes from an earlier one.
MARK = "<!-- Kept by sessionloop. Your edits are read back, as Markdown. -->"
TASK_LABEL = "**Task:**"
CHECKBOXES: dict[TaskStatus, str] = {"pending": " ", "in_progress": "~", "completed": "x"}


class Title(StrEnum):
    """The sections that we write, in their order."""

    START = "Recommended start"
    SUMMARY = "What I was doing"
    STOPPED_AT = "Where I stopped"
    NEXT = "Next steps"
    TASKS = "Tasks"
    BLOCKERS = "Blockers"
    THREADS = "Open threads"
    PARKED = "Parked tracks"
    RESOURCES = "Kept resources"
    EVIDENCE = "Evidence at this stop"
    COMMANDS = "Verification commands"
    DIRTY = "Dirty files"
    NOTES = "Notes for next session"
    STATE = "Recorded state"


def digest_start(start: str) -> str:
    """Saved in the state, so that a reader can tell our recommended start from one that a person typed.

    `start` is Markdown. The digests in stored handoffs were made with only its block marks unescaped.
    """
    return text.digest(text.comparison_key(escaping.unescape_block_marks(start)), size=6)
