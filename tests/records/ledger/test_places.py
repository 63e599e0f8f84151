"""Ledgers under other names, behind an index, and in the packages of a monorepo."""

import pytest

from tests.support import LEDGER

ENTRIES = "# Log\n\n## D-001: Use SQLite\n\n**Why:** One user.\n\n## D-002: No accounts\n\n**Why:** At home.\n"


def make_record(number, title, more=""):
    return f"# {number}. {title}\n\nDate: 2026-01-0{number}\n\n## Status\n\nAccepted\n\n## Context\n\nWhy.\n{more}"


def list_statuses(repo):
    return {one["title"]: one["status"] for one in repo.json("decisions")["decisions"]}


@pytest.mark.parametrize("name", ["DECISION_LOG.md", "docs/ArchitectureDecisions.md", "doc/design-decisions.md"])
def test_a_ledger_is_found_by_the_words_in_its_name(repo, name):
    repo.write(name, ENTRIES)
    answer = repo.json("decide", "Use tabs")
    assert (answer["ledger"], answer["id"], answer["unexplained"]) == (name, "D-003", [])


def test_a_name_that_says_more_is_named_and_not_adopted(repo):
    repo.write("docs/pricing-decisions.md", ENTRIES)
    repo.write("docs/decision-tree.md", ENTRIES)
    answer = repo.json("decisions")
    [warning] = answer["unexplained"]
    assert answer["ledger"] == LEDGER and "docs/pricing-decisions.md" in warning and "tree" not in warning


def test_the_released_order_comes_first(repo):
    repo.commit("Both", {"DECISION_LOG.md": ENTRIES, "notes/adr/0001-oak.md": make_record(1, "Oak")})
    answer = repo.json("decisions")
    assert answer["ledger"] == "notes/adr" and "DECISION_LOG.md" in answer["unexplained"][0]


@pytest.mark.parametrize("folder", ["decisions", "arch/kept"])
def test_a_file_that_only_lists_records_leads_to_their_folder(repo, folder):
    records = {f"{folder}/000{number}-tree.md": make_record(number, "Tree") for number in (1, 2)}
    index = "# Decisions\n\n" + "".join(f"- [{path[-12:-8]}]({path}): Tree\n" for path in records)
    repo.commit("Records", {**records, LEDGER: index})
    answer = repo.json("decide", "Mulch")
    assert repo.exists(f"{folder}/0003-mulch.md") and answer["warnings"] == []
    assert repo.read(LEDGER) == f"{index}- [0003]({folder}/0003-mulch.md): Mulch\n"
    repo.config(f"ledger: {LEDGER}\n")
    assert any("set `ledger` to that folder" in one for one in repo.json("decisions")["unexplained"])


def test_a_ledger_that_cites_a_record_stays_the_ledger(repo):
    cited = f"{ENTRIES}\nSee [the old one](docs/adr/0001-oak.md).\n"
    repo.commit("Records", {"docs/adr/0001-oak.md": make_record(1, "Oak"), LEDGER: cited})
    assert repo.json("decisions")["ledger"] == LEDGER


@pytest.fixture
def monorepo(repo):
    files = {"packages/web/src/main.ts": "1\n", "vendor/lib/docs/adr/0001-start.md": make_record(1, "Theirs")}
    for name in ("api", "web"):
        files[f"packages/{name}/docs/adr/0001-start.md"] = make_record(
            1, f"Start {name}", "\n## Affects\n\n`src/**`\n"
        )
    files["packages/api/docs/adr/0002-more.md"] = make_record(2, "More api")
    repo.commit("Packages", files)
    return repo


@pytest.mark.parametrize("main", [{}, {LEDGER: ENTRIES}, {"docs/adr/0001-start.md": make_record(1, "Start all")}])
@pytest.mark.parametrize("layout", ["root", "team"])
def test_all_packages_are_read_and_the_nearest_is_written(monorepo, main, layout):
    monorepo.commit("Main", {"a.txt": "1", **main})
    monorepo.ok("init", f"--{layout}", "--no-hooks")
    monorepo.commit("Set up")
    monorepo.git("switch", "-qc", "work")
    answer = monorepo.json("decide", "Use Vite", "--supersedes", "1", cwd="packages/web/src")
    assert (answer["ledger"], answer["id"]) == ("packages/web/docs/adr", "0002")
    assert ["keeps its status" in warning for warning in answer["warnings"]] == [True] * (layout == "team")
    statuses = list_statuses(monorepo)
    assert [statuses[title] for title in ("Start web", "Start api", "Use Vite")] == [
        "superseded",
        "active",
        "active",
    ]
    assert "Theirs" not in statuses and monorepo.json("decisions")["warnings"] == []
    assert "packages/api/docs/adr: 2 decisions" in monorepo.ok("decisions").stdout
    assert not monorepo.json("decide", "For all")["ledger"].startswith("packages/")


def test_a_scope_may_start_at_its_package_and_a_push_heeds_it(monorepo):
    assert [one["title"] for one in monorepo.json("why", "packages/web/src/main.ts")["decisions"]] == ["Start web"]
    monorepo.commit("Change", {"packages/web/src/main.ts": "2\n"})
    assert "Start web" in monorepo.ok("gate", "--range", "HEAD~1..HEAD").output


