"""Seeded property tests for the parsers and writers. markdown-it is the judge of what is structure."""

import random

import pytest

from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.references import mark_superseded
from sessionloop.records.ledger.styles.folder import Folder
from sessionloop.records.ledger.styles.single_file import SingleFile
from tests.hostile import hostile_decision, structure
from tests.records.ledger.examples import STYLES, render_style
from tests.support import ROOT

FOLDERS = [
    "adr-tools-adr-dir",
    "log4brains-dated-files",
    "madr-beside-db-migration-decoy",
    "adr-folder-project-prefix",
    "adr-folder-rst",
]


def save_at_random(dice, content):
    content += dice.choice(["", "\n## Open questions\n\n- What next?\n"])
    content = content.replace("\n", dice.choice(["\n", "\r\n"]))
    return content.encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"]))


def is_one_insertion(before, after):
    for position, byte in enumerate(before):
        if after[position] != byte:
            return after.endswith(before[position:])
    return True


def count_blocks(data):
    """The number of headings and code fences."""
    return len(structure(TextFile(data).text))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("numbers", [(1, 2, 3), (3, 2, 1)], ids=["oldest first", "newest first"])
def test_adding_keeps_every_byte_and_reads_back_as_one_more(style, numbers):
    headings_per_entry = int(STYLES[style].startswith("#"))
    for seed in range(40):
        dice = random.Random(f"{style}{seed}")
        data = save_at_random(dice, render_style(style, numbers))
        for old_count in (3, 4):
            ledger = SingleFile("D.md", TextFile(data))
            new = hostile_decision(dice)
            added = ledger.plan_addition(new, [])
            assert is_one_insertion(data, added.data), new
            assert not added.warning
            assert count_blocks(added.data) == count_blocks(data) + headings_per_entry, new

            *older, newest = mark_superseded(SingleFile("D.md", TextFile(added.data)).decisions)
            assert len(older) == old_count, new
            assert older == ledger.decisions, new
            assert (newest.id, newest.check, newest.affects) == (added.id, new.check, new.affects), new
            assert newest.is_active, new
            assert added.id not in [decision.id for decision in older if decision.id]
            data = added.data


@pytest.mark.parametrize("name", FOLDERS)
def test_a_record_in_a_folder_reads_back_as_one_more(name):
    paths = (ROOT / "tests/samples" / name / "repo").glob("*/*/*")
    files = {f"adr/{path.name}": TextFile(path.read_bytes()) for path in paths}
    folder = Folder("adr", files)
    for seed in range(60):
        new = hostile_decision(random.Random(seed))
        added = folder.plan_addition(new, [])
        assert added.path not in files
        decisions = Folder("adr", files | {added.path: TextFile(added.data)}).decisions
        assert len(decisions) == len(folder.decisions) + 1
        [read_back] = [decision for decision in decisions if decision.id == added.id]
        assert read_back.check == new.check, new
        assert read_back.is_active, new


DAYS = "# Log\n\n" + "".join(
    f"## 2026-01-0{{{place}}}\n\n### D-{{{place}}}: Tree\n\nWhy: shade\n\n" for place in range(3)
)
INDEXED = "# Log\n\n" + "".join(f"- [D-{{{place}}}: Tree](#d-{{{place}}}-tree)\n" for place in range(3)) + "\n"
INDEXED += "".join(f"## D-{{{place}}}: Tree\n\nWhy: shade\n\n" for place in range(3))


@pytest.mark.parametrize("style", [*STYLES, DAYS, INDEXED, ""], ids=lambda style: style[:20])
@pytest.mark.parametrize("numbers", [(1, 2, 3), (3, 2, 1)], ids=["oldest first", "newest first"])
def test_several_at_once_are_as_one_by_one(style, numbers):
    file = TextFile((render_style(style, numbers) if style in STYLES else style.format(*numbers)).encode())
    days = ["2026-03-04", "2026-03-04", "2026-03-05"]
    new = [
        Decision(f"Use tabs {name}", date=day, context="Habit", author="A")
        for name, day in zip("abc", days, strict=True)
    ]
    additions = SingleFile("D.md", file).plan_additions(new, [])
    assert [bool(addition.data) for addition in additions] == [False, False, True]
    for decision, addition in zip(new, additions, strict=True):
        single = SingleFile("D.md", file).plan_addition(decision, [])
        assert single.id == addition.id
        file = TextFile(single.data)
    assert TextFile(additions[-1].data).text == file.text
