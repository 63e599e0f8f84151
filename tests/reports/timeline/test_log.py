import random

import pytest

from sessionloop.base.formats.search import cut_excerpts, has_all_terms, split_terms
from sessionloop.base.secrets.sanitize import sanitize_text
from tests.end_to_end.layouts.helpers import merge, start, work_on
from tests.hostile import hostile
from tests.support import JOURNAL, LEDGER, Repo, fake_github_token, on_a_terminal


def list_titles(repo, *words):
    return [entry["title"] for entry in repo.json("log", *words)["entries"]]


@pytest.fixture
def recorded(laid_out, monkeypatch):
    def on(day, *words):
        monkeypatch.setenv("SESSIONLOOP_NOW", f"2031-{day}T12:00:00+00:00")
        laid_out.ok(*words)

    on("01-10", "decide", "Keep invoices in Postgres", "--context", "Reports need joins")
    on("01-10", "wrap", "-m", "Drew the schema", "--why", "The export has no __id__ column")
    on("02-20", "session", "start", "--goal", "Load 2023")
    on("02-20", "session", "close", "-m", "2023 is in Postgres", "--next", "Load 2024")
    on("03-01", "catchup")
    return laid_out


def test_all_three_kinds_are_on_one_timeline(recorded):
    entries = recorded.json("log")["entries"]
    assert [(entry["kind"], entry["title"], entry["time"][:10]) for entry in entries] == [
        ("session", "Load 2023", "2031-02-20"),
        ("wrap", "2023 is in Postgres", "2031-02-20"),
        ("wrap", "Drew the schema", "2031-01-10"),
        ("decision", "Keep invoices in Postgres", "2031-01-10"),
    ]
    assert {entry["branch"] for entry in entries[:3]} == {"main"}
    assert "The export has no __id__ column" in entries[2]["text"]
    screen = recorded.ok("log").stdout
    assert "\n    Reports need joins" in screen and "\n    The export has no __id__ column" in screen
    assert "Load 2024" in recorded.ok("log", "--full").stdout


@pytest.mark.parametrize(
    "since, count",
    [
        ("30d", 2),
        ("2 months ago", 4),
        ("2031-01-10", 4),
        ("2031-01-11", 2),
        ("2031-02", 2),
        ("yesterday", 0),
        ("last month", 2),
        ("2031", 4),
    ],
)
def test_since_takes_a_date_or_a_span(recorded, since, count):
    assert len(list_titles(recorded, "--since", since)) == count


@pytest.mark.parametrize("since", ["+6d", "soon", "", "9999y", "01/02/2031"])
def test_a_since_that_names_no_one_time_is_an_error(repo, since):
    result = repo.sessionloop("log", "--since", since)
    assert result.exit_code == 2 and "30d" in result.stderr


def test_a_search_needs_every_word_and_shows_it_in_context(recorded):
    assert list_titles(recorded, "--search", "POSTGRES joins") == ["Keep invoices in Postgres"]
    assert list_titles(recorded, "--search", "__id__") == ["Drew the schema"]
    assert "    The export has no __id__ column" in recorded.ok("log", "--search", "export").stdout
    for ours in ("sessionloop:", "why", "none"):
        assert "Drew the schema" not in list_titles(recorded, "--search", ours)


@pytest.mark.parametrize("way", ["merge", "squash", "rebase"])
def test_a_branch_is_read_where_it_is_and_after_it_is_gone(laid_out, way):
    start(laid_out, "feat/a_b")
    laid_out.ok("decide", "Cache rates")
    laid_out.commit("Code", {"rates.py": "x\n"})
    laid_out.ok("wrap", "-m", "Rates are cached", "--commit")
    laid_out.git("switch", "-q", "main")
    expected = ["Rates are cached", "Cache rates"]
    assert list_titles(laid_out, "--branch", "feat/a_b") == expected
    assert list_titles(laid_out, "--branch", "main") == []
    merge(laid_out, "feat/a_b", way)
    laid_out.git("branch", "-qD", "feat/a_b")
    assert list_titles(laid_out, "--branch", "feat/a_b")[0] == expected[0]


def test_no_answer_depends_on_a_collect(repo):
    repo.ok("init", "--team", "--no-hooks")
    repo.commit()
    start(repo, "Feat/One")
    repo.ok("decide", "Cache rates")
    repo.ok("wrap", "-m", "Cached", "--commit")
    merge(repo, "Feat/One", "squash")
    repo.git("branch", "-qD", "Feat/One")

    def read():
        entries = repo.json("log")["entries"] + repo.json("log", "--branch", "Feat/One")["entries"]
        return [[entry[key] for key in ("kind", "time", "branch", "title")] for entry in entries]

    before = read()
    assert [row[2] for row in before] == ["Feat/One"] * 4
    repo.ok("collect", "--commit")
    assert read() == before


def test_a_teammates_branch_and_another_worktree_are_read(repo, teammate, tmp_path):
    work_on(teammate, "theirs", "-m", "Their work")
    teammate.git("push", "-q", "origin", "theirs")
    repo.git("fetch", "-q")
    assert (
        list_titles(repo, "--branch", "theirs") == list_titles(repo, "--branch", "origin/theirs") == ["Their work"]
    )
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    repo.ok("-C", str(tmp_path / "side"), "wrap", "-m", "Not committed")
    assert list_titles(repo, "--branch", "side") == ["Not committed"]
    result = repo.sessionloop("log", "--branch", "sied")
    assert result.exit_code == 2 and "did you mean `side`" in result.stderr


