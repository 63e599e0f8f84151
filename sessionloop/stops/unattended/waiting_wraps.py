"""Running the deferred wraps that are waiting, in whichever worktree of the clone they ended."""

from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure
from sessionloop.repo.project import unwrapped
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.unwrapped import Marker

MOST_TRIES = 3


class TryOutcome(Enum):
    RECORDED = auto()
    NOTHING_TO_RECORD = auto()
    FAILED = auto()
    # No try is left, and the last one was killed before it could say so.
    GAVE_UP = auto()


class WrapTry(NamedTuple):
    """One try at a deferred wrap, counted from 1. A recorded one has a `label`, and a failed one an `error`."""

    outcome: TryOutcome
    transcript: str
    number: int
    label: str = ""
    error: str = ""


def run_waiting_wraps(project: Project) -> list[WrapTry]:
    """Give each waiting marker one try. If another process is at it already, leave them to that one."""
    if not unwrapped.list_waiting(project):
        return []
    tries = []
    with suppress(files.Busy), unwrapped.lock_markers(project):
        # List them again, since another process may have finished some before we had the lock.
        for name, marker in unwrapped.read_markers(project).items():
            if marker.is_waiting:
                tries.append(_try_marker(project, name, marker))
    return tries


def _try_marker(project: Project, name: str, marker: Marker) -> WrapTry:
    # Imported late, so that an idle heartbeat stays quick.
    from sessionloop.stops.unattended.deferred_wrap import wrap_marked

    number = marker.tries + 1
    if number > MOST_TRIES:
        unwrapped.save_marker(project, name, marker._replace(state="given_up"))
        return WrapTry(TryOutcome.GAVE_UP, marker.transcript, number)

    # The try is counted before it is made, so that a transcript that kills us is not tried for ever.
    marker = marker._replace(state="in_progress", tries=number)
    unwrapped.save_marker(project, name, marker)
    try:
        result = wrap_marked(project, marker, in_background=True)
        settled = result.marker
        outcome = TryOutcome.RECORDED if settled.body else TryOutcome.NOTHING_TO_RECORD
        attempt = WrapTry(outcome, marker.transcript, number, label=result.label)
    except Failure as failure:
        settled = marker._replace(state="pending" if number < MOST_TRIES else "given_up", error=failure.cause)
        attempt = WrapTry(TryOutcome.FAILED, marker.transcript, number, error=failure.cause)
    # If the conversation was resumed and ended again meanwhile, its new marker has to stay.
    if unwrapped.read_markers(project).get(name) == marker:
        unwrapped.save_marker(project, name, settled)
    return attempt
