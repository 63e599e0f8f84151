"""What a wrap says in the journal."""

import re
from collections.abc import Sequence

from sessionloop.base.core import text
from sessionloop.base.formats import escaping, markdown
from sessionloop.records.handoff.model import Handoff, RecordedState, SavedHandoff, list_baselines
from sessionloop.records.handoff.pending_form import StopTitle
from sessionloop.records.handoff.progress import Progress
from sessionloop.records.handoff.render import describe_evidence, describe_outcome, render_task_line
from sessionloop.records.journal.dead_ends import DeadEnd, render_dead_ends
from sessionloop.records.journal.entries import render_entry
from sessionloop.records.notes.model import Notes
from sessionloop.records.tracks.parking import TrackChange
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.git import quoting
from sessionloop.safety.drift.baselines import describe_baseline
from sessionloop.stops.stopping.steps.read_records import GitFacts

_BLOCK_MARKUP = r"(?m)^ *(?:#|<|>{7}|[-=]+$)|```|~~~"


def list_facts(
    before: Handoff, after: SavedHandoff, tracks: TrackChange, git: GitFacts, done: Sequence[str]
) -> tuple[str, ...]:
    """What a wrap records beside the notes: finished steps, parked tracks, losses, evidence and baselines."""
    facts = [*(f"Done: {step}" for step in done), *tracks.describe_parking()]
    for row in git.standing:
        change = f" (was {row.was}, now {row.now})" if row.was != row.now else ""
        facts.append(f"Drift that still stands: {row.message}{change}")
    facts += describe_evidence(after.state.evidence)
    shown = [result.name for proof in after.state.evidence for result in proof.results]
    facts += [f"The check {_as_code(name)} fails" for name in text.without(after.state.failing, shown)]
    return (*facts, *_describe_baseline_changes(list_baselines(before), after.state.checks))


def render_wrap_entry(
    handoff: SavedHandoff,
    notes: Notes,
    progress: Progress,
    facts: Sequence[str],
    displaced: Sequence[str],
    hand_edits: Sequence[str] = (),
    tried: Sequence[DeadEnd] = (),
) -> str:
    """`displaced` are notes that left the handoff, and `hand_edits` are lines of a person's own that did."""
    state = handoff.state
    parts = [
        ("What", _render_what(handoff, notes, progress)),
        ("Why", escaping.escape_prose(notes.why)),
        (StopTitle.DEAD_ENDS, render_dead_ends(tried)),
        ("State at wrap", _render_state(state, handoff.steps, notes, facts, displaced)),
        ("Open threads", _render_open_threads(handoff)),
        ("Typed into the handoff", text.join_paragraphs(*map(markdown.render_quoted_fence, hand_edits))),
    ]
    title = escaping.unescape(handoff.summary).split("\n")[0]
    return render_entry(state.wrap, state.time, title, parts, quote=_describe_override(state))


def list_story_sections(
    state: RecordedState,
    notes: Notes,
    progress: Progress,
    facts: Sequence[str],
    displaced: Sequence[str],
    hand_edits: Sequence[str],
    tried: Sequence[DeadEnd],
) -> tuple[tuple[str, str], ...]:
    """What the entry says beyond the handoff, for a pending file, which holds both."""
    details = text.join_paragraphs(
        escaping.escape_prose(notes.approach),
        _render_details(notes._replace(notes=""), progress),
        _add_label("Typed into the handoff", text.join_paragraphs(*map(markdown.render_quoted_fence, hand_edits))),
    )
    facts = [*facts, *filter(None, [_describe_override(state)])]
    return (
        (StopTitle.WHY, escaping.escape_prose(notes.why)),
        (StopTitle.DETAILS, details),
        (StopTitle.DEAD_ENDS, render_dead_ends(tried)),
        (StopTitle.OUTCOME, _render_state(state, (), notes, facts, displaced)),
    )


def render_dead_end_entry(tried: Sequence[DeadEnd], time: str) -> str:
    """For a checkpoint, which has no entry of its own. The same dead ends get the same id."""
    id = text.digest(*(dead_end.text for dead_end in tried))
    return render_entry(id, time, f"Dead end: {tried[0].text}", [(StopTitle.DEAD_ENDS, render_dead_ends(tried))])


