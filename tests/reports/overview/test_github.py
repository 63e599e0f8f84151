import json
import sys

import pytest

from tests.reports.overview.helpers import list_kinds
from tests.support import Repo

# Like gh, it stops at 30 rows unless it is given a limit, and colours its JSON when the environment says so.
STAND_IN = """
import json, os, sys
words = sys.argv[2:]
limit = 30
if "--limit" in words:
    limit = int(words[words.index("--limit") + 1])
with open(sys.argv[1]) as file:
    rows = [row for word, rows in json.load(file).items() if word in words for row in rows]
answer = json.dumps(rows[:limit])
if os.environ.get("CLICOLOR_FORCE", "0") != "0" or os.environ.get("GH_FORCE_TTY"):
    answer = "\\x1b[1;38m" + answer + "\\x1b[m"
print(answer)
"""


@pytest.fixture
def serve(install_gh, tmp_path):
    """Makes gh answer with these rows to the query that has this word."""

    def install(word, rows):
        numbered = [{"number": n, "title": "T", "url": f"u/{n}", **row} for n, row in enumerate(rows, 1)]
        Repo(tmp_path).write("rows.json", json.dumps({word: numbered}))
        Repo(tmp_path).write("gh.py", STAND_IN)
        install_gh(f'exec "{sys.executable}" "{tmp_path}/gh.py" "{tmp_path}/rows.json" "$@"')

    return install


def build_run(conclusion, name="test"):
    return {"name": name, "workflowName": "CI", "conclusion": conclusion}


def serve_checks(install_gh, runs, checks):
    """gh lists one pull request with these runs. `checks` is the script of `gh pr checks`."""
    rows = json.dumps([{"number": 1, "title": "T", "url": "u", "statusCheckRollup": runs}])
    install_gh(f"case $* in *--author*) echo '{rows}';; 'pr checks 1 '*) {checks};; *) echo '[]';; esac")


@pytest.mark.parametrize(
    "runs, kinds",
    [
        pytest.param(None, [], id="no checks"),
        pytest.param([build_run("CANCELLED"), build_run("SUCCESS")], [], id="none failed"),
        pytest.param([build_run("FAILURE"), build_run("SUCCESS", "lint")], ["failing"], id="other job"),
        pytest.param([build_run("FAILURE"), build_run("TIMED_OUT")], ["failing"], id="failed twice"),
    ],
)
def test_a_plain_list_of_runs_takes_no_further_request(repo, install_gh, runs, kinds):
    serve_checks(install_gh, runs, "exit 1")
    answer = repo.json("open-loops", "--github")
    assert [loop["kind"] for loop in answer["loops"]] == kinds
    assert not answer.get("warnings")


@pytest.mark.parametrize("state, kinds", [("SUCCESS", []), ("FAILURE", ["failing"])])
def test_gh_says_whether_a_run_was_repeated(repo, install_gh, state, kinds):
    answer = json.dumps([{"state": "SUCCESS"}, {"state": state}])
    serve_checks(install_gh, [build_run("FAILURE"), build_run("SUCCESS")], f"echo '{answer}'")
    assert list_kinds(repo, "--github") == kinds


@pytest.mark.parametrize("runs", [[build_run("FAILURE"), build_run("SUCCESS")], [build_run("SUCCESS")] * 100])
def test_a_doubt_that_gh_cannot_settle_is_a_warning(repo, install_gh, runs):
    serve_checks(install_gh, runs, "echo 'unknown flag' >&2; exit 1")
    answer = repo.json("open-loops", "--github")
    assert not answer["loops"]
    assert answer["warnings"] == ["cannot tell whether the checks of #1 fail: gh failed (exit 1: unknown flag)"]


@pytest.mark.parametrize("variable", ["CLICOLOR_FORCE", "GH_FORCE_TTY"])
def test_forced_colour_does_not_reach_gh(repo, serve, monkeypatch, variable):
    serve("issue", [{}])
    monkeypatch.setenv(variable, "1")
    assert list_kinds(repo, "--github") == ["issue"]


@pytest.mark.parametrize("word", ["issue", "review-requested:@me"])
def test_every_page_is_read(repo, serve, word):
    serve(word, [{}] * 999)
    answer = repo.json("open-loops", "--github")
    assert len(answer["loops"]) == 999
    assert not answer.get("warnings")


def test_a_list_that_is_cut_says_so(repo, serve):
    serve("issue", [{}] * 1200)
    answer = repo.json("open-loops", "--github")
    assert len(answer["loops"]) == 1000
    assert answer["warnings"] == ["GitHub's list is cut: only the first 1,000 issues were read"]


def test_an_answer_of_several_megabytes_is_read(repo, serve):
    serve("--author", [{"statusCheckRollup": [build_run("FAILURE", "test " * 15)] * 90}] * 200)
    assert list_kinds(repo, "--github") == ["failing"] * 200
