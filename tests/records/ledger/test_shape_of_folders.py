"""Folders of records are found by their shape, and all that keeps a ledger works with them."""

import pytest

from tests.safety.gates.test_lost_entries import judge

RECORD = "# {title}\n\n## Status\n\nAccepted\n\n## Context\n\nWind.\n\n## Decision\n\nWe do.\n"
RST = "{title}\n======\n\n:Status: Accepted\n\nContext\n-------\n\nWind.\n\nDecision\n--------\n\nWe do.\n"
ADOC = "= {title}\n\n== Status\n\nAccepted\n\n== Context\n\nWind.\n\n== Decision\n\nWe do.\n"
POST = "---\nstatus: draft\n---\n\n# {title}\n\n## Context\n\nIt rained.\n"
PACKAGES = """\
project:
  adrFolder: ./docs/adr
  packages:
    - name: shop
      path: ./shop
      adrFolder: ./shop/docs/adr
"""


def make_records(folder, content=RECORD, suffix="md"):
    names = {"0001-oak": "Oak", "0002-elm": "Elm"}
    return {f"{folder}/{name}.{suffix}": content.format(title=title) for name, title in names.items()}


def list_titles(repo, **options):
    return [decision["title"] for decision in repo.json("decisions", **options)["decisions"]]


@pytest.mark.parametrize(("content", "suffix"), [(RECORD, "md"), (RST, "rst"), (ADOC, "adoc")])
def test_a_folder_of_any_name_is_read_and_continued(repo, content, suffix):
    repo.commit("Records", make_records("notes/choices", content, suffix))
    added = repo.json("decide", "Ash", "--context", ".. include:: x\n~~~~", "--supersedes", "1")
    assert added["written"] == [f"notes/choices/0003-ash.{suffix}", f"notes/choices/0001-oak.{suffix}"]
    assert (added["new_ledger"], added["warnings"]) == (False, [])
    assert [old["status"] for old in repo.json("decisions")["decisions"]] == ["superseded", "active", "active"]
    assert "\n.. include" not in repo.read(added["written"][0]) or suffix == "md"


@pytest.mark.parametrize(
    "command",
    [["--index-version", "4"], ["--split-index"], ["--skip-worktree", "choices/0001-oak.md"]],
    ids=["compressed", "split", "extended flags"],
)
def test_every_form_of_the_index_is_searched(repo, command):
    repo.commit("Records", make_records("choices"))
    repo.git("update-index", *command)
    assert list_titles(repo) == ["Oak", "Elm"]


@pytest.mark.parametrize(
    "files",
    [
        make_records("writing", POST),
        make_records("guide", "# {title}\n\nType this.\n"),
        *map(make_records, ["vendor/x/docs/adr", "tests/data/adr", "_posts", "db/migrations", "changelog.d"]),
    ],
    ids=lambda files: min(files),
)
def test_other_numbered_files_are_no_ledger(repo, files):
    repo.commit("Files", files)
    added = repo.json("decide", "Ash")
    assert (added["ledger"], added["new_ledger"]) == ("DECISIONS.md", True)
    assert added["warnings"] == ["no ledger was found, so this decision starts DECISIONS.md"]
    assert not repo.json("decide", "Yew")["new_ledger"]


def test_a_usual_place_comes_first_and_the_other_folder_is_named(repo):
    repo.commit("Records", make_records("choices") | {"DECISIONS.md": "# Decisions\n\n## D-1: Yew\n"})
    listing = repo.json("decisions")
    assert listing["ledger"] == "DECISIONS.md"
    assert "the records in choices were not read" in listing["unexplained"][0]
    repo.config("ledger: DECISIONS.md\n")
    assert repo.json("decisions")["unexplained"] == []


def test_a_second_file_in_a_usual_place_is_named(repo):
    repo.commit("Ledgers", dict.fromkeys(["DECISIONS.md", "docs/DECISIONS.md"], "## D-1: Yew\n"))
    assert "docs/DECISIONS.md were not read" in repo.json("decisions")["unexplained"][0]


