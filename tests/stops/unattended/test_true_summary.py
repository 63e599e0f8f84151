"""What the catch-up says of a conversation that ended without a wrap. The records are shaped like real ones."""

import pytest

from tests import conversations as talk
from tests.support import Repo, fake_github_token

ASK = talk.user("Migrate the invoices table")
REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def say(words, **more):
    return {"type": "assistant", "message": {"model": "m", "content": [{"type": "text", "text": words}]}, **more}


def notice(words):
    return say(words, isApiErrorMessage=True)


def run(command, code=0, output="it broke"):
    content = f"Exit code {code}\n{output}" if code else "fine"
    return [talk.tool_use("Bash", {"command": command}), talk.tool_result("Bash", content, is_error=bool(code))]


def queued(prompt, **more):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt, **more}}


@pytest.fixture
def tell(repo, tmp_path):
    def tell(*records):
        Repo(tmp_path).write("talk.jsonl", talk.jsonl(*records))
        repo.ok("wrap", "--deferred", "--transcript", str(tmp_path / "talk.jsonl"))
        return repo.json("catchup")["unattended"]

    return tell


def test_words_from_a_refusal_and_from_inside_a_turn_outlast_later_prompts(tell):
    words = (
        f"{REFUSED} To tell you how to proceed, the user said:\nKeep the old index\n\nNote: The user's next message"
    )
    told = tell(
        ASK,
        talk.tool_use("Bash", {"command": "./drop-index"}),
        talk.tool_result("Bash", words, is_error=True),
        queued("Leave 2019 alone", commandMode="prompt"),
        queued("The build ended", commandMode="task-notification"),
        queued("A peer's words", origin={"kind": "peer"}),
        *(talk.user(f"Step {number}") for number in range(5)),
        say("Done."),
    )
    assert "Also asked: Keep the old index\n" in told and "Also asked: Leave 2019 alone" in told
    assert "Last asked: Step 4" in told
    assert not any(word in told for word in ("build ended", "peer", "Watch out"))


def test_only_edits_that_succeeded_are_listed_and_those_of_subagents_too(tell, tmp_path):
    Repo(tmp_path).write(
        "talk/subagents/agent-1.jsonl", talk.jsonl(talk.user("Help"), *talk.edit("b.py"), say("Hi"))
    )
    passed_on = [{"type": "progress", "data": {"message": record}} for record in talk.edit("c.py", "m3")]
    told = tell(
        ASK,
        *talk.edit("a.py"),
        *passed_on,
        *talk.edit("/elsewhere/plan.md"),
        talk.tool_use("Write", {"file_path": "refused.py"}),
        talk.tool_result("Write", REFUSED, is_error=True),
        say("One more."),
        talk.tool_use("Write", {"file_path": "unanswered.py"}),
    )
    assert "Files: b.py, a.py, c.py; 1 outside this worktree\n" in told
    assert "Last said: One more." in told and "Help" not in told


def test_a_subagents_edit_takes_its_place_in_time(tmp_path):
    wrap = [{**record, "timestamp": "2026-03-03T09:05"} for record in run("sessionloop wrap")]
    for minute, is_wrapped in (("01", True), ("09", False)):
        edits = [{**record, "timestamp": f"2026-03-03T09:{minute}"} for record in talk.edit("b.py")]
        Repo(tmp_path).write("talk/subagents/agent-1.jsonl", talk.jsonl(*edits))
        assert talk.summarize(tmp_path, talk.jsonl(ASK, *wrap)).ends_with_wrap is is_wrapped


def test_codex_lists_the_patches_that_applied(tell):
    def event(**payload):
        return talk.codex_record("event_msg", **payload)

    told = tell(
        event(type="user_message", message="# Files mentioned by the user:\n\n## My request for Codex:\nFix it"),
        talk.codex_record("response_item", type="custom_tool_call", call_id="c", input="*** Update File: no.py\n"),
        talk.codex_record(
            "response_item", type="custom_tool_call_output", call_id="c", output="verification failed"
        ),
        event(type="patch_apply_end", success=False, changes={"neither.py": {}}),
        event(type="patch_apply_end", success=True, changes={"old.py": {"move_path": "new.py"}}),
    )
    assert "Task: Fix it\n" in told and "Files: old.py, new.py\n" in told


def test_the_edits_of_a_codex_subagent_are_in_a_rollout_of_their_own(tmp_path):
    started = talk.codex_record("response_item", type="function_call_output", output='{"agent_id":"b-2"}')
    patched = talk.codex_record("event_msg", type="patch_apply_end", success=True, changes={"a.py": {}})
    Repo(tmp_path).write("sessions/2026/03/04/rollout-1-b-2.jsonl", talk.jsonl(patched))
    Repo(tmp_path).write("sessions/2026/03/03/talk.jsonl", "")
    assert list(talk.summarize(tmp_path / "sessions/2026/03/03", talk.jsonl(started)).files) == ["a.py"]


