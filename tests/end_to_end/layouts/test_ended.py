"""The steps and blockers that end with a merge are told to whoever collects, and to their author."""

import contextlib

import pytest

from sessionloop.repo.git import program
from tests.end_to_end.layouts.helpers import WAYS_TO_MERGE, merge, recording_no_author, start, work_on

NOTES = ("--next", "Rotate the export job", "--blocker", "No key yet")
TOLD = ['the merge of feat ended 1 step: "Rotate the export job"; and 1 blocker: "No key yet"']
ENDED = [{"branch": "feat", "next": ["Rotate the export job"], "blockers": ["No key yet"]}]


def list_told(repo):
    return [notice["message"] for notice in repo.json("catchup")["notices"] if notice["kind"] == "ended"]


@pytest.mark.parametrize("way", WAYS_TO_MERGE)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_the_author_is_told_until_the_next_wrap(either, way, is_deleted):
    work_on(either, "feat", "--next", "An earlier step")
    either.ok("wrap", "--commit", *NOTES)
    either.git("switch", "-q", "main")
    either.commit("Other work")
    assert list_told(either) == []
    merge(either, "feat", way)
    if is_deleted:
        either.git("branch", "-qD", "feat")
    assert list_told(either) == TOLD
    assert either.json("collect", "--dry-run")["ended"] == ENDED
    assert "  feat\n    next: Rotate the export job\n    blocker: No key yet" in either.ok("collect").stdout
    assert list_told(either) == TOLD
    either.commit("Collect")
    either.ok("checkpoint", "-m", "Only a checkpoint")
    either.commit("Checkpoint")
    start(either, "other")
    assert list_told(either) == TOLD
    either.ok("wrap", "-m", "Seen")
    assert list_told(either) == []
    assert either.json("collect")["ended"] == []


def test_a_wrap_that_could_not_know_of_the_merge_does_not_count(either, teammate):
    work_on(either, "feat", *NOTES)
    either.git("push", "-q", "origin", "feat", "main")
    teammate.git("pull", "-q")
    merge(teammate, "origin/feat", "squash")
    teammate.ok("collect", "--commit")
    teammate.git("push", "-q")
    work_on(either, "other", "--next", "Go on")
    assert list_told(either) == []
    either.git("fetch", "-q")
    assert list_told(either) == TOLD
    assert list_told(teammate) == []


def test_a_wrap_in_another_worktree_counts(either, tmp_path):
    work_on(either, "feat", *NOTES)
    merge(either, "feat")
    either.git("worktree", "add", "-q", str(tmp_path / "second"))
    second = type(either)(tmp_path / "second")
    assert list_told(second) == TOLD
    second.ok("wrap", "-m", "Seen")
    assert list_told(either) == []


@pytest.mark.parametrize("branch", ["main", "other"])
def test_the_authors_other_clone_knows_from_history_alone(team, tmp_path, branch):
    work_on(team, "feat", *NOTES)
    merge(team, "feat", "squash")
    team.git("branch", "-qD", "feat")
    team.ok("collect", "--commit")
    team.ok("checkpoint", "-m", "Only a checkpoint")
    team.commit("Checkpoint")
    clone = team.clone(tmp_path / "clone")
    assert list_told(clone) == TOLD
    if branch == "main":
        team.ok("wrap", "--commit", "-m", "Seen")
    else:
        work_on(team, branch, "-m", "Seen")
        merge(team, branch)
    clone.git("pull", "-q")
    assert list_told(clone) == []


@pytest.mark.parametrize(
    "is_recorded, author",
    [
        (True, "Second Writer <second@example.invalid>"),
        (False, None),
        (False, "Test Writer <1+writer@users.noreply.example.invalid>"),
    ],
)
def test_a_squash_keeps_its_author_in_a_clone_without_the_branch(team, tmp_path, is_recorded, author):
    with contextlib.nullcontext() if is_recorded else recording_no_author():
        work_on(team, "feat", *NOTES)
    team.git("switch", "-q", "main")
    team.git("merge", "-q", "--squash", "feat")
    how = ("--author", author, "-m", "Feat (#1)") if author else ("--no-edit",)
    team.git("-c", "user.name=Second Writer", "-c", "user.email=second@example.invalid", "commit", "-q", *how)
    team.git("branch", "-qD", "feat")
    clone = team.clone(tmp_path / "clone")
    assert list_told(clone) == TOLD
    clone.git("config", "user.name", "Second Writer")
    clone.git("config", "user.email", "second@example.invalid")
    assert list_told(clone) == []
    assert clone.json("collect")["ended"] == ENDED


