"""The job summary, as Markdown. Whatever a user wrote is in a code span or a code block."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import escaping
from sessionloop.frontends.views.gate import describe_verdict
from sessionloop.frontends.views.github.log import describe_fix
from sessionloop.frontends.views.github.quoting import quote_block, quote_inline
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.ledger.decision import Decision
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.config import CONFIG_PATH
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.reports.overview.review import Review
from sessionloop.safety.gates.config_change import ConfigChange
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.gate import GateResult

T = TypeVar("T")

# GitHub drops the whole of a step's summary if it is larger.
LARGEST_SUMMARY = 1024 * 1024
_MOST_ITEMS = 50
_TITLE = "## sessionloop"
_CUT = "The rest does not fit in a job summary."
_EFFECTS = {Severity.BLOCK: "Blocks", Severity.WARN: "Warns"}


def render_summary(project: Project, result: GateResult, review: Review) -> list[str]:
    """Its blocks, the most important first."""
    return [
        _TITLE,
        f"**{describe_verdict(result)}**",
        *_render_config_change(result.config_change),
        *_render_section("Findings", result.findings, _render_finding),
        *_render_handoff(project, review),
        *_render_section("Decisions that govern the changed files", review.governing, _render_decision),
        *_render_section("Decisions that this change records", review.recorded, _render_decision),
        *_render_section("Warnings", project.warnings, quote_inline),
    ]


def render_summary_of_failure(failure: Failure) -> list[str]:
    return [_TITLE, "**Not checked: the gate could not run.**", quote_block(str(failure))]


def fit_summary(blocks: Sequence[str], room: int) -> bytes:
    """As many whole blocks as fit in `room` bytes. Half a block could end inside a user's text."""
    parts = [f"\n{block}\n".encode() for block in blocks]
    if sum(map(len, parts)) <= room:
        return b"".join(parts)
    notice = f"\n{_CUT}\n".encode()
    if room < len(notice):
        return b""
    content = b""
    for part in parts:
        if len(content) + len(part) + len(notice) > room:
            break
        content += part
    return content + notice


def _render_section(title: str, items: Sequence[T], render_item: Callable[[T], str]) -> list[str]:
    if not items:
        return []
    return [f"### {title}", _render_list(items, render_item)]


def _render_list(items: Sequence[T], render_item: Callable[[T], str]) -> str:
    lines = [f"- {render_item(item)}" for item in items[:_MOST_ITEMS]]
    if len(items) > _MOST_ITEMS:
        lines.append(f"- and {len(items) - _MOST_ITEMS} more")
    return "\n".join(lines)


def _render_config_change(change: ConfigChange | None) -> list[str]:
    if change is None:
        return []
    if not change.relaxed:
        return [
            f"This change edits `{CONFIG_PATH}`. It turns no rule down, allows no more paths or findings, "
            "and drops no check or target."
        ]
    blocks = [
        "### This change relaxes the gate",
        f"The gate goes by the `{CONFIG_PATH}` that is checked out, and this change edits that file. It:",
        _render_list(change.relaxed, quote_inline),
    ]
    if change.let_through:
        blocks.append("**Without that edit, the gate would refuse:**")
        blocks.append(_render_list(change.let_through, lambda finding: quote_inline(str(finding))))
    return blocks


def _render_finding(finding: Finding) -> str:
    item = f"**{_EFFECTS[finding.severity]}** ({finding.rule}): {quote_inline(str(finding))}"
    if fix := describe_fix(finding):
        item += f"\n  - Fix: {quote_inline(fix)}"
    return item


def _render_decision(decision: Decision) -> str:
    item = quote_inline(f"{decision.name} {decision.title}")
    if decision.is_pending:
        item += " (pending)"
    if decision.affects:
        item += f", for {quote_inline(', '.join(decision.affects))}"
    return item


def _render_handoff(project: Project, review: Review) -> list[str]:
    if review.branch is None:
        return ["### Handoff", "No branch is checked out, so there is none to show."]
    title = f"### Handoff of {quote_inline(review.branch)}"
    if review.handoff:
        return [title, quote_block(_describe_handoff(review.handoff))]
    if project.layout is Layout.PRIVATE:
        return [title, "There is none here. The private layout keeps handoffs out of commits."]
    return [title, "This branch has no handoff of its own."]


def _describe_handoff(handoff: Handoff) -> str:
    """The lists come before the prose, which is the likelier to be cut short."""
    opening = []
    if handoff.state:
        opening.append(f"{handoff.state.status}, {handoff.state.time}")
    if handoff.task:
        opening.append(f"Task: {handoff.task}")
    paragraphs = ["\n".join(opening)]
    if handoff.state and handoff.state.forced:
        paragraphs.append(f"Forced past the gate: {handoff.state.forced.reason}")
    lists = {"Next": handoff.steps, "Blockers": handoff.blockers, "Open threads": handoff.threads}
    for label, items in lists.items():
        if items:
            paragraphs.append("\n- ".join([f"{label}:", *items]))
    prose = {"Summary": handoff.summary, "Stopped at": handoff.stopped_at, "Notes": handoff.notes}
    for label, markdown in prose.items():
        if markdown:
            paragraphs.append(f"{label}:\n{escaping.unescape(markdown)}")
    for title, markdown in handoff.extra:
        paragraphs.append(f"{title}:\n{markdown}")
    return text.join_paragraphs(*paragraphs, handoff.preamble)
