"""The parts of a catch-up that are about other lines of work."""

from typing import TYPE_CHECKING, Any

from sessionloop.base.core import text
from sessionloop.base.core.advice import spell_command
from sessionloop.frontends.views.columns import indent, join_lines, render_section
from sessionloop.frontends.views.rows import (
    describe_writing,
    handoff_to_json,
    list_note_lines,
    overlap_to_json,
    row_to_json,
)
from sessionloop.repo.git import quoting
from sessionloop.reports.overview.surroundings import Surroundings

if TYPE_CHECKING:
    from sessionloop.reports.board.status import BoardRow


def describe_landing(surroundings: Surroundings) -> str:
    if not surroundings.landed_in:
        return ""
    return f"Landed: this handoff is merged into {surroundings.landed_in}, so its steps and blockers have ended."


def describe_overlaps(surroundings: Surroundings) -> str:
    if not surroundings.overlaps:
        return ""
    paths = text.join_first([quoting.quote(overlap.path) for overlap in surroundings.overlaps])
    branches = sorted({branch for overlap in surroundings.overlaps for branch in overlap.branches})
    names = text.join_first([text.shorten(branch, 60) for branch in branches])
    return f"Overlap: {paths}, also being changed on {names} (`sessionloop status`)"


def render_starting_point(surroundings: Surroundings) -> str:
    context = surroundings.context
    if context is None:
        return ""
    origin = "the trunk"
    if context.state and context.state.branch:
        origin = text.shorten(context.state.branch, 60)
    return join_lines(
        f"For context, from {origin} ({describe_writing(context)}):", *map(indent, list_note_lines(context))
    )


def render_pointers(surroundings: Surroundings) -> str:
    rows = [join_lines(_describe_place(row), *list_note_lines(row.handoff)) for row in surroundings.elsewhere]
    return render_section("Handoffs elsewhere (`sessionloop status`)", rows)


def surroundings_to_json(surroundings: Surroundings) -> dict[str, Any]:
    context = None
    if surroundings.context:
        state = surroundings.context.state
        context = {"branch": state and state.branch, **handoff_to_json(surroundings.context)}
    return {
        "landed": bool(surroundings.landed_in),
        "context": context,
        "elsewhere": [row_to_json(row) for row in surroundings.elsewhere],
        "overlaps": [overlap_to_json(overlap) for overlap in surroundings.overlaps],
    }


def _describe_place(row: "BoardRow") -> str:
    way = spell_command("git switch", row.place.branch or "")
    if row.folder:
        way = spell_command("cd", row.folder)
    return f"{row.place.name}, {describe_writing(row.handoff)}: `{way}`"
