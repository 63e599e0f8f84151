"""`open-loops --github` with the real gh."""

import json
import sys
from pathlib import Path

import pytest

from tests.end_to_end.clients import github_api, sandbox
from tests.support import PROGRAM, fake_github_token, tool

pytestmark = pytest.mark.tools

EARLY, LATE = "2026-03-01T09:00:00Z", "2026-03-01T10:00:00Z"


def build_run(conclusion, start, name="test", workflow="CI", event="pull_request", status="COMPLETED"):
    suite = {"workflowRun": {"event": event, "workflow": {"name": workflow}}}
    facts = {"name": name, "status": status, "conclusion": conclusion, "startedAt": start, "checkSuite": suite}
    return {"__typename": "CheckRun", **facts}


def build_status(state, start, context="deploy"):
    return {"__typename": "StatusContext", "context": context, "state": state, "createdAt": start}


FAILED = build_run("FAILURE", EARLY)
FULL_PAGE = [build_run("SUCCESS", EARLY, name=str(number)) for number in range(100)]
FINE = {
    "no checks": [],
    "passed": [build_run("SUCCESS", EARLY)],
    "passed on a rerun": [FAILED, build_run("SUCCESS", LATE)],
    "newest first": [build_run("SUCCESS", LATE), FAILED],
    "rerun is queued": [FAILED, build_run(None, LATE, status="QUEUED")],
    "rerun beside a push": [FAILED, build_run("SUCCESS", LATE), build_run("SUCCESS", EARLY, event="push")],
    "cancelled": [build_run("CANCELLED", EARLY)],
    "commit status": [build_status("SUCCESS", EARLY)],
    "rerun on the second page": [FAILED, *FULL_PAGE, build_run("SUCCESS", LATE)],
}
FAILING = {
    "failed": [FAILED],
    "beside a later push": [FAILED, build_run("SUCCESS", LATE, event="push")],
    "the push failed": [build_run("FAILURE", EARLY, event="push"), build_run("SUCCESS", LATE)],
    "failed on a rerun": [build_run("SUCCESS", EARLY), build_run("FAILURE", LATE)],
    "rerun has no start time": [FAILED, build_run(None, None, status="QUEUED")],
    "other job": [FAILED, build_run("SUCCESS", LATE, name="lint")],
    "other workflow": [FAILED, build_run("SUCCESS", LATE, workflow="Other")],
    "other context": [build_status("ERROR", EARLY), build_status("SUCCESS", LATE, "docs")],
    "action required": [build_run("ACTION_REQUIRED", EARLY)],
    "on the second page": [*FULL_PAGE, FAILED],
}


@pytest.fixture
def list_loops(repo, home, tmp_path):
    """The kind and number of each loop, when GitHub has these. There must be no warning."""
    if sandbox.find_launcher() is None:
        pytest.skip("no loopback-only network namespace can be made here")
    environment = {
        "HOME": str(home),
        "PATH": f"{Path(tool('gh')).parent}:/usr/bin:/bin",
        "GH_CONFIG_DIR": str(tmp_path / "gh"),
        "GH_HOST": github_api.HOST,
        "HTTP_PROXY": f"http://127.0.0.1:{github_api.PORT}",
        "GH_TOKEN": fake_github_token(),
        "GH_NO_UPDATE_NOTIFIER": "1",
        "GH_NO_EXTENSION_UPDATE_NOTIFIER": "1",
        "GH_TELEMETRY": "false",
        "DO_NOT_TRACK": "1",
        "CLICOLOR_FORCE": "1",
    }
    repo.git("remote", "add", "origin", f"http://{github_api.HOST}/o/r.git")

    def run(*, issues=(), reviews=(), pulls=()):
        world = tmp_path / "world.json"
        world.write_text(json.dumps({"issues": issues, "reviews": reviews, "pulls": pulls}), encoding="utf-8")
        words = [sys.executable, "-P", github_api.__file__, world, *PROGRAM, "open-loops", "--github", "--json"]
        ended = sandbox.run(words, steps=[], log=tmp_path / "log", folder=repo.path, environment=environment)
        answer = json.loads(ended.stdout)
        assert not answer.get("warnings"), (answer["warnings"], ended.stderr)
        loops = [loop for loop in answer["loops"] if loop["text"].startswith("#")]
        return [(loop["kind"], int(loop["text"].split()[0][1:])) for loop in loops]

    return run


def test_a_repeat_replaces_a_run_and_one_for_another_event_does_not(list_loops):
    pulls = FINE | FAILING
    assert {list(pulls)[number - 1] for _, number in list_loops(pulls=list(pulls.values()))} == set(FAILING)


@pytest.mark.parametrize("issues", [[7], None], ids=["issues on", "issues off"])
def test_each_kind_is_listed(list_loops, issues):
    expected = [("review", 9), ("failing", 1), *(("issue", number) for number in issues or [])]
    assert list_loops(issues=issues, reviews=[9], pulls=[[FAILED]]) == expected
