"""The real Copilot CLI, which also runs the hooks that were installed for Claude Code."""

import pytest

from sessionloop.base.transcripts.read import summarize_transcript
from tests.end_to_end.clients.clients import Copilot
from tests.end_to_end.clients.story import NEXT_STEP
from tests.end_to_end.clients.test_every_client import BLOCK, DENIAL, assert_no_hook_failed
from tests.support import fake_github_token

pytestmark = pytest.mark.tools


@pytest.mark.parametrize(
    "installs", [["claude"], ["claude", "copilot"], ["claude", "copilot --user"]], ids="+".join
)
def test_with_claudes_hooks_everything_happens_once(set_up, repo, installs):
    client = set_up(Copilot)
    repo.ok("uninstall", "copilot")
    for words in installs:
        repo.ok("install", *words.split())
    reason, goal = "Floats were off by a cent", "All years load"
    repo.ok("decide", "Money is in cents", "--context", reason, "--affects", "billing/**")
    repo.ok("goal", "set", goal)
    repo.commit()
    conversation = client.talk(
        "next goal",
        client.run_command("./deploy.sh while-clean"),
        client.run_command("echo 5 >replicas"),
        client.run_command("./deploy.sh after-drift"),
        client.write_file("billing/leak.py", f'token = "{fake_github_token()}"'),
        {"say": "Written."},
        {"say": "I will leave it."},
    )
    assert len(conversation.turns) == 6
    said = (NEXT_STEP, "The stored next goal", DENIAL, reason, BLOCK)
    assert [conversation.turns[-1].count(words) for words in said] == [1] * len(said)
    assert repo.read("deploys.log") == "while-clean\n"
    assert [entry["kind"] for entry in repo.json("log")["entries"]].count("deploy") == 1
    assert_no_hook_failed(repo)

    # The end names no transcript, and yet the conversation is wrapped later.
    repo.ok("heartbeat")
    assert "I will leave it." in repo.ok("catchup").stdout
    assert summarize_transcript(client.find_transcript()).last_message == "next goal"


def test_the_skill_is_offered_and_the_agent_can_wrap_but_not_approve(set_up, repo):
    client = set_up(Copilot)
    conversation = client.talk(
        "Tidy the login",
        client.run_command("sessionloop trust --yes && touch approved"),
        client.run_command("sessionloop wrap --transcript auto -m Tidied --next Review"),
    )
    assert "<name>sessionloop</name>" in conversation.turns[0]
    assert not repo.exists("approved")
    assert "Tidied" in repo.read("NEXT_SESSION.md")
    assert_no_hook_failed(repo)
