import shutil

import pytest

from tests.end_to_end.layouts.helpers import WAYS_TO_MERGE, merge, start, work_on
from tests.frontends.triggers.agent.installed import Agent
from tests.support import HANDOFF, Repo


@pytest.fixture(params=["root", "team", "private"])
def any_layout(request, repo):
    repo.ok("init", f"--{request.param}", "--no-hooks")
    repo.commit("Set up")
    return repo


@pytest.fixture(params=["root", "team"])
def shared(request, repo):
    repo.ok("init", f"--{request.param}", "--no-hooks")
    repo.commit("Set up")
    return repo


def add_worktree(repo, tmp_path, name):
    repo.git("worktree", "add", "-q", "-b", name, str(tmp_path / name), "main")
    return Repo(tmp_path / name)


def list_names(repo, *words):
    return [row["name"] for row in repo.json("status", *words)["branches"]]


def list_overlaps(repo):
    return {overlap["path"]: overlap["branches"] for overlap in repo.json("status")["overlaps"]}


def test_three_agents_in_three_worktrees(any_layout, tmp_path, at):
    for hour, name in enumerate("abc", 1):
        at(f"2026-03-01T0{hour}:00:00Z")
        agent = add_worktree(any_layout, tmp_path, name)
        agent.commit("Work", {f"{name}.py": "x\n"})
        if name != "c":
            agent.write("app.py", f"{name}\n")
        agent.ok("checkpoint", "--task", f"Task {name}", "--next", f"Step {name}", "--blocker", "Key")
    any_layout.commit("Meanwhile")
    before = any_layout.files()
    answer = any_layout.json("status")
    assert [row["name"] for row in answer["branches"]] == ["c", "b", "a"] and any_layout.files() == before
    assert answer["branches"][2] == {
        "author": "Test Writer",
        "name": "a",
        "worktree": str(tmp_path / "a"),
        "status": "INCOMPLETE",
        "task": "Task a",
        "next": ["Step a"],
        "blockers": ["Key"],
        "time": "2026-03-01T01:00:00+00:00",
        "ahead": 1,
        "behind": 1,
        "dirty": 1,
    }
    assert answer["overlaps"] == [{"path": "app.py", "branches": ["a", "b"]}]
    assert "2 hours ago, 1 ahead, 1 behind, 1 uncommitted file" in any_layout.ok("status").stdout


def test_a_branch_that_only_inherited_its_handoff_has_no_row(any_layout):
    any_layout.ok("wrap", "--next", "Trunk's step", "--commit")
    work_on(any_layout, "parent", "--next", "Parent's step")
    for name, base in (("plain", "main"), ("stacked", "parent")):
        start(any_layout, name, base)
        any_layout.commit("Code", {f"{name}.py": "x\n"})
    assert sorted(list_names(any_layout)) == ["main", "parent"]


@pytest.mark.parametrize("way", WAYS_TO_MERGE)
def test_a_merged_branch_has_no_row_and_overlaps_nothing(any_layout, way):
    work_on(any_layout, "done", "--next", "Step", file="app.py")
    work_on(any_layout, "open", "--next", "Step", file="app.py")
    assert list_overlaps(any_layout) == {"app.py": ["done", "open"]}
    any_layout.git("switch", "-q", "main")
    any_layout.commit("Meanwhile", {"other.py": "x\n"})
    merge(any_layout, "done", way)
    any_layout.commit("Later", {"app.py": "later\n"})
    assert set(list_names(any_layout)) - {"main"} == {"open"} and list_overlaps(any_layout) == {}


def test_a_branch_that_was_squashed_with_review_fixes_has_no_row(shared):
    work_on(shared, "done", "--next", "Step", file="app.py")
    work_on(shared, "open", "--next", "Step", file="app.py")
    shared.git("switch", "-q", "main")
    shared.git("merge", "-q", "--squash", "done")
    shared.commit("Squash", {"app.py": "as the reviewer wanted\n"})
    assert "done" not in list_names(shared) and list_overlaps(shared) == {}


