"""Searching the patches of the commits in a push, as one `git log -p` prints them.

The search only picks out suspects: the files and commit messages that are worth reading in full.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sessionloop.base.core.chunks import SearchWindow, split_into_blocks
from sessionloop.base.core.files import MEGABYTE
from sessionloop.repo.git import diffs, program, raw
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.ids import parse_id

# Given a piece of a patch, this returns the offsets at which something looks suspect.
Search = Callable[[bytes], Iterable[int]]

# With `-c`, a merge shows what it adds itself.
_LOG = (*program.SMALL_MEMORY, "log", "--stdin", "-c", "--root", "--no-notes")
# A file that git calls binary (by content, by size, or by a `-diff` attribute) shows only its ids. There is no
# `--text` here, since that would load it whole. The format indents the message, so that no line of it can pass
# for a header.
_PATCH_FLAGS = ("-p", "-U0", "--irreversible-delete", "--no-renames", "--format=%x01%H%n%w(0,1,1)%B")
_COMMIT_START = b"\x01"
# The line that starts a section of the output: a commit with its message, or the patch of one file.
_SECTION_START = re.compile(rb"\n(\x01[0-9a-f]{40,64}|diff --(?:git|combined) [^\n]*)")
# They are often half of a patch, and bring nothing in. One that a chunk's end has cut stays.
_REMOVED_LINES = rb"\n-[^\n]*+(?:\n-[^\n]*+)*(?=\n)"
# Git's own ids look like tokens, and would make most of the search's work.
_IDS = rb"\n(?:\x01|index )[0-9a-f,.]+"
# A file's header ends at its first hunk, or at the next section.
_HEADER_END = rb"\n(?:@@|diff --|\x01)"
# The line of a header with the file's blob in each parent, and its new blob.
_BLOB_IDS = rb"\nindex ([0-9a-f,]+)\.\.([0-9a-f]+)"
_SUBMODULE_MODE = rb"(?m)^(?:index|mode|new).*[ .]160000$"
_LONGEST_HEADER = 16 * 1024
_MOST_ALLOCATED = 32 * MEGABYTE
_LARGE_BLOB = 4 * MEGABYTE


class OutgoingFile(NamedTuple):
    """A file as a commit has it. `before` are its blobs in the parents."""

    commit: str
    path: str
    blob: str
    before: tuple[str, ...]
    is_binary: bool


class OutgoingMessage(NamedTuple):
    commit: str


class PatchScan(NamedTuple):
    """The suspects, newest first, and every path that the commits add, change or delete."""

    suspects: list[OutgoingFile | OutgoingMessage]
    paths: list[str]


class _Revisions(NamedTuple):
    lines: list[str]
    is_push: bool

    @property
    def log(self) -> list[str]:
        return [*_LOG] if self.is_push else [*_LOG, "--no-walk=unsorted"]

    @property
    def stdin(self) -> bytes:
        return "".join(f"{line}\n" for line in self.lines).encode()


def scan_patches(repo: Repo, tips: Iterable[str], excluded: Iterable[str], search: Search) -> PatchScan:
    """Search the commits that one of `tips` has and none of `excluded` has."""
    return _scan(repo, _Revisions([*tips, *(f"^{commit}" for commit in set(excluded))], is_push=True), search)


def scan_commits(repo: Repo, commits: list[str], search: Search) -> PatchScan:
    """Search just these commits, and fetch nothing for it."""
    return _scan(repo, _Revisions(commits, is_push=False), search)


def read_message(repo: Repo, commit: str) -> bytes:
    return program.run(repo, "log", "-n1", "--format=%B", commit, "--")


def read_tag_messages(repo: Repo, tag: str) -> bytes:
    """An annotated tag's message, and those of any tags that it points to. Empty for any other object."""
    if program.run(repo, "cat-file", "-t", tag).strip() != b"tag":
        return b""
    header, _, message = program.run(repo, "cat-file", "tag", tag).partition(b"\n\n")
    if inner := re.match(rb"object (\w+)\ntype tag\n", header):
        return message + read_tag_messages(repo, inner[1].decode())
    return message


def measure_blobs(repo: Repo, blobs: Iterable[str]) -> dict[str, int]:
    questions = "".join(f"{blob}\n" for blob in blobs).encode()
    answers = program.run(repo, "cat-file", "--batch-check=%(objectname) %(objectsize)", stdin=questions)
    return {blob: int(size) for blob, size in re.findall(r"(\w+) (\d+)\n", answers.decode())}


def list_down_to(repo: Repo, tip: str, commits: Sequence[str]) -> list[list[str]]:
    """From `tip` down to where these commits meet, each commit followed by its parents. Children come first."""
    meeting = program.ask(repo, "merge-base", "--octopus", *dict.fromkeys([*commits[:100], *commits[-100:]]))
    below = [f"^{meeting}^@"] if meeting else []
    rows = program.run(repo, "rev-list", "--topo-order", "--parents", tip, *below, "--")
    return [row.split() for row in rows.decode().splitlines()]


def list_branches_with(repo: Repo, commit: str) -> list[str]:
    answer = program.ask(repo, "for-each-ref", "--contains", commit, "--format=%(refname:lstrip=2)", "refs/heads")
    return program.split_lines(answer)


