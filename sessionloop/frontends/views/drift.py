"""What has moved since the handoff."""

from collections import Counter
from typing import Any

from sessionloop.base.core import clock, text
from sessionloop.base.formats import schema
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import join_lines, render_field, render_section
from sessionloop.frontends.views.reply import Reply, describe_writes, render_fix
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.compare import DriftReport
from sessionloop.safety.drift.verdict import Drift, Verdict

_MARGIN = " " * 16
# Two values that are shorter than this together share a line.
_SHORT_VALUES = 40
_COLOURS = {
    Verdict.CONCERNING: marks.BAD,
    Verdict.INCONCLUSIVE: marks.DOUBTFUL,
    Verdict.SKIPPED: marks.DOUBTFUL,
    Verdict.EXPECTED: marks.HINT,
    Verdict.MATCHED: marks.GOOD,
}


def render_drift(report: DriftReport, exit_code: int) -> Reply:
    return Reply(render_whole_report(report), drift_to_json(report), exit_code, summarize_drift(report))


def render_accepted(project: Project, move: Drift) -> Reply:
    line = f"{move.label}: {move.message}"
    if move.was:
        line += f" (was {text.shorten(move.was, 80)}, now {text.shorten(move.now or '', 80)})"
    return Reply(join_lines(line, describe_writes(project)), {"drift": [schema.to_data(move, whole=True)]})


def drift_to_json(report: DriftReport) -> dict[str, Any]:
    fetched = None
    if report.fetched:
        fetched = report.fetched.isoformat(timespec="seconds")
    return {
        "drift": [schema.to_data(row, whole=True) for row in report.drift],
        "fetched": fetched,
        "notices": [notice._asdict() for notice in report.notices],
    }


def summarize_drift(report: DriftReport, *, has_newer_handoff: bool = False) -> str:
    if not report.drift and report.is_checks_only:
        return "there is no check and no gate, so there is nothing to run"
    if not report.drift and report.handoff_file.borrowed:
        return f"{report.handoff_file.path} records no state, so there is nothing to compare until the first wrap"
    if not report.drift:
        return "there is no handoff and no check, so there is nothing to compare"
    counts = Counter(row.verdict for row in report.drift if row.verdict is not Verdict.MATCHED)
    if counts:
        parts = [marks.mark(_COLOURS[verdict], f"{number} {verdict}") for verdict, number in counts.items()]
        return marks.join(", ", parts)
    none = marks.mark(marks.GOOD, "none")
    if report.has_unseen_remote:
        return none + " here, but this run did not fetch"
    if report.has_unknown_upstream:
        return none + " here, but jj's bookmarks were not compared with their remotes"
    if report.notices or has_newer_handoff:
        return none + " that stops a deploy"
    return none + "; the world matches"


def render_notices(report: DriftReport, most: int = 0) -> str:
    messages = (notice.message for notice in report.notices)
    return render_section("Changed since, and matters to this work", messages, most, "`sessionloop drift`")


def render_whole_report(report: DriftReport) -> str:
    lines = [render_field("Drift", summarize_drift(report)), *map(render_drift_row, report.drift)]
    if fetch := describe_last_fetch(report):
        lines.append(f"  Last fetch: {fetch}")
    return join_lines(*lines, render_notices(report))


def render_drift_rows(rows: list[Drift], most: int) -> str:
    rows = _fold_skipped(rows)
    lines = list(map(render_drift_row, rows[:most]))
    if len(rows) > most:
        lines.append(f"  … and {len(rows) - most} more (`sessionloop drift`)")
    return join_lines(*lines)


def render_drift_row(row: Drift) -> str:
    details = []
    if row.message:
        details.append(row.message)
    if row.is_check and row.verdict is Verdict.CONCERNING:
        details += _describe_values(row.was, row.now or "") if row.was is not None else _list_lines(row.now)
    if not details:
        details.append(text.shorten(row.now or "", 60))
    if row.fix:
        details.append(render_fix(row.fix))
    first, *rest = details
    verdict = marks.mark(_COLOURS[row.verdict], f"  {row.verdict:14}")
    return join_lines(verdict + f"{row.label}: {first}", *(_MARGIN + line for line in rest))


def describe_last_fetch(report: DriftReport) -> str:
    """Empty unless a remote may have moved unseen."""
    if not (report.has_unseen_remote and (report.drift or report.notices)):
        return ""
    age = clock.describe_age(report.fetched) if report.fetched else "unknown"
    return f"{age} (--fetch looks now)"


def _describe_values(was: str, now: str) -> list[str]:
    """Of answers with several lines, only the lines that differ are shown."""
    old_lines = was.split("\n")
    new_lines = now.split("\n")
    common: set[str] = set()
    if len(old_lines) > 1 and len(new_lines) > 1 and set(old_lines) != set(new_lines):
        common = set(old_lines) & set(new_lines)
    was = _join_value([line for line in old_lines if line not in common])
    now = _join_value([line for line in new_lines if line not in common])
    if len(was + now) < _SHORT_VALUES:
        return [f"was {was}, now {now}"]
    return [f"was: {was}", f"now: {now}"]


def _list_lines(answer: str | None) -> list[str]:
    return answer.split("\n") if answer else []


def _join_value(lines: list[str]) -> str:
    return text.shorten(" | ".join(lines), 160) or "(nothing)"


def _fold_skipped(rows: list[Drift]) -> list[Drift]:
    """Checks are all skipped for one reason, so they share a row."""
    skipped = [row for row in rows if row.verdict is Verdict.SKIPPED]
    if len(skipped) < 2:
        return rows
    names = text.join_first([text.shorten(row.name, 20) for row in skipped], 2)
    folded = [row for row in rows if row.verdict is not Verdict.SKIPPED]
    folded.insert(
        rows.index(skipped[0]), Drift(names, Verdict.SKIPPED, message=skipped[0].message, fix=skipped[0].fix)
    )
    return folded
