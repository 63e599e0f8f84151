"""Restoring our own files."""

import pytest

from tests.records.backups.helpers import follow, sh
from tests.support import HANDOFF, JOURNAL, LEDGER, ROOT

SAMPLES = sorted(path.name for path in (ROOT / "tests/samples").iterdir() if not path.name.startswith("handoff"))
WIPE = "git checkout -q .; git clean -fdq"


def list_titles(repo):
    return [decision["title"] for decision in repo.json("decisions")["decisions"]]


def list_summaries(repo):
    return [line.partition(" — ")[2] for line in repo.read(JOURNAL).split("\n") if line.startswith("## ")]


@pytest.mark.parametrize("sample", [None, *SAMPLES])
def test_a_ledger_of_any_style_comes_out_as_if_nothing_had_happened(repo, at, sample):
    if sample:
        repo.copy_sample(sample)
        repo.commit()
    at("2026-09-01T09:00:00Z")
    repo.ok("decide", "Lost choice")
    at("2026-09-02T09:00:00Z")
    repo.ok("decide", "Later choice")
    undisturbed = repo.files()
    sh(repo, f"{WIPE}; rm -r .git/sessionloop")
    at("2026-09-01T09:00:00Z")
    repo.ok("decide", "Lost choice")
    sh(repo, WIPE)
    at("2026-09-02T09:00:00Z")
    repo.ok("decide", "Later choice")
    repo.ok("restore")
    assert repo.files() == undisturbed


def test_entries_come_back_from_any_of_the_branchs_backups_in_order(repo):
    for name in "ABC":
        sh(repo, WIPE)
        repo.ok("decide", name)
        repo.ok("wrap", "-m", name)
    repo.ok("restore")
    assert (list_titles(repo), list_summaries(repo)) == (["A", "B", "C"], ["C", "B", "A"])
    assert repo.json("restore")["written"] == []


def test_a_decision_that_is_made_again_gets_its_id_again_and_is_not_doubled(repo):
    repo.ok("decide", "Same")
    sh(repo, WIPE)
    assert repo.json("decide", "Same")["id"] == "AD-001"
    assert repo.json("restore")["restored"] == []


@pytest.mark.parametrize("old, new", [("Old reason", "New reason"), ("Use tabs", "Indent by tab"), ("001", "007")])
def test_an_edited_entry_stays_as_it_is(repo, old, new):
    repo.ok("decide", "Use tabs", "--context", "Old reason")
    repo.edit(LEDGER, old, new)
    assert repo.json("restore")["restored"] == []


def test_a_teammates_decision_with_the_same_id_does_not_stand_in_for_ours(repo, teammate):
    repo.ok("decide", "Mine")
    sh(teammate, "sessionloop decide Theirs; git add -A; git commit -qm D; git push -q")
    sh(repo, f"{WIPE}; git pull -q")
    repo.ok("restore")
    assert list_titles(repo) == ["Mine", "Theirs"]


@pytest.mark.parametrize("ledger", [LEDGER, "docs/adr"])
def test_an_entry_that_a_commit_removed_stays_removed(repo, ledger):
    repo.config(f"ledger: {ledger}")
    repo.ok("decide", "Kept")
    repo.ok("wrap", "-m", "Kept", "--commit")
    repo.ok("decide", "Removed")
    repo.ok("wrap", "-m", "Removed", "--commit")
    repo.git("revert", "--no-edit", "HEAD")
    assert repo.json("restore")["restored"] == []


def test_an_entry_whose_commit_was_reset_away_comes_back(repo):
    repo.ok("decide", "Committed once")
    repo.commit()
    repo.ok("checkpoint")
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.ok("restore")
    assert list_titles(repo) == ["Committed once"]


def test_a_renamed_record_of_a_ledger_folder_is_not_doubled(repo):
    repo.config("ledger: docs/adr")
    repo.ok("decide", "Use tabs")
    sh(repo, "mv docs/adr/0001-use-tabs.md docs/adr/0001-tabs.md")
    assert repo.json("restore")["restored"] == []


