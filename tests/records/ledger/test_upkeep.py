"""Rival decisions, and decisions whose files are gone."""

import re

import pytest


def list_loops(repo, kind):
    return [loop["text"] for loop in repo.json("open-loops")["loops"] if loop["kind"] == kind]


def paste(repo, advice):
    result = repo.run("sh", "-c", re.findall("`(.*?)`", advice)[0])
    assert (result.exit_code, result.stderr) == (0, "")


def test_rivals_from_two_branches_are_named_by_collect_and_stay_open_until_settled(repo):
    repo.ok("init", "--team", "--no-hooks")
    repo.ok("decide", "Split with shlex")
    repo.commit()
    for way in ("json", "pathsep"):
        repo.git("switch", "-qc", way, "main")
        assert repo.ok("decide", f"Split with {way}", "--supersedes", "AD-001").stderr == ""
        repo.commit()
        assert list_loops(repo, "rivals") == []
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "json", "pathsep")
    assert len(list_loops(repo, "rivals")) == 1
    assert "--supersedes AD-002 --supersedes AD-003" in repo.ok("collect").stderr
    [loop] = list_loops(repo, "rivals")
    assert "each supersedes AD-001" in loop
    paste(repo, loop)
    assert list_loops(repo, "rivals") == []


@pytest.mark.parametrize("layout", ["root", "team", "private", "folder"])
def test_decide_says_when_it_makes_a_rival(repo, layout):
    if layout == "folder":
        repo.write("docs/adr/README.md", "# Decisions\n")
    else:
        repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit()
    repo.git("switch", "-qc", "topic")
    first = repo.json("decide", "Split with shlex")["id"]
    repo.ok("decide", "Split with json", "--supersedes", first)
    [warning] = repo.json("decide", "Split with pathsep", "--supersedes", first)["warnings"]
    assert re.search('"Split with json" and .*"Split with pathsep" are rivals', warning)
    paste(repo, warning)
    assert list_loops(repo, "rivals") == []
    warnings = repo.json("decide", "Split by hand", "--supersedes", first)["warnings"]
    assert warnings == [f"{first} was already superseded"]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_decision_is_open_once_its_last_file_is_gone(repo, is_committed):
    repo.ok("decide", "No SQL", "--affects", "handlers/**")
    assert list_loops(repo, "orphaned") == []
    repo.commit("Add", {"handlers/a.py": "a\n", "handlers/b.py": "b\n"})
    repo.git("rm", "-q", "handlers/a.py")
    assert list_loops(repo, "orphaned") == []
    repo.git("mv", "handlers", "api")
    if is_committed:
        repo.commit()
    [loop] = list_loops(repo, "orphaned")
    assert 'AD-001 "No SQL" governs handlers/**' in loop
    repo.write("handlers/new.py", "c\n")
    assert list_loops(repo, "orphaned") == []
    (repo.path / "handlers/new.py").unlink()
    paste(repo, loop)
    assert list_loops(repo, "orphaned") == []


def test_a_scope_that_was_empty_before_the_decision_is_meant_so(repo, at):
    repo.commit("Add", {"legacy/a.py": "a\n"})
    repo.git("rm", "-qr", "legacy")
    repo.commit()
    at("2099-01-01T12:00:00Z")
    repo.ok("decide", "The legacy code stays away", "--affects", "legacy/**")
    assert list_loops(repo, "orphaned") == []


def test_a_file_that_git_only_stopped_tracking_is_still_governed(repo):
    repo.ok("decide", "Keep it small", "--affects", "local.ini")
    repo.commit("Add", {"local.ini": "a\n"})
    repo.git("rm", "-q", "--cached", "local.ini")
    repo.commit("Ignore", {".gitignore": "local.ini\n"})
    assert list_loops(repo, "orphaned") == []
