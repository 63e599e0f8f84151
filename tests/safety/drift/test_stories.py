"""Each story gets its verdict. Each fix is then run: it must clear the finding and lose nothing."""

import os
import re

import pytest

from tests.safety.drift.stories import NOTICES, ORDINARY, PRELUDE, TROUBLE, TROUBLE_IN_ROOT

LAYOUTS = ["root", "team", "private"]


def pair_with_layouts(names):
    """The team and private layouts share their code, so they take turns."""
    return [(name, layout) for number, name in enumerate(names) for layout in ("root", LAYOUTS[1 + number % 2])]


@pytest.fixture
def tell(repo, teammate):
    def run_story(script, layout="root"):
        repo.ok("init", f"--{layout}", "--no-hooks")
        repo.commit("Begin", {"load.py": "def load(): pass\n", "uv.lock": "1\n"})
        repo.git("push", "-q")
        result = repo.run("bash", "-c", PRELUDE + script, env={**os.environ, "MATE": str(teammate.path)})
        assert result.exit_code == 0, result.output

    return run_story


def list_findings(repo):
    return [row for row in repo.json("drift")["drift"] if row["verdict"] not in ("matched", "expected")]


def follow(repo, fix):
    """Run the first command of a fix, after doing by hand what it says in words."""
    if fix.startswith("settle"):
        repo.write("load.py", "mine\ntheirs\n")
        repo.git("add", "load.py")
    return repo.run("sh", "-c", re.search("`(.+?)`", fix)[1])


@pytest.mark.parametrize("name, layout", pair_with_layouts([*ORDINARY, *NOTICES]))
def test_ordinary_life_stops_no_deploy(repo, tell, name, layout):
    story = (ORDINARY | NOTICES)[name]
    tell(story.script, layout)
    result = repo.sessionloop("drift")
    assert result.exit_code == 0 and story.says in result.stdout, result.output
    assert "the world matches" not in result.stdout
    is_news = name in (*NOTICES, "still on the merged branch", "rebase with a resolved conflict")
    notices = [
        notice
        for notice in repo.json("drift")["notices"]
        if not notice["message"].startswith(("feat was merged into main", "the merge of feat ended"))
    ]
    assert bool(notices) == is_news


@pytest.mark.parametrize("name", [name for name in ORDINARY if name.startswith(("merged", "review"))])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_merged_branch_reads_so(repo, tell, name, layout):
    tell(ORDINARY[name].script + "; git branch -qD feat || :", layout)
    assert "feat was merged into main" in repo.ok("drift").stdout


def test_a_review_fix_and_a_squash_pass_in_a_clone_that_never_had_the_branch(repo, tell, remote, tmp_path):
    tell("feat; w --commit; echo rewritten > fill.py; save Review; git push -q; squash")
    assert "merged into main" in remote.clone(tmp_path / "fresh").ok("drift").stdout


@pytest.mark.parametrize(
    "name, layout",
    [*pair_with_layouts(TROUBLE), *((name, "root") for name in TROUBLE_IN_ROOT)],
)
def test_trouble_is_named_and_its_fix_is_safe(repo, tell, name, layout):
    story = (TROUBLE | TROUBLE_IN_ROOT)[name]
    tell(story.script, layout)
    result = repo.sessionloop("drift")
    findings = list_findings(repo)
    assert tuple(row["name"] for row in findings) == story.findings, result.output
    assert result.exit_code == 1 and story.says in result.stdout, result.output
    if not story.keeps:
        return
    outcome = follow(repo, findings[0]["fix"])
    assert outcome.exit_code == 0, outcome.output
    assert list_findings(repo) == []
    content = b"".join(data for path, data in repo.files().items() if not path.endswith(".md"))
    assert all(text.encode() in content for text in story.keeps)
    assert repo.json("catchup")["next"][0] == "Finish load() in load.py"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("start", ["", "w --commit; git push -q;"], ids=["first wrap", "later wrap"])