def test_a_custom_command_is_told_with_its_name(tell):
    def slash(name, more=""):
        return talk.user(f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>{more}")

    told = tell(slash("session-catchup"), slash("todos"), slash("release", "<command-args>patch</command-args>"))
    assert told.startswith("- Task: /todos\n- Last asked: /release patch\n")


@pytest.mark.parametrize(
    "records, task",
    [
        pytest.param([], "Migrate the invoices table", id="no title"),
        pytest.param([{"type": "ai-title", "aiTitle": "Invoices"}], "Invoices", id="the model's"),
        pytest.param([{"customTitle": "Mine"}, {"aiTitle": "Invoices"}], "Mine", id="the user's"),
    ],
)
def test_the_task_is_the_title_and_never_a_greeting(tell, records, task):
    told = tell(talk.user("Hi there!"), ASK, *records)
    assert told.startswith(f"- Task: {task}\n") and told.count("Migrate the invoices table") == 1


def test_a_notice_is_no_reply_but_a_usage_limit_is_told(tell):
    begun = [ASK, say("2023 is moved.")]
    told = tell(*begun, notice("API Error: 500"))
    assert "Last said: 2023 is moved." in told and "500" not in told and "Watch out" not in told
    limit = notice("You've hit your limit · resets 9pm")
    assert "usage limit: You've hit your limit · resets 9pm" in tell(*begun, limit)
    assert "limit" not in tell(*begun, limit, talk.user("Go on"), say("2024 too."))
    assert "Last asked: Now 2024" in tell(*begun, *run("sessionloop wrap"), talk.user("Now 2024"), limit)


def test_a_recap_is_shown_until_the_agent_goes_on(tell):
    recap = {"type": "system", "subtype": "away_summary", "content": "Next is 2024. (disable recaps in /config)"}
    assert "Recap: Next is 2024.\n" in tell(ASK, say("Moved."), recap)
    assert "Recap" not in tell(ASK, recap, talk.user("Go on"), say("All moved."))


@pytest.mark.parametrize(
    "failed, later, is_warned",
    [
        ("pytest", "ls", True),
        ("pytest", "cd app && uv run pytest -q", False),
        ("pytest tests/test_a.py", "pytest tests/", False),
        ("pytest tests/test_a.py::test_one -x", "python -m pytest tests/test_a.py", False),
        ("pytest tests/test_a.py", "pytest tests/test_b.py", True),
        ("pytest", "pytest tests/test_b.py", True),
        ("npm run build", "npm run lint", True),
        ("npm run build", "CI=1 npm run build 2>&1 | tail", False),
        ("./migrate.sh", "cat migrate.sh", True),
        ("git push", "git status", True),
        ("git push", "git push -u origin fix", False),
        ("make docs; grep -r TODO src", "ls", False),
        ("npm ls eslint", "ls", False),
        ("Rscript -e 'library(vegan)'", "ls", False),
        ("sh -c ./deploy.sh", "ls", True),
        ("git merge main", "ls", False),
        ("python3 -c 'import yaml'", "ls", False),
    ],
)
def test_a_failure_is_told_unless_it_later_succeeded(tmp_path, failed, later, is_warned):
    summary = talk.summarize(tmp_path, talk.jsonl(ASK, *run(failed, 1), *run(later)))
    assert [one.command for one in summary.failures] == [failed] * is_warned


@pytest.mark.parametrize("code, output", [(1, "Listening\n^C"), (137, "Killed"), (127, "python: not found")])
def test_a_command_that_was_stopped_or_never_began_did_not_fail(tmp_path, code, output):
    assert talk.summarize(tmp_path, talk.jsonl(ASK, *run("python serve.py", code, output))).failures == []


def test_a_failure_does_not_stand_after_a_run_whose_end_is_not_known(tmp_path):
    again = talk.tool_use("Bash", {"command": "pytest", "run_in_background": True})
    assert talk.summarize(tmp_path, talk.jsonl(ASK, *run("pytest", 1), again)).failures == []


def test_a_script_of_codex_tells_an_exit_code_only_by_printing_the_whole_result(tmp_path):
    def script(command, printed):
        code = f'const r = await tools.exec_command({{cmd: "{command}", workdir: "/p"}}); text(r)'
        output = [{"text": "Script completed\nOutput:\n"}, {"text": printed}]
        return [
            talk.codex_record("response_item", type="custom_tool_call", name="exec", call_id="c", input=code),
            talk.codex_record("response_item", type="custom_tool_call_output", call_id="c", output=output),
        ]

    failed = '{"chunk_id":"7c","exit_code":1,"output":"no"}'
    records = [*script("./migrate", failed), *script("make", failed), *script("make", "Exit code: 2")]
    assert [one.command for one in talk.summarize(tmp_path, talk.jsonl(*records)).failures] == ["./migrate"]


def test_the_warning_has_the_command_and_its_last_words_and_no_secret(tell):
    token = fake_github_token()
    slip = [talk.tool_use("Edit", {"file_path": "a.py"}), talk.tool_result("Edit", "Not read yet", is_error=True)]
    told = tell(ASK, *slip, *run("make", 2), *run("make", 2, f"{'noise ' * 900}\nbad key {token}"), say("Stuck."))
    assert told.count("Watch out") == 1 and "`make` failed with exit 2, and did not succeed later: bad key" in told
    assert token[-20:] not in told