def test_the_files_own_encoding_and_line_ends_are_kept(repo):
    repo.ok("decide", "Lost café")
    repo.write(LEDGER, "# Décisions\r\n".encode("utf-16"))
    repo.ok("restore")
    content = (repo.path / LEDGER).read_bytes().decode("utf-16")
    assert content.startswith("# Décisions\r\n") and "Lost café\r\n" in content


def test_a_decision_after_the_loss_does_not_hide_the_newer_handoff(repo):
    repo.ok("wrap", "--next", "Old", "--commit")
    repo.ok("checkpoint", "--next", "New")
    sh(repo, "git checkout .; sessionloop decide X")
    assert repo.json("restore")["restored"] == [HANDOFF]
    assert "1. New" in repo.read(HANDOFF)


def test_a_handoff_that_was_edited_after_the_loss_is_left_until_forced(repo):
    repo.ok("wrap", "--next", "Old", "--commit")
    repo.ok("checkpoint", "--next", "New")
    repo.git("checkout", ".")
    repo.edit(HANDOFF, "1. Old", "1. Typed by hand")
    follow(repo, repo.sessionloop("restore").stdout)
    assert "1. New" in repo.read(HANDOFF)
    repo.ok("restore", "--backup", "3", "--force", HANDOFF)
    assert "Typed by hand" in repo.read(HANDOFF) and "notes" not in repo.verdicts()


def test_a_handoff_that_was_edited_after_its_stop_is_no_concern(repo):
    repo.ok("checkpoint", "--next", "Step")
    repo.edit(HANDOFF, "1. Step", "1. Better step")
    assert repo.json("restore", "--force")["restored"] == []


def test_a_teammates_later_handoff_is_not_replaced(repo, teammate):
    repo.ok("checkpoint", "--next", "Mine")
    sh(teammate, "sessionloop wrap --next Theirs --commit; git push -q")
    sh(repo, f"{WIPE}; git pull -q")
    assert repo.json("restore")["restored"] == [HANDOFF]
    assert sorted(repo.json("catchup")["next"]) == ["Mine", "Theirs"]


def test_records_that_a_sparse_checkout_hides_have_not_vanished(repo):
    repo.commit("Folder", {"src/a.py": "a\n"})
    repo.ok("decide", "Choice")
    repo.ok("wrap", "--commit")
    repo.git("sparse-checkout", "set", "--no-cone", "/src/")
    assert repo.json("restore")["restored"] == [] and "notes" not in repo.verdicts()


def test_a_typo_in_the_config_does_not_stop_a_restore(repo):
    repo.ok("checkpoint")
    sh(repo, WIPE)
    repo.config("no_such_key: 1")
    assert repo.json("restore")["restored"] == [HANDOFF]


def test_parked_plans_and_resources_come_back(repo):
    repo.ok("resource", "add", "gpu", "--until", "8h")
    repo.ok("wrap", "--task", "First", "--next", "Step")
    repo.ok("wrap", "--task", "Second")
    repo.git("clean", "-fdxq")
    repo.ok("restore")
    assert [plan["task"] for plan in repo.json("resume")["plans"]] == ["First"]
    assert repo.exists(".sessionloop/resources/gpu.yaml")


@pytest.mark.parametrize("between", ["true", "git clean -fdxq; sessionloop restore"])
def test_a_released_resource_stays_released(repo, between):
    repo.ok("resource", "add", "gpu")
    repo.ok("checkpoint")
    sh(repo, between)
    repo.ok("resource", "release", "gpu")
    assert repo.json("restore")["restored"] == []


@pytest.mark.parametrize("left", [b"", b"\r\n", b"\xef\xbb\xbf"])
def test_a_handoff_that_was_saved_blank_comes_back_without_force(repo, left):
    repo.ok("wrap", "-m", "First", "--commit")
    repo.ok("wrap", "-m", "Second", "--next", "Precious step")
    written = repo.read(HANDOFF)
    (repo.path / HANDOFF).write_bytes(left)
    repo.ok("restore")
    assert repo.read(HANDOFF) == written
