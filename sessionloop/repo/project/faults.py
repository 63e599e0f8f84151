"""Files that a command could not use, and went on without because it is never refused."""

from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core.errors import Failure


class NotFetched(Failure):
    """A sparse checkout hides a file, and its content is out of reach. It must not be taken for missing."""


class FaultKind(StrEnum):
    """The value names the fault's row in a catch-up."""

    CONFIG = "config"
    RESOURCES = "resources"
    LEDGER = "ledger"
    PLANS = "plans"


_CONSEQUENCES = {
    FaultKind.CONFIG: "defaults stand in for what could not be read",
    FaultKind.RESOURCES: "that file is skipped",
    FaultKind.LEDGER: "the decisions are left out",
    FaultKind.PLANS: "its task stays parked",
}


class Fault(NamedTuple):
    kind: FaultKind
    failure: Failure

    @property
    def message(self) -> str:
        return f"{self.failure.cause}; {_CONSEQUENCES[self.kind]}"

    @property
    def fix(self) -> str:
        return self.failure.fix or "correct it there"

    @property
    def warning(self) -> str:
        return f"{self.message} (fix: {self.fix})"
