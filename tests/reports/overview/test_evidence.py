import json
import random

import pytest

from tests.conversations import jsonl, user

CHECK = "! grep -q broken app.py"


def states(repo, *words):
    return {one["name"]: one["state"] for one in repo.json("catchup", "--no-verify", *words)["evidence"]}


def changed(repo):
    [evidence] = repo.json("catchup", "--no-verify")["evidence"]
    return evidence["state"], evidence["changed"]


def write_transcript(repo, *runs, edit=""):
    records = [user("Migrate the invoices table")]
    for number, (command, code) in enumerate(runs):
        call = {"type": "tool_use", "id": str(number), "name": "Bash", "input": {"command": command}}
        result = {"type": "tool_result", "tool_use_id": str(number), "content": "", "is_error": bool(code)}
        records += [{"type": "assistant", "message": {"content": [call]}}, user([result])]
    if edit:
        call = {"type": "tool_use", "id": "e", "name": "Edit", "input": {"file_path": str(repo.path / edit)}}
        result = {"type": "tool_result", "tool_use_id": "e", "content": "ok"}
        records += [{"type": "assistant", "message": {"content": [call]}}, user([result])]
    records.append({"type": "assistant", "message": {"content": [{"type": "text", "text": "2024 is left"}]}})
    path = repo.path.parent / "talk.jsonl"
    path.write_text(jsonl(*records))
    return str(path)


@pytest.fixture(params=["root", "team", "private"])
def working(request, repo):
    repo.ok("init", f"--{request.param}", "--no-hooks")
    repo.commit("Set up")
    repo.git("switch", "-qc", "feature")
    return repo


def test_evidence_is_fresh_until_the_code_changes(working):
    working.write("app.py", "print('new')\n")
    working.write("pkg/__init__.py", "")
    assert working.json("wrap", "-m", "Done", "--passes", CHECK)["status"] == "COMPLETE"
    assert changed(working) == ("fresh", [])

    working.commit()
    working.ok("decide", "Keep it small")
    working.ok("checkpoint", "-m", "Thinking")
    assert changed(working) == ("fresh", [])

    working.write("lib.py", "x = 1\n")
    working.ok("checkpoint", "-m", "More")
    assert changed(working) == ("stale", ["lib.py"])
    assert "stale: it passed before lib.py changed" in working.ok("catchup", "--no-verify").stdout

    working.ok("wrap")
    assert changed(working) == ("fresh", [])


def test_a_failing_requirement_keeps_a_wrap_incomplete_until_it_passes_or_is_accepted(working):
    working.write("app.py", "broken\n")
    answer = working.json("wrap", "-m", "All tests pass", "--complete", "--passes", CHECK)
    assert (answer["status"], answer["status_reason"]) == ("INCOMPLETE", f"{CHECK} fails")
    assert working.json("wrap", "-m", "All tests pass", "--complete", "--passes", CHECK)["repeat"]
    assert states(working) == {CHECK: "failing"}
    assert working.ok("catchup", "--no-verify").stdout.startswith("Failing at the last wrap:")

    working.ok("drift", "--accept", CHECK)
    assert "Failing at" not in working.ok("catchup", "--no-verify").stdout
    assert working.json("wrap", "--complete")["status"] == "COMPLETE"


def test_a_run_just_now_wins_where_it_contradicts_the_record(repo):
    repo.ok("wrap", "--passes", CHECK)
    repo.write("app.py", "broken\n")
    assert [one["state"] for one in repo.json("catchup")["evidence"]] == ["failing"]
    repo.ok("wrap")
    repo.write("app.py", "mended\n")
    assert [one["state"] for one in repo.json("catchup")["evidence"]] == ["fresh"]


def test_what_the_config_states_is_evidence_too(repo):
    repo.config("checks:\n  rows: {run: cat rows, min: 5}\n  mode: {run: echo on, expect: 'on'}\n")
    repo.write("rows", "3\n")
    repo.ok("trust", "--yes")
    assert repo.json("wrap", "--complete")["status"] == "INCOMPLETE"
    assert states(repo) == {"rows": "failing", "mode": "fresh"}


def test_files_that_the_check_writes_are_not_its_code(repo, tmp_path):
    check = "mkdir -p __pycache__; date +%N | tee __pycache__/a.pyc > report.xml"
    repo.ok("wrap", "--passes", check, "--commit")
    assert repo.json("wrap", "--passes", check)["status"] == "COMPLETE"
    repo.run("sh", "-c", check)
    assert changed(repo) == ("fresh", [])
    repo.commit("With the litter")
    assert changed(repo.clone(tmp_path / "other")) == ("fresh", [])


