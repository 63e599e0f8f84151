import os
import shlex

import pytest

from sessionloop.records.sent import register
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project
from tests.stops.travel.machines import LINES, list_sent, read_state, set_up
from tests.support import ROOT, fake_github_token, on_a_terminal


def paste(clone, text):
    """Run the last command that some advice names."""
    return clone.sessionloop(*shlex.split(text.split("`")[-2])[1:])


def test_work_goes_to_the_desktop_and_back(machines, remote):
    laptop, desktop = machines
    head = laptop.commit("Unpushed", {"parser.py": "p = 1\n"})
    laptop.write("lib.py", LINES + "half = 1\n")
    laptop.write("bin/run", "#!/bin/sh\n", 0o755)
    laptop.write("logo.png", b"\x89PNG\0\1")
    laptop.git("add", "logo.png")
    laptop.git("rm", "-q", "old.py")
    os.symlink("lib.py", laptop.path / "alias.py")
    laptop.ok("decide", "Parse by hand")
    said = laptop.ok("wrap", "-m", "Half done", "--next", "Finish it", "--next", "Test it", "--send").stdout
    assert "bin/run" in said and "Whoever can read origin" in said and "Only in this clone" not in said
    assert remote.git("branch", "--format=%(refname:short)") == "main"
    assert "sessionloop" not in laptop.git("for-each-ref")

    desktop.ok("take")
    assert desktop.git("rev-parse", "HEAD") == head
    assert desktop.git("status", "--porcelain", "-b") == laptop.git("status", "--porcelain", "-b")
    assert os.access(desktop.path / "bin/run", os.X_OK) and os.readlink(desktop.path / "alias.py") == "lib.py"
    assert desktop.json("catchup")["next"] == ["Finish it", "Test it"]
    assert "Parse by hand" in desktop.ok("decisions").stdout
    desktop.ok("drift")
    before = read_state(desktop)
    assert not desktop.json("take")["taken"]["new"]
    assert read_state(desktop) == before

    desktop.write("lib.py", LINES + "whole = 1\n")
    desktop.git("commit", "-qm", "Finish", "lib.py", "logo.png")
    (desktop.path / "alias.py").unlink()
    desktop.ok("drift", "--accept", "uncommitted")
    desktop.write("bin/run", "#!/bin/sh\nexit 0\n")
    desktop.ok("checkpoint", "--done", "1", "--send")

    laptop.ok("take")
    assert laptop.git("status", "--porcelain", "-b") == desktop.git("status", "--porcelain", "-b")
    assert (laptop.read("bin/run"), laptop.read("lib.py")) == ("#!/bin/sh\nexit 0\n", LINES + "whole = 1\n")
    assert laptop.json("catchup")["next"] == ["Test it"]
    laptop.ok("drift")
    assert laptop.ok("wrap", "-m", "Back").stderr.count("warning") <= 1


def test_sent_or_taken_work_that_is_gone_is_restored_and_not_taken_again(machines):
    laptop, desktop = machines
    laptop.write("new.py", "x = 1\n")
    laptop.ok("wrap", "--next", "Go on", "--send")
    desktop.ok("take")
    for clone in machines:
        clone.git("clean", "-fdq")
        said = clone.ok("take").stdout
        assert not clone.exists("new.py")
        assert "`sessionloop restore`" in paste(clone, said).stdout
        clone.ok("restore")
        assert (clone.read("new.py"), clone.json("catchup")["next"]) == ("x = 1\n", ["Go on"])


def test_two_clones_work_is_taken_once_though_the_merge_leaves_no_file_of_one(pair, remote, tmp_path):
    laptop, desktop = pair
    third = remote.clone(tmp_path / "third")
    laptop.write("draft.py", "x = 1\n")
    laptop.ok("checkpoint", "--send")
    desktop.git("switch", "-qc", "feature")
    desktop.write("other.py", "y = 1\n")
    desktop.ok("checkpoint", "--send")
    third.ok("take", "feature")
    third.ok("take", "feature", "--merge")
    third.git("stash", "-qu")

    before = read_state(third)
    assert not third.json("take", "feature")["taken"]["new"]
    assert read_state(third) == before


