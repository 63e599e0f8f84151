"""The pre-push hook as git calls it."""

import os
import shutil
import sys

import pytest

from tests.safety.gates.pushing import LEAK, assert_pushed, assert_refused, push


@pytest.fixture
def hooked(repo, remote):
    repo.ok("install", "git")
    return repo


@pytest.mark.parametrize(
    "args", ["origin topic", "origin v1", "--force origin topic:main", "--all origin", "EMPTY topic"]
)
def test_whichever_way_it_is_pushed(hooked, args, tmp_path):
    hooked.git("init", "-q", "--bare", str(tmp_path / "empty.git"))
    hooked.git("switch", "-q", "--orphan", "topic")
    hooked.commit("Leak", {"conf.py": LEAK})
    hooked.git("tag", "-am", "One", "v1")
    hooked.git("switch", "-q", "main")
    assert_refused(push(hooked, *args.replace("EMPTY", str(tmp_path / "empty.git")).split()))


def test_a_scan_that_failed_blocks_in_other_words(hooked):
    hooked.commit()
    hooked.config("rules: [")
    result = push(hooked)
    assert result.exit_code == 1
    assert "could not check" in result.stderr
    assert "config.yaml" in result.stderr


def test_another_hook_is_chained_once_and_comes_back_whole(repo, remote):
    theirs = '#!/bin/sh\necho "$1 $(cat)" >> .git/calls\ntest ! -e .git/veto\n'
    repo.write(".git/hooks/pre-push", theirs, 0o750)
    for _ in range(3):
        repo.ok("install", "git")
    head = repo.commit()
    assert push(repo, "origin", "main").exit_code == 0
    assert repo.read(".git/calls").startswith(f"origin refs/heads/main {head} ")
    assert repo.read(".git/calls").count("\n") == 1
    repo.write(".git/veto", "")
    repo.commit()
    assert push(repo).exit_code == 1
    repo.ok("uninstall", "git")
    assert repo.read(".git/hooks/pre-push") == theirs
    assert (repo.path / ".git/hooks/pre-push").stat().st_mode & 0o777 == 0o750


