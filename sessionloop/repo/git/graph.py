"""How many branches stand to each other, from one walk. Asking about each would walk the trunk again every time."""

from collections import Counter
from collections.abc import Iterable

from sessionloop.repo.git import program
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.git.history import Ancestry


class BranchGraph:
    """`Ancestry` for the given tips. A question about any other commit goes to `others`.

    Each tip has a bit, and a commit's reach is the bits of the tips that contain it.
    """

    def __init__(self, repo: Repo, tips: Iterable[str], others: Ancestry) -> None:
        self._others = others
        self._bits = {tip: 1 << number for number, tip in enumerate(set(tips))}
        self._commits_by_reach: Counter[int] = Counter()
        self._newest_by_reach: dict[int, str] = {}
        self._bases: dict[int, str | None] = {}
        reaches = dict(self._bits)
        for line in _list_commits(repo, list(self._bits)):
            commit, *parents = line.split()
            reach = reaches.pop(commit)
            self._commits_by_reach[reach] += 1
            self._newest_by_reach.setdefault(reach, commit)
            for parent in parents:
                reaches[parent] = reaches.get(parent, 0) | reach

    def find_merge_base(self, first: str, second: str) -> str | None:
        if first not in self._bits or second not in self._bits:
            return self._others.find_merge_base(first, second)
        both = self._bits[first] | self._bits[second]
        if both not in self._bases:
            shared = (commit for reach, commit in self._newest_by_reach.items() if reach & both == both)
            self._bases[both] = next(shared, None)
        return self._bases[both]

    def count_commits(self, tip: str, since: str) -> int:
        if tip not in self._bits or since not in self._bits:
            return self._others.count_commits(tip, since)
        has, lacks = self._bits[tip], self._bits[since]
        return sum(count for reach, count in self._commits_by_reach.items() if reach & has and not reach & lacks)


def _list_commits(repo: Repo, tips: list[str]) -> list[str]:
    """Each with its parents and before any of them, down to the newest that all the tips have."""
    revisions = list(tips)
    if shared := program.ask(repo, "merge-base", "--octopus", *tips):
        revisions.append(f"^{shared}^@")
    questions = "".join(f"{revision}\n" for revision in revisions).encode()
    return (
        program.run(repo, "rev-list", "--parents", "--date-order", "--stdin", stdin=questions).decode().splitlines()
    )
