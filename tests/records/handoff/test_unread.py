"""Other people's files beside the handoff in use are named, and never adopted."""

import json
import os
import re

import pytest

from tests.support import HANDOFF, JOURNAL

THEIRS = "# Handoff\n\n## Next steps\n\n1. Prune the pear\n"
LATER = THEIRS.replace("Prune the pear", "Fell the oak")
CHANGED = "Read HANDOFF.md: it has changed, and nothing new was taken from it"
ANOTHER = "Read HANDOFF.md: it is another handoff, and nothing was taken from it"
CONFIG = ".sessionloop/config.yaml"


def list_next(repo):
    return repo.json("catchup")["next"]


def test_a_change_is_a_step_until_someone_ends_it(any_layout):
    repo = any_layout
    repo.commit("Notes", {"HANDOFF.md": THEIRS})
    assert repo.json("wrap", "--done", "1")["status"] == "COMPLETE"
    repo.commit("Notes", {"HANDOFF.md": LATER})
    answer = repo.json("catchup")
    assert (answer["next"], answer["unread"]) == ([CHANGED], ["HANDOFF.md"])
    assert repo.json("status")["branches"][0]["next"] == [CHANGED]
    assert repo.sessionloop("drift").exit_code == 0
    repo.ok("checkpoint")
    assert repo.json("wrap", "-m", "Work")["status"] == "INCOMPLETE"
    [loop] = [loop for loop in repo.json("open-loops")["loops"] if loop["kind"] == "next"]
    repo.ok("open-loops", "--close", loop["id"])
    assert list_next(repo) == []
    assert not repo.exists(JOURNAL) or not re.search("seen:|start:", repo.read(JOURNAL))


@pytest.mark.parametrize("notes", [["--complete"], ["--next", "Rest"], ["--done", "1"]])
def test_a_wrap_that_ends_the_step_names_the_file(repo, notes):
    repo.commit("Notes", {"HANDOFF.md": THEIRS})
    repo.ok("wrap", "--complete")
    repo.write("HANDOFF.md", LATER)
    assert "may hold open work: HANDOFF.md" in repo.ok("wrap", *notes).stderr
    assert CHANGED not in list_next(repo)
    assert not re.search("seen:|start:", repo.read(JOURNAL))


def test_a_formatter_changes_nothing(repo):
    repo.commit("Notes", {"HANDOFF.md": THEIRS})
    repo.ok("wrap", "--complete")
    repo.write("HANDOFF.md", THEIRS.replace("\n", "\r\n").replace("1. ", "1.  ").encode())
    assert list_next(repo) == []


def test_a_next_session_that_stays_in_place_is_watched_too(repo):
    repo.ok("init", "--private", "--no-hooks")
    repo.commit("Notes", {HANDOFF: THEIRS})
    repo.ok("wrap", "--complete")
    assert list_next(repo) == []
    repo.commit("Notes", {HANDOFF: LATER})
    assert list_next(repo) == [CHANGED.replace("HANDOFF.md", HANDOFF)]


@pytest.mark.parametrize("layout", ["--team", "--private"])
def test_a_branch_gets_no_step_for_the_trunks_change(repo, layout):
    repo.ok("init", layout, "--no-hooks")
    repo.commit("Notes", {"HANDOFF.md": THEIRS, "progress.md": THEIRS})
    repo.git("switch", "-qc", "topic")
    assert repo.json("wrap", "-m", "Work")["status"] == "COMPLETE"
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.commit("Notes", {"HANDOFF.md": LATER})
    repo.git("switch", "-q", "topic")
    repo.git("merge", "-q", "--no-edit", "main")
    assert list_next(repo) == []
    repo.write("HANDOFF.md", LATER + "2. Burn it\n")
    assert list_next(repo) == [CHANGED]


def test_a_rival_is_named_and_outlasts_the_first_wrap(any_layout):
    repo = any_layout
    repo.commit("Notes", {HANDOFF: THEIRS, "HANDOFF.md": LATER})
    assert list_next(repo) == ["Prune the pear"]
    assert "may hold open work: HANDOFF.md" in repo.ok("catchup").stdout
    assert "may hold open work: HANDOFF.md" in repo.ok("wrap").stderr
    assert list_next(repo) == ["Prune the pear", ANOTHER]


