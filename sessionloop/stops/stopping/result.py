"""What a stop returns."""

from typing import TYPE_CHECKING, NamedTuple

from sessionloop.records.handoff.model import SavedHandoff
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.tracks.plan_file import Plan
from sessionloop.safety.gates.finding import Finding

if TYPE_CHECKING:
    from sessionloop.stops.collect.fold import Folded


class Refused(NamedTuple):
    """The gate refused the stop. `unsaved` holds the notes if no file would take them."""

    findings: tuple[Finding, ...]
    unsaved: str = ""
    backup: str | None = None


class OnlyHere(NamedTuple):
    """How many of this line's commits no remote has, and how many files are uncommitted."""

    commits: int
    files: int


class Saved(NamedTuple):
    """The stop was made, or was a `repeat` of the last one.

    `facts` are what it recorded beside the notes, such as a moved baseline. `decisions` govern the changed files.
    `failed` says which writes failed, and `unsaved` holds the notes if no file would take them. `session` is the
    id of the session that it archived. During a git `operation`, the notes went to the backup alone. `collected`
    is what a wrap on the trunk folded in.
    """

    handoff: SavedHandoff
    findings: tuple[Finding, ...] = ()
    repeat: bool = False
    facts: tuple[str, ...] = ()
    replaced_steps: tuple[str, ...] = ()
    decisions: tuple[Decision, ...] = ()
    action_items: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()
    unsaved: str = ""
    extra_steps: str = ""
    session: str = ""
    backup: str | None = None
    operation: str | None = None
    collected: "Folded | None" = None
    only_here: OnlyHere | None = None


class Resumed(NamedTuple):
    """A plan is now the main track. `facts` name the track that was parked in its turn."""

    plan: Plan
    facts: tuple[str, ...] = ()
