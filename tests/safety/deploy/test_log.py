"""The deploy log, alone and on the remote: kills, races, damage and outages."""

import shutil
import subprocess

import pytest

from tests.support import PROGRAM, ROOT

LOG = ".git/sessionloop/deploys/log"
REF = "refs/sessionloop/deploys"


def kill_a_deploy(shop):
    assert shop.spawn("drift", "--target", "prod", "--", "sh", "-c", "kill -9 $PPID").exit_code == -9


def test_a_killed_deploy_is_unfinished_and_holds_others_up_for_an_hour(shop, at):
    at("2026-03-01T10:00:00Z")
    kill_a_deploy(shop)
    assert "unfinished" in shop.list_deploys()[0]["title"]
    assert (shop.objections(), shop.objections(to="staging")) == ({"running": "concerning"}, {})
    at("2026-03-01T11:00:01Z")
    assert shop.objections() == {}
    at("2026-03-01T10:30:00Z")
    shop.ok("drift", "--accept", "running")
    assert shop.objections() == {} and "unfinished" in shop.list_deploys()[0]["title"]


@pytest.mark.parametrize("clones", [1, 3])
def test_of_several_deploys_at_once_only_one_runs(shared, tmp_path, clones):
    others = [shared.join(f"clone{number}") for number in range(clones)]
    script = "echo ran >> ../runs; until test -e ../go; do sleep 0.05; done"
    words = [*PROGRAM, "drift", "--target", "prod", "--", "sh", "-c", script]
    racers = [subprocess.Popen(words, cwd=others[number % clones].path) for number in range(3)]
    wait = "for try in $(seq 600); do [ $(ps -o stat= -p $1 | grep -vc Z) -gt 1 ] || break; sleep 0.1; done"
    subprocess.run(["sh", "-c", wait, "-", ",".join(str(racer.pid) for racer in racers)], check=True)
    (tmp_path / "go").touch()
    assert sorted(racer.wait() for racer in racers) == [0, 1, 1] and (tmp_path / "runs").read_text() == "ran\n"


@pytest.mark.parametrize(
    "damage",
    [
        lambda log: log + "rubbish\n",
        lambda log: log[:-20],
        lambda log: "",
        lambda log: log.replace('"exit":0', '"exit":1'),
        lambda log: "".join(line for number, line in enumerate(log.splitlines(True)) if number != 1),
    ],
)
def test_a_damaged_log_allows_no_deploy_until_it_is_accepted(shop, damage):
    shop.sessionloop("drift", "--target", "prod", "--", "true")
    shop.write(LOG, damage(shop.read(LOG)))
    assert shop.objections() == {"log": "inconclusive"}
    assert shop.sessionloop("drift", "--target", "prod", "--override", "Down", "--", "true").exit_code == 0
    assert shop.objections() == {"log": "inconclusive"} and "damaged" in shop.ok("status").stderr
    shop.ok("drift", "--accept", "log")
    assert "log" not in shop.objections() and "Down" in shop.list_deploys()[0]["title"]


def test_where_nothing_can_be_recorded_only_a_named_target_is_refused(shop):
    shop.write(".git/sessionloop/deploys", "a file in the way")
    assert shop.deploy().exit_code == 3
    shop.config("")
    assert "not recorded" in shop.ok("drift", "--", "true").stderr


def test_teammates_and_a_shallow_ci_clone_see_what_is_live_and_its_baseline(shared):
    mate = shared.join("mate")
    mate.git("switch", "-qc", "hotfix")
    hotfix = mate.commit("Hotfix", {"app.py": "mended\n"})
    assert mate.objections() == {"unpushed": "concerning"}
    mate.git("push", "-q", "origin", "hotfix")
    assert mate.deploy().exit_code == 0
    assert shared.objections() == {"live": "concerning"}
    [live] = shared.json("status")["deploys"]
    assert (live["target"], live["commit"], live["author"]) == ("prod", hotfix, "mate")
    assert shared.join("early", "--depth=1").objections("--checks-only") == {"live": "concerning"}
    shared.git("merge", "-q", "--squash", hotfix)
    shared.commit("Squashed")
    shared.commit("More", {"more.py": "1\n"})
    shared.git("push", "-q")
    assert shared.join("ci", "--depth=1").deploy("--checks-only").exit_code == 0
    assert "sessionloop" not in shared.git("for-each-ref") and "record a deploy" not in shared.git("log", "--all")


def judge_prod(shop, *flags):
    [row] = (row for row in shop.sessionloop("drift", "--json", *flags).json["drift"] if row["target"] == "prod")
    return row["verdict"]


