import pytest

from tests.end_to_end.layouts.helpers import WAYS_TO_MERGE, merge, start
from tests.support import LEDGER

CODE = "".join(f"line {number}\n" for number in range(20))


def work(repo, summary, files, *words):
    repo.commit(f"Commit of {summary}", files)
    repo.ok("wrap", "-m", summary, "--commit", *words)


def list_wraps(repo, path, **options):
    return [entry["title"] for entry in repo.json("why", path, **options)["entries"]]


def list_decisions(repo, path, key="decisions"):
    return [decision["title"] for decision in repo.json("why", path)[key]]


def test_decisions_come_first_and_then_the_wraps_with_their_reasons(laid_out):
    laid_out.ok(
        "decide",
        "Use Postgres",
        "--context",
        "Reports need joins",
        "--rejected",
        "Mongo",
        "--affects",
        "billing/**",
    )
    work(laid_out, "First", {"billing/invoice.py": CODE}, "--why", "Cents avoid rounding")
    work(laid_out, "Unrelated", {"app.py": "x\n"})
    work(laid_out, "Second", {"billing/invoice.py": CODE + "more\n"})
    laid_out.commit("Later", {"billing/invoice.py": CODE})
    screen = laid_out.ok("why", "billing/invoice.py").stdout
    places = [screen.index(part) for part in ("need joins", "rejected: Mongo", "Second", "why: Cents", " Later")]
    assert places == sorted(places) and "Unrelated" not in screen
    for path, folder in (("billing", "."), ("billing/", "."), ("invoice.py", "billing"), (".", "billing")):
        assert list_wraps(laid_out, path, cwd=folder) == ["Second", "First"]
    assert list_wraps(laid_out, ".") == ["Second", "Unrelated", "First"]
    assert list_decisions(laid_out, "app.py") == []


@pytest.mark.parametrize("old, new", [("billing/a.py", "pay/b *ü.py"), ("billing", "pay")])
def test_renames_are_followed(repo, old, new):
    repo.ok("decide", "Use Postgres", "--affects", "billing/**")
    work(repo, "Wrote it", {"billing/a.py": CODE})
    if old != "billing":
        (repo.path / "pay").mkdir()
    repo.git("mv", old, new)
    assert list_wraps(repo, new) == ["Wrote it"]
    work(repo, "Moved it", {})
    work(repo, "A namesake", {"billing/a.py": "other\n"})
    repo.git("mv", new, "last")
    work(repo, "Moved again", {})
    assert list_wraps(repo, "last") == ["Moved again", "Moved it", "Wrote it"]
    assert list_decisions(repo, "last") == ["Use Postgres"]


@pytest.mark.parametrize("way", WAYS_TO_MERGE)
def test_a_merged_branchs_wraps_tell_of_its_work_in_any_clone(repo, tmp_path, way):
    repo.ok("init", "--team", "--no-hooks")
    work(repo, "Set up", {})
    start(repo, "feat")
    work(repo, "Began", {"rates.py": CODE})
    work(repo, "Docs", {"notes.txt": "x\n"})
    work(repo, "Finished", {"rates.py": CODE + "more\n"})
    repo.git("switch", "-q", "main")
    repo.commit("Other", {"app.py": "x\n"})
    merge(repo, "feat", way)
    repo.git("branch", "-qD", "feat")
    assert list_wraps(repo, "rates.py") == ["Finished", "Began"]
    work(repo, "Released", {"app.py": "y\n"})
    answer = repo.clone(tmp_path / "fresh").json("why", "rates.py")
    assert [entry["title"] for entry in answer["entries"]] == ["Finished", "Began"]
    assert answer["other_commits"] == []


def test_a_commit_that_was_only_pulled_is_not_put_down_to_my_wrap(repo, teammate):
    work(repo, "Start", {})
    repo.git("push", "-q")
    teammate.git("pull", "-q")
    teammate.commit("Theirs", {"rates.py": CODE})
    teammate.git("push", "-q")
    repo.git("pull", "-q")
    work(repo, "Mine", {"app.py": "x\n"})
    answer = repo.json("why", "rates.py")
    assert (answer["entries"], answer["other_commits"][0]["subject"]) == ([], "Theirs")


