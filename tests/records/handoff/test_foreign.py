"""Handoffs that a person or another tool wrote."""

import pytest

from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.cached import parse_handoff
from tests.support import HANDOFF, ROOT

SAMPLES = sorted(path.name for path in (ROOT / "tests/samples").glob("handoff*"))
SKILL_HANDOFF = """\
# Handoff — 2026-03-01 09:00 UTC

## Snapshot

| Field | Value |
|--|--|
| Branch | `main` |
| Git HEAD | `{head}` |
| Working tree | clean |

## Top 3 candidate entry points

In order.

1. Look at the pods

## Verification commands

```
$ git rev-parse HEAD
abc

$ cat n
3
```
"""


READ_IT = ("Read HANDOFF.md: no next steps were taken from it",)
CLEAR = {
    "no-break spaces": "## Next\xa0steps\n\n-\xa0Dig\n- Sow\n",
    "German": "## NAECHSTE SCHRITTE\n\n- Dig\n- Sow\n",
    "decorated": "## 🎯 3. **Next Steps:**\n\n1. Dig\n\n2. Sow\n\n---\n\n## Tools\n\n- Hoe\n",
    "underlined": "Done\n----\n\n- Dug\n\nNext steps\n----------\n\n- Dig\n- Sow\n---\n",
    "labels": "**Done:**\n- Dug\n\n**Next up:**\n1. Dig\n2. Sow\n\n**Careful:** of the cat\n",
    "ticked off": "## To do\n\n- [ ] Dig\n- [x] Rake\n- ~~Weed~~\n- [ ] Sow\n",
    "beside a template": "```\n## Next steps\n\n- Fill in\n```\n\n## Next steps\n\n- Dig\n- Sow\n",
    "beside advice": "## Notes for next session\n\n- Mind the cat\n\n## Next steps\n\n- Dig\n- Sow\n",
}
DOUBTFUL = {
    "part of a title": "## Next steps for the shed\n\n- Dig\n",
    "twice": "## Next steps\n\n- Dig\n\n## Next steps\n\n- Sow\n",
    "a rival": "## Left over: start here\n\n- Sow\n\n## Next steps\n\n- Dig\n",
    "a rival label": "## State\n\n**Next:** Sow\n\n## Next steps\n\n- Dig\n",
    "within a chapter": "## Shed\n\n### Next steps\n\n- Dig\n\n## Pond\n\nIt leaks.\n",
    "in a log": "## 2026-03-01\n\n## Next steps\n\n- Dig\n\n## 2026-03-08\n\nDug.\n",
    "in sessions": "## Session 9\n\n## Next steps\n\n- Dig\n\n## Session 10\n\nDug.\n",
    "prose first": "## Next steps\n\nThese were all dropped:\n- Dig\n",
    "prose after": "## Next steps\n\n- Dig\n\nThen sow.\n",
    "sub-headings": "## Next steps\n\n- Dig\n### Notes\n- It is clay\n",
    "a table": "## Next steps\n\n| Job |\n|-|\n| Dig |\n",
    "perhaps done": "## Next steps\n\n- Dig (done, but for the edge)\n- Sow\n",
    "all done": "## Next steps\n\n- [x] Dig\n",
    "none": "## Next steps\n\n- None.\n",
}


def read(body):
    return parse_handoff(TextFile.from_text(f"# Next steps\n\n{body}"), "HANDOFF.md")


@pytest.mark.parametrize("body", CLEAR.values(), ids=CLEAR)
def test_a_lone_list_is_taken(body):
    assert read(body).handoff.next == ("Dig", "Sow")


@pytest.mark.parametrize("body", DOUBTFUL.values(), ids=DOUBTFUL)
def test_any_doubt_leaves_one_step(body):
    assert read(body).handoff.next == READ_IT


@pytest.mark.parametrize(
    ("section", "blockers", "passed_over"),
    [
        ("## Blockers\n\n- No spade\n", ("No spade",), ()),
        ("## Blockers\n\n- No known blockers\n", (), ()),
        ("## Blockers\n\nNone.\n", (), ()),
        ("## Blockers\n\nWe had no spade, but have one now.\n", (), ("Blockers",)),
        ("## Former blockers\n\n- No spade\n", (), ("Former blockers",)),
    ],
)
def test_blockers_are_taken_or_named(section, blockers, passed_over):
    file = read(f"## Next\n\n- Dig\n\n{section}")
    assert (file.handoff.blockers, file.reading.passed_over) == (blockers, passed_over)


def test_the_skills_lists_are_read_without_its_own_remarks():
    lists = "## Open threads (carry-forward)\n\nKeep these.\n\n- Why?\n\n## Blockers / unanswered questions\n\n"
    assert read(f"## Top 3 candidate entry points\n\n1. Dig\n\n{lists}- Who?\n").handoff.threads == ("Why?",)
    for blocker in ("Ask first.\n\n- Who?\n", "Who?\n"):
        assert read(f"## Top 3 candidate entry points\n\n1. Dig\n\n{lists}{blocker}").handoff.blockers == ("Who?",)


@pytest.fixture
def skill_repo(repo):
    """A repo with a handoff that the session-loop skill wrote."""
    head = repo.commit("Count", {"n": "3\n"})
    repo.write(HANDOFF, SKILL_HANDOFF.format(head=head[:7]))
    return repo


@pytest.mark.parametrize("name", SAMPLES)
def test_the_steps_of_a_sample_are_shown(repo, name):
    expected = repo.copy_sample(name)
    answer = repo.json("catchup")
    screen = repo.ok("catchup").stdout
    assert all(phrase in screen for phrase in expected["shows"])
    for phrase in expected.get("not_listed", []):
        assert not any(phrase in row for row in answer["next"] + answer["blockers"])
    assert repo.json("wrap")["status"] == "INCOMPLETE"


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "handoff-named-handoff"])
def test_a_wrap_archives_a_sample_whole_and_links_to_it(repo, name):
    path = repo.copy_sample(name)["handoff"]
    original = repo.files()[path]
    archived = repo.json("wrap")["written"][0]
    assert repo.files()[archived] == original
    assert archived in repo.read(path)


def test_a_handoff_without_next_steps_is_shown_as_it_is(repo):
    repo.write("next_session.md", "Größe prüfen, dann weiter.\r\n".encode("cp1252"))
    assert "Größe prüfen" in repo.ok("catchup").stdout


def test_the_skills_entry_points_are_the_next_steps(skill_repo):
    assert skill_repo.json("catchup")["next"] == ["Look at the pods"]


def test_the_skills_handoff_gives_drift_but_runs_nothing_unapproved(skill_repo):
    assert skill_repo.verdicts() == {
        "cat n": "skipped",
        "history": "matched",
        "branch": "matched",
        "uncommitted": "matched",
    }


def test_an_approved_check_of_the_skill_is_compared_with_its_recorded_output(skill_repo):
    skill_repo.ok("trust", "--yes")
    assert skill_repo.verdicts()["cat n"] == "matched"
    skill_repo.write("n", "4\n")
    assert skill_repo.verdicts()["cat n"] == "concerning"
