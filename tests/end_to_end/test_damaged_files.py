import contextlib
import random

from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import yaml
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.cached import parse_handoff
from sessionloop.records.handoff.model import Problem
from sessionloop.records.journal.entries import parse_journal
from sessionloop.records.ledger.references import mark_superseded
from sessionloop.records.ledger.styles.folder import Folder
from sessionloop.records.ledger.styles.single_file import SingleFile
from sessionloop.records.merge.entries import merge_ledger
from sessionloop.records.merge.handoff import merge_handoff
from sessionloop.records.notes.model import Notes
from sessionloop.records.notes.payload import parse_payload
from tests.hostile import PIECES, hostile_decision
from tests.support import ROOT


def test_damaged_files_give_a_result_or_a_clear_error():
    seeds = [
        path.read_bytes()
        for folder in ("samples", "formats")
        for path in sorted((ROOT / "tests" / folder).rglob("*.md"))
    ]
    seeds += [
        b"next: [a, b]\ntasks:\n  - {title: t, status: pending}\nreflection: &r {goal: g}\ntracks: [*r]\n"
    ] * 9
    dice, outcomes = random.Random(1), set()
    for _ in range(1500):
        data = bytearray(dice.choice(seeds))
        for _ in range(dice.randint(1, 6)):
            at = dice.randrange(len(data) + 1)
            data[at : at + dice.choice([0, 1, 30])] = dice.choice(
                [dice.randbytes(2), dice.choice(PIECES).encode(), b""]
            )
        file, other = TextFile(bytes(data)), TextFile(dice.choice(seeds))
        assert file.splice(0, 0, []) == data
        with contextlib.suppress(Failure):
            outcomes.add(parse_handoff(file).problem is Problem.FOREIGN)
            merge_handoff([other, file, file])
        with contextlib.suppress(Failure):
            outcomes.add(type(parse_payload(bytes(data), "notes")))
        with contextlib.suppress(Failure):
            yaml.load(file.text, "yaml")
        parse_journal(file)
        ledger = SingleFile("D.md", file)
        assert (
            file.mixes_encodings
            or len(ledger.plan_addition(hostile_decision(dice), []).data) > len(data)
            or not file.text.strip()
        )
        mark_superseded([*ledger.decisions, *Folder("adr", {"adr/0001-a.md": file}).decisions])
        merge_ledger([other, file, other], lambda *sides: (sides[1], False))
    assert {True, Notes} <= outcomes
