"""Git's objects, read through one `git cat-file --batch` for each repo, which answers until the command ends.

That git looks up a ref anew for each question, and finds the objects that arrive while it runs.
"""

import os
import re
import stat
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.repo.git import program
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.ids import is_full_id

if TYPE_CHECKING:
    from sessionloop.repo.git.libgit2 import LibraryHistory

# A command can visit any number of worktrees and repos.
MOST_READERS = 4
_MOST_ANSWERS = 16


class GitObject(NamedTuple):
    id: str
    kind: str
    content: bytes


class TreeEntry(NamedTuple):
    mode: int
    id: str = ""

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    @property
    def is_blob(self) -> bool:
        return self.is_file or self.is_link

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)


class _Reader:
    """Git starts at the first question, and again after one that made it quit."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._child: program.Child | None = None
        self._library: LibraryHistory | None = None

    def read(self, name: str) -> GitObject | None:
        is_id = is_full_id(name)
        if is_id and self._library and not self._library.has_object(name):
            return None
        try:
            return self._ask(name)
        except (EOFError, OSError):
            self.close()
        except BaseException:
            # The rest of this answer would pass for the next one.
            self.close()
            raise
        # This raises if git refuses the whole repo.
        program.ask(self._repo, "rev-parse", "--git-dir")
        if is_id:
            # At each object that a partial clone has yet to fetch, git 2.39 searches all the history and quits.
            from sessionloop.repo.git.libgit2 import open_library

            self._library = open_library(self._repo)
        return None

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()

    def _ask(self, name: str) -> GitObject | None:
        if self._child is None or self._child.poll() is not None:
            self.close()
            args = [*program.SMALL_MEMORY, "cat-file", "--batch"]
            self._child = program.start(self._repo, args, has_input=True, keeps_errors=False)
        questions, answers = self._child.stdin, self._child.stdout
        assert questions and answers
        questions.write(os.fsencode(name) + b"\n")
        questions.flush()
        # An answer is "ID KIND SIZE", the content and a line break; or else words such as "NAME missing".
        header = answers.readline().split()
        if not header:
            raise EOFError
        if not header[-1].isdigit():
            return None
        content = answers.read(int(header[-1]))
        if not answers.read(1):
            raise EOFError
        return GitObject(header[0].decode(), header[1].decode(), content)


# The one that was used last comes last.
_readers: dict[Repo, _Reader] = {}
_lock = threading.Lock()


def read_object(repo: Repo, name: str) -> GitObject | None:
    """The object that an id or a revision names, if this clone has it. Any thread may ask."""
    if any(character in name for character in "\n\r\0"):
        return None
    with _lock:
        reader = _readers.pop(repo, _Reader(repo))
        _readers[repo] = reader
        if len(_readers) > MOST_READERS:
            _readers.pop(next(iter(_readers))).close()
        return reader.read(name)


def read_time_and_parents(repo: Repo, commit: str) -> tuple[int, list[str]]:
    """What the commit itself says, which a shallow clone may hide. 0 and none if this clone lacks it."""
    found = read_object(repo, commit)
    header = found.content.partition(b"\n\n")[0].decode(errors="replace") if found else ""
    time = re.search(r"(?m)^committer .*> (\d+) ", header)
    return int(time[1]) if time else 0, re.findall(r"(?m)^parent (\w+)$", header)


def run_once(repo: Repo, revisions: Sequence[str], *args: str) -> bytes:
    """`program.run`, for a question about these revisions alone. What git says of ids is kept for a while."""
    if all(map(is_full_id, revisions)):
        return _run_kept(repo, *args)
    return program.run(repo, *args)


@lru_cache(_MOST_ANSWERS)
def _run_kept(repo: Repo, *args: str) -> bytes:
    return program.run(repo, *args)


def close_readers() -> None:
    """End the waiting gits, unless another thread is asking one, and forget what was said. A fetch calls for it."""
    _run_kept.cache_clear()
    if _lock.acquire(blocking=False):
        try:
            while _readers:
                _readers.popitem()[1].close()
        finally:
            _lock.release()


def parse_tree(id: str, content: bytes) -> dict[str, TreeEntry]:
    """A tree's entries by name."""
    rows = re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(id) // 2), content)
    return {os.fsdecode(name): TreeEntry(int(mode, 8), raw_id.hex()) for mode, name, raw_id in rows}


def fetch_objects(repo: Repo, ids: Sequence[str]) -> None:
    """Have a partial clone fetch those that it lacks. Raises if it cannot."""
    # `cat-file` would make a trip for each object, and this makes one. The pack that it prints is of no use.
    child = program.start(repo, ["pack-objects", "--stdout", "--quiet", "--window=0"], has_input=True, online=True)
    program.finish(child, "".join(f"{id}\n" for id in ids).encode())