def test_a_wrap_with_more_commits_and_files_than_it_lists(repo):
    work(repo, "Start", {})
    repo.commit("First", {"z.py": CODE})
    for number in range(21):
        repo.commit("More", {f"a{number}.py": "x\n", f"b{number}.py": "x\n"})
    repo.ok("wrap", "-m", "A long day")
    assert list_wraps(repo, "z.py") == ["A long day"]
    assert "A long day" not in list_wraps(repo, "app.py")


def test_the_first_wrap_does_not_tell_of_old_history(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.commit("Ancient", {"old.py": CODE})
    monkeypatch.delenv("GIT_COMMITTER_DATE")
    work(repo, "Today", {"new.py": "x\n"})
    assert (list_wraps(repo, "old.py"), list_wraps(repo, "new.py")) == ([], ["Today"])


def test_uncommitted_work_counts_even_before_the_first_commit(unborn):
    unborn.write("draft.py", CODE)
    unborn.ok("wrap", "-m", "Sketched it")
    assert list_wraps(unborn, "draft.py") == ["Sketched it"]


def test_a_folder_is_governed_through_its_files_and_a_successor_inherits(repo):
    repo.commit(files={"src/billing/a.py": CODE})
    repo.ok("decide", "Use floats", "--affects", "src/billing/*.py")
    repo.ok("decide", "Use cents", "--supersedes", "AD-001")
    assert list_decisions(repo, "src") == ["Use cents"]
    assert "supersedes: AD-001 Use floats" in repo.ok("why", "src/billing/a.py").stdout


def test_a_ledger_without_blast_radii_is_searched_for_the_path(repo):
    repo.commit(files={"src/db.py": CODE})
    repo.write(LEDGER, "## D1 Pool\n\nSee `src/db.py`.\n\n## D2 Other\n\nSee old/db.py and mydb.py, or db.pyc\n")
    assert list_decisions(repo, "src/db.py", "mentions") == list_decisions(repo, "src", "mentions") == ["Pool"]


def test_a_deleted_file_has_a_past_and_a_mistyped_one_has_none(repo):
    work(repo, "Wrote it", {"gone.py": CODE})
    repo.git("rm", "-q", "gone.py")
    work(repo, "Dropped it", {})
    assert list_wraps(repo, "gone.py") == ["Dropped it", "Wrote it"]
    assert [repo.sessionloop("why", path).exit_code for path in ("gnoe.py", "../outside")] == [2, 2]


def test_a_shallow_clone_says_what_it_lacks(repo, tmp_path):
    work(repo, "Wrote it", {"a.py": CODE})
    answer = repo.clone(tmp_path / "thin", "--depth=1").json("why", "a.py")
    assert "--unshallow" in answer["warnings"][0]


def test_a_later_commit_with_the_same_subject_is_not_the_squashed_one(repo, monkeypatch):
    def work_on_day(day, summary, files):
        for name in ("SESSIONLOOP_NOW", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, f"2031-01-0{day}T12:00:00Z")
        repo.commit("Fix typo", files)
        repo.ok("wrap", "-m", summary, "--commit")

    start(repo, "feat")
    work_on_day(1, "Old", {"a.py": "1\n"})
    merge(repo, "feat", "squash")
    work_on_day(6, "New", {"a.py": "2\n"})
    entries = repo.json("why", "a.py")["entries"]
    assert [(entry["title"], entry["commits"][0]["subject"]) for entry in entries] == [
        ("New", "Fix typo"),
        ("Old", "Squash feat"),
    ]


@pytest.mark.parametrize("way", ["rebase", "merge"])
def test_a_wrap_after_taking_in_the_trunk_lists_only_its_own_new_work(repo, way):
    start(repo, "feat")
    work(repo, "One", {"a.py": "1\n"})
    repo.git("switch", "-q", "main")
    repo.commit("Theirs", {"b.py": "1\n"})
    repo.git("switch", "-q", "feat")
    repo.git(way, "-q", "main")
    work(repo, "Two", {"c.py": "1\n"})
    story = repo.json("log")["entries"][0]["text"]
    assert "Commit of Two\n\nChanged: `c.py`\n" in story and "Theirs" not in story and "of One" not in story


def test_work_that_is_committed_after_its_wrap_is_told_once(repo):
    repo.write("a.py", CODE)
    repo.ok("wrap", "-m", "Sketched it")
    repo.commit("Add it")
    answer = repo.json("why", "a.py:12")
    assert (answer["entries"][0]["commits"][0]["subject"], answer["other_commits"]) == ("Add it", [])


def test_an_old_or_partial_name_leads_to_the_file(repo):
    repo.commit(files={"src/a.py": CODE})
    repo.git("mv", "src/a.py", "src/b.py")
    repo.commit()
    assert "since renamed to src/b.py" in repo.ok("why", "src/a.py").stdout
    assert "did you mean src/b.py" in repo.sessionloop("why", "b.py").stderr


def test_a_long_summary_is_shown_once_and_whole(repo):
    summary = "Rework the greeting " + "and then some more " * 8 + "to its end"
    repo.write("app.py", "print('hi')\n")
    repo.ok("wrap", "-m", summary)
    shown = repo.ok("why", "app.py").stdout
    assert summary in shown and shown.count("Rework the greeting") == 1


def test_dead_ends_are_shown_for_their_file_its_folder_and_its_new_name(laid_out):
    repo = laid_out
    repo.git("switch", "-qc", "work")
    repo.commit("Add tax", {"billing/tax.py": "rate = 1\n"})
    repo.ok("checkpoint", "--tried", "Fraction in tax.py breaks the export")
    repo.ok("wrap", "-m", "Later", "--tried", "Decimal in tax.py is slow")
    repo.git("mv", "billing/tax.py", "billing/vat.py")
    repo.commit("Rename")
    for path in ("billing/vat.py", "billing", "."):
        newer, older = repo.json("why", path)["dead_ends"]
        assert (newer["text"], newer["paths"]) == ("Decimal in tax.py is slow", ["billing/tax.py"])
        section = repo.ok("why", path).stdout.partition("Dead ends:\n")[2].partition("\n\n")[0]
        assert section.split("\n") == [
            f"  {each['time'][:10]}  Test Writer  {each['text']}" for each in (newer, older)
        ]
    assert repo.json("why", "app.py")["dead_ends"] == []
    assert "Dead ends" not in repo.ok("why", "app.py").stdout


def list_subjects(repo, path):
    entries = repo.json("why", path)["entries"]
    return {entry["title"]: [commit["subject"] for commit in entry["commits"]] for entry in entries}


@pytest.mark.parametrize("is_collected", [False, True])
@pytest.mark.parametrize("order", [("top", "end"), ("end", "top")])
def test_each_squashed_wrap_has_the_commit_that_brought_it(repo, order, is_collected):
    repo.ok("init", "--team", "--no-hooks")
    work(repo, "Set up", {})
    repo.commit("Add", {"a.py": CODE})
    for branch, content in (("top", "top\n" + CODE), ("end", CODE + "end\n")):
        start(repo, branch)
        work(repo, branch, {"a.py": content})
    for branch in order:
        merge(repo, branch, "squash")
    if is_collected:
        repo.ok("collect")
        repo.commit("Collect", {"a.py": "new\n"})
    subjects = list_subjects(repo, "a.py")
    assert (subjects["top"], subjects["end"]) == (["Squash top"], ["Squash end"])


def test_a_change_that_lands_before_my_squash_is_not_my_wraps(repo):
    repo.commit("Add", {"a.py": CODE})
    start(repo, "feat")
    work(repo, "Mine", {"a.py": "top\n" + CODE})
    repo.git("switch", "-q", "main")
    repo.commit("Hotfix", {"a.py": CODE + "end\n"})
    merge(repo, "feat", "squash")
    assert list_subjects(repo, "a.py") == {"Mine": ["Squash feat"]}


def test_a_teammates_next_commit_is_not_my_uncommitted_work(repo):
    repo.write("a.py", CODE)
    repo.ok("wrap", "-m", "Sketched it")
    repo.write("a.py", "theirs\n")
    repo.git("add", "a.py")
    repo.git("commit", "-qm", "Theirs", "--author", "Other <other@example.invalid>")
    assert list_subjects(repo, "a.py") == {"Sketched it": []}
