"""The unattended wrap of a conversation that ended without one. It starts no git and needs no model."""

import json
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import clock, process, text, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import schema
from sessionloop.base.secrets.sanitize import sanitize
from sessionloop.base.secrets.scan import redact
from sessionloop.base.transcripts.summary import TranscriptSummary, summarize_transcript
from sessionloop.records.handoff.adoption import is_adopted
from sessionloop.records.notes.combine import merge_notes
from sessionloop.records.notes.from_transcript import abbreviate, extract_files, extract_tasks
from sessionloop.records.notes.model import Notes
from sessionloop.records.notes.payload import parse_payload
from sessionloop.records.notes.task import Task
from sessionloop.repo.checks.run import describe_failure
from sessionloop.repo.git import history
from sessionloop.repo.git.program import build_clean_environment
from sessionloop.repo.project.config import Config, load_user_config
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.stops.unattended.context_file import add_context_entry, render_entry_body
from sessionloop.stops.unattended.facts import add_facts, offer_facts


class DeferredResult(NamedTuple):
    """`label` is that of the entry in context.md. It is empty if the conversation left nothing to record.

    `proposed` lists the facts that could go in an AGENTS.md.
    """

    label: str
    proposed: tuple[str, ...] = ()


def wrap_deferred(
    project: Project, transcript: Path, *, time: str = "", summarize: bool = True, in_background: bool = False
) -> DeferredResult:
    """Record a conversation in context.md, and its lasting facts in memory.md. The handoff is left alone.

    `time` is when the conversation ended, if not just now. `summarize` allows the user's summarizer to run.
    `in_background` says that nobody asked for it, so a repo that does not use sessionloop gets no AGENTS.md.
    """
    project.forbid_git()
    summary = summarize_transcript(transcript)
    if not summary.host:
        raise Failure(f"{transcript} holds no record of a host that we know", "check its path")
    if not _has_unwrapped_work(summary):
        return DeferredResult("")
    # Only the user's own settings count here: a repo may not choose a command that runs unattended.
    settings = load_user_config(project)
    touched_files = extract_files(project, summary.files)
    notes = _extract_notes(summary)
    doubts = _list_doubts(summary)
    if settings.summarizer and summarize and not project.writer.dry_run:
        try:
            notes = _run_summarizer(settings, notes, summary, touched_files)
        except Failure as failure:
            doubts.append(f"the summarizer was not used ({failure.cause}), so this is the plain survey")
    facts = [text.one_line(fact) for fact in notes.facts]
    with project.lock():
        may_write = settings.agents_md == "write" and project.layout is not Layout.PRIVATE
        if may_write and in_background:
            may_write = is_adopted(project)
        proposed = offer_facts(project, facts, touched_files, may_write=may_write)
        add_facts(project, facts)
        body = render_entry_body(notes.task, _list_details(project, notes, summary, touched_files, proposed))
        conversation = text.digest(transcript.resolve())
        label = add_context_entry(project, conversation, time or clock.stamp(), body, [*doubts, *notes.open])
    return DeferredResult(label, proposed)


def _has_unwrapped_work(summary: TranscriptSummary) -> bool:
    if summary.ends_with_wrap:
        return False
    return bool(summary.first_message or summary.files or summary.tasks)


def _extract_notes(summary: TranscriptSummary) -> Notes:
    tasks = extract_tasks(summary)
    return Notes(
        task=abbreviate(summary.first_message) or _find_task_in_progress(tasks),
        summary=abbreviate(summary.last_reply, 400),
        last_message=abbreviate(summary.last_message),
        next=tuple(task.title for task in tasks if task.is_open),
        tasks=tasks,
        facts=tuple(abbreviate(rule) for rule in summary.rules if _is_lasting_fact(rule)),
    )


def _find_task_in_progress(tasks: tuple[Task, ...]) -> str:
    for task in tasks:
        if task.status == "in_progress":
            return task.title
    return ""


def _is_lasting_fact(rule: str) -> bool:
    """The transcript takes any sentence that starts with "never" or "always" for a rule. Some are only talk."""
    return len(rule.split()) > 2 and "never mind" not in rule.lower()


def _list_doubts(summary: TranscriptSummary) -> list[str]:
    doubts = []
    if summary.compactions:
        doubts.append("the conversation was compacted, so its early part may be missing")
    if not summary.tasks:
        doubts.append("it kept no task list, so its next steps are unknown")
    if summary.errors:
        doubts.append("some commands failed, and may not have been mended")
    if summary.last_reply.endswith("?"):
        doubts.append("its last reply asks a question that nobody answered")
    return doubts


def _list_details(
    project: Project,
    notes: Notes,
    summary: TranscriptSummary,
    touched_files: tuple[str, ...],
    proposed: tuple[str, ...],
) -> list[tuple[str, str]]:
    """The label and the value of each line that follows the task in the entry."""
    details = [("State", _describe_tasks(notes.tasks))]
    details += [("Next", step) for step in notes.steps]
    details += [("Blocker", blocker) for blocker in notes.blockers]
    details.append(("Last said", notes.summary))
    if notes.last_message != notes.task:
        details.append(("Last asked", notes.last_message))
    details.append(("Files", text.join_first(touched_files, 30)))
    details += [("Error", abbreviate(error)) for error in summary.errors]
    details.append(("Git", _describe_head(project)))
    details += [("Proposed for", proposal) for proposal in proposed]
    return details


def _describe_tasks(tasks: tuple[Task, ...]) -> str:
    if not tasks:
        return "unknown"
    completed = [task for task in tasks if not task.is_open]
    return f"{len(completed)} of {text.count(len(tasks), 'task')} completed"


def _describe_head(project: Project) -> str:
    """Empty if there is no commit yet, or if only the git program could tell."""
    library = history.open_without_git(project.repo)
    if library is None:
        return ""
    head = library.resolve("HEAD")
    if not head:
        return ""
    return f"{redact(library.read_branch() or 'detached')} at {head[:7]}"


def _run_summarizer(
    settings: Config, notes: Notes, summary: TranscriptSummary, touched_files: tuple[str, ...]
) -> Notes:
    """The user's optional summarizer: a command that reads our notes on a conversation, and gives better ones.

    The notes, joined with the summarizer's reply. Raises a Failure if there is no usable reply.
    """
    payload = {
        **schema.to_data(notes),
        "files": touched_files,
        "errors": [abbreviate(error) for error in summary.errors],
        "commands": [abbreviate(command) for command in summary.commands],
    }
    job = process.Job(settings.summarizer, settings.summarizer_timeout, json.dumps(payload).encode())
    # It runs in the home folder. In the repo, a relative path in the command could name one of the repo's files.
    [outcome] = process.run_all([job], user_dirs.home(), build_clean_environment())
    if outcome.code != 0:
        raise Failure(abbreviate(describe_failure(outcome)))
    reply = sanitize(parse_payload(outcome.stdout.encode(), "its reply"))
    if reply == Notes():
        raise Failure("its reply was empty")
    # The reply's next steps replace ours, where a merge would add them.
    return merge_notes(notes, reply)._replace(next=reply.next or notes.next)
