"""An entry of the ledger."""

from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core.advice import show_command
from sessionloop.base.core.text import comparison_key, digest
from sessionloop.records.ledger.record_names import parse_name

REVERSIBILITIES = ("reversible", "partially-reversible", "irreversible")


class DecisionStatus(StrEnum):
    ACTIVE = "active"
    PROPOSED = "proposed"
    SUPERSEDED = "superseded"
    REJECTED = "rejected"


class Decision(NamedTuple):
    """`supersedes` holds the text that names older entries, and `affects` the path patterns that it governs.

    `path` is the file that holds the entry, and `text` is the entry as it stands there. A pending one has no id.
    `status_text` is the status in the entry's own words. `former_title` is the title that earlier releases read,
    if that was another, since the hash that they printed still names the entry.
    """

    title: str
    id: str | None = None
    date: str | None = None
    status: DecisionStatus = DecisionStatus.ACTIVE
    context: str = ""
    decision: str = ""
    rejected: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    affects: tuple[str, ...] = ()
    reversibility: str = ""
    check: str = ""
    revisit: str = ""
    author: str = ""
    path: str = ""
    text: str = ""
    is_pending: bool = False
    status_text: str = ""
    former_title: str = ""
    inherited: tuple[str, ...] = ()

    @property
    def scope(self) -> tuple[str, ...]:
        """One that names no files governs those of the decisions that it superseded."""
        return self.affects or self.inherited

    @property
    def hash(self) -> str:
        """Tells apart entries that share an id, and names those that have none."""
        return digest(comparison_key(self.title), self.date, size=7)

    @property
    def hashes(self) -> set[str]:
        """A title that would be misread is set in quotes. The hash that it had while pending still names it."""
        if self.title.startswith('"') and self.title.endswith('"'):
            return {self.hash, digest(comparison_key(self.title[1:-1]), self.date, size=7)}
        return {self.hash}

    @property
    def former_hash(self) -> str:
        return self._replace(title=self.former_title.strip()).hash if self.former_title else self.hash

    @property
    def spellings(self) -> tuple[str, ...]:
        """A folder's record goes by its bare number, and by that with the prefix in its file's name."""
        name = parse_name(self.path)
        if name and name.number and self.id in (name.number, name.prefix + name.number):
            return name.number, name.prefix + name.number
        return (self.name,)

    @property
    def name(self) -> str:
        return self.id or f"@{self.hash}"

    @property
    def shown_id(self) -> str | None:
        """None in a style without ids. A pending decision goes by its hash."""
        if self.is_pending:
            return self.name
        return self.id

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_active(self) -> bool:
        return self.status is DecisionStatus.ACTIVE


def show_superseding(*names: str) -> str:
    return show_command("sessionloop decide TITLE", *(word for name in names for word in ("--supersedes", name)))
