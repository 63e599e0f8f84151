"""What becomes of work that only a refused wrap has seen."""

import re
import shlex

import pytest

from tests.support import conflict, fake_github_token

WORK = "def total(rows):\n    return sum(rows)\n"
CAUSES = {
    "secret": (".env", lambda: f"TOKEN={fake_github_token()}\n"),
    "conflict": ("merged.txt", conflict),
    "quoted name": ("mer\tged.txt", conflict),
    "terraform": ("errored.tfstate", lambda: '{"serial": 7}\n'),
}


def refuse(repo):
    repo.write("merged.txt", conflict())
    assert repo.sessionloop("wrap").exit_code == 1
    (repo.path / "merged.txt").unlink()


def paste_restores(repo, text):
    for command in re.findall(r"`sessionloop (restore[^`]*)`", text):
        repo.ok(*shlex.split(command))


@pytest.mark.parametrize("cause", CAUSES)
def test_deleting_what_a_wrap_was_refused_for_is_no_alarm(repo, cause):
    name, content = CAUSES[cause]
    repo.ok("wrap", "--next", "Begin")
    repo.write(name, content())
    assert repo.sessionloop("wrap").exit_code == 1
    (repo.path / name).unlink()
    for command in ("drift", "catchup", "wrap", "drift"):
        assert "vanished" not in repo.ok(command).output
    assert name not in repo.ok("drift").stdout


@pytest.mark.parametrize("config", ["", "dirty: refuse\n", "gates:\n  never: exit 1\n"])
def test_other_work_that_is_wiped_after_a_refusal_is_lost(repo, config):
    repo.ok("wrap", "--next", "Begin", "--commit")
    repo.config(config)
    repo.commit()
    repo.ok("trust", "--yes")
    repo.write("total.py", WORK)
    refuse(repo)
    (repo.path / "total.py").unlink()
    assert repo.verdicts()["uncommitted"] == "concerning"
    repo.ok("checkpoint")
    assert "vanished: total.py" in repo.sessionloop("drift").stdout
    repo.ok("restore")
    assert repo.read("total.py") == WORK and not repo.exists("merged.txt")


@pytest.mark.parametrize("has_handoff", [True, False])
@pytest.mark.parametrize("answer", ["git stash -q", "git commit -qam Work"])
def test_doing_as_a_refusal_of_dirty_files_says_is_no_alarm(repo, answer, has_handoff):
    repo.config("dirty: refuse\n")
    repo.commit()
    if has_handoff:
        repo.ok("wrap", "--commit")
    repo.write("app.py", WORK)
    assert repo.sessionloop("wrap").exit_code == 1
    repo.git(*answer.split()[1:])
    repo.ok("wrap")
    repo.ok("drift")


def test_what_goes_after_any_of_several_refusals_is_named_and_restored(repo):
    repo.ok("wrap", "--next", "Begin")
    for name in ("first.py", "second.py"):
        repo.write(name, f"{name[:-3]}_result = 1\n{conflict()}")
        refuse(repo)
        (repo.path / name).unlink()
    said = repo.ok("drift").stdout
    assert repo.verdicts()["uncommitted"] == "expected" and "first.py" in said and "second.py" in said
    paste_restores(repo, said)
    assert "first_result" in repo.read("first.py") and "second_result" in repo.read("second.py")


@pytest.mark.parametrize("stop", ["wrap", "checkpoint"])
def test_the_next_stop_names_it_with_commands_that_work_afterwards(repo, stop):
    work = WORK + conflict()
    repo.write("total.py", work)
    refuse(repo)
    (repo.path / "total.py").unlink()
    old = repo.read("app.py")
    repo.write("app.py", old + conflict())
    refuse(repo)
    repo.write("app.py", "unrelated = 2\n" + old)
    paste_restores(repo, repo.ok(stop, "--next", "Go on").stderr)
    assert (repo.read("total.py"), repo.read("app.py")) == (work, old + conflict())


@pytest.mark.parametrize("more", ["", "added_later = 1\n", conflict()])
def test_recorded_work_is_still_lost_and_its_newest_version_comes_back(repo, more):
    repo.write("total.py", WORK)
    repo.ok("checkpoint")
    repo.write("total.py", WORK + more)
    refuse(repo)
    (repo.path / "total.py").unlink()
    assert repo.verdicts()["uncommitted"] == "concerning"
    repo.ok("wrap")
    assert repo.verdicts()["uncommitted"] == "concerning"
    repo.ok("restore")
    assert repo.read("total.py") == WORK + more


def test_undoing_an_edit_to_a_file_whose_recorded_work_is_committed_is_no_alarm(repo):
    repo.write("total.py", WORK)
    repo.ok("checkpoint")
    repo.commit()
    repo.write("total.py", WORK + conflict())
    assert repo.sessionloop("wrap").exit_code == 1
    repo.git("checkout", "total.py")
    assert repo.verdicts()["uncommitted"] == "expected"


@pytest.mark.parametrize(
    "stop, loss, verdict",
    [
        ("wrap", "merge --abort", "expected"),
        ("wrap", "checkout HEAD app.py", "expected"),
        ("checkpoint", "merge --abort", "concerning"),
    ],
)
def test_a_wrap_that_is_refused_during_a_merge_excuses_its_conflicts(repo, stop, verdict, loss):
    repo.git("switch", "-qc", "topic")
    repo.commit("Topic", {"app.py": "topic\n"})
    repo.git("switch", "-q", "main")
    repo.commit("Main", {"app.py": "main\n"})
    repo.ok("wrap", "--next", "Merge it")
    repo.run("git", "merge", "topic")
    repo.write("app.py", WORK)
    repo.sessionloop(stop)
    repo.git(*loss.split())
    assert repo.verdicts()["uncommitted"] == verdict
    repo.ok("restore")
    assert repo.read("app.py") == WORK


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("own", ["none", "untracked", "staged"])
def test_an_abort_may_take_what_git_brought_in_and_nothing_else(repo, operation, own):
    repo.git("switch", "-qc", "topic")
    repo.commit("Topic", {"app.py": "topic\n", "theirs.py": "from_topic = 1\n"})
    repo.git("switch", "-q", "main")
    repo.commit("Main", {"app.py": "main\n", "ours.py": "from_main = 1\n"})
    repo.ok("wrap", "--next", "Combine them")
    repo.run("git", operation, "topic")
    repo.write("app.py", "resolved = 1\n")
    repo.git("add", "app.py")
    if own != "none":
        repo.write("total.py", WORK)
    if own == "staged":
        repo.git("add", "total.py")
    assert repo.sessionloop("wrap").exit_code == 1
    repo.git(operation, "--abort")
    (repo.path / "total.py").unlink(missing_ok=True)
    [row] = [row for row in repo.sessionloop("drift", "--json").json["drift"] if row["name"] == "uncommitted"]
    assert row["verdict"] == ("expected" if own == "none" else "concerning")
    assert own == "none" or "vanished: total.py;" in row["message"]
