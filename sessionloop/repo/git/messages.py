"""What commit messages say was merged, closed or reverted, in the words of git, GitHub and GitLab."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sessionloop.repo.git import program
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.history import Ancestry, contains

_MOST_COMMITS = 1000
_PULL_REQUEST = r"^Merge pull request (#\d+) from |\((#\d+)\)$"
_MERGE_REQUEST = r"(?m)^See merge request \S*(!\d+)$"
_CLOSING = (
    r"(?i)(?<!not )(?<!n't )(?<!partly )(?<!partially )\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(#\d+)\b"
)
_MERGED_BRANCH = r"Merge (?:pull request #\d+ from [^/ ]+/|branch '|remote-tracking branch '[^/ ]+/)([^\s']+)"
# A revert names a commit by its id, its pull request or its subject.
_REVERTED = r'(?m)^This reverts commit (\w+)|^Reverts \S*(#\d+)|^This reverts merge request (!\d+)|\ARevert "(.+)"'


class Message(NamedTuple):
    id: str
    parents: list[str]
    subject: str
    body: str

    @property
    def requests(self) -> set[str]:
        """The pull request that this commit merges or squashes, as `#12`. GitLab writes `!12`."""
        return _find_all(_PULL_REQUEST, self.subject) | _find_all(_MERGE_REQUEST, self.body)

    @property
    def reverts(self) -> set[str]:
        return _find_all(_REVERTED, f"{self.subject}\n{self.body}")

    @property
    def merged_branch(self) -> str | None:
        match = re.match(_MERGED_BRANCH, self.subject)
        return match[1] if match else None

    def settles(self, number: str) -> bool:
        """Whether it merges the pull request or closes the issue. A revert quotes the words of what it undoes."""
        whole = f"{self.subject}\n{self.body}"
        if number not in whole:
            return False
        return number in self.requests or (not self.reverts and number in re.findall(_CLOSING, whole))


class StandingCommits:
    """The newest commits of a tip, without those that a later one has reverted."""

    def __init__(self, repo: Repo, ancestry: Ancestry, tip: str) -> None:
        self._ancestry = ancestry
        self._standing: list[Message] = []
        self.reverted: list[Message] = []
        undone: set[str] = set()
        for message in _list_messages(repo, tip):
            if undone and not undone.isdisjoint({message.id, message.subject, *message.requests}):
                self.reverted.append(message)
            else:
                self._standing.append(message)
                undone |= message.reverts

    def find(self, is_wanted: Callable[[Message], bool]) -> Message | None:
        return next((one for one in self._standing if is_wanted(one) and not self.is_reverted(one.id)), None)

    def is_reverted(self, commit: str) -> bool:
        """Reverting a merge undoes all that it brought."""
        return any(commit == one.id or self._has_brought(one, commit) for one in self.reverted)

    def _has_brought(self, merge: Message, commit: str) -> bool:
        return (
            len(merge.parents) > 1
            and contains(self._ancestry, merge.id, commit)
            and not contains(self._ancestry, merge.parents[0], commit)
        )


def _list_messages(repo: Repo, tip: str) -> list[Message]:
    log = program.run(repo, "log", "-z", f"-n{_MOST_COMMITS}", "--format=%H%n%P%n%s%n%b", tip, "--")
    rows = (record.split("\n", 3) for record in program.split_fields(log))
    return [Message(id, parents.split(), subject, body) for id, parents, subject, body in rows]


def _find_all(pattern: str, content: str) -> set[str]:
    """What each match has captured, in whichever of the pattern's alternatives."""
    return {match[match.lastindex or 0] for match in re.finditer(pattern, content)}
