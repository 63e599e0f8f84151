"""Real signals to real processes. A named pipe tells when a process has got somewhere, and when it has ended."""

import json
import os
import pty
import select
import signal
import subprocess
import sys

import pytest

from tests.stops.sessions.helpers import send_hook
from tests.support import HANDOFF, PROGRAM

# A test only waits this long if it is about to fail.
PATIENCE = 60
HOLD_THE_PIPE = "exec 3> $HELD; sleep 600 & echo >&3; wait"
ENDINGS = {"SIGINT": (130, "interrupted\n"), "SIGTERM": (143, ""), "SIGHUP": (129, "")}
DEPLOY_CALL = json.dumps({"tool_input": {"command": "helm upgrade web"}})

# Each of these runs in the program's own process, before `main`, and has the signal come at one exact moment.
IN_AN_IMPORT = """
class Finalized:
    def __del__(self):
        # Python prints an exception that is raised here, and carries on. Its import locks have such callbacks.
        signal.raise_signal(signal.SIGINT)

def interrupt(event, details):
    if event == "import" and details[0].startswith(os.environ["MODULE"]):
        Finalized()

sys.addaudithook(interrupt)
"""
AS_A_CHECK_STARTS = """
import subprocess, threading
from sessionloop.base.core import cleanup

is_handled = threading.Event()

class Interrupted(subprocess.Popen):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        if options.get("shell"):
            self.stdout.read(1)
            os.kill(os.getpid(), signal.SIGINT)
            is_handled.wait()

subprocess.Popen = Interrupted
cleanup_block = cleanup.on_signal(is_handled.set)
cleanup_block.__enter__()
"""
IN_A_WRITE = "os.fsync = lambda descriptor: signal.raise_signal(signal.SIGINT)"
AT_EXIT = "os._exit = lambda code, end=os._exit: (signal.raise_signal(signal.SIGINT), end(code))"


