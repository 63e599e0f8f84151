"""The outcome of a wrap, a checkpoint or a session's close."""

from typing import Any

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import COULD_NOT, Failure
from sessionloop.base.formats import escaping
from sessionloop.frontends.views import marks
from sessionloop.frontends.views.columns import indent, join_lines, join_paragraphs, render_field, render_section
from sessionloop.frontends.views.decisions import decision_to_json, describe_decision
from sessionloop.frontends.views.findings import choose_exit_code, findings_to_json, list_warnings, render_findings
from sessionloop.frontends.views.reply import Reply, choose_verb, describe_writes, render_failure
from sessionloop.frontends.views.rows import mark_status, parked_tracks_to_json, render_note
from sessionloop.records.handoff.model import Handoff, Status
from sessionloop.records.handoff.own_files import HANDOFF_NAME
from sessionloop.repo.git.operations import name_operation
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending
from sessionloop.safety.gates.finding import describe_refusal, select_blocking
from sessionloop.stops.stopping.result import OnlyHere, Refused, Saved


def render_stop(
    project: Project, result: Saved | Refused, command: str = "wrap", *, is_sending: bool = False
) -> Reply:
    """`command` is what to run again after a refusal. Sending has its own say on what stays only here."""
    project.warnings += list_warnings(result.findings)
    if isinstance(result, Refused):
        return _render_refusal(result, command)
    shown = result._replace(only_here=None) if is_sending and not result.failed else result
    reply = Reply(_describe_saved(project, shown), _saved_to_json(result))
    if result.failed:
        return reply._replace(code=COULD_NOT, reason="; ".join(result.failed))
    return reply


def render_checkpoint(project: Project, result: Saved) -> Reply:
    reply = render_stop(project, result)
    return reply._replace(text="Checkpoint, " + reply.text)


def add_commit(reply: Reply, commit: str | None) -> Reply:
    """A saved wrap's reply, with the commit that `--commit` made, if any."""
    reply = reply._replace(data={**reply.data, "commit": commit})
    if commit:
        return reply._replace(text=join_lines(reply.text, f"Committed: {commit[:7]}"))
    return reply


def add_failure(reply: Reply, failure: Failure) -> Reply:
    """A saved wrap's reply, when the editor, the commit or the sending failed after it."""
    return render_failure(failure)._replace(text=reply.text, data=reply.data)


def _render_refusal(result: Refused, command: str) -> Reply:
    reason = describe_refusal(result.findings, "this stop")
    again = f"sessionloop {command}"
    about_notes = "Your notes are kept. "
    if result.unsaved:
        about_notes = f"Your notes could not be saved:\n{indent(result.unsaved)}\n"
    message = join_paragraphs(
        render_field("Not wrapped", f"{reason}.", marks.BAD),
        render_findings(select_blocking(result.findings)),
        f"{about_notes}Fix it and run {show_command(again)}, or {show_command(again, '--force')}.",
    )
    data = {"findings": findings_to_json(result.findings), "backup": result.backup}
    return Reply(message, data, choose_exit_code(result.findings), reason)


def _describe_saved(project: Project, result: Saved) -> str:
    handoff = result.handoff
    lines = [mark_status(handoff.state.status) + f": {handoff.state.reason}"]
    if handoff.state.status is Status.EMERGENCY:
        lines.append(f"Task: {handoff.task or 'unknown'}")
    if handoff.summary:
        lines.append(render_field("Outcome", text.shorten(escaping.unescape(handoff.summary), 200)))
    lines.append(
        render_section("Unresolved", [*(f"blocker: {blocker}" for blocker in handoff.blockers), *handoff.threads])
    )
    lines.append(_describe_open_tracks(project, handoff))
    lines.append(render_section("Replaced (--then adds a step and keeps the rest)", result.replaced_steps))
    if handoff.state.forced and select_blocking(result.findings):
        lines.append(render_section("Overrode", handoff.state.forced.findings.values()))
    lines.append(render_section("Recorded", result.facts))
    lines.append(render_section("Decisions that these changes touch", map(describe_decision, result.decisions), 5))
    lines.append(_describe_only_here(result.only_here))
    lines.append(_describe_writing(project, result))
    lines.append(render_section("For you to do", result.action_items))
    if result.extra_steps:
        lines.append(f"\nExtra steps from WRAP_EXT_HOOK:\n{result.extra_steps}")
    return join_lines(*lines)