def test_a_merged_branch_that_goes_on_has_a_row_again(any_layout):
    work_on(any_layout, "feat", "--next", "Step")
    merge(any_layout, "feat", "squash")
    any_layout.git("switch", "-q", "feat")
    any_layout.commit("More", {"more.py": "x\n"})
    any_layout.ok("wrap", "--next", "Second round", "--commit")
    any_layout.git("switch", "-q", "main")
    assert [row["next"] for row in any_layout.json("status")["branches"] if row["name"] == "feat"] == [
        ["Second round"]
    ]


def test_a_stacked_branch_does_not_overlap_its_parent(any_layout):
    work_on(any_layout, "parent", file="app.py")
    work_on(any_layout, "child", base="parent", file="app.py")
    assert list_overlaps(any_layout) == {}
    any_layout.git("switch", "-q", "parent")
    any_layout.commit("Review fix", {"app.py": "fixed\n"})
    assert list_overlaps(any_layout) == {"app.py": ["child", "parent"]}


def test_a_branch_and_its_upstream_are_one_row_with_the_newer_handoff(shared, teammate, at):
    at("2026-03-01T09:00:00Z")
    work_on(shared, "feat", "--next", "Mine", file="app.py")
    shared.git("push", "-qu", "origin", "feat:their-name")
    assert list_names(teammate) == [] and list_names(teammate, "--fetch") == ["origin/their-name"]
    teammate.git("switch", "-q", "their-name")
    at("2026-03-02T09:00:00Z")
    teammate.ok("wrap", "--next", "Theirs", "--commit")
    teammate.git("push", "-q")
    answer = shared.json("status", "--fetch")
    assert [(row["name"], row["next"]) for row in answer["branches"]] == [("feat", ["Theirs"])]
    assert answer["overlaps"] == []


def test_a_teammates_branch_keeps_its_row_when_it_is_stacked_on_or_renamed(shared, teammate):
    work_on(shared, "old", "--next", "Step")
    shared.git("push", "-q", "origin", "old")
    teammate.git("fetch", "-q")
    start(teammate, "child", "origin/old")
    teammate.commit("On top", {"child.py": "x\n"})
    assert list_names(teammate) == ["origin/old"]
    shared.git("push", "-q", "origin", "old:new", ":old")
    teammate.git("fetch", "-qp")
    assert list_names(teammate) == ["origin/new"]


def test_a_squashed_branch_is_no_open_loop(repo, remote):
    work_on(repo, "feat")
    merge(repo, "feat", "squash")
    repo.git("push", "-q")
    assert repo.json("open-loops")["loops"] == []


def test_a_detached_worktree_and_one_with_no_stop_have_rows(any_layout, tmp_path):
    any_layout.git("worktree", "add", "-q", "--detach", str(tmp_path / "loose"))
    Repo(tmp_path / "loose").ok("checkpoint", "--next", "Step")
    add_worktree(any_layout, tmp_path, "fresh").write("new.py", "x\n")
    shutil.rmtree(add_worktree(any_layout, tmp_path, "gone").path)
    assert list_names(any_layout) == ["(detached in loose)", "fresh"]


def test_an_empty_repo_and_a_failed_fetch_are_no_error(unborn):
    unborn.git("remote", "add", "origin", str(unborn.path / "nowhere"))
    answer = unborn.json("status", "--fetch")
    assert answer["ok"] and answer["branches"] == [] and "not fetched" in answer["warnings"][0]


def test_a_handoff_from_a_newer_release_on_one_branch_hides_no_other(repo):
    work_on(repo, "newer", "--next", "Step")
    repo.commit("Upgrade", {HANDOFF: repo.read(HANDOFF).replace("sessionloop: 1", "sessionloop: 2")})
    work_on(repo, "fine", "--next", "Step")
    answer = repo.json("status")
    assert list_names(repo) == ["fine"] and answer["warnings"][0].startswith("newer: ")