def test_work_that_came_inside_later_work_is_not_taken_again(pair, remote, tmp_path):
    laptop, desktop = pair
    third = remote.clone(tmp_path / "third")
    laptop.write("new.py", "x = 1\n")
    laptop.ok("checkpoint", "--send")
    [first] = list_sent(remote)
    desktop.ok("take")
    desktop.write("new.py", "x = 2\n")
    desktop.ok("checkpoint", "--send")
    third.ok("take", "feature")
    [later] = set(list_sent(remote)) - {first}
    remote.git("update-ref", "-d", later)
    assert not third.json("take", "feature")["taken"]["new"]
    assert third.read("new.py") == "x = 2\n"


@pytest.mark.parametrize("options", [["--depth=1"], ["--filter=blob:none"]])
def test_a_throw_away_clone_takes_a_branch_by_name(pair, remote, tmp_path, options):
    laptop, desktop = pair
    remote.git("config", "uploadpack.allowFilter", "true")
    laptop.commit("Unpushed", {"parser.py": "p = 1\n"})
    laptop.write("new.py", "x = 1\n")
    laptop.ok("wrap", "--next", "Go on", "--send")
    desktop.commit("The trunk moves", {"other.py": "y = 1\n"})
    desktop.git("push", "-q")
    agent = remote.clone(tmp_path / "agent", *options)
    agent.git("config", "user.name", "Second Writer")
    agent.git("config", "user.email", "second@example.invalid")

    result = agent.sessionloop("take")
    assert result.exit_code == 3 and "`sessionloop take feature`" in result.stderr
    agent.ok("take", "feature")
    assert (agent.read("parser.py"), agent.read("new.py")) == ("p = 1\n", "x = 1\n")


def test_a_shallow_clone_sends_and_takes_on_a_trunk_that_has_moved(repo, remote, teammate, tmp_path):
    repo.write("new.py", "x = 1\n")
    repo.ok("wrap", "--next", "Go on", "--send")
    teammate.commit("The trunk moves", {"other.py": "y = 1\n"})
    teammate.git("push", "-q")
    agent = remote.clone(tmp_path / "agent", "--depth=1")
    agent.ok("take")
    agent.write("new.py", "x = 2\n")
    agent.ok("checkpoint", "--send")
    repo.ok("take")
    assert (repo.read("new.py"), repo.read("other.py")) == ("x = 2\n", "y = 1\n")


@pytest.mark.parametrize("move", ["same file", "other file", "commit", "notes"])
def test_if_both_sides_have_moved_nothing_changes_until_they_are_merged(machines, move):
    laptop, desktop = machines
    laptop.write("lib.py", LINES + "shared = 1\n")
    laptop.ok("wrap", "--next", "First", "--send")
    desktop.ok("take")
    desktop.edit("lib.py", "line_0 = 0", "line_0 = 'desktop'")
    desktop.git("commit", "-qm", "Empty", "--allow-empty")
    desktop.ok("wrap", "--then", "From the desktop", "--send")
    if move == "same file":
        laptop.edit("lib.py", "line_9 = 9", "line_9 = 'laptop'")
    elif move == "notes":
        laptop.ok("wrap", "--then", "From the laptop")
    else:
        laptop.write("app.py", "laptop\n")
    if move == "commit":
        laptop.git("commit", "-qm", "Mine", "app.py")

    before = read_state(laptop)
    refused = laptop.sessionloop("take")
    assert refused.exit_code == 1 and read_state(laptop) == before
    assert paste(laptop, refused.stderr).exit_code == 0
    steps = laptop.json("catchup")["next"]
    assert "'desktop'" in laptop.read("lib.py") and "From the desktop" in steps
    assert "laptop" in laptop.read("lib.py") + laptop.read("app.py") + " ".join(steps)
    assert not laptop.json("take")["taken"]["new"]


