"""What every kind of ledger offers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from sessionloop.records.ledger.decision import Decision


class Addition(NamedTuple):
    """A file as it will be with one more decision, and the id that the decision has in it."""

    path: str
    data: bytes
    id: str | None
    warning: str = ""


class LedgerContent(Protocol):
    @property
    def path(self) -> str:
        """The file or folder, from the repo's root."""

    @property
    def heading(self) -> str:
        """The heading that the entries were taken from; empty if they are not under one."""

    @property
    def unexplained(self) -> tuple[str, ...]:
        """A sentence for each kind of thing that may hold decisions, and was not read."""

    @property
    def decisions(self) -> list[Decision]:
        """Oldest first, each with the status that its own text gives."""

    @property
    def questions(self) -> tuple[str, ...]:
        """The open questions that the ledger lists."""


class Ledger(LedgerContent, Protocol):
    def plan_addition(self, decision: Decision, elsewhere: list[Decision]) -> Addition:
        """The write that adds `decision`, with an id that no decision here or `elsewhere` has."""

    def plan_additions(self, decisions: Sequence[Decision], elsewhere: list[Decision]) -> list[Addition]:
        """The same for several, oldest first. Of those that go to one file, only the last has `data`."""

    def plan_index_rows(self, added: Sequence[Decision]) -> Iterable[Addition]:
        """The writes that add these entries to the indexes that are files of their own."""
