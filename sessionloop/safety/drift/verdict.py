"""One comparison of the handoff with the world, and what it can say."""

from enum import StrEnum
from typing import Annotated, NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.base.formats.schema import Field

_LONGEST_LABEL = 40
# The names of the comparisons that git answers.
HISTORY = "history"
BRANCH = "branch"
UNCOMMITTED = "uncommitted"
UPSTREAM = "upstream"
OPERATION = "operation"
STASH = "stash"
# The row that says that the last stop's notes are gone from the handoff.
NOTES = "notes"
# The rows about entries that only a backup still has.
DECISIONS = "decisions"
JOURNAL = "journal"


class Verdict(StrEnum):
    """The most urgent comes first."""

    CONCERNING = "concerning"
    INCONCLUSIVE = "inconclusive"
    SKIPPED = "skipped"
    EXPECTED = "expected"
    MATCHED = "matched"


class Drift(NamedTuple):
    """The field names are the keys of a row in `--json`."""

    name: str
    verdict: Verdict
    was: str | None = None
    now: str | None = None
    message: str = ""
    fix: str = ""
    target: str | None = None
    # Whether the work that it misses is safe, on another branch or in a stash.
    is_elsewhere: Annotated[bool, Field(is_data=False)] = False
    # A check may have any name, even that of a git comparison.
    is_check: Annotated[bool, Field(is_data=False)] = False
    # Whether the check failed, or broke what the config states of it. That may have been accepted.
    has_failed: Annotated[bool, Field(is_data=False)] = False

    @property
    def label(self) -> str:
        name = text.shorten(self.name, _LONGEST_LABEL)
        return f"{name} ({self.target})" if self.target else name

    @property
    def summary(self) -> str:
        """What is wrong, in one line."""
        was, now = (text.shorten(value or "", 120) for value in (self.was, self.now))
        if not self.is_check or not now:
            return self.message or f"was {was}, now {now}"
        values = f"was {was}, now {now}" if was else now
        return f"{self.message} ({values})" if self.message else values


def advise_accepting(name: str, target: str = "") -> str:
    return f"if that was intended, {show_accepting(name, target)}"


def show_accepting(name: str, target: str = "") -> str:
    if target:
        return show_command("sessionloop drift --target", target, "--accept", name)
    return show_command("sessionloop drift --accept", name)