def test_only_a_merge_tries_to_combine_commits_and_its_advice_settles_them(pair):
    laptop, desktop = pair
    desktop.git("switch", "-qc", "feature")
    sent = laptop.commit("Theirs", {"app.py": "laptop\n"})
    desktop.commit("Mine", {"app.py": "desktop\n"})
    laptop.ok("checkpoint", "--send")
    desktop.ok("status", "--fetch")

    objects = desktop.git("count-objects")
    refused = desktop.sessionloop("take")
    assert refused.exit_code == 1 and desktop.git("count-objects") == objects
    refused = paste(desktop, refused.stderr)
    assert refused.exit_code == 1 and f"`git merge {sent[:12]}`" in refused.stderr
    desktop.run("git", "merge", sent)
    desktop.commit("Both", {"app.py": "desktop\nlaptop\n"})
    assert paste(desktop, refused.stderr).exit_code == 0


def test_a_merge_keeps_both_sides_of_a_conflict(pair):
    laptop, desktop = pair
    desktop.git("switch", "-qc", "feature")
    for clone, word in ((desktop, b"desktop"), (laptop, b"laptop")):
        clone.write("app.py", word + b"\n")
        clone.write("logo.png", b"\0" + word)
    laptop.ok("checkpoint", "--send")
    answer = desktop.json("take", "--merge")
    assert (answer["ok"], answer["taken"]["conflicts"]) == (False, ["app.py", "logo.png"])
    assert "desktop\n=======\nlaptop" in desktop.read("app.py")
    assert (desktop.read("logo.png"), desktop.read("logo.png.sent")) == ("\0desktop", "\0laptop")


def test_an_unrelated_new_file_is_no_move_and_an_ignored_one_is_not_overwritten(pair):
    laptop, desktop = pair
    laptop.write("settings.ini", "theirs\n")
    laptop.ok("checkpoint", "--send")
    desktop.write("scratch.txt", "mine\n")
    desktop.write(".git/info/exclude", "settings.ini\n")
    desktop.write("settings.ini", "mine\n")
    assert desktop.sessionloop("take").exit_code == 1
    (desktop.path / "settings.ini").unlink()
    desktop.ok("take")
    assert (desktop.read("scratch.txt"), desktop.read("settings.ini")) == ("mine\n", "theirs\n")


def test_an_amend_on_the_other_side_is_followed(pair):
    laptop, desktop = pair
    laptop.commit("Parser", {"parser.py": "def parse(text):\n    return text.split()\n"})
    laptop.ok("checkpoint", "--send")
    desktop.ok("take")
    desktop.git("commit", "-q", "--amend", "-m", "Add the parser")
    desktop.ok("checkpoint", "--send")
    laptop.ok("take")
    assert laptop.git("rev-parse", "HEAD") == desktop.git("rev-parse", "HEAD")


def test_sent_files_make_way_for_another_branch_and_come_back(machines):
    laptop, desktop = machines
    laptop.write("lib.py", "feature\n")
    laptop.write("new.py", "x = 1\n")
    laptop.ok("wrap", "--next", "Finish the feature", "--send")
    desktop.git("switch", "-qc", "hotfix")
    desktop.write("app.py", "mended\n")
    desktop.ok("wrap", "--next", "Ship the fix", "--send")

    laptop.write("lib.py", "feature, and more\n")
    assert "checkpoint --send" in laptop.sessionloop("take", "hotfix").stderr
    laptop.ok("checkpoint", "--send")
    laptop.ok("take", "hotfix")
    assert laptop.git("status", "--porcelain", "-b") == desktop.git("status", "--porcelain", "-b")
    laptop.ok("take", "feature")
    assert (laptop.read("lib.py"), laptop.read("app.py")) == ("feature, and more\n", "print('hello')\n")
    assert laptop.json("catchup")["next"] == ["Finish the feature"]


