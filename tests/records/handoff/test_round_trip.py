import random

from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.secrets.sanitize import sanitize
from sessionloop.records.handoff.cached import parse_handoff
from sessionloop.records.handoff.model import Handoff, RecordedState, Status
from sessionloop.records.handoff.render import render_handoff
from sessionloop.records.handoff.update import apply_notes, digest_notes
from sessionloop.records.notes.model import Notes, Reflection, StopRequest, Track
from sessionloop.records.notes.task import Task
from sessionloop.repo.checks.baseline import Baseline
from sessionloop.repo.git.quoting import quote
from tests.hostile import hostile, structure
from tests.support import HANDOFF


def test_a_handoff_reads_back_as_written_whatever_its_text():
    for seed in range(400):
        dice = random.Random(seed)
        lists = {name: (hostile(dice), hostile(dice)) for name in ("next", "blockers", "open")}
        given = Notes(hostile(dice), hostile(dice), notes=hostile(dice), tasks=(Task(hostile(dice)),), **lists)
        check = Baseline("c", hostile(dice), 0, "1e5", hostile(dice))
        state = RecordedState(
            "wrap",
            Status.INCOMPLETE,
            "2026-03-01T09:00:00+00:00",
            dirty={quote(hostile(dice)): "1"},
            checks=(check,),
        )
        written = apply_notes(Handoff(), StopRequest(sanitize(given)), switch=False, finishing=False)._replace(
            state=state
        )
        content = render_handoff(written)
        parsed = parse_handoff(TextFile(content.encode()))
        assert parsed.handoff._replace(commands=()) == written, content
        assert render_handoff(parsed.handoff) == content
        assert structure(content) == structure(render_handoff(with_plain_text(written))), content


def with_plain_text(handoff):
    """A handoff with the same sections, and no text in them that could be structure."""
    state = handoff.state._replace(dirty={"a": "1"}, checks=(Baseline("c", "c"),))
    lists = dict.fromkeys(("next", "blockers", "threads"), ("a",))
    return Handoff("a", "a", notes="a", tasks=(Task("a"),), **lists, state=state)


def test_the_digest_of_notes_is_the_one_that_format_1_recorded():
    """A renamed class or a new field would change it, and the first repeated wrap after an upgrade would write."""
    notes = Notes("Story", next=("Step",), tasks=(Task("T"),), tracks=(Track("Side"),), reflection=Reflection("R"))
    assert digest_notes(notes) == "bac8f90a"


def test_no_break_spaces_in_headings_hide_no_section(repo):
    repo.ok("wrap", "--task", "Backfill", "--next", "Run it", "--next", "Ship it")
    lines = repo.read(HANDOFF).split("\n")
    headings = {line: line.replace(" ", "\xa0") for line in lines if line.startswith("## ")}
    repo.write(HANDOFF, "\n".join(headings.get(line, line) for line in lines))
    answer = repo.json("catchup")
    assert (answer["task"], answer["next"]) == ("Backfill", ["Run it", "Ship it"])
    assert repo.sessionloop("drift").exit_code == 0
