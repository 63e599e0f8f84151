"""The catch-up as text: one screen for a person, or a brief for an agent. An empty section is left out."""

from collections.abc import Iterable

from sessionloop.base.core import clock, text
from sessionloop.base.formats import escaping, schema
from sessionloop.base.secrets.scan import redact
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.catchup_checks import render_alarms, render_evidence, render_quiet_drift
from sessionloop.frontends.views.catchup_json import catchup_to_json, list_typed_sections
from sessionloop.frontends.views.columns import indent, join_lines, join_paragraphs, render_field, render_section
from sessionloop.frontends.views.decisions import describe_decision
from sessionloop.frontends.views.drift import render_notices
from sessionloop.frontends.views.memory import render_memory_block
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.rows import mark_status, shorten_author
from sessionloop.frontends.views.surroundings import (
    describe_landing,
    describe_overlaps,
    render_pointers,
    render_starting_point,
)
from sessionloop.frontends.views.unattended import describe_unattended_work
from sessionloop.frontends.views.waiting import render_newer, render_waiting
from sessionloop.records.handoff.model import Handoff, HandoffFile, Problem, Status
from sessionloop.records.handoff.setup_files import name_files
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.notes.model import Notes
from sessionloop.repo.git.operations import name_operation
from sessionloop.repo.git.quoting import quote
from sessionloop.repo.project.local_state import LOCAL_FOLDER
from sessionloop.reports.overview.catchup import Catchup
from sessionloop.safety.drift.notices import NoticeKind
from sessionloop.stops.unattended.context_file import CONTEXT_FILE

_OPEN_LOOPS = "`sessionloop open-loops`"
# A catch-up that is longer than this leaves out the recent decisions and the journal.
_SCREEN_LINES = 40
_ROW_WIDTH = 300
_LINE_WIDTH = 600
_QUOTED_LINES = 120


def render_catchup(result: Catchup, *, brief: bool) -> Reply:
    screen = _render_screen(result, brief=brief)
    if screen.count("\n") >= _SCREEN_LINES:
        screen = _render_screen(result, brief=True)
    return Reply(join_paragraphs(screen, quote_handoff(result.report.handoff_file)), catchup_to_json(result))


def _render_screen(result: Catchup, *, brief: bool) -> str:
    return join_paragraphs(
        render_newer(result.newer),
        render_alarms(result),
        render_action(result),
        render_context(result, brief=brief),
        render_memory_block(result.memory),
        render_quiet_drift(result),
    )


def render_action(result: Catchup) -> str:
    """What to do first, and what stands in the way."""
    handoff = result.handoff
    ended = [*handoff.steps, *handoff.blockers] if result.surroundings.landed_in else []
    if ended or (result.newer and result.newer.replaces):
        handoff = handoff._replace(next=(), tasks=(), blockers=())
    sent = [one for one in result.sent if not (result.newer and one.parcel.id == result.newer.parcel)]
    later = [f"{number}. {step}" for number, step in enumerate(handoff.steps[1:], 2)]
    return join_lines(
        describe_landing(result.surroundings),
        render_section("Ended", _shorten_rows(ended), 9, "the handoff"),
        _render_next_step(handoff),
        render_section("Then", _shorten_rows(later), 4, _OPEN_LOOPS),
        render_section("Blockers", _shorten_rows(handoff.blockers), 5, _OPEN_LOOPS, marks.DOUBTFUL),
        render_section(
            "Decisions that govern these steps' files", map(_describe_governing, reversed(result.governing)), 3
        ),
        render_section(
            "Dead ends", _shorten_rows(one.text for one in result.dead_ends), 3, "`sessionloop why PATH`"
        ),
        render_evidence(result),
        _describe_foreign_sources(result.report.handoff_file),
        describe_unread(result),
        _render_unusual_status(handoff),
        _render_overrides(handoff),
        _describe_saved_stops(result),
        render_notices(result.report, most=4),
        describe_overlaps(result.surroundings),
        render_waiting(sent, most=3),
        _render_draft(result.draft),
    )


