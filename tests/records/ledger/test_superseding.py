"""`--supersedes` in a folder sets the old record's status and its index row, and nothing else."""

import pytest

from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger.record_names import RecordName
from sessionloop.records.ledger.styles import status_edit
from sessionloop.records.ledger.styles.record import Record
from tests.records.ledger.examples import read_statuses
from tests.support import tool

OLD, INDEX = "doc/adr/0001-oak.md", "doc/adr/README.md"
RECORD = "# 1. Oak\n\nDate: 2026-01-02\n\n## Status\n\nAccepted\n\n## Context\n\nGröße.\n\n## Decision\n\nAccepted"
ROWS = "| ADR | Title | Status |\n|---|---|---|\n| [0001](0001-oak.md) | Oak |  Accepted |\n"
SET = "Superseded by [0002](0002-elm.md)"
SUPERSEDE = ("decide", "Elm", "--supersedes", "1")


@pytest.fixture
def records(repo):
    repo.commit("Records", {OLD: RECORD, INDEX: ROWS})
    return repo


def list_findings(repo, start="HEAD^"):
    return [finding["rule"] for finding in repo.json("gate", "--range", f"{start}..HEAD")["findings"]]


@pytest.mark.parametrize(
    ("suffix", "before", "after"),
    [
        ("md", "# Oak\n\n- **Status:** ✅ Accepted  \n", "# Oak\n\n- **Status:** Superseded by 0002  \n"),
        ("md", "# Oak\n\n**Status: accepted**\n", "# Oak\n\n**Status: superseded by 0002**\n"),
        ("md", "# Oak\n\nStatus: Active (2026-01-02)\n", "Status: Superseded by 0002; was Active (2026-01-02)\n"),
        ("md", "# Oak\n\n**Date:** 2026-01-02 · **Status:** Active\n", "· **Status:** Superseded by 0002\n"),
        ("md", "# Oak\n\n| | |\n|-|-|\n| Status | Draft |\n", "| Status | Superseded by 0002 |\n"),
        ("md", "# Oak\n\n| Date | Status |\n|-|-|\n| 2026-01-02 | Draft |\n", "02 | Superseded by 0002 |\n"),
        ("md", '---\nstatus: "accepted" # ok\n---\n# Oak\n', 'status: "superseded" # ok\n'),
        ("md", "---\nstatus: active\n---\nEstado: Aceita\n", "status: superseded\n---\nEstado: Superseded by 0002"),
        ("rst", "Oak\n===\n\nStatus\n------\n\nAccepted\n", "------\n\nSuperseded by 0002\n"),
        ("adoc", "= Oak\n:status: accepted\n", ":status: superseded by 0002\n"),
    ],
)
def test_the_status_is_set_where_it_stands(suffix, before, after):
    old = Record(f"0001-oak.{suffix}", TextFile(before.encode()), RecordName(number="0001"))
    new = status_edit.set_superseded(old, "0002")
    assert after in new.file.text and len(new.file.lines) == len(old.file.lines)
    assert (new.decision.status, new.decision.hash) == ("superseded", old.decision.hash)
    assert status_edit.differ_only_in_status(old.decision, new.decision)


@pytest.mark.parametrize(
    ("row", "after"),
    [
        ("- [Oak](0001-oak.md) (accepted)", "- [Oak](0001-oak.md) (superseded)"),
        ("- [Oak](0001-oak.md) — **Accepted**", "- [Oak](0001-oak.md) — **Superseded**"),
        ("| 0001 | Active oaks | Accepted |", "| 0001 | Active oaks | Superseded |"),
        ("- [Oak is accepted](0001-oak.md)", "- [Oak is accepted](0001-oak.md)"),
    ],
)
def test_only_the_status_in_a_row_is_set(row, after):
    assert status_edit.set_row_superseded([row], 0) == after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_no_other_byte_changes_and_the_gate_allows_it(repo, encoding):
    def encode(content):
        return content.replace("\n", "\r\n").replace("Accepted\r\n", "Accepted\n").encode(encoding)

    repo.commit("Records", {OLD: encode(RECORD), INDEX: ROWS})
    assert repo.json(*SUPERSEDE)["warnings"] == []
    assert repo.files()[OLD] == encode(RECORD).decode(encoding).replace("Accepted", SET, 1).encode(encoding)
    assert repo.read(INDEX) == ROWS.replace("Accepted", "Superseded") + "| [0002](0002-elm.md) | Elm | Accepted |\n"
    repo.commit()
    assert list_findings(repo) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("Größe", "Size"), (SET, f"{SET}, and never meant"), (SET, "Rejected"), ("2026-01-02", "2026-01-03")],
)
def test_any_other_edit_is_still_named(records, old, new):
    records.ok(*SUPERSEDE)
    records.edit(OLD, old, new)
    records.commit()
    assert list_findings(records) == ["edited-entry"]


def test_a_status_with_no_successor_is_an_edit(records):
    records.commit("Edit", {OLD: RECORD.replace("Accepted", SET, 1)})
    assert list_findings(records) == ["edited-entry"]


def test_a_dry_run_and_a_repeat_change_nothing(records):
    before = records.files()
    assert records.json(*SUPERSEDE, "--dry-run")["warnings"] == []
    assert records.files() == before
    assert OLD in records.json(*SUPERSEDE)["written"]
    assert records.json(*SUPERSEDE)["written"] == []


