"""Single files that hold more than decisions, or mark theirs only loosely."""

import pytest

from tests.records.ledger.examples import NEW, parse_ledger

TREES = ["Oak", "Elm", "Ash"]


def list_titles(content):
    return [old.title for old in parse_ledger(content).decisions]


def add_decision(content):
    return parse_ledger(content).plan_addition(NEW, []).data.decode()


def test_numbered_questions_do_not_beat_the_part_headed_as_decisions():
    settled = "".join(f"#### {tree}\n\nWhy: shade\n\n" for tree in TREES[:2] * 2)
    settled += "#### Ash\n\nStatus: settled\n\n"
    questions = "## Open questions\n\n### 1. Pond\n\nWhere?\n\n### 2. Shed\n\nWhen?\n"
    content = f"# Garden\n\n## Settled decisions\n\n### Trees\n\n{settled}{questions}"
    assert list_titles(content) == ["Oak", "Elm", *TREES]
    assert list_titles(add_decision(content)) == ["Oak", "Elm", *TREES, NEW.title]
    assert add_decision(content).endswith(questions)


def test_short_topics_over_prose_are_not_guessed_at():
    ledger = parse_ledger("## Decision log\n" + "".join(f"\n### {tree}\n\nWe chose it.\n" for tree in TREES))
    assert ledger.decisions == [] and "no entry that could be read" in ledger.unexplained[0]


@pytest.mark.parametrize("lead", ["Decision: ", ""])
def test_a_heading_that_lacks_the_common_form_is_named_and_is_no_entry(lead):
    titles = [f"Water the {tree} each {day}" for tree in TREES for day in ("Monday", "Friday")]
    entries = [f"### {lead}{title}\n\n**Reasoning:** Dry.\n\n" for title in titles]
    aside = "### Left out of this on purpose\n\nPonds.\n\nSheds.\n\nWalls.\n\n"
    content = "# Garden\n\n" + aside.join(["".join(entries[:2]), "".join(entries[2:4]), "".join(entries[4:])])
    assert list_titles(add_decision(content)) == [*titles, NEW.title]
    assert f"\n### {lead}{NEW.title}\n" in add_decision(content)
    assert "Left out of this" in parse_ledger(content).unexplained[0]


def test_an_item_beside_the_entries_is_named():
    assert '3 "Elm"' in parse_ledger("# Log\n- 2026-01-02: Oak\n- Elm\n").unexplained[0]


@pytest.mark.parametrize("heading", ["Not done / later", "Still to do", "Next"])
def test_points_that_are_left_to_do_are_no_entries(heading):
    points = "".join(f"- {tree}\n  for its shade\n" for tree in TREES)
    assert list_titles(f"# Trees\n\n{points}\n# {heading}\n\n- Pond\n") == [
        f"{tree} for its shade" for tree in TREES
    ]


def test_a_new_point_does_not_make_its_heading_the_only_entry():
    content = "# Trees\n\n- Oak\n- Elm\n- Ash\n- Fir\n\n# Shrubs\n\n- Box\n"
    assert list_titles(add_decision(content)) == [*TREES, "Fir", "Box", NEW.title]


def test_a_rough_year_is_no_id():
    content = "# Decisions\n\n## ~2025 — Oak\n\n## ~2025 — Elm\n"
    assert [(old.id, old.title) for old in parse_ledger(content).decisions] == [(None, "Oak"), (None, "Elm")]
    assert f"\n## {NEW.date} — {NEW.title}\n" in add_decision(content)
