"""What a file in `gates/rules/` must define, and what it is given. A new file there needs no registering.

    RULES = [Rule("name", Severity.WARN, "Its line on the reference page.")]
    ORDER = 75                                  # files run, and their findings are listed, lowest first

    def check_worktree(project, worktree): ...  # either or both; each yields findings
    def check_push(project, push): ...

A finding may name a rule that another file declares. Every rule file is imported on each agent turn and each
push, so it imports anything heavy inside its functions.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding

if TYPE_CHECKING:
    from sessionloop.repo.git.outgoing import PatchScan


class GateScope(Enum):
    """Why the worktree is being checked. Each rule decides from this whether it applies."""

    # A wrap, or the `gate` command.
    FULL = auto()
    # A push. The user is not walking away, so ordinary unfinished work is fine.
    PUSH = auto()
    # A stop that must be quick, and so runs none of the user's commands.
    WITHOUT_COMMANDS = auto()
    # The same for a checkpoint. Of very many files it searches those that matter most, as an agent's turn does.
    CHECKPOINT = auto()
    # The end of an agent's turn. It runs no commands either, and uncommitted files are expected.
    DANGERS_ONLY = auto()


class Worktree(NamedTuple):
    """What `check_worktree` is given. `terraform_sources` are the Terraform files that git tracks.

    Only if it `is_stop` may a rule write anything down.
    """

    scope: GateScope
    snapshot: Snapshot
    terraform_sources: list[str]
    is_stop: bool = False


class RefUpdate(NamedTuple):
    """One ref of a push: its name on the remote, the commit that it will be, and the one that it is now."""

    ref: str
    new: str
    old: str | None


class Push(NamedTuple):
    """What `check_push` is given. It has at least one update.

    `remote_tips` are commits that the remote is known to have. `patches.paths` are all the paths that the new
    commits touch. `snapshot` is None where there is no worktree to judge: in a bare repo, and for `gate --range`.
    `requested` are the updates as git gave them, in which an annotated tag still has its own id.
    `must_run_checks` stands for `gate --range --run-checks`.
    """

    updates: list[RefUpdate]
    remote_tips: list[str]
    patches: "PatchScan"
    snapshot: Snapshot | None
    requested: Sequence[RefUpdate] = ()
    must_run_checks: bool = False


@runtime_checkable
class WorktreeRule(Protocol):
    def check_worktree(self, project: Project, worktree: Worktree) -> Iterable[Finding]:
        """Runs before a stop and before a push."""


@runtime_checkable
class PushRule(Protocol):
    def check_push(self, project: Project, push: Push) -> Iterable[Finding]:
        """Runs before a push, and for `gate --range`."""