def test_a_bare_path_is_enough_and_a_removed_program_lets_the_push_go(hooked, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("git", "git-receive-pack"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    bare = {**os.environ, "PATH": str(tmp_path / "bin")}
    hooked.commit("Leak", {"conf.py": LEAK, "sessionloop/__main__.py": "", "json.py": "raise SystemExit\n"})
    assert_refused(push(hooked, env=bare))
    hooked.edit(".git/hooks/pre-push", sys.executable, "/gone/python")
    result = push(hooked, env=bare)
    assert_pushed(result)
    assert result.stderr.count("no longer installed") == 1


def test_a_shared_hooks_folder_is_left_alone(repo, home):
    repo.git("config", "--global", "core.hooksPath", str(home / "hooks"))
    assert 'sessionloop hook git pre-push "$@"' in repo.ok("init").stdout
    assert not (home / "hooks").exists()
    assert repo.sessionloop("doctor").exit_code == 1


def test_a_hook_that_goes_by_its_name_and_neighbours_still_runs(repo, remote):
    repo.write(".git/hooks/pre-push", '#!/bin/sh\n. "$(dirname "$0")/$(basename "$0").d/veto"\n', 0o755)
    repo.write(".git/hooks/pre-push.d/veto", "echo vetoed >&2; exit 1\n")
    assert "Your own hook still runs first" in repo.ok("install", "git").stdout
    assert "Your own hook" not in repo.ok("install", "git").stdout
    repo.commit()
    assert "vetoed" in push(repo).stderr


def test_a_gate_that_could_not_run_stops_the_push_in_other_words(hooked):
    hooked.commit("Gate", {".sessionloop/config.yaml": "gates: {stray: 'true'}"})
    head = hooked.git("rev-parse", "HEAD")
    result = hooked.spawn("hook", "git", "pre-push", "origin", stdin=f"HEAD {head} refs/heads/main {'0' * 40}\n")
    assert (result.exit_code, result.stdout) == (3, "")
    assert "could not check" in result.stderr
    assert "the gate stray is not approved" in result.stderr


def test_a_bare_repo_has_its_commits_checked(repo, remote):
    leak = repo.commit("Leak", {"conf.py": LEAK})
    push(repo)
    assert_refused(
        remote.spawn("hook", "git", "pre-push", "mirror", stdin=f"a b {leak} refs/heads/main {'0' * 40}\n")
    )


@pytest.mark.parametrize("args", ["", "claude", "claude nope", "nope stop more"])
def test_an_agent_hook_that_we_do_not_know_blocks_nothing(repo, args):
    result = repo.sessionloop("hook", *args.split())
    assert (result.exit_code, result.stdout) == (0, "{}\n")


@pytest.mark.parametrize(
    "args", ["git", "git prepush", "git stop", "gti pre-push", "pre-push x", "claude pre-push"]
)
def test_a_misspelt_git_hook_is_an_error(repo, args):
    result = repo.sessionloop("hook", *args.split())
    assert result.exit_code != 0
    assert "nothing was checked" in result.stderr


def test_under_git_even_a_call_that_looks_like_nothing_stops_the_push(repo, remote):
    repo.write(".git/hooks/pre-push", '#!/bin/sh\nsessionloop hook gti psuh "$@"\n', 0o755)
    repo.commit()
    assert push(repo).exit_code == 1


@pytest.mark.parametrize("line", ["nonsense", "HEAD {head} refs/heads/main", "HEAD {gone} refs/heads/main {head}"])
def test_a_list_of_refs_that_git_did_not_write_stops_the_push(repo, line):
    stdin = line.format(head=repo.git("rev-parse", "HEAD"), gone="1" * 40)
    result = repo.sessionloop("hook", "git", "pre-push", "origin", stdin=stdin)
    assert result.exit_code == 3
    assert "could not check" in result.stderr


@pytest.mark.parametrize("redirection", ["<&-", "0>/dev/null"])
def test_so_does_one_that_cannot_be_read(repo, redirection):
    assert repo.run("sh", "-c", f"sessionloop hook git pre-push origin {redirection}").exit_code == 3


def test_a_push_of_nothing_and_a_deletion_pass(hooked):
    assert_pushed(push(hooked))
    assert_pushed(push(hooked, "origin", "main:topic"))
    assert_pushed(push(hooked, "origin", ":topic"))


def test_safe_directory_from_the_command_line_reaches_our_git(hooked, remote):
    foreign = {**os.environ, "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    receive = "--receive-pack=env -u GIT_TEST_ASSUME_DIFFERENT_OWNER git-receive-pack"
    command = ["git", "-c", "user.name=O'Neil!", "-c", "safe.directory=*", "push", receive]
    hooked.commit()
    assert_pushed(hooked.run(*command, env=foreign))
    hooked.commit("Leak", {"conf.py": LEAK})
    assert_refused(hooked.run(*command, env=foreign))


@pytest.fixture(params=["without its packages", "a dangling link"])
def orphaned(hooked, tmp_path, request):
    """The hook's Python as an upgrade leaves it."""
    python = tmp_path / "old-python"
    if request.param == "a dangling link":
        python.symlink_to(tmp_path / "gone")
    else:
        python.write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
        python.chmod(0o755)
    hooked.edit(".git/hooks/pre-push", sys.executable, str(python))
    return hooked


def test_after_a_python_upgrade_the_hook_turns_to_path(orphaned):
    orphaned.commit()
    assert_pushed(push(orphaned), "looks for it on PATH")
    orphaned.commit("Leak", {"conf.py": LEAK})
    assert_refused(push(orphaned))


def test_with_nothing_to_turn_to_a_crash_is_no_pass(orphaned):
    orphaned.commit("Impostor", {"app.py": ""})
    orphaned.write("sessionloop", "#!/bin/sh\n", 0o755)
    result = push(orphaned, env={**os.environ, "PATH": f".::{orphaned.path}:/usr/bin:/bin"})
    assert result.exit_code == 1
    assert "install sessionloop again" in result.stderr


def test_a_program_on_path_whose_python_is_gone_stops_the_push_with_a_fix(hooked, tmp_path):
    hooked.edit(".git/hooks/pre-push", "\npython=", "\npython=/gone")
    hooked.write(tmp_path / "bin/sessionloop", "#!/gone/python\n", 0o755)
    os.symlink(shutil.which("git"), tmp_path / "bin/git")
    hooked.commit()
    result = push(hooked, env=os.environ | {"PATH": str(tmp_path / "bin")})
    assert result.exit_code == 1 and "fix: install sessionloop again" in result.stderr
