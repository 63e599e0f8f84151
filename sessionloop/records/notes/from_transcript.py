"""What a transcript adds to the notes."""

import os
from collections.abc import Iterable
from pathlib import Path

from sessionloop.base.core import text
from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import schema
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.base.transcripts.read import summarize_transcript
from sessionloop.base.transcripts.summary import TranscriptSummary
from sessionloop.records.notes.model import Notes
from sessionloop.records.notes.task import Task
from sessionloop.repo.project.project import Project

# A task with any other status, such as deleted or cancelled, is left out.
_TASK_STATUSES = ("pending", "in_progress", "completed")


def summarize_or_warn(project: Project, path: str | None) -> TranscriptSummary | None:
    """Read the transcript at a path that the user typed.

    A transcript only adds to a stop, so one that cannot be read is a warning and not an error.
    """
    if not path:
        return None
    try:
        summary = summarize_transcript(project.locate_typed(path), name=str(Path(path)))
    except BadInput as failure:
        project.warn(failure.cause)
        return None
    if not summary.host:
        project.warn(f"{path} holds no record of a host that we know")
        return None
    return summary


def fill_from_transcript(notes: Notes, summary: TranscriptSummary) -> Notes:
    """The notes, with the last message and the tasks taken from the transcript where the notes give none."""
    last_message = notes.last_message or summary.last_message
    tasks = notes.tasks or extract_tasks(summary)
    return notes._replace(last_message=last_message, tasks=tasks)


def extract_tasks(summary: TranscriptSummary) -> tuple[Task, ...]:
    return tuple(
        schema.from_data(Task, {"title": sanitize_text(title), "status": status}, "the transcript")
        for title, status in summary.tasks
        if status in _TASK_STATUSES and title.strip()
    )


def extract_files(root: Path, paths: Iterable[str]) -> tuple[str, ...]:
    """Those of a transcript's files that are in a worktree, each once, as paths from its root."""
    names = []
    for recorded in paths:
        if "\0" in recorded:
            continue
        path = Path(os.path.realpath(root / recorded))
        if path.is_relative_to(root):
            names.append(sanitize_text(path.relative_to(root).as_posix()))
    return tuple(dict.fromkeys(names))


def abbreviate(message: str, width: int = 200) -> str:
    """A message as one short line. It is redacted before it is cut, since half a token would not be recognised."""
    return text.shorten(sanitize_text(message), width)
