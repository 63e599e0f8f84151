"""Failures that reach the user as a message, a fix and an exit code."""

REFUSED = 1
BAD_INPUT = 2
COULD_NOT = 3


class Failure(Exception):
    """The job could not be done."""

    exit_code = COULD_NOT

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause}\n  fix: {self.fix}" if self.fix else self.cause


class BadInput(Failure):
    """Wrong usage or invalid input."""

    exit_code = BAD_INPUT


class WriteFailed(Failure):
    """A file could not be written. It still holds what it held before."""

    def __init__(self, path: str, why: str) -> None:
        super().__init__(
            f"could not write {path}: {why}", "make it writable or free some space, then run this again"
        )
        self.path = path
