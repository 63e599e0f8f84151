"""Requirements and observations: one set of rules, wherever a check comes from."""

import shutil

import pytest

from tests.end_to_end.layouts.helpers import start
from tests.safety.drift.test_baselines import configure
from tests.support import HANDOFF, ROOT


@pytest.fixture
def world(tmp_path):
    """Sets what `sh ../world` prints, and how it exits."""
    return lambda output, code=0: (tmp_path / "world").write_text(f"cat <<END\n{output}\nEND\nexit {code}\n")


def judge(repo):
    [row] = [row for row in repo.json("drift")["drift"] if row["name"] in ("it", "sh ../world")]
    return row["verdict"]


@pytest.mark.parametrize("flag", ["--verify", "--passes"])
def test_a_failure_is_never_a_baseline_and_mending_it_is_expected(repo, world, flag):
    world("You must be logged in", 1)
    assert "fails" in repo.ok("wrap", flag, "sh ../world").stderr
    assert judge(repo) == "concerning" and "was" not in repo.sessionloop("drift").stdout
    world("3")
    assert judge(repo) == "expected"
    repo.ok("wrap")
    world("4")
    assert judge(repo) == {"--verify": "concerning", "--passes": "matched"}[flag]


def test_an_accepted_failure_holds_for_that_output_and_keeps_the_good_answer(repo, world):
    world("3")
    repo.ok("wrap", "--verify", "sh ../world")
    world("1 failed in 2s", 1)
    repo.ok("drift", "--accept", "world")
    for output, code, verdict in (
        ("1 failed in 3s", 1, "expected"),
        ("9 failed", 1, "concerning"),
        ("0", 0, "concerning"),
    ):
        world(output, code)
        assert judge(repo) == verdict


@pytest.mark.parametrize(
    "number, verdict", [("1", "concerning"), ("2", "matched"), ("5.5", "concerning"), ("x", "inconclusive")]
)
def test_limits_need_no_baseline(repo, world, number, verdict):
    configure(repo, "checks: {it: {run: sh ../world, min: 2, max: 5}}")
    world(number)
    assert judge(repo) == verdict


def test_a_number_that_grows_is_raised_by_wraps_and_deploys_and_never_lowered(repo, world):
    configure(repo, "checks: {it: {run: sh ../world, grows: true}}")
    for number in (10, 20):
        world(number)
        repo.ok("wrap", "--commit")
    world(15)
    assert judge(repo) == "concerning"
    world(25)
    repo.ok("drift", "--", "sh", "-c", "echo echo 30 > ../world")
    assert judge(repo) == "matched"
    assert "was 30, now 7" in repo.ok("drift", "--", "sh", "-c", "echo echo 7 > ../world").stderr
    assert judge(repo) == "concerning"


@pytest.mark.parametrize(
    "was, now, verdict",
    [
        ("2026-03-01T09:00:00Z", "2026-03-02T09:00:00Z", "matched"),
        ("Sun Mar  1 09:00:00 UTC 2026", "Mon Mar  2 09:00:00 UTC 2026", "matched"),
        ("2026-03-01 09:00:00 +0100", "2026-02-01 09:00:00 +0100", "concerning"),
        ("Jun  1 12:00:00 2026 GMT", "Sep  1 12:00:00 2026 GMT", "concerning"),
        ("Jun  1 12:00:00 2026 GMT", "Jun  1 12:00:00 2026 GMT", "matched"),
        ("Sun 01 Mar 2026 11:00:00 AM UTC", "Sun 01 Mar 2026 01:00:00 PM UTC", "matched"),
        ("Mar 1, 2026 12:30:00 AM", "Mar 1, 2026 1:30:00 AM", "matched"),
        ("Sun Mar  1 01:00:00 PM UTC 2026", "Sun Mar  1 11:00:00 AM UTC 2026", "concerning"),
        ("2031-03-01 10:00:00 PM", "2030-03-01 10:00:00 PM", "concerning"),
        ("23:59:00", "00:01:00", "matched"),
        ("2 hours ago", "9 days ago", "expected"),
        ("2 hours ago", "5 hours ago", "matched"),
        ("0.02s", "0.9s", "matched"),
        ("120ms", "1m30s", "expected"),
    ],
)
def test_a_masked_time_counts_unless_a_clock_explains_it(repo, world, at, was, now, verdict):
    at("2026-03-02T10:00:00Z")
    world(f"14 files, all is well: {was}")
    repo.ok("wrap", "--verify", "sh ../world")
    world(f"14 files, all is well: {now}")
    assert judge(repo) == verdict


