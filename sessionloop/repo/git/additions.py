"""Who wrote the files that some commits add or change."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sessionloop.repo.git import program, raw
from sessionloop.repo.git.discover import Repo

_MOST_COMMITS = 1000


class Written(NamedTuple):
    """One file as one commit wrote it. `address` is the author's, in lower case."""

    path: str
    commit: str
    is_new: bool
    time: int
    name: str
    address: str


def list_written(repo: Repo, tips: Sequence[str], known: Collection[str], paths: Sequence[str]) -> list[Written]:
    """Newest first, from the commits that `tips` have and `known` lack.

    The first commit of a shallow clone seems to add every file, and is left out.
    """
    log = ["log", *raw.FLAGS, "--full-history", "--no-merges", "--min-parents=1", f"-n{_MOST_COMMITS}"]
    log += ["--diff-filter=AM", "--format=%H%n%at%n%an%n%ae%n%b", *tips, "--not", *known]
    return list(_parse_written(program.run(repo, *log, *program.limit_to_paths(paths))))


def _parse_written(output: bytes) -> Iterator[Written]:
    for change in raw.parse_changes(output):
        commit, time, name, address, body = f"{change.label}\n\n\n".split("\n", 4)
        # Whoever runs `git merge --squash` is the author of the result. Git's message for it lists the real ones.
        if squashed := re.match(r"commit \w+\nAuthor: (.*) <(.*)>", body):
            name, address = squashed.groups()
        yield Written(change.path, commit, not change.before, int(time), name, address.lower())
