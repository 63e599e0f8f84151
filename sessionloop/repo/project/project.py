"""One repo, as one command sees it: its files, settings and history, and the writes and warnings so far."""

import os
import posixpath
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure, WriteFailed
from sessionloop.base.formats.textfile import TextFile, is_markdown
from sessionloop.repo.git import index
from sessionloop.repo.git.discover import Repo, read_config_value
from sessionloop.repo.project.layout import PENDING_FOLDER, Layout
from sessionloop.repo.project.local_state import PRETTIER_SETTINGS, LocalState
from sessionloop.repo.project.private_store import PrivateStore, is_storable

if TYPE_CHECKING:
    from sessionloop.repo.git.history import Ancestry, History
    from sessionloop.repo.git.traces import Traces
    from sessionloop.repo.project.config import Config
    from sessionloop.repo.project.faults import Fault, FaultKind
    from sessionloop.repo.project.sparse import SparseCheckout

T = TypeVar("T")
# With more branches to compare than this, a command calls `expect_long_reading`.
FEW_BRANCHES = 10
_LARGEST_PLAIN_FILE = 100_000
_PRETTIER_CONFIG = ".sessionloop/.prettierrc"


class Project:
    """A front end makes one for each command, since it keeps what it has read.

    `folder` is where the user stands. Paths that they typed are relative to it, and never to the process's own
    current folder, so one process can serve several repos.

    Look at our files through its methods, which also see the private store and what a sparse checkout hides.
    """

    def __init__(self, repo: Repo, *, folder: Path | None = None, dry_run: bool = False) -> None:
        self.repo = repo
        # The project that a `CommitView` was made from, and the branch that it stands for.
        self.base = self
        self.viewed_branch: str | None = None
        self.root = repo.root
        self.folder = folder or repo.root
        self.writer = files.Writer(repo.root, dry_run)
        self.local = LocalState(repo, self.writer)
        self.private = PrivateStore(repo, self.local, self.writer)
        self.warnings: list[str] = []
        self.may_start_git = True
        self.may_run_commands = True
        # Whether a person at a terminal can watch git's progress, and type a password.
        self.is_attended = False
        # If any are named, the only branches are theirs, and there is no worktree to tell of.
        self.only_remotes: tuple[str, ...] = ()
        self.tolerates_faults = False
        self.faults: list[Fault] = []
        self.approved_once: set[str] = set()
        self.progress: Callable[[list[str], int], None] = lambda unfinished, total: None
        self.cache: dict[object, Any] = {}
        self._expects_long_reading = False
        self._is_locked = False

    @cached_property
    def config(self) -> "Config":
        from sessionloop.repo.project.config import load_config

        return load_config(self)

    @cached_property
    def layout(self) -> Layout:
        """A broken config must not send notes to the wrong place, so then the traces of `init` tell."""
        with suppress(Failure):
            layout = self.config.layout
            if layout is not Layout.ROOT or not self.has_config_fault:
                return layout
        if self.private.find_config():
            return Layout.PRIVATE
        if self.exists(PENDING_FOLDER):
            return Layout.TEAM
        return Layout.ROOT

    @property
    def has_config_fault(self) -> bool:
        from sessionloop.repo.project.faults import FaultKind

        return any(fault.kind is FaultKind.CONFIG for fault in self.faults)

    @cached_property
    def history(self) -> "History":
        """Through git, unless the command has called `forbid_git` or `expect_long_reading`."""
        from sessionloop.repo.git.history import ProgramHistory, open_without_git

        if (self._expects_long_reading or not self.may_start_git) and (library := open_without_git(self.repo)):
            return library
        return ProgramHistory(self.repo)

    def open_traces(self) -> "Traces":
        if not self.may_start_git:
            from sessionloop.repo.git.libgit2 import open_library

            if library := open_library(self.repo):
                return library
        from sessionloop.repo.git.traces import ProgramTraces

        return ProgramTraces(self.repo)

    @cached_property
    def ancestry(self) -> "Ancestry":
        """A command that compares many branches can put a `BranchGraph` here."""
        return self.history

    @cached_property
    def _sparse(self) -> "SparseCheckout | None":
        if not os.path.exists(self.repo.git_dir / "info/sparse-checkout"):
            return None
        # `git sparse-checkout disable` leaves that file behind, and writes this.
        if read_config_value(self.repo.git_dir / "config.worktree", "core.sparsecheckout") == "false":
            return None
        from sessionloop.repo.project.sparse import SparseCheckout

        return SparseCheckout(self)

    def forbid_git(self) -> None:
        """For an unattended run: from now on, reading and writing our files starts no git."""
        self.may_start_git = False
        vars(self).pop("history", None)
        vars(self).pop("ancestry", None)

    def open_worktree(self, worktree: Repo) -> "Project":
        """Another worktree of this clone, to read from. Its warnings are this project's."""
        there = Project(worktree, dry_run=True)
        there.tolerate_faults()
        there.warnings = self.warnings
        return there

    def reopen(self) -> "Project":
        """The same worktree after a checkout, with nothing read yet. The lock, warnings and writes are shared."""
        fresh = Project(self.repo, folder=self.folder, dry_run=self.writer.dry_run)
        fresh.tolerate_faults()
        fresh.warnings = self.warnings
        fresh.writer.paths = self.writer.paths
        fresh.is_attended = self.is_attended
        fresh._is_locked = self._is_locked
        return fresh

    def expect_long_reading(self) -> None:
        """Importing pygit2 is quicker than starting git for each of many branches."""
        if not self._expects_long_reading:
            self._expects_long_reading = True
            if vars(self).pop("history", None) is vars(self).get("ancestry"):
                vars(self).pop("ancestry", None)

    def require_blob(self, id: str) -> bytes:
        """The content of a blob, which a partial clone fetches if it must. Raises if it cannot be had."""
        content = self.history.read_blob(id)
        if content is None:
            from sessionloop.repo.git.blobs import stream_blob

            return b"".join(stream_blob(self.repo, id, online=True))
        return content

    def resolve_head(self) -> str | None:
        return self.history.resolve("HEAD")

    def list_tracked(self, relative: str) -> list[str]:
        """What git tracks at a path, or below it."""
        return index.list_tracked(self.repo, relative)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    @contextmanager
    def best_effort(self) -> Iterator[None]:
        """Turn a failure of something that the job can do without into a warning."""
        try:
            yield
        except Failure as failure:
            self.warn(failure.cause)

    def tolerate_faults(self) -> None:
        """From now on, a broken config or resource file is a warning. A gate must not ask for this."""
        self.tolerates_faults = True

    @contextmanager
    def catch_fault(self, kind: "FaultKind", only: type[Failure] = Failure) -> Iterator[None]:
        """If faults are tolerated, a failure in this block is noted in `faults` and the command goes on."""
        try:
            yield
        except only as failure:
            if not self.tolerates_faults:
                raise
            from sessionloop.repo.project.faults import Fault

            fault = Fault(kind, failure)
            if fault.warning not in self.warnings:
                self.faults.append(fault)
                self.warn(fault.warning)

    @contextmanager
    def lock(self, patience: float = files.LOCK_PATIENCE) -> Iterator[None]:
        """One writer at a time in a clone and all its worktrees. It can be taken again while it is held."""
        if self._is_locked:
            yield
            return
        with files.locked(self.repo.common_dir, patience):
            self._is_locked = True
            try:
                yield
            finally:
                self._is_locked = False

    def locate_typed(self, typed: str) -> Path:
        """The absolute form of a path that the user typed. It may lie outside the repo."""
        return Path(os.path.normpath(self.folder / typed))

    def to_pathspec(self, relative: str) -> str:
        """A path of the repo, for a git command that the user will run where they stand."""
        from sessionloop.base.core.advice import to_pathspec

        return to_pathspec(relative, at_root=self.folder == self.root)

    def contains_path(self, relative: str) -> bool:
        """Whether a path, with its links followed, is in the worktree and outside git's own folder."""
        real = Path(os.path.realpath(self.root / relative))
        if not real.is_relative_to(self.root):
            return False
        return all(part.lower() != ".git" for part in real.relative_to(self.root).parts)

    def path(self, relative: str) -> Path:
        """The absolute form of a path in the repo. Raises if it leads anywhere else."""
        if not self.contains_path(relative):
            raise Failure(f"{relative} leads out of the repo's files", "replace the link or change the path")
        return self.root / relative

    def locate(self, relative: str) -> Path:
        """Where a file really is, which may be the private store."""
        return self.private.find(relative) or self.root / relative

    def show_path(self, relative: str) -> str:
        """The same, as messages give it."""
        return self.writer.format_path(self.locate(relative))

    def find(self, relative: str) -> str | None:
        """The path as it is really spelled, in whatever letter case."""
        path = ""
        for part in relative.split("/"):
            names = files.list_names(self.root / path)
            if part not in names:
                spellings = [name for name in self._add_hidden_names(path, names) if name.lower() == part.lower()]
                if not spellings:
                    return None
                if part not in spellings:
                    part = spellings[0]
            path = posixpath.join(path, part)
        return path

    def exists(self, relative: str) -> bool:
        if stored := self.private.find(relative):
            return stored.stat().st_size > 0
        if os.path.exists(self.root / relative):
            return True
        return self._sparse is not None and (self._sparse.has_file(relative) or self.is_folder(relative))

    def is_folder(self, relative: str) -> bool:
        return os.path.isdir(self.root / relative) or bool(self._add_hidden_names(relative, []))

    def list_names(self, folder: str) -> list[str]:
        names = self._add_hidden_names(folder, files.list_names(self.root / folder))
        if stored := self.private.list_names(folder):
            return sorted(name for name in {*names, *stored} if stored.get(name, True))
        return names

    def list_markdown(self, folder: str) -> list[str]:
        """The Markdown files directly in a folder of the repo."""
        paths = (f"{folder}/{name}".removeprefix("./") for name in self.list_names(folder))
        return [path for path in paths if is_markdown(path) and self.contains_path(path)]

    def read(self, relative: str) -> TextFile | None:
        data = self.read_bytes(relative)
        if data is None:
            return None
        file = TextFile(data)
        self.warn_of_mixed_encodings(relative, file)
        return file

    def warn_of_mixed_encodings(self, relative: str, file: TextFile) -> None:
        if file.mixes_encodings:
            self.warn(f"{relative} mixes two encodings, so it may be misread; save it as UTF-8")

    def read_bytes(self, relative: str, limit: int = files.RECORD_LIMIT) -> bytes | None:
        if stored := self.private.find(relative):
            return files.read(stored, limit) or None
        data = files.read(self.path(relative), limit)
        if data is None:
            return self.read_hidden(relative, limit)
        return data

    def read_plain_files(self, folder: str, names: Collection[str]) -> dict[str, bytes]:
        """Of these files in one folder, those that need none of the care of `read_bytes`. It is far quicker."""
        found = {}
        if self.base is self and self.contains_path(folder) and not self.private.find(folder):
            with suppress(OSError), os.scandir(self.root / folder) as entries:
                for entry in entries:
                    if entry.name in names and entry.is_file(follow_symlinks=False):
                        with open(entry.path, "rb", buffering=0) as file:
                            if len(data := file.read(_LARGEST_PLAIN_FILE)) < _LARGEST_PLAIN_FILE:
                                found[entry.name] = data
        return found

    def read_hidden(self, relative: str, limit: int = files.RECORD_LIMIT) -> bytes | None:
        """The content of a file that is not on disk, if that is because of a sparse checkout."""
        if self._sparse is None:
            return None
        return self._sparse.read(relative, limit)

    def write(self, relative: str, data: bytes, *, mode: int | None = None) -> None:
        if self._is_kept_private(relative):
            self.private.put(relative, data)
            return
        if self._sparse and self._has_content(relative, data):
            return
        self.bring_in(relative)
        path = self.path(relative)
        if is_storable(relative):
            self._keep_prettier_out()
        self.writer.put(path, data, mode=mode)
        self.private.remove(relative, listed=False)

    def remove(self, relative: str, *, listed: bool = True) -> None:
        try:
            self.private.remove(relative, listed=listed)
        except WriteFailed:
            # A sandbox cannot remove the store's copy, but the empty file below hides it.
            if not self._is_kept_private(relative):
                raise
        if not self.exists(relative):
            return
        if self._is_kept_private(relative):
            self.private.put(relative, b"", listed=listed)
        else:
            self.bring_in(relative)
            self.writer.remove(self.path(relative), listed=listed)

    def bring_in(self, relative: str) -> None:
        """If a sparse checkout leaves a file out, add it and say so. Raises WriteFailed if that cannot be done."""
        if self._sparse and not self._is_kept_private(relative):
            from sessionloop.repo.project.sparse import bring_in

            bring_in(self, self._sparse, relative)

    def _has_content(self, relative: str, data: bytes) -> bool:
        """An unattended run cannot read a hidden file, and hears from `bring_in` that it may not write one."""
        is_readable = self.may_start_git or os.path.exists(self.root / relative)
        return is_readable and not self.private.find(relative) and self.read_bytes(relative) == data

    def _is_kept_private(self, relative: str) -> bool:
        return is_storable(relative) and self.layout is Layout.PRIVATE

    def _keep_prettier_out(self) -> None:
        """Plans and archived files must keep their exact lines. This config makes Prettier pass over the folder."""
        if not self.exists(_PRETTIER_CONFIG):
            with self.best_effort():
                self.writer.put(self.path(_PRETTIER_CONFIG), PRETTIER_SETTINGS, listed=False)

    def _add_hidden_names(self, folder: str, names: list[str]) -> list[str]:
        if self._sparse is None:
            return names
        return sorted({*names, *self._sparse.list_names(folder)})


def once_per_project(function: Callable[[Project], T]) -> Callable[[Project], T]:
    """Keep a function's answer for as long as the command runs. A `CommitView` gets the answer of its base."""

    @wraps(function)
    def get_cached(project: Project) -> T:
        base = project.base
        if function not in base.cache:
            base.cache[function] = function(base)
        answer: T = base.cache[function]
        return answer

    return get_cached
