"""compact-check: is this a good moment to compact the conversation?"""

from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import escaping
from sessionloop.base.hosts.shared.registry import load_transcript_formats
from sessionloop.base.transcripts.summary import TranscriptSummary
from sessionloop.records import inbox
from sessionloop.records.handoff.model import Handoff
from sessionloop.records.handoff.update import apply_notes
from sessionloop.records.handoff.write import read_redacted
from sessionloop.records.notes.from_transcript import extract_tasks, summarize_or_warn
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import select_blocking
from sessionloop.safety.gates.policy import apply_config
from sessionloop.safety.gates.protocol import GateScope
from sessionloop.safety.gates.stop import WorktreeScan
from sessionloop.stops.stopping.checkpoint import checkpoint
from sessionloop.stops.stopping.steps.gather_notes import accept_request
from sessionloop.stops.upgrade import move_old_notes_in

# The context counts as full above this percentage.
FULL_ABOVE = 60


class CompactRequest(NamedTuple):
    """`context_used` is a percentage. Without it, the use is worked out from the transcript."""

    notes: Notes
    transcript: str | None = None
    context_used: float | None = None
    is_big_task_next: bool = False


class CompactAdvice(NamedTuple):
    """`keep` is what the compacted conversation should still know."""

    compact: bool
    why: str
    keep: str = ""


class _ContextUse(NamedTuple):
    is_full: bool
    description: str


def check_compaction(project: Project, request: CompactRequest) -> CompactAdvice:
    """A yes comes with a checkpoint. After a no, the notes that were given wait for the next stop."""
    if request.context_used is not None and not is_percentage(request.context_used):
        raise BadInput(f"{request.context_used:g} is not between 0 and 100", "give the context use as a percentage")
    project.tolerate_faults()
    summary = summarize_or_warn(project, request.transcript) or TranscriptSummary()
    notes = request.notes._replace(tasks=request.notes.tasks or extract_tasks(summary))
    if obstacle := _describe_work_in_hand(project, notes):
        return _advise_against(project, request, f"this is not a clean task boundary: {obstacle}")
    use = _measure_context_use(request.context_used, summary)
    if use.is_full:
        return _advise_compacting(project, notes, use.description)
    if request.is_big_task_next:
        return _advise_compacting(project, notes, "a big task is next")
    return _advise_against(project, request, f"{use.description}, and no big task is next")


def is_percentage(number: float) -> bool:
    return 0 <= number <= 100


def _describe_work_in_hand(project: Project, notes: Notes) -> str:
    """Why this is the middle of a task; empty if it is not."""
    after = apply_notes(read_redacted(project).handoff, StopRequest(notes), switch=False, finishing=False)
    for task in after.tasks:
        if task.status == "in_progress":
            return f'"{text.shorten(task.title, 80)}" is in progress'
    return _describe_unsettled_worktree(project, notes)


def _describe_unsettled_worktree(project: Project, notes: Notes) -> str:
    findings = list(WorktreeScan(project).run_rules(GateScope.WITHOUT_COMMANDS))
    for danger in select_blocking(apply_config(project.config, findings)):
        # A resource is meant to stay up from one task to the next.
        if danger.rule != "resource":
            return str(danger)
    # Uncommitted changes are work in hand, unless the notes report a task as completed.
    if any(not task.is_open for task in notes.tasks):
        return ""
    for finding in findings:
        if finding.rule == "dirty":
            return finding.message
    return ""


def _measure_context_use(stated_percent: float | None, summary: TranscriptSummary) -> _ContextUse:
    if stated_percent is not None:
        return _ContextUse(stated_percent > FULL_ABOVE, f"context use is {stated_percent:g}%")
    tokens, recorded_window = summary.context
    window = recorded_window or _guess_window(summary.host, tokens)
    if not tokens or not window:
        return _ContextUse(False, "context use is unknown")
    description = f"context use is {tokens / window:.0%}"
    if not recorded_window:
        description += f" of an assumed {window:,} tokens"
    return _ContextUse(100 * tokens / window > FULL_ABOVE, description)


def _guess_window(host: str, tokens: int) -> int:
    """The smallest of the host's usual context windows that holds this many tokens; 0 if there is none."""
    if not host:
        return 0
    windows = load_transcript_formats()[host].usual_windows
    return min((window for window in windows if window >= tokens), default=0)


def _advise_against(project: Project, request: CompactRequest, why: str) -> CompactAdvice:
    if request.notes != Notes():
        item = inbox.Item(accept_request(project, StopRequest(request.notes)))
        with project.lock():
            move_old_notes_in(project)
            inbox.add(project, item)
    return CompactAdvice(False, why)


def _advise_compacting(project: Project, notes: Notes, reason: str) -> CompactAdvice:
    saved = checkpoint(project, notes).handoff
    return CompactAdvice(True, f"this is a clean task boundary, and {reason}", _describe_what_to_keep(saved))


def _describe_what_to_keep(handoff: Handoff) -> str:
    rows = [("Task", handoff.task), ("So far", escaping.unescape(handoff.summary))]
    rows += [("Next", step) for step in handoff.steps]
    rows += [("Blocker", blocker) for blocker in handoff.blockers]
    rows += [("Open", thread) for thread in handoff.threads]
    lines = [f"{label}: {text.one_line(note)}" for label, note in rows if note]
    lines.append("The rest is in the handoff; `sessionloop catchup` shows it.")
    return "\n".join(lines)
