"""The timeline of `log`, as text and as JSON."""

from collections.abc import Iterable
from typing import Any

from sessionloop.base.core import text
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import indent, join_lines, measure_width, pad_cell
from sessionloop.frontends.views.excerpts import list_excerpts, redact_all
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.rows import shorten_author
from sessionloop.reports.timeline import wrap_story
from sessionloop.reports.timeline.entry import EntryKind, TimelineEntry, unescape_lines
from sessionloop.reports.timeline.log import LogRequest

_REASON_WIDTH = 200
_WIDEST_NAME = 24
_DAY_WIDTH = len("2026-01-02")
_KIND_WIDTH = max(map(len, EntryKind))


def render_log(entries: list[TimelineEntry], request: LogRequest, *, in_full: bool, as_json: bool) -> Reply:
    """A long log is costly to render, so only the form that is wanted is made."""
    if as_json:
        return Reply("", {"entries": list(map(entry_to_json, entries))})
    if not entries:
        return Reply(_describe_emptiness(request))
    if in_full:
        details = [f"\n{entry.text}\n" for entry in entries]
    elif request.terms:
        excerpts = list_excerpts([(entry.title, entry.notes) for entry in entries], request.terms)
        details = ["\n".join(lines) for lines in excerpts]
    else:
        details = [text.shorten(reason, _REASON_WIDTH) for reason in redact_all(list(map(_find_reason, entries)))]
    widths = _measure_column(entry.author for entry in entries), _measure_column(map(name_entry, entries))
    rows = [_render_row(entry, *widths, detail) for entry, detail in zip(entries, details, strict=True)]
    return Reply(join_lines(*rows), is_paged=True, found=request.terms)


def entry_to_json(entry: TimelineEntry) -> dict[str, Any]:
    return {
        "kind": entry.kind,
        "id": entry.id,
        "time": entry.time,
        "branch": entry.branch,
        "author": entry.author or None,
        "title": entry.title,
        "text": entry.text,
    }


def name_entry(entry: TimelineEntry) -> str:
    """A wrap's id means nothing to a reader."""
    if entry.kind is EntryKind.WRAP:
        return entry.branch or ""
    return entry.id or ""


def _measure_column(cells: Iterable[str]) -> int:
    """A long name widens no other row."""
    return max((width for width in map(measure_width, set(cells)) if width <= _WIDEST_NAME), default=0)


def _render_row(entry: TimelineEntry, author_width: int, name_width: int, detail: str) -> str:
    title = text.one_line(entry.title)
    if entry.decision and not entry.decision.is_active:
        title += f" ({entry.decision.status})"
    cells = [
        (entry.day or "undated").ljust(_DAY_WIDTH),
        pad_cell(shorten_author(entry.author), author_width),
        marks.mark(marks.DOUBTFUL, entry.kind.ljust(_KIND_WIDTH)),
        pad_cell(name_entry(entry), name_width),
        title,
    ]
    return join_lines(marks.join("  ", filter(None, cells)), indent(detail, 4))


def _find_reason(entry: TimelineEntry) -> str:
    if entry.decision:
        return entry.decision.context
    return unescape_lines(wrap_story.find_reason(entry.source))


def _describe_emptiness(request: LogRequest) -> str:
    if request._replace(all_branches=False) == LogRequest():
        return "Nothing is recorded yet. `wrap` and `decide` add to the log."
    if request.branch is None and not request.all_branches:
        return "No entry matches. Other branches' notes are read with --all, or --branch NAME."
    return "No entry matches."
