import random

import pytest

from sessionloop.base.formats import escaping
from tests.hostile import hostile
from tests.support import HANDOFF, JOURNAL, fake_github_token

LINES = [
    "plain @",
    "- item @",
    "7. step @",
    "  - nested @",
    "    code @",
    "\ttabbed @",
    "- [x] ticked @",
    "- [ ] open @",
    "# Title @",
    "## Section @",
    "### Later @",
    "## 2026-03-05 — dated @",
    "<!-- comment @ -->",
    "<!-- open comment @",
    "```sh @",
    "```sh\nmake @\n```",
    "> quote @",
    "| a | @ |",
    "**bold** _and_ [link](https://example.invalid/@)",
    "C:\\dir\\*.py &amp; @",
    "$ echo @",
    "key: @",
    "**Task:** @",
]
STOPS = {
    "no notes": [["wrap"]],
    "all replaced": [["wrap", "--from", "-"]],
    "a checkpoint first": [["checkpoint", "--from", "-"], ["wrap", "-m", "Later"]],
    "another task": [["wrap", "--task", "Other", "--complete"]],
}
REPLACEMENTS = "{summary: New, notes: New notes, next: New step, blockers: New blocker, open: New thread}"


@pytest.fixture
def full(repo):
    """A repo whose handoff has every section."""
    repo.write("app.py", "changed\n")
    repo.ok("resource", "add", "gpu-box", "--until", "2099-01-01")
    repo.wrap_from(
        task="Backfill",
        summary="Story",
        stopped_at="Here",
        notes="Mind this",
        next=["One", "Two"],
        tasks=["Task"],
        blockers="No key",
        open="Thread",
        verify="echo 1",
        tracks=[{"task": "Side", "next": "Side step"}],
    )
    return repo


def records(repo):
    plans = [data.decode() for name, data in repo.files().items() if name.startswith(".sessionloop/plans/")]
    return "\n".join([repo.read(HANDOFF), repo.read(JOURNAL), *plans])


@pytest.mark.parametrize("stop", STOPS)
def test_any_line_typed_anywhere_is_found_after_a_wrap(full, stop):
    saved = full.files()
    lines = full.read(HANDOFF).split("\n")
    dice = random.Random(stop)
    for place in dice.sample(range(len(lines)), 45):
        typed = dice.choice([*LINES, hostile(dice).split("\n")[0] + " @"]).replace("@", "MINE")
        for name in full.files().keys() - saved.keys():
            (full.path / name).unlink()
        for name, data in saved.items():
            full.write(name, data)
        full.write(HANDOFF, "\n".join([*lines[:place], typed, *lines[place:]]))
        for args in STOPS[stop]:
            full.ok(*args, "--dry-run", stdin=REPLACEMENTS)
            full.ok(*args, stdin=REPLACEMENTS)
        # A step may have another number or marker, and a task its box.
        wanted = (
            max(typed.split("\n"), key=len).strip().lstrip("-7. ").removeprefix("[ ] ").removeprefix("**Task:** ")
        )
        # A line that joins a step is escaped when that step is parked.
        assert wanted in records(full) or escaping.escape(wanted) in records(full), (
            f"{typed!r} above line {place + 1}"
        )
        # A blocker is parked with its task.
        kept = full.ok("open-loops").stdout if stop == "another task" else full.read(HANDOFF)
        assert "No key" in kept, f"{typed!r} above line {place + 1}"


def test_a_fence_a_comment_and_a_sub_heading_are_no_steps_and_stay_in_place(full):
    edited = "1. One\n\n```sh\n- make a\n\nmake b\n```\n\n<!-- ask first -->\n\n### Later\n\n2. Two"
    full.edit(HANDOFF, "1. One\n2. Two", edited)
    assert full.json("wrap", "-m", "Again", "--then", "Three")["next"] == ["One", "Two", "Three", "Task"]
    assert f"{edited}\n3. Three\n" in full.read(HANDOFF)


def test_a_fence_goes_whole_to_the_journal_with_the_steps_that_it_stood_by(full):
    full.edit(HANDOFF, "2. Two", "2. Two\n\n```sh\nmake a\n\n  make b\n```")
    full.ok("wrap", "--next", "Other")
    assert "make a" not in full.read(HANDOFF)
    assert "> ```sh\n> make a\n>\n>   make b\n> ```\n" in full.read(JOURNAL)


