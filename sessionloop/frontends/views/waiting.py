"""Sent work that waits, and a handoff that is newer than the one here."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sessionloop.base.core import clock, text
from sessionloop.base.core.advice import spell_command
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import join_lines, render_field, render_section
from sessionloop.frontends.views.rows import render_note, shorten_author

if TYPE_CHECKING:
    from sessionloop.records.sent.register import Waiting
    from sessionloop.reports.overview.newer import NewerHandoff


def render_waiting(waiting: Sequence["Waiting"], most: int = 0) -> str:
    return render_section("Sent work that waits", map(_describe_waiting, waiting), most, "`sessionloop status`")


def waiting_to_json(waiting: "Waiting") -> dict[str, Any]:
    parcel = waiting.parcel
    headline = parcel.headline
    return {
        "branch": parcel.branch,
        "author": parcel.author or None,
        "time": parcel.time,
        "remote": parcel.remote,
        "task": headline.task,
        "next": headline.next,
        "blockers": headline.blockers,
        "files": waiting.files,
    }


def render_newer(newer: "NewerHandoff | None") -> str:
    if newer is None:
        return ""
    headline = newer.headline
    author = shorten_author(newer.author) or "someone"
    origin = f"{author} wrote it {describe_time(headline.time)}, and it is {newer.place}"
    return join_lines(
        render_field("A newer handoff", f"{origin}; get it with `{newer.command}`", marks.DOUBTFUL),
        *(f"  {row}" for row in _list_notes(headline.task, headline.next, headline.blockers)),
    )


def newer_to_json(newer: "NewerHandoff | None") -> dict[str, Any] | None:
    if newer is None:
        return None
    headline = newer.headline
    notes = {"task": headline.task, "next": headline.next, "blockers": headline.blockers}
    return {"author": newer.author or None, "time": headline.time, **notes, "command": newer.command}


def describe_time(time: str) -> str:
    return clock.describe_age(clock.parse(time) or clock.now())


def _describe_waiting(waiting: "Waiting") -> str:
    parcel = waiting.parcel
    facts = [f"from {shorten_author(parcel.author) or 'someone'}", describe_time(parcel.time)]
    facts += [text.count(waiting.files, "uncommitted file")] * bool(waiting.files)
    title = f"{parcel.branch}, {', '.join(facts)}: `{spell_command('sessionloop take', parcel.branch)}`"
    return join_lines(title, *_list_notes(parcel.headline.task, parcel.headline.next, parcel.headline.blockers))


def _list_notes(task: str, steps: Sequence[str], blockers: Sequence[str]) -> list[str]:
    notes = [("task", task), *(("next", step) for step in steps[:1]), *(("blocker", one) for one in blockers[:3])]
    return [render_note(kind, text.shorten(note, 200)) for kind, note in notes if note]
