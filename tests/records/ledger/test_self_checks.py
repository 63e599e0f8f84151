"""What may have been misread or left behind is said, and a ledger that was read rightly gets no warning."""

import pytest

from tests.records.ledger.examples import NEW, parse_ledger
from tests.records.ledger.test_shape_of_folders import make_records

README = "docs/adr/README.md"
THREE_RECORDS = make_records("docs/adr") | {"docs/adr/0003-fir.md": "# Fir\n"}
TABLE = "| ID | Decision |\n|-|-|\n" + "".join(f"| ADR-00{number} | Tree |\n" for number in (1, 2, 3))
ENTRIES = "".join(f"## D-{number}: Oak\n\nWhy: shade\n\n" for number in (1, 2, 3))


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ("1. [ ] Oak\n2. [x] Elm\n3. [ ] Ash\n", "things to do"),
        ("## Decisions to make\n\n1. Oak\n2. Elm\n3. Ash\n", "things to do"),
        ("- **Fix the gate.** It sticks\n- **Add a pond.** Soon\n- **Which soil?**\n", "things to do"),
        ("## 1. Beds\n\n- [ ] Dig\n\n## 2. Lawn\n\n- [ ] Mow\n", "things to do"),
        (
            "## Decisions\n\n### Oak\n\nWhy: a\n\n### Elm\n\nWhy: b\n\n## Ideas\n\n### Pond\n\n### Fir\n\nWhy: c\n",
            '15 "Pond"',
        ),
        ("".join(f"## 2026-01-0{day} Oak\n\n" for day in (5, 4, 3, 2, 9)), "its latest day is 2026-01-09"),
        (f"- D-1: Oak\n- D-2: Oak\n- D-3: Oak\n- D-4: Fir\n\n{ENTRIES}", "lists D-4, for which no entry"),
        (
            "| Decision | Why |\n|-|-|\n| Oak | a |\n\n| Area | Choice | Why |\n|-|-|-|\n| a | b | c |\n",
            "not read",
        ),
    ],
)
def test_a_doubt_is_reported(body, note):
    [unexplained] = parse_ledger(f"# Decisions\n\n{body}").unexplained
    assert note in unexplained


@pytest.mark.parametrize(
    "body",
    [
        "- Oak\n- Elm\n- Ash\n",
        "| Decision | Why |\n|-|-|\n| Oak | Shade |\n| Elm | Wood |\n",
        ENTRIES.replace("## D-3", "## Scope\n\nThe garden.\n\n## D-3"),
        ENTRIES.replace("shade\n", "shade\n" + "More.\n" * 8) + "## Glossary\n\n" + "Word.\n" * 14,
    ],
    ids=["points", "table without ids", "a section of another kind", "a closing section"],
)
def test_a_sound_ledger_gets_no_warning(body):
    ledger = parse_ledger(f"# Decisions\n\n{body}")
    added = ledger.plan_addition(NEW, [])
    after = parse_ledger(added.data.decode())
    assert len(after.decisions) == len(ledger.decisions) + 1 > 2
    assert (ledger.unexplained, added.warning, after.unexplained) == ((), "", ())


def test_a_second_index_in_the_file_is_pointed_out():
    ledger = parse_ledger(f"# Decisions\n\nTrees, see D-1\nShrubs, see D-2\nBeds, see D-3\n\n{ENTRIES}")
    assert "add D-4 there by hand" in ledger.plan_addition(NEW, []).warning


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (README, "## 0001\n\n## 0002\n\n## 0003\n"),
        ("mkdocs.yml", "nav:\n- adr/0001-oak.md\n- adr/0002-elm.md\n- adr/0003-fir.md\n"),
        (README, "- 0001 Oak\n- 0002 Elm\n- 0003 Fir\n\n## Again\n\n- 0003 Fir\n- 0002 Elm\n- 0001 Oak\n"),
    ],
)
def test_a_file_that_names_most_records_and_fell_behind_is_pointed_out(repo, path, content):
    repo.commit("Records", THREE_RECORDS | {path: content})
    [warning] = repo.json("decide", "Ash")["warnings"]
    assert warning.startswith(f"{path} names most records")


def test_an_empty_index_is_pointed_out(repo):
    repo.commit("Records", {README: "| ADR | Title |\n|-|-|\n"})
    assert "has an empty table" in repo.json("decide", "Ash")["warnings"][0]


def test_an_id_that_only_the_index_has_is_taken(repo):
    repo.commit("Records", make_records("docs/adr") | {README: TABLE})
    added = repo.json("decide", "Ash")
    assert added["unexplained"] == [f"{README} lists ADR-003, for which no record was read"]
    assert repo.read(README) == f"{TABLE}| ADR-004 | Ash |\n"


@pytest.mark.parametrize("records", [{}, {"docs/adr/002-elm.md": "# Elm\n\nStatus: accepted\n"}])
def test_a_readme_that_holds_the_decisions_is_the_ledger(repo, records):
    repo.commit("Records", records | {README: TABLE})
    added = repo.json("decide", "Ash")
    assert (added["id"], added["written"], added["warnings"]) == ("ADR-004", [README], [])


def test_a_row_that_links_to_an_older_entry_keeps_its_own_id():
    index = "- D-1: Oak\n- D-2: Oak\n- D-3: Oak\n- D-4: Fir, which is taller than [the oak](#d-1-oak)\n"
    assert parse_ledger(f"# Decisions\n\n{index}\n{ENTRIES}").plan_addition(NEW, []).id == "D-5"


def test_headings_and_the_tops_of_tables_are_not_text_left_out():
    tables = "".join(f"## {bed}\n\n| Decision | Why |\n|-|-|\n| Oak | Shade |\n\n" for bed in "ABCDEF")
    assert parse_ledger(f"# Decisions\n\n{tables}").unexplained == ()


def test_a_folder_of_another_use_is_pointed_out(repo):
    repo.commit("Code", {"adr/main.c": "", "adr/.gitkeep": ""})
    assert repo.json("decisions")["unexplained"] == ["adr has no records, but holds main.c, so it may be no ledger"]


def test_a_template_that_the_first_record_ignores_is_pointed_out(repo):
    repo.commit("Rules", {README: "Write this:\n\n```markdown\n# choice-N: title\n```\n"})
    assert f"the template in {README}" in repo.json("decide", "Ash")["warnings"][0]


def test_an_index_goes_on_across_a_blank_line():
    index = "- D-5: Ash\n\n- D-4: Fir\n- D-3: Oak\n- D-2: Oak\n- D-1: Oak\n"
    added = parse_ledger(f"# Decisions\n\n{index}\n{ENTRIES}").plan_addition(NEW, [])
    assert f"- D-6: Use tabs\n{index}" in added.data.decode()
