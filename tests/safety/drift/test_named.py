"""Notices about the numbers, branches and files that a handoff names."""

import pytest

from tests.end_to_end.layouts.helpers import WAYS_TO_MERGE, merge, start
from tests.support import fake_github_token

LAYOUTS = ["root", "team", "private"]
CODE = "".join(f"def step_{number}(): return {number}\n" for number in range(9))


def list_notices(repo, kind):
    return [notice["message"] for notice in repo.json("catchup")["notices"] if notice["kind"] == kind]


def list_reached(repo):
    return [message.partition(",")[0] for message in list_notices(repo, "named-work")]


def make_branch(repo, name, message="Work"):
    start(repo, name)
    repo.commit(message, {"feature.py": CODE})
    repo.git("switch", "-q", "main")


@pytest.mark.parametrize(
    "step, messages, reached",
    [
        ("Deploy after #12", ["Merge pull request #12 from team/topic"], ["#12"]),
        ("See #12, #13 and (#14).", ["Add it (#12)", "Mend it\n\nCloses: #14"], ["#12", "#14"]),
        ("Wait for !12 and #12", ["Merge branch 'x' into 'main'\n\nSee merge request team/app!12"], ["!12"]),
        ("Wait for PR #123456", ["Add it (#123456)"], ["#123456"]),
        ("Wait for #12", ["Add it (#123)", "Fixes #123", "Add it (#1)"], []),
        ("Wait for #123", ["Add it (#12)"], []),
        ("Paint it #123456, and set the colour to #333", ["Fix #123456", "Add it (#333)"], []),
        ("Wait for #12", ["Prepare for #12", "Like (#12) but smaller", "This does not fix #12", "Prefix #12"], []),
        ("Wait for other/repo#12", ["Add it (#12)"], []),
        ("Wait for #12", ["Fixes other/repo#12"], []),
        ("Wait for #12", ['Revert "Fix #12"', 'Revert "Add it (#12)"'], []),
        ("Wait for #12 and #13", ["Add it (#12)", 'Revert "Add it (#12)" (#13)'], ["#13"]),
        ("Wait for #12", ["Add it (#12)", "Undo it (#13)\n\nReverts team/app#12"], []),
        ("Wait for #12", ["Add it (#12)", 'Revert "Add it (#12)"', "Add it (#12)"], ["#12"]),
        ("Wait for #12", ["Add it (#12)", 'Revert "Add it (#12)"', 'Revert "Revert "Add it (#12)""'], ["#12"]),
        ("Rebase once fix-auth is in", ["Merge pull request #3 from team/fix-auth"], ["fix-auth"]),
        ("Review team/auth", ["Merge branch 'team/auth' into 'main'"], ["team/auth"]),
        ("Deploy when auth is merged", ["Merge remote-tracking branch 'origin/auth'"], ["auth"]),
        ("Rebase once fix-auth is in", ["Merge branch 'fix-auth-2'", "Prepare for fix-auth"], []),
        ("After that, write the docs and a follow-up", ["Merge branch 'docs'", "Merge branch 'follow-up'"], []),
        ("Wait for the branch main", ["Merge branch 'main' into topic"], []),
    ],
)
def test_only_evidence_says_that_something_has_reached_the_trunk(repo, step, messages, reached):
    repo.ok("wrap", "--next", step, "--commit")
    assert list_reached(repo) == []
    for message in messages:
        repo.commit(message)
    assert list_reached(repo) == reached


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_blocker_hears_of_the_remote_trunk_once_that_is_fetched(repo, teammate, layout):
    repo.ok("init", f"--{layout}", "--no-hooks")
    start(repo, "mine")
    repo.commit("Fixes #8")
    repo.ok("wrap", "--blocker", "Needs #7 and #8", "--commit")
    commit = teammate.commit("Add it (#7)")
    teammate.git("push", "-q")
    assert list_reached(repo) == []
    repo.git("fetch", "-q")
    message = f"#7, which a blocker names, has reached origin/main with {commit[:7]} Add it (#7)"
    assert repo.json("catchup")["notices"] == [
        {"kind": "named-work", "message": message, "paths": [], "commit": commit}
    ]


def test_a_secret_in_a_subject_is_not_printed(repo):
    repo.ok("wrap", "--next", "Wait for #7", "--commit")
    repo.commit(f"{fake_github_token()} (#7)")
    [message] = list_notices(repo, "named-work")
    assert fake_github_token() not in message


@pytest.mark.parametrize("way", WAYS_TO_MERGE)
def test_a_named_branch_is_judged_by_its_work(repo, way):
    make_branch(repo, "auth")
    repo.ok("wrap", "--blocker", "Waiting for auth to be merged", "--commit")
    assert list_reached(repo) == []
    merge(repo, "auth", way)
    assert list_reached(repo) == ["auth"]
    repo.git("revert", "--no-edit", *(["-m1"] if way == "merge" else []), "HEAD")
    assert list_reached(repo) == []


