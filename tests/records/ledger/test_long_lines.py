"""A huge line is read like any other. A pattern that backtracked on it would hang these tests."""

import pytest

from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.foreign.reader import parse_foreign_file
from sessionloop.records.ledger.references import mark_superseded
from sessionloop.records.ledger.styles.folder import Folder
from tests.records.ledger.examples import NEW, parse_ledger

PIECES = (" ", "(", "[", "*", "1", "a", "-", "D-1, ", "<")


def make_long_line(piece):
    return f"{piece * (100_000 // len(piece))}x"


@pytest.mark.parametrize("start", ["", "## D-3: ", "Supersedes: ", "Status: "])
def test_a_ledger_with_a_very_long_line_keeps_its_entries(start):
    for piece in PIECES:
        ledger = parse_ledger(f"# Decisions\n\n## D-1: Tabs\n\n## D-2: Rust\n{start}{make_long_line(piece)}\n")
        decisions = mark_superseded([*ledger.decisions, *Folder("adr", {"adr/1-a.md": ledger.file}).decisions])
        assert [decision.title for decision in decisions[:2]] == ["Tabs", "Rust"], piece
        assert ledger.plan_addition(NEW, [])


@pytest.mark.parametrize("start", ["", "- ", "## "])
def test_a_handoff_with_a_very_long_line_is_read_or_quoted(start):
    for piece in PIECES:
        content = f"# Handoff\n\n## Next steps\n\n- Draw the grid\n\n{start}{make_long_line(piece)}\n"
        read = parse_foreign_file(TextFile(content.encode()), "HANDOFF.md", content)
        assert read.handoff.next[0].startswith(("Draw the grid", "Read HANDOFF.md")), piece
