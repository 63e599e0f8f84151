"""Where Gemini CLI's hooks differ from those of other hosts."""

import json
import sys

import pytest

from tests import conversations as talk
from tests.frontends.triggers.agent.installed import Agent
from tests.frontends.triggers.agent.test_hooks import LIST_MODULES
from tests.support import HANDOFF


@pytest.fixture
def gemini(repo, tmp_path):
    agent = Agent(repo, "gemini", tmp_path / "talk.jsonl")
    repo.ok("wrap", "--next", "Load 2024")
    return agent


def is_saved(gemini, tokens, trigger="auto"):
    """Whether `PreCompress` saves the place, after a request of this size."""
    gemini.repo.write(f"file{tokens}.py", "pass\n")
    gemini.record({"id": str(tokens), "type": "gemini", "content": "ok", "tokens": {"input": tokens}})
    gemini.fire("compact", trigger=trigger)
    return f"file{tokens}.py" in gemini.repo.read(HANDOFF)


def test_the_place_is_saved_near_a_compression_and_the_catchup_follows_it(gemini):
    assert [is_saved(gemini, tokens) for tokens in (900, 480_000, 490_000)] == [False, True, False]
    assert gemini.fire("prompt", prompt="go on") == {}
    assert is_saved(gemini, 530_000)
    assert "Load 2024" in gemini.fire_for_context("prompt", prompt="go on")
    assert not is_saved(gemini, 2000)
    assert gemini.fire("prompt", prompt="go on") == {}


def test_a_manual_compression_is_always_saved(gemini):
    assert is_saved(gemini, 900, "manual")
    assert "Load 2024" in gemini.fire_for_context("prompt", prompt="go on")


def test_the_users_folder_and_threshold_follow_the_home_variable(gemini, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path / "moved"))
    gemini.repo.ok("install", "gemini", "--user")
    settings = tmp_path / "moved/.gemini/settings.json"
    assert "PreCompress" in settings.read_text()
    settings.write_text('// "compressionThreshold": 0.9\n{"model": {"compressionThreshold": 0.1}}')
    assert is_saved(gemini, 110_000)


def test_an_ordinary_request_loads_no_more_than_a_prompt(repo):
    def list_modules(event):
        payload = json.dumps({"prompt": "go on", "trigger": "auto"})
        return set(
            repo.run(sys.executable, "-c", LIST_MODULES, "hook", "gemini", event, stdin=payload).stdout.split()
        )

    assert list_modules("compact") - list_modules("prompt") == {"sessionloop.frontends.triggers.agent.on_compact"}


def test_an_end_that_is_announced_again_asks_for_no_second_wrap(repo, tmp_path):
    gemini = Agent(repo, "gemini", tmp_path / "talk.jsonl")
    gemini.transcript.write_text(talk.gemini("go on"))
    gemini.fire("end")
    repo.ok("heartbeat")
    gemini.fire("end")
    assert '"done"' in repo.read(".git/sessionloop/deferred/s1.json")
    gemini.record({"id": "4", "type": "user", "content": "more"})
    gemini.fire("end")
    assert '"pending"' in repo.read(".git/sessionloop/deferred/s1.json")
