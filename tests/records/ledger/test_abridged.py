"""A long ledger of which only the ends are parsed. The truth is a parse of the whole."""

import random
import re
import shutil

import pytest

from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.ledger import cached
from sessionloop.records.ledger.styles import abridged, single_file
from sessionloop.records.ledger.styles.single_file import SingleFile
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project
from tests.hostile import hostile_decision
from tests.records.ledger.examples import NEW, STYLES, TABLE
from tests.support import LEDGER, fake_github_token

# What may stand anywhere in a ledger, and change how all of it is read or extended.
ODDITIES = [
    "",
    "### Open questions\n\n- Why?\n\n",
    "## Notes\n\nSome prose.\n\n",
    "\n| ID | Title |\n|---|---|\n| AD-9000 | Planned |\n| ADR-9000 | Too |\n| D9000 | Too |\n\n",
    "```\n",
    "```\n## AD-5000 · 2026-01-01 · An example\n```\n\n",
    "<!-- never closed\n",
    "## AD-00007 · 25/01/2026 · Padded\n\n",
    "## AD-8000 · 2026-01-01 · Too high\n\n",
    "## 2026-02-02\n\n",
    "This is superseded by AD-3.\n\n",
]


def render_entries(style, count):
    entry = re.sub(r"(?<=01-0)\{n}|(?<=\[2)\{n}|(?<=January )\{n}", "1", STYLES[style]).replace("00{n}", "{n:03}")
    return [entry.format(n=number) for number in range(1, count + 1)]


def render_at_random(dice, style, oddity):
    entries = render_entries(style, 140 + 400 // STYLES[style].count("\n"))[:: dice.choice([1, -1])]
    entries.insert(len(entries) // 2, oddity)
    if dice.random() < 0.2:
        entries.insert(dice.choice([0, len(entries)]), dice.choice(ODDITIES))
    content = "# Decisions\n\n" + TABLE * (style == "rows") + "".join(entries)
    return content.replace("\n", dice.choice(["\n", "\r\n"])).encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"]))


def describe(ledger):
    return ledger.decisions, ledger.questions, ledger.heading, ledger.unexplained


def harm_cache(dice, cache):
    if dice.random() < 0.1:
        shutil.rmtree(cache)
    elif dice.random() < 0.1:
        for slot in cache.iterdir():
            slot.write_bytes(slot.read_bytes().replace(b"Choice", b"Chosen"))


@pytest.mark.parametrize("style", STYLES)
def test_the_cache_changes_no_answer_and_no_byte(repo, home, monkeypatch, style):
    monkeypatch.setattr(abridged, "FEWEST_ENTRIES", 150)
    monkeypatch.setattr(cached, "_LONG_FILE", 1)
    path, project = repo.path / LEDGER, Project(discover.find(repo.path))
    has_ids = style in ("ours", "adr", "short", "chinese", "rows", "named bullets")
    abridged_count = 0
    for seed, oddity in enumerate(ODDITIES if has_ids else [""]):
        dice = random.Random(f"{style}{seed}")
        path.write_bytes(render_at_random(dice, style, oddity))
        for _ in range(2):
            whole = SingleFile(LEDGER, TextFile(path.read_bytes()))
            ledger = cached.open_ledger(project, LEDGER)
            abridged_count += isinstance(ledger, abridged.Abridged)
            assert describe(ledger) == describe(cached.read_content(project)) == describe(whole), seed
            new = dice.choice([NEW, hostile_decision(dice)])
            addition = ledger.plan_addition(new, [])
            assert addition == whole.plan_addition(new, []), seed
            path.write_bytes(addition.data)
            cached.keep_addition(project, ledger, addition)
            harm_cache(dice, home / ".cache/sessionloop")
            if dice.random() < 0.1:
                path.write_bytes(addition.data.replace(b"Choice 110", b"Chosen 110"))
    assert bool(abridged_count) == has_ids


@pytest.fixture
def long_ledger(repo):
    repo.write(LEDGER, "# Decisions\n\n" + "".join(render_entries("ours", 700)))
    repo.ok("decide", "The first")


def test_decide_knows_the_middle_without_parsing_it(repo, long_ledger, monkeypatch):
    sizes = []
    make_page = single_file.make_page
    monkeypatch.setattr(single_file, "make_page", lambda lines: sizes.append(len(lines)) or make_page(lines))
    assert repo.json("decide", "Choice 350")["id"] == "AD-350"
    assert repo.json("decide", "The second")["id"] == "AD-702"
    assert "The second" in repo.ok("decisions").stdout
    assert 0 < max(sizes) < 1000


@pytest.mark.parametrize("is_typed", [True, False])
def test_no_secret_is_carried_into_the_cache(repo, home, long_ledger, is_typed):
    token = fake_github_token()
    if not is_typed:
        repo.edit(LEDGER, "Choice 350", f"Choice {token}")
    project = Project(discover.find(repo.path))
    ledger = cached.open_ledger(project, LEDGER)
    cached.keep_addition(project, ledger, ledger.plan_addition(NEW._replace(context=token * is_typed), []))
    assert not any(token.encode() in slot.read_bytes() for slot in (home / ".cache/sessionloop").iterdir())