@pytest.mark.parametrize("unwritten", [(OLD, INDEX), (OLD,), (INDEX,)])
def test_a_repeat_finishes_what_a_kill_left(records, unwritten):
    records.ok(*SUPERSEDE)
    whole = records.files()
    records.git("checkout", "--", *unwritten)
    assert read_statuses(records) == {"0001": "superseded", "0002": "active"}
    assert records.json(*SUPERSEDE)["repeat"]
    assert records.files() == whole


def test_nothing_is_lost_by_it_and_restore_brings_it_back(records):
    records.ok("wrap", "--next", "Go on")
    records.commit()
    records.ok(*SUPERSEDE)
    whole = records.files()
    assert "concerning" not in records.verdicts().values()
    assert records.json("restore")["written"] == []
    records.git("checkout", "--", ".")
    records.git("clean", "-fd")
    records.ok("restore")
    assert records.files() == whole


def test_a_status_that_cannot_be_set_is_named(records):
    records.commit("More", {"doc/adr/0002-ash.md": "# 2. Ash\n\n## Decision\n\nAsh.\n"})
    added = records.json("decide", "Elm", "--supersedes", "2")
    assert "could not set the status in doc/adr/0002-ash.md" in added["warnings"][-1]
    assert "doc/adr/0002-ash.md" not in added["written"]


def test_the_private_layout_writes_nothing_and_says_so(records):
    records.ok("init", "--private", "--no-hooks")
    before = records.files()
    assert f"{OLD} keeps its status" in records.json(*SUPERSEDE)["warnings"][0]
    assert records.files() == before and read_statuses(records)["0001"] == "superseded"


def test_a_teams_branches_only_add_and_collect_sets_the_status(records):
    records.ok("init", "--team", "--no-hooks")
    start = records.commit("Set up")
    for branch, title in (("one", "Elm"), ("two", "Ash")):
        records.git("switch", "-qc", branch, start)
        added = records.json("decide", title, "--supersedes", "1")
        assert len(added["written"]) == 1 and "`sessionloop collect` sets it" in added["warnings"][0]
        records.commit()
        assert records.json("collect")["written"] == []
    records.git("switch", "-q", "main")
    records.git("merge", "-q", "--no-edit", "one", "two")
    records.ok("collect", "--commit")
    assert SET in records.read(OLD) and "| Oak |  Superseded |" in records.read(INDEX)
    assert list_findings(records) == [] and records.git("status", "--porcelain") == ""
    assert records.json("collect")["written"] == []


@pytest.mark.parametrize("old", [RECORD, "---\nstatus: accepted\n---\n# Oak\n\n## Decision\n\nOak.\n"])
def test_a_successor_in_another_package_is_not_taken_for_a_neighbour(repo, old):
    names = ("api/docs/adr/0001-oak.md", "api/docs/adr/0002-ash.md", "web/docs/adr/0001-fir.md")
    repo.commit("Packages", dict(zip(names, (old, "# Ash\n", "# Fir\n"), strict=True)))
    assert repo.json("decide", "Elm", "--supersedes", "Oak", cwd="web")["written"][1:] == [names[0]]
    listed = {one["title"]: one for one in repo.json("decisions")["decisions"]}
    assert [title for title, one in listed.items() if one["status"] == "superseded"] == ["Oak"]
    assert repo.json("open-loops")["loops"] == []
    repo.commit()
    assert list_findings(repo) == []


@pytest.mark.tools
def test_the_real_adr_tools_carry_on_after_us(repo):
    adr = tool("adr")
    repo.run(adr, "init")
    repo.commit()
    repo.ok("decide", "Use a queue", "--supersedes", "1")
    assert "doc/adr/0002-use-a-queue.md" in repo.run(adr, "list").stdout
    assert "[2. Use a queue]" in repo.run(adr, "generate", "toc").stdout
    repo.commit()
    assert "0003-later.md" in repo.run("env", "EDITOR=true", "VISUAL=true", adr, "new", "-s", "2", "Later").stdout
    assert read_statuses(repo) == {"0001": "superseded", "0002": "superseded", "0003": "active"}
    repo.commit()
    assert list_findings(repo) == list_findings(repo, "HEAD~2") == []


@pytest.mark.tools
@pytest.mark.parametrize("layout", ["root", "team"])
def test_the_real_adrinaline_accepts_what_we_write_and_we_read_its(repo, layout):
    def adrinaline(*words):
        result = repo.run(program, *words)
        assert result.exit_code == 0, result.output
        return result.stdout

    program = tool("adrinaline")
    adrinaline("init")
    repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit("Set up", {"src/a.py": "1\n"})
    repo.git("switch", "-qc", "work")
    repo.ok("decide", "Use a queue", "--supersedes", "1", "--affects", "src/**")
    adrinaline("check", "--strict")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "work")
    repo.ok("collect")
    repo.commit()
    adrinaline("check", "--strict")
    assert "status: superseded\nsuperseded-by: [2]\n" in repo.read("docs/adr/0001-record-architecture-decisions.md")
    assert "Use a queue" in adrinaline("for", "src/a.py")
    assert set(list_findings(repo) + list_findings(repo, "HEAD~2")) <= {"decision"}
    adrinaline("new", "Later", "--accepted", "--supersedes", "2", "--scope", "app.py")
    assert read_statuses(repo) == {"0001": "superseded", "0002": "superseded", "0003": "active"}
    assert "Later" in repo.ok("why", "app.py").stdout
