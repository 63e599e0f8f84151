"""No routine act disarms the config's checks."""

import json
import os

import pytest

from tests.end_to_end.layouts.helpers import merge, start
from tests.support import HANDOFF, JOURNAL, Repo, noise

CHECKS = (
    "checks:\n  tests: {run: sh test.sh, compare: exit}\n  rows: {run: cat rows, compare: number, tolerance: 5%}\n"
)
ROUTINE_ACTS = {
    "wrap": ['wrap -m "going home" --commit'],
    "forced wrap": ["wrap --force"],
    "emergency": ["wrap --emergency tired", "wrap"],
    "checkpoint": ["checkpoint --next more", "wrap --complete"],
    "another task": ["wrap --task Other --next more"],
    "session": ["session start --goal Work", "session close -m Done --next More"],
    "verify": ['checkpoint --verify "cat rows"', 'wrap --verify "sh test.sh"'],
    "accepting something else": ["wrap", "drift --accept history"],
}


def configure(repo, settings, files=None):
    repo.config(settings)
    repo.commit("Checks", files)
    repo.ok("trust", "--yes")


@pytest.fixture(params=["root", "team", "private"])
def armed(request, repo):
    configure(repo, CHECKS, {"test.sh": "exit 0\n", "rows": "1000\n"})
    repo.ok("init", f"--{request.param}", "--no-hooks")
    repo.commit("Layout")
    repo.ok("wrap", "--commit")
    start(repo, "feat")
    return repo


def read_checks(repo):
    verdicts = repo.verdicts()
    return verdicts["tests"], verdicts["rows"]


@pytest.mark.parametrize("act", ROUTINE_ACTS)
def test_a_routine_act_moves_no_baseline_that_is_concerning(armed, act):
    armed.commit("Break", {"test.sh": "exit 1\n", "rows": "10\n"})
    for words in ROUTINE_ACTS[act]:
        assert armed.run("sh", "-c", f"sessionloop {words}").exit_code == 0
    assert read_checks(armed) == ("concerning", "concerning")


def test_only_an_accept_moves_it_and_only_for_that_exit(armed):
    armed.commit("Break", {"test.sh": "exit 1\n", "rows": "10\n"})
    assert "deploys stay refused: was 1000, now 10" in armed.ok("wrap", "--commit").stderr
    for name in ("tests", "rows"):
        armed.ok("drift", "--accept", name)
    armed.ok("wrap", "--commit")
    merge(armed, "feat")
    assert read_checks(armed) == ("expected", "matched")
    armed.commit("Worse", {"test.sh": "exit 2\n", "rows": "no answer\n"})
    armed.ok("wrap")
    armed.commit("Fewer", {"rows": "1\n"})
    assert read_checks(armed) == ("concerning", "concerning")


@pytest.mark.parametrize("compare", ["exit", "output", "number"])
def test_a_check_that_fails_from_the_start_is_never_matched(repo, compare):
    configure(repo, f"checks: {{tests: {{run: sh test.sh, compare: {compare}}}}}", {"test.sh": "echo 3; exit 1"})
    repo.ok("wrap")
    assert repo.verdicts()["tests"] == "concerning"
    repo.commit("Mend", {"test.sh": "echo 3"})
    repo.ok("wrap")
    assert repo.verdicts()["tests"] == "matched"


def test_a_failure_that_an_earlier_release_recorded_does_not_count(repo):
    configure(repo, CHECKS, {"test.sh": "exit 1\n", "rows": "1000\n"})
    repo.ok("wrap")
    repo.edit(HANDOFF, "failing:\n- tests\n", "")
    repo.edit(
        HANDOFF, "checks:\n", "checks:\n- {name: tests, run: sh test.sh, exit: 1, digest: abc, config: true}\n"
    )
    assert repo.verdicts()["tests"] == "concerning"
    repo.write("test.sh", "exit 0\n")
    assert repo.verdicts()["tests"] == "expected"


@pytest.mark.parametrize("first", ["wrap", "checkpoint"])
@pytest.mark.parametrize(
    "damage",
    [
        f"rm {HANDOFF}",
        f"git rm -q {HANDOFF} && git commit -qm Tidy && rm -r .git/sessionloop/backups",
        f"echo mine > {HANDOFF}",
    ],
)
def test_losing_the_handoff_does_not_reset_a_baseline(repo, damage, first):
    configure(repo, CHECKS, {"test.sh": "exit 0\n", "rows": "1000\n"})
    repo.ok("wrap", "--commit")
    repo.commit("Fewer", {"rows": "10\n"})
    assert repo.run("sh", "-c", damage).exit_code == 0
    repo.ok(first)
    repo.ok("wrap")
    assert repo.verdicts()["rows"] == "concerning"


@pytest.mark.parametrize("name", ["history", "branch", "uncommitted", "upstream", "notes", "decisions"])
def test_a_check_may_have_the_name_of_a_git_comparison(repo, name):
    configure(repo, f"checks: {{{name}: cat rows}}", {"rows": "3\n"})
    repo.ok("wrap", "--commit")
    repo.commit("More", {"rows": "5\n"})
    assert "was 3, now 5" in repo.sessionloop("drift").stdout
    repo.ok("drift", "--accept", name)
    repo.ok("drift")


