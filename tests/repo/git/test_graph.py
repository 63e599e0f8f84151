import itertools
import random

import pytest

from sessionloop.repo.git import discover
from sessionloop.repo.git.graph import BranchGraph
from sessionloop.repo.git.history import open_without_git
from tests.repo.git.histories import grow_history


@pytest.mark.parametrize("seed", range(4))
def test_it_answers_as_git_does_on_a_random_history(repo, monkeypatch, seed):
    """Odd seeds have unrelated roots, and every clock is wrong."""
    dice = random.Random(seed)
    commits = grow_history(
        repo,
        monkeypatch,
        40,
        lambda number: 10**9 + dice.randrange(10**6),
        lambda earlier: dice.choices(earlier[-6:], k=dice.choice([1, 1, 1, 2, 1 - seed % 2])),
    )
    tips = dice.sample(commits[15:], 7)
    reached = {tip: set(repo.git("rev-list", tip).split()) for tip in tips}
    found = discover.find(repo.path)
    graph = BranchGraph(found, tips, open_without_git(found))
    for first, second in itertools.product(tips, repeat=2):
        bases = repo.run("git", "merge-base", "--all", first, second).stdout.split()
        assert graph.find_merge_base(first, second) in (bases or [None])
        assert graph.count_commits(first, second) == len(reached[first] - reached[second])
