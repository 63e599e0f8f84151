"""Commands that look at the world, and what comparing their answers can say."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Verdict(StrEnum):
    CONCERNING = "concerning"
    INCONCLUSIVE = "inconclusive"
    SKIPPED = "skipped"
    EXPECTED = "expected"
    MATCHED = "matched"


@dataclass(frozen=True)
class Check:
    """A check or a gate, as the config declares it."""

    SHORT_FORM = "run"

    run: str = ""
    compare: Literal["output", "exit", "number"] = "output"
    tolerance: str = ""
    expect: str | None = None
    mask: tuple[str, ...] = ()
    timeout: float = 30
    preset: Literal["terraform", "opentofu", "kubernetes", "helm", "pulumi"] | None = None
    dir: str = "."
    namespace: str = ""
    context: str = ""
    objects: tuple[str, ...] = ()
    stack: str = ""

    def __post_init__(self) -> None:
        if bool(self.run.strip()) == bool(self.preset):
            raise ValueError("needs either `run` or `preset`")
        if not re.fullmatch(r"(\d+(\.\d+)? ?%?)?", self.tolerance):
            raise ValueError("has a `tolerance` that is neither a number nor a percentage like 5%")
        if self.timeout <= 0:
            raise ValueError("needs a `timeout` above 0 seconds")
        for pattern in self.mask:
            try:
                re.compile(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                raise ValueError(f"has a `mask` that is not a regular expression: {error}") from error


class Source(StrEnum):
    """Where a command came from."""

    CONFIG = "config"
    HANDOFF = "handoff"
    LEDGER = "ledger"
    RESOURCE = "resource"


@dataclass(frozen=True)
class Drift:
    name: str
    verdict: Verdict
    was: str | None = None
    now: str | None = None
    message: str = ""
    fix: str = ""
