"""Taking the notes in: complete them, and make them safe to write."""

from typing import NamedTuple

from sessionloop.base.core.errors import BadInput
from sessionloop.base.secrets.sanitize import describe_removals, sanitize, sanitize_text
from sessionloop.base.transcripts.locate import find_own_transcript
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.notes.model import Notes, StopRequest
from sessionloop.repo.checks import approvals
from sessionloop.repo.project import activity
from sessionloop.repo.project.project import Project
from sessionloop.stops.stopping.emergency import Emergency, parse_emergency
from sessionloop.stops.stopping.options import WrapOptions
from sessionloop.stops.stopping.steps.read_transcript import TranscriptFacts, read_transcript


class Intake(NamedTuple):
    """All that a wrap was told, fit to be written."""

    request: StopRequest
    options: WrapOptions
    transcript: TranscriptFacts
    emergency: Emergency | None = None

    @property
    def overrides_gate(self) -> bool:
        return self.options.force or self.emergency is not None

    def is_transcript_alone(self, notes: Notes) -> bool:
        """Whether `notes`, which include any that waited, have nothing that a person or an agent wrote."""
        taken = Notes(last_message=notes.last_message, goal=notes.goal, tasks=self.transcript.tasks)
        return self.options.transcript is not None and notes == taken


def gather_notes(project: Project, request: StopRequest, options: WrapOptions) -> Intake:
    if request.complete and request.incomplete:
        raise BadInput("--complete and --incomplete contradict each other", "give one of them")
    typed_emergency = sanitize_text(options.emergency)
    if typed_emergency:
        project.tolerate_faults()
    options = _accept_options(project, options)
    filled, transcript = read_transcript(project, request, options.transcript)
    if typed_emergency and transcript.task and not (filled.notes.task or read_handoff(project).handoff.task):
        filled = filled._replace(notes=filled.notes._replace(task=transcript.task))
    goal = filled.notes.goal or activity.read_planned_goal(project)
    accepted = accept_request(project, filled._replace(notes=filled.notes._replace(goal=goal)))
    emergency = transcript.emergency
    if typed_emergency:
        emergency = parse_emergency(typed_emergency)
    return Intake(accepted, options, transcript, emergency)


def accept_request(project: Project, request: StopRequest) -> StopRequest:
    """The request without secrets or control codes. Giving a command to `--verify` or `--passes` approves it."""
    notes = request.notes
    verify, passes = (approvals.filter_recordable(project, commands) for commands in (notes.verify, notes.passes))
    recordable = request._replace(notes=notes._replace(verify=verify, passes=passes))
    clean = sanitize(recordable)
    if clean != recordable:
        project.warnings += describe_removals(recordable)
    with project.best_effort():
        approvals.approve(project, clean.notes.commands)
    return clean


def _accept_options(project: Project, options: WrapOptions) -> WrapOptions:
    """The options with no secret in the reason, and each `--repo` as a path from this repo's root."""
    options = options._replace(reason=sanitize_text(options.reason))
    if options.transcript == "auto" and not project.locate_typed("auto").is_file():
        options = options._replace(transcript=_name_own_transcript(project))
    if not options.repos:
        return options
    from sessionloop.stops.sessions.repos import locate_repos

    return options._replace(repos=locate_repos(project, options.repos))


def _name_own_transcript(project: Project) -> str | None:
    if path := find_own_transcript():
        return str(path)
    project.warn("the environment names no transcript, so none is read")
    return None
