"""Who wrote what: in the records, and in each command that shows them."""

import contextlib
import shutil

import pytest

from sessionloop.records.handoff.author import find_author
from sessionloop.records.handoff.root_file import read_root_file
from sessionloop.repo.git import discover, program
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.project import Project
from sessionloop.stops.stopping.checkpoint import checkpoint_automatically
from tests.end_to_end.layouts.helpers import merge, recording_no_author, start, work_on
from tests.support import HANDOFF, JOURNAL, LEDGER, ROOT, Repo, fake_github_token

FIRST, SECOND = "Test Writer", "Second Writer"


def become(repo, name, address="second@example.invalid"):
    repo.git("config", "user.name", name)
    repo.git("config", "user.email", address)


def list_entries(repo, *words):
    return [(entry["title"], entry["author"]) for entry in repo.json("log", *words)["entries"]]


def list_rows(repo):
    return {row["name"]: row["author"] for row in repo.json("status")["branches"]}


@pytest.fixture(params=["root", "team"])
def shared(request, repo, remote, teammate):
    repo.ok("init", f"--{request.param}", "--no-hooks")
    repo.commit("Layout")
    repo.git("push", "-q")
    teammate.git("pull", "-q")
    return repo


@pytest.mark.parametrize("branch", ["main", "work"])
def test_each_command_names_the_author(laid_out, branch):
    name = "Zoë *x* _y_ [z] #1"
    become(laid_out, name)
    laid_out.git("switch", "-qC", branch)
    laid_out.ok("decide", "Use cents", "--affects", "app.py")
    laid_out.commit("Cents", {"app.py": "cents\n"})
    laid_out.ok("checkpoint", "--tried", "Floats in app.py")
    laid_out.ok("session", "start", "--goal", "Round")
    laid_out.ok("session", "close", "-m", "Rounded", "--next", "Test", "--why", "Author: Nobody")
    become(laid_out, SECOND)
    laid_out.commit("Unwrapped", {"app.py": "more\n"})

    assert list_rows(laid_out) == {branch: name} and f"INCOMPLETE, by {name}, " in laid_out.ok("status").stdout
    assert laid_out.json("catchup")["author"] == name and f"written by {name} " in laid_out.ok("catchup").stdout
    assert [author for _, author in list_entries(laid_out)] == [name] * 4
    assert f"  {name}  wrap  " in laid_out.ok("log").stdout
    why = laid_out.json("why", "app.py")
    assert [why[key][0]["author"] for key in ("entries", "dead_ends", "other_commits")] == [name, name, SECOND]
    screen = laid_out.ok("why", "app.py").stdout
    assert screen.count(name) == 3 and f"Unwrapped ({SECOND})" in screen


def test_a_checkpoint_takes_the_handoff_over_unless_it_is_automatic(laid_out):
    start(laid_out, "work")
    laid_out.ok("wrap", "--next", "Test")
    become(laid_out, SECOND)
    laid_out.write("new.py", "x\n")
    checkpoint_automatically(Project(discover.find(laid_out.path)))
    assert laid_out.verdicts()["uncommitted"] == "matched" and laid_out.json("catchup")["author"] == FIRST
    laid_out.ok("checkpoint", "-m", "Mine now")
    assert laid_out.json("catchup")["author"] == SECOND


@pytest.mark.parametrize("stop", ["wrap", "checkpoint"])
def test_only_a_stop_with_news_asks_git_for_the_author(laid_out, monkeypatch, stop):
    asked = []
    start_git = program.start
    monkeypatch.setattr(
        program, "start", lambda *args, **more: asked.append(args[1][0]) or start_git(*args, **more)
    )
    laid_out.ok(stop, "--next", "Test")
    assert asked.count("var") == 1
    become(laid_out, SECOND)
    before = laid_out.files()
    laid_out.ok(stop, "--next", "Test")
    assert asked.count("var") == 1 and laid_out.files() == before


def test_a_stop_works_where_git_knows_nobody(repo):
    repo.git("config", "user.name", "")
    repo.ok("decide", "Use cents")
    repo.ok("wrap", "-m", "Rounded")
    assert list_entries(repo) == [("Rounded", None), ("Use cents", None)] and list_rows(repo) == {"main": None}
    assert "COMPLETE, written under" in repo.ok("catchup").stdout


def test_no_part_of_a_secret_in_a_name_is_written_or_printed(repo):
    token = fake_github_token()
    become(repo, f"A bot with a long name {token}")
    repo.ok("wrap", "-m", "Rounded")
    assert token[:10] not in repo.read(HANDOFF) + repo.read(JOURNAL)
    repo.write(LEDGER, f"## AD-001: Use cents\n\n**Author:** A bot with a long name {token}\n")
    assert token[:10] not in repo.ok("log").stdout


