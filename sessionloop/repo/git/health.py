"""Whether git can do our work in a repo."""

import re
from collections.abc import Sequence

from sessionloop.base.core.errors import Failure
from sessionloop.repo.git import objects, program
from sessionloop.repo.git.discover import Repo

# The first with `diff --no-relative`.
OLDEST_VERSION = (2, 28)


def require_usable_git(repo: Repo) -> str:
    """Returns git's version. Raises if it is too old, or refuses this repo."""
    answer = program.run(repo, "--version").decode(errors="replace").strip()
    version = re.search(r"(\d+)\.(\d+)\S*", answer)
    if version is None:
        raise Failure(f"`git --version` says {answer!r}", "check which git is on PATH")
    if (int(version[1]), int(version[2])) < OLDEST_VERSION:
        oldest = ".".join(map(str, OLDEST_VERSION))
        raise Failure(f"git {version[0]} is too old", f"install git {oldest} or newer")
    program.run(repo, "rev-parse", "--git-dir")
    return version[0]


def list_missing_objects(repo: Repo, ids: Sequence[str]) -> list[str]:
    return [id for id in ids if objects.read_object(repo, id) is None]
