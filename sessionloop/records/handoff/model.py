"""The handoff: prose for a person, and recorded state for `drift`."""

import typing
from collections.abc import Iterable
from enum import Enum, StrEnum
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple, cast

from sessionloop.base.core import text
from sessionloop.base.formats import escaping
from sessionloop.base.formats.schema import Field
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.notes.task import Task
from sessionloop.records.pending.names import PendingName
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.git.snapshot import Upstream

if TYPE_CHECKING:
    from sessionloop.records.handoff.foreign.reader import Reading


class Status(StrEnum):
    COMPLETE = "COMPLETE"
    INCOMPLETE = "INCOMPLETE"
    EMERGENCY = "EMERGENCY"


class StopKind(StrEnum):
    WRAP = "wrap"
    CHECKPOINT = "checkpoint"


class LostWork(NamedTuple):
    """What an earlier stop recorded of commits that were then dropped or reverted."""

    stop: str
    head: str
    branch: str | None = None
    base: str = ""
    work: dict[str, str] = {}
    commits: tuple[str, ...] = ()
    since: str = ""


class Override(NamedTuple):
    """What a forced or emergency wrap went past: each finding's text, by its fingerprint."""

    reason: str
    findings: dict[str, str]


class Result(NamedTuple):
    """What a requirement, or a test runner in a `transcript`, came to. `edits` followed that run."""

    name: str
    passed: bool
    output: str = ""
    accepted: bool = False
    transcript: bool = False
    edits: tuple[str, ...] = ()


class Proof(NamedTuple):
    """Some results, and the code that they are of: the commit `head` with the `dirty` files on top.

    `code` is a digest of it all, and is empty if we did not see it all. `outputs` are files that the checks write.
    """

    results: tuple[Result, ...]
    code: str = ""
    head: str | None = None
    dirty: dict[str, str] = {}
    outputs: tuple[str, ...] = ()


class RecordedState(NamedTuple):
    """The YAML block at the handoff's end. docs/formats.md describes the keys that other programs may want.

    The rest, by their names on disk:

    automatic           A hook saved this checkpoint. `time` and `author` are then still those of the notes.
    held                The task stays unfinished with no steps left, as after `--incomplete`.
    side_tracks         How many unfinished entries of a payload's `tracks` the last wrap counted in its `reason`.
    more_dirty          How many more uncommitted files there were than `dirty` can hold.
    incidental          The uncommitted files that only an automatic checkpoint has recorded.
    commits, since      On the trunk, the commits that the author made since the previous wrap. If only the newest
                        are listed, `since` is that wrap's commit, and all of their author's after it count.
    failing             The names of the checks that failed at the last wrap.
    lost                The losses of commits that a wrap has carried forward.
    plan                The plan that `resume` took up.
    base, work          For each file that the branch changed since the commit `base`, its blob id and the hashes
                        of its three longest added lines. Another clone finds the work by them after a squash.
    worktree            A digest that tells whether the uncommitted files were in this worktree.
    wrap, wrapped_head  The last wrap's id and commit.
    checkpoint          The id of a checkpoint since that wrap, which ties the handoff to its backup.
    notes, done         Digests of the last wrap's notes, and of notes that ticked a step off, to know a repeat.
    prose, prose_notes  Digests of the summary and of "Notes for next session", as the journal has them. Text
                        that differs from them goes to the journal when it is replaced.
    folded              The uncollected stops whose open threads this file already includes.
    outdated            A digest and a time for each of the last 20 finished tasks. A copy of one that a branch
                        parked from an earlier handoff is ignored.

    Rendering adds `start`, a digest of "Recommended start" that tells whether someone typed another, and `seen`,
    a digest of each other tool's handoff as a stop last saw it.
    """

    kind: str
    status: Status
    time: str
    branch: str | None = None
    head: str | None = None
    author: str = ""
    address: str = ""
    upstream: Upstream | None = None
    dirty: dict[str, str] = {}
    checks: tuple[Baseline, ...] = ()
    goal: str = ""
    forced: Override | None = None
    reason: str = ""
    held: bool = False
    side_tracks: int = 0
    automatic: bool = False
    plan: str = ""
    base: str = ""
    work: dict[str, str] = {}
    worktree: str = ""
    wrap: str = ""
    wrapped_head: str | None = None
    story_digest: Annotated[str, Field(key="prose")] = ""
    next_notes_digest: Annotated[str, Field(key="prose_notes")] = ""
    request_digest: Annotated[str, Field(key="notes")] = ""
    done_digest: Annotated[str, Field(key="done")] = ""
    checkpoint: str = ""
    failing: tuple[str, ...] = ()
    evidence: tuple[Proof, ...] = ()
    lost: tuple[LostWork, ...] = ()
    folded_stops: Annotated[tuple[str, ...], Field(key="folded")] = ()
    commits: tuple[str, ...] = ()
    since: str = ""
    more_dirty: int = 0
    incidental: tuple[str, ...] = ()
    finished_task_times: Annotated[dict[str, str], Field(key="outdated")] = {}

    @property
    def stop_id(self) -> str:
        """The id of the stop that these notes come from. A checkpoint keeps `wrap`, so it has one of its own."""
        if self.checkpoint or self.kind != StopKind.WRAP:
            return self.checkpoint
        return self.wrap

    @property
    def last_described_head(self) -> str | None:
        """An automatic checkpoint records a new head but describes no work, so then it is the last wrap's."""
        if self.automatic:
            return self.wrapped_head
        return self.head

    @property
    def last_wrap_head(self) -> str | None:
        """The commit at the last wrap. A checkpoint moves `head`, and keeps this one in `wrapped_head`."""
        return self.wrapped_head or self.head