def test_a_secret_stays_behind_and_one_in_a_commit_stops_the_send(pair, remote):
    laptop, desktop = pair
    laptop.write("deploy.sh", f"TOKEN={fake_github_token()}\n")
    assert list(laptop.json("checkpoint", "--send")["sent"]["left"]) == ["deploy.sh"]
    assert desktop.json("take")["taken"]["left"] == ["deploy.sh"]

    laptop.commit()
    laptop.git("rm", "-q", "deploy.sh")
    laptop.commit()
    assert laptop.sessionloop("checkpoint", "--send").exit_code == 3
    assert fake_github_token() not in remote.git("cat-file", "--batch-all-objects", "--batch", "--buffer")


@pytest.mark.parametrize("fault", ["gone", "refuses"])
def test_a_failed_send_leaves_the_stop_intact(pair, remote, fault):
    laptop, desktop = pair
    if fault == "gone":
        laptop.git("remote", "set-url", "origin", "/nowhere")
    else:
        remote.write("hooks/update", "#!/bin/sh\nexit 1\n", 0o755)
    laptop.write("new.py", "x = 1\n")
    result = laptop.sessionloop("wrap", "--next", "Go on", "--send")
    assert result.exit_code == 3 and "the stop is saved" in result.stderr
    assert laptop.json("catchup")["next"] == ["Go on"]

    laptop.git("remote", "set-url", "origin", str(remote.path))
    (remote.path / "hooks/update").unlink(missing_ok=True)
    assert paste(laptop, result.stderr).exit_code == 0
    assert desktop.json("take")["taken"]["files"][-1] == "new.py"


def test_only_the_user_chooses_to_send_and_where(repo, remote, home, tmp_path):
    repo.git("init", "-q", "--bare", str(tmp_path / "mine.git"))
    repo.config("send: true\nsend_to: elsewhere\n")
    assert "ignored" in repo.ok("wrap").stderr and not list_sent(remote)
    repo.config("")

    (home / ".config/sessionloop").mkdir(parents=True)
    (home / ".config/sessionloop/config.yaml").write_text("send: true\n")
    assert "sent" not in repo.json("wrap", "--no-send")
    assert repo.json("wrap", "--dry-run")["sent"] and not list_sent(remote)
    repo.git("remote", "add", "mine", str(tmp_path / "mine.git"))
    repo.git("config", "remote.pushDefault", "mine")
    assert repo.json("wrap")["sent"]["remote"] == "mine"


def test_private_notes_go_only_to_a_named_remote(repo, remote):
    repo.write(".gitignore", "NEXT_SESSION.md\n")
    assert "NEXT_SESSION.md" in repo.json("checkpoint", "--next", "Ask for a raise", "--send")["sent"]["left"]
    repo.ok("init", "--private", "--no-hooks")
    assert "send_to" in repo.sessionloop("checkpoint", "--send").stderr
    assert "raise" not in remote.git("cat-file", "--batch-all-objects", "--batch")


def test_no_hook_runs_and_approval_covers_what_origin_has(pair):
    laptop, desktop = pair
    desktop.ok("checkpoint", "--passes", "true")
    desktop.git("clean", "-fdq")
    for name in ("post-checkout", "post-merge", "reference-transaction", "post-index-change"):
        desktop.write(f".git/hooks/{name}", "#!/bin/sh\ntouch ../ran\n", 0o755)
    laptop.commit("Unpushed", {"parser.py": "p = 1\n"})
    laptop.ok("wrap", "--passes", "true", "--passes", "touch ../ran", "--send")
    (desktop.path.parent / "ran").unlink()
    desktop.ok("take")
    assert not desktop.exists("../ran")
    verdicts = desktop.verdicts()
    assert (verdicts["true"], verdicts["touch ../ran"]) == ("matched", "skipped")