def test_other_peoples_entries_are_listed_and_the_undated_are_counted(repo):
    repo.write(JOURNAL, "# Updates\n\n## March 4, 2026: Moved house\n\n**State at wrap:** done\n")
    repo.write(LEDGER, "# Decisions\n\n## D1 Use tabs\n\nWhy not.\n\n## D2 Use UTC\n\nClocks.\n")
    assert list_titles(repo) == ["March 4, 2026: Moved house", "Use UTC", "Use tabs"]
    answer = repo.json("log", "--since", "2026-03-04")
    assert len(answer["entries"]) == 1 and "2 entries with no date" in answer["warnings"][0]


def test_an_empty_repo_says_so(unborn):
    assert "Nothing is recorded yet" in unborn.ok("log").stdout


@pytest.mark.parametrize("command", ["log", "decisions"])
def test_an_excerpt_shows_no_part_of_a_secret(repo, command):
    token = fake_github_token()
    repo.write(LEDGER, f"## D1 One\n\nneedle {'字' * 90}{token} {'pad ' * 50}\n\n## D2 Two\n\nx\n")
    screen = repo.ok(command, "--search", "needle").stdout
    assert "needle" in screen and token[:8] not in screen


def test_memory_shows_the_field_that_matched(repo):
    repo.wrap_from(summary="Loaded", approach="Bisected the exporter")
    assert "approach: Bisected the exporter" in repo.ok("memory", "--search", "bisected").stdout


@pytest.mark.parametrize("seed", range(50))
def test_each_found_word_is_in_a_short_excerpt(seed):
    dice = random.Random(seed)
    content = " ".join(sanitize_text(hostile(dice, 12)).replace("\\", "") + " Straße" for _ in range(20))
    terms = split_terms(" ".join(word for word in dice.sample(content.split(), 3) if len(word) < 50))
    assert has_all_terms(content, terms)
    excerpts = cut_excerpts(content, terms)
    assert has_all_terms("\n".join(excerpts), terms)
    assert all(len(excerpt) <= 112 for excerpt in excerpts)


@pytest.mark.parametrize(
    "setting, flags, is_paged",
    [("GIT_PAGER", [], True), ("core.pager", [], True), ("PAGER", [], True), ("PAGER", ["--no-pager"], False)],
)
def test_the_pager_is_gits(repo, monkeypatch, setting, flags, is_paged):
    repo.ok("wrap", "-m", "Drew the schema")
    monkeypatch.delenv("LESS", raising=False)
    pager = 'sed "s/^/paged $LESS /"'
    if setting == "core.pager":
        repo.git("config", setting, pager)
    else:
        monkeypatch.setenv(setting, pager)
    screen = on_a_terminal(repo, ["log", *flags])
    assert "Drew the schema" in screen and screen.startswith("paged FRX ") == is_paged
    assert "paged" not in repo.spawn("log").stdout


@pytest.mark.parametrize("pager", ["no-such-pager", "", "cat"])
def test_without_a_pager_the_text_is_printed(repo, monkeypatch, pager):
    repo.ok("wrap", "-m", "Drew the schema")
    monkeypatch.setenv("GIT_PAGER", pager)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "Drew the \x1b[7mschema\x1b[27m" in on_a_terminal(repo, ["log", "--search", "SCHEMA"])


def test_a_long_branch_name_widens_no_other_row(repo):
    repo.ok("wrap", "-m", "First", "--commit")
    repo.git("switch", "-qc", "feature/a-very-long-name-for-a-branch")
    repo.ok("wrap", "-m", "Second")
    assert "  main  First\n" in repo.ok("log").stdout


@pytest.mark.parametrize("stop", ["wrap", "checkpoint"])
def test_a_search_finds_a_dead_end_and_shows_it(laid_out, stop):
    laid_out.git("switch", "-qc", "work")
    laid_out.ok(stop, "-m", "Units are in", "--tried", "Fraction in app.py breaks the export")
    assert "Fraction in app.py breaks the export" in laid_out.ok("log", "--search", "fraction").stdout
    assert len(laid_out.json("log", "--search", "fraction")["entries"]) == 1


def test_only_a_search_reads_this_repos_lessons(repo, tmp_path):
    repo.git("init", "-q", str(tmp_path / "other"))
    repo.wrap_from(
        summary="Units are in",
        insights=[{"title": "Avoid it", "insight": "Fraction breaks the *JSON* export"}],
        reflection={"title": "Rounding", "learnings": ["Fraction is slow"]},
    )
    Repo(tmp_path / "other").wrap_from(summary="Other", insights=["Fraction is fine here"])
    entries = repo.json("log", "--search", "fraction", "--since", "2d")["entries"]
    assert {(entry["kind"], entry["title"]) for entry in entries} == {
        ("memory", "Avoid it"),
        ("memory", "Rounding"),
    }
    shown = repo.ok("log", "--search", "fraction").stdout
    assert "insight: Fraction breaks the *JSON* export" in shown
    assert "learnings: Fraction is slow" in shown
    assert [entry["kind"] for entry in repo.json("log")["entries"]] == ["wrap"]
    assert repo.json("log", "--search", repo.path.name)["entries"] == []
    assert "JSON" not in repo.ok("log", "--search", "fraction", "--html", "-", "--local").stdout
