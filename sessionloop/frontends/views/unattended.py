"""What unattended wraps have recorded since the handoff, as the catch-up shows it."""

from collections.abc import Iterator, Sequence

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.formats import escaping
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.frontends.views.waiting import describe_time
from sessionloop.repo.project.unwrapped import Marker
from sessionloop.reports.overview.unattended import UnattendedWork
from sessionloop.stops.unattended.context_file import read_task

_MOST_BODY_LINES = 18
_MOST_EARLIER = 3


def describe_unattended_work(work: UnattendedWork | None) -> str:
    """A Markdown list. Another worktree's conversation is somebody's work in hand, so it gets only a line."""
    return sanitize_text("\n".join(_list_lines(work))) if work else ""


def _list_lines(work: UnattendedWork) -> Iterator[str]:
    for latest in work.own[:1]:
        yield from _describe_whole(latest.body, latest.doubts)
    for entry in work.own[1 : 1 + _MOST_EARLIER]:
        yield f"- Before that{entry.label and f', Session {entry.label}'}: {read_task(entry.body)}"
    for number, marker in enumerate(work.removed[: 1 + _MOST_EARLIER]):
        place = f"- In the worktree {marker.root}, which is gone, {_describe_end(marker)}"
        if number or work.own:
            yield f"{place}: {read_task(marker.body)}"
        else:
            yield from (f"{place}:", *(f"  {line}" for line in _describe_whole(marker.body, marker.doubts)))
    for marker in work.elsewhere[:_MOST_EARLIER]:
        command = show_command("sessionloop -C", marker.root, "catchup")
        yield f"- In another worktree, {_describe_end(marker)}: {read_task(marker.body)}; see {command}"
    if more := max(len(work.elsewhere) - _MOST_EARLIER, 0) + max(len(work.removed) - 1 - _MOST_EARLIER, 0):
        yield f"- And {more} more in other worktrees"
    if work.waiting:
        count = text.count(work.waiting, "conversation")
        yield f"- {count} ended without a wrap, not read yet; run `sessionloop heartbeat`, then catch up again"


def _describe_whole(body: str, doubts: Sequence[str]) -> list[str]:
    return [*escaping.unescape(body).split("\n")[:_MOST_BODY_LINES], *(f"- Watch out: {doubt}" for doubt in doubts)]


def _describe_end(marker: Marker) -> str:
    return f"a conversation{marker.branch and f' on {marker.branch}'} ended unwrapped {describe_time(marker.ended)}"
