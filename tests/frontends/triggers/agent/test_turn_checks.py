"""A decision's check at the end of an agent's turn."""

import json
import sys
import time

import pytest

from sessionloop.frontends.triggers.agent import turn_checks
from tests.frontends.triggers.agent.test_hooks import LIST_MODULES
from tests.safety.gates.pushing import BAD, GOOD, HANDLER, LEAK, decide_no_sql
from tests.support import LEDGER

COUNTING = "echo >> .git/runs; ! grep -rn cursor.execute handlers"


def fire(repo, event="stop", session_id="s1", **more):
    """What the agent is sent back with."""
    payload = json.dumps({"session_id": session_id, **more})
    return repo.ok("hook", "claude", event, stdin=payload).json.get("reason", "")


def begin(repo, **options):
    decide_no_sql(repo, **options)
    repo.commit("Decide", {HANDLER: GOOD})
    fire(repo, "start")


def test_each_host_is_sent_back_once_with_the_reason_the_output_and_the_way_out(agent):
    decide_no_sql(agent.repo)
    agent.repo.write(HANDLER, BAD)
    answer = agent.fire("stop")
    assert answer["decision"] == "block"
    for phrase in ("Tenants are filtered", f"{HANDLER}:1:cursor", "decide TITLE --supersedes AD-001"):
        assert phrase in answer["reason"]
    agent.repo.write(HANDLER, BAD * 2)
    assert agent.fire("stop") == {}


@pytest.mark.parametrize("layout", ["root", "team", "private"])
def test_what_the_agent_has_committed_counts(repo, layout):
    repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit()
    repo.git("switch", "-qc", "topic")
    begin(repo)
    repo.commit("Break it", {HANDLER: BAD})
    fire(repo, "start", source="compact")
    assert "no longer holds" in fire(repo)
    assert fire(repo) == ""


def test_the_first_commit_of_a_repo_counts(unborn):
    decide_no_sql(unborn)
    fire(unborn, "start")
    unborn.commit("Break it", {HANDLER: BAD})
    assert "no longer holds" in fire(unborn)


def test_what_was_committed_before_the_conversation_does_not_count(repo):
    decide_no_sql(repo)
    repo.commit("Break it", {HANDLER: BAD})
    fire(repo, "start")
    repo.commit("Elsewhere", {"other.py": GOOD})
    assert fire(repo) == ""


def test_with_no_start_the_unpushed_commits_count(repo, remote):
    decide_no_sql(repo)
    repo.commit("Break it", {HANDLER: BAD})
    assert "no longer holds" in fire(repo)
    repo.git("push", "-q")
    assert fire(repo, session_id="s2") == ""


@pytest.mark.parametrize("is_kept_going", [False, True])
def test_breaking_it_again_is_a_new_finding_unless_a_hook_keeps_the_agent_going(repo, is_kept_going):
    begin(repo)
    repo.write(HANDLER, BAD)
    assert fire(repo)
    repo.write(HANDLER, GOOD)
    assert fire(repo, stop_hook_active=is_kept_going) == ""
    repo.write(HANDLER, BAD)
    assert bool(fire(repo, stop_hook_active=is_kept_going)) != is_kept_going


def test_a_check_runs_only_after_a_turn_that_changed_its_files(repo):
    begin(repo, check=COUNTING)
    repo.write(HANDLER, GOOD * 2)
    # A file that was written this very moment counts as changed in the next turn too.
    time.sleep(0.1)
    assert fire(repo) == fire(repo) == ""
    repo.write("other.py", BAD)
    assert fire(repo) == ""
    assert repo.read(".git/runs") == "\n"


@pytest.mark.parametrize("ledger", [LEDGER, "docs/adr/README.md"])
@pytest.mark.parametrize(("check", "changed"), [(COUNTING, "other.py"), ("", HANDLER)])
def test_a_turn_with_no_check_due_parses_no_ledger(repo, ledger, check, changed):
    repo.write(ledger, "# Decisions\n")
    repo.ok("checkpoint", "--verify", "true")
    begin(repo, check=check)
    repo.commit("Work", {changed: BAD})
    result = repo.run(sys.executable, "-c", LIST_MODULES, "hook", "claude", "stop", stdin='{"session_id": "s1"}')
    answer, *modules = result.stdout.split()
    assert answer == "{}"
    assert "sessionloop.records.ledger.discovery" in modules
    assert [name for name in modules if "ledger.query" in name or "ledger.styles" in name] == []


def test_a_check_with_no_scope_is_due_for_any_file(repo):
    begin(repo, scope=None, check="test ! -e forbidden")
    repo.write("forbidden", GOOD)
    assert "no longer holds" in fire(repo)


def test_an_unapproved_check_is_not_run(repo):
    begin(repo, check=COUNTING)
    repo.ok("trust", "--revoke")
    repo.ok("decide", "Another", "--check", "true")
    repo.write(HANDLER, BAD)
    assert fire(repo) == ""
    assert not repo.exists(".git/runs")


def test_a_slow_check_is_ended_and_the_rest_is_still_told(repo, monkeypatch):
    monkeypatch.setattr(turn_checks, "_SECONDS_FOR_CHECKS", 0.5)
    begin(repo, check="sleep 20; false")
    repo.write(HANDLER, LEAK)
    reason = fire(repo)
    assert "secret" in reason
    assert "decision" not in reason
