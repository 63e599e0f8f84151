"""The file versions that a set of commits brings in, sifted as git prints their patches."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sessionloop.git import blobs, diffs, program
from sessionloop.git.discover import Repo

# A combined diff shows what a merge itself adds. Files that git calls binary (by content, by size, or by a
# `-diff` attribute) show only their ids, and are read as blobs: `--text` would load them whole.
_LOG = "log --stdin -p -U0 -c --root --find-renames -l1000 --no-notes --format=%x01%H"
_HEADER = re.compile(rb"\n(?:\x01[0-9a-f]{40,64}|diff --(?:git|combined) [^\n]*)")
_LONGEST_HEADER = 1 << 14


class Version(NamedTuple):
    commit: str
    path: str
    blob: str
    before: tuple[str, ...]


class Sifter:
    """Starts git at once; `suspects` then reads what it prints."""

    def __init__(self, repo: Repo, revisions: Sequence[str]) -> None:
        words = [*blobs.SMALL_MEMORY, *_LOG.split(), *program.DIFF_FLAGS]
        self._child = program.start(repo, words, feeds=True, online=True)
        self._revisions = "".join(f"{revision}\n" for revision in revisions).encode()
        self.headers: set[bytes] = set()

    def suspects(self, places: Callable[[bytes], Iterable[int]]) -> Iterator[Version]:
        """The versions whose patch has a place that `places` points at, newest first."""
        commit, header, is_told = "", b"", False
        with program.streamed(self._child, self._revisions) as blocks:
            for block, end in _overlapping(blocks):
                marks = [found for found in _HEADER.finditer(block) if found.start() < end]
                starts = [found.start() for found in marks]
                hit = {bisect_right(starts, at) for at in places(block) if at < end}
                if 0 in hit and not is_told:
                    is_told = True
                    yield from _version(commit, header)
                for number, found in enumerate(marks, 1):
                    if found[0][1] == 1:
                        commit, header = found[0][2:].decode(), b""
                        continue
                    self.headers.add(found[0][1:])
                    is_told = number in hit
                    if is_told or number == len(marks):
                        header = re.split(
                            rb"\n(?:@@|diff --|\x01)", block[found.start() + 1 :][:_LONGEST_HEADER], maxsplit=1
                        )[0]
                    if is_told:
                        yield from _version(commit, header)

    def paths(self) -> list[str]:
        """Every path that the commits touched. Known once `suspects` has run out."""
        return sorted({diffs.header_path(header) for header in self.headers})


def _overlapping(blocks: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
    """Blocks, each with the offset from which the next one repeats it, so that nothing is cut in two."""
    pending = b"\n"
    for block in blocks:
        if len(pending) > 2 * _LONGEST_HEADER:
            yield pending, len(pending) - _LONGEST_HEADER
            pending = pending[-_LONGEST_HEADER:]
        pending += block
    yield pending, len(pending)


def _version(commit: str, header: bytes) -> Iterator[Version]:
    ids = re.search(rb"\nindex ([0-9a-f,]+)\.\.([0-9a-f]+)", header)
    if ids and ids[2].strip(b"0") and not re.search(rb"(?m)^(?:index|mode|new).*[ .]160000$", header):
        before = tuple(id for id in ids[1].decode().split(",") if id.strip("0"))
        yield Version(commit, diffs.header_path(header), ids[2].decode(), before)


def known(repo: Repo, ids: Sequence[str]) -> dict[str, str]:
    """The commit behind each id that this clone has. A tag gives its commit."""
    asked = "".join(f"{id}^{{commit}}\n" for id in ids).encode()
    answers = program.run(repo, "cat-file", "--batch-check=%(objectname)", stdin=asked).decode().split("\n")
    return {id: answer for id, answer in zip(ids, answers, strict=False) if " " not in answer}


def remote_tips(repo: Repo, remote: str) -> list[str]:
    """What a remote is known to have. `remote` is its name, or a URL that may belong to a named one."""
    urls = (
        row.split(" ", 1)
        for row in (program.ask(repo, "config", "--get-regexp", r"^remote\..*url$") or "").split("\n")
        if " " in row
    )
    names = {remote, *(key[len("remote.") :].rpartition(".")[0] for key, url in urls if url == remote)}
    listed = program.ask(
        repo, "for-each-ref", "--format=%(objectname)", *(f"refs/remotes/{name}/" for name in names)
    )
    return (listed or "").split()


def boundary(repo: Repo, tip: str, had: Sequence[str]) -> str | None:
    """The newest commit under `tip` that the remote has."""
    return program.ask(repo, "merge-base", tip, *list(dict.fromkeys(had))[:500]) if had else None
