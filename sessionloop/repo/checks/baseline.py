"""A check's recorded answer, and which of several counts."""

from collections.abc import Iterable
from typing import NamedTuple

from sessionloop.base.core import clock


class Baseline(NamedTuple):
    """The field names are keys on disk. `name` ends in `@TARGET` for a target's, and `env` is a digest of its env.

    `exit` is None until it has an answer. `digest` is of the masked output, `excerpt` has the output's two ends,
    `number` its first number and `times` what was masked. `secrets` is 20 bits of a PBKDF2 hash of an output that
    had to be redacted. `failure` is the exit code and digest of an accepted failure. `config` and `passes` say
    that the check comes from the config or from `--passes`.

    Of the times that `times` has no room for, `more_times` is a digest, and `span` the earliest and the latest.

    `time` is when this answer was recorded, and `replaced` is the digest that it was put in place of, on purpose.
    Copying it changes neither.
    """

    name: str
    run: str
    exit: int | None = None
    digest: str = ""
    excerpt: str = ""
    number: str = ""
    config: bool = False
    secrets: str = ""
    times: tuple[str, ...] = ()
    passes: bool = False
    failure: str = ""
    target: str = ""
    env: str = ""
    time: str = ""
    replaced: str = ""
    more_times: str = ""
    span: tuple[str, ...] = ()

    @property
    def has_answer(self) -> bool:
        """Another tool's handoff records the output and no exit code."""
        return self.exit is not None or bool(self.excerpt)

    @property
    def is_recorded(self) -> bool:
        """False for a check that is only listed."""
        return self.has_answer or bool(self.failure or self.replaced)


def choose_newest(candidates: Iterable[Baseline]) -> Baseline | None:
    """The last that was put in place on purpose, or else the earliest first answer.

    A later first answer comes from a clone that had not seen the other, so it must not take that one's place.
    """

    def rank(baseline: Baseline) -> tuple[bool, float]:
        seconds = clock.to_seconds(baseline.time)
        return (True, seconds) if baseline.replaced else (False, -seconds)

    return max((baseline for baseline in candidates if baseline.is_recorded), key=rank, default=None)
