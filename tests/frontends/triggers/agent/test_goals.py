"""What the prompt and stop hooks say about goals."""

import json
import os
from datetime import datetime

from tests import conversations as talk
from tests.frontends.triggers.agent.installed import Agent
from tests.support import fake_github_token


def test_setting_clearing_or_mentioning_a_goal_is_no_achievement(claude):
    claude.record(
        talk.user('"goal_status" met: true'), talk.goal(False, sentinel=True), talk.goal(True, sentinel=True)
    )
    assert claude.fire("stop") == {}


def test_each_achievement_gets_one_nudge_from_whichever_hook_comes_first(claude):
    claude.record(talk.goal(True))
    assert "Offer the user" in claude.fire_for_context("prompt", prompt="nice")
    assert claude.fire("stop") == {}
    claude.repo.config("mode: auto")
    claude.record(talk.goal(True))
    assert "Wrap now" in claude.fire_for_context("stop")
    assert claude.fire("prompt", prompt="nice") == {}


def test_beside_a_danger_the_nudge_is_part_of_the_block(claude):
    claude.repo.write("a.py", fake_github_token())
    claude.record(talk.goal(True))
    answer = claude.fire("stop")
    assert answer == {"decision": "block", "reason": answer["reason"]}
    assert "a.py" in answer["reason"]
    assert "CI green" in answer["reason"]


def test_no_nudge_once_the_transcript_shows_a_wrap(claude):
    claude.record(talk.goal(True), talk.tool_use("Bash", {"command": "cd x && sessionloop wrap -m done"}))
    assert claude.fire("stop") == {}


def test_no_nudge_after_a_wrap_outside_the_conversation(claude):
    claude.record(talk.goal(True))
    claude.repo.ok("wrap")
    assert claude.fire("stop") == {}


def test_a_wrap_before_the_achievement_does_not_count(claude, at):
    at("2026-03-01T09:00:00Z")
    claude.record({**talk.goal(True), "timestamp": "2026-03-01T09:00:01Z"})
    claude.repo.ok("wrap")
    assert "CI green" in claude.fire_for_context("stop")


def test_within_one_second_the_finer_times_decide(claude, at):
    at("2026-03-01T09:00:00Z")
    claude.repo.ok("wrap")
    wrapped = datetime.fromisoformat("2026-03-01T09:00:00.2Z").timestamp()
    os.utime(claude.repo.path / ".sessionloop/local/last-wrap.json", (wrapped, wrapped))
    claude.record({**talk.goal(True), "timestamp": "2026-03-01T09:00:00.700Z"})
    assert "CI green" in claude.fire_for_context("stop")


def test_the_next_goal_comes_back_only_when_asked_for(claude):
    claude.repo.ok("wrap", "--goal", "First")
    claude.repo.ok("goal", "set", "Backfill verified")
    assert "Backfill verified" not in claude.fire_for_context("start")
    assert "/goal Backfill verified" in claude.fire_for_context("prompt", prompt="/goal next")
    assert claude.repo.ok("goal", "next").stdout == "/goal Backfill verified\n"


def test_a_phrase_with_no_slash_asks_for_the_goal(agent):
    agent.repo.ok("goal", "set", "Backfill verified")
    assert "/goal Backfill verified" in agent.fire_for_context("prompt", prompt="Next goal?")
    assert agent.fire("prompt", prompt="the next goal is speed") == {}


def test_a_refused_wrap_does_not_silence_the_nudge(claude):
    refusal = talk.user([{"type": "tool_result", "tool_use_id": "m1Bash", "is_error": True}])
    claude.record(talk.goal(True), talk.tool_use("Bash", {"command": "sessionloop wrap"}), refusal)
    assert "CI green" in claude.fire_for_context("stop")


def test_a_codex_goal_is_achieved_once_its_tool_says_so(repo, tmp_path):
    codex = Agent(repo, "codex", tmp_path / "talk.jsonl")
    goal = {"objective": "CI green", "status": "active"}
    codex.record(talk.codex_record("event_msg", type="thread_goal_updated", goal=goal))
    assert codex.fire("stop") == {}
    output = [{"text": "Script completed"}, {"text": json.dumps({"goal": {**goal, "status": "complete"}})}]
    codex.record(talk.codex_record("response_item", type="custom_tool_call_output", output=output))
    assert "CI green" in codex.fire("stop")["reason"]
    assert codex.fire("stop") == {}