def test_a_packages_records_are_append_only(monorepo):
    monorepo.git("rm", "-q", "packages/api/docs/adr/0002-more.md")
    monorepo.commit("Tidy")
    assert "More api" in monorepo.sessionloop("gate", "--range", "HEAD~1..HEAD").output
    monorepo.git("rm", "-rq", "packages/web/docs")
    monorepo.commit("Tidy more")
    assert monorepo.sessionloop("gate", "--range", "HEAD~1..HEAD").exit_code == 1


def test_a_new_folder_above_the_user_is_the_nearest(monorepo):
    (monorepo.path / "packages/cli/docs/adr").mkdir(parents=True)
    monorepo.ok("decide", "Use click", cwd="packages/cli")
    assert monorepo.exists("packages/cli/docs/adr/0001-use-click.md")


def test_a_cached_folder_shows_each_change(repo):
    repo.write("docs/adr/0001-oak.md", make_record(1, "Oak"))
    assert list_statuses(repo) == list_statuses(repo) == {"Oak": "active"}
    repo.edit("docs/adr/0001-oak.md", "Accepted", "Rejected")
    assert list_statuses(repo) == {"Oak": "rejected"}
    (repo.path / "docs/adr/0001-oak.md").rename(repo.path / "docs/adr/0007-oak.md")
    assert [one["id"] for one in repo.json("decisions")["decisions"]] == ["0007"]


def test_why_gives_a_mention_one_line_and_cuts_a_long_record(repo):
    story = "".join(f"\nParagraph {number} of the background.\n" for number in range(50))
    repo.write("docs/adr/0001-oak.md", make_record(1, "Oak", f"See app.py.\n{story}"))
    repo.write(
        "docs/adr/0002-elm.md", make_record(2, "Elm", f"{story}\n## Decision\n\nPlant.\n\n## Affects\n\n`app.py`\n")
    )
    screen = repo.ok("why", "app.py").stdout
    assert "Elm\n      decision: Plant.\n" in screen and "`sessionloop decisions 0002`" in screen
    assert "Mentioned in:\n  0001  2026-01-01  Oak\n\n" in screen and "Paragraph 49" not in screen


def test_a_templates_status_and_a_topic_say_nothing(repo):
    choices = "[proposed | rejected | accepted | superseded by ADR-0002]"
    repo.write(
        "docs/adr/0001-oak.md", "---\nscope: CI/CD\n---\n" + make_record(1, "Oak").replace("Accepted", choices)
    )
    repo.write("docs/adr/0002-elm.md", make_record(2, "Elm"))
    assert [(one["status"], one["affects"]) for one in repo.json("decisions")["decisions"]] == [("active", [])] * 2


def test_sections_under_a_later_heading_of_decisions_are_named(repo):
    numbered = "".join(f"### 1.{number} Tree\n\n- Why: shade\n\n" for number in range(1, 9))
    repo.write(LEDGER, f"# Log\n\n## 1. Trees\n\n{numbered}## More decisions\n\n### Hedges\n\n- Low\n")
    answer = repo.json("decisions")
    assert len(answer["decisions"]) == 8 and '"Hedges"' in answer["unexplained"][0]


def test_a_file_for_a_month_is_not_one_record(repo):
    repo.write("decisions/2026-01.md", ENTRIES)
    assert list(list_statuses(repo)) == ["Use SQLite", "No accounts"]
    repo.write("decisions/2026-02.md", ENTRIES)
    assert "the records in decisions were not read" in repo.json("decisions")["unexplained"][0]


def test_a_status_that_names_what_resolved_it_is_not_superseded(repo):
    repo.write(LEDGER, ENTRIES.replace("One user.", "One user.\n\n**Status:** Resolved, with D-002"))
    assert set(list_statuses(repo).values()) == {"active"}


def test_numbered_chapters_with_tables_are_called_a_guess(repo):
    chapter = "## {}. Trade-offs\n\n| This | That |\n|---|---|\n| a | b |\n\n"
    repo.write(LEDGER, "# Decision log\n\n" + chapter.format(1) + chapter.format(2))
    assert "a guess" in repo.json("decisions")["unexplained"][0]


def test_plain_front_matter_gets_no_new_key_when_it_is_superseded(repo):
    record = "---\nstatus: accepted\n---\n\n# Oak\n\n## Context\n\nShade.\n"
    repo.commit("Oak", {"docs/adr/0001-oak.md": record})
    repo.ok("decide", "Elm", "--supersedes", "1")
    assert repo.read("docs/adr/0001-oak.md") == record.replace("accepted", "superseded")
    repo.commit("Elm")
    assert list_statuses(repo) == {"Oak": "superseded", "Elm": "active"}
    assert repo.json("gate", "--range", "HEAD~1..HEAD")["findings"] == []


def test_a_list_that_is_indented_below_its_label_has_all_its_items(repo):
    repo.write(LEDGER, f"{ENTRIES}\n- **Rejected:**\n  - Logins\n    for all\n  - Keys\n- **Status:** Accepted\n")
    assert repo.json("decisions")["decisions"][-1]["rejected"] == ["Logins\nfor all", "Keys"]
