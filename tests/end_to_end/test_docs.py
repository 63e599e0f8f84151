import re

import pytest
from markdown_it import MarkdownIt

from scripts import reference
from sessionloop.base.secrets.kinds import KINDS
from sessionloop.frontends.cli.main import main
from tests.support import ROOT, Repo

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WALKTHROUGH = ROOT / "docs/walkthrough.md"


def blocks(page, language):
    return [
        token.content for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.info == language
    ]


def list_examples(page):
    """Each command with its output. A `$` line that opens a code block, as in a handoff, is output."""
    return [example for block in blocks(page, "console") for example in re.split(r"(?m)(?<!```\n)^\$ ", block)[1:]]


def to_pattern(shown):
    """A line of `...` stands for any lines. Inside a line, it stands for part of that line."""
    pattern = ""
    for line in shown.splitlines():
        if line == "...":
            pattern += r"(?:.*\n)*"
        else:
            pattern += ".+".join(map(re.escape, line.split("..."))) + r"\n"
    return pattern


def run_examples(page, folder):
    """Runs the page's blocks in order, as one session at a terminal: `cd` carries over, and stderr is shown too.

    A command must exit 0, unless it ends in `# exits N`.
    """
    for example in list_examples(page):
        command, _, shown = example.partition("\n")
        # The command's stderr joins its stdout, which leaves the real stderr to tell the folder that it ended in.
        result = Repo(folder).run("sh", "-c", f"{{ {command}\n}} 2>&1; code=$?; pwd >&2; exit $code")
        assert result.exit_code == int(command.partition("# exits ")[2] or 0), f"{command}\n{result.output}"
        assert re.fullmatch(to_pattern(shown), result.stdout), f"{command}\n{result.stdout}"
        folder = result.stderr.rstrip("\n")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console") and page != WALKTHROUGH], ids=lambda page: page.name
)
def test_the_examples_print_what_they_show(repo, page):
    repo.commit("Scale", {"replicas.txt": "3\n"})
    run_examples(page, repo.path)


def test_the_walkthrough_works_from_an_empty_folder(tmp_path):
    (tmp_path / "empty").mkdir()
    run_examples(WALKTHROUGH, tmp_path / "empty")


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"(docs/{page.name})" not in readme.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("name", ["architecture.md", "formats.md"])
def test_the_source_files_that_a_page_names_exist(name):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    paths = re.findall(r"`((?:[a-z_]+/)+\w+\.py)`", page)
    assert (
        paths
        and [path for path in paths if not any((top / path).exists() for top in (ROOT, ROOT / "sessionloop"))] == []
    )


def test_the_example_configs_are_valid(repo):
    template = re.sub(r"(?m)^# ( +\w|[a-z_]+:)", r"\1", (ROOT / "templates/config.yaml").read_text())
    # The YAML on the page about CI is for the forges, and tests/ci/ runs it.
    pages = [page for page in PAGES if page.name != "ci.md"]
    examples = [block for page in pages for block in blocks(page, "yaml") if not block.startswith("steps:")]
    for content in (template, *examples):
        repo.config(content)
        repo.ok("trust", "--list")


def test_the_reference_pages_are_current():
    for name, content in reference.pages():
        assert (ROOT / f"docs/{name}.md").read_text(encoding="utf-8") == content, "run scripts/reference.py"
    assert f"{len(KINDS)} token kinds" in (ROOT / "docs/gates.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = (page.parent / (path or page.name)).read_text(encoding="utf-8", errors="replace")
        titles = re.findall(r"(?m)^#+ (.*)", target)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_help_starts_with_the_daily_commands_and_each_has_an_example(repo):
    daily = re.findall(r"(?m)^  ([a-z-]+)  ", repo.ok("--help").stdout.partition("Every day:")[2])[:6]
    assert sorted(daily) == ["catchup", "checkpoint", "decide", "drift", "open-loops", "wrap"]
    assert all("Example:" in words for _, words in reference.commands(main, "sessionloop"))