def test_a_ref_goes_once_its_work_has_landed_or_is_old(pair, remote, at):
    laptop, desktop = pair
    laptop.write("new.py", "x = 1\n")
    laptop.ok("wrap", "--send")
    desktop.ok("wrap", "--next", "Only notes", "--send")
    laptop.ok("status", "--fetch")
    assert len(list_sent(remote)) == 2

    laptop.commit()
    laptop.git("push", "-q", "origin", "feature:main")
    assert desktop.json("status", "--fetch")["waiting"] == []
    assert len(list_sent(remote)) == 2
    laptop.ok("status", "--fetch")
    assert len(list_sent(remote)) == 1
    at("2099-01-01T00:00:00Z")
    desktop.ok("catchup", "--fetch")
    assert list_sent(remote) == []


def test_a_newer_handoff_in_sent_work_leads_the_catch_up(machines, teammate):
    laptop, desktop = machines
    laptop.ok("wrap", "--next", "Write the docs", "--send")
    desktop.ok("take")
    desktop.ok("wrap", "--next", "Tag the release", "--send")
    screen = laptop.ok("catchup", "--fetch").stdout
    assert screen.startswith("A newer handoff: Test Writer") and "Write the docs" not in screen
    assert "Drift: none that stops a deploy" in screen
    assert paste(laptop, screen.partition("\n")[0]).exit_code == 0
    assert laptop.ok("catchup", "--fetch").stdout.startswith("Next: Tag the release")

    [waiting] = teammate.json("status", "--fetch")["waiting"]
    assert (waiting["branch"], waiting["author"], waiting["next"]) == (
        "feature",
        "Test Writer",
        ["Tag the release"],
    )
    assert teammate.json("catchup")["newer"] is None


def test_a_newer_handoff_on_the_upstream_leads_the_catch_up(repo, remote, teammate):
    repo.ok("wrap", "--next", "Write the docs", "--commit")
    repo.git("push", "-q")
    teammate.git("pull", "-q")
    teammate.commit("No notes")
    teammate.git("push", "-q")
    assert repo.json("catchup", "--fetch")["newer"] is None

    teammate.ok("wrap", "--next", "Tag the release", "--commit")
    teammate.git("push", "-q")
    screen = repo.ok("catchup", "--fetch").stdout
    assert screen.startswith("A newer handoff: Second Writer") and "`git pull`" in screen
    assert "Tag the release" in screen and "Write the docs" not in screen


def test_git_may_ask_for_a_password_only_on_a_terminal(pair, remote, tmp_path):
    laptop, _ = pair
    ssh = tmp_path / "ssh"
    ssh.write_text('#!/bin/sh\nread -r typed < /dev/tty && [ "$typed" = open ] && exec sh -c "$2"\n')
    ssh.chmod(0o755)
    laptop.git("config", "core.sshCommand", str(ssh))
    laptop.git("config", "ssh.variant", "simple")
    laptop.git("remote", "set-url", "origin", f"host:{remote.path}")
    assert laptop.spawn("checkpoint", "--send", timeout=20).exit_code == 3

    laptop.git("remote", "set-url", "origin", str(remote.path))
    assert "Writing objects" in on_a_terminal(laptop, ["checkpoint", "--send"])


def test_sent_work_of_format_1_opens_whole(repo, remote, at):
    at("2026-03-04T09:00:00Z")
    sample = ROOT / "tests/formats/sent-1"
    blobs = [repo.git("hash-object", "-w", str(path)) for path in (sample / "contents").iterdir()]
    tree = repo.run("git", "mktree", stdin="".join(f"100644 blob {id}\t{id}\n" for id in blobs)).stdout.strip()
    commit = repo.git("commit-tree", "-p", "HEAD", "-F", str(sample / "message"), tree)
    repo.git("push", "-q", "origin", f"{commit}:refs/sessionloop/work/sender/branch")
    repo.write(".git/sessionloop/sent/exchanges.json", (sample / "exchanges.json").read_bytes())
    [earlier] = register.read_exchanges(Project(discover.find(repo.path)))
    assert earlier.parcel.headline.next == ("Round the tax",) and len(earlier.parcel.files) == 4

    repo.ok("take")
    assert (repo.read("app.py"), repo.git("show", ":app.py")) == ("unstaged = 2\n", "staged = 1")
    assert repo.git("ls-files", "--stage", "bin").startswith("100755")
    answer = repo.json("catchup")
    assert (repo.git("branch", "--show-current"), answer["next"], answer["blockers"]) == (
        "feature",
        ["Round the tax"],
        ["No rates"],
    )


