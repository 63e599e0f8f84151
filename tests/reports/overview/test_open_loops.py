import json

import pytest

from tests.reports.overview.helpers import list_kinds, list_loops
from tests.support import HANDOFF, JOURNAL


def build_gh_script():
    """A gh that knows of one review, one issue, and two pull requests of which one fails."""
    rows_by_query = {
        "review-requested": [{}],
        "--author": [{"statusCheckRollup": [{"conclusion": "FAILURE"}]}, {}],
        "issue": [{}],
    }
    cases = ""
    for query, rows in rows_by_query.items():
        answer = json.dumps([{"number": n, "title": "T", "url": query, **row} for n, row in enumerate(rows, 1)])
        cases += f"*{query}*) echo '{answer}';;\n"
    return f'case "$*" in\n{cases}esac'


@pytest.fixture
def blocker(repo):
    """The blocker of a handoff that also has a next step and a thread."""
    repo.ok("wrap", "--next", "Step", "--blocker", "No key", "--open", "Ask about tax")
    assert list_kinds(repo) == ["blocker", "next", "thread"]
    return list_loops(repo)[0]


def test_closing_a_loop_takes_it_out_of_the_handoff_and_keeps_the_other_ids(repo, blocker):
    others = list_loops(repo)[1:]
    repo.ok("open-loops", "--close", blocker["id"])
    assert list_loops(repo) == others
    assert "No key" not in repo.read(HANDOFF)


def test_a_loop_cannot_be_closed_twice(repo, blocker):
    repo.ok("open-loops", "--close", blocker["id"])
    assert repo.sessionloop("open-loops", "--close", blocker["id"]).exit_code == 2


def test_the_next_wrap_journals_a_closed_loop(repo, blocker):
    repo.ok("open-loops", "--close", blocker["id"])
    repo.ok("wrap")
    assert "Closed blocker: No key" in repo.read(JOURNAL)


def test_a_loop_that_close_cannot_end_says_what_does(repo):
    repo.ok("resource", "add", "gpu")
    [loop] = list_loops(repo)
    refused = repo.sessionloop("open-loops", "--close", loop["id"])
    assert refused.exit_code == 2
    assert "sessionloop resource release" in refused.stderr


def test_a_decision_is_listed_from_the_day_of_its_revisit(repo, at):
    at("2026-03-01T09:00:00Z")
    repo.ok("decide", "Drop the table", "--reversibility", "irreversible", "--revisit", "30d")
    assert "revisit" not in list_kinds(repo)
    at("2026-03-31T09:00:00Z")
    assert "revisit" in list_kinds(repo)


def test_every_kind_is_ranked(repo, remote, install_gh, at):
    install_gh(build_gh_script())
    ledger = "## D1: Maybe\nStatus: Proposed\n\n## Open questions\n- Why?\n"
    repo.commit("Ledger", {"DECISIONS.md": ledger, "a.py": "# TODO: tidy\n"})
    at("2026-03-01T09:00:00Z")
    repo.ok("decide", "Drop the table", "--reversibility", "irreversible", "--revisit", "30d")
    at("2026-03-31T09:00:00Z")
    side_track = {"task": "Side", "next": "S"}
    repo.wrap_from("--commit", next="N", blockers="B", open="T", tasks=["Task"], tracks=[side_track])
    repo.write("app.py", "stashed\n")
    repo.git("stash", "-q")
    repo.write("app.py", "dirty\n")
    order = (
        "blocker revisit review failing next issue thread task track proposed question branch stash worktree marker"
    )
    assert list_kinds(repo, "--github") == order.split()


@pytest.mark.parametrize(
    "script, reason",
    [
        pytest.param("echo 'error connecting' >&2; exit 1", "gh failed (exit 1: error connecting)", id="fails"),
        pytest.param("exit 127", "the gh program is not installed", id="missing"),
        pytest.param("echo '[1]'", "gh gave an answer that is not in its documented form", id="odd answer"),
    ],
)
def test_trouble_with_gh_is_a_warning(repo, install_gh, script, reason):
    install_gh(script)
    assert f"GitHub is left out: {reason}" in repo.ok("open-loops", "--github").stderr
