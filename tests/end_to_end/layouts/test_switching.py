import itertools

import pytest

from tests.end_to_end.layouts.helpers import list_pending, merge, read_answers, start, work_on
from tests.support import HANDOFF, JOURNAL, LEDGER

CONFIG = ".sessionloop/config.yaml"


@pytest.mark.parametrize("branch", ["main", "feat"])
@pytest.mark.parametrize("layouts", list(itertools.permutations(["root", "team", "private"])), ids="-".join)
def test_no_order_of_switches_loses_anything(repo, at, layouts, branch):
    repo.git("switch", "-qC", branch)
    repo.ok("init", f"--{layouts[0]}")
    at("2026-03-01T09:00:00Z")
    repo.ok("wrap", "--task", "Parked", "--next", "Later")
    for day, layout in enumerate([*layouts[1:], layouts[0]], 2):
        at(f"2026-03-0{day}T09:00:00Z")
        repo.ok("decide", f"Choice {day}")
        repo.ok("wrap", "--task", "Main", "-m", f"Day {day}", "--then", f"Step {day}", "--open", f"Thread {day}")
        repo.commit("Records")
        handoff, decisions = read_answers(repo)
        assert repo.json("init", f"--{layout}")["layout"] == layout
        assert read_answers(repo)[0] == handoff and sorted(read_answers(repo)[1]) == sorted(decisions)
        assert repo.json("init", f"--{layout}")["written"] == []
        assert [plan["task"] for plan in repo.json("resume")["plans"]] == ["Parked"]
    assert repo.json("wrap")["next"] == ["Step 2", "Step 3", "Step 4"]


def test_leaving_the_private_layout_puts_the_notes_where_a_clone_gets_them(private, tmp_path):
    private.ok("decide", "Use tabs")
    private.ok("wrap", "-m", "Story", "--next", "Step")
    private.ok("init", "--root")
    private.commit("Share")
    assert read_answers(private.clone(tmp_path / "other")) == read_answers(private)
    assert "Step" in private.read(HANDOFF) and "Story" in private.read(JOURNAL) and "AD-001" in private.read(LEDGER)


def test_going_back_to_root_collects_and_names_the_layout(team):
    work_on(team, "feat", "-m", "Story")
    merge(team, "feat")
    team.ok("init", "--root")
    assert list_pending(team) == [] and "Story" in team.read(JOURNAL)
    assert "\nlayout: root" in team.read(CONFIG)


def test_a_branch_from_before_the_team_layout_still_merges(repo):
    repo.ok("wrap", "--task", "Release", "--next", "Tag", "--commit")
    work_on(repo, "early", "-m", "Early story", "--then", "Early step")
    repo.git("switch", "-q", "main")
    repo.ok("init", "--team")
    repo.git("config", "--remove-section", "merge.sessionloop")
    repo.commit("Team")
    work_on(repo, "late", "-m", "Late story")
    merge(repo, "late")
    repo.git("switch", "-q", "early")
    repo.git("merge", "-q", "--no-edit", "main")
    assert repo.json("wrap", "-m", "Went on", "--commit")["next"] == ["Tag", "Early step"]
    merge(repo, "early")
    repo.ok("collect")
    assert all(story in repo.read(JOURNAL) for story in ("Early story", "Late story", "Went on"))


def test_a_teams_branch_still_merges_after_the_way_back(team):
    work_on(team, "feat", "-m", "Story", "--open", "Question")
    team.git("switch", "-q", "main")
    team.ok("init", "--root")
    team.ok("wrap", "--commit")
    merge(team, "feat")
    assert team.json("catchup")["threads"] == ["Question"]
    team.ok("wrap")
    assert list_pending(team) == [] and "Story" in team.read(JOURNAL)


@pytest.mark.parametrize("words", [["merge", "--no-edit"], ["rebase"]])
def test_a_branch_from_before_keeps_its_handoff_beside_a_newer_one_of_the_trunk(repo, at, words):
    repo.ok("init", "--no-hooks")
    at("2026-03-01T09:00:00Z")
    repo.ok("wrap", "--task", "Release", "--next", "Tag")
    repo.commit("Set up")
    at("2026-03-02T09:00:00Z")
    work_on(repo, "early", "--task", "Early", "--next", "Early step")
    repo.git("switch", "-q", "main")
    repo.ok("init", "--team")
    at("2026-03-03T09:00:00Z")
    repo.ok("wrap", "-m", "Newer", "--commit")
    repo.git("switch", "-q", "early")
    repo.git(*words, "-q", "main")
    assert repo.json("catchup")["next"] == ["Early step"] and repo.sessionloop("drift").exit_code == 0


def test_after_the_way_back_a_teams_branch_parks_the_trunks_task(team):
    work_on(team, "feat", "--task", "Login", "--next", "Form")
    team.git("switch", "-q", "main")
    team.ok("init", "--root")
    team.ok("wrap", "--task", "Release", "--next", "Tag", "--blocker", "No key", "--commit")
    team.git("switch", "-q", "feat")
    team.git("merge", "-q", "--no-edit", "main")
    answer = team.json("wrap", "-m", "More")
    assert (answer["next"], answer["blockers"], answer["plans"][0]["next"]) == (["Form"], [], "Tag")
    assert "No key (parked: Release)" in team.ok("open-loops").stdout


@pytest.mark.parametrize("layout", ["team", "root"])
def test_the_threads_of_a_merged_private_branch_stay_open(private, layout):
    work_on(private, "feat", "--open", "Question")
    merge(private, "feat", "squash")
    private.ok("init", f"--{layout}")
    assert "Question" in private.read(HANDOFF) and private.json("catchup")["threads"] == ["Question"]


def test_a_dry_run_switches_nothing(private):
    private.ok("wrap", "--next", "Step")
    start(private, "feat")
    assert CONFIG in private.json("init", "--team", "--dry-run")["would_write"]
    assert private.git("status", "--short") == "" and private.json("init")["layout"] == "private"


def test_two_layouts_at_once_are_an_error(repo):
    assert repo.sessionloop("init", "--team", "--private").exit_code == 2 and not repo.exists(CONFIG)


def test_the_team_layout_is_suggested_where_several_people_commit(repo):
    repo.git("commit", "-q", "--allow-empty", "-m", "Bump", "--author", "dependabot[bot] <bot@example.invalid>")
    assert "--team" not in repo.ok("init").stdout + repo.sessionloop("doctor").stdout
    repo.git("commit", "-q", "--allow-empty", "-m", "Theirs", "--author", "Second Writer <second@example.invalid>")
    assert "init --team" in repo.ok("init").stdout and "init --team" in repo.ok("doctor").stdout
    repo.git("config", "--remove-section", "merge.sessionloop")
    repo.commit("Set up")
    for name in ("one", "two"):
        work_on(repo, name, "--next", name)
    assert repo.run("git", "merge", "one").exit_code and "init --team" in repo.ok("resolve").stdout