def test_a_commit_is_not_dropped_for_one_with_the_same_message(repo, remote, tmp_path):
    laptop, desktop = set_up(repo, remote, tmp_path, "team")
    desktop.git("switch", "-qc", "feature")
    laptop.commit("wip", {"lib.py": "first = 1\n" + LINES})
    own = desktop.commit("wip", {"lib.py": LINES + "last = 1\n"})
    laptop.ok("checkpoint", "--send")
    assert desktop.sessionloop("take").exit_code == 1 and desktop.git("rev-parse", "HEAD") == own
    desktop.ok("take", "--merge")
    assert desktop.read("lib.py") == f"first = 1\n{LINES}last = 1\n"


@pytest.mark.parametrize("steps", [["add -A"], ["add -A", "commit -qm Notes", "push -q origin feature"]])
def test_a_stop_of_ones_own_is_a_move_wherever_git_has_it(repo, remote, tmp_path, steps):
    laptop, desktop = set_up(repo, remote, tmp_path, "team")
    laptop.ok("wrap", "--next", "Begin", "--send")
    desktop.ok("take")
    laptop.ok("checkpoint", "--then", "Mine")
    for step in steps:
        laptop.git(*step.split())
    desktop.ok("checkpoint", "--then", "Theirs", "--send")
    assert laptop.sessionloop("take").exit_code == 1
    laptop.ok("take", "--merge")
    assert sorted(laptop.json("catchup")["next"]) == ["Begin", "Mine", "Theirs"]


def test_a_handoff_that_was_finished_and_merged_elsewhere_gives_no_next_step(repo, remote, tmp_path):
    laptop, desktop = set_up(repo, remote, tmp_path, "team")
    laptop.write("tax.py", "RATE = 1\n")
    laptop.ok("wrap", "--next", "Round the tax", "--send")
    desktop.ok("take")
    desktop.commit("Tax")
    desktop.git("push", "-q", "origin", "feature:main")
    screen = laptop.ok("catchup", "--fetch").stdout
    assert "Landed:" in screen and "Next:" not in screen


@pytest.mark.parametrize("layout", ["root", "team"])
@pytest.mark.parametrize("stop", ["wrap", "checkpoint"])
def test_stashed_work_waits_until_it_is_merged_elsewhere(repo, remote, tmp_path, layout, stop):
    laptop, desktop = set_up(repo, remote, tmp_path, layout)
    laptop.write("parser.py", "parsed = 1\n")
    laptop.ok(stop, "--next", "Finish it", "--send")
    laptop.git("stash", "-qu")
    laptop.git("switch", "-q", "main")
    assert "the work waits on feature" in laptop.ok("catchup").stdout
    desktop.ok("take")
    desktop.commit("Finish")
    desktop.ok("wrap", "--complete", "--commit")
    desktop.git("push", "-q", "origin", "feature:main")
    laptop.git("pull", "-q", "--ff-only")
    assert "stash" not in laptop.ok("catchup").stdout


def test_older_sent_work_does_not_come_back_once_the_newer_has_landed(pair):
    laptop, desktop = pair
    laptop.write("lib.py", LINES + "first = 1\n")
    laptop.ok("wrap", "--next", "Old step", "--send")
    desktop.ok("take")
    desktop.write("lib.py", LINES + "first = 1\nsecond = 2\n")
    desktop.ok("wrap", "--next", "Newer step", "--send")
    laptop.ok("take")
    laptop.commit("Finish")
    laptop.git("push", "-q", "origin", "feature:main")
    for command in ("stash -qu", "switch -q main", "pull -q --ff-only"):
        desktop.git(*command.split())
    desktop.ok("status", "--fetch")
    before = read_state(desktop)
    assert not desktop.json("take")["taken"]["new"]
    assert read_state(desktop) == before