def _describe_open_tracks(project: Project, handoff: Handoff) -> str:
    place = HANDOFF_NAME
    if writes_pending(project):
        place = "this branch's handoff"
    rows = [
        f"{track.task} ({project.show_path(track.path)})\n" + render_note("next", track.next)
        for track in handoff.parked
    ]
    if handoff.steps:
        rows.insert(0, f"{handoff.task or 'Current task'} ({place})\n" + render_note("next", handoff.steps[0]))
    return render_section("Open tasks", rows)


def _describe_only_here(only_here: OnlyHere | None) -> str:
    if not (only_here and any(only_here)):
        return ""
    counts = {"commit": only_here.commits, "uncommitted file": only_here.files}
    return render_field("Only in this clone", ", ".join(text.count(n, noun) for noun, n in counts.items() if n))


def _describe_writing(project: Project, result: Saved) -> str:
    lines = []
    if result.session:
        lines.append(f"Session: {result.session} {choose_verb(project, done='is', dry_run='would be')} archived")
    if result.collected and result.collected.deleted:
        from sessionloop.frontends.views.collect import render_ended

        verb = choose_verb(project, done="Collected", dry_run="Would collect")
        lines.append(f"{verb}: {text.count(len(result.collected.deleted), 'pending file')}")
        lines.append(render_ended(result.collected.ended))
    if result.operation:
        lines.append(_describe_waiting(project, result.operation, result.backup))
    elif project.writer.paths:
        lines.append(describe_writes(project, most=len(project.writer.paths)))
    elif result.repeat:
        lines.append("Nothing has changed, so nothing was written.")
    lines.append(render_section("Not written", result.failed, colour=marks.BAD))
    if result.unsaved:
        lines.append(f"Your notes could not be saved anywhere:\n{indent(result.unsaved)}")
    elif result.failed:
        lines.append("Your notes are kept, and the next wrap finishes this one.")
    return join_lines(*lines)


def _describe_waiting(project: Project, operation: str, backup: str | None) -> str:
    place = "the backup store"
    if backup:
        place = f"backup {backup}"
    verb = choose_verb(project, done="went", dry_run="would go")
    return (
        f"A {name_operation(operation)} is in progress, so this stop {verb} to {place} alone.\n"
        "`sessionloop catchup` shows its notes, and the first stop afterwards puts them in the handoff."
    )


def _saved_to_json(result: Saved) -> dict[str, Any]:
    handoff = result.handoff
    data = {
        "status": handoff.state.status,
        "status_reason": handoff.state.reason,
        "repeat": result.repeat,
        "next": handoff.steps,
        "replaced": result.replaced_steps,
        "blockers": handoff.blockers,
        "threads": handoff.threads,
        "findings": findings_to_json(result.findings),
        "plans": parked_tracks_to_json(handoff),
        "decisions": [decision_to_json(decision) for decision in result.decisions],
        "action_items": result.action_items,
        "failed": result.failed,
        "backup": result.backup,
    }
    only_when_set = {
        "extension": result.extra_steps,
        "notes": result.unsaved,
        "id": result.session,
        "collected": result.collected and result.collected.deleted,
        "ended": result.collected and [ended._asdict() for ended in result.collected.ended],
        "only_here": result.only_here and result.only_here._asdict(),
    }
    return data | {key: value for key, value in only_when_set.items() if value}
