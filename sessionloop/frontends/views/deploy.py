"""What the deploy gate says before and after a command, and what is live."""

from collections.abc import Sequence
from typing import Any

from sessionloop.base.core import text
from sessionloop.base.formats import schema
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import join_lines, join_paragraphs, render_field, render_section
from sessionloop.frontends.views.drift import (
    drift_to_json,
    render_drift_row,
    render_notices,
    render_whole_report,
    summarize_drift,
)
from sessionloop.frontends.views.reply import Reply
from sessionloop.safety.deploy.judge import Ruling
from sessionloop.safety.drift.verdict import Drift

_WAY_OUT = "For a rollback or an incident, add `--override REASON`. That is recorded."


def render_ruling(ruling: Ruling) -> Reply:
    """With no command to run."""
    return Reply(render_outlook(ruling), _to_json(ruling), ruling.exit_code, _summarize(ruling))


def render_refusal(ruling: Ruling) -> Reply:
    """Only what is in the way is shown."""
    rows = join_lines(render_field("Drift", _summarize(ruling)), *map(render_drift_row, ruling.objections))
    way_out = _WAY_OUT if ruling.objections else "Add a check to the config, or run `sessionloop wrap`."
    findings = join_lines(rows, render_notices(ruling.report), _render_context(ruling), way_out)
    message = join_paragraphs(findings, render_field("Not run", _name_deploy(ruling), marks.BAD))
    return Reply(message, {**_to_json(ruling), "ran": False}, ruling.exit_code, _summarize(ruling))


def render_dry_run(ruling: Ruling) -> Reply:
    message = join_paragraphs(render_outlook(ruling), render_field("Would run", _name_deploy(ruling)))
    return Reply(message, {**_to_json(ruling), "ran": False})


def render_outlook(ruling: Ruling) -> str:
    """All the rows, for the moment before the command runs."""
    override = ruling.request.override and render_field("Overridden", ruling.request.override, marks.BAD)
    return join_lines(render_whole_report(ruling.report), _render_context(ruling), override)


def render_aftermath(ruling: Ruling, exit_code: int, rows: Sequence[Drift]) -> Reply:
    """It goes to stderr, since stdout is the command's."""
    heading = marks.mark(marks.HEADING, "After the deploy:") if rows else ""
    data = {**_to_json(ruling), "ran": True, "after": [schema.to_data(row, whole=True) for row in rows]}
    reason = f"{ruling.request.command.split()[0]} ended with exit {exit_code}"
    return Reply("", data, exit_code, reason, join_lines(heading, *map(render_drift_row, rows)))


def _summarize(ruling: Ruling) -> str:
    if ruling.exit_code:
        return summarize_drift(ruling.report._replace(drift=tuple(ruling.objections)))
    return summarize_drift(ruling.report)


def _name_deploy(ruling: Ruling) -> str:
    command = text.shorten(ruling.request.command, 80)
    return f"{command} (to {ruling.request.target})" if ruling.request.target else command


def _render_context(ruling: Ruling) -> str:
    return render_section("Before you deploy", ruling.list_context())


def _to_json(ruling: Ruling) -> dict[str, Any]:
    facts = {"target": ruling.request.target or None, "blockers": list(ruling.blockers), "lag": ruling.lag}
    return drift_to_json(ruling.report) | facts