def list_dates(years):
    return "\n".join(f"host{number} {year}-01-01T00:{number:02}:00Z" for number, year in enumerate(years))


@pytest.mark.parametrize(
    "was, now, verdict",
    [
        ([2031] * 21, [2031] * 21, "matched"),
        ([2031] * 21, [2031] * 20 + [2020], "concerning"),
        ([2031] * 50, [2031] * 30 + [2020] + [2031] * 19, "concerning"),
        ([2031] * 50, [2031] * 30 + [2040] + [2031] * 19, "concerning"),
        ([2031] * 20 + [2028, 2031, 2035], [2031] * 20 + [2028, 2030, 2035], "expected"),
        ([2024] * 50, [2025] * 50, "expected"),
        ([2031] * 30 + [2024], [2031] * 30 + [2025], "expected"),
        ([2024] * 30, [2025] * 20 + [2024] * 10, "matched"),
    ],
)
def test_times_past_the_twentieth_match_only_if_they_are_the_same(repo, world, at, was, now, verdict):
    at("2026-03-02T10:00:00Z")
    world(list_dates(was))
    repo.ok("wrap", "--verify", "sh ../world")
    world(list_dates(now))
    assert judge(repo) == verdict


def test_a_wrap_renews_a_baseline_that_has_only_twenty_of_its_times(repo, world):
    world(list_dates([2031] * 21))
    repo.ok("wrap", "--verify", "sh ../world")
    repo.edit(HANDOFF, "more_times:", "unknown_one:")
    repo.edit(HANDOFF, "span:", "unknown_two:")
    assert judge(repo) == "expected"
    repo.ok("wrap", "-m", "Again")
    assert judge(repo) == "matched"


@pytest.mark.parametrize(
    "was, now, is_named",
    [("120ms", "900ms", True), ("2s", "0.5s", True), ("0.31s", "0.52s", False), ("0.02s", "0.07s", False)],
)
def test_a_matched_row_names_an_ignored_time_that_has_doubled(repo, world, was, now, is_named):
    world(f"14 nodes are up, p99 latency {was}")
    repo.ok("wrap", "--verify", "sh ../world")
    world(f"14 nodes are up, p99 latency {now}")
    assert judge(repo) == "matched"
    assert (f"ignored times: {was} is now {now}" in repo.ok("drift", "--strict").stdout) is is_named
    assert now not in repo.ok("catchup").stdout


@pytest.mark.parametrize("layout", ["root", "team", "private"])
def test_the_trunks_newest_baseline_holds_on_a_release_branch(repo, world, at, layout):
    at("2026-03-01T10:00:00Z")
    world(3)
    configure(repo, "checks: {it: sh ../world}")
    repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit("Layout")
    repo.ok("wrap", "--commit")
    repo.git("branch", "release")
    for number in (5, 7):
        world(number)
        repo.ok("drift", "--accept", "it")
    repo.commit("Accepted")
    repo.git("switch", "-q", "release")
    assert judge(repo) == "matched"
    world(3)
    repo.ok("wrap", "--commit", "-m", "Lunch")
    assert judge(repo) == "concerning"


