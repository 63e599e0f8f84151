import os
import sys

from tests.faults import failing
from tests.support import HANDOFF, JOURNAL


def test_no_stop_moves_a_baseline(repo):
    repo.commit("Count", {"n": "3\n"})
    repo.ok("wrap", "--verify", "cat n")
    repo.write("n", "5\n")
    repo.ok("checkpoint", "--verify", "cat n")
    assert repo.verdicts()["cat n"] == "concerning"
    repo.ok("drift", "--accept", "cat n", "--reason", "Scaled up")
    assert repo.verdicts()["cat n"] == "matched"
    assert "was `3`, and is now `5`" in repo.read(JOURNAL) and "Scaled up" in repo.read(JOURNAL)
    repo.write("n", "7\n")
    assert (
        "`sessionloop drift --accept 'cat n'`" in repo.ok("wrap", "--verify", "cat n", "--passes", "cat n").stderr
    )
    assert repo.verdicts()["cat n"] == "concerning"
    for _ in range(2):
        repo.ok("wrap", "--drop-check", "cat n")
    assert "cat n" not in repo.verdicts()


def test_ways_to_compare(repo):
    repo.config(
        "checks:\n  code: {run: cat n, compare: exit}\n  near: {run: cat n, compare: number, tolerance: 5%}\n"
        "  same: cat n\n  hidden: {run: cat n, mask: ['\\d+']}\n  stated: {run: cat n, expect: 100 rows}\n"
    )
    repo.write("n", "100 rows\n")
    repo.ok("trust", "--yes")
    repo.ok("wrap")
    for content, concerning in (("100", ""), ("105", "same stated"), ("106", "near same stated")):
        repo.write("n", f"{content} rows\n")
        assert (
            sorted(name for name, verdict in repo.verdicts().items() if verdict == "concerning")
            == concerning.split()
        )
    repo.write("n", "100 rows\n")
    repo.config("checks: {new: head n}")
    repo.ok("trust", "--yes")
    assert repo.verdicts()["new"] == "inconclusive"


def test_a_real_pytest_run_does_not_drift(repo):
    repo.commit(
        "Test", {"test_it.py": "import os, time\ndef test(): time.sleep(float(os.environ.get('NAP', 0)))\n"}
    )
    repo.ok("wrap", "--verify", f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -B -m pytest -q")
    repo.commit("More", {"test_more.py": "def test(): pass\n"})
    assert repo.spawn("drift", env={**os.environ, "NAP": "0.1"}).exit_code == 0


def test_checks_run_together_with_no_stdin_and_a_timeout_ends_their_group(repo):
    repo.config(
        "checks:\n  a: {run: 'touch a; until test -e b; do sleep 0.01; done; cat', compare: exit}\n"
        "  b: {run: 'touch b; until test -e a; do sleep 0.01; done', compare: exit}\n"
        "  slow: {run: 'sleep 60 & echo $! > pid; wait', timeout: 0.5}\n"
    )
    repo.ok("trust", "--yes")
    assert repo.verdicts() == {"a": "matched", "b": "matched", "slow": "inconclusive"}
    assert repo.run("ps", "-o", "stat=", "-p", repo.read("pid").strip()).stdout.strip()[:1] in ("", "Z")


def test_a_clone_runs_nothing_until_it_is_trusted(repo, tmp_path):
    repo.config("checks: {mine: {run: touch from-config, compare: exit}}")
    repo.ok("wrap", "--verify", "touch from-handoff", "--commit")
    clone = repo.clone(tmp_path / "other")
    for words in ("catchup", "wrap", "checkpoint", "drift --accept mine"):
        clone.sessionloop(*words.split())
    refused = clone.sessionloop("trust")
    assert refused.exit_code == 3 and "touch from-handoff" in refused.stdout
    assert clone.sessionloop("drift", "--", "true").exit_code == 3
    assert not clone.exists("from-config") and not clone.exists("from-handoff")
    clone.ok("trust", "--yes", "--only", "config")
    assert (clone.verdicts()["mine"], clone.verdicts()["touch from-handoff"]) == ("matched", "skipped")
    clone.ok("trust", "--revoke")
    assert clone.verdicts()["mine"] == "skipped"


def test_a_command_runs_once_if_its_approval_cannot_be_saved(repo, home):
    (home / ".local").write_text("a file in the way")
    assert "could not write" in repo.ok("wrap", "--verify", "echo 41").stderr
    assert "excerpt: '41'" in repo.read(HANDOFF) and repo.verdicts()["echo 41"] == "skipped"


def test_a_duration_can_be_the_number_and_a_small_step_moves_no_baseline(repo):
    repo.config("checks: {p99: {run: cat .git/n, compare: number, tolerance: 10%}}")
    repo.ok("trust", "--yes")
    for expected, is_repeat in (("120ms", False), ("125ms", True)):
        repo.write(".git/n", f"p99 {expected}")
        assert repo.json("wrap")["repeat"] is is_repeat
    repo.write(".git/n", "p99 135ms")
    assert repo.verdicts()["p99"] == "concerning"


def test_accepting_the_same_move_again_later_is_journaled_again(repo, at):
    at("2026-03-01T09:00:00Z")
    repo.write(".git/n", "3")
    repo.ok("wrap", "--verify", "cat .git/n")
    for value in ("5", "3", "5"):
        repo.write(".git/n", value)
        repo.ok("drift", "--accept", "cat .git/n")
    assert repo.read(JOURNAL).count("was `3`, and is now `5`") == 2


def test_an_accept_that_is_tried_again_has_one_entry(repo):
    repo.write(".git/n", "3")
    repo.ok("wrap", "--verify", "cat .git/n")
    repo.write(".git/n", "5")
    with failing(lambda path: path.name == HANDOFF):
        assert repo.sessionloop("drift", "--accept", "cat .git/n").exit_code == 3
    repo.ok("drift", "--accept", "cat .git/n")
    assert repo.read(JOURNAL).count("Accepted drift") == 1


def test_dropping_an_unknown_check_warns_and_names_the_nearest(repo):
    repo.ok("wrap", "--verify", "echo 1")
    [warning] = repo.json("wrap", "--drop-check", "eco 1")["warnings"]
    assert warning == "the handoff has no check named `eco 1` to drop; did you mean `echo 1`?"
    assert repo.verdicts()["echo 1"] == "matched"


def test_accepting_an_unknown_name_says_so(repo):
    repo.ok("wrap", "--verify", "echo 3")
    result = repo.sessionloop("drift", "--accept", "nope")
    assert result.exit_code == 2 and "no check is named `nope`" in result.stderr
