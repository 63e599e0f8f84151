"""Real pushes to a local bare remote."""

import os
import shutil
import sys

import pytest

from tests.support import HANDOFF, JOURNAL, LEDGER, Repo, conflict, fake_github_token, fake_private_key, tool

TOKEN = fake_github_token()
LEAK = f"a = 1\nkey = '{TOKEN}'\n"


@pytest.fixture
def hooked(repo, remote):
    repo.ok("install", "git")
    return repo


def push(repo, *words, **options):
    return repo.run("git", "push", *(words or ["origin", "HEAD"]), **options)


def assert_refused(result, *said):
    assert result.exit_code == 1 and "Push refused" in result.output and TOKEN not in result.output, result.output
    assert all(words in result.output for words in said), result.output


def test_a_secret_that_was_added_and_removed_is_refused(hooked, remote):
    leak = hooked.commit("Leak", {"conf.py": LEAK})
    hooked.commit("Hide", {"conf.py": "a = 1\n"})
    before = hooked.files()
    assert_refused(push(hooked), f"{leak[:7]} conf.py:2 holds a GitHub token", "fix: ")
    assert remote.git("log", "--format=%s") == "Start" and hooked.files() == before


@pytest.mark.parametrize(
    "files, said",
    [
        ({".gitattributes": "*.dat -diff\n", "a.dat": LEAK}, "a.dat:2"),
        ({"wide.txt": LEAK.encode("utf-16")}, "wide.txt:2"),
        ({"big.txt": "filler line\n" * 300_000 + LEAK}, "big.txt:300002"),
        ({"huge.txt": b"filler line\n" * 3_000_000 + LEAK.encode(), "b.txt": "b"}, "huge.txt:3000002"),
        ({"mid.txt": "filler line\n" * 60_000 + LEAK}, "mid.txt:60002"),
        ({"sp ace\n\udce9.py": LEAK}, '"sp ace\\012\\351.py":2'),
        ({"key.txt": fake_private_key()}, "private key"),
        ({".env": "A=1\n"}, ".env"),
        ({"app.py": conflict()}, "app.py:1 holds conflict markers"),
    ],
    ids=range(9),
)
def test_wherever_it_hides(hooked, files, said):
    for setting in ("diff.noprefix=true", "diff.external=false", "color.ui=always", "log.showRoot=false"):
        hooked.git("config", *setting.split("="))
    hooked.commit("Leak", files)
    assert_refused(push(hooked), said)


@pytest.mark.parametrize("attributes", ["", "*.py -diff\n"])
def test_a_secret_added_only_in_a_merge(hooked, attributes):
    hooked.git("switch", "-qc", "topic")
    hooked.commit("Topic", {"t.py": "t\n"})
    hooked.git("switch", "-q", "main")
    hooked.commit("Main", {".gitattributes": attributes})
    hooked.git("merge", "--no-commit", "topic")
    merge = hooked.commit("Merge", {"app.py": LEAK})
    assert_refused(push(hooked), f"{merge[:7]} app.py:2")


@pytest.mark.parametrize(
    "words", ["origin topic", "origin v1", "--force origin topic:main", "--all origin", "EMPTY topic"]
)
def test_whichever_way_it_is_pushed(hooked, words, tmp_path):
    hooked.git("init", "-q", "--bare", str(tmp_path / "empty.git"))
    hooked.git("switch", "-q", "--orphan", "topic")
    hooked.commit("Leak", {"conf.py": LEAK})
    hooked.git("tag", "-am", "One", "v1")
    hooked.git("switch", "-q", "main")
    assert_refused(push(hooked, *words.replace("EMPTY", str(tmp_path / "empty.git")).split()))


def test_what_the_remote_has_is_not_judged_again(hooked):
    hooked.commit("Leak", {"conf.py": LEAK + "more\n" * 9})
    push(hooked, "--no-verify")
    hooked.commit("Indent", {"conf.py": "  " + LEAK.replace("\nkey", "\n  key") + "more\n" * 9})
    hooked.git("mv", "conf.py", "moved.py")
    hooked.commit("Move", {"logo.bin": os.urandom(5000), "guide.md": f"```\n{conflict()}```\n"})
    for words in (["origin", "main:copy"], ["origin", ":copy"], ["origin", "main"], ["origin", "main"]):
        assert push(hooked, *words).exit_code == 0


