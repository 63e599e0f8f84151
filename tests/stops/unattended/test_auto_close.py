import subprocess

import pytest

from tests.faults import failing, fault_at
from tests.records.backups.helpers import add_submodule, list_kinds, read_manifest, sh
from tests.stops.sessions.helpers import LOCAL, list_reports, send_hook
from tests.support import HANDOFF, PROGRAM, fake_github_token

CLEAR_REQUESTED = f"{LOCAL}/clear-requested.json"
PENDING_CLOSE = f"{LOCAL}/pending-close.json"


@pytest.fixture
def close_on_schedule(repo, no_git):
    """Runs a scheduled close, which may start no git, and gives its action."""
    return lambda: repo.spawn("session", "close", "--scheduled", "--json", env=no_git()).json["action"]


@pytest.fixture
def race_heartbeats(repo, no_git):
    """Runs two heartbeats at once, which may start no git, and gives all that they printed."""

    def race():
        command = [*PROGRAM, "heartbeat"]
        children = [
            subprocess.Popen(command, cwd=repo.path, env=no_git(), stdout=subprocess.PIPE) for _ in range(2)
        ]
        return b"".join(child.communicate()[0] for child in children).decode()

    return race


def list_closes(repo):
    return [(report["id"], report["closed_via"]) for report in list_reports(repo)]


def test_a_scheduled_close_does_nothing_after_the_operators(repo, close_on_schedule):
    repo.ok("session", "start")
    repo.wrap_from(next="Load 2024")
    assert close_on_schedule() == "noop"
    assert not repo.exists(CLEAR_REQUESTED)
    assert list_closes(repo) == [("S-001", "operator")]


def test_a_session_is_closed_once_after_twelve_quiet_hours(repo, at, race_heartbeats):
    at("2026-03-03T09:00:00Z")
    repo.ok("session", "start")
    at("2026-03-03T20:59:00Z")
    assert race_heartbeats() == ""
    at("2026-03-03T21:01:00Z")
    assert race_heartbeats() == "Closed S-001 automatically\n"
    assert repo.exists(CLEAR_REQUESTED)
    assert list_closes(repo) == [("S-001", "auto")]


@pytest.fixture
def queued_close(repo, at, close_on_schedule):
    """A close that was queued at midnight, five minutes after the operator's last prompt."""
    at("2026-03-04T23:55:00Z")
    repo.ok("session", "start")
    send_hook(repo, "prompt", prompt="keep going")
    at("2026-03-05T00:00:00Z")
    assert close_on_schedule() == "queue"


def test_a_queued_close_waits_while_the_operator_is_active(repo, queued_close, race_heartbeats):
    assert race_heartbeats() == ""
    assert repo.exists(PENDING_CLOSE)


def test_a_queued_close_runs_in_a_lull_that_only_a_routine_breaks(repo, at, queued_close, race_heartbeats):
    at("2026-03-05T00:06:00Z")
    send_hook(repo, "prompt", prompt="[sessionloop-routine:midnight] tick")
    assert race_heartbeats() == "Closed S-001 automatically\n"
    assert not repo.exists(PENDING_CLOSE)
    assert list_closes(repo) == [("S-001", "auto")]


def test_a_queued_close_spares_a_session_that_began_later(repo, at, queued_close, race_heartbeats):
    at("2026-03-05T00:06:00Z")
    repo.ok("session", "start")
    assert race_heartbeats() == "Closed S-001 automatically\n"
    assert race_heartbeats() == ""


def test_a_killed_close_is_finished_by_the_next_with_one_report(repo, close_on_schedule):
    repo.ok("session", "start")
    with fault_at(1, "kill") as hit:
        repo.sessionloop("session", "close", "--auto")
    assert hit
    assert close_on_schedule() == "close"
    assert list_closes(repo) == [("S-001", "auto")]


def test_an_unreadable_last_action_counts_as_idle(repo, close_on_schedule):
    repo.ok("session", "start")
    repo.write(f"{LOCAL}/last-operator-action.json", "unreadable")
    assert close_on_schedule() == "close"


def test_an_automatic_close_reports_from_the_handoff_and_leaves_it_alone(repo, close_on_schedule):
    repo.wrap_from(next="Load 2024")
    handoff = repo.read(HANDOFF)
    repo.ok("session", "start")
    assert close_on_schedule() == "close"
    assert repo.read(HANDOFF) == handoff
    report = repo.ok("session", "show").stdout
    assert "## Overview\n\nClosed automatically." in report
    assert "Load 2024" in report


def test_a_week_ends_with_one_report_for_each_session(repo, at, close_on_schedule, race_heartbeats):
    at("2026-03-02T09:00:00Z")
    repo.ok("session", "start")
    repo.wrap_from(next="Load 2024")
    handoff = repo.read(HANDOFF)
    for day, close in (("03", race_heartbeats), ("04", close_on_schedule), ("05", race_heartbeats)):
        at(f"2026-03-{day}T09:00:00Z")
        repo.ok("session", "start")
        at(f"2026-03-{day}T23:59:00Z")
        close()
    assert list_closes(repo) == [("S-001", "operator"), ("S-002", "auto"), ("S-003", "auto"), ("S-004", "auto")]
    assert repo.read(HANDOFF) == handoff


def test_an_automatic_close_refuses_notes(repo):
    repo.ok("session", "start")
    assert repo.sessionloop("session", "close", "--auto", "-m", "Done").exit_code == 2
    assert list_reports(repo) == []


def test_a_close_that_failed_is_not_replaced_by_an_automatic_one(repo):
    repo.ok("session", "start", "--next-goal", "Ship")
    with failing(lambda path: "REPORT" in path.name):
        assert not repo.wrap_from(status="blocked", blockers="No key", cost="$1,234.50")["ok"]
    repo.ok("session", "close", "--auto")
    [report] = list_reports(repo)
    assert (report["status"], report["closed_via"], report["cost_usd"]) == ("blocked", "operator", 1234.5)
    assert "Clear the blocker: No key" in repo.ok("session", "show").stdout
    assert repo.json("goal", "next")["goal"] == "Ship"


def test_an_automatic_close_backs_up_the_work_and_its_report(repo, no_git):
    add_submodule(repo)
    repo.commit("More", {"old.py": "old\n", "key.py": f"token = '{fake_github_token()}'\n"})
    repo.ok("session", "start", "--goal", "Backfill")
    sh(repo, "echo staged > app.py; git add app.py; echo later >> app.py; rm old.py; echo new > new.py; : > empty")
    sh(repo, "echo more >> key.py; echo changed > lib/l.py")
    repo.write("leak.py", f"token = '{fake_github_token(1)}'\n")
    assert repo.spawn("session", "close", "--auto", env=no_git()).exit_code == 0
    automatic = read_manifest(repo)
    assert list_kinds(repo)[-1] == "auto" and any("-REPORT-" in path for path in automatic["records"])
    assert set(automatic["files"]) == {"app.py", "old.py", "new.py", "key.py", "lib/l.py"}
    repo.ok("checkpoint")
    assert all(read_manifest(repo)[key] == automatic[key] for key in ("files", "staged", "left_out", "head"))


def test_what_a_sparse_checkout_hides_is_not_saved_as_deleted(repo, no_git):
    repo.commit("More", {"hidden/a.py": "a\n"})
    repo.git("sparse-checkout", "set", ".sessionloop")
    repo.ok("session", "start", "--goal", "Backfill")
    repo.write("app.py", "changed\n")
    assert repo.spawn("session", "close", "--auto", env=no_git()).exit_code == 0
    assert set(read_manifest(repo)["files"]) == {"app.py"}
