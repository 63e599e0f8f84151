"""The plugin and the slash commands in the real OpenCode."""

import pytest

from sessionloop.base.transcripts.read import summarize_transcript
from tests.end_to_end.clients.clients import OpenCode
from tests.end_to_end.clients.story import NEXT_STEP

pytestmark = pytest.mark.tools


def test_a_slash_command_with_two_installs_and_an_end_with_no_wrap(set_up, repo):
    client = set_up(OpenCode)
    repo.ok("install", "opencode", "--user")
    plan = {"todos": [{"content": "Add a test", "status": "in_progress", "priority": "high"}]}
    conversation = client.talk("briefly", {"call": "todowrite", "args": plan}, command="session-catchup")
    assert "follow its file `catchup.md`" in conversation.turns[0]
    assert conversation.turns[0].count(NEXT_STEP) == 1
    assert "Next: Add a test" in repo.read(".sessionloop/local/context.md")
    assert not list(client.scratch.glob("tmp/sessionloop-*"))
    assert summarize_transcript(client.find_transcript()).last_message == "briefly"


def test_the_private_layout_works_through_the_users_plugin(set_up, repo):
    repo.ok("init", "--private")
    client = set_up(OpenCode)
    assert NEXT_STEP in client.talk("Hello").turns[0]
    assert not repo.exists(".opencode")
    assert repo.git("status", "--porcelain") == ""


def test_the_plugin_is_silent_without_the_program(set_up, repo):
    client = set_up(OpenCode)
    (client.scratch / "bin/sessionloop").unlink()
    conversation = client.talk("Ship it", client.run_command("./deploy.sh unguarded"))
    assert repo.read("deploys.log") == "unguarded\n"
    assert NEXT_STEP not in conversation.turns[0]
    assert "sessionloop" not in conversation.output