@pytest.mark.parametrize("way", ["gitleaks:allow", "sessionloop:allow", "path", "fingerprint", "warn", "off"])
def test_ways_to_allow(hooked, way):
    hooked.commit("Leak", {"keys/conf.py": f"key = '{TOKEN}'  # {way}\n"})
    [found] = hooked.json("gate", "--range", "HEAD~..HEAD")["findings"] or [None]
    if way == "fingerprint":
        hooked.config(f"allow: {{fingerprints: [{found['fingerprint']}]}}")
    elif ":" not in way:
        hooked.config("allow: {paths: [keys/**]}" if way == "path" else f"rules: {{secret: {way}}}")
    result = push(hooked)
    assert result.exit_code == 0 and ("warning" in result.stderr) == (way == "warn")


def test_a_scan_that_failed_blocks_in_other_words(hooked):
    hooked.commit()
    hooked.config("rules: [")
    result = push(hooked)
    assert result.exit_code == 1 and "could not check" in result.stderr and "config.yaml" in result.stderr


def test_what_a_forced_wrap_recorded_only_warns(hooked):
    hooked.write(".env", "A=1\n")
    hooked.git("commit", "-q", "--allow-empty", "-m", "Work")
    assert_refused(push(hooked), ".env")
    hooked.ok("wrap", "--force", "--commit")
    hooked.write("other.py", LEAK)
    assert_refused(push(hooked), "other.py")
    (hooked.path / "other.py").unlink()
    result = push(hooked)
    assert result.exit_code == 0 and "warning: .env" in result.stderr


@pytest.mark.parametrize("name", [LEDGER, JOURNAL])
def test_entries_may_be_added_but_not_deleted(hooked, name):
    for title in ("First", "Second"):
        hooked.ok("decide", title, "--context", "Reason", "--affects", "app.py")
        hooked.ok("wrap", "-m", title, "--open", "Reason", "--commit")
        assert "warning" not in push(hooked).stderr
    hooked.edit(name, "Reason", "Other")
    hooked.commit("Edit", {"app.py": "changed\n"})
    result = push(hooked)
    assert result.exit_code == 0 and "edited entry" in result.stderr and "touch AD-001" in result.stderr
    hooked.commit("Cut", {name: hooked.read(name).rpartition("\n## ")[0]})
    assert_refused(push(hooked), "loses the entry")
    hooked.git("rm", "-q", name)
    hooked.commit()
    assert_refused(push(hooked, "origin", "HEAD:new-branch"), "First", "Second")


def test_a_handoff_left_behind_warns(hooked):
    hooked.commit()
    hooked.ok("wrap")
    assert f"{HANDOFF} is not committed" in push(hooked).stderr
    for _ in range(21):
        hooked.commit()
    assert "commits behind" in push(hooked).stderr


def test_a_deploy_ref_needs_a_clean_drift_and_its_checks_see_their_own_repo(hooked, tmp_path):
    hooked.commit("Config", {".sessionloop/config.yaml": "deploy_refs: [production]\n", "n": "3\n"})
    hooked.git("worktree", "add", "-q", str(tmp_path / "side"))
    side = Repo(tmp_path / "side")
    side.ok("wrap", "--verify", "cat n; echo $GIT_DIR", "--commit")
    assert push(side, "origin", "HEAD:production").exit_code == 0
    side.commit("Scale", {"n": "5\n"})
    assert push(side, "origin", "HEAD:other").exit_code == 0
    assert_refused(push(side, "origin", "HEAD:production"), "was 3, now 5")


def test_gate_range_is_the_same_gate_for_ci(repo):
    repo.commit("Leak", {"conf.py": LEAK})
    assert repo.rules("--range", "HEAD~..HEAD") == repo.rules("--range", "0" * 40 + "..HEAD") == {"secret"}
    assert repo.rules("--range", "HEAD..HEAD") == set()
    assert repo.sessionloop("gate", "--range", "nope..HEAD").exit_code == 2


def test_another_hook_is_chained_once_and_comes_back_whole(repo, remote):
    theirs = '#!/bin/sh\necho "$1 $(cat)" >> .git/calls\ntest ! -e .git/veto\n'
    repo.write(".git/hooks/pre-push", theirs, 0o750)
    for _ in range(3):
        repo.ok("install", "git")
    head = repo.commit()
    assert push(repo, "origin", "main").exit_code == 0
    assert (
        repo.read(".git/calls").startswith(f"origin refs/heads/main {head} ")
        and repo.read(".git/calls").count("\n") == 1
    )
    repo.write(".git/veto", "")
    repo.commit()
    assert push(repo).exit_code == 1
    repo.ok("uninstall", "git")
    assert (
        repo.read(".git/hooks/pre-push") == theirs
        and (repo.path / ".git/hooks/pre-push").stat().st_mode & 0o777 == 0o750
    )