def _describe_baseline_changes(old: dict[str, Baseline], new: Sequence[Baseline]) -> list[str]:
    lines = []
    for baseline in new:
        copied = (one for one in old.values() if (one.time, one.digest) == (baseline.time, baseline.digest))
        before = old.get(baseline.name) or next(copied, None)
        if baseline.exit is None or (before and describe_baseline(before) == describe_baseline(baseline)):
            continue
        subject = f"Baseline of {_as_code(baseline.name)}"
        now = _as_code(describe_baseline(baseline))
        if before and before.has_answer:
            lines.append(f"{subject} moved: was {_as_code(describe_baseline(before))}, now {now}")
        else:
            lines.append(f"{subject} is {now}")
    kept = {baseline.run for baseline in new} | {baseline.name for baseline in new}
    for name, baseline in old.items():
        if kept.isdisjoint([name, baseline.run]):
            answer = f", which said {_as_code(describe_baseline(baseline))}" if baseline.has_answer else ""
            lines.append(f"Dropped the check {_as_code(name)}{answer}")
    return lines


def _render_what(handoff: Handoff, notes: Notes, progress: Progress) -> str:
    return text.join_paragraphs(
        render_task_line(handoff.task), _render_story(handoff, notes.approach), _render_details(notes, progress)
    )


def _render_details(notes: Notes, progress: Progress) -> str:
    finished = [task.title for task in notes.tasks if not task.is_open]
    finished += [track.task for track in notes.tracks if track.is_complete]
    detours: tuple[str, ...] = ()
    if notes.session_thread:
        detours = notes.session_thread.pending_detours
    return text.join_paragraphs(
        _render_list("Done", finished),
        _render_commits(progress),
        _render_changed_files(progress),
        _add_label("Notes", escaping.escape_prose(notes.notes)),
        _render_list("Lessons", notes.lessons),
        _render_list("Facts", notes.facts),
        _render_list("Skills that gave wrong output", notes.skill_corrections),
        _render_list("Pending detours", detours),
        _render_list("Artifacts", notes.artifacts),
    )


def _render_story(handoff: Handoff, approach: str) -> str:
    story = [handoff.summary, handoff.stopped_at]
    if all(map(escaping.is_only_text, story)):
        return escaping.escape_prose(text.join_paragraphs(*map(escaping.unescape, story), approach))
    # A person's own markup stays as it is, unless it could end this entry or hide the next.
    typed = text.join_paragraphs(*story)
    if re.search(_BLOCK_MARKUP, typed):
        typed = markdown.render_quoted_fence(typed)
    return text.join_paragraphs(typed, escaping.escape(approach))


def _render_commits(progress: Progress) -> str:
    if not progress.known:
        return ""
    return _render_list("Commits", [f"{commit.id[:7]} {commit.subject}" for commit in progress.commits])


def _render_changed_files(progress: Progress) -> str:
    if not progress.files:
        return ""
    paths = [markdown.render_code(quoting.quote(path)) for path in progress.files]
    return escaping.escape_line(f"Changed: {text.join_first(paths, 30)}")


def _render_state(
    state: RecordedState, steps: Sequence[str], notes: Notes, facts: Sequence[str], displaced: Sequence[str]
) -> str:
    lines = [*describe_outcome(state), *facts]
    if notes.goal:
        lines.append(f"Next goal: {state.goal}")
    return text.join_paragraphs(
        markdown.render_bullets(lines),
        _add_label("Next steps", markdown.render_numbered(steps)),
        _render_list("For the user", notes.action_items),
        _render_list("Left the handoff", displaced),
    )


def _render_open_threads(handoff: Handoff) -> str:
    blockers = [f"Blocker: {blocker}" for blocker in handoff.blockers]
    parked = [f"Parked: {track.task} (next: {track.next})" for track in handoff.parked]
    return markdown.render_bullets([*blockers, *handoff.threads, *parked])


def _describe_override(state: RecordedState) -> str:
    if state.forced is None:
        return ""
    return f"Overrode: {'; '.join(state.forced.findings.values())}. Why: {state.forced.reason}"


def _render_list(label: str, items: Sequence[str]) -> str:
    return _add_label(label, markdown.render_bullets(items))


def _add_label(label: str, body: str) -> str:
    if not body:
        return ""
    return f"{label}:\n\n{body}"


def _as_code(value: str) -> str:
    return markdown.render_code(text.one_line(value))
