import json
import signal
import subprocess
import threading
import time

import pytest

from sessionloop.base.core import files
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project
from sessionloop.stops.unattended.heartbeat import watch_heartbeat
from tests.faults import fault_at
from tests.stops.sessions.helpers import send_hook
from tests.support import PROGRAM

MARKERS = ".git/sessionloop/deferred"


def read_marker_state(repo):
    return json.loads(repo.read(f"{MARKERS}/s1.json"))["state"]


def kill_a_heartbeat(repo):
    """The kill comes just after the heartbeat has marked its try."""
    with fault_at(1, "kill"):
        repo.sessionloop("heartbeat")


def test_a_waiting_wrap_is_run_without_git(repo, transcript, no_git):
    assert "Session A" in repo.spawn("heartbeat", env=no_git()).stdout
    assert read_marker_state(repo) == "done"


def test_a_wrapped_conversation_leaves_no_marker(repo):
    send_hook(repo, "prompt", prompt="wrap up")
    repo.ok("wrap")
    send_hook(repo, "end", transcript_path="talk.jsonl")
    assert not repo.exists(f"{MARKERS}")


def test_the_next_start_runs_a_waiting_wrap_in_the_background(repo, transcript):
    send_hook(repo, "start", session_id="s2")
    for _ in range(400):
        if read_marker_state(repo) == "done":
            break
        time.sleep(0.05)
    assert read_marker_state(repo) == "done"


def test_the_markers_are_left_to_whoever_holds_their_lock(repo, transcript):
    with files.locked(repo.path / MARKERS):
        assert repo.spawn("heartbeat").output == ""
        assert read_marker_state(repo) == "pending"


def test_a_marker_is_given_up_after_three_tries(repo, transcript):
    kill_a_heartbeat(repo)
    assert read_marker_state(repo) == "in_progress"
    transcript.unlink()
    for expected in ("pending", "given_up", "given_up"):
        repo.ok("heartbeat")
        assert read_marker_state(repo) == expected


def test_tries_that_were_killed_count_too(repo, transcript):
    for _ in range(3):
        kill_a_heartbeat(repo)
    assert repo.json("heartbeat")["events"] == [f"Gave up on {transcript}"]
    assert read_marker_state(repo) == "given_up"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_watch_stops_cleanly_on_a_signal(repo, transcript, name):
    with subprocess.Popen([*PROGRAM, "heartbeat", "--watch"], cwd=repo.path, stderr=subprocess.PIPE) as child:
        assert b"Session A" in child.stderr.readline()
        child.send_signal(signal.Signals[name])
        assert child.wait(20) == 0


def test_a_watch_ends_when_its_event_is_set(repo, transcript):
    stop = threading.Event()
    beats = watch_heartbeat(Project(discover.find(repo.path)), 0, stop)
    assert [wrap.label for wrap in next(beats).wraps] == ["A"]
    assert next(beats).wraps == []
    stop.set()
    assert next(beats, None) is None
