"""What a person or an agent tells us at a stop.

The field names are the keys of a payload and of a draft.
"""

from typing import Annotated, Literal, NamedTuple

from sessionloop.base.formats.schema import Field
from sessionloop.records.notes.task import Task


class Track(NamedTuple):
    task: Annotated[str, Field(is_short_form=True)]
    next: tuple[str, ...] = ()
    complete: bool = False
    status: Literal["pending", "in_progress", "incomplete", "complete", "completed"] | None = None
    blockers: tuple[str, ...] = ()

    @property
    def is_complete(self) -> bool:
        return self.complete or self.status in ("complete", "completed")


class SessionThread(NamedTuple):
    original_intent: str = ""
    current_task: str = ""
    reason_for_shift: str = ""
    pending_detours: tuple[str, ...] = ()


class Reflection(NamedTuple):
    title: str = ""
    goal: str = ""
    approach: str = ""
    outcome: str = ""
    learnings: Annotated[tuple[str, ...], Field(is_short_form=True)] = ()
    do_differently: tuple[str, ...] = ()
    prior_context: str = ""
    tags: tuple[str, ...] = ()


class Insight(NamedTuple):
    insight: Annotated[str, Field(is_short_form=True)]
    title: str = ""
    category: Literal["pattern", "gotcha", "rule", "architecture", "tool", "process"] = "pattern"
    tags: tuple[str, ...] = ()
    source_ref: str = ""
    rule: str = ""
    skill_candidate: bool = False
    audit: bool = False


class DurableNote(NamedTuple):
    slug: str = ""
    type: str = "topic"
    title: str = ""
    summary: str = ""
    body: str = ""

    def validate(self) -> None:
        if not (self.slug or self.title) or not (self.body or self.summary):
            raise ValueError("needs a `slug` or `title`, and a `body` or `summary`")


class Notes(NamedTuple):
    summary: str = ""
    task: str = ""
    why: str = ""
    approach: str = ""
    stopped_at: str = ""
    notes: str = ""
    goal: str = ""
    last_message: str = ""
    next: tuple[str, ...] = ()
    # Steps to add after the others.
    then: tuple[str, ...] = ()
    # Steps to tick off, as they were typed: by number, text or id.
    done: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    open: tuple[str, ...] = ()
    verify: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()
    lessons: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    action_items: tuple[str, ...] = ()
    artifacts: tuple[str, ...] = ()
    skill_corrections: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    tasks: tuple[Task, ...] = ()
    tracks: tuple[Track, ...] = ()
    status: str = ""
    outcome: Literal["success", "partial", "failed"] | None = None
    cost: str = ""
    closed_via: Literal["auto"] | None = None
    corrected: bool = False
    session_thread: SessionThread | None = None
    reflection: Reflection | None = None
    insights: tuple[Insight, ...] = ()
    durable_notes: tuple[DurableNote, ...] = ()

    @property
    def steps(self) -> tuple[str, ...]:
        return self.next + self.then

    @property
    def commands(self) -> tuple[str, ...]:
        return self.verify + self.passes


class StopRequest(NamedTuple):
    """Notes, and the flags that say what they mean. `earlier` is text of a draft that they replaced.

    `ticked` are the steps that `done` names, and `done_digest` tells the same command if it is given again.
    """

    notes: Notes
    complete: bool = False
    incomplete: str = ""
    drop_checks: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()
    ticked: tuple[str, ...] = ()
    done_digest: str = ""

    @property
    def is_empty(self) -> bool:
        return self == StopRequest(Notes())
