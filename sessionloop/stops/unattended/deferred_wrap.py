"""The unattended wrap of a conversation that ended without one. It starts no git and needs no model."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import process, text, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import schema
from sessionloop.base.secrets.sanitize import sanitize, sanitize_text
from sessionloop.base.secrets.scan import redact
from sessionloop.base.transcripts.failures import Failed
from sessionloop.base.transcripts.read import summarize_transcript
from sessionloop.base.transcripts.summary import TranscriptSummary
from sessionloop.records.handoff.adoption import is_adopted
from sessionloop.records.notes.combine import merge_notes
from sessionloop.records.notes.from_transcript import abbreviate, extract_files, extract_tasks
from sessionloop.records.notes.model import Notes
from sessionloop.records.notes.payload import parse_payload
from sessionloop.records.notes.task import Task
from sessionloop.repo.checks.run import describe_failure
from sessionloop.repo.git import discover
from sessionloop.repo.git.program import build_clean_environment
from sessionloop.repo.project import unwrapped
from sessionloop.repo.project.config import Config, load_user_config
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.line import name_worktree
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.unwrapped import Marker
from sessionloop.stops.unattended.context_file import add_context_entry, name_entry, render_entry_body
from sessionloop.stops.unattended.facts import add_facts, offer_facts

_MOST_FAILURES = 3
_SAYS_SOMETHING = r"(?!(?:Error: )?Exit [Cc]ode|Process Group|Signal:).*\w.*"


class DeferredResult(NamedTuple):
    """`marker` has no body if the conversation left nothing to record. `label` is that of its entry in context.md.

    `proposed` lists the facts that could go in an AGENTS.md.
    """

    marker: Marker
    label: str = ""
    proposed: tuple[str, ...] = ()


def wrap_deferred(
    project: Project, transcript: Path, *, summarize: bool = True, in_background: bool = False
) -> DeferredResult:
    """Record a conversation of this worktree, as of now."""
    project.forbid_git()
    marker = unwrapped.describe_ending(project, transcript)
    result = wrap_marked(project, marker, summarize=summarize, in_background=in_background)
    if result.marker.body:
        with project.best_effort():
            unwrapped.save_marker(project, name_entry(marker), result.marker)
    return result


def wrap_marked(
    project: Project, marker: Marker, *, summarize: bool = True, in_background: bool = False
) -> DeferredResult:
    """Record a conversation in its worktree's context.md, and its lasting facts in memory.md. No handoff changes.

    `summarize` allows the user's summarizer to run. `in_background` says that nobody asked for it, so a repo that
    does not use sessionloop gets no AGENTS.md. The facts of a worktree that is gone go to this one.
    """
    transcript = project.folder / marker.transcript
    summary = summarize_transcript(transcript)
    if not summary.host:
        raise Failure(f"{transcript} holds no record of a host that we know", "check its path")
    marker = marker._replace(state="done")
    if not _has_unwrapped_work(summary):
        return DeferredResult(marker)

    home = _open_worktree(project, marker.worktree)
    project = home or project
    # Only the user's own settings count here: a repo may not choose a command that runs unattended.
    settings = load_user_config(project)
    touched_files = extract_files(Path(marker.root), summary.files)
    notes = _extract_notes(summary)
    doubts = _list_doubts(summary)
    if settings.summarizer and summarize and not project.writer.dry_run:
        try:
            notes = _run_summarizer(settings, notes, summary, touched_files)
        except Failure as failure:
            doubts.append(f"the summarizer was not used ({failure.cause}), so this is the plain survey")
    doubts += notes.open

    facts = [text.one_line(fact) for fact in notes.facts]
    with project.lock():
        may_write = home is not None and settings.agents_md == "write" and project.layout is not Layout.PRIVATE
        if may_write and in_background:
            may_write = is_adopted(project)
        proposed = offer_facts(project, facts, touched_files, may_write=may_write)
        add_facts(project, facts)
        body = render_entry_body(notes.task, _list_details(marker, notes, summary, touched_files, proposed))
        label = add_context_entry(home, name_entry(marker), marker.ended, body, doubts) if home else ""
    return DeferredResult(marker._replace(body=body, doubts=doubts), label, proposed)


def _open_worktree(project: Project, name: str) -> Project | None:
    if name == name_worktree(project.repo):
        return project
    for worktree in discover.list_other_worktrees(project.repo):
        if name == name_worktree(worktree):
            there = Project(worktree, dry_run=project.writer.dry_run)
            there.forbid_git()
            return there
    return None


def _has_unwrapped_work(summary: TranscriptSummary) -> bool:
    if summary.ends_with_wrap:
        return False
    return bool(summary.first_message or summary.files or summary.tasks)


def _extract_notes(summary: TranscriptSummary) -> Notes:
    tasks = extract_tasks(summary)
    return Notes(
        task=abbreviate(summary.title or summary.first_message) or _find_task_in_progress(tasks),
        summary=abbreviate(summary.last_reply, 400),
        last_message=abbreviate(summary.messages[-1], 300) if summary.messages else "",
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
    if summary.limit:
        doubts.append(f"it stopped at a usage limit: {abbreviate(summary.limit)}")
    elif not summary.is_answered:
        doubts.append("it ended before the agent replied to the last message")
    elif summary.last_reply.endswith("?"):
        question = re.split(r"\n|(?<=[.!:]) ", sanitize_text(summary.last_reply))[-1]
        doubts.append(f"its last reply asks a question that nobody answered: {text.shorten(question, 200)}")
    if summary.lacks_start:
        doubts.append("the conversation was compacted, so its early part is missing")
    return doubts + list(map(_describe_failed, summary.failures[-_MOST_FAILURES:]))


def _describe_failed(failed: Failed) -> str:
    # All of it is redacted first, since a secret can span lines.
    said = [line for line in sanitize_text(failed.output).split("\n") if re.fullmatch(_SAYS_SOMETHING, line)]
    cause = f": {text.shorten(' '.join(said[-2:]), 160)}" if said else ""
    return f"`{abbreviate(failed.command, 120)}` failed with exit {failed.code}, and did not succeed later{cause}"


def _list_details(
    marker: Marker,
    notes: Notes,
    summary: TranscriptSummary,
    touched_files: tuple[str, ...],
    proposed: tuple[str, ...],
) -> list[tuple[str, str]]:
    """The label and the value of each line that follows the task in the entry."""
    first = abbreviate(summary.first_message)
    earlier = [abbreviate(one) for one in (*summary.asides, *summary.messages) if one != summary.messages[-1]]
    details = [("First asked", first)] * (first != notes.task)
    details += [("Also asked", one) for one in dict.fromkeys(earlier) if one != first]
    if notes.last_message not in (notes.task, first):
        details.append(("Last asked", notes.last_message))
    details += [("Last said", notes.summary), ("Recap", abbreviate(summary.recap, 400))]
    outside = sum(not extract_files(Path(marker.root), [path]) for path in summary.files)
    changed = [text.join_first(touched_files, 30), f"{outside} outside this worktree" * bool(outside)]
    details += [("Files", "; ".join(filter(None, changed))), ("State", _describe_tasks(notes.tasks))]
    details += [("Blocker", blocker) for blocker in notes.blockers]
    details += [("Next", step) for step in notes.steps]
    if marker.head:
        details.append(("Git", f"{redact(marker.branch or 'detached')} at {marker.head[:7]}"))
    details += [("Proposed for", proposal) for proposal in proposed]
    return details


def _describe_tasks(tasks: tuple[Task, ...]) -> str:
    if not tasks:
        return "unknown"
    completed = [task for task in tasks if not task.is_open]
    return f"{len(completed)} of {text.count(len(tasks), 'task')} completed"


def _run_summarizer(
    settings: Config, notes: Notes, summary: TranscriptSummary, touched_files: tuple[str, ...]
) -> Notes:
    """The user's optional summarizer: a command that reads our notes on a conversation, and gives better ones.

    The notes, joined with the summarizer's reply. Raises a Failure if there is no usable reply.
    """
    payload = {
        **schema.to_data(notes),
        "files": touched_files,
        "errors": list(map(_describe_failed, summary.failures)),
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