if TYPE_CHECKING:
    from typing_extensions import TypeVar

    State = TypeVar("State", bound=RecordedState | None, default=RecordedState | None, covariant=True)
else:
    State = typing.TypeVar("State")


class ParkedTrack(NamedTuple):
    task: str
    next: str
    path: str


class Handoff(NamedTuple, Generic[State]):
    """`summary`, `stopped_at`, `notes`, `preamble` and `extra` hold Markdown; the rest is plain text.

    `commands` are those under "Verification commands". The rest comes from a person: `title_note` is text in the
    title, `extra` are whole sections, and `as_typed` has each list that they edited, by its title.

    A branch with no handoff yet still has the team's threads, and the `shared_checks` of the config.
    `seen` has a mark of each handoff of someone else's that needs no more naming; see `unread.py`.
    """

    task: str = ""
    summary: str = ""
    stopped_at: str = ""
    notes: str = ""
    next: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    threads: tuple[str, ...] = ()
    tasks: tuple[Task, ...] = ()
    parked: tuple[ParkedTrack, ...] = ()
    resources: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    title_note: str = ""
    preamble: str = ""
    extra: tuple[tuple[str, str], ...] = ()
    as_typed: dict[str, str] = {}
    shared_checks: tuple[Baseline, ...] = ()
    seen: tuple[str, ...] = ()
    state: State = cast(Any, None)

    @property
    def steps(self) -> tuple[str, ...]:
        """All that is left of the main track: the next steps, then the open tasks."""
        return self.next + tuple(task.title for task in self.tasks if task.is_open)

    @property
    def unfinished(self) -> bool:
        if self.steps or self.blockers:
            return True
        return self.state is not None and (self.state.held or self.state.status is Status.EMERGENCY)

    @property
    def prose_mark(self) -> str:
        """A digest of the summary and where the work stopped. A wrap saves it as `story_digest`."""
        return text.digest(self.summary, self.stopped_at, size=6)

    @property
    def notes_mark(self) -> str:
        """The same for the notes for the next session, which a wrap saves as `next_notes_digest`."""
        return text.digest(self.notes, size=6)

    @property
    def is_story_journaled(self) -> bool:
        """False once a checkpoint or a person has changed the story that the last wrap put in the journal."""
        return self.state is not None and self.state.story_digest == self.prose_mark

    @property
    def are_notes_journaled(self) -> bool:
        return self.state is not None and self.state.next_notes_digest == self.notes_mark

    def with_state(self, state: RecordedState) -> "SavedHandoff":
        return cast(SavedHandoff, self._replace(state=cast(Any, state)))


# A handoff as we write it, which always has its state.
SavedHandoff = Handoff[RecordedState]


class Problem(Enum):
    """Why a handoff file has no state that we can use. Each value ends a message to the user."""

    FOREIGN = "it was not written by sessionloop"
    CONFLICTED = "it has a merge conflict"
    STATE_GONE = "its Recorded state section is gone"
    STATE_DAMAGED = "its Recorded state is damaged"


class HandoffFile(NamedTuple):
    """The handoff on disk. `file` is None if there is none. `damage` says what is wrong with a damaged state.

    If it is a `pending` file, `file` holds it as NEXT_SESSION.md would. If that `has_landed`, `handoff` is what
    is left of it. A foreign file has a `reading`, which says how its steps were found.

    A HANDOFF.md that stands in for ours is only `borrowed`. It is no `file`, so nothing compares or replaces it.
    `unread` are other people's handoffs, of which this one has taken in nothing or only an earlier version.
    """

    handoff: Handoff
    path: str
    file: TextFile | None = None
    problem: Problem | None = None
    damage: str = ""
    pending: PendingName | None = None
    has_landed: bool = False
    reading: "Reading | None" = None
    borrowed: TextFile | None = None
    unread: tuple[str, ...] = ()

    @property
    def source(self) -> TextFile | None:
        """What the handoff was read from."""
        return self.file or self.borrowed

    def describe_problem(self) -> str:
        if self.problem is None:
            return ""
        if self.damage:
            return f"{self.problem.value} ({self.damage})"
        return self.problem.value


def list_baselines(handoff: Handoff) -> dict[str, Baseline]:
    """The handoff's checks by name, with the commands that someone only typed into its prose."""
    baselines = {baseline.name: baseline for baseline in handoff.shared_checks}
    if handoff.state:
        baselines = {baseline.name: baseline for baseline in handoff.state.checks}
    recorded = {text.one_line(baseline.run) for baseline in baselines.values()}
    for command in handoff.commands:
        if text.one_line(command) not in recorded:
            baselines[command] = Baseline(command, command)
    return baselines


def list_failures(evidence: Iterable[Proof]) -> list[str]:
    """The names of what fails, unless that was accepted."""
    return [result.name for proof in evidence for result in proof.results if not (result.passed or result.accepted)]


def list_missing_text(handoff: Handoff, other: Handoff) -> tuple[str, ...]:
    """What one handoff says and the other does not, for the journal."""
    return text.without(text.merge_unique(list_text(handoff)), list_text(other))


def list_text(handoff: Handoff) -> list[str]:
    prose = map(escaping.unescape, (handoff.summary, handoff.stopped_at, handoff.notes))
    return [handoff.task, *prose, *handoff.steps, *handoff.blockers, *handoff.threads]
