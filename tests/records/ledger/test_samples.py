"""The ledgers in tests/samples, each with an expect.json that says what we should make of it."""

import fnmatch
import json

import pytest

from tests.records.ledger.examples import list_ids
from tests.support import ROOT

TITLE = "Zebra crossing"
DECIDE = ("decide", TITLE, "--context", "For größe\nWhy: a | b", "--rejected", "X", "--rejected", "Y")
# The line end and the encoding.
WAYS_TO_SAVE = {"plain": ("\n", "utf-8"), "crlf": ("\r\n", "utf-8"), "utf-16": ("\n", "utf-16")}


def is_single_file(sample):
    ledger = json.loads((sample / "expect.json").read_bytes())["ledger"]
    return (sample / "repo" / ledger).is_file()


SAMPLES = sorted(
    path for path in (ROOT / "tests/samples").iterdir() if path.is_dir() and not path.match("handoff*")
)
FILES = [(sample.name, saved) for sample in SAMPLES if is_single_file(sample) for saved in WAYS_TO_SAVE]
FOLDERS = [(sample.name, None) for sample in SAMPLES if not is_single_file(sample)]


def encode(content, saved):
    line_end, encoding = WAYS_TO_SAVE[saved]
    return content.replace("\n", line_end).encode(encoding)


def copy_sample(repo, name, saved):
    expected = repo.copy_sample(name)
    if saved:
        repo.write(expected["ledger"], encode(repo.read(expected["ledger"]), saved))
    repo.git("add", "--all")
    return expected


@pytest.mark.parametrize(("name", "saved"), FILES + FOLDERS)
def test_a_sample_is_found_and_read(repo, name, saved):
    expected = copy_sample(repo, name, saved)
    listing = repo.json("decisions")
    assert listing["ledger"] == expected["ledger"]
    assert len(listing["decisions"]) == expected["count"]
    superseded = [decision for decision in listing["decisions"] if decision["status"] == "superseded"]
    assert list_ids(superseded) == expected["superseded"]


@pytest.mark.parametrize(("name", "saved"), FILES + FOLDERS)
def test_a_sample_is_continued_once(repo, name, saved):
    expected = copy_sample(repo, name, saved)
    files_before = repo.files()
    added = repo.json(*DECIDE)
    assert added["warnings"] == []
    # A folder of dated records has no next id to expect: it comes from today's date.
    if (name, saved) in FILES or expected["next_id"]:
        assert added["id"] == expected["next_id"]
    [written] = added["written"]
    assert fnmatch.fnmatch(written, expected.get("new_file", "*" + expected.get("new_suffix", "")))
    assert repo.json(*DECIDE)["repeat"]
    titles = [decision["title"] for decision in repo.json("decisions")["decisions"]]
    assert titles[expected["count"] :] == [TITLE]
    for path in expected["untouched"]:
        assert repo.files()[path] == files_before[path]


@pytest.mark.parametrize(("name", "saved"), FILES)
def test_a_new_entry_lands_in_its_place_and_the_file_is_saved_as_before(repo, name, saved):
    expected = copy_sample(repo, name, saved)
    repo.ok("decide", TITLE, "--context", "A reason for größe\nWhy: a | b", "--rejected", "X")
    data = repo.files()[expected["ledger"]]
    content = data.decode(WAYS_TO_SAVE[saved][1]).replace("\r\n", "\n")
    assert encode(content, saved) == data
    # `index` raises if the text is gone.
    assert content.index(expected["after"]) < content.index(TITLE)
    if expected["before"]:
        assert content.index(TITLE) < content.index(expected["before"])