def test_a_shallow_clone_does_not_take_its_first_commit_for_the_author(team, tmp_path):
    work_on(team, "feat", *NOTES)
    merge(team, "feat", "squash")
    assert list_told(team.clone(tmp_path / "clone", "--depth=1")) == []


def test_a_renamed_branch_ends_only_its_last_steps(either):
    work_on(either, "first", "--next", "An earlier step")
    either.git("branch", "-m", "feat")
    either.ok("wrap", "--commit", *NOTES)
    merge(either, "feat")
    assert list_told(either) == TOLD
    assert either.json("collect")["ended"] == ENDED


def test_steps_that_go_on_in_a_later_wrap_have_not_ended(either):
    work_on(either, "feat", *NOTES)
    merged = either.git("rev-parse", "HEAD")
    either.commit("More", {"more.py": "more = 1\n"})
    either.ok("wrap", "--commit", "-m", "More")
    merge(either, merged)
    assert list_told(either) == []


def test_collect_tells_of_both_branches_that_had_one_name(team):
    for step in ("First", "Second"):
        work_on(team, "fix", "--next", step, file=f"{step}.py")
        merge(team, "fix")
        team.git("branch", "-qd", "fix")
    assert [ended["next"] for ended in team.json("collect")["ended"]] == [["Second"], ["First"]]
    assert len(list_told(team)) == 1


def test_a_stacked_branch_that_brings_a_stop_back_ends_nothing_again(team):
    work_on(team, "feat", *NOTES)
    work_on(team, "upper", "-m", "Done", base="feat")
    merge(team, "feat", "squash")
    team.ok("wrap", "--commit", "-m", "Seen")
    merge(team, "upper", "squash")
    assert list_told(team) == [] and team.json("collect")["ended"] == []


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_private_branch_with_no_commits_was_not_merged(private, is_deleted):
    start(private, "feat")
    private.ok("checkpoint", *NOTES)
    private.git("switch", "-q", "main")
    private.commit("Other work")
    if is_deleted:
        private.git("branch", "-qd", "feat")
    assert list_told(private) == []


@pytest.mark.parametrize("layout, branch", [("root", "main"), ("team", "feat"), ("private", "feat")])
def test_a_step_that_the_handoff_still_shows_is_said_once(repo, layout, branch):
    repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit("Begin")
    work_on(repo, "feat", *NOTES)
    merge(repo, "feat")
    repo.git("switch", "-q", branch)
    assert repo.ok("catchup").stdout.count("Rotate the export job") == 1


def test_an_idle_catchup_searches_no_history(either, monkeypatch):
    work_on(either, "feat", *NOTES)
    merge(either, "feat")
    either.ok(
        "wrap", "--commit", "-m", "Changed app.py", "--next", "Re-run the end-to-end tests in tests/test_app.py"
    )
    commands = []
    start_git = program.start
    monkeypatch.setattr(
        program, "start", lambda *args, **more: commands.append(args[1]) or start_git(*args, **more)
    )
    either.ok("catchup")
    assert commands and not [words for words in commands if any("%b" in word for word in words) or "var" in words]


def test_only_the_newest_ten_merges_are_told_one_by_one(team):
    for number in range(12):
        work_on(team, f"feat{number}", "--next", f"Step {number}")
        team.git("switch", "-q", "main")
    for number in range(12):
        team.git("merge", "-q", "--no-ff", "--no-edit", f"feat{number}")
    *told, rest = list_told(team)
    assert len(told) == 10 and rest.startswith("earlier merges ended steps too")
    assert len(team.json("collect", "--dry-run")["ended"]) == 12