@pytest.mark.parametrize(("is_older", "steps"), [(True, []), (False, [ANOTHER])])
def test_without_a_mark_the_files_time_tells(repo, at, is_older, steps):
    at("2020-03-03T09:00:00Z")
    repo.ok("wrap", "--complete")
    repo.write("HANDOFF.md", THEIRS)
    if is_older:
        os.utime(repo.path / "HANDOFF.md", (0, 0))
    assert list_next(repo) == steps


def test_clones_with_their_own_ignored_files_leave_each_other_alone(repo):
    repo.write(".git/info/exclude", "HANDOFF.md\n")
    for content in (THEIRS, LATER):
        repo.write("HANDOFF.md", content)
        repo.ok("wrap", "--complete")
    repo.write("HANDOFF.md", THEIRS)
    assert list_next(repo) == []


@pytest.mark.parametrize(
    "path", ["memory-bank/activeContext.md", ".planning/STATE.md", "progress.md", "docs/handoff-2026-03-01.md"]
)
def test_a_lookalike_is_named_and_keeps_the_first_wrap_open(repo, path):
    repo.ok("init", "--no-hooks")
    repo.commit("Notes", {path: THEIRS})
    answer = repo.json("catchup")
    assert (answer["handoff"], answer["next"], answer["unread"]) == (None, [], [path])
    assert path in repo.ok("hook", "claude", "start", stdin=json.dumps({"cwd": str(repo.path)})).stdout
    repo.ok("checkpoint")
    assert repo.json("wrap", "-m", "Work")["next"] == [f"Look for open work in {path}"]
    assert repo.json("wrap", "-m", "Work")["written"] == []
    repo.ok("wrap", "--complete")
    os.utime(repo.path / path, (0, 0))
    assert repo.json("catchup")["unread"] == []
    repo.write(path, LATER)
    assert repo.json("wrap", "-m", "More")["status"] == "COMPLETE"


def test_the_name_of_an_ignored_lookalike_is_not_written(repo):
    repo.write(".git/info/exclude", "handoff-*\n")
    repo.write("handoff-acme.md", THEIRS)
    assert "handoff-acme.md" in repo.ok("wrap", "-m", "Work").stderr
    assert "acme" not in repo.read(HANDOFF) + repo.read(JOURNAL)


def test_other_names_and_our_own_records_are_not_named(repo):
    repo.commit("Notes", {"docs/handoffs.md": THEIRS, "handlers.md": THEIRS, CONFIG: "journal: HANDOFF.md\n"})
    repo.ok("wrap", "-m", "Work")
    answer = repo.json("catchup")
    assert (answer["next"], answer["unread"]) == ([], [])


def test_the_setting_picks_one_and_loses_no_other(repo):
    files = {HANDOFF: "Größe", "HANDOFF.md": THEIRS, "notes/now.md": LATER, CONFIG: "handoff: ./notes/now.md\n"}
    repo.commit("Notes", files)
    answer = repo.json("catchup")
    assert (answer["handoff"], answer["next"], answer["unread"]) == ("notes/now.md", ["Fell the oak"], [])
    assert repo.read(repo.json("wrap")["written"][0]) == "Größe"
    assert (repo.read("notes/now.md"), list_next(repo)) == (LATER, ["Fell the oak"])


def test_the_setting_can_pick_ours_alone(repo):
    repo.commit("Notes", {"HANDOFF.md": THEIRS, "progress.md": THEIRS, CONFIG: f"handoff: {HANDOFF}\n"})
    assert repo.json("wrap", "-m", "Work")["status"] == "COMPLETE"


@pytest.mark.parametrize(("path", "cause"), [("gone.md", "no such file"), ("../up.md", "inside the repo")])
def test_a_bad_setting_is_named_and_the_search_goes_on(repo, path, cause):
    repo.commit("Notes", {"HANDOFF.md": THEIRS, CONFIG: f"handoff: {path}\n"})
    answer = repo.json("catchup")
    assert cause in answer["warnings"][0] and answer["next"] == ["Prune the pear"]