def test_reverting_a_merge_reopens_the_issue_that_its_commit_closed(repo):
    make_branch(repo, "auth", "Fixes #5")
    repo.ok("wrap", "--next", "Check #5", "--commit")
    merge(repo, "auth")
    assert list_reached(repo) == ["#5"]
    repo.git("revert", "--no-edit", "-m1", "HEAD")
    assert list_reached(repo) == []


@pytest.mark.parametrize(
    "step, is_named",
    [
        ("Update the docs", False),
        ("Merge docs and comments", False),
        ("Read docs/index.md", False),
        ("Merge docs.", True),
        ("Delete the docs branch", True),
        ("Look at `docs`", True),
        ("Publish once docs lands", True),
    ],
)
def test_an_ordinary_word_is_a_branch_only_where_the_note_treats_it_as_one(repo, step, is_named):
    make_branch(repo, "docs")
    repo.ok("wrap", "--next", step, "--commit")
    merge(repo, "docs")
    assert bool(list_reached(repo)) == is_named


def test_a_teammates_branch_counts_only_once_it_has_commits_that_were_merged(repo, teammate):
    repo.ok("wrap", "--next", "Review origin/fix-auth")
    teammate.git("push", "-q", "origin", "main:fix-auth")
    repo.git("fetch", "-q")
    assert list_reached(repo) == []
    make_branch(teammate, "fix-auth")
    merge(teammate, "fix-auth")
    teammate.git("push", "-q", "origin", "main", "fix-auth")
    repo.git("fetch", "-q")
    assert list_reached(repo) == ["fix-auth"]


@pytest.mark.parametrize("way", ["merge", "squash"])
def test_a_fresh_branch_and_the_current_one_have_not_reached_the_trunk(repo, way):
    make_branch(repo, "fix-auth")
    merge(repo, "fix-auth", way)
    repo.git("branch", "stacked-2", "fix-auth")
    repo.git("branch", "-qD", "fix-auth")
    repo.git("branch", "fix-auth")
    start(repo, "my-work")
    repo.commit("Mine", {"mine.py": "mine = 1\n"})
    repo.ok("wrap", "--next", "Merge fix-auth, stacked-2 and my-work into main", "--commit")
    merge(repo, "my-work")
    repo.git("switch", "-q", "my-work")
    assert list_reached(repo) == []


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "flag, source", [("-m", "the summary"), ("--next", "a next step"), ("--blocker", "a blocker")]
)
@pytest.mark.parametrize(
    "script, says",
    [
        ("rm my_util.py", "deleted in the worktree"),
        ("git rm -q my_util.py; git commit -qm Tidy", "deleted by"),
        ("mv my_util.py tools.py", "renamed to tools.py in the worktree"),
        (
            "echo '# more' >> my_util.py; git add .; git mv my_util.py tools.py",
            "renamed to tools.py in the worktree",
        ),
        ("git mv my_util.py tools.py; git commit -qm Tidy", "renamed to tools.py by"),
    ],
)
def test_a_named_file_that_goes_is_told_once(repo, layout, flag, source, script, says):
    repo.ok("init", f"--{layout}", "--no-hooks")
    start(repo, "mine")
    repo.commit("Add", {"my_util.py": CODE})
    repo.ok("wrap", flag, "Work in my_util.py.", "--commit")
    repo.run("sh", "-c", script)
    [message] = list_notices(repo, "named-file")
    assert message.startswith(f"my_util.py, which {source} names, was {says}")


@pytest.mark.parametrize(
    "before, after",
    [
        ("rm app.py", ":"),
        ("rm app.py", "git commit -qam Remove"),
        ("git rm -q app.py; git commit -qm Remove", "git commit -q --allow-empty -m More"),
        (":", "echo more >> app.py; git commit -qam More"),
        (":", "git rm -q --cached app.py"),
        ("mkdir old; cp app.py old; git add .; git commit -qm Copy", "git rm -q old/app.py"),
    ],
)
def test_the_summary_raises_no_false_alarm(repo, before, after):
    repo.run("sh", "-c", before)
    repo.ok("wrap", "-m", "Removed or changed app.py")
    repo.run("sh", "-c", after)
    assert list_notices(repo, "named-file") == []


def test_a_file_that_was_gone_here_first_is_no_news_on_the_trunk(repo):
    start(repo, "mine")
    repo.git("rm", "-q", "app.py")
    repo.commit("Replace", {"new.py": CODE})
    repo.ok("wrap", "-m", "Removed app.py", "--next", "Say that app.py is gone", "--commit")
    repo.git("switch", "-q", "main")
    repo.git("rm", "-q", "app.py")
    repo.commit("Remove")
    repo.git("switch", "-q", "mine")
    assert list_notices(repo, "named-file") == []


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_file_that_was_new_at_the_handoff_can_be_deleted_too(repo, tmp_path, is_committed):
    repo.write("new.py", CODE)
    repo.ok("wrap", "-m", "Wrote new.py", "--commit")
    assert list_notices(repo.clone(tmp_path / "other"), "named-file") == []
    for _ in range(is_committed):
        repo.commit("Add")
    (repo.path / "new.py").unlink()
    for _ in range(is_committed):
        repo.commit("Remove")
    [message] = list_notices(repo, "named-file")
    assert ("was deleted by" if is_committed else "was deleted in the worktree") in message
