"""What a restore is going to do, and what it will leave."""

from enum import Enum, auto
from typing import NamedTuple

from sessionloop.records.backups.manifest import Backup, SavedFile


class RestoreObstacle(Enum):
    """Why a file is not restored."""

    # It has content that no commit holds. Only this one gives way to `--force`.
    CHANGED = auto()
    # The backup has it as deleted, and it has content that no commit holds.
    RECREATED = auto()
    DAMAGED = auto()
    NOT_SAVED = auto()
    # Its content could not go in the backup that `--force` takes first.
    IRREPLACEABLE = auto()
    OUTSIDE = auto()
    FOLDER = auto()
    UNWRITABLE = auto()


class Write(NamedTuple):
    """`data` is None for a deletion. `mode` is the `st_mode` of a work file, and 0 for a record."""

    data: bytes | None
    mode: int = 0


class RestorePlan:
    """All by path. `overwrites` need `--force`, and `passed_over` differ but were committed or carried on."""

    def __init__(self) -> None:
        self.writes: dict[str, Write] = {}
        self.overwrites: dict[str, Write] = {}
        self.left: dict[str, RestoreObstacle] = {}
        self.passed_over: list[str] = []
        self.staged: dict[str, SavedFile] = {}
        # The modes of the folders that may have to be made again.
        self.folders: dict[str, int] = {}
        self.automatic: Backup | None = None
        # Whether something that the backups left out may be gone.
        self.has_gaps = False

    def add(self, path: str, write: Write, *, loses_nothing: bool) -> None:
        if loses_nothing:
            self.writes[path] = write
        elif write.data is None:
            self.left[path] = RestoreObstacle.RECREATED
        else:
            self.overwrites[path] = write
