"""One line of work, as `status` and `catchup` both show it."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sessionloop.base.core import clock, text
from sessionloop.base.formats import escaping
from sessionloop.base.secrets.scan import redact
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import render_field
from sessionloop.records.handoff.model import Handoff, Status
from sessionloop.repo.git import quoting

if TYPE_CHECKING:
    from sessionloop.reports.board.overlaps import Overlap
    from sessionloop.reports.board.status import BoardRow

_NOTE_WIDTH = 200
_AUTHOR_WIDTH = 40
_STATUS_COLOURS = {Status.COMPLETE: marks.GOOD, Status.INCOMPLETE: marks.DOUBTFUL, Status.EMERGENCY: marks.BAD}
_NOTE_COLOURS = {"next": marks.HINT, "blocker": marks.DOUBTFUL}


def mark_status(status: Status) -> str:
    return marks.mark(_STATUS_COLOURS[status], status)


def mark_kind(kind: str) -> str:
    return marks.mark(_NOTE_COLOURS.get(kind, ""), kind)


def render_note(kind: str, note: str) -> str:
    return render_field(kind, note, _NOTE_COLOURS.get(kind, ""))


def list_note_lines(handoff: Handoff, *, whole: bool = False) -> list[str]:
    """The task, or the summary in its place; the next step; and the blockers. Unless `whole`, long ones are cut."""
    notes = [("task", handoff.task)]
    if not handoff.task:
        notes = [("last", text.shorten(escaping.unescape(handoff.summary), _NOTE_WIDTH))]
    notes += [("next", step) for step in handoff.steps[:1]]
    notes += [("blocker", blocker) for blocker in handoff.blockers]
    if whole:
        return [render_note(label, text.one_line(note)) for label, note in notes if note]
    return [render_note(label, text.shorten(note, _NOTE_WIDTH)) for label, note in notes if note]


def describe_writing(handoff: Handoff) -> str:
    """Who wrote it, and how long ago."""
    age = "age unknown"
    if handoff.state and (written := clock.parse(handoff.state.time)):
        age = clock.describe_age(written)
    author = get_author(handoff)
    return f"by {shorten_author(author)}, {age}" if author else age


@lru_cache(maxsize=256)
def shorten_author(name: str) -> str:
    """Anyone can type a name into a record, and half a secret would no longer be known for one."""
    return text.shorten(redact(name), _AUTHOR_WIDTH)


def get_author(handoff: Handoff) -> str | None:
    return (handoff.state and handoff.state.author) or None


def handoff_to_json(handoff: Handoff) -> dict[str, Any]:
    state = handoff.state
    return {
        "status": state and state.status,
        "task": handoff.task,
        "next": handoff.steps,
        "blockers": handoff.blockers,
        "time": state and state.time,
        "author": get_author(handoff),
    }


def row_to_json(row: "BoardRow") -> dict[str, Any]:
    return {
        "name": row.place.name,
        "worktree": row.folder and str(row.folder),
        **handoff_to_json(row.handoff),
        "ahead": row.ahead,
        "behind": row.behind,
        "dirty": row.dirty,
    }


def overlap_to_json(overlap: "Overlap") -> dict[str, Any]:
    return {"path": quoting.quote(overlap.path), "branches": overlap.branches}


def parked_tracks_to_json(handoff: Handoff) -> list[dict[str, str]]:
    return [
        {
            "name": track.path.rpartition("/")[2].removesuffix(".md"),
            "path": track.path,
            "task": track.task,
            "next": track.next,
        }
        for track in handoff.parked
    ]