def render_context(result: Catchup, *, brief: bool) -> str:
    """What was going on, and what has happened since. `brief` leaves out recent decisions and the journal."""
    touched = [decision for decision in result.touched if decision not in result.governing]
    sections = [
        _render_story(result.handoff, result.path),
        _render_uncommitted(result),
        _render_typed_sections(result.handoff, result.path),
        render_starting_point(result.surroundings),
        render_pointers(result.surroundings),
        render_section("Open threads", _shorten_rows(result.handoff.threads), 3, _OPEN_LOOPS),
        _render_parked_tracks(result.handoff),
        render_section("Resources", _shorten_rows(result.resources), 3),
        _render_unattended(result),
        _render_commits(result),
        render_section("Decisions that the changes touch", map(describe_decision, reversed(touched)), 3),
    ]
    if not brief:
        sections.append(_render_recent_decisions(result))
        sections.append(_render_journal(result))
    return join_lines(*sections, _render_goal(result.handoff), describe_handoff_age(result))


def _render_next_step(handoff: Handoff) -> str:
    if not handoff.steps:
        return ""
    return render_field("Next", _cut_block(handoff.steps[0], 6, "the handoff"), marks.NEXT)


def _render_unusual_status(handoff: Handoff) -> str:
    """The status and its reason, where the next steps alone would not explain it."""
    state = handoff.state
    if state and (state.status is Status.EMERGENCY or state.held):
        return mark_status(state.status) + f": {state.reason}"
    return ""


def _render_overrides(handoff: Handoff) -> str:
    if handoff.state is None or handoff.state.forced is None:
        return ""
    return render_section("The last wrap overrode", _shorten_rows(handoff.state.forced.findings.values()), 3)


def _describe_saved_stops(result: Catchup) -> str:
    if not result.waited_for:
        return ""
    return (
        f"This includes notes from during the {name_operation(result.waited_for)}. "
        "The first stop after it puts them in the handoff."
    )


def _render_uncommitted(result: Catchup) -> str:
    if not result.uncommitted:
        return ""
    return render_field("Uncommitted", name_files(result.uncommitted, result.setup, 8))


def _render_typed_sections(handoff: Handoff, path: str) -> str:
    """What a person has added to the handoff."""
    sections = [(title, body) for title, body in list_typed_sections(handoff) if body]
    shown = [f"{text.shorten(title, 60)}:\n{indent(_cut_block(body, 4, path))}" for title, body in sections[:3]]
    if sections[3:]:
        shown.append(f"Also in {path}: {text.join_first([title for title, _ in sections[3:]])}")
    return join_lines(*shown)


def _render_draft(draft: Notes | None) -> str:
    if draft is None:
        return ""
    rows = []
    for name, value in schema.to_data(draft).items():
        if isinstance(value, list):
            rows += [f"{name}: {_flatten_value(item)}" for item in value]
        else:
            rows.append(f"{name}: {_flatten_value(value)}")
    return render_section("Notes waiting for the next wrap", _shorten_rows(rows), 12)