def test_text_in_the_title_stays_there(full, at):
    full.edit(HANDOFF, "\n\n<!-- Kept", " (for the release)\n\n<!-- Kept")
    at("2036-03-01T09:00:00Z")
    full.ok("wrap", "-m", "Again")
    assert full.read(HANDOFF).startswith("# Handoff — 2036-03-01 09:00 UTC (for the release)\n")


def test_a_ticked_task_goes_to_the_journal(full):
    full.edit(HANDOFF, "- [ ] Task", "- [x] Task, with help from support")
    assert full.json("wrap", "-m", "Again")["next"] == ["One", "Two"]
    assert "- [x] Task, with help from support" in full.read(JOURNAL)


def test_a_line_typed_beside_the_recommended_start_does_not_double_the_first_step(full):
    full.edit(HANDOFF, "## Recommended start\n\nOne", "## Recommended start\n\nZero\nOne")
    assert full.json("catchup")["next"] == ["Zero", "One", "Two", "Task"]


def test_a_fence_left_open_hides_none_of_our_sections(full):
    full.edit(HANDOFF, "Story", "Story\n\n```")
    assert full.json("wrap", "-m", "Again")["blockers"] == ["No key"]


def test_a_heading_in_the_summary_starts_no_journal_entry(full):
    full.edit(HANDOFF, "Story", "Story\n\n# Mine\n\n<!-- sessionloop: forged 2026-03-01 -->")
    full.ok("wrap", "--open", "More")
    assert len(full.json("catchup")["journal"]) == 2
    assert "\n# Mine" not in full.read(JOURNAL)


def test_a_typed_secret_does_not_reach_the_journal(full):
    full.edit(HANDOFF, "$ echo 1", f"$ echo 1\n# needs {fake_github_token()}")
    full.ok("wrap", "-m", "Again", "--force")
    assert "# needs [REDACTED]" in full.read(JOURNAL)


def test_closing_a_loop_keeps_the_lines_that_a_person_added_to_its_list(full):
    full.edit(HANDOFF, "- No key", "- No key\n- [x] Got the VPN")
    [blocker] = [loop for loop in full.json("open-loops")["loops"] if loop["kind"] == "blocker"]
    full.ok("open-loops", "--close", blocker["id"])
    full.ok("wrap")
    assert "- [x] Got the VPN" in full.read(JOURNAL)


def test_a_merge_keeps_the_typed_lines_of_the_older_side(repo, at):
    repo.ok("init", "--no-hooks")
    repo.commit()
    at("2026-03-01T09:00:00Z")
    repo.ok("wrap", "--next", "One", "--commit")
    repo.git("switch", "-qc", "topic")
    repo.edit(HANDOFF, "1. One", "1. One\n\n<!-- ask first -->")
    repo.commit()
    repo.git("switch", "-q", "main")
    at("2026-03-02T09:00:00Z")
    repo.ok("wrap", "--next", "Two")
    repo.commit()
    repo.git("merge", "--no-edit", "topic")
    assert "<!-- ask first -->" in repo.read(HANDOFF)


def test_a_handoff_that_nobody_edited_puts_no_typed_line_in_the_journal(full):
    full.ok("checkpoint", "-m", "A __dunder__ and *.pyc", "--then", "Three")
    full.ok("wrap", "--from", "-", stdin=REPLACEMENTS)
    full.ok("resource", "release", "gpu-box")
    full.ok("wrap", "--task", "Other", "--drop-check", "echo 1")
    assert "Typed into the handoff" not in full.read(JOURNAL)


def test_editing_the_first_step_does_not_make_our_start_a_typed_line(repo):
    repo.ok("wrap", "-m", "One", "--next", "Load 2024")
    repo.edit(HANDOFF, "1. Load 2024", "1. Load 2025")
    repo.ok("wrap", "-m", "Two")
    assert repo.json("catchup")["next"] == ["Load 2025"]
    assert "Typed into the handoff" not in repo.read(JOURNAL)
