"""Making the sieve that `edit_filter.py` reads. The readers themselves show which files they depend on."""

import os
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from sessionloop.base.core import files, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.base.core.stamps import stamp_path
from sessionloop.base.formats import globs
from sessionloop.base.secrets.scan import redact
from sessionloop.frontends.triggers.agent.edit_filter import SEPARATOR, Sieve, encode_sieve, locate_sieve, make_seal
from sessionloop.records.ledger import discovery
from sessionloop.repo.git.discover import Repo, list_other_worktrees
from sessionloop.repo.project.activity import TOLD
from sessionloop.repo.project.project import Project
from sessionloop.reports.board.file_facts import FileFacts

# In git's common folder, what says which lines of work there are.
_GIT_FILES = ("HEAD", "config", "packed-refs", "shallow", "info/exclude", "worktrees")
_GIT_TREES = ("refs/heads", "refs/remotes", "reftable")


class WatchedProject(Project):
    """Stamps each file and folder before it is looked at, so that a change during the reading shows too."""

    def __init__(self, repo: Repo) -> None:
        super().__init__(repo)
        self.began = time.time_ns()
        self.stamps: dict[str, str] = {}
        self.has_failed = False
        self.tolerate_faults()
        self.watch(user_dirs.user_config(), *(repo.common_dir / name for name in _GIT_FILES))
        self.watch(repo.git_dir / "HEAD", repo.git_dir / "info/sparse-checkout")
        for tree in (*(repo.common_dir / name for name in _GIT_TREES), *self.private.possible_places):
            self.watch(tree)
            for folder, inner, names in os.walk(tree):
                self.watch(*(os.path.join(folder, name) for name in (*inner, *names)))
        self.worktrees = list_other_worktrees(repo)
        for worktree in self.worktrees:
            self.watch(worktree.git_dir / "HEAD", worktree.git_dir / "index", worktree.root)
        # The index changes often, so it is watched only if it can say what the records are.
        if self._sparse or not self._has_named_ledger():
            self.watch(repo.git_dir / "index")

    def watch(self, *paths: Path | str) -> None:
        for path in map(str, paths):
            if path not in self.stamps:
                self.stamps[path] = stamp_path(path, self.began)

    def find(self, relative: str) -> str | None:
        """Each folder on the way is listed, in whatever letter case it has."""
        folder = PurePosixPath(relative).parent.as_posix()
        if found := "." if folder == "." else self.find(folder):
            self.watch(self.root / found)
        return super().find(relative)

    def exists(self, relative: str) -> bool:
        self.watch(self.locate(relative))
        return super().exists(relative)

    def is_folder(self, relative: str) -> bool:
        self.watch(self.root / relative)
        return super().is_folder(relative)

    def list_names(self, folder: str) -> list[str]:
        self.watch(self.root / folder)
        return super().list_names(folder)

    def read_bytes(self, relative: str, limit: int = files.RECORD_LIMIT) -> bytes | None:
        self.watch(self.locate(relative))
        return super().read_bytes(relative, limit)

    def read_plain_files(self, folder: str, names: Collection[str]) -> dict[str, bytes]:
        self.watch(*(self.root / folder / name for name in names))
        return super().read_plain_files(folder, names)

    @contextmanager
    def best_effort(self) -> Iterator[None]:
        """What could not be read now may be readable next time, with no file changed."""
        with super().best_effort():
            try:
                yield
            except Failure:
                self.has_failed = True
                raise

    def _has_named_ledger(self) -> bool:
        with self.best_effort():
            ledger = discovery.locate_ledger(self)
            return bool(self.config.ledger) or (ledger in discovery.SURE_PLACES and self.exists(ledger))
        return False


def save_sieve(project: WatchedProject, facts: FileFacts, settled: dict[str, str], old: Sieve | None) -> None:
    """`settled` has the keys of the paths that were just looked at, and `old` is a sieve that still holds."""
    if old:
        sieve = old._replace(settled=old.settled | settled)
    else:
        sieve = _build_sieve(project, facts, settled)
    quoted = "\n".join([*sieve.pieces, *sieve.notes])
    is_whole = all(project.stamps.values()) and not project.has_failed and facts.knows_all_work
    if is_whole and redact(quoted) == quoted:
        root = str(project.root)
        with suppress(OSError):
            files.replace(Path(locate_sieve(root)), encode_sieve(root, sieve), files.OWNER_ONLY)


def _build_sieve(project: WatchedProject, facts: FileFacts, settled: dict[str, str]) -> Sieve:
    by_path = _group(facts.list_suspects())
    pieces = _group(
        (SEPARATOR.join(globs.list_literals(pattern)), fact.key)
        for fact in facts.decisions
        for pattern in fact.decision.scope
        if not globs.is_exclusion(pattern)
    )
    notes = _group((fact.dead_end.text, fact.key) for fact in facts.dead_ends if not fact.dead_end.paths)
    modules = [module for name, module in sys.modules.items() if name.startswith("sessionloop.")]
    project.watch(*(module.__file__ for module in modules if module.__file__))
    watched, seal = SEPARATOR.join(project.stamps), make_seal(list(project.stamps.values()))
    worktrees = [str(worktree.root) for worktree in project.worktrees]
    told = str(project.local.folder / TOLD)
    return Sieve(project.began, watched, seal, told, worktrees, by_path, pieces, notes, settled)


def _group(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    keys: dict[str, list[str]] = {}
    for clue, key in pairs:
        keys.setdefault(clue, []).append(key)
    return {clue: " ".join(keys[clue]) for clue in keys}