def _scan(repo: Repo, revisions: _Revisions, search: Search) -> PatchScan:
    try:
        return _search_log(repo, revisions, search, skipped_paths=[])
    except program.AllocationRefused:
        # Git loads a file that a commit adds, however large it is.
        return _scan_around_large_files(repo, revisions, search)


def _scan_around_large_files(repo: Repo, revisions: _Revisions, search: Search) -> PatchScan:
    """Leave the large files out of the patches, and make them all suspects. Those are read as streams."""
    changes = _list_changes_to_large_files(repo, revisions)
    large_paths = {change.path for change in changes}
    scan = _search_log(repo, revisions, search, skipped_paths=sorted(large_paths))
    large_files = [
        OutgoingFile(change.label, change.path, change.after, change.before, is_binary=True)
        for change in changes
        if change.after
    ]
    return PatchScan([*scan.suspects, *large_files], sorted({*scan.paths, *large_paths}))


def _search_log(repo: Repo, revisions: _Revisions, search: Search, skipped_paths: Sequence[str]) -> PatchScan:
    args = [*revisions.log, *_PATCH_FLAGS, *program.DIFF_FLAGS]
    most_bytes = _MOST_ALLOCATED
    if skipped_paths:
        args += ["--full-history", "--", *(f":(exclude,literal){path}" for path in skipped_paths)]
        most_bytes = 0
    reader = _LogReader(search)
    child = program.start(repo, args, has_input=True, online=revisions.is_push, most_bytes=most_bytes)
    with program.stream(child, revisions.stdin) as chunks:
        without_removed = (re.sub(_REMOVED_LINES, b"", chunk) for chunk in chunks)
        for block in split_into_blocks(without_removed, ahead=_LONGEST_HEADER):
            reader.read_block(block)
    paths = {diffs.parse_header_path(line) for line in reader.file_lines}
    return PatchScan(reader.suspects, sorted(paths))


def _list_changes_to_large_files(repo: Repo, revisions: _Revisions) -> list[raw.RawChange]:
    """Every change to a path that is, or was, too large for a patch. Each is labelled with its commit."""
    output = program.run(repo, *revisions.log, *raw.FLAGS, "--format=%H", stdin=revisions.stdin)
    changes = [change for change in raw.parse_changes(output) if not change.is_submodule]
    sizes = measure_blobs(repo, {blob for change in changes for blob in change.blobs})
    large_blobs = {blob for blob, size in sizes.items() if size > _LARGE_BLOB}
    large_paths = {change.path for change in changes if large_blobs.intersection(change.blobs)}
    return [change for change in changes if change.path in large_paths]


class _LogReader:
    """Follows the log from section to section, and notes each section in which the search finds something.

    A section can go on for many blocks, so the reader remembers which one it is in.
    """

    def __init__(self, search: Search) -> None:
        self.suspects: list[OutgoingFile | OutgoingMessage] = []
        self.file_lines: set[bytes] = set()
        self._search = search
        self._commit = ""
        # The first line of the current file's patch; None while we are in the commit's message.
        self._file_start: re.Match[bytes] | None = None
        self._is_section_noted = False

    def read_block(self, block: SearchWindow) -> None:
        starts = [match for match in _SECTION_START.finditer(block.data) if block.owns(match.start())]
        offsets = [match.start() for match in starts]
        searched = re.sub(_IDS, lambda ids: b"\n".ljust(len(ids[0]), b"."), block.data)
        # Section 0 is the one that goes on from the block before.
        suspect_sections = {bisect_right(offsets, at) for at in self._search(searched) if block.owns(at)}
        if 0 in suspect_sections:
            self._note_section()
        for number, start in enumerate(starts, 1):
            self._enter_section(start)
            if number in suspect_sections:
                self._note_section()

    def _enter_section(self, start: re.Match[bytes]) -> None:
        line = start[1]
        self._is_section_noted = False
        if line.startswith(_COMMIT_START):
            self._commit = line.removeprefix(_COMMIT_START).decode()
            self._file_start = None
        else:
            self.file_lines.add(line)
            self._file_start = start

    def _note_section(self) -> None:
        if self._is_section_noted or not self._commit:
            return
        self._is_section_noted = True
        if self._file_start is None:
            self.suspects.append(OutgoingMessage(self._commit))
        elif file := _parse_file_header(self._commit, _cut_header(self._file_start)):
            self.suspects.append(file)


def _cut_header(start: re.Match[bytes]) -> bytes:
    following = start.string[start.start(1) : start.start() + _LONGEST_HEADER]
    return re.split(_HEADER_END, following, maxsplit=1)[0]


def _parse_file_header(commit: str, header: bytes) -> OutgoingFile | None:
    """None if there is nothing to read: the file was deleted, only its mode changed, or it is a submodule."""
    ids = re.search(_BLOB_IDS, header)
    if not ids or re.search(_SUBMODULE_MODE, header):
        return None
    blob = parse_id(ids[2].decode())
    if blob is None:
        return None
    before = tuple(filter(parse_id, ids[1].decode().split(",")))
    is_binary = b"\nBinary files " in header
    return OutgoingFile(commit, diffs.parse_header_path(header), blob, before, is_binary)