@pytest.mark.parametrize("layout", ["team", "private"])
def test_the_trunks_observations_guard_a_deploy_from_any_branch(repo, world, layout):
    repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit("Layout")
    world(3)
    repo.ok("wrap", "--verify", "sh ../world", "--passes", "test ! -e fix.py", "--commit")
    start(repo, "hotfix")
    repo.commit("Fix", {"fix.py": "1\n"})
    repo.ok("drift", "--", "true")
    world(0)
    repo.ok("wrap", "--verify", "sh ../world")
    assert repo.sessionloop("drift", "--", "true").exit_code == 1
    repo.ok("drift", "--accept", "world")
    repo.ok("drift", "--", "true")


def test_a_check_that_is_added_again_owes_nothing_to_an_old_deploy(repo, world, at):
    at("2026-03-01T10:00:00Z")
    world(1)
    repo.ok("wrap", "--verify", "sh ../world")
    repo.ok("drift", "--", "sh", "-c", "echo echo 2 > ../world")
    repo.ok("wrap", "--drop-check", "sh ../world")
    at("2026-04-01T10:00:00Z")
    world(9)
    repo.ok("wrap", "--verify", "sh ../world")
    assert judge(repo) == "matched"


@pytest.mark.parametrize("way_out", ["git revert --no-edit $1", "sessionloop drift --accept history"])
def test_wraps_carry_reverted_work_forward(repo, teammate, way_out):
    fix = repo.commit("Check permissions", {"auth.py": "check_permission(user)\n"})
    repo.ok("wrap", "--commit")
    repo.git("push", "-q")
    teammate.git("pull", "-q")
    teammate.git("revert", "--no-edit", fix)
    teammate.git("push", "-q")
    repo.git("pull", "-q")
    revert = repo.git("rev-parse", "HEAD")
    for day in "12":
        repo.commit("More", {"more.py": day})
        repo.ok("wrap", "-m", f"Day {day}", "--commit")
        assert repo.sessionloop("drift", "--", "true").exit_code == 1
    assert repo.run("sh", "-c", way_out, "-", revert).exit_code == 0
    repo.ok("drift")
    repo.ok("wrap")
    assert "lost:" not in repo.read(HANDOFF)


def test_a_refusal_has_a_short_name_and_the_telling_lines(repo, world):
    command = "sh ../world --with --a --great --many --options --that --nobody --reads"
    world("3")
    repo.ok("wrap", "--verify", command)
    world("collecting\n" * 50 + "FAILED test_pay - assert 1 == 2\n=== 1 failed ===\nmake: *** [test] Error 1", 1)
    said = repo.sessionloop("drift", "--", "true").stdout
    assert "FAILED test_pay" in said and "collecting" not in said and "--nobody" not in said
    assert repo.run("sh", "-c", said.split("`")[1]).exit_code == 0
    repo.ok("wrap", "--drop-check", said.split("`")[1].split()[-1])
    assert command not in repo.verdicts()


def test_a_changed_script_of_a_check_is_named(repo):
    repo.commit("Smoke test", {"smoke": "true\n"})
    repo.ok("wrap", "--passes", "sh ./smoke", "--commit")
    assert repo.json("drift")["notices"] == []
    repo.write("smoke", "false || true\n")
    for _ in range(2):
        assert [(notice["kind"], notice["paths"]) for notice in repo.json("drift")["notices"]] == [
            ("check-file", ["smoke"])
        ]
        repo.commit()


def test_baselines_without_a_time_still_count_unless_they_are_failures(repo):
    shutil.copytree(ROOT / "tests/formats/baselines-1", repo.path, dirs_exist_ok=True)
    repo.config(repo.read("config.yaml"))
    repo.ok("trust", "--yes")
    repo.write("stamp", "14 files, made 2020-01-01 10:00:00\n")
    verdicts = {"count": "matched", "flaky": "expected", "cat stamp": "matched", "false": "concerning"}
    assert repo.verdicts().items() >= verdicts.items()
    repo.ok("wrap")
    repo.write("stamp", "14 files, made 2019-01-01 10:00:00\n")
    assert repo.verdicts().items() >= (verdicts | {"cat stamp": "concerning"}).items()
