import pytest

from tests.support import fake_github_token

STEPS = ["--next", "Load 2023", "--next", "Load 2024", "--next", "Tell finance"]


@pytest.fixture(params=["root", "team", "private"])
def working(request, repo):
    repo.ok("init", f"--{request.param}", "--no-hooks")
    repo.commit("Set up")
    repo.git("switch", "-qc", "feature")
    repo.ok("wrap", "--task", "Backfill", *STEPS)
    return repo


def list_blockers(repo):
    return {loop["text"]: loop["id"] for loop in repo.json("open-loops")["loops"] if loop["kind"] == "blocker"}


def test_a_step_is_ticked_off_by_its_number_its_text_or_its_id(working):
    assert "2. Load 2024" in working.ok("catchup").stdout
    assert working.json("checkpoint", "--done", "2")["next"] == ["Load 2023", "Tell finance"]
    [id] = [loop["id"] for loop in working.json("open-loops")["loops"] if loop["text"] == "Tell finance"]
    answer = working.json("wrap", "--done", "load 2023.", "--done", id)
    assert (answer["status"], answer["next"]) == ("COMPLETE", [])
    for step in STEPS[1::2]:
        assert f"Done: {step}" in working.ok("log", "--search", f"Done {step}").stdout


def test_the_same_command_again_ticks_no_second_step(working):
    for stop, done in (("wrap", "1"), ("checkpoint", "Load 2024")):
        first = working.json(stop, "-m", f"Did {done}", "--done", done)
        again = working.json(stop, "-m", f"Did {done}", "--done", done)
        assert (again["repeat"], again["next"]) == (True, first["next"])


def test_a_bare_number_works_down_the_list(working):
    working.ok("checkpoint", "--done", "1")
    assert working.json("checkpoint", "--done", "1")["next"] == ["Tell finance"]


def test_a_refused_wrap_that_is_tried_again_ticks_one_step(working):
    working.write(".env", f"TOKEN={fake_github_token()}")
    assert working.sessionloop("wrap", "--done", "1").exit_code == 1
    (working.path / ".env").unlink()
    assert working.json("wrap", "--done", "1")["next"] == ["Load 2024", "Tell finance"]


@pytest.mark.parametrize("name", ["0", "4", "Load"])
def test_an_unknown_step_is_an_error_that_keeps_the_notes(working, name):
    result = working.sessionloop("wrap", "-m", "Long story", "--done", "1", "--done", name)
    assert result.exit_code == 2
    assert "3. Tell finance" in result.stderr
    assert len(working.json("wrap")["next"]) == 3
    assert working.json("catchup")["summary"] == "Long story"


def test_a_finished_step_is_not_parked(working):
    working.ok("wrap", "--done", "1", "--task", "Hotfix", "--next", "Patch it")
    assert working.json("catchup")["plans"][0]["next"] == "Load 2024"


def test_a_blocker_is_parked_and_resumed_with_its_task(working):
    working.ok("wrap", "--blocker", "No export key")
    [id] = list_blockers(working).values()
    assert working.json("wrap", "--task", "Hotfix", "--next", "Patch it")["blockers"] == []
    assert working.json("wrap", "--complete")["status"] == "COMPLETE"
    assert list_blockers(working) == {"No export key (parked: Backfill)": id}

    working.ok("resume", "Backfill")
    answer = working.json("catchup")
    assert (answer["next"], answer["blockers"]) == (STEPS[1::2], ["No export key"])
    assert list_blockers(working) == {"No export key": id}


def test_a_task_with_only_a_blocker_comes_back_with_no_made_up_step(working):
    working.ok("wrap", "--complete", "--blocker", "No sign-off")
    working.ok("wrap", "--task", "Hotfix", "--next", "Patch it")
    working.ok("resume", "Backfill")
    answer = working.json("catchup")
    assert (answer["next"], answer["blockers"]) == ([], ["No sign-off"])


def test_a_parked_blocker_can_be_closed(working):
    working.ok("wrap", "--blocker", "No export key", "--blocker", "No sign-off")
    working.ok("wrap", "--task", "Hotfix", "--next", "Patch it")
    working.ok("open-loops", "--close", list_blockers(working)["No export key (parked: Backfill)"])
    working.ok("resume", "Backfill")
    assert working.json("catchup")["blockers"] == ["No sign-off"]


def test_the_trunks_blocker_outlasts_the_merge_of_a_branch_that_parked_its_task(repo, at):
    repo.ok("init")
    at("2026-03-01T09:00:00Z")
    repo.ok("wrap", "--task", "Backfill", "--next", "Load 2023", "--blocker", "No export key")
    repo.commit()
    repo.git("switch", "-qc", "fix")
    repo.ok("wrap", "--task", "Hotfix", "--complete", "--commit")
    repo.git("switch", "-q", "main")
    at("2026-03-02T09:00:00Z")
    repo.ok("wrap", "--next", "Load 2024", "--commit")
    repo.git("merge", "-q", "fix")
    assert list(list_blockers(repo)) == ["No export key"]
