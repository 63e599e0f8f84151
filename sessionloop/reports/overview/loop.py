"""A loop is something that is still open. Its kind says how pressing it is, and how it ends."""

from enum import StrEnum
from typing import NamedTuple

from sessionloop.records.handoff.steps import identify_loop


class LoopKind(StrEnum):
    BLOCKER = "blocker"
    OVERRIDE = "override"
    REVISIT = "revisit"
    REVIEW = "review"
    FAILING = "failing"
    NEXT = "next"
    ISSUE = "issue"
    RESOURCE = "resource"
    THREAD = "thread"
    TASK = "task"
    TRACK = "track"
    ABANDONED = "abandoned"
    RIVALS = "rivals"
    ORPHANED = "orphaned"
    PROPOSED = "proposed"
    QUESTION = "question"
    PROPOSAL = "proposal"
    BRANCH = "branch"
    STASH = "stash"
    WORKTREE = "worktree"
    MARKER = "marker"


class KindTraits(NamedTuple):
    """A higher `score` is listed first. `how_to_close` is empty for the kinds that `--close` can end."""

    score: int
    how_to_close: str = ""


KINDS = {
    LoopKind.BLOCKER: KindTraits(100),
    LoopKind.OVERRIDE: KindTraits(95),
    LoopKind.REVISIT: KindTraits(90, "supersede the decision, with a new --revisit date if it still holds"),
    LoopKind.REVIEW: KindTraits(80, "review the pull request"),
    LoopKind.FAILING: KindTraits(70, "mend the pull request's checks"),
    LoopKind.NEXT: KindTraits(60),
    LoopKind.ISSUE: KindTraits(50, "close the issue"),
    LoopKind.RIVALS: KindTraits(44, "supersede the rivals with one decision"),
    LoopKind.ORPHANED: KindTraits(43, "supersede the decision, with a new --affects if its files have moved"),
    LoopKind.RESOURCE: KindTraits(42, "run `sessionloop resource release NAME`"),
    LoopKind.THREAD: KindTraits(40),
    LoopKind.TASK: KindTraits(35),
    LoopKind.TRACK: KindTraits(30),
    LoopKind.ABANDONED: KindTraits(29),
    LoopKind.PROPOSED: KindTraits(28, "change the decision's status, or supersede it"),
    LoopKind.QUESTION: KindTraits(27, "answer it with `sessionloop decide`, and take it off the ledger's list"),
    LoopKind.PROPOSAL: KindTraits(26),
    LoopKind.BRANCH: KindTraits(24, "push or delete the branch"),
    LoopKind.STASH: KindTraits(23, "apply or drop the stash"),
    LoopKind.WORKTREE: KindTraits(22, "commit or discard the changes"),
    LoopKind.MARKER: KindTraits(10, "take the marker out of the code"),
}


class Loop(NamedTuple):
    """The field names are the keys in the JSON of `open-loops`."""

    id: str
    kind: LoopKind
    text: str
    score: float
    path: str | None = None
    line: int | None = None

    @property
    def how_to_close(self) -> str:
        return KINDS[self.kind].how_to_close


def make_loop(kind: LoopKind, description: str, path: str | None = None, *, key: str = "") -> Loop:
    """The id comes from `key`, or else from the description."""
    return Loop(identify_loop(kind, key or description), kind, description, KINDS[kind].score, path)


def sort_by_score(loops: list[Loop]) -> list[Loop]:
    """The most pressing first. Loops with the same score keep their order."""
    return sorted(loops, key=lambda loop: -loop.score)
