"""Classification, parked tracks, emergencies and memory."""

import json

import pytest

from tests.support import Repo, on_a_terminal

FOREIGN = (
    "# Their plan\n\nKeep me.\n\n# 🔴 RESUME HERE\nStatus: INCOMPLETE\nMode: EMERGENCY\nReason: usage-limit\n"
    "Current task: Their task\nImmediate next action: Their step\nContext source: unknown\n\n# Later\n\nAnd me.\n"
)


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_new_task_parks_the_old_and_only_resume_closes_it(repo):
    repo.ok("wrap", "--task", "Fix the flaky login test", "--next", "Freeze the clock", "--next", "Rerun")
    [plan] = repo.json("wrap", "--task", "Backfill", "--next", "Load 2024")["plans"]
    assert plan["name"].endswith("-fix-flaky-login-test") and plan["next"] == "Freeze the clock"
    assert repo.read(plan["path"]).startswith(
        "# 🔴 RESUME HERE\nStatus: INCOMPLETE\nMode: NORMAL\nCurrent task: Fix the flaky login test\n"
        "Immediate next action: Freeze the clock\nResume phrase: Resume Fix the flaky login test\n"
        "Next actions (ordered):\n1. Freeze the clock\n2. Rerun\nContext source: conversation\n"
    )
    repo.wrap_from(tracks=[{"task": "Fix the flaky login test", "complete": True}])
    assert "RESUME HERE" in repo.read(plan["path"]) and repo.sessionloop("resume", "fix-flaky").exit_code == 2
    repo.ok("resume", plan["name"])
    assert [plan["task"] for plan in repo.json("resume")["plans"]] == ["Backfill"]
    repo.ok("wrap", "--next", "Rerun 50 times")
    assert "Immediate next action: Rerun 50 times" in repo.read(plan["path"])
    repo.ok("wrap", "--complete", "-m", "Fixed")
    assert repo.read(plan["path"]).startswith("## ✅ RESOLVED ")


def test_each_unfinished_side_track_gets_one_plan(repo):
    tracks = [{"task": "数据", "next": "A"}, {"task": "данные", "next": "B"}, {"task": "Done", "complete": True}]
    assert len(repo.wrap_from(task="Main", tracks=tracks)["plans"]) == 2
    assert repo.wrap_from(task="Main", tracks=tracks)["written"] == [] == repo.json("wrap")["written"]


def test_another_tools_plan_is_listed_taken_up_and_closed_in_place(repo, home):
    Repo(home).write(".wrap/plans/theirs.md", FOREIGN)
    assert "EMERGENCY (usage-limit)" in repo.ok("resume").stdout
    assert "Current task:\x1b[0m Their task" in on_a_terminal(repo, ["resume"], "1\n")
    repo.ok("wrap", "--complete")
    closed = (home / ".wrap/plans/theirs.md").read_text()
    assert closed.startswith("# Their plan\n\nKeep me.\n\n## ✅ RESOLVED") and closed.endswith(
        "\n\n# Later\n\nAnd me.\n"
    )
    assert f"Episode ts: {rows(home / '.wrap/episodes.jsonl')[-1]['timestamp']}\n" in closed


@pytest.mark.parametrize("words", [["--blocker", "No key"], ["--emergency", "usage-limit"]])
def test_a_track_with_no_next_step_can_still_be_unfinished(repo, words):
    repo.ok("wrap", "--task", "Deploy", *words)
    repo.ok("checkpoint")
    assert repo.json("resume")["main"]["task"] == "Deploy" and repo.json("catchup")["status"] != "COMPLETE"
    assert [plan["task"] for plan in repo.json("wrap", "--task", "Other")["plans"]] == ["Deploy"]
    assert [plan["task"] for plan in repo.json("wrap", "--task", "Third")["plans"]] == ["Deploy"]


def test_a_plan_that_is_taken_up_keeps_every_step_and_its_thread(repo):
    steps = "Next actions (ordered):\n1. Their step\n   in two lines\n\n2. Second\nContext source: unknown\n"
    thread = "Session thread:\n- Original intent: Theirs\n"
    repo.write(".sessionloop/plans/theirs.md", FOREIGN.replace("Context source: unknown\n", steps + thread))
    repo.ok("resume", "theirs")
    repo.ok("wrap", "-m", "Stuck", "--blocker", "No key")
    assert all(
        expected in repo.read(".sessionloop/plans/theirs.md") for expected in ("in two lines", ". Second", thread)
    )
