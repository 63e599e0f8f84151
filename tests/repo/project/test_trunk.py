"""Which branch is the trunk, and which remote has it."""

import pytest

from tests.install.test_doctor import diagnose
from tests.stops.travel.machines import list_sent
from tests.support import Repo

LAYOUTS = ["root", "team", "private"]


def add_remote(repo, name, folder):
    """Another bare copy of the project, and a clone in which its owner works."""
    bare = repo.clone(folder / f"{name}.git", "--bare")
    repo.git("remote", "add", name, str(bare.path))
    repo.git("fetch", "-q", name)
    return bare.clone(folder / name)


def push(clone, files, *refspec):
    clone.commit("Their work", files)
    clone.git("push", "-q", "origin", *refspec)


def start_fix(repo):
    repo.git("switch", "-qc", "fix")
    repo.commit("Mine", {"app.py": "mine\n"})
    repo.git("push", "-qu", "--no-verify", "origin", "fix")
    repo.ok("wrap", "--next", "Get it reviewed")


def list_notices(repo, *words):
    return [notice["message"] for notice in repo.json("catchup", *words)["notices"]]


def set_privately(repo, setting):
    repo.ok("init", "--private", "--no-hooks")
    config = ".git/sessionloop/private/config.yaml"
    repo.write(config, repo.read(config) + setting + "\n")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_in_a_fork_the_trunks_remote_is_fetched_too(repo, remote, tmp_path, layout):
    repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit("Set up")
    maintainer = add_remote(repo, "upstream", tmp_path)
    start_fix(repo)
    push(maintainer, {"app.py": "theirs\n"})
    assert list_notices(repo) == []
    assert list_notices(repo, "--fetch") == [
        "upstream/main has moved by 1 commit, and also changes app.py; a merge would conflict in app.py"
    ]


@pytest.mark.parametrize("command", ["catchup", "drift", "status"])
def test_no_other_remote_is_fetched(repo, remote, tmp_path, command):
    for name in ("upstream", "colleague"):
        push(add_remote(repo, name, tmp_path), {"app.py": f"{name}\n"})
    repo.sessionloop(command, "--fetch")
    assert repo.git("rev-parse", "colleague/main") == repo.git("rev-parse", "main")
    assert repo.git("show", "upstream/main:app.py") == "upstream"


def test_a_remote_that_is_down_gives_no_all_clear_and_stops_no_other_fetch(repo, remote, teammate, tmp_path):
    start_fix(repo)
    repo.git("remote", "add", "upstream", str(tmp_path / "gone.git"))
    push(teammate, {"other.py": "x = 1\n"})
    [row] = [row for row in repo.json("drift", "--fetch")["drift"] if row["name"] == "fetch"]
    assert row["verdict"] == "inconclusive" and row["message"].startswith("upstream: ")
    assert repo.git("show", "origin/main:other.py") == "x = 1"


@pytest.mark.parametrize("choice", ["none", "setting", "followed"])
def test_a_remote_of_another_name_has_the_trunk_only_if_it_was_chosen(repo, remote, tmp_path, choice):
    owner = add_remote(repo, "company", tmp_path)
    set_privately(repo, "trunk: company/main" if choice == "setting" else "")
    if choice == "followed":
        repo.git("branch", "-u", "company/main")
    start_fix(repo)
    push(owner, {"app.py": "theirs\n"})
    if choice == "none":
        repo.git("fetch", "-q", "company")
    assert any("company/main" in notice for notice in list_notices(repo, "--fetch")) == (choice != "none")
    assert diagnose(repo, "trunk")["message"] == f"main on {'origin' if choice == 'none' else 'company'}"


def test_a_forks_own_trunk_hears_of_the_other_remote(repo, remote, tmp_path):
    maintainer = add_remote(repo, "upstream", tmp_path)
    repo.commit("Mine", {"app.py": "mine\n"})
    repo.ok("wrap")
    push(maintainer, {"other.py": "x = 1\n"})
    assert list_notices(repo, "--fetch") == []
    push(maintainer, {"app.py": "theirs\n"})
    assert "a merge would conflict in app.py" in list_notices(repo, "--fetch")[0]


def test_a_slash_can_be_part_of_the_branchs_name(repo, remote):
    repo.git("branch", "release/2")
    repo.config("trunk: release/2\n")
    assert diagnose(repo, "trunk")["message"] == "release/2 on origin"


def test_doctor_questions_a_remote_that_is_missing_or_was_never_fetched(repo, remote):
    repo.config("trunk: upstream/main\n")
    item = diagnose(repo, "trunk")
    assert item["state"] == "note" and item["message"].endswith("it is main on origin")
    repo.git("remote", "add", "upstream", str(remote.path))
    item = diagnose(repo, "trunk")
    assert item["state"] == "problem" and "`git fetch upstream`" in item["fix"]
    repo.git("fetch", "-q", "upstream")
    assert diagnose(repo, "trunk")["state"] == "ok"