def test_a_clone_that_lacks_the_commit_compares_the_digest(repo, tmp_path):
    repo.commit("Work", {"lib.py": "x = 1\n"})
    repo.ok("wrap", "--passes", CHECK)
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "-m", "Work, with notes")
    other = repo.clone(tmp_path / "other")
    assert changed(other) == ("fresh", [])
    other.write("lib.py", "x = 2\n")
    assert changed(other) == ("stale", [])


def test_committing_with_other_line_ends_changes_nothing(repo):
    repo.git("config", "core.autocrlf", "input")
    repo.write("lib.py", b"x = 1\r\n")
    repo.ok("wrap", "--passes", CHECK)
    repo.commit()
    assert changed(repo) == ("fresh", [])


@pytest.mark.parametrize("seed", range(5))
def test_the_state_agrees_with_the_files_after_any_ordinary_work(repo, seed):
    pick = random.Random(seed).choice
    names = ["app.py", "a.py", "src/b.py"]

    def read_code():
        return {name: repo.read(name) if repo.exists(name) else None for name in names}

    repo.ok("wrap", "--passes", "true")
    tested = read_code()
    for _ in range(14):
        match pick(["edit", "edit", "delete", "stage", "commit", "checkpoint", "wrap"]):
            case "edit":
                repo.write(pick(names), pick(["one\n", "two\n"]))
            case "delete":
                (repo.path / pick(names)).unlink(missing_ok=True)
            case "stage":
                repo.git("add", "-A")
            case "commit":
                repo.commit()
            case "checkpoint":
                repo.ok("checkpoint")
            case "wrap":
                repo.ok("wrap")
                tested = read_code()
        different = sorted(name for name, content in read_code().items() if content != tested[name])
        assert changed(repo) == ("stale" if different else "fresh", different)


def test_a_transcripts_last_run_counts_for_that_wrap_alone(working):
    failed = write_transcript(working, ("pytest", 0), ("pytest -q", 1))
    answer = working.json("wrap", "-m", "All tests pass", "--complete", "--transcript", failed)
    assert (answer["status"], answer["status_reason"]) == ("INCOMPLETE", "pytest -q fails")
    assert states(working) == {"pytest -q": "failing"}

    passed = write_transcript(working, ("pytest", 1), ("pytest", 0))
    assert working.json("wrap", "-m", "Tests fail", "--transcript", passed)["status"] == "COMPLETE"
    assert states(working) == {"pytest": "reported"}

    working.ok("wrap", "-m", "Later")
    assert states(working) == {}


def test_an_edit_after_a_transcripts_run_makes_it_stale(repo):
    repo.ok("wrap", "-m", "Done", "--transcript", write_transcript(repo, ("pytest", 0), edit="app.py"))
    assert changed(repo) == ("stale", ["app.py"])


def test_a_hidden_exit_code_is_no_evidence(repo):
    result = repo.ok("wrap", "-m", "Done", "--transcript", write_transcript(repo, ("pytest | tail", 0)))
    assert "no exit code of the last `pytest`" in result.stderr
    assert states(repo) == {}


def test_our_own_run_of_a_runner_replaces_the_transcripts(repo):
    repo.write("pytest", "#!/bin/sh\n", 0o755)
    transcript = write_transcript(repo, ("pytest -x", 1))
    assert (
        repo.json("wrap", "-m", "Done", "--passes", "./pytest", "--transcript", transcript)["status"] == "COMPLETE"
    )


@pytest.mark.parametrize("flags", [[], ["--complete"]])
def test_a_wrap_from_a_transcript_alone_keeps_the_story_and_is_not_complete(working, flags):
    answer = working.json("wrap", *flags, "--transcript", write_transcript(working))
    assert answer["status"] == "INCOMPLETE"
    assert working.json("catchup")["summary"] == "Asked: Migrate the invoices table\nLast said: 2024 is left"
    assert working.json("wrap", "-m", "All moved", "--complete")["status"] == "COMPLETE"