@pytest.mark.parametrize("how", ["config", "verify"])
def test_a_changed_secret_is_drift_and_is_never_written(repo, tmp_path, how):
    def set_password(seed):
        (tmp_path / "url").write_text(f"postgres://app:{noise(20, seed=seed)}@db.internal/shop\n")

    set_password(1)
    name = f"cat {tmp_path / 'url'}"
    if how == "config":
        configure(repo, json.dumps({"checks": {name: name}}))
        repo.ok("wrap")
    else:
        repo.ok("wrap", "--verify", name)
    assert repo.verdicts()[name] == "matched"
    set_password(2)
    seen = repo.sessionloop("drift").output
    assert "a secret in the output has changed" in seen
    seen += repo.ok("drift", "--accept", name).output + repo.read(HANDOFF) + repo.read(JOURNAL)
    assert repo.verdicts()[name] == "matched" and not any(noise(20, seed=seed) in seen for seed in (1, 2))


@pytest.mark.parametrize("depth", ["1", "2"])
@pytest.mark.parametrize("layout", ["root", "team"])
def test_a_shallow_clone_of_the_wrap_commit_passes(repo, tmp_path, layout, depth):
    repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit("Layout")
    repo.ok("wrap", "--commit")
    clone = repo.clone(tmp_path / "ci", "--depth", depth)
    clone.git("switch", "-q", "--detach")
    assert clone.json("drift", "--dry-run")["ok"] and "history" in clone.verdicts()
    for number in range(2):
        repo.commit("Later", {"later.py": f"{number}\n"})
    assert repo.clone(tmp_path / "later", "--depth", depth).verdicts()["history"] == "inconclusive"


@pytest.mark.parametrize("layout", ["root", "team"])
def test_checks_only_runs_the_configs_checks_and_gates_in_a_shallow_clone(repo, tmp_path, layout):
    settings = f"layout: {layout}\n{CHECKS}gates: {{leftovers: cat leftovers}}\n"
    configure(repo, settings, {"test.sh": "exit 0\n", "rows": "1000\n", "leftovers": ""})
    start(repo, "feat")
    repo.ok("decide", "Holds", "--check", "true")
    repo.ok("wrap", "--verify", "date +%N", "--commit")
    merge(repo, "feat", "squash")
    repo.commit("Later")
    ci = repo.clone(tmp_path / "ci", "--depth", "1")
    ci.git("switch", "-q", "--detach")
    assert ci.spawn("drift", "--checks-only", "--", "touch", "deployed").exit_code == 3
    ci.ok("trust", "--yes", "--only", "config")
    assert list(ci.verdicts("--checks-only").values()) == ["matched"] * 4
    for path, content in (("rows", "10\n"), ("leftovers", "a vm\n")):
        ci.write(path, content)
        assert ci.spawn("drift", "--checks-only", "--", "touch", "deployed").exit_code == 1
        ci.git("checkout", "-q", ".")
    assert not ci.exists("deployed")
    assert ci.spawn("drift", "--checks-only", "--", "touch", "deployed").exit_code == 0 and ci.exists("deployed")


def test_checks_only_with_nothing_to_run_has_not_looked(repo):
    repo.ok("wrap", "--verify", "true")
    result = repo.sessionloop("drift", "--checks-only")
    assert result.exit_code == 3 and "nothing to run" in result.stdout


def test_a_stack_of_several_megabytes_is_read_to_its_end(repo, tmp_path, monkeypatch):
    deployment = {"resources": [{"urn": f"urn:{number}", "outputs": "x" * 1000} for number in range(3000)]}
    Repo(tmp_path).write("bin/pulumi", f"#!/bin/sh\ncat {tmp_path / 'stack'}\n", mode=0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    configure(repo, "gates: {stack: {preset: pulumi}}")
    for operations, rules in (([], set()), ([{"resource": {"urn": "urn:1"}, "type": "creating"}], {"pulumi"})):
        (tmp_path / "stack").write_text(
            json.dumps({"deployment": {**deployment, "pending_operations": operations}})
        )
        assert repo.rules() == rules


def test_an_edited_command_brings_in_no_other_answer(repo):
    configure(repo, "checks: {rows: cat rows}", {"rows": "1000\n"})
    repo.ok("wrap", "--commit")
    configure(repo, "checks: {rows: head -1 rows}")
    repo.ok("wrap", "--commit")
    assert repo.verdicts()["rows"] == "matched"
    configure(repo, "checks: {rows: tail -1 rows}", {"rows": "10\n"})
    repo.ok("wrap", "--commit")
    assert repo.verdicts()["rows"] == "concerning"


def test_an_accepted_failure_shows_and_ends_once_the_check_passes(armed):
    armed.commit("Break", {"test.sh": "exit 1\n"})
    armed.ok("drift", "--accept", "tests")
    assert "fails with exit 1, which was accepted" in armed.ok("drift").stdout
    armed.commit("Mend", {"test.sh": "true\n"})
    assert "passes again" in armed.ok("drift").stdout
    armed.ok("wrap")
    armed.commit("Break again", {"test.sh": "false\n"})
    assert armed.verdicts()["tests"] == "concerning"


def test_the_configs_gates_stop_a_command_too(repo):
    configure(repo, "gates: {freeze: cat freeze}", {"freeze": ""})
    repo.ok("wrap", "--commit")
    assert repo.sessionloop("drift", "--", "true").exit_code == 0
    repo.commit("Freeze", {"freeze": "frozen\n"})
    result = repo.sessionloop("drift", "--", "true")
    assert result.exit_code == 1 and "frozen" in result.stdout