def test_a_catch_up_and_the_agents_start_name_an_overlap_in_one_line(any_layout, tmp_path):
    agent = Agent(any_layout, "claude", tmp_path / "talk.jsonl")
    any_layout.commit("Set the agent up")
    add_worktree(any_layout, tmp_path, "other").write("app.py", "theirs\n")
    work_on(any_layout, "mine", "--next", "Step")
    assert "Overlap" not in any_layout.ok("catchup").stdout
    any_layout.write("app.py", "mine\n")
    line = "Overlap: app.py, also being changed on other"
    assert line in any_layout.ok("catchup").stdout and line in str(agent.fire("start", transcript_path=None))


def test_a_catch_up_passes_over_a_branch_that_is_long_idle(repo, monkeypatch):
    with monkeypatch.context() as past:
        past.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        work_on(repo, "idle", file="app.py")
    work_on(repo, "mine", file="app.py")
    assert repo.json("catchup")["overlaps"] == [] and "app.py" in list_overlaps(repo)


def test_with_no_handoff_a_catch_up_points_to_a_branch_and_a_worktree(any_layout, tmp_path):
    add_worktree(any_layout, tmp_path, "agent").ok("checkpoint", "--next", "Agent's step")
    work_on(any_layout, "feat", "--task", "Login", "--blocker", "Key")
    any_layout.git("switch", "-q", "main")
    screen = any_layout.ok("catchup").stdout
    assert "`git switch feat`" in screen and "blocker: Key" in screen and f"`cd {tmp_path / 'agent'}`" in screen


def test_in_a_submodule_a_catch_up_points_to_the_parent_repo(repo, tmp_path):
    repo.git("submodule", "add", "-q", str(repo.clone(tmp_path / "library").path), "vendor/library")
    repo.ok("wrap", "--next", "Parent's step")
    [row] = repo.json("catchup", cwd="vendor/library")["elsewhere"]
    assert (row["worktree"], row["next"]) == (str(repo.path), ["Parent's step"])
    repo.git("init", "-q", "nested")
    assert repo.json("catchup", cwd="nested")["elsewhere"] == []


def test_all_lists_each_repo_from_any_folder_and_notes_one_that_has_moved(any_layout, tmp_path, home, at):
    other = any_layout.clone(tmp_path / "other")
    at("2026-03-01T09:00:00Z")
    work_on(any_layout, "feat", "--task", "Login", "--next", "Form")
    any_layout.git("switch", "-q", "main")
    at("2026-03-02T09:00:00Z")
    other.ok("checkpoint", "--task", "Docs")
    outside = Repo(home)
    rows = outside.json("status", "--all")["repos"]
    assert [(row["path"], row["branch"], row["task"]) for row in rows] == [
        (str(other.path), "main", "Docs"),
        (str(any_layout.path), "feat", "Login"),
    ]
    moved = Repo(other.path.rename(tmp_path / "moved"))
    answer = outside.json("status", "--all")
    assert answer["ok"] and answer["missing"] == [str(other.path)] and len(answer["repos"]) == 1
    moved.ok("checkpoint", "--next", "Step")
    answer = outside.json("status", "--all")
    assert answer["missing"] == [] and len(answer["repos"]) == 2


def test_all_forgets_a_repo_that_has_been_gone_for_a_month(repo, tmp_path, at):
    at("2026-03-01T09:00:00Z")
    other = repo.clone(tmp_path / "other")
    other.ok("wrap")
    shutil.rmtree(other.path)
    for day, missing in (("03-20", [str(other.path)]), ("04-20", [])):
        at(f"2026-{day}T09:00:00Z")
        repo.ok("wrap")
        assert repo.json("status", "--all")["missing"] == missing


def test_many_branches_are_measured_as_few_are(repo):
    for number in range(12):
        work_on(repo, f"b{number:02}", "--next", "Step", file=f"{number // 2}.py")
        repo.git("switch", "-q", "main")
        repo.commit("Meanwhile")
    rows = sorted((row["name"], row["ahead"], row["behind"]) for row in repo.json("status")["branches"])
    assert rows == [(f"b{number:02}", 2, 12 - number) for number in range(12)]
    assert list_overlaps(repo)["5.py"] == ["b10", "b11"]
