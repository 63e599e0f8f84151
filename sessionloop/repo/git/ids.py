"""The ids of git's objects."""

import re

_SHA256_LENGTH = 64

FULL_ID = "[0-9a-f]{40}|[0-9a-f]{64}"


def is_full_id(revision: str) -> bool:
    return re.fullmatch(FULL_ID, revision) is not None


def parse_id(printed: str) -> str | None:
    """An id as git prints it. Where there is no object, git prints an id of zeros."""
    if printed.strip("0"):
        return printed
    return None


def hash_object(kind: str, size: int, content: bytes, id_length: int) -> str:
    """The id that git gives an object in a repo whose ids have `id_length` digits."""
    import hashlib

    algorithm = "sha1"
    if id_length == _SHA256_LENGTH:
        algorithm = "sha256"
    hasher = hashlib.new(algorithm, f"{kind} {size}\0".encode(), usedforsecurity=False)
    hasher.update(content)
    return hasher.hexdigest()
