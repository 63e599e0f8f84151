"""What becomes of work that only a refused wrap has seen."""

import re
import shlex

import pytest

from tests.support import conflict, fake_github_token

WORK = "def total(rows):\n    return sum(rows)\n"
CAUSES = {
    "secret": (".env", lambda: f"TOKEN={fake_github_token()}\n", ""),
    "conflict": ("merged.txt", conflict, ""),
    "terraform": (".terraform.tfstate.lock.info", lambda: '{"ID": "held"}\n', ""),
    "dirty": ("try.py", lambda: "attempt = 1\n", "dirty: refuse\n"),
    "custom gate": ("dump.sql", lambda: "select 1;\n", "gates:\n  dump: test ! -e dump.sql\n"),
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
    name, content, config = CAUSES[cause]
    repo.config(config)
    repo.commit()
    repo.ok("trust", "--yes")
    repo.ok("wrap", "--next", "Begin")
    repo.write(name, content())
    assert repo.sessionloop("wrap").exit_code == 1
    (repo.path / name).unlink()
    for command in ("drift", "catchup", "wrap", "drift"):
        assert "vanished" not in repo.ok(command).output
    assert name not in repo.ok("drift").stdout


def test_work_that_goes_after_any_of_several_refusals_is_named_and_restored(repo):
    repo.ok("wrap", "--next", "Begin")
    for name in ("first.py", "second.py"):
        repo.write(name, f"{name[:-3]}_result = 1\n")
        refuse(repo)
        (repo.path / name).unlink()
    said = repo.ok("drift").stdout
    assert repo.verdicts()["uncommitted"] == "expected" and "first.py" in said and "second.py" in said
    paste_restores(repo, said)
    assert (repo.read("first.py"), repo.read("second.py")) == ("first_result = 1\n", "second_result = 1\n")


@pytest.mark.parametrize("stop", ["wrap", "checkpoint"])
def test_the_next_stop_names_it_with_commands_that_work_afterwards(repo, stop):
    repo.write("total.py", WORK)
    refuse(repo)
    (repo.path / "total.py").unlink()
    old = repo.read("app.py")
    repo.write("app.py", old + "first_try = 1\n")
    refuse(repo)
    repo.write("app.py", "unrelated = 2\n" + old)
    paste_restores(repo, repo.ok(stop, "--next", "Go on").stderr)
    assert (repo.read("total.py"), repo.read("app.py")) == (WORK, old + "first_try = 1\n")


@pytest.mark.parametrize("more", ["", "added_later = 1\n"])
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
def test_a_wrap_that_is_refused_during_a_merge_records_nothing_either(repo, stop, verdict, loss):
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
