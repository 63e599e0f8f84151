import subprocess

import pytest

from sessionloop.base.shell.pipelines import take_stage_failure, watch_stages
from sessionloop.base.shell.runners import is_runner

# A script, whether it fails when its output counts, and whether it does when its exit code counts.
SCRIPTS = [
    ("echo a | wc -l", False, False),
    ("down | wc -l", True, True),
    ("down 2>&1 | tail -1", True, True),
    ("echo a | down | cat", True, True),
    ("down |\n  wc -l", True, True),
    ("cd . && down | wc -l; echo done", True, True),
    ('test "$(down | wc -l)" -eq 0', True, True),
    ("(down; down) | wc -l", True, True),
    ("! down | grep bad", True, True),
    ("if down | grep -q x; then echo yes; else echo no; fi", True, True),
    ("down | wc -l || echo 0", True, True),
    ("down | wc -l || true", False, False),
    ("{ down || true; } | wc -l", False, False),
    ("yes | head -1", False, False),
    ("echo a | grep b | wc -l", False, False),
    ("echo a | grep -c b", False, True),
    ("echo a | grep b  # none | is fine", False, True),
    ("echo a | grep -q b", True, True),
    ("echo a | grep b > /dev/null", True, True),
    ("down | grep -c b", True, True),
    ("grep b /no/such/file | wc -l", True, True),
    ("false && grep b /dev/null", True, True),
    ("! grep b /dev/null", False, False),
    ("echo 'a | down' \"b | down\" c\\|down | cat", False, False),
    ("for x in a b; do echo $x | cat; done | sort", False, False),
    ("case a in a|b) echo $((1|2));; esac", False, False),
    ("cat <<END | cat\na | b\nEND", False, False),
    ("case b in\n (a|'x)') echo no ;;\n # it's b\n b|c) down | wc -l ;;\nesac", True, True),
    ('echo "$(case a in a|b) down | wc -l; esac)"', True, True),
    ("case a in a) echo in | cat;; esac; down | wc -l", True, True),
    ("echo case a in b | cat; for x in $(down | cat); do :; done", True, True),
    ("down <<END | wc -l\nit's | (text\nEND", True, True),
    ("cat <<-'A' | cat; cat <<B\n\ta | b\n\tA\nc | d\nB\ndown | wc -l", True, True),
    ('echo "$(cat <<END\n| "\nEND\n)" | cat', False, False),
]


def run(script, shell="/bin/sh"):
    down = "down() { echo refused >&2; return 2; }\n"
    return subprocess.run([shell, "-c", down + script], capture_output=True, text=True)


@pytest.mark.parametrize("script, as_observation, by_exit", SCRIPTS)
def test_a_pipeline_fails_if_a_stage_does_and_prints_what_it_did(script, as_observation, by_exit):
    plain = run(script)
    for is_judged_by_exit, fails in ((False, as_observation), (True, by_exit)):
        watched = run(watch_stages(script, is_judged_by_exit=is_judged_by_exit))
        stage, stderr = take_stage_failure(watched.stderr)
        assert (bool(watched.returncode or stage), watched.stdout, stderr) == (fails, plain.stdout, plain.stderr)


@pytest.mark.parametrize("rest, code", [("echo a | cat", 0), ("down | cat <<< text", 2)])
def test_a_bar_in_a_test_of_bash_is_no_pipe(rest, code):
    watched = run(watch_stages(f"[[ a =~ ^(a|b)$ ]] && {rest}", is_judged_by_exit=True), "bash")
    assert (watched.returncode, take_stage_failure(watched.stderr)[0]) == (0, code)


@pytest.mark.parametrize(
    "command",
    [
        "pytest -q",
        "CI=1 .venv/bin/python -B -m pytest tests",
        "cd web && npm run test:unit 2>&1 | tail -5",
        "uv run ruff check . && uv run mypy",
        "./gradlew test",
        "make -s lint",
        "go test ./...",
    ],
)
def test_a_runner_is_known(command):
    assert is_runner(command)


@pytest.mark.parametrize(
    "command",
    [
        "cat pytest.ini",
        "npm run deploy",
        "make status",
        "pytest --co -q | wc -l",
        "pytest && cat n",
        "mypy --version",
    ],
)
def test_other_commands_are_no_runners(command):
    assert not is_runner(command)
