"""The catch-up as JSON."""

from typing import Any

from sessionloop.base.core import text
from sessionloop.base.formats import escaping, schema
from sessionloop.frontends.views.columns import join_lines
from sessionloop.frontends.views.decisions import decision_to_json
from sessionloop.frontends.views.drift import drift_to_json
from sessionloop.frontends.views.rows import get_author, parked_tracks_to_json
from sessionloop.frontends.views.surroundings import surroundings_to_json
from sessionloop.frontends.views.unattended import describe_unattended_work
from sessionloop.frontends.views.waiting import newer_to_json, waiting_to_json
from sessionloop.records.handoff.model import Handoff
from sessionloop.repo.git.quoting import quote
from sessionloop.reports.overview.catchup import Catchup

_RECENT_DECISIONS = 5


def catchup_to_json(result: Catchup) -> dict[str, Any]:
    handoff = result.handoff
    ledger = result.report.ledger
    data = {
        **drift_to_json(result.report),
        "handoff": _get_handoff_path(result),
        "status": _get_status(result),
        "time": _format_written_time(result),
        "author": get_author(handoff),
        "stale": result.is_stale,
        "task": handoff.task,
        "summary": escaping.unescape(handoff.summary),
        "next": handoff.steps,
        "blockers": handoff.blockers,
        "threads": handoff.threads,
        "plans": parked_tracks_to_json(handoff),
        "uncommitted": list(map(quote, result.uncommitted)),
        "sections": [{"title": title, "text": body} for title, body in list_typed_sections(handoff)],
        "resources": result.resources,
        "draft": schema.to_data(result.draft),
        "text": _get_unread_text(result),
        "reading": _get_reading(result),
        "unread": list(map(quote, result.unread)),
        "commits": [commit._asdict() for commit in result.since.commits],
        "ledger": ledger.ledger,
        "decisions": [decision_to_json(decision) for decision in ledger.decisions[-_RECENT_DECISIONS:]],
        "touched": [decision_to_json(decision) for decision in result.touched],
        "evidence": [one._asdict() for one in result.evidence],
        "newer": newer_to_json(result.newer),
        "waiting": list(map(waiting_to_json, result.sent)),
        "governing": [decision_to_json(decision) for decision in result.governing],
        "dead_ends": [dead_end._asdict() for dead_end in result.dead_ends],
        "journal": [entry.heading for entry in result.journal],
        "unattended": describe_unattended_work(result.unattended) or None,
        **surroundings_to_json(result.surroundings),
    }
    if result.memory:
        data["memory"] = result.memory
    return data


def list_typed_sections(handoff: Handoff) -> list[tuple[str, str]]:
    """The sections that a person added, after any text in or under the title."""
    sections = [(title, body.replace("<!-- -->", "").strip()) for title, body in handoff.extra]
    if opening := join_lines(handoff.title_note, handoff.preamble):
        sections.insert(0, ("At the top", opening))
    return sections


def _get_handoff_path(result: Catchup) -> str | None:
    if result.report.handoff_file.source is None:
        return None
    return result.path


def _get_status(result: Catchup) -> str | None:
    if result.handoff.state is None:
        return None
    return result.handoff.state.status


def _format_written_time(result: Catchup) -> str | None:
    if result.written is None:
        return None
    return result.written.isoformat()


def _get_reading(result: Catchup) -> dict[str, Any] | None:
    file = result.report.handoff_file
    if file.reading is None or file.source is None:
        return None
    from sessionloop.frontends.views.catchup_foreign import reading_to_json

    return reading_to_json(file.reading, text.clean(file.source.text))


def _get_unread_text(result: Catchup) -> str | None:
    """The whole text of a handoff that we could not read in full."""
    handoff_file = result.report.handoff_file
    if handoff_file.source and handoff_file.problem:
        return handoff_file.source.text
    return None