def test_a_decisions_check_runs_at_a_wrap_only_for_a_change_in_its_scope(working):
    working.commit("Handlers", {"handlers/users.py": "repo.get()\n"})
    check = "echo ran >> ../runs; ! grep -rn SELECT handlers"
    working.ok("decide", "No SQL in handlers", "--affects", "handlers/**", "--check", check)
    working.ok("wrap", "-m", "Start")
    (working.path.parent / "runs").unlink()
    working.write("app.py", "print(2)\n")
    working.ok("wrap", "-m", "Elsewhere")
    assert not working.exists("../runs")
    assert list(states(working).values()) == ["fresh"]

    working.commit("Quick fix", {"handlers/users.py": "run('SELECT 1')\n"})
    for summary in ("Fixed", "Nothing new"):
        result = working.ok("wrap", "-m", summary, "--complete")
        assert result.stdout.startswith("INCOMPLETE")
        assert "SELECT 1" in result.stderr and "--supersedes" in result.stderr

    working.ok("decide", "SQL is fine", "--supersedes", *states(working))
    assert states(working) == {}
    assert working.json("wrap", "--complete")["status"] == "COMPLETE"


def test_a_wrap_says_what_only_this_clone_has(repo, remote):
    assert "Only in" not in repo.ok("wrap").stdout
    repo.commit("One")
    repo.commit("Two")
    repo.write("new.py", "x = 1\n")
    assert "Only in this clone: 2 commits, 1 uncommitted file" in repo.ok("wrap").stdout
    assert "Only in this clone: 3 commits, 1 uncommitted file" in repo.ok("wrap", "--commit").stdout


def test_an_agents_start_leads_with_the_failure_and_names_what_bears_on_the_next_step(repo):
    repo.commit("Handlers", {"handlers/users.py": "x = 1\n"})
    repo.ok("decide", "No SQL in handlers", "--affects", "handlers/**", "--context", "The audit needs one place")
    repo.ok("decide", "Docs are plain text", "--affects", "docs/**")
    repo.write("app.py", "broken\n")
    tried = "Paging by offset in users.py skips rows"
    repo.ok("wrap", "-m", "Half", "--next", "List them in users.py", "--passes", CHECK, "--tried", tried)
    call = json.dumps({"cwd": str(repo.path), "session_id": "a", "source": "startup"})
    context = repo.ok("hook", "codex", "start", stdin=call).json["hookSpecificOutput"]["additionalContext"]

    places = [context.index(said) for said in (CHECK, "Next: List", "The audit needs", tried, "Drift:")]
    assert places == sorted(places)
    assert "Docs are plain" not in context
    assert len(context) < 400 * 4


def test_a_quiet_days_drift_is_the_last_line_and_nothing_is_said_twice(repo, remote, teammate):
    repo.git("switch", "-qc", "feature")
    repo.commit("My own work", {"lib.py": "x = 1\n"})
    repo.ok("wrap", "-m", "Parser works", "--next", "Write the manual", "--commit")
    teammate.commit("Their work", {"other.py": "y = 1\n"})
    teammate.git("push", "-q")
    repo.git("pull", "-q", "--rebase", "origin", "main")

    screen = repo.ok("catchup").stdout
    lines = screen.splitlines()
    assert lines[0] == "Next: Write the manual"
    assert [line for line in lines if "drift" in line.lower()] == lines[-1:]
    assert (screen.count("Parser works"), screen.count("My own work"), screen.count("Their work")) == (1, 0, 1)


def test_a_successor_that_names_no_files_governs_those_of_its_predecessor(repo):
    repo.ok("decide", "Keep invoices in SQLite", "--affects", "billing/**")
    repo.ok("decide", "Keep invoices in MySQL", "--supersedes", "AD-001")
    repo.ok("decide", "Keep invoices in Postgres", "--supersedes", "AD-002")
    repo.ok("wrap", "--next", "Write billing/store.py")
    assert [decision["id"] for decision in repo.json("catchup")["governing"]] == ["AD-003"]


@pytest.mark.parametrize("command", ["wrap", "catchup"])
def test_a_scope_that_has_lost_its_last_file_is_named(repo, command):
    repo.commit("Handlers", {"handlers/users.py": "x = 1\n", "handlers/orders.py": "y = 1\n"})
    repo.ok("decide", "No SQL in handlers", "--affects", "handlers/**")
    repo.ok("wrap", "--commit")
    repo.git("rm", "-q", "handlers/orders.py")
    assert "no longer matches" not in repo.ok(command).stderr
    repo.git("mv", "handlers", "api")
    assert "handlers/**, which no longer matches any file" in repo.ok(command).stderr


def test_failing_evidence_names_the_test(repo):
    repo.write(
        "test_a.py",
        "import unittest\nclass T(unittest.TestCase):\n    def test_vat(self):\n        self.assertEqual(1, 2)\n",
    )
    repo.ok("wrap", "--passes", "python -m unittest")
    assert "FAIL: test_vat" in repo.ok("catchup", "--no-verify").stdout