@pytest.mark.parametrize("place, verdict", [("repo", "skipped"), ("private", "matched")])
def test_only_a_personal_setting_makes_a_remotes_code_ours(repo, remote, tmp_path, place, verdict):
    checks = "checks: {count: {run: sh check.sh, expect: '3'}}\n"
    repo.config(checks)
    repo.commit("Add the check", {"check.sh": "echo 3\n"})
    if place == "private":
        set_privately(repo, "trunk: company/main")
    repo.ok("trust", "--yes")
    push(add_remote(repo, "company", tmp_path), {".sessionloop/config.yaml": checks + "trunk: company/main\n"})
    repo.git("fetch", "-q", "company")
    repo.git("switch", "-qc", "theirs", "company/main")
    assert repo.verdicts()["count"] == verdict


def test_sent_work_lands_on_the_trunks_remote_and_not_on_the_fork(repo, remote, tmp_path):
    maintainer = add_remote(repo, "upstream", tmp_path)
    start_fix(repo)
    repo.ok("checkpoint", "--send")
    repo.git("push", "-q", "origin", "fix:main")
    repo.ok("status", "--fetch")
    assert len(list_sent(remote)) == 1
    maintainer.git("pull", "-q", str(remote.path), "fix")
    maintainer.git("push", "-q")
    repo.ok("status", "--fetch")
    assert list_sent(remote) == list_sent(Repo(tmp_path / "upstream.git")) == []


def test_work_on_a_forks_own_trunk_lands_on_the_fork(repo, remote, tmp_path):
    add_remote(repo, "upstream", tmp_path)
    repo.commit("Mine", {"app.py": "mine\n"})
    repo.ok("wrap", "--commit", "--send")
    assert len(list_sent(remote)) == 1
    repo.git("push", "-q")
    repo.ok("status", "--fetch")
    assert list_sent(remote) == []


def test_work_that_was_sent_to_a_named_remote_can_be_taken(repo, remote, tmp_path):
    owner = add_remote(repo, "company", tmp_path)
    owner.git("switch", "-qc", "theirs")
    owner.write("new.py", "x = 1\n")
    owner.ok("wrap", "--next", "Go on", "--send")
    assert repo.sessionloop("take", "theirs").exit_code != 0
    set_privately(repo, "trunk: company/main")
    repo.ok("take", "theirs")
    assert repo.read("new.py") == "x = 1\n"


def test_init_names_the_trunk(repo, remote, tmp_path):
    assert "Trunk: main on origin\n" in repo.ok("init").stdout
    add_remote(repo, "upstream", tmp_path)
    assert "Trunk: main on upstream\n" in repo.ok("init").stdout
    assert repo.json("init")["trunk"] == "main"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_init_says_how_to_choose_develop(repo, remote, layout):
    repo.git("switch", "-qc", "develop")
    [line] = [line for line in repo.ok("init", f"--{layout}").stdout.splitlines() if line.startswith("Trunk")]
    advice, config = line.removesuffix(".").rsplit(" to ", 1)
    assert advice == "Trunk: main on origin. If work is merged into develop, add `trunk: develop`"
    repo.write(config, repo.read(config) + "trunk: develop\n")
    assert "Trunk: develop on origin\n" in repo.ok("init").stdout


def wrap_on_both_sides(repo):
    repo.git("switch", "-qc", "feature")
    repo.commit("Mine", {"app.py": "mine\n"})
    repo.ok("wrap", "--next", "Finish it", "--commit")
    repo.git("switch", "-q", "main")
    repo.commit("Hotfix", {"other.py": "x = 1\n"})
    repo.ok("wrap", "--task", "Hotfix", "--complete", "--commit")
    repo.git("switch", "-q", "feature")


def test_a_conflict_in_the_notes_is_announced_with_its_cure(repo):
    wrap_on_both_sides(repo)
    [notice] = list_notices(repo)
    assert "a merge would conflict in NEXT_SESSION.md" in notice
    assert "`sessionloop resolve`" in notice and "`sessionloop init --team`" in notice
    assert repo.run("git", "merge", "main").exit_code == 1
    repo.ok("resolve")
    repo.git("commit", "--no-edit")
    assert list_notices(repo) == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_notes_that_will_merge_are_not_mentioned(repo, layout):
    repo.ok("init", f"--{layout}")
    repo.commit("Set up")
    wrap_on_both_sides(repo)
    assert list_notices(repo) == []
    repo.git("merge", "main")


def test_the_merge_driver_does_not_help_a_pull_request(repo, remote):
    repo.ok("init")
    repo.commit("Set up")
    wrap_on_both_sides(repo)
    [notice] = list_notices(repo)
    assert "a merge would be clean; a pull request would conflict in the notes" in notice
    repo.git("merge", "main")
    assert list_notices(repo) == []