def test_a_bare_path_is_enough_and_a_removed_program_lets_the_push_go(hooked, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("git", "git-receive-pack"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    bare = {**os.environ, "PATH": str(tmp_path / "bin")}
    hooked.commit("Leak", {"conf.py": LEAK, "sessionloop/__main__.py": "", "json.py": "raise SystemExit\n"})
    assert_refused(push(hooked, env=bare))
    hooked.edit(".git/hooks/pre-push", sys.executable, "/gone/python")
    result = push(hooked, env=bare)
    assert result.exit_code == 0 and result.stderr.count("no longer installed") == 1


def test_a_shared_hooks_folder_is_left_alone(repo, home):
    repo.git("config", "--global", "core.hooksPath", str(home / "hooks"))
    assert 'sessionloop hook git pre-push "$@"' in repo.ok("init").stdout
    assert not (home / "hooks").exists() and repo.sessionloop("doctor").exit_code == 1


@pytest.mark.parametrize("manager", ["pre-commit", "lefthook", "husky"])
def test_the_lines_that_we_print_work_in_the_real_hook_managers(repo, remote, manager):
    program = tool(manager)
    config, start, install = {
        "pre-commit": (".pre-commit-config.yaml", "repos:\n", ["install", "--hook-type", "pre-push"]),
        "lefthook": ("lefthook.yml", "", ["install"]),
        "husky": (".husky/pre-push", "", []),
    }[manager]
    repo.write(config, start)
    repo.run(program, *install)
    advice = repo.json("install", "git")["advice"]
    assert repo.sessionloop("doctor").exit_code == 1
    repo.commit("Hooks", {config: start + advice.partition(":\n\n")[2] + "\n"})
    assert repo.run(program, *install).exit_code == 0
    assert repo.sessionloop("doctor").exit_code == 0 and push(repo).exit_code == 0
    repo.commit("Leak", {"conf.py": LEAK})
    repo.git("rm", "-q", "conf.py")
    repo.commit("Hide")
    assert_refused(push(repo), "conf.py:2")


def test_pre_commit_that_comes_later_keeps_our_hook_running(hooked):
    hooked.commit("Leak", {".pre-commit-config.yaml": "repos: []\n", "conf.py": LEAK})
    hooked.run(tool("pre-commit"), "install", "--hook-type", "pre-push")
    assert_refused(push(hooked))
    assert hooked.sessionloop("doctor").exit_code == 0
    hooked.ok("uninstall", "git")
    assert push(hooked).exit_code == 0


def test_a_hook_that_goes_by_its_name_and_neighbours_still_runs(repo, remote):
    repo.write(".git/hooks/pre-push", '#!/bin/sh\n. "$(dirname "$0")/$(basename "$0").d/veto"\n', 0o755)
    repo.write(".git/hooks/pre-push.d/veto", "echo vetoed >&2; exit 1\n")
    repo.ok("install", "git")
    repo.commit()
    assert "vetoed" in push(repo).stderr


@pytest.mark.parametrize(
    "old, content, new", [(".env.example", "A=1\n", ".env"), ("keys/a", LEAK, "prod.cfg")], ids=range(2)
)
def test_a_rename_excuses_nothing(hooked, old, content, new):
    hooked.commit("Harmless", {old: content, ".sessionloop/config.yaml": "allow: {paths: [keys]}"})
    hooked.git("mv", old, new)
    assert hooked.rules() == {"secret"}
    hooked.commit()
    assert_refused(push(hooked), new)


def test_a_message_a_false_image_and_half_a_conflict(hooked):
    hooked.commit(f"Use {TOKEN}", {"k.png": LEAK, "half.py": conflict().partition("\n")[2]})
    assert_refused(push(hooked), "in its message", "k.png:2", "half.py:4")


def test_settings_that_only_sound_secret_pass(repo):
    repo.write(
        ".env.production", "TOKEN_EXPIRY=3600000\nPASSWORD_RESET_URL=https://a.example/r\nCACHE_KEY=shop_cache\n"
    )
    repo.write("merging.rst", "Merging\n=======\n\n" + ">" * 7 + " theirs\n")
    assert repo.rules() == set()
    for name in ("DB_PASSWORD_PROD", "SECRET_KEY_BASE", "ENCRYPTION_KEY"):
        repo.write(".env.production", f"{name}=83749201\n")
        assert repo.rules() == {"secret"}
