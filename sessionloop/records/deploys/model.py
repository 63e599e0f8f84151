"""The records of the deploy log, each as one line of JSON. Their keys are `kind` and the field names."""

import json
import re
from enum import StrEnum
from typing import NamedTuple, TypeVar

from sessionloop.base.core import clock
from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import schema
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.git.ids import FULL_ID

# An id starts with the time in microseconds, so lines sort in the order of events.
ID_END = len('{"id":"') + 17 + len("-abcdef")
_TEXT = rb'"(?:[^"\\]|\\.)*"'
LINE_START = re.compile(
    rb'\{"id":"\d{17}-[0-9a-f]{6}","target":(?P<target>%s),"kind":"(?P<kind>deploy|waiver|answers)"'
    rb'(?:,"command":(?P<command>%s))?' % (_TEXT, _TEXT)
)
# What a shell gives for a hang-up, Ctrl-C, and two ways to be killed.
_KILLED = (129, 130, 137, 143)


class DeployState(StrEnum):
    # The gate runs the command, and will record its end.
    STARTED = "started"
    ENDED = "ended"
    # The gate only let a push or an agent's command go on.
    ALLOWED = "allowed"
    # Never stored: an allowed push, while git has the remote's branch at its commit.
    PUSHED = "pushed"


class Deploy(NamedTuple):
    """Each change to a deploy is another line with the same id. `ref` is set for a push.

    `tracking` is the ref in which git notes that push if it arrives, and `before` is where that ref stood.
    `findings` are those that an `override` went past, and it is `closed` once someone has followed that up.
    """

    id: str
    target: str
    command: str
    commit: str
    author: str
    time: str
    state: DeployState
    dirty: bool = False
    exit: int | None = None
    ref: str = ""
    override: str = ""
    findings: tuple[str, ...] = ()
    closed: bool = False
    tracking: str = ""
    before: str = ""

    @property
    def place(self) -> str:
        return self.target or self.command

    @property
    def is_confirmed(self) -> bool:
        """Whether it was seen to go out."""
        return self.exit == 0 or self.state is DeployState.PUSHED

    @property
    def outcome(self) -> str:
        if self.state is DeployState.PUSHED:
            return "pushed"
        if self.state is DeployState.ALLOWED:
            return "outcome unknown"
        if self.exit is None:
            return "unfinished"
        if self.exit in _KILLED:
            return f"unfinished, killed with exit {self.exit}"
        return f"failed with exit {self.exit}" if self.exit else "succeeded"

    def validate(self) -> None:
        if not re.fullmatch(f"({FULL_ID})?", self.commit) or clock.parse(self.time) is None:
            raise ValueError("has a commit or a time that cannot be one")


class Waiver(NamedTuple):
    """Someone accepted that what has the commit `instead` may replace the one that is `live`."""

    id: str
    target: str
    live: str
    instead: str
    author: str
    time: str
    reason: str = ""

    def validate(self) -> None:
        if not all(re.fullmatch(FULL_ID, commit) for commit in (self.live, self.instead)):
            raise ValueError("has a commit that cannot be one")


class Answers(NamedTuple):
    """All of a target's baselines, after a deploy."""

    id: str
    target: str
    baselines: tuple[Baseline, ...]


Record = TypeVar("Record", Deploy, Waiver, Answers)


def encode(record: Deploy | Waiver | Answers) -> bytes:
    start = {"id": record.id, "target": record.target, "kind": type(record).__name__.lower()}
    return json.dumps(start | schema.to_data(record), separators=(",", ":")).encode()


def decode(shape: type[Record], line: bytes) -> Record:
    try:
        return schema.from_data(shape, json.loads(line), "a record", strict=False)
    except (ValueError, RecursionError) as error:
        raise BadInput("a record is not JSON") from error


def is_record(line: bytes) -> bool:
    start = LINE_START.match(line)
    try:
        match start and start["kind"]:
            case b"deploy":
                return bool(decode(Deploy, line))
            case b"waiver":
                return bool(decode(Waiver, line))
            case b"answers":
                return bool(decode(Answers, line))
    except BadInput:
        return False
    return False


def spell_place(kind: str, target: str, command: str | None = None) -> bytes:
    """What each line of that kind has for a target or, where there is none, for a command."""
    fields = {"target": target, "kind": kind}
    if not target and command is not None:
        fields["command"] = command
    return json.dumps(fields, separators=(",", ":")).encode()[1:-1]