@pytest.mark.parametrize("is_recorded", [True, False])
@pytest.mark.parametrize("way", ["merge", "squash"])
def test_a_teammates_stop_stays_theirs_through_a_merge_and_a_collect(
    shared, teammate, monkeypatch, way, is_recorded
):
    with contextlib.nullcontext() if is_recorded else recording_no_author():
        work_on(teammate, "login", "-m", "The form", "--next", "Test")
    teammate.git("push", "-q", "origin", "login")
    shared.git("fetch", "-q")
    assert list_rows(shared) == {"origin/login": SECOND}
    shared.git("switch", "-q", "login")
    shared.commit("Review", {"review.py": "x\n"})
    assert list_rows(shared) == {"login": SECOND} and shared.json("catchup")["author"] == SECOND
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2040-01-01T00:00:00Z")
    merge(shared, "login", way)
    shared.ok("collect", "--commit")
    assert list_entries(shared) == [("The form", SECOND)]


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_catch_up_says_whose_other_handoffs_it_shows(repo, is_recorded):
    repo.ok("init", "--team", "--no-hooks")
    repo.commit("Layout")
    with contextlib.nullcontext() if is_recorded else recording_no_author():
        repo.ok("wrap", "--next", "Release", "--commit")
        become(repo, SECOND)
        work_on(repo, "login", "--next", "Test")
    become(repo, FIRST, "writer@example.invalid")
    start(repo, "fresh")
    answer, screen = repo.json("catchup"), repo.ok("catchup").stdout
    assert answer["context"]["author"] == FIRST and f"from main (by {FIRST}, " in screen
    assert answer["elsewhere"][0]["author"] == SECOND and f"login, by {SECOND}, " in screen


def test_an_older_stop_in_a_squash_of_two_peoples_commits_is_nobodys(shared):
    with recording_no_author():
        work_on(shared, "login", "-m", "The form")
    become(shared, SECOND)
    shared.commit("Review", {"review.py": "x\n"})
    shared.git("switch", "-q", "main")
    shared.git("merge", "-q", "--squash", "login")
    shared.git("commit", "-q", "--no-edit")
    assert list_entries(shared) == [("The form", FIRST)]
    shared.git("branch", "-D", "login")
    assert list_entries(shared) == [("The form", None)]


def test_a_recorded_author_beats_whoever_commits_the_stop(shared):
    start(shared, "work")
    shared.ok("wrap", "-m", "The form")
    become(shared, SECOND)
    shared.commit("Notes")
    assert list_entries(shared) == [("The form", FIRST)] and list_rows(shared) == {"work": FIRST}


def test_an_older_handoff_is_by_the_commit_that_first_had_it(repo, tmp_path):
    def ask(there, commit=None):
        project = Project(discover.find(there.path))
        project = CommitView(project, commit) if commit else project
        return find_author(project, read_root_file(project))

    with recording_no_author():
        repo.ok("wrap", "-m", "One")
    assert ask(repo) == ""
    first = repo.commit("Notes")
    become(repo, SECOND)
    repo.edit(HANDOFF, "One", "One, as edited")
    repo.commit("Edit")
    assert ask(repo) == FIRST
    with recording_no_author(), pytest.MonkeyPatch.context() as patch:
        patch.setenv("SESSIONLOOP_NOW", "2031-01-01T00:00:00Z")
        repo.ok("wrap", "-m", "Two")
    assert ask(repo) == ""
    repo.commit("Notes")
    assert (ask(repo), ask(repo, first)) == (SECOND, FIRST)
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    assert ask(shallow) == "" and [author for _, author in list_entries(shallow)] == [None, None]


def test_the_first_releases_records_get_their_commits_author(repo, monkeypatch):
    shutil.copytree(ROOT / "tests/formats/1/repo", repo.path, dirs_exist_ok=True)
    become(repo, SECOND)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-03-02T12:00:00Z")
    repo.commit()
    become(repo, FIRST, "writer@example.invalid")
    before = repo.files()
    entries = repo.json("log")["entries"]
    assert {(entry["kind"], entry["author"]) for entry in entries if entry["kind"] != "decision"} == {
        ("wrap", SECOND),
        ("session", SECOND),
    }
    assert set(list_rows(repo).values()) == {SECOND} and repo.files() == before


