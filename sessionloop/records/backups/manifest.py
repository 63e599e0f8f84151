"""What one backup holds, and its form as JSON. The field names are keys on disk; docs/formats.md has the store."""

import json
import re
import stat
import sys
from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from sessionloop.repo.git import status
from sessionloop.repo.project.line import LineMark

VERSION = 1
_COMMIT_ID = r"[0-9a-f]{40,64}"

T = TypeVar("T")


class BackupKind(StrEnum):
    """What made a backup."""

    # A checkpoint, wrap or close that reached the handoff.
    STOP = "stop"
    DECIDE = "decide"
    # A wrap that did not reach the handoff, and left a draft.
    REFUSED = "refused"
    # A stop during a git operation.
    OPERATION = "operation"
    # `restore --force`, before it overwrote something.
    FORCE = "force"
    # An agent's hook or an automatic close, with nobody asking.
    AUTO = "auto"


class Omission(StrEnum):
    """Why a file was left out."""

    SECRET = "secret"
    LARGE = "large"
    FULL = "full"
    UNREADABLE = "unreadable"
    REPO = "repo"

    def describe(self) -> str:
        return {
            Omission.SECRET: "it may hold a secret",
            Omission.LARGE: "it is over 10 MB",
            Omission.FULL: "the backup reached 100 MB",
            Omission.UNREADABLE: "it could not be read",
            Omission.REPO: "it is a git repo of its own",
        }[self]


class SavedFile(NamedTuple):
    """An uncommitted file of the user's. `blob` is empty if it had been deleted.

    `mode` is its `st_mode`, `base` the blob that HEAD had for it, and `conflicted` says that it had markers.
    """

    blob: str = ""
    mode: int = 0
    base: str = ""
    conflicted: bool = False

    @property
    def is_deletion(self) -> bool:
        return not self.blob

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    @property
    def short_hash(self) -> str:
        """What a handoff's `dirty` says of this content."""
        return (self.blob or status.GONE)[:12]


class SavedRecord(NamedTuple):
    """One of our own files. `base` is the blob that HEAD had for it."""

    chunks: tuple[str, ...]
    base: str = ""


class Backup(NamedTuple):
    """`id` and `kind` are in the file's name.

    `worktree` is git's name for a linked worktree, and empty for the main one. In a stop's backup, `stop` is
    its id and `parent` that of the stop which it replaced. `pending` is the path of the handoff, if that is a
    pending file. `wraps` is set only where the backup has the waiting notes of format 1. If entries were lost
    at a stop, `reach` is how many of the line's earlier backups it takes to get to them.

    `staged` has each file's version in git's index, where that is neither HEAD's nor the one on disk. `folders` has
    the modes of the files' folders. `unlisted` counts the files past the limit, which `left_out` does not name.
    A stop hands on the losses that are still open: `lost` files, and the stops of `lost_branches`.
    `birth` is a digest of the branch's first reflog entry, which tells it from another branch of its name, unless
    both were made from one commit in one second. A name ends in `.pruned.json` if only its records are needed.
    `refused_for` are the files that a refused wrap asked to be taken away.
    """

    id: str
    kind: BackupKind
    time: str
    branch: str | None
    worktree: str
    head: str | None
    stop: str = ""
    parent: str = ""
    wraps: str = ""
    pending: str = ""
    files: Mapping[str, SavedFile] = {}
    records: Mapping[str, SavedRecord] = {}
    left_out: Mapping[str, Omission] = {}
    birth: str = ""
    reach: int = 0
    staged: Mapping[str, SavedFile] = {}
    folders: Mapping[str, int] = {}
    unlisted: int = 0
    lost: Mapping[str, SavedFile] = {}
    lost_branches: tuple[str, ...] = ()
    refused_for: tuple[str, ...] = ()

    @property
    def mark(self) -> LineMark:
        return LineMark(self.branch, self.birth, self.worktree)


def encode_manifest(backup: Backup) -> bytes:
    """JSON's escapes keep a file name that is not UTF-8."""
    values = {"version": VERSION, **backup._asdict()}
    del values["id"], values["kind"]
    for key in ("files", "staged", "lost"):
        values[key] = {path: file._asdict() for path, file in values[key].items()}
    values["records"] = {path: record._asdict() for path, record in backup.records.items()}
    return json.dumps(values).encode() + b"\n"


def parse_manifest(id: str, kind: BackupKind, data: bytes) -> Backup:
    """Raises ValueError with the reason why it cannot be used."""
    try:
        values = json.loads(data)
        if values["version"] == VERSION:
            return _read_backup(id, kind, values)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("it is damaged") from error
    raise ValueError("it is in a newer format")


def _read_backup(id: str, kind: BackupKind, values: dict[str, Any]) -> Backup:
    head = values["head"]
    if head is not None and not re.fullmatch(_COMMIT_ID, head):
        raise ValueError(head)
    return Backup(
        id,
        kind,
        time=_require(str, values["time"]),
        branch=_require(str, values["branch"] or "") or None,
        worktree=_require(str, values["worktree"]),
        head=head,
        stop=_require(str, values["stop"]),
        parent=_require(str, values["parent"]),
        wraps=_require(str, values["wraps"]),
        pending=_require(str, values.get("pending", "")),
        files={sys.intern(path): _read_file(file) for path, file in values["files"].items()},
        records={path: _read_record(record) for path, record in values["records"].items()},
        left_out={path: Omission(why) for path, why in values["left_out"].items()},
        birth=_require(str, values.get("birth", "")),
        reach=max(0, _require(int, values.get("reach", 0))),
        staged={path: _read_file(file) for path, file in values.get("staged", {}).items()},
        folders={path: _require(int, mode) & 0o777 for path, mode in values.get("folders", {}).items()},
        unlisted=_require(int, values.get("unlisted", 0)),
        lost={path: _read_file(file) for path, file in values.get("lost", {}).items()},
        lost_branches=tuple(_require(str, stop) for stop in values.get("lost_branches", ())),
        refused_for=tuple(_require(str, path) for path in values.get("refused_for", ())),
    )


def _read_file(values: dict[str, Any]) -> SavedFile:
    mode = _require(int, values["mode"]) & 0o177777
    return _share(_require(str, values["blob"]), mode, _require(str, values["base"]), bool(values["conflicted"]))


@lru_cache(8192)
def _share(blob: str, mode: int, base: str, conflicted: bool) -> SavedFile:
    """A line's backups are much alike, and a command may hold fifty."""
    return SavedFile(blob, mode, base, conflicted)


def _read_record(values: dict[str, Any]) -> SavedRecord:
    return SavedRecord(tuple(_require(str, chunk) for chunk in values["chunks"]), _require(str, values["base"]))


def _require(shape: type[T], value: object) -> T:
    if not isinstance(value, shape):
        raise TypeError(value)
    return value
