"""Is the work finished?"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.records.handoff.model import Handoff, Proof, RecordedState, Status, list_failures
from sessionloop.records.notes.model import StopRequest

# Words with which people put work off. One inside a path, as in resume.pdf, does not count.
_PARKING_WORDS = (
    r"(?i)(?<![/.])\b(?:resum(?:e|es|ed|ing)|tomorrow|park(?:s|ed|ing)?|(?:com(?:e|es|ing)|came) back (?:to|later)"
    r"|pick(?:s|ed|ing)? (?:\S+ ){0,4}?up,? (?:\S+ ){0,4}?later|continu(?:e|es|ed|ing),? (?:\S+ ){0,4}?later"
    r"|blocked on|waiting on)\b(?![./]\w)"
)


class Classification(NamedTuple):
    """`held` says that the task stays unfinished even with no steps left, because someone said so.

    `side_tracks` counts the unfinished side tracks that are part of the reason.
    """

    status: Status
    reason: str
    held: bool = False
    side_tracks: int = 0

    def apply_to(self, state: RecordedState) -> RecordedState:
        return state._replace(status=self.status, reason=self.reason, held=self.held, side_tracks=self.side_tracks)


def classify(
    handoff: Handoff, request: StopRequest, before: Handoff, evidence: Iterable[Proof], *, has_new_notes: bool
) -> Classification:
    """Without new notes, an earlier reason to hold the task open still stands."""
    if word := find_parking_word(request.notes.last_message):
        advice = "if the work is finished, run `sessionloop wrap --complete` with no message or transcript"
        return Classification(Status.INCOMPLETE, f'the last message says "{word}"; {advice}', held=True)
    if request.incomplete:
        return Classification(Status.INCOMPLETE, text.one_line(request.incomplete), held=True)
    if before.state and before.state.held and not has_new_notes:
        return Classification(Status.INCOMPLETE, before.state.reason, held=True)
    side_tracks = sum(not track.is_complete for track in request.notes.tracks)
    if remaining := _describe_remaining(handoff, side_tracks, list_failures(evidence)):
        return Classification(Status.INCOMPLETE, remaining, side_tracks=side_tracks)
    if request.notes.status.lower() in ("partial", "blocked"):
        return Classification(Status.INCOMPLETE, f"the notes give the status {request.notes.status}")
    return Classification(Status.COMPLETE, "no next step, blocker or open task is left")


def find_parking_word(message: str) -> str:
    if message and (match := re.search(_PARKING_WORDS, text.one_line(message))):
        return match[0]
    return ""


def _describe_remaining(handoff: Handoff, side_tracks: int, failures: list[str]) -> str:
    counts = {
        "next step": len(handoff.next),
        "blocker": len(handoff.blockers),
        "open task": sum(task.is_open for task in handoff.tasks),
        "unfinished side track": side_tracks,
    }
    failing = [f"{text.shorten(name, 60)} fails" for name in failures]
    return ", ".join([*failing, *(text.count(number, noun) for noun, number in counts.items() if number)])
