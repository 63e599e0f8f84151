"""The board of `status`, for one repo and for all."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sessionloop.base.core import clock, text
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import indent, join_lines, join_paragraphs, render_section
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.rows import (
    describe_writing,
    handoff_to_json,
    list_note_lines,
    mark_status,
    overlap_to_json,
    row_to_json,
    shorten_author,
)
from sessionloop.frontends.views.waiting import render_waiting, waiting_to_json
from sessionloop.records.handoff.model import Handoff
from sessionloop.repo.git import quoting
from sessionloop.repo.project.project import Project
from sessionloop.reports.board.status import Board, BoardRow

if TYPE_CHECKING:
    from sessionloop.records.deploys.model import Deploy
    from sessionloop.reports.board.all_repos import AllRepos

_MOST_OVERLAPS = 20


def render_board(project: Project, board: Board) -> Reply:
    rows = join_lines(*(_render_row(row.place.name + _locate(project, row), row) for row in board.rows))
    overlaps = [f"{quoting.quote(path)}: {text.join_first(branches, 5)}" for path, branches in board.overlaps]
    message = join_paragraphs(
        rows or "No branch has a handoff of its own, and no worktree has uncommitted work.",
        render_section("Changed in more than one place", overlaps, _MOST_OVERLAPS, "--json lists them"),
        render_waiting(board.sent),
        *(render_section(title, map(_describe_live, deploys)) for title, deploys in group_live(board.live).items()),
        "Another clone may have deployed since (--fetch looks now)." if board.may_be_old else "",
    )
    data = {"branches": list(map(row_to_json, board.rows)), "overlaps": list(map(overlap_to_json, board.overlaps))}
    return Reply(
        message,
        data | {"deploys": list(map(_live_to_json, board.live)), "waiting": list(map(waiting_to_json, board.sent))},
    )


def render_all_repos(result: "AllRepos") -> Reply:
    rows = join_lines(*(_render_row(f"{path} on {row.place.name}", row) for path, row in result.rows))
    message = join_paragraphs(
        rows or "No repo is known. One is listed here from its first wrap or checkpoint.",
        render_section("Moved or removed (a wrap in the new place lists it again)", result.missing),
    )
    repos = [
        {"path": path, "branch": row.place.branch, **handoff_to_json(row.handoff)} for path, row in result.rows
    ]
    return Reply(message, {"repos": repos, "missing": result.missing})


def group_live(deploys: Sequence["Deploy"]) -> dict[str, list["Deploy"]]:
    """By heading. Only what was seen to go out is called live."""
    return {
        "Live": [deploy for deploy in deploys if deploy.is_confirmed],
        "Not known to be live": [deploy for deploy in deploys if not deploy.is_confirmed],
    }


def list_live_remarks(deploy: "Deploy") -> list[str]:
    remarks = [deploy.outcome] * (not deploy.is_confirmed) + ["with uncommitted changes"] * deploy.dirty
    return remarks + ["overridden"] * bool(deploy.override)


def _describe_live(deploy: "Deploy") -> str:
    age = clock.describe_age(clock.parse(deploy.time) or clock.now())
    facts = ", ".join([deploy.commit[:7], age, f"by {shorten_author(deploy.author)}", *list_live_remarks(deploy)])
    return f"{text.shorten(deploy.place, 60)}: {facts}"


def _live_to_json(deploy: "Deploy") -> dict[str, object]:
    keys = ("commit", "author", "time", "command", "dirty", "outcome")
    facts = {key: getattr(deploy, key) for key in keys}
    return {"target": deploy.target or None, **facts, "confirmed": deploy.is_confirmed}


def _locate(project: Project, row: BoardRow) -> str:
    if row.folder is None:
        return ""
    if row.folder == project.root:
        return " (here)"
    return f" in {row.folder}"


def _render_row(title: str, row: BoardRow) -> str:
    facts = marks.join(", ", _list_facts(row))
    return join_lines(title, *map(indent, [facts, *list_note_lines(row.handoff, whole=True)]))


def _list_facts(row: BoardRow) -> list[str]:
    facts = ["no handoff"]
    if row.handoff.state:
        facts = [mark_status(row.handoff.state.status), describe_writing(row.handoff)]
    elif row.handoff != Handoff():
        facts = ["a handoff with no recorded state"]
    if row.ahead:
        facts.append(f"{row.ahead} ahead")
    if row.behind:
        facts.append(f"{row.behind} behind")
    if row.dirty:
        facts.append(text.count(row.dirty, "uncommitted file"))
    return facts