def test_an_older_private_stop_is_the_users(repo):
    repo.ok("init", "--private", "--no-hooks")
    with recording_no_author():
        repo.ok("wrap", "-m", "One")
    assert list_entries(repo) == [("One", FIRST)] and list_rows(repo) == {"main": FIRST}
    assert repo.json("catchup")["author"] == FIRST


def test_all_is_the_stand_up(shared, teammate, tmp_path, at):
    at("2031-01-01T09:00:00Z")
    shared.ok("wrap", "-m", "Long ago", "--commit")
    shared.git("push", "-q")
    teammate.git("pull", "-q")
    at("2031-01-10T09:00:00Z")
    teammate.ok("wrap", "-m", "On the trunk", "--commit")
    at("2031-01-10T10:00:00Z")
    start(teammate, "login")
    teammate.ok("decide", "Use passkeys")
    teammate.ok("wrap", "-m", "On a remote", "--commit")
    start(teammate, "stacked", "login")
    teammate.git("push", "-q", "origin", "--all")
    shared.git("fetch", "-q")
    shared.git("branch", "-q", "login", "origin/login")
    at("2031-01-10T11:00:00Z")
    start(shared, "local")
    shared.ok("decide", "Use cents")
    shared.ok("wrap", "-m", "On a local branch", "--commit")
    shared.git("switch", "-q", "main")
    at("2031-01-10T12:00:00Z")
    shared.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    Repo(tmp_path / "side").ok("wrap", "-m", "Not committed")

    assert list_entries(shared, "--since", "yesterday") == []
    entries = shared.json("log", "--all", "--since", "yesterday")["entries"]
    rows = [(entry["title"], entry["author"], entry["branch"]) for entry in entries]
    assert rows[:4] == [
        ("Not committed", FIRST, "side"),
        ("On a local branch", FIRST, "local"),
        ("On a remote", SECOND, "login"),
        ("On the trunk", SECOND, "main"),
    ]
    assert sorted(rows[4:]) == [("Use cents", FIRST, "local"), ("Use passkeys", SECOND, "login")]
    assert len(list_entries(shared, "--all")) == 7
    assert list_entries(shared, "--all", "--search", "passkeys") == [("Use passkeys", SECOND)]
    for typed in ("second", "SECOND  writer", "second@example.invalid"):
        titles = [title for title, _ in list_entries(shared, "--all", "--author", typed)]
        assert titles == ["On a remote", "On the trunk", "Use passkeys"]
    assert list_entries(shared, "--all", "--author", "third@example.invalid") == []


@pytest.mark.parametrize("way", ["merge", "squash", "rebase"])
def test_all_shows_a_landed_entry_once(laid_out, way):
    start(laid_out, "feat")
    laid_out.ok("decide", "Cache rates")
    laid_out.ok("session", "start", "--goal", "Rates")
    laid_out.commit("Code", {"rates.py": "x\n"})
    laid_out.ok("session", "close", "-m", "Cached", "--next", "Test")
    laid_out.commit("Notes")
    laid_out.git("switch", "-q", "main")
    expected = [("Rates", FIRST), ("Cached", FIRST), ("Cache rates", FIRST)]
    assert list_entries(laid_out, "--all") == expected
    merge(laid_out, "feat", way)
    laid_out.ok("collect", "--commit")
    assert list_entries(laid_out, "--all") == expected


def test_all_has_only_the_trunks_wording_of_an_inherited_decision(repo):
    repo.ok("decide", "Use cents")
    repo.commit()
    start(repo, "feat")
    repo.ok("decide", "Cache rates")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.edit(LEDGER, "Use cents", "Count in cents")
    repo.commit()
    assert sorted(list_entries(repo, "--all")) == [("Cache rates", FIRST), ("Count in cents", FIRST)]


def test_author_counts_what_it_cannot_judge(repo):
    repo.write(LEDGER, "# Decisions\n\n## D1 Use tabs\n\nWhy not.\n\n## D2 Use UTC\n\nClocks.\n")
    repo.ok("wrap", "-m", "Mine")
    answer = repo.json("log", "--author", "writer@example.invalid")
    assert len(answer["entries"]) == 1 and "2 entries with no known author" in answer["warnings"][0]


@pytest.mark.parametrize("words", [("--author", " "), ("--all", "--branch", "main")])
def test_options_that_make_no_sense_are_refused(repo, words):
    assert repo.sessionloop("log", *words).exit_code == 2


def test_all_works_before_the_first_commit(unborn):
    assert "Nothing is recorded yet" in unborn.ok("log", "--all").stdout
    with recording_no_author():
        unborn.ok("wrap", "-m", "First")
    assert list_entries(unborn, "--all") == [("First", None)]
