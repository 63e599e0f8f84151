"""A prompt or shell hook with nothing to do ends early, and no note ever changes its answer."""

import json
import os
import sys
import time
from datetime import datetime

import pytest

from tests import conversations as talk
from tests.support import Repo

UNAPPROVED = "checks: {replicas: echo 3}\n"
ACTION = ".sessionloop/local/last-operator-action.json"


@pytest.fixture
def send(repo, tmp_path):
    """Gives the answer, and whether the hook ended early. It has been idle once already."""
    Repo(tmp_path).write("talk.jsonl", talk.jsonl(talk.user("Begin")))
    # Pytest changes a variable between the set-up and the test.
    environment = dict(os.environ)

    def send(event, words, **more):
        given = {"prompt": words} if event == "prompt" else {"tool_input": {"command": words}}
        place = {"session_id": "s1", "cwd": str(repo.path / "src"), "transcript_path": str(tmp_path / "talk.jsonl")}
        hook = [sys.executable, "-X", "importtime", "-P", "-m", "sessionloop", "hook", "claude", event]
        result = repo.run(*hook, stdin=json.dumps({**place, **given, **more}), env=environment)
        return json.loads(result.stdout), "sessionloop.repo" not in result.stderr

    repo.write("src/a.py", "1\n")
    repo.config(f"deploy_commands: [helm upgrade]\n{UNAPPROVED}")
    # A file that has only just changed leaves no note.
    time.sleep(0.1)
    for event in ("prompt", "shell"):
        assert [send(event, "ls") for _ in range(2)] == [({}, False), ({}, True)]
    return send


def is_denied(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def test_a_script_that_may_matter_gets_the_whole_run(send):
    assert send("shell", "pytest -q tests/") == ({}, True)
    assert is_denied(send("shell", "sudo /usr/bin/'helm' upgrade app")[0])
    assert send("shell", "sessionloop trust --yes")[0] and not send("shell", "cd ../.. && make")[1]
    assert not send("shell", "ls", session_id="s2")[1] and not send("shell", "ls", cwd="/")[1]


@pytest.mark.parametrize("place", ["repo", "user", "private", "nested"])
def test_a_new_deploy_command_counts_at_once(repo, home, send, place):
    if place == "nested":
        repo.git("init", "-q", "src")
    folder = {
        "repo": repo.path / ".sessionloop",
        "user": home / ".config/sessionloop",
        "private": repo.path / ".git/sessionloop/private",
        "nested": repo.path / "src/.sessionloop",
    }[place]
    Repo(folder).write(
        "config.yaml", "targets: {prod: {commands: [./ship]}}\n" + UNAPPROVED * (place in ("repo", "nested"))
    )
    assert is_denied(send("shell", "./ship")[0])


def test_a_damaged_note_means_a_whole_run(home, send):
    notes = list((home / ".cache/sessionloop").glob("idle-*"))
    assert notes and not any(b"helm" in note.read_bytes() for note in notes)
    for note in notes:
        note.write_bytes(note.read_bytes().replace(b'"words": [', b'"words": [], "old": ['))
    assert is_denied(send("shell", "helm upgrade")[0])


def test_an_early_end_still_notes_the_prompt(repo, send):
    whole = json.loads(repo.read(ACTION))
    repo.write(ACTION, json.dumps({**whole, "at": "2020-01-01T00:00:00+00:00"}) + "\n")
    assert send("prompt", "Go on") == ({}, True)
    early = json.loads(repo.read(ACTION))
    assert {**early, "at": whole["at"]} == whole and early["at"][-6:] == whole["at"][-6:]
    assert datetime.fromisoformat(early["at"]) >= datetime.fromisoformat(whole["at"])

    send("prompt", "Another", session_id="s2")
    repo.ok("wrap")
    send("prompt", "Back again")
    assert {**json.loads(repo.read(ACTION)), "at": ""} == {"at": "", "conversation": "s1", "wraps": 1}
    before = repo.read(ACTION)
    assert not send("prompt", "[sessionloop-routine: nightly]")[1] and repo.read(ACTION) == before


def test_a_goal_is_not_missed(send, tmp_path):
    assert "no next goal" in json.dumps(send("prompt", "Next goal?")[0])
    with open(tmp_path / "talk.jsonl", "a") as transcript:
        transcript.write(talk.jsonl(talk.goal(True)))
    assert "goal was achieved" in json.dumps(send("prompt", "Thanks")[0])


def test_no_prompt_is_noted_through_a_link(repo, send, tmp_path):
    os.rename(repo.path / ".sessionloop/local", tmp_path / "elsewhere")
    os.symlink(tmp_path / "elsewhere", repo.path / ".sessionloop/local")
    before = os.stat(tmp_path / "elsewhere/last-operator-action.json").st_ino
    assert not send("prompt", "Go on")[1]
    assert os.stat(tmp_path / "elsewhere/last-operator-action.json").st_ino == before
