"""A handoff of another name, where there is no NEXT_SESSION.md."""

import pytest

from tests.support import HANDOFF, fake_github_token

THEIRS = "# Handoff\n\n## Next tasks\n\n1. Prune the pear\n2. Net the cherries\n\n## Blockers\n\n- No ladder\n"
STEPS = ["Prune the pear", "Net the cherries"]


@pytest.mark.parametrize(
    "path", ["HANDOFF.md", "handover.md", "Docs/Handoff.MD", "docs/NEXT_SESSION.md", "SessionHandoff.md"]
)
def test_it_is_read_under_any_of_its_names(repo, path):
    repo.write(path, THEIRS)
    answer = repo.json("catchup")
    assert (answer["handoff"], answer["next"], answer["text"]) == (path, STEPS, THEIRS)
    screen = repo.ok("catchup").stdout
    assert f'The steps are from "Next tasks", line 3 of {path}.' in screen and "> 1. Prune the pear" in screen
    assert {loop["path"] for loop in repo.json("open-loops")["loops"] if loop["kind"] == "next"} == {path}


def test_ours_comes_first_and_then_the_root(repo):
    repo.commit("Notes", {"docs/HANDOFF.md": THEIRS, "HANDOVER.md": THEIRS, "HANDOFF.md": "\n"})
    assert repo.json("catchup")["handoff"] == "HANDOVER.md"
    repo.commit("Notes", {"HANDOVER.md": "", "AI_HANDOFF.md": THEIRS})
    assert repo.json("catchup")["handoff"] == "docs/HANDOFF.md"
    repo.write(HANDOFF, "## Next\n\n- Rest\n")
    assert repo.json("catchup")["next"] == ["Rest"]


@pytest.mark.parametrize("stop", [["wrap"], ["checkpoint"], ["wrap", "--commit"]])
def test_a_stop_carries_its_steps_over_and_leaves_it_alone(any_layout, stop):
    repo = any_layout
    repo.commit("Notes", {"docs/HANDOFF.md": THEIRS})
    assert repo.json("status")["branches"][0]["next"] == STEPS
    assert repo.json(*stop)["status"] == "INCOMPLETE"
    assert repo.read("docs/HANDOFF.md") == THEIRS
    assert not repo.exists(".sessionloop/archive")
    answer = repo.json("catchup")
    assert (answer["next"], answer["blockers"], answer["reading"]) == (STEPS, ["No ladder"], None)


def test_finished_steps_do_not_come_back(any_layout):
    any_layout.commit("Notes", {"HANDOFF.md": THEIRS})
    any_layout.ok("wrap", "--complete")
    assert any_layout.json("catchup")["next"] == []


def test_closing_one_of_its_loops_leaves_it_alone(any_layout):
    repo = any_layout
    repo.commit("Notes", {"HANDOFF.md": THEIRS})
    [blocker] = [loop for loop in repo.json("open-loops")["loops"] if loop["kind"] == "blocker"]
    repo.ok("open-loops", "--close", blocker["id"])
    assert repo.read("HANDOFF.md") == THEIRS
    assert repo.json("catchup")["blockers"] == []


def test_a_copy_of_our_own_handoff_is_left_alone_too(repo):
    repo.ok("wrap", "--next", "Prune the pear")
    copy = repo.read(HANDOFF)
    (repo.path / HANDOFF).rename(repo.path / "HANDOFF.md")
    repo.ok("wrap", "--then", "Net the cherries")
    assert repo.read("HANDOFF.md") == copy


@pytest.mark.parametrize("layout", ["--team", "--private"])
def test_a_branch_owns_it_only_if_it_changed_there(repo, layout):
    repo.ok("init", layout, "--no-hooks")
    repo.commit("Notes", {"HANDOFF.md": THEIRS})
    repo.git("switch", "-qc", "topic")
    answer = repo.json("catchup")
    assert (answer["next"], answer["context"]["next"]) == ([], STEPS)
    assert [row["name"] for row in repo.json("status")["branches"]] == ["main"]

    repo.commit("More notes", {"HANDOFF.md": THEIRS.replace("pear", "plum")})
    repo.git("switch", "-q", "main")
    assert {row["next"][0] for row in repo.json("status")["branches"]} == {"Prune the pear", "Prune the plum"}
    repo.git("switch", "-q", "topic")
    assert repo.json("wrap")["next"][0] == "Prune the plum"


def test_it_makes_no_difference_to_drift(repo):
    before = repo.sessionloop("drift")
    repo.commit("Notes", {"HANDOFF.md": THEIRS})
    after = repo.sessionloop("drift")
    assert after.exit_code == before.exit_code
    assert "HANDOFF.md records no state, so there is nothing to compare" in after.output


def test_it_does_not_hide_that_our_notes_have_vanished(repo):
    repo.commit("Notes", {"HANDOFF.md": THEIRS})
    repo.ok("wrap", "--next", "Buy a ladder")
    repo.git("clean", "-fdq")
    assert repo.json("catchup")["next"] == ["Buy a ladder"]
    repo.ok("restore")
    assert "Buy a ladder" in repo.read(HANDOFF)
    assert repo.read("HANDOFF.md") == THEIRS


def test_a_secret_in_it_is_not_copied(repo):
    repo.commit("Notes", {"HANDOFF.md": f"## Next steps\n\n- Revoke {fake_github_token()}\n"})
    repo.ok("checkpoint")
    assert "Revoke" in repo.read(HANDOFF)
    assert fake_github_token() not in repo.read(HANDOFF)


def test_a_link_out_of_the_repo_is_not_followed(repo, tmp_path):
    (tmp_path / "outside.md").write_text(THEIRS)
    (repo.path / "HANDOFF.md").symlink_to(tmp_path / "outside.md")
    answer = repo.json("catchup")
    assert answer["next"] == []
    assert "HANDOFF.md leads out" in answer["warnings"][0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_it_is_read_as_people_save_it(repo, encoding, line_end):
    content = "Nächste Schritte\n----------------\n\n1. Bäume gießen\n"
    repo.write("HANDOFF.md", content.replace("\n", line_end).encode(encoding))
    assert repo.json("catchup")["next"] == ["Bäume gießen"]
