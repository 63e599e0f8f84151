"""A page tells nothing that the repo's readers cannot read anyway."""

import html
import re

import pytest

from tests.support import JOURNAL, LEDGER, Repo, fake_github_token


def make_page(repo, *flags):
    result = repo.ok("log", "--html", "-", *flags)
    return html.unescape(re.sub("<[^>]*>", "", result.stdout)), result.stderr


@pytest.mark.parametrize("layout", ["--team", "--root"])
def test_it_has_only_what_the_remote_has(repo, remote, layout):
    repo.ok("init", *{layout} - {"--root"})
    repo.ok("decide", "Keep Postgres")
    repo.ok("wrap", "-m", "Set up", "--commit")
    repo.commit()
    repo.git("push", "-q")
    repo.git("switch", "-qc", "search")
    repo.ok("wrap", "--task", "Add search", "--next", "Index", "--commit")
    repo.git("push", "-qu", "origin", "search")
    repo.ok("wrap", "--task", "Add search", "--next", "Sound out Acme", "--commit")
    repo.ok("decide", "Sell to Acme", "--supersedes", "AD-001")
    repo.git("worktree", "add", "-q", str(repo.path.parent / f"{repo.path.name}-Acme"), "-b", "Acme-offer")
    for flags in ([], ["--branch", "search"]):
        page, said = make_page(repo, *flags)
        assert "Add search" in page and "Acme" not in page and "--local" in said
    assert "Keep Postgres" in make_page(repo)[0]
    assert "Nothing is recorded" in make_page(repo, "--branch", "Acme-offer")[0]
    page, said = make_page(repo, "--local")
    assert "Sound out Acme" in page and "Sell to Acme" in page and "left out" not in said


@pytest.mark.parametrize("way", ["the private layout", "an ignored journal"])
def test_with_no_remote_it_has_all_but_the_private_notes(repo, way):
    repo.ok("decide", "Keep Postgres")
    if way == "the private layout":
        repo.ok("init", "--private")
    else:
        repo.write(".gitignore", f"{JOURNAL}\nNEXT_SESSION.md\n")
    repo.ok("wrap", "-m", "Met Acme", "--next", "Call Acme")
    page, said = make_page(repo)
    assert "Keep Postgres" in page and "Acme" not in page and "left out as private: 1 entry" in said
    repo.ok("log", "--html", "all.html", "--local")
    assert "Met Acme" in repo.read("all.html") and (repo.path / "all.html").stat().st_mode & 0o077 == 0


def test_another_worktrees_private_notes_stay_out(repo):
    repo.ok("init", "--private")
    other = Repo(repo.path.with_name("other"))
    repo.git("worktree", "add", "-q", str(other.path), "-b", "other")
    other.ok("wrap", "-m", "Met Acme", "--next", "Call Acme")
    assert "Acme" not in make_page(repo)[0] and "Met Acme" in make_page(repo, "--local")[0]


def test_a_deploys_command_is_only_on_a_local_page(repo):
    repo.ok("drift", "--override", "A test", "--", "true", "Acme")
    page = make_page(repo)[0]
    assert repo.git("rev-parse", "--short=7", "HEAD") in page and "Acme" not in page
    assert "true Acme" in make_page(repo, "--local")[0]


def test_nothing_is_said_to_be_left_out_when_all_is_pushed(repo, remote):
    repo.ok("decide", "Keep Postgres")
    repo.ok("wrap", "--next", "Index", "--commit")
    repo.git("push", "-q")
    assert make_page(repo)[1] == ""


def test_it_names_no_folder_of_a_machine(repo, home):
    repo.ok("wrap", "-m", f"See {repo.path}/app.py, {home}/my_notes and /Users/second/plan", "--next", str(home))
    page, _ = make_page(repo)
    assert "See ./app.py, ~/my_notes and ~/plan" in page and str(home) not in page


@pytest.mark.parametrize(
    "spelling",
    [
        *(r"ghp\_{}", "ghp&#95;{}", "ghp_**{}**", "`ghp_`{}", "| a |\n|---|\n| ghp\\_{} |", "ghp_<!-- -->{}"),
        *("[a](https://example.invalid/ghp%5F{})", "![ghp&#95;{}](a.png)", "[ghp_](https://example.invalid){}"),
        *("### ghp&#95;{}", "<https://example.invalid/ghp%5F{}>", "[a](ghp&#95;{})"),
    ],
)
def test_a_secret_that_only_rendering_puts_together_is_redacted(repo, spelling):
    body = fake_github_token()[4:]
    repo.write(LEDGER, f"# Decisions\n\n## AD-001: Use a bot\n\nIt has:\n\n{spelling.format(body)}\n")
    page, _ = make_page(repo)
    assert body.lower() not in repo.ok("log", "--html", "-").stdout.lower() and "[REDACTED]" in page


def test_only_a_page_of_ours_is_replaced(repo):
    repo.write("index.html", "<!doctype html>\n<p>My site</p>\n")
    assert repo.sessionloop("log", "--html", "index.html").exit_code == 2
    assert "My site" in repo.read("index.html")
    repo.ok("log", "--html", "record.html")
    repo.ok("decide", "Keep Postgres")
    repo.ok("log", "--html", "record.html")
    assert "Keep Postgres" in repo.read("record.html")
