"""A cheap look at an edit, which spares nearly every one the ledger, the journal and git. In doubt it says yes.

A run of the whole hook leaves a *sieve* in the cache: which paths each fact could bear on, and which files that
was read from. It counts only while those are as they were.
This runs after every edit, so it does without `pathlib`, `hashlib` and `Project`, which would double its time.
"""

import json
import os
import re
import zlib
from contextlib import suppress
from typing import NamedTuple

from sessionloop.base.core.stamps import has_changed_since, locate_cache, stamp_path
from sessionloop.base.hosts.shared.records import Record, as_list, as_record, as_text, parse_record

# It parts paths, and the pieces of one.
SEPARATOR = "\0"
_PATH_KEYS = ("file_path", "notebook_path", "path")


class Sieve(NamedTuple):
    """Each value of a dict is some facts' keys, with spaces between them.

    A path's facts are those in `settled`, if the whole hook has looked at it. Otherwise they can only be those in
    `by_path`, those whose `pieces` it has all of, and those whose `notes` have its name. `time` is when the reading
    began, `told` is the folder of what each conversation was told, and `worktrees` are the other ones.
    """

    time: int
    watched: str
    seal: str
    told: str
    worktrees: list[str]
    by_path: dict[str, str]
    pieces: dict[str, str]
    notes: dict[str, str]
    settled: dict[str, str]

    def list_keys(self, path: str) -> list[str]:
        if path in self.settled:
            return self.settled[path].split()
        name = path.rpartition("/")[2]
        has = path.__contains__
        found = [keys for pieces, keys in self.pieces.items() if all(map(has, pieces.split(SEPARATOR)))]
        found += [keys for note, keys in self.notes.items() if name in note]
        return " ".join([self.by_path.get(path, ""), *found]).split()

    def holds_for(self, paths: list[str]) -> bool:
        if make_seal([stamp_path(path, self.time) for path in self.watched.split(SEPARATOR)]) != self.seal:
            return False
        return not any(_may_have_changed(root, path, self.time) for root in self.worktrees for path in paths)


def may_have_news(payload: Record) -> bool:
    edited = list_edited_files(payload)
    if not edited:
        # Only the host's own file can read its other forms.
        return bool(payload.get("tool_input")) and not _has_failed(payload)
    if "GIT_WORK_TREE" in os.environ:
        return True
    for root, paths in _group_by_root(edited).items():
        sieve = load_sieve(root, paths)
        if sieve is None:
            return True
        if keys := {key for path in paths for key in sieve.list_keys(path)}:
            # The whole hook would not trust a committed file, and could not write it either. So it too is silent.
            told = parse_record(_read(os.path.join(sieve.told, name_told_file(payload))))
            if not keys.issubset(as_list(told.get("facts"))):
                return True
    return False


def list_edited_files(payload: Record) -> list[str]:
    """Absolute paths. Links are followed in the folders only, since a link is governed under its own name."""
    if _has_failed(payload):
        return []
    arguments = as_record(payload.get("tool_input"))
    typed = [as_text(arguments.get(key)) for key in _PATH_KEYS]
    typed += map(as_text, as_list(arguments.get("files")))
    if patch := as_text(arguments.get("command")):
        from sessionloop.base.hosts.shared.events import PATCHED_PATH

        typed += [path.strip() for path in re.findall(PATCHED_PATH, patch)]
    paths = [os.path.normpath(os.path.join(as_text(payload.get("cwd")), path)) for path in typed if path]
    return [os.path.join(os.path.realpath(folder), name) for folder, name in map(os.path.split, paths)]


def _has_failed(payload: Record) -> bool:
    """Gemini CLI also reports an edit that failed, and then drops the answer."""
    return bool(as_record(payload.get("tool_response")).get("error"))


def name_told_file(payload: Record) -> str:
    """The file of the facts that a conversation was told. A subagent has a context of its own."""
    return f"{make_seal([as_text(payload.get(key)) for key in ('session_id', 'agent_id')])}.json"


def locate_sieve(root: str) -> str:
    """There are 4,096 places, so the cache does not grow with each worktree that comes and goes."""
    return os.path.join(locate_cache(), f"sieve-{make_seal([root])[:3]}")


def encode_sieve(root: str, sieve: Sieve) -> bytes:
    content = json.dumps(sieve)
    return f"{_seal_content(root, content)}\n{content}".encode()


def load_sieve(root: str, paths: list[str]) -> Sieve | None:
    """None unless there is one that is whole, and still holds for these paths."""
    seal, _, content = _read(locate_sieve(root)).decode(errors="replace").partition("\n")
    if seal == _seal_content(root, content) and (sieve := Sieve(*json.loads(content))).holds_for(paths):
        return sieve
    return None


def make_seal(parts: list[str]) -> str:
    return f"{zlib.crc32(SEPARATOR.join(parts).encode(errors='backslashreplace')):08x}"


def _seal_content(root: str, content: str) -> str:
    """It also covers what no watched file shows: the sieve's form, the install, and whose config counts."""
    config = [os.path.expanduser("~"), os.environ.get("XDG_CONFIG_HOME", "")]
    return make_seal([*Sieve._fields, __file__, *config, root, content])


def _read(path: str) -> bytes:
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read()
    return b""


def _group_by_root(edited: list[str]) -> dict[str, list[str]]:
    """By the nearest folder with a `.git`. If that is no repo's root it has no sieve, so the whole hook looks."""
    groups: dict[str, list[str]] = {}
    for file in edited:
        folder = file
        while folder != (folder := os.path.dirname(folder)):
            if os.path.lexists(os.path.join(folder, ".git")):
                groups.setdefault(folder, []).append(file[len(folder) :].replace(os.sep, "/").lstrip("/"))
                break
    return groups


def _may_have_changed(root: str, path: str, moment: int) -> bool:
    """In another worktree: the file, or a folder or a .gitignore above it. A removal shows in the folder."""
    places = [path]
    while path:
        path = path.rpartition("/")[0]
        places += [path, f"{path}/.gitignore"]
    for place in places:
        try:
            if has_changed_since(os.lstat(f"{root}/{place}"), moment):
                return True
        except OSError:
            continue
    return False
