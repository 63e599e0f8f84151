"""What a wrap takes from the conversation: the last message, tasks, facts for memory, and any compaction."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.core.errors import BadInput
from sessionloop.base.core.files import MEGABYTE
from sessionloop.base.secrets.sanitize import sanitize
from sessionloop.base.transcripts.locate import find_own_transcript
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.model import Result
from sessionloop.records.handoff.own_files import is_own_file
from sessionloop.records.notes.model import SessionThread, StopRequest
from sessionloop.records.notes.task import Task
from sessionloop.records.tracks.parking import ContextSource
from sessionloop.records.tracks.plan_file import EmergencyCause
from sessionloop.repo.project.project import Project
from sessionloop.stops.stopping.emergency import Emergency, make_emergency

if TYPE_CHECKING:
    from sessionloop.base.transcripts.summary import TranscriptSummary

_LARGEST_UNASKED = 50 * MEGABYTE


class TranscriptFacts(NamedTuple):
    """`emergency` is set when a compaction has lost the task. `task` is what the conversation was about.

    `story` stands in for a summary. `results` are the last test runs, by runner.
    """

    context: ContextSource
    emergency: Emergency | None = None
    tools: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    tokens: int = 0
    task: str = ""
    story: str = ""
    tasks: tuple[Task, ...] = ()
    results: dict[str, Result] = {}


def read_transcript(
    project: Project, request: StopRequest, path: str | None
) -> tuple[StopRequest, TranscriptFacts]:
    """The request with its gaps filled from the transcript, and what else the transcript tells."""
    thread = request.notes.session_thread
    if thread:
        thread = sanitize(thread)
    if path is None:
        return request, _add_own_conversation(project, TranscriptFacts(ContextSource(thread=thread)))
    from sessionloop.records.notes.from_transcript import extract_tasks, fill_from_transcript, summarize_or_warn

    summary = summarize_or_warn(project, path)
    if summary is None:
        return request, TranscriptFacts(ContextSource("unknown", thread))
    filled = request._replace(notes=fill_from_transcript(request.notes, summary))
    facts = _add_activity(project, TranscriptFacts(ContextSource(thread=thread), tokens=summary.tokens), summary)
    facts = facts._replace(
        task=_name_task(summary),
        story=_tell_story(summary),
        tasks=extract_tasks(summary),
        results=_list_results(project, summary),
    )
    if summary.compactions:
        thread = (thread or SessionThread())._replace(original_intent="unknown due compaction")
        context = ContextSource("compacted summary", thread)
        facts = facts._replace(context=context, emergency=_check_task_is_known(project, filled))
    return filled, facts


def _add_own_conversation(project: Project, facts: TranscriptFacts) -> TranscriptFacts:
    """A transcript that nobody asked for adds only to memory, so that a script gets the same wrap in any shell."""
    path = find_own_transcript()
    if path is None:
        return facts
    from sessionloop.base.transcripts.read import summarize_transcript

    with suppress(BadInput, OSError):
        if path.stat().st_size <= _LARGEST_UNASKED:
            return _add_activity(project, facts, summarize_transcript(path))
    return facts


def _add_activity(project: Project, facts: TranscriptFacts, summary: "TranscriptSummary") -> TranscriptFacts:
    from sessionloop.records.notes.from_transcript import abbreviate, extract_files

    return facts._replace(
        tools=tuple(map(abbreviate, summary.tools)),
        commands=tuple(map(abbreviate, summary.commands)),
        files=extract_files(project.root, summary.files),
    )


def _tell_story(summary: "TranscriptSummary") -> str:
    from sessionloop.records.notes.from_transcript import abbreviate

    parts = {"Asked": abbreviate(summary.first_message, 300), "Last said": abbreviate(summary.last_reply, 400)}
    return "\n".join(f"{label}: {said}" for label, said in parts.items() if said)


def _list_results(project: Project, summary: "TranscriptSummary") -> dict[str, Result]:
    from sessionloop.records.notes.from_transcript import abbreviate, extract_files

    results = {}
    for runner, run in summary.runs.items():
        name = abbreviate(run.command)
        if run.passed is None:
            advice = "give it with --passes to have it run now"
            project.warn(f"the transcript has no exit code of the last `{name}`, so that is no evidence; {advice}")
        else:
            edits = [path for path in extract_files(project.root, run.edits) if not is_own_file(project, path)]
            results[runner] = Result(name, run.passed, transcript=True, edits=tuple(edits))
    return results


def _name_task(summary: "TranscriptSummary") -> str:
    """After a compaction, the first message that is left may not be the request."""
    from sessionloop.records.notes.from_transcript import abbreviate

    for title, status in summary.tasks:
        if status == "in_progress":
            return abbreviate(title)
    return abbreviate(summary.title or ("" if summary.compactions else summary.first_message))


def _check_task_is_known(project: Project, request: StopRequest) -> Emergency | None:
    notes = request.notes
    if any(task.is_open for task in notes.tasks):
        return None
    knows_next_step = notes.steps or notes.done or request.complete or notes.status == "completed"
    if knows_next_step and (notes.task or notes.summary or read_handoff(project).handoff.task):
        return None
    return make_emergency(EmergencyCause.COMPACTION, "the task or its next step is not known")