def test_what_rests_on_a_shared_log_is_in_doubt_until_it_is_fetched(shared, remote, tmp_path):
    shared.deploy()
    mate = shared.join("mate")
    mate.commit("Release", {"app.py": "newer\n"})
    mate.git("push", "-q")
    assert mate.deploy().exit_code == 0
    shared.git("pull", "-q")
    assert judge_prod(shared) == "inconclusive" and "may have deployed" in shared.ok("status").stdout
    warning = shared.ok("wrap", "-m", "Lunch").stderr
    assert "drift --fetch" in warning and "stay refused" not in warning
    remote.path.rename(tmp_path / "away")
    assert judge_prod(shared, "--fetch") == "inconclusive"
    (tmp_path / "away").rename(remote.path)
    assert judge_prod(shared, "--fetch") == "matched"
    assert "may have deployed" not in shared.ok("status", "--fetch").stdout
    (tmp_path / "prod.live").write_text("by hand\n")
    assert judge_prod(shared, "--fetch") == "concerning"


@pytest.mark.parametrize("check", ["'false'", "{run: echo 2, max: 1}", "{preset: terraform}"])
def test_a_failure_or_a_lock_needs_no_log_to_be_concerning(shared, check):
    shared.config(f"checks: {{one: {check}}}\ntargets: {{prod: {{}}}}\nshare_deploys: true\n")
    shared.write("main.tf", "")
    shared.write(".terraform.tfstate.lock.info", "{}")
    shared.ok("trust", "--yes")
    assert judge_prod(shared) == "concerning"


def test_a_log_that_is_not_shared_is_never_out_of_date(shop, tmp_path):
    shop.deploy()
    (tmp_path / "prod.live").write_text("by hand\n")
    assert judge_prod(shop) == "concerning" and "may have deployed" not in shop.ok("status").stdout


def test_an_unreachable_remote_is_inconclusive_and_an_override_is_sent_later(shared, remote, tmp_path):
    mate = shared.join("mate")
    remote.path.rename(tmp_path / "away")
    assert shared.objections() == {"log": "inconclusive"}
    assert shared.deploy("--override", "The forge is down").exit_code == 0
    (tmp_path / "away").rename(remote.path)
    shared.ok("drift", "--checks-only")
    mate.ok("status", "--fetch")
    assert "The forge is down" in mate.ok("open-loops").stdout and mate.objections() == {}


def test_a_remote_that_refuses_our_ref_allows_no_deploy(shared, remote, tmp_path):
    remote.write("hooks/pre-receive", "#!/bin/sh\nexit 1\n", mode=0o755)
    assert shared.deploy().exit_code == 3 and shared.list_deploys() == []


def test_an_end_that_could_not_be_sent_goes_with_the_next_gate(shared, remote):
    refuse = "printf '#!/bin/sh\\nexit 1\\n' > $0 && chmod +x $0"
    hook = remote.path / "hooks/pre-receive"
    assert "at the next gate" in shared.ok("drift", "--target", "prod", "--", "sh", "-c", refuse, str(hook)).stderr
    mate = shared.join("mate")
    hook.unlink()
    assert mate.objections() == {"running": "concerning"}
    shared.ok("drift", "--checks-only")
    assert mate.objections() == {}


def test_records_that_the_remote_has_lost_are_sent_again(shared, remote):
    mate = shared.join("mate")
    mate.deploy()
    shared.ok("status", "--fetch")
    remote.git("update-ref", "-d", REF)
    shared.git("gc", "-q", "--prune=now")
    shared.deploy()
    late = shared.join("late")
    late.ok("status", "--fetch")
    assert len(late.list_deploys()) == 2


@pytest.mark.parametrize(
    "forge",
    [lambda message: "Oops", lambda message: message.replace('"commit":"', '"commit":"--upload-pack=')],
)
def test_a_forged_record_on_the_remote_allows_no_deploy(shared, remote, forge):
    shared.deploy()
    message = forge(remote.git("log", "-1", "--format=%B", REF))
    remote.git("update-ref", REF, remote.git("commit-tree", "-p", REF, "-m", message, f"{REF}^{{tree}}"))
    assert shared.objections() == {"log": "inconclusive"}
    shared.ok("drift", "--accept", "log")
    assert shared.deploy().exit_code == 0
    assert shared.join("late").objections() == {}


def test_the_log_of_format_1_opens_whole(repo):
    shutil.copytree(ROOT / "tests/formats/deploys-1", repo.path / ".git/sessionloop/deploys")
    titles = [entry["title"].partition(": ")[2] for entry in repo.json("log")["entries"]]
    assert titles == ["succeeded; overridden: Site is down", "failed with exit 1", "succeeded"]
    assert [live["target"] for live in repo.json("status")["deploys"]] == ["prod"]
    assert "Site is down" in repo.ok("open-loops").stdout
    repo.config("checks: {version: echo v2}\ntargets: {prod: {}}")
    repo.ok("trust", "--yes")
    assert repo.verdicts()["version"] == "matched"


def test_a_log_of_a_newer_format_asks_for_an_upgrade(shop):
    shop.write(LOG, "sessionloop deploys 2\n")
    result = shop.deploy()
    assert result.exit_code == 3 and "upgrade sessionloop" in result.stdout