@pytest.fixture
def held(tmp_path, monkeypatch):
    """The reading end of the pipe at $HELD."""
    os.mkfifo(tmp_path / "held")
    monkeypatch.setenv("HELD", str(tmp_path / "held"))
    with open(os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        yield pipe


@pytest.fixture
def start(repo):
    """Starts a program in a process group of its own, with no signal ignored, however the tests were started."""
    children = []

    def start(*words, stdin="", **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        child = subprocess.Popen(words, cwd=repo.path, text=True, preexec_fn=reset_signals, **pipes)
        children.append(child)
        child.stdin.write(stdin)
        child.stdin.close()
        child.stdin = None
        return child

    yield start
    for child in children:
        child.kill()


def reset_signals():
    os.setsid()
    for name in ENDINGS:
        signal.signal(signal.Signals[name], signal.SIG_DFL)


def read_next(pipe):
    """The next byte; empty once every process that held the pipe has ended."""
    assert select.select([pipe], [], [], PATIENCE)[0], "a process still holds the pipe"
    return pipe.read(1)


def finish(child):
    stdout, stderr = child.communicate(timeout=PATIENCE)
    return child.returncode, stdout, stderr


def prepare_program(preparation):
    script = f"import os, signal, sys\nfrom sessionloop.__main__ import main\n{preparation}\nsys.exit(main())"
    return sys.executable, "-P", "-c", script


def configure(repo, **settings):
    repo.config(json.dumps(settings))
    repo.ok("trust", "--yes")


def make_check(command):
    return {"slow": {"run": command, "timeout": 600}}


@pytest.mark.parametrize("name", ENDINGS)
def test_a_signal_ends_a_command_and_its_checks(repo, start, held, name):
    configure(repo, checks=make_check(HOLD_THE_PIPE))
    child = start(*PROGRAM, "drift")
    assert read_next(held) == b"\n"
    child.send_signal(signal.Signals[name])
    code, message = ENDINGS[name]
    assert finish(child) == (code, "", message)
    assert read_next(held) == b""


@pytest.mark.parametrize("name", ENDINGS)
def test_a_signal_stops_the_push_and_ends_its_gates(repo, start, held, name):
    configure(repo, gates=make_check(HOLD_THE_PIPE))
    update = f"HEAD {repo.commit()} refs/heads/main {'0' * 40}\n"
    child = start(*PROGRAM, "hook", "git", "pre-push", "origin", stdin=update)
    assert read_next(held) == b"\n"
    child.send_signal(signal.Signals[name])
    code, message = ENDINGS[name]
    assert finish(child) == (code, "", message)
    assert read_next(held) == b""


@pytest.mark.parametrize("name, code, answer", [("SIGINT", 0, "{}\n"), ("SIGTERM", 143, ""), ("SIGHUP", 129, "")])
def test_a_signal_ends_an_agents_hook_and_its_checks(repo, start, held, name, code, answer):
    configure(repo, checks=make_check(HOLD_THE_PIPE), deploy_commands=["helm upgrade"])
    child = start(*PROGRAM, "hook", "claude", "shell", stdin=DEPLOY_CALL)
    assert read_next(held) == b"\n"
    child.send_signal(signal.Signals[name])
    assert finish(child) == (code, answer, "")
    assert read_next(held) == b""


def test_a_check_that_is_just_starting_is_ended_too(repo, start, held):
    configure(repo, checks=make_check("exec 3> $HELD; echo; sleep 600"))
    assert finish(start(*prepare_program(AS_A_CHECK_STARTS), "drift")) == (130, "", "interrupted\n")
    assert read_next(held) == b""


def test_an_interrupted_wrap_keeps_its_notes(repo, start, held):
    child = start(*PROGRAM, "wrap", "--next", "Rerun the backfill", "--verify", HOLD_THE_PIPE)
    assert read_next(held) == b"\n"
    child.send_signal(signal.SIGINT)
    finish(child)
    assert "Rerun the backfill" in repo.ok("catchup").stdout


def test_under_nohup_a_hang_up_changes_nothing(repo, start, held, tmp_path):
    os.mkfifo(tmp_path / "go")
    child = start("nohup", *PROGRAM, "wrap", "--verify", "echo > $HELD; cat ${HELD%/*}/go")
    assert read_next(held) == b"\n"
    child.send_signal(signal.SIGHUP)
    (tmp_path / "go").write_text("the answer\n")
    assert finish(child)[0] == 0
    assert "the answer" in repo.read(HANDOFF)


def test_under_nohup_a_watch_outlasts_a_hang_up(repo, start, tmp_path):
    def leave_work():
        send_hook(repo, "end", transcript_path=str(tmp_path / "missing.jsonl"))

    def wait_until_given_up():
        while "try 3" not in (line := child.stderr.readline()).lower():
            assert line, "the watch has ended"

    leave_work()
    child = start("nohup", *PROGRAM, "heartbeat", "--watch", "--interval", "0.05")
    wait_until_given_up()
    child.send_signal(signal.SIGHUP)
    leave_work()
    wait_until_given_up()


def test_ctrl_c_in_the_middle_of_a_write_leaves_no_stray_file(repo, start):
    assert finish(start(*prepare_program(IN_A_WRITE), "decide", "Use Postgres"))[0] == 130
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("module", ["sessionloop", "click", "sessionloop.base.core.cleanup", "yaml"])
def test_ctrl_c_during_an_import_prints_one_word(repo, start, monkeypatch, module):
    configure(repo, checks=make_check("true"))
    monkeypatch.setenv("MODULE", module)
    assert finish(start(*prepare_program(IN_AN_IMPORT), "wrap")) == (130, "", "interrupted\n")


@pytest.mark.parametrize("before", [[], ["-C", "."]], ids=["plain", "with a folder"])
def test_ctrl_c_during_a_hooks_first_import_gives_an_empty_answer(start, monkeypatch, before):
    monkeypatch.setenv("MODULE", "sessionloop")
    child = start(*prepare_program(IN_AN_IMPORT), *before, "hook", "claude", "start")
    assert finish(child) == (0, "{}\n", "")


def test_ctrl_c_after_a_hooks_answer_adds_no_second_one(repo, start):
    repo.ok("wrap", "--next", "Rerun the backfill")
    code, stdout, stderr = finish(start(*prepare_program(AT_EXIT), "hook", "claude", "start", stdin="{}"))
    assert (code, stderr) == (0, "")
    assert "hookSpecificOutput" in json.loads(stdout)


@pytest.mark.parametrize("name, send", [("INT", os.killpg), ("TERM", os.kill)], ids=["Ctrl-C", "SIGTERM to us"])
def test_a_deploy_gets_the_signal_and_time_to_clean_up(repo, start, held, name, send):
    repo.ok("wrap")
    deploy = f"trap 'echo rolled back; exit 7' {name}; echo > $HELD; while :; do sleep 0.05; done"
    child = start(*PROGRAM, "drift", "--", "sh", "-c", deploy)
    assert read_next(held) == b"\n"
    send(child.pid, signal.Signals[f"SIG{name}"])
    assert finish(child)[:2] == (7, "rolled back\n")


def test_ctrl_c_in_the_editor_is_the_editors_business(repo, start, monkeypatch):
    monkeypatch.setenv("GIT_EDITOR", "trap '' INT; kill -INT 0; true")
    assert finish(start(*PROGRAM, "wrap", "--edit", "--commit"))[0] == 0
    assert repo.git("status", "--porcelain") == ""


def test_ctrl_c_at_a_prompt_approves_nothing(repo):
    repo.config("checks: {listing: ls}\n")
    ours, theirs = pty.openpty()
    pipes = {"stdin": theirs, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*PROGRAM, "trust"], cwd=repo.path, bufsize=0, preexec_fn=reset_signals, **pipes
    ) as child:
        while (byte := read_next(child.stderr)) != b"?":
            assert byte, "it ended without asking"
        child.send_signal(signal.SIGINT)
        os.write(ours, b"y\n")
        code, _, stderr = finish(child)
    os.close(ours)
    os.close(theirs)
    assert code == 130 and stderr.endswith(b"interrupted\n")
    assert repo.verdicts() == {"listing": "skipped"}
