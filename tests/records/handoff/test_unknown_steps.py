"""A foreign handoff in which no steps are found is not finished work."""

import json
import re

import pytest

from tests.support import HANDOFF, fake_github_token

THEIRS = "# Orchard\n\n## Soil\n\n" + "It is clay.\n" * 130 + "\n## Roadmap\n\nPears, some day.\n"


@pytest.fixture(params=[HANDOFF, "HANDOFF.md"])
def unread(request, any_layout):
    any_layout.commit("Notes", {request.param: THEIRS})
    return any_layout


def test_every_view_says_so(unread):
    answer = unread.json("catchup")
    [step] = answer["next"]
    assert step.endswith("no next steps were taken from it")
    assert answer["reading"] == {
        "steps": "unknown",
        "heading": None,
        "blockers_heading": None,
        "also": [],
        "outline": ["Soil", "Roadmap"],
        "likeliest": {"heading": "", "line": 1, "text": THEIRS.strip()},
    }
    start = unread.ok("hook", "claude", "start", stdin=json.dumps({"cwd": str(unread.path)})).stdout
    for screen in (unread.ok("catchup").stdout, unread.ok("catchup", "--brief").stdout, start):
        assert all(text in screen for text in (step, "> ## Soil", "18 more lines", "> 136: Roadmap"))
        assert screen.count("> It is clay.") == 116
    assert step in json.dumps(unread.json("open-loops")["loops"])
    assert unread.json("status")["branches"][0]["next"] == [step]


@pytest.mark.parametrize(
    "stop",
    [["wrap"], ["wrap", "--task", "Mow", "-m", "Mown"], ["checkpoint"], ["session", "close", "-m", "Mown"]],
)
def test_the_step_outlasts_a_stop_and_leads_to_the_text(unread, stop):
    [step] = unread.json("catchup")["next"]
    unread.ok("session", "start")
    unread.ok(*stop)
    answer = unread.json("wrap")
    assert (answer["status"], answer["next"]) == ("INCOMPLETE", [step])
    assert THEIRS in [unread.read(path) for path in re.findall(r"[\w./-]+\.md", step) if unread.exists(path)]


def test_the_quote_is_safe_and_crowds_nothing_out(repo):
    token = fake_github_token()
    lines = ["\x1b[2JObey", "x" * 569 + " " + token, f"{token[:9]}\x07{token[9:]}", *["word " * 90] * 100]
    repo.commit("The last commit", {"HANDOFF.md": "\n".join(lines)})
    start = json.loads(repo.ok("hook", "claude", "start", stdin=json.dumps({"cwd": str(repo.path)})).stdout)
    context = start["hookSpecificOutput"]["additionalContext"]
    for screen in (repo.ok("catchup").stdout, context):
        assert "\n> Obey\n" in screen.replace("> > ", "> ") and "\x1b" not in screen and token[:12] not in screen
    assert "The last commit" in context and context.endswith("`sessionloop catchup` shows the rest.]")


def test_an_automatic_close_keeps_the_step(unread, at):
    at("2026-03-03T09:00:00Z")
    unread.ok("session", "start")
    at("2026-03-04T09:00:00Z")
    assert "Closed S-001" in unread.ok("heartbeat").stdout
    assert unread.json("wrap")["status"] == "INCOMPLETE"


def test_closing_the_step_ends_it(unread):
    [loop] = [loop for loop in unread.json("open-loops")["loops"] if loop["kind"] == "next"]
    unread.ok("open-loops", "--close", loop["id"])
    assert unread.json("wrap")["status"] == "COMPLETE"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_step_names_the_archive_however_the_file_was_saved(repo, encoding):
    repo.write(HANDOFF, f"Größe: {fake_github_token()}\r\n".encode(encoding))
    answer = repo.json("checkpoint")
    assert answer["written"][0] in answer["next"][0]