@pytest.mark.parametrize("flag", ["", "-u"])
def test_a_stash_and_a_switch_are_one_finding(repo, tell, flag, start, layout):
    tell(f"{start} feat; echo mine >> fill.py; w --then More; git stash -q {flag}; git switch -q main", layout)
    [row] = [row for row in repo.json("drift")["drift"] if row["verdict"] != "matched"]
    assert (row["name"], row["verdict"]) == ("stash", "expected") and follow(repo, row["fix"]).exit_code == 0
    assert "mine" in repo.read("fill.py") and set(repo.verdicts().values()) == {"matched"}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("way_out", ["fix", "accept"])
@pytest.mark.parametrize("late", ["code late; save; w --commit", "w --commit; code late; save"])
def test_a_last_commit_that_missed_the_squash_is_named(repo, tell, layout, way_out, late):
    tell(f"w --commit; git push -q; feat; {late}; squash; on_main; w --commit", layout)
    [row] = list_findings(repo)
    assert row["message"] == "feat was deleted, and main lacks its work in late.py"
    if way_out == "fix":
        follow(repo, row["fix"])
        assert "def late" in repo.git("show", "feat:late.py")
    else:
        repo.ok("drift", "--accept", "history")
    assert list_findings(repo) == []


def test_a_reset_of_a_teams_pushed_branch_is_seen_and_is_no_landing(repo, tell):
    tell("feat; w --commit; git push -q; git reset -q main", "team")
    assert not repo.json("catchup")["landed"]
    repo.git("clean", "-qfd")
    assert "concerning" in repo.verdicts().values()


def test_no_fix_commits_in_the_middle_of_a_merge(repo, tell):
    tell("echo mine > load.py; save; w --commit; mate 'echo theirs > load.py'; git pull --no-rebase || :")
    assert [row["name"] for row in list_findings(repo)] == ["operation", "upstream"]
    assert "git commit" not in repo.sessionloop("drift").stdout


def test_only_a_fetch_lets_the_world_match(repo, tell):
    tell("w --commit; git push -q")
    assert "last fetch: under a minute ago" in repo.ok("catchup").stdout
    assert "the world matches" in repo.ok("catchup", "--fetch").stdout


def test_a_notice_stands_in_for_its_commit_and_passes_strict(repo, tell):
    tell(NOTICES["named file deleted"].script)
    screen = repo.ok("catchup").stdout
    assert screen.index("Next:") < screen.index("which a next step names") < screen.index("What was going on")
    assert "Commits since" not in screen
    repo.ok("wrap", "--next", "Other")
    repo.git("switch", "-qc", "feat", "HEAD~1")
    repo.commit("Mine", {"load.py": "mine\n"})
    repo.ok("wrap")
    assert repo.json("drift", "--strict")["ok"] and repo.json("drift")["notices"][0]["kind"] == "trunk"


def test_more_dirty_files_than_are_tracked_is_no_match(repo, monkeypatch):
    for module in ("records.handoff.git_state", "safety.drift.uncommitted"):
        monkeypatch.setattr(f"sessionloop.{module}.MOST_DIRTY_FILES", 3)
    for number in range(5):
        repo.write(f"data/{number}", f"{number}\n")
    repo.ok("wrap")
    assert repo.verdicts()["uncommitted"] == "inconclusive"
    (repo.path / "data/4").unlink()
    (repo.path / "data/3").unlink()
    assert repo.verdicts()["uncommitted"] == "concerning"
    repo.ok("restore")
    repo.commit("Data")
    repo.ok("checkpoint")
    assert repo.verdicts()["uncommitted"] == "matched"


@pytest.mark.parametrize(
    "answer, warns",
    [
        ("p95 120ms", True),
        ("Fri Dec 25 08:41:15 UTC 2026", True),
        ("3 passed in 0.02s", False),
        ("eu-west", False),
        ("", False),
    ],
)
def test_a_wrap_warns_of_an_answer_that_is_mostly_masked(repo, answer, warns):
    assert ("`exact: true`" in repo.ok("wrap", "--verify", f"echo {answer}").stderr) == warns


def test_the_screen_shows_uncommitted_files_and_typed_sections_that_match(repo):
    repo.write("draft.py", "x\n")
    repo.ok("wrap", "--next", "Step")
    repo.edit("NEXT_SESSION.md", "## Recorded state", "## Gotchas\n\nNever run it twice\n\n## Recorded state")
    screen = repo.ok("catchup").stdout
    assert "Uncommitted: draft.py" in screen and "Gotchas:\n  Never run it twice" in screen
