"""Putting files in the store, and collecting what a manifest says of them."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure
from sessionloop.records.backups import contents
from sessionloop.records.backups.contents import Shelf
from sessionloop.records.backups.manifest import Omission, SavedFile, SavedRecord
from sessionloop.repo.git import blobs, history, ids, objects, quoting
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.snapshot import Change, Snapshot
from sessionloop.repo.project.file_memo import FileMemo, stamp_change
from sessionloop.repo.project.project import Project

LARGEST_FILE = 10 * files.MEGABYTE
LARGEST_BACKUP = 100 * files.MEGABYTE
_CONFLICT_MARKER = rb"(?m)^(?:<{7}|>{7}) "


class Candidate(NamedTuple):
    """Bytes that are about to be saved. `committed` reads HEAD's version. What is on disk may have a `stamp`."""

    path: str
    data: bytes
    committed: Callable[[], Iterable[bytes]] | None
    stamp: str = ""


# Whether it holds a secret that the config does not allow.
SecretTest = Callable[[Candidate], bool]


class Saver:
    """A file's `repo` is the one that has its blobs, which may be a submodule."""

    def __init__(self, project: Project, snapshot: Snapshot, folder: Path, holds_secret: SecretTest) -> None:
        self.files: dict[str, SavedFile] = {}
        self.staged: dict[str, SavedFile] = {}
        self.records: dict[str, SavedRecord] = {}
        self.left_out: dict[str, Omission] = {}
        self._project = project
        self._snapshot = snapshot
        self.folder = folder
        self._holds_secret = holds_secret
        self._room = LARGEST_BACKUP
        self._sizes: dict[str, int] = {}
        self._memo = FileMemo(project, "saved files", repr((project.config.allow, snapshot.operation)))

    def save_work(self, changes: Sequence[tuple[Change, Repo]]) -> None:
        """They get room in their order."""
        self._measure_blobs(changes)
        for change, repo in changes:
            stamp = stamp_change(self._project, change)
            self._save_file(change, repo, stamp)
            if blob := _find_staged(change):
                self._save_staged(change, blob, repo, stamp and f"{stamp} staged")
            is_saved = change.path in self.files or change.path in self.staged
            if is_saved and change.committed and repo is not self._project.repo:
                self._save_base(change.committed, repo)
        self._memo.save()

    def save_record(self, change: Change, limit: int) -> None:
        """A record that is a link is saved as the file behind it."""
        if measure_file(self._project, change.path) > limit:
            self.left_out[change.path] = Omission.LARGE
            return
        try:
            data = self._project.read_bytes(change.path)
        except Failure:
            self.left_out[change.path] = Omission.UNREADABLE
            return
        if data is None:
            return
        # Only a secret that the commit lacks counts, so the committed version needs no scan.
        blob = change.committed
        is_committed = blob and blob == ids.hash_object("blob", len(data), data, len(blob))
        if not is_committed and self._holds_secret(self._make_candidate(change, self._project.repo, data)):
            self.left_out[change.path] = Omission.SECRET
        else:
            chunks = contents.store_record(self.folder, data)
            self.records[change.path] = SavedRecord(chunks, change.committed or "")

    def read_folder_modes(self) -> dict[str, int]:
        """Of each folder above a saved file."""
        folders = set()
        for path in (*self.files, *self.staged):
            while (path := path.rpartition("/")[0]) and path not in folders:
                folders.add(path)
        modes = {}
        for folder in sorted(folders):
            with suppress(OSError):
                if stat.S_ISDIR(mode := os.lstat(self._project.root / folder).st_mode):
                    modes[folder] = mode & 0o777
        return modes

    def _measure_blobs(self, changes: Sequence[tuple[Change, Repo]]) -> None:
        """Those that will be read from git, so that a large one is never loaded."""
        wanted: defaultdict[Repo, set[str]] = defaultdict(set)
        for change, repo in changes:
            base = None if repo is self._project.repo else change.committed
            for blob in filter(None, [_find_staged(change), base]):
                wanted[repo].add(blob)
        if wanted and self._project.may_start_git:
            from sessionloop.repo.git.outgoing import measure_blobs

            for repo, names in wanted.items():
                with suppress(Failure):
                    self._sizes |= measure_blobs(repo, names)

    def _save_file(self, change: Change, repo: Repo, stamp: str) -> None:
        # Git lists an untracked folder as a whole only if it is a repo.
        if change.path.endswith("/"):
            self.left_out[change.path] = Omission.REPO
            return
        if known := self._reuse(change, stamp):
            self.files[change.path] = known
            return
        try:
            mode, data = _read_work(f"{self._project.root}/{change.path}")
        except OSError:
            self.left_out[change.path] = Omission.UNREADABLE
            return
        if data is None:
            if change.committed:
                self.files[change.path] = SavedFile(base=change.committed)
            return
        # The gate reads no link's target, and a file may have been written while we read it.
        if stat.S_ISLNK(mode) or stamp != stamp_change(self._project, change):
            stamp = ""
        if omission := self._find_omission(self._make_candidate(change, repo, data, stamp)):
            self.left_out[change.path] = omission
            return
        blob = self._store(data, change.committed)
        is_conflicted = bool(self._snapshot.operation and re.search(_CONFLICT_MARKER, data))
        self.files[change.path] = SavedFile(blob, mode, change.committed or "", is_conflicted)
        self._remember(stamp, self.files[change.path], len(data))

    def _remember(self, stamp: str, file: SavedFile, size: int) -> None:
        copy = contents.stamp_work(self.folder, file.blob)
        self._memo.put(stamp, [file.blob, file.mode, file.conflicted, size, copy])

    def _reuse(self, change: Change, stamp: str) -> SavedFile | None:
        """What was saved before, if neither the file nor its copy has changed since. Then it is not read."""
        known = self._memo.get(stamp)
        if known is None:
            return None
        blob, mode, is_conflicted, size, copy = known
        if size > self._room or not copy or copy != contents.stamp_work(self.folder, blob):
            return None
        self._room -= size
        return SavedFile(blob, mode, change.committed or "", is_conflicted)

    def _save_staged(self, change: Change, blob: str, repo: Repo, stamp: str) -> None:
        if blob == self.files.get(change.path, SavedFile()).blob:
            return
        if known := self._reuse(change, stamp):
            self.staged[change.path] = known
            return
        omission: Omission | None = Omission.UNREADABLE
        if self._sizes.get(blob, 0) > LARGEST_FILE:
            omission = Omission.LARGE
        elif (data := self._read_blob(repo, blob)) is not None:
            omission = self._find_omission(self._make_candidate(change, repo, data))
            if omission is None:
                file = SavedFile(self._store(data, blob), change.staged_mode, change.committed or "")
                self.staged[change.path] = file
                self._remember(stamp, file, len(data))
        if omission:
            name = quoting.quote(change.path)
            self._project.warn(f"left out of the backup: the staged version of {name} ({omission.describe()})")

    def _save_base(self, blob: str, submodule: Repo) -> None:
        """The outer repo lacks it, and the submodule may be gone when it is needed."""
        data = self._read_blob(submodule, blob) if self._sizes.get(blob, 0) <= LARGEST_FILE else None
        if data is not None and len(data) <= min(LARGEST_FILE, self._room):
            self._store(data, blob)

    def _store(self, data: bytes, sibling: str | None) -> str:
        """The id is of the same kind as its `sibling`, since a submodule may use another hash than its repo."""
        self._room -= len(data)
        return contents.store_content(self.folder, Shelf.WORK, data, len(sibling or self._snapshot.head or ""))

    def _find_omission(self, candidate: Candidate) -> Omission | None:
        if len(candidate.data) > LARGEST_FILE:
            return Omission.LARGE
        if len(candidate.data) > self._room:
            return Omission.FULL
        if self._holds_secret(candidate):
            return Omission.SECRET
        return None

    def _make_candidate(self, change: Change, repo: Repo, data: bytes, stamp: str = "") -> Candidate:
        committed = partial(self._stream_blob, repo, change.committed) if change.committed else None
        return Candidate(change.path, data, committed, stamp)

    def _read_blob(self, repo: Repo, blob: str) -> bytes | None:
        """None if the clone lacks it."""
        if self._project.may_start_git:
            found = objects.read_object(repo, blob)
            return found.content if found else None
        library = history.open_without_git(repo)
        return library.read_blob(blob) if library else None

    def _stream_blob(self, repo: Repo, blob: str) -> Iterable[bytes]:
        if self._project.may_start_git:
            return blobs.stream_blob(repo, blob)
        return [self._read_blob(repo, blob) or b""]


def _find_staged(change: Change) -> str | None:
    """The index's version, where it is neither HEAD's nor the one on disk."""
    return change.staged if change.staged != change.committed and change.has_unstaged_changes else None


def measure_file(project: Project, path: str) -> int:
    try:
        return os.stat(f"{project.root}/{path}").st_size
    except OSError:
        return 0


def _read_work(file: str) -> tuple[int, bytes | None]:
    """The mode, and the content or enough of it to tell that it is too large. A folder has no content either."""
    try:
        facts = os.lstat(file)
    except (FileNotFoundError, NotADirectoryError):
        return 0, None
    if stat.S_ISLNK(facts.st_mode):
        return facts.st_mode, os.fsencode(os.readlink(file))
    if not stat.S_ISREG(facts.st_mode):
        return 0, None
    with open(file, "rb") as opened:
        return facts.st_mode, opened.read(min(facts.st_size, LARGEST_FILE) + 1)
