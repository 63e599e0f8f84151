"""Decisions with their reasons: the list and the search of `decisions`, and one decision in full."""

from typing import Any

from sessionloop.base.core import text
from sessionloop.base.formats.search import split_terms
from sessionloop.frontends.views.columns import indent, join_lines, join_paragraphs, render_columns, render_section
from sessionloop.frontends.views.decisions import decision_to_json, describe_heading
from sessionloop.frontends.views.excerpts import list_excerpts
from sessionloop.frontends.views.reply import Reply
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.query import DecisionListing
from sessionloop.records.ledger.record_names import get_folder
from sessionloop.reports.timeline.chains import Chains, OneDecision
from sessionloop.reports.timeline.entry import describe_decision as describe_as_entry
from sessionloop.reports.timeline.entry import unescape_lines

_TITLE_WIDTH = 120


def render_decisions(listing: DecisionListing, search: str) -> Reply:
    chains = Chains(listing.names)
    terms = split_terms(search)
    rows = [_list_cells(chains, decision) for decision in listing.decisions]
    lines = render_columns(rows).split("\n")
    if terms and rows:
        texts = (unescape_lines(decision.text) for decision in listing.decisions)
        excerpts = list_excerpts(list(zip(lines, texts, strict=True)), terms)
        lines = [join_lines(line, *map(indent, pieces)) for line, pieces in zip(lines, excerpts, strict=True)]
    by_place: dict[str, list[str]] = {}
    for decision, line in zip(listing.decisions, lines, strict=False):
        is_main = decision.is_pending or decision.path == listing.ledger
        by_place.setdefault(listing.ledger if is_main else get_folder(decision.path), []).append(indent(line))
    message = []
    for place, found in (by_place or {listing.ledger: []}).items():
        heading = describe_heading(listing.heading if place == listing.ledger else "")
        total = f" of {len(listing.names.decisions)} with those words" if terms and not rows else ""
        message += [f"{place}: {text.count(len(found), 'decision')}{heading}{total}", *found]
    decisions = [details_to_json(chains, decision) for decision in listing.decisions]
    data = {
        "ledger": listing.ledger,
        "decisions": decisions,
        "heading": listing.heading or None,
        "unexplained": listing.unexplained,
    }
    return Reply(join_lines(*message), data, found=terms)


def render_one_decision(result: OneDecision) -> Reply:
    ledger, decision, chains = result
    entry = describe_as_entry(decision, chains.names.choose_name(decision))
    facts = ", ".join(filter(None, [decision.status, decision.date, f"in {decision.path}"]))
    message = join_paragraphs(
        f"{entry.id} {decision.title}\n{facts}",
        entry.text,
        _render_chain("Superseded by", chains, chains.trace_forward(decision)),
        _render_chain("Supersedes", chains, chains.trace_back(decision)),
    )
    details = {**details_to_json(chains, decision), "text": unescape_lines(decision.text)}
    return Reply(message, {"ledger": ledger, "decisions": [details]})


def details_to_json(chains: Chains, decision: Decision) -> dict[str, Any]:
    """Two branches can each supersede one decision. `superseded_by` is then the later."""
    successors = [chains.names.choose_name(other) for other in chains.list_successors(decision)]
    return {
        **decision_to_json(decision),
        "context": decision.context,
        "decision": decision.decision,
        "rejected": decision.rejected,
        "supersedes": [chains.names.choose_name(other) for other in chains.list_predecessors(decision)],
        "superseded_by": next(reversed(successors), None),
    }


def _render_chain(title: str, chains: Chains, decisions: list[Decision]) -> str:
    if not decisions:
        return ""
    return render_section(title, render_columns([_list_cells(chains, other) for other in decisions]).split("\n"))


def _list_cells(chains: Chains, decision: Decision) -> tuple[str, ...]:
    name = chains.names.choose_name(decision)
    return name, decision.date or "", decision.status, text.shorten(decision.title, _TITLE_WIDTH)
