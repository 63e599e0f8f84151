"""What was parsed from a file, kept in the user's cache folder. Nothing that is wrong there changes an answer.

Values count only for the same content and the same source of ours. A command that reads every branch keeps its many
small results in one slot, a pool. A result is found by its content, so it is right in any pool, and for any thread.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sessionloop import __version__
from sessionloop.base.core import assets, files, user_dirs
from sessionloop.base.core.errors import Failure

T = TypeVar("T")
_LARGEST_SLOT = 4 * files.RECORD_LIMIT
# Three digits give 4,096 shared slots. A content takes the place of any other with the same digits.
_SHARED_DIGITS = 3
_OWN_DIGITS = 64


class CacheSlot:
    """The place for the values of one `content`. With a `source`, that file has a slot to itself.

    Either way the cache does not grow as files change.
    """

    def __init__(self, kind: str, content: bytes, source: Path | None = None) -> None:
        self._key = hashlib.sha256(os.fsencode(f"{kind}\0{source}\0{_describe_code()}\0"))
        self._key.update(content)
        name = self._key.hexdigest()[:_SHARED_DIGITS]
        if source:
            name = hashlib.sha256(os.fsencode(f"{kind}\0{source}")).hexdigest()
        self._source = json.dumps(str(source or "")).encode()
        self._path = user_dirs.cache_folder() / name

    def load(self) -> Any:
        """None if the values are missing, stale or damaged."""
        with suppress(Failure, OSError):
            header, _, payload = (files.read(self._path, _LARGEST_SLOT) or b"").partition(b"\n")
            if header == self._make_header(payload):
                return json.loads(payload)
        return None

    def save(self, values: object) -> None:
        """The write is neither atomic nor flushed, since the seal shows a torn one."""
        payload = json.dumps(values).encode()
        with suppress(OSError):
            files.make_closed_folder(self._path.parent)
            self._path.unlink(missing_ok=True)
            with open(self._path, "xb", opener=files.open_closed) as slot:
                slot.writelines([self._make_header(payload), b"\n", payload])

    def _make_header(self, payload: bytes) -> bytes:
        """The seal, and the source."""
        seal = self._key.copy()
        seal.update(payload)
        return seal.hexdigest().encode() + b" " + self._source


# For each open pool: what it held, and what has been used.
_pools: dict[int, tuple[dict[str, Any], dict[str, Any]]] = {}


@contextmanager
def pooling(job: str, source: Path) -> Iterator[None]:
    """In this block, `recall` knows what the same job used last time. What it does not use again is dropped."""
    slot = CacheSlot(f"pool of {job}", b"", source)
    old, used = _pools[id(slot)] = slot.load() or {}, {}
    try:
        yield
    finally:
        del _pools[id(slot)]
    if used.keys() != old.keys():
        slot.save(used.copy())


def recall(
    kind: str,
    content: bytes,
    work_out: Callable[[], T],
    pack: Callable[[T], Any],
    unpack: Callable[[Any], T],
    *,
    only_pooled: bool = False,
) -> T:
    """What `work_out` gives, which must follow from `content` alone. Outside a pool it gets a slot of its own.

    `pack` makes JSON values of it, or None of one that must not be kept, such as one with a secret.
    """
    pools = list(_pools.values())
    if only_pooled and not pools:
        return work_out()
    old, used = pools[-1] if pools else ({}, {})
    key = f"{kind} {hashlib.blake2b(content, digest_size=16).hexdigest()}"
    packed = used.get(key, old.get(key))
    if packed is None and not only_pooled:
        packed = CacheSlot(key, b"").load()
    if packed is not None:
        used[key] = packed
        return unpack(packed)
    result = work_out()
    if (packed := pack(result)) is not None:
        used[key] = packed
        if not pools:
            CacheSlot(key, b"").save(packed)
    return result


def forget_missing_sources() -> None:
    """Remove the slots whose source is gone, as those of a removed worktree are."""
    folder = user_dirs.cache_folder()
    for name in files.list_names(folder):
        if len(name) == _OWN_DIGITS and not os.path.exists(_read_source(folder / name)):
            with suppress(OSError):
                os.unlink(folder / name)


def _read_source(path: Path) -> str:
    """Empty if the slot names none."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with open(path, "rb") as slot:
                return str(json.loads(slot.readline(files.MEGABYTE).partition(b" ")[2]))
    return ""


@cache
def _describe_code() -> str:
    """An install from git keeps its version from one commit to the next, but it writes every file anew."""
    paths = [__file__]
    if not assets.is_installed():
        walk = os.walk(assets.PACKAGE)
        paths = [os.path.join(folder, name) for folder, _, names in walk for name in names if name.endswith(".py")]
    facts = ((path, os.stat(path)) for path in sorted(paths))
    stamps = "\n".join(f"{path} {stat.st_mtime_ns} {stat.st_ctime_ns}" for path, stat in facts)
    return hashlib.sha256(os.fsencode(f"{__version__} {sys.version}\n{stamps}")).hexdigest()
