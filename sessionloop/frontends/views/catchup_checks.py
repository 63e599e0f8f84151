"""Drift and evidence in a catch-up. What needs attention stands first, and a quiet day's drift is its last line."""

from sessionloop.base.core import text
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import join_lines, render_field, render_section
from sessionloop.frontends.views.drift import describe_last_fetch, render_drift_rows, summarize_drift
from sessionloop.reports.board.evidence import Evidence, EvidenceState, name_check
from sessionloop.reports.overview.catchup import Catchup
from sessionloop.safety.drift.compare import NOT_RUN
from sessionloop.safety.drift.verdict import Drift, Verdict

_MOST_ROWS = 6
_ALARMING = (Verdict.CONCERNING, Verdict.INCONCLUSIVE)


def render_alarms(result: Catchup) -> str:
    """A check that has failed just now has its row, and needs no second line."""
    failing = [one for one in result.evidence if _is_alarming(one) and not one.rerun]
    evidence = render_section("Failing at the last wrap", map(_describe_failure, failing), 4, colour=marks.BAD)
    if not result.report.select_rows(*_ALARMING):
        return evidence
    rows = [row for row in result.report.drift if row.verdict in _ALARMING or _has_advice(row)]
    return join_lines(render_drift_line(result), render_drift_rows(rows, _MOST_ROWS), evidence)


def render_evidence(result: Catchup) -> str:
    rows = [_describe_state(one) for one in result.evidence if not _is_alarming(one)]
    if len(rows) == 1:
        return render_field("Evidence", rows[0])
    return render_section("Evidence", rows, 4)


def render_quiet_drift(result: Catchup) -> str:
    if result.report.select_rows(*_ALARMING):
        return ""
    rows = [row for row in result.report.drift if _has_advice(row)]
    return join_lines(render_drift_line(result), render_drift_rows(rows, _MOST_ROWS))


def render_drift_line(result: Catchup) -> str:
    """It names the rows that are not shown."""
    report = result.report
    told = {one.name for one in result.evidence}
    rows = [row for row in report.select_rows(Verdict.EXPECTED, Verdict.SKIPPED) if not _has_advice(row)]
    names = text.join_first([row.label for row in rows if name_check(row) not in told])
    line = summarize_drift(report, has_newer_handoff=bool(result.newer))
    line += f" (`sessionloop drift` shows {names})" if names else ""
    if fetch := describe_last_fetch(report):
        line += f"; last fetch: {fetch}"
    return render_field("Drift", line)


def _has_advice(row: Drift) -> bool:
    return bool(row.fix) and row.message != NOT_RUN


def _is_alarming(evidence: Evidence) -> bool:
    return evidence.state is EvidenceState.FAILING and not evidence.accepted


def _describe_failure(evidence: Evidence) -> str:
    line = text.shorten(evidence.name, 80)
    if evidence.output:
        line += f": {evidence.output}"
    if evidence.changed:
        line += f" ({text.join_first(evidence.changed)} changed since)"
    return line


def _describe_state(evidence: Evidence) -> str:
    name = text.shorten(evidence.name, 80)
    if evidence.state is EvidenceState.FAILING:
        return f"{name} is failing, which was accepted"
    if evidence.state is EvidenceState.REPORTED:
        return f"{name} is reported to pass, on code that was not seen"
    if evidence.state is EvidenceState.FRESH:
        return f"{name} is fresh: it passed on this code"
    line = f"{name} is stale: it passed before {text.join_first(evidence.changed) or 'the code'} changed"
    return line + (", and passes now too" if evidence.rerun else "")