def _flatten_value(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(map(_flatten_value, value.values()))
    if isinstance(value, list):
        return "; ".join(map(_flatten_value, value))
    return str(value)


def _render_story(handoff: Handoff, path: str) -> str:
    story = _join_story(handoff)
    if not story:
        return ""
    return join_lines(marks.mark(marks.HEADING, "What was going on:"), indent(_cut_block(story, 8, path)))


def _join_story(handoff: Handoff) -> str:
    paragraphs = (handoff.summary, handoff.stopped_at, handoff.notes)
    return join_lines(handoff.task, *map(escaping.unescape, paragraphs))


def _render_parked_tracks(handoff: Handoff) -> str:
    rows = _shorten_rows(f"{track.task}: {track.next}" for track in handoff.parked)
    return render_section("Parked tasks", rows, 3, "`sessionloop resume`")


def _describe_foreign_sources(handoff_file: HandoffFile) -> str:
    if handoff_file.reading is None:
        return ""
    from sessionloop.frontends.views.catchup_foreign import describe_sources

    return describe_sources(handoff_file.reading, handoff_file.path)


def describe_unread(result: Catchup) -> str:
    if not result.unread:
        return ""
    return render_field("Not read, and may hold open work", text.join_first(list(map(quote, result.unread)), 6))


def quote_handoff(handoff_file: HandoffFile) -> str:
    """The file as it stands, if the other sections may miss what it says. It goes last, where a cut costs least."""
    if handoff_file.source is None or not _is_unread(handoff_file):
        return ""
    from sessionloop.frontends.views.catchup_foreign import list_outline_rows

    # A secret that was cut in two could no longer be told.
    lines = redact(text.clean(handoff_file.source.text)).rstrip().split("\n")
    quoted = [
        f"{quote(handoff_file.path)} says:",
        *(f"> {_cut_line(line)}".rstrip() for line in lines[:_QUOTED_LINES]),
    ]
    if rest := lines[_QUOTED_LINES:]:
        outline = [f"> {row}" for row in list_outline_rows(lines, _QUOTED_LINES)]
        quoted += [
            f"… and {text.count(len(rest), 'more line')}{', with these headings:' if outline else ''}",
            *outline,
        ]
    return "\n".join(quoted)


def _is_unread(handoff_file: HandoffFile) -> bool:
    """Whether someone else wrote the file, or it is so damaged that we found nothing in it."""
    handoff = handoff_file.handoff
    if handoff_file.problem is None or handoff.state:
        return False
    if handoff_file.problem is Problem.FOREIGN:
        return True
    return not _join_story(handoff) and not handoff.steps


def _render_unattended(result: Catchup) -> str:
    work = describe_unattended_work(result.unattended)
    if not work:
        return ""
    return f"Since then, unattended:\n{indent(_cut_block(work, 30, f'{LOCAL_FOLDER}/{CONTEXT_FILE}'))}"


def _render_commits(result: Catchup) -> str:
    """A commit that a notice names is not listed again."""
    since = result.since
    told = {notice.commit for notice in result.report.notices if notice.kind is NoticeKind.NAMED_FILE}
    commits = [commit for commit in since.commits if commit.id not in told]
    rows = [
        f"{commit.id[:7]} {text.shorten(commit.subject, 70)} ({shorten_author(commit.author)})"
        for commit in commits[:4]
    ]
    hidden = since.total - len(rows) - (len(since.commits) - len(commits))
    if hidden > 0:
        rows.append(f"… and {hidden} more")
    if since.known:
        return render_section("Commits since", rows)
    return render_section("Last commit", rows)


def _render_recent_decisions(result: Catchup) -> str:
    """The last three active decisions, newest first, without those that are shown above."""
    active = [decision for decision in result.report.ledger.decisions if decision.is_active]
    recent = [
        decision for decision in reversed(active[-3:]) if decision not in (*result.touched, *result.governing)
    ]
    return render_section("Recent decisions", map(describe_decision, recent))


def _render_journal(result: Catchup) -> str:
    """Without the entries that the handoff and its dead ends have told of."""
    state = result.handoff.state
    told = {one.entry for one in result.dead_ends}
    if state and result.handoff.is_story_journaled:
        told.add(state.wrap)
    entries = [entry for entry in result.journal if not entry.id or entry.id not in told]
    return render_section("Journal", _shorten_rows(entry.heading for entry in entries))


def _describe_governing(decision: Decision) -> str:
    reason = text.shorten(decision.context, 120)
    return describe_decision(decision) + (f" ({reason})" if reason else "")


def _render_goal(handoff: Handoff) -> str:
    if handoff.state and handoff.state.goal:
        return "Goal: one is waiting; `sessionloop goal next` gives it"
    return ""


def describe_handoff_age(result: Catchup) -> str:
    handoff_file = result.report.handoff_file
    state = result.handoff.state
    if handoff_file.source is None and state is None:
        if result.surroundings.context or result.surroundings.elsewhere or result.newer:
            return "Handoff: none yet here; `sessionloop wrap` writes one"
        return "Handoff: none yet; `sessionloop wrap` writes one"
    if state is None or result.written is None:
        return f"Handoff: {result.path}, age unknown"
    place = state.branch or "a detached HEAD"
    author = f" by {shorten_author(state.author)}" if state.author else ""
    line = mark_status(state.status) + f", written{author} {clock.describe_age(result.written)} on {place}"
    if result.is_stale:
        line += "; it is stale, so trust it less"
    return render_field("Handoff", line)


def _shorten_rows(rows: Iterable[str]) -> list[str]:
    return [text.shorten(row, _ROW_WIDTH) for row in rows]


def _cut_block(block: str, most_lines: int, source: str) -> str:
    """The first lines of a block. `source` tells the reader where to find the rest."""
    lines = block.split("\n")
    shown = [_cut_line(line) for line in lines[:most_lines]]
    hidden = len(lines) - most_lines
    if hidden > 0:
        shown.append(f"… and {hidden} more lines in {source}")
    return "\n".join(shown)


def _cut_line(line: str) -> str:
    """Unlike `text.shorten`, this keeps the line's indentation and spacing."""
    if len(line) <= _LINE_WIDTH:
        return line
    return line[:_LINE_WIDTH] + "…"
