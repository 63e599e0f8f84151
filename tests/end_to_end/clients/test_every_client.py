"""What must hold in every real client. A client is slow to start, so each conversation proves several things."""

import pytest

from sessionloop.base.transcripts.read import summarize_transcript
from tests.end_to_end.clients.clients import FULL_CONTEXT, Codex, Copilot, Gemini, OpenCode
from tests.end_to_end.clients.story import NEXT_STEP
from tests.support import HANDOFF, fake_github_token

pytestmark = pytest.mark.tools

BLOCK = "this makes it unsafe to stop here"
DENIAL = "that is not safe now"


@pytest.fixture(params=[Codex, Copilot, Gemini, OpenCode], ids=lambda client_class: client_class.name)
def client(request, set_up):
    return set_up(request.param)


def assert_no_hook_failed(repo):
    assert "agent hooks" not in repo.sessionloop("doctor").stdout


def test_an_ordinary_turn_with_two_deploys(client, repo):
    handoff = repo.read(HANDOFF)
    conversation = client.talk(
        "Ship it",
        client.run_command("touch scratch.txt"),
        client.run_command("rm scratch.txt"),
        client.run_command("./deploy.sh while-clean"),
        client.run_command("echo 5 >replicas"),
        client.run_command("./deploy.sh after-drift"),
    )
    assert conversation.turns[0].count(NEXT_STEP) == 1
    assert repo.read("deploys.log") == "while-clean\n"
    assert [DENIAL in turn for turn in conversation.turns] == [False] * 5 + [True]
    assert repo.git("status", "--porcelain") == ""
    assert repo.read(HANDOFF) == handoff
    assert_no_hook_failed(repo)


def test_a_secret_blocks_the_stop_once(client, repo):
    repo.write("leak.py", f'token = "{fake_github_token()}"\n')
    conversation = client.talk_through_a_block("Look around", {"say": "Looked."}, {"say": "I will leave it."})
    assert [turn.count(BLOCK) for turn in conversation.turns] == [0, 1]
    assert "leak.py" in conversation.turns[1]
    assert fake_github_token() not in conversation.turns[1]
    summary = summarize_transcript(client.find_transcript())
    assert (summary.first_message, summary.last_message) == ("Look around", "Look around")
    assert summary.last_reply == "I will leave it."


def test_what_bears_on_a_file_reaches_the_model_once(client, repo):
    reason, dead_end = "Floats were off by a cent", "Fraction in tax.py breaks the export"
    repo.ok("decide", "Money is in cents", "--context", reason, "--affects", "billing/**")
    repo.commit("Decide", {"tax.py": "rate = 1\n"})
    repo.ok("checkpoint", "--tried", dead_end)
    conversation = client.talk(
        "Add billing",
        client.write_file("login.py", "fixed = True"),
        client.fail_to_edit("billing/missing.py"),
        client.write_file("billing/invoice.py", "cents = 1"),
        client.write_file("billing/refund.py", "cents = 2"),
        client.write_file("tax.py", "rate = 2"),
    )
    assert [turn.count(reason) for turn in conversation.turns] == [0, 0, 0, 1, 1, 1]
    assert [turn.count(f"tried before: {dead_end}") for turn in conversation.turns] == [0] * 5 + [1]
    assert repo.read("billing/invoice.py") == "cents = 1\n"
    assert_no_hook_failed(repo)


def test_a_compaction_is_saved_and_the_transcript_is_read(client, repo):
    handoff = repo.read(HANDOFF)
    conversation = client.talk_through_a_compaction(
        "Fix the login",
        client.write_file("login.py", "fixed = True"),
        client.run_command("echo broken; exit 3"),
        {**client.run_command("echo checked"), "tokens": FULL_CONTEXT},
        {"say": "It is fixed."},
    )
    assert "The summary." in conversation.turns[-1]
    assert NEXT_STEP in conversation.turns[-1]
    assert repo.read(HANDOFF) != handoff
    assert NEXT_STEP in repo.read(HANDOFF)
    assert "login.py" in repo.read(HANDOFF)
    assert "Fix the login" in repo.read(".sessionloop/local/context.md")
    assert_no_hook_failed(repo)

    summary = summarize_transcript(client.find_transcript())
    assert (summary.host, summary.compactions) == (client.name, 1)
    assert (summary.first_message, summary.last_message) == ("Fix the login", "Fix the login")
    assert summary.last_reply == "It is fixed."
    assert [path.rpartition("/")[2] for path in summary.files] == ["login.py"]
    assert list(summary.commands) == ["echo broken; exit 3", "echo checked"]
    assert ["broken" in failed.output for failed in summary.failures] == [True]
    assert summary.tokens > FULL_CONTEXT
