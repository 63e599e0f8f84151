"""Many small results in one slot of the cache, for a command that reads every branch.

A result is found by the content that it was worked out from, so it is right in any pool, and for any thread.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sessionloop.base.core.cache import CacheSlot

T = TypeVar("T")
# The code that works the results out.
_PARSERS = (
    *("base/core", "base/formats", "base/legacy", "base/secrets", "repo/checks", "repo/git"),
    *("records/handoff", "records/notes", "records/pending"),
)


class _Pool(NamedTuple):
    old: dict[str, Any]
    used: dict[str, Any]


_open: dict[int, _Pool] = {}


@contextmanager
def pooling(job: str, source: Path) -> Iterator[None]:
    """In this block, `recall` knows what the same job used last time. What it does not use again is dropped."""
    slot = CacheSlot(f"pool of {job}", b"", _PARSERS, source)
    pool = _open[id(slot)] = _Pool(slot.load() or {}, {})
    try:
        yield
    finally:
        del _open[id(slot)]
    if pool.used.keys() != pool.old.keys():
        slot.save(pool.used.copy())


def recall(
    kind: str, content: bytes, work_out: Callable[[], T], pack: Callable[[T], Any], unpack: Callable[[Any], T]
) -> T:
    """What `work_out` gives, which must follow from `content` alone. Outside `pooling`, nothing is kept.

    `pack` makes JSON values of it, or None of one that must not be kept, such as one with a secret.
    """
    if not (pools := list(_open.values())):
        return work_out()
    old, used = pools[-1]
    key = f"{kind} {hashlib.blake2b(content, digest_size=16).hexdigest()}"
    if (packed := used.get(key, old.get(key))) is not None:
        used[key] = packed
        return unpack(packed)
    result = work_out()
    if (packed := pack(result)) is not None:
        used[key] = packed
    return result
