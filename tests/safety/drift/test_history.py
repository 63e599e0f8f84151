import pytest

from tests.support import HANDOFF

LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def topic(repo):
    """Two commits of work on a branch, wrapped and committed, while main has moved on in the same file."""
    repo.commit("Lines", {"lib.py": LINES})
    repo.git("switch", "-qc", "topic")
    repo.commit("One", {"lib.py": LINES + "first addition\n"})
    repo.commit("Two", {"lib.py": LINES + "first addition\nsecond addition\n", "new.py": "new\n"})
    repo.ok("wrap", "--commit")
    repo.git("switch", "-q", "main")
    repo.commit("Main moves", {"lib.py": "top\n" + LINES})
    repo.git("switch", "-q", "topic")
    return repo


def test_committing_the_handoff_is_no_drift(topic):
    assert topic.sessionloop("drift", "--strict").exit_code == 0


def test_new_commits_are_expected_unless_strict(topic):
    topic.commit("More", {"more.py": "x\n"})
    assert topic.verdicts()["history"] == "expected"
    assert [topic.sessionloop("drift", *flag).exit_code for flag in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    "steps",
    [
        ["rebase -q main"],
        ["switch -q main", "merge -q --no-edit topic"],
        ["switch -q main", "merge -q --squash topic", "commit -qm Squash", "branch -qD topic"],
        ["switch -q --detach"],
    ],
)
def test_work_that_is_kept_passes_here_and_in_a_fresh_clone(topic, steps, tmp_path):
    for step in steps:
        topic.git(*step.split())
    assert topic.sessionloop("drift").exit_code == 0
    assert topic.clone(tmp_path / "fresh", "--single-branch").sessionloop("drift").exit_code == 0


def test_a_dropped_commit_is_concerning_here_and_in_a_fresh_clone(topic, tmp_path):
    topic.git("rebase", "-q", "--onto", "HEAD~2", "HEAD~1")
    assert topic.verdicts()["history"] == "concerning"
    assert topic.clone(tmp_path / "fresh").verdicts()["history"] == "concerning"


def test_a_branch_that_lacks_the_work_is_concerning(topic):
    topic.git("switch", "-q", "main")
    topic.git("checkout", "topic", "--", HANDOFF)
    assert topic.verdicts()["branch"] == "concerning"
    topic.ok("checkpoint", "-m", "Looking around")
    assert topic.verdicts()["history"] == "concerning"
    topic.ok("drift", "--accept", "history")
    assert topic.sessionloop("drift").exit_code == 0


def test_a_shallow_clone_is_inconclusive(topic, tmp_path):
    topic.commit("After the wrap", {"later.py": "x\n"})
    result = topic.clone(tmp_path / "shallow", "--depth=1").sessionloop("drift")
    assert result.exit_code == 3 and "git fetch --unshallow" in result.stdout


def test_only_fetch_uses_the_network(repo, teammate):
    repo.ok("wrap")
    teammate.commit("Theirs", {"b.py": "b\n"})
    teammate.git("push", "-q")
    assert "Last fetch: " in repo.ok("drift").stdout
    assert repo.verdicts("--fetch")["upstream"] == "concerning"


def test_rebasing_a_pushed_branch_is_not_being_behind(topic, remote):
    topic.git("push", "-qu", "origin", "topic")
    topic.git("rebase", "-q", "main")
    assert topic.verdicts()["upstream"] == "expected"


def test_a_rebase_over_a_rename_keeps_the_work(topic):
    for step in ("switch -q main", "mv lib.py moved.py", "commit -qm Move", "switch -q topic", "rebase -q main"):
        topic.git(*step.split())
    assert topic.verdicts()["history"] == "expected"


def commit_as_teammate(repo):
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Theirs", "--author", "Mate <mate@example.com>")


@pytest.mark.parametrize("own, pulled", [(25, 1), (2, 25)])
def test_each_own_commit_since_the_previous_wrap_on_the_trunk_counts(repo, tmp_path, own, pulled):
    repo.commit("Earlier", {"earlier.py": "earlier_result = 1\n"})
    repo.ok("wrap", "--commit")
    for number in range(own):
        repo.commit("Mine", {f"mine{number}.py": f"my_result_{number} = 1\n"})
    for number in range(pulled):
        repo.write(f"theirs{number}.py", f"their_result_{number} = 1\n")
        commit_as_teammate(repo)
    repo.ok("wrap", "--commit")
    repo.ok("checkpoint", "-m", "Later")
    repo.commit("Notes")
    verdicts = {}
    for name in ("earlier.py", "theirs0.py", "mine0.py"):
        repo.git("rm", "-q", name)
        commit_as_teammate(repo)
        # A commit that was made in this clone would count as undoing it on purpose.
        verdicts[name] = (clone := repo.clone(tmp_path / name)).verdicts()["history"]
    assert verdicts == {"earlier.py": "expected", "theirs0.py": "expected", "mine0.py": "concerning"}
    clone.ok("wrap")
    assert clone.verdicts()["history"] == "concerning"
    clone.ok("drift", "--accept", "history")
    assert clone.verdicts()["history"] == "matched"
