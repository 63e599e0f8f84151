"""A new entry's body has the shape of the newest one's."""

import random

import pytest

from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger.styles.folder import Folder
from tests.hostile import hostile_decision
from tests.records.ledger.examples import NEW, parse_ledger

# An entry, to be filled in with its number, and the start of the one that follows two such.
IN_A_FILE = {
    "order and spacing": (
        "## D-{n}: Oak\n\n**Decision:** Plant\n**Why:** Shade\n**Date:** 25 April 2026\n\n",
        "**Decision:** Use tabs\n**Why:** Habit\n**Date:** 4 March 2026\n**Author:** A\n",
    ),
    "lists under labels": ("## D-{n}: Oak\n\n**Why:**\n- Shade\n\n", "**Why:**\n- Habit\n"),
    "prose": ("## D-{n}: Oak\n\nIt gives shade.\n\n", "Use tabs\n\nHabit\n\n**Date:**"),
    "bullets": ("## D-{n}: Oak\n\n* Shade\n* Wood\n\n", "Use tabs\n\n* Habit\n"),
    "table of facts": (
        "## D-{n}: Oak\n\n| Field | Value |\n|-|-|\n| **Status** | agreed |\n| **Why** | Shade |\n\n",
        "| Field | Value |\n|-|-|\n| **Status** | agreed |\n| **Why** | Habit |\n\n",
    ),
    "whose choice": (
        "## Tree {n}x\n\n**Acme choice:** Oak\n\n**Why it matters:** Shade\n\n",
        "**Acme choice:** Use tabs\n\n**Why it matters:** Habit\n",
    ),
    "usual status": ("## D-{n}: Oak\n\nStatus: aceita\n\n", "Status: aceita\n"),
    "carried out": ("## D-{n}: Oak\n\nStatus: Implemented\n\n", "Status: Accepted\n"),
    "columns": (
        "| Area | Choice | Why |\n|-|-|-|\n| The {n}x bed | Oak | Shade |\n\n",
        "| Use tabs | Use tabs | Habit",
    ),
    "reason after the title": ("{n}. **Oak** — it gives shade\n", "3. **Use tabs** — Habit\n"),
    "labels of an item": ("- D-{n}: Oak\n    * **Why:** Shade\n", "    * **Why:** Habit\n    * **Author:** A\n"),
}
IN_A_FOLDER = {
    "labels": ("# Oak\n\n**Decision:** Plant\n\n**Why:** Shade\n", "**Decision:** Use tabs\n\n**Why:** Habit\n"),
    "prose": ("# Oak\n\nStatus: accepted\n\nIt gives shade.\n", "Date: 2026-03-04\n\nHabit\n"),
    "numbered sections": (
        "# Oak\n\n## 1. Decision\n\n- Plant\n\n## 2. Notes\n\nA\n\n## 3. Reasons and costs\n\nShade\n",
        "# Use tabs\n\n- Date: 2026-03-04\n\n## 1. Decision\n\n- Use tabs\n\n## 2. Reasons and costs\n\nHabit\n",
    ),
    "labels in a summary": ("# Oak\n\n## Summary\n\n**Decision:** Plant\n", "## Context\n\nHabit\n"),
    "title in front matter": ("---\ntitle: Oak\nstatus: Accepted\n---\n\n## Context\n\nA\n", "---\n\n- Date: 2026"),
    "two statuses": ("---\nstatus: ok\n---\n\n# Oak\n\nStatus: ok\n\n## Context\n\nA\n", "tabs\n\nStatus: ok\n"),
    "French": ("# Oak\n\n## Contexte et problème\n\nA\n\n## Décision\n\nB\n", "## Contexte et problème\n\nHabit"),
}


def make_ledger(entry):
    return parse_ledger("# Decisions\n\n" + entry.format(n=1) + entry.format(n=2))


def make_files(record, names=("0001-oak.md", "0002-elm.md")):
    return {f"adr/{name}": TextFile(record.encode()) for name in names}


@pytest.mark.parametrize("shape", IN_A_FILE)
def test_an_entry_follows_the_newest(shape):
    entry, expected = IN_A_FILE[shape]
    added = make_ledger(entry).plan_addition(NEW, [])
    *_, new = parse_ledger(added.data.decode()).decisions
    assert expected in f"{new.text}\n"
    assert (new.title, new.context, new.date, added.warning) == (NEW.title, NEW.context, NEW.date, "")


@pytest.mark.parametrize("shape", IN_A_FILE)
def test_any_text_is_read_back_as_from_our_own_style(shape):
    ledger = make_ledger(IN_A_FILE[shape][0])
    for seed in range(40):
        new = hostile_decision(random.Random(seed))
        *old, read = parse_ledger(ledger.plan_addition(new, []).data.decode()).decisions
        assert old == ledger.decisions, new
        assert (read.check, read.affects, read.is_active) == (new.check, new.affects, True), new
        assert read.context.replace("<br/>", "<br>").split() == new.context.split(), new


@pytest.mark.parametrize("shape", IN_A_FOLDER)
def test_a_record_follows_the_newest(shape):
    record, expected = IN_A_FOLDER[shape]
    files = make_files(record)
    added = Folder("adr", files).plan_addition(NEW, [])
    assert expected in added.data.decode()
    new = Folder("adr", files | {added.path: TextFile(added.data)}).decisions[-1]
    assert (new.title, new.context, new.date) == (NEW.title, NEW.context, NEW.date)


def test_parts_with_unknown_names_are_pointed_out():
    ledger = make_ledger("## D-{n}: Oak\n\n**Problem:** Sun\n\n**Remedy:** Oak\n\n")
    assert "under Remedy" in ledger.plan_addition(NEW, []).warning
    folder = Folder("adr", make_files("# Oak\n\n## Aanleiding\n\nZon\n\n## Besluit\n\nEik\n"))
    assert "under Aanleiding, Besluit" in folder.plan_addition(NEW, []).warning


def test_asciidoc_may_have_markdown_headings():
    record = "# 1. Oak\n\n## Status\n\nRejected\n\n## Context\n\n```\n# code\n```\n"
    folder = Folder("adr", make_files(record, ["0001-oak.adoc"]))
    assert [(old.title, old.status) for old in folder.decisions] == [("Oak", "rejected")]
    assert folder.plan_addition(NEW, []).data.startswith(b"# 2. Use tabs\n\nDate: 2026-03-04\n\n## Status\n")


def test_a_file_name_in_words_is_followed():
    folder = Folder("adr", make_files("# Oak\n", ["ADR-001 — Plant an oak.md"]))
    assert folder.plan_addition(NEW, []).path == "adr/ADR-002 — Use tabs.md"


def test_a_day_in_a_record_s_title_is_followed():
    folder = Folder("adr", make_files("# 2026-01-02: Oak\n", ["2026-01-02-oak.md"]))
    assert folder.plan_addition(NEW, []).data.startswith(b"# 2026-03-04: Use tabs\n")


def test_a_footer_stays_at_the_end():
    added = parse_ledger("## D-1: Oak\n\nWhy: shade\n\n---\n\n*Kept by the gardener*\n").plan_addition(NEW, [])
    assert added.data.endswith(b"Author: A\n\n---\n\n*Kept by the gardener*\n")