def test_files_that_were_not_read_are_counted(repo):
    repo.commit("Records", make_records("docs/adr", suffix="org") | {"docs/adr/0001-oak.png": ""})
    note = "docs/adr has 2 files that may be records, 0 read; not read: 0001-oak.org, 0002-elm.org"
    for reply in (repo.json("decisions"), repo.json("decide", "Ash")):
        assert reply["unexplained"] == reply["warnings"] == [note]


def test_rules_around_a_record_are_no_front_matter(repo):
    repo.commit("Records", make_records("docs/adr", f"---\n{RECORD}---\n"))
    assert list_titles(repo) == ["Oak", "Elm"]


def test_a_number_needs_no_separator(repo):
    repo.commit("Records", {"ourDecisionRecords/0001PlantOak.md": RECORD.format(title="Oak")})
    assert repo.json("decide", "Elm")["id"] == "0002"


def test_records_named_by_their_titles_are_continued_so(repo):
    repo.commit("Records", {"docs/adr/plant-oak.md": RECORD.format(title="Oak")})
    assert repo.json("decide", "3 elms")["written"] == ["docs/adr/3-elms.md"]
    assert list_titles(repo) == ["Oak", "3 elms"]


def test_the_root_as_the_ledger_lists_each_record_once(repo):
    repo.commit("Records", make_records("."))
    repo.git("switch", "-c", "other")
    repo.commit("Another", {"0003-yew.md": RECORD.format(title="Yew")})
    repo.git("switch", "-")
    repo.config("ledger: .\n")
    assert repo.json("decide", "Ash")["written"] == ["0004-ash.md"]
    assert list_titles(repo) == ["Oak", "Elm", "Ash"]


@pytest.mark.parametrize(
    ("title", "name"),
    [("Кэш в Redis", "кэш-в-redis"), ("使用缓存", "使用缓存"), ("Café für alle", "cafe-fur-alle")],
)
def test_a_title_in_any_script_names_its_file(repo, title, name):
    repo.commit("Records", make_records("docs/adr"))
    assert repo.json("decide", title)["written"] == [f"docs/adr/0003-{name}.md"]


def test_packages_are_read_together_and_written_where_one_stands(repo, at):
    at("2026-03-04T09:00:00Z")
    records = {"docs/adr/20260101-oak.md": "Oak", "shop/docs/adr/20260102-elm.md": "Elm"}
    files = {path: RECORD.format(title=title) for path, title in records.items()}
    repo.commit("Records", files | {".log4brains.yml": PACKAGES})
    written, old = repo.json("decide", "Ash", "--supersedes", "Oak", cwd="shop")["written"]
    assert written == "shop/docs/adr/20260304-ash.md"
    assert "(../../../docs/adr/20260101-oak.md)" in repo.read(written)
    assert "Superseded by [20260304-ash](../../shop/docs/adr/20260304-ash.md)" in repo.read(old)
    assert repo.json("decide", "Yew")["written"] == ["docs/adr/20260304-yew.md"]
    assert sorted(list_titles(repo)) == ["Ash", "Elm", "Oak", "Yew"]
    repo.git("clean", "-fd")
    repo.ok("restore")
    assert repo.exists(written)


@pytest.mark.parametrize("deleted", ["choices/0001-oak.rst", "choices"])
def test_a_push_may_not_delete_records_even_if_too_few_are_left_to_be_found(repo, deleted):
    base = repo.commit("Records", make_records("choices", RST, "rst") | make_records("writing", POST))
    repo.git("rm", "-r", "writing")
    assert judge(repo, base) == []
    repo.git("rm", "-r", deleted)
    assert set(judge(repo, base)) == {"deleted-entry"}


def test_a_cleaned_record_is_restored(repo):
    repo.commit("Records", make_records("choices", RST, "rst"))
    repo.ok("decide", "Ash")
    repo.git("clean", "-fd")
    assert repo.json("restore")["restored"] == ["choices/0003-ash.rst"]
