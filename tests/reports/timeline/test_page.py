"""The page, in headless Chromium."""

import base64

import pytest
from playwright.sync_api import sync_playwright

from scripts.browser import launch_browser
from tests.end_to_end.layouts.helpers import merge, start, work_on
from tests.support import LEDGER, fake_github_token, tool

MARKUP = "<img src=x onerror=alert(1)></script><script>alert(2)</script> [a](javascript:alert(3)) **b** {{ 7*7 }}"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><text y="15">{}</text></svg>'
PHONE = {"width": 360, "height": 640}
FIRST_RECORD = """\
---
status: accepted
date: 2026-01-05
deciders: [platform, billing]
---
<!-- A template's advice.

It has two paragraphs. -->
# Keep a queue

See [the options](#options), [the next one](./0002-two%20queues.md#context), ADR-0002 and
[the code](../../app.py). <!-- aside --> `<!-- code -->` <b>bold</b>

## Options

[Docs][docs], https://example.invalid/a_(b). [run](javascript:alert(1)) [run](JaVa&#9;script:alert(1))
[mail](mailto:a@example.invalid) [host](//example.invalid) [page](data:text/html,x) <file:///etc/hosts>

### The first

```html
<!-- fenced -->
```

[docs]: https://example.invalid/docs
"""


@pytest.fixture(scope="module")
def browser():
    program = tool("chromium")
    with sync_playwright() as playwright:
        yield launch_browser(playwright, program)


@pytest.fixture
def visit(browser, repo, tmp_path):
    """Opens the repo's page. Any request, dialog or error fails the test."""
    noise = []
    pages = []

    def open_page(*words, link="", **options):
        target = tmp_path / "record.html"
        repo.ok("log", "--html", str(target), *words)
        page = browser.new_page(offline=True, **options)
        page.on("request", lambda request: request.url == target.as_uri() or noise.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda happening: noise.append(happening))
        page.goto(target.as_uri() + link)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert noise == []


@pytest.fixture
def busy(repo):
    repo.ok("decide", "Use SQLite", "--context", "One file")
    repo.ok("decide", "Use Postgres", "--context", "Reports need joins", "--supersedes", "AD-001")
    repo.ok("wrap", "--task", "Backfill", "-m", "Loaded 2023", "--next", "x" * 300, "--blocker", "No export key")
    return repo


def list_shown(page):
    return page.locator(".entry:visible summary .title").all_inner_texts()


def is_in_view(page, selector):
    """Whether a tap on its first line would reach it, so that neither the search box nor a fold hides it."""
    return page.locator(selector).first.evaluate(
        """element => {
            const box = element.getClientRects()[0];
            return !!box && element.contains(document.elementFromPoint(box.left + 3, box.top + 8));
        }"""
    )


def write_records(repo, *bodies):
    repo.config("ledger: docs/adr\n")
    for number, body in enumerate(bodies, 1):
        repo.write(f"docs/adr/{number:04}-choice.md", f"# Use the q{number} queue\n\n## Context\n\n{body}\n")


def list_embedded(page):
    page.wait_for_function("() => Array.from(document.images).every(image => image.naturalWidth)")
    return sorted(page.locator("img").evaluate_all("images => images.map(image => image.alt)"))


def test_the_board_the_chain_and_the_timeline_are_there(busy, visit):
    page = visit()
    assert "No export key" in page.inner_text("#board")
    assert page.locator(".chain .title").all_inner_texts() == ["Use Postgres", "Use SQLite"]
    assert list_shown(page) == ["Loaded 2023", "Use Postgres", "Use SQLite"]
    page.click(".chain a:text('AD-001')")
    page.get_by_text("One file").wait_for()
    assert str(busy.path) not in page.content()


def test_the_search_filters_as_you_type(busy, visit):
    page = visit()
    page.locator("#search").press_sequentially("JOINS rep")
    assert list_shown(page) == ["Use Postgres"] and page.inner_text("#count") == "1 of 3"
    assert page.get_by_text("Reports need joins").is_visible() and not page.is_visible("#board")
    page.fill("#search", "")
    page.select_option("#kind", "wrap")
    assert list_shown(page) == ["Loaded 2023"]


def test_the_filters_of_log_apply(busy, visit):
    page = visit("--search", "loaded")
    assert list_shown(page) == ["Loaded 2023"] and page.locator(".chain").count() == 0


def test_it_fits_a_phone_and_follows_dark_mode(busy, visit):
    grounds = []
    for scheme in ("light", "dark"):
        page = visit(viewport={"width": 320, "height": 640}, color_scheme=scheme)
        page.click(".entry summary")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        grounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    light, dark = (int(ground[4:].split(",")[0]) for ground in grounds)
    assert light > 200 and dark < 50


def test_it_reads_without_scripts(busy, visit):
    page = visit(java_script_enabled=False)
    assert len(list_shown(page)) == 3 and not page.is_visible("#search")
    page.click("#AD-001 .fate a")
    assert page.locator("#AD-002:target").count() == 1


def test_notes_stay_text_and_secrets_stay_out(repo, visit):
    token = fake_github_token()
    foreign = f"{MARKUP}\n\n![a](https://example.invalid/a.png) {token}\n\n| a |\n|--:|\n| 1 |"
    repo.write(LEDGER, f"## D1 {MARKUP} {token}\n\n{foreign}\n\n## D2 Two\n\nSupersedes: D1\n")
    repo.commit()
    start(repo, 'a<b>&"c')
    repo.ok("wrap", "--task", MARKUP, "-m", MARKUP, "--blocker", MARKUP)
    page = visit()
    assert page.locator("img, main script, b, a:not([href^='#'], [href$='.invalid/a.png'])").count() == 0
    for place in ("#board", ".entry[data-kind=wrap] .body", ".entry[data-kind=wrap] summary"):
        assert MARKUP[:90] in page.text_content(place)
    assert token not in page.content() and page.locator("table").count() == 1


def test_a_link_lands_on_its_decision_on_a_long_page(repo, visit):
    entry = "## AD-{0:03} · 2026-01-01 · Choice {0}{1}\n\n**Context:** Reason {0}\n\n"
    repo.write(LEDGER, "".join(entry.format(number, " of many" * (number % 9)) for number in range(1, 2301)))
    page = visit(link="#AD-1100", viewport=PHONE, is_mobile=True, has_touch=True)
    assert is_in_view(page, "#AD-1100 .day") and is_in_view(page, "#AD-1100 .body p")
    for name in ("AD-001", "AD-700"):
        page.tap(f"#{name} .permalink")
        assert page.url.endswith(f"#{name}")
        page.evaluate("scrollBy(0, -9000)")
        page.reload()
        page.wait_for_timeout(200)
        assert is_in_view(page, f"#{name} .day") and is_in_view(page, f"#{name} .body p")
    page.goto(page.url + "0%")
    page.get_by_text("This page has no entry AD-7000%").wait_for()
    assert is_in_view(page, "#notice")


@pytest.mark.parametrize("layout", [["--team"], []])
def test_a_link_outlasts_a_merge_that_gives_the_number_to_another(repo, visit, layout):
    repo.ok("init", *layout)
    repo.commit()
    for branch in ("first", "second"):
        start(repo, branch)
        repo.ok("decide", f"The {branch} choice")
        repo.commit()
    links = {
        branch: visit().get_attribute(f".entry:has-text('{branch} choice') .permalink", "href")
        for branch in ("first", "second")
    }
    repo.git("switch", "-q", "main")
    repo.ok("decide", "The first choice")
    repo.ok("decide", "The second choice")
    repo.commit()
    for branch, link in links.items():
        page = visit(link=link)
        assert page.inner_text(".linked[open] .title") == f"The {branch} choice" and len(list_shown(page)) == 2


def test_a_superseded_decision_leads_to_its_successor(busy, visit):
    page = visit(viewport=PHONE)
    for _ in range(2):
        page.fill("#search", "one file")
        assert list_shown(page) == ["Use SQLite"]
        page.click("#AD-001 .fate a")
        page.get_by_text("Reports need joins").wait_for()
        assert is_in_view(page, "#AD-002 .day")
    page.click("#AD-002 .body a:text('AD-001')")
    page.get_by_text("One file").wait_for()
    assert visit("--search", "one file").inner_text(".fate") == "superseded by AD-002 Use Postgres"


def test_a_record_reads_as_on_a_forge(repo, visit):
    repo.write("docs/adr/0001-queue.md", FIRST_RECORD)
    repo.write("docs/adr/0002-two queues.md", "Keep two\n========\n\n## Status\n\nAccepted\n\n## Context\n\nLoad\n")
    repo.write("docs/adr/0003-three.rst", "Keep three\n##########\n\nContext\n*******\n\nMore load\n")
    repo.config("ledger: docs/adr\n")
    page = visit(link="#0001")
    body = page.locator(".linked .body")
    shown = body.inner_text()
    assert not [raw for raw in ("---", "status:", "advice", "paragraphs", "aside", "Keep a queue") if raw in shown]
    for kept in ("platform, billing", "<!-- code -->", "<!-- fenced -->", "<b>bold</b>", "the code (../../app.py)"):
        assert kept in shown
    assert [body.locator(tag).all_inner_texts() for tag in ("h4", "h5")] == [["Options"], ["The first"]]
    assert body.locator("a").evaluate_all("links => links.map(link => link.getAttribute('href'))") == [
        *("#0001/options", "#0002", "#0002"),
        *("https://example.invalid/docs", "https://example.invalid/a_(b)"),
    ]
    page.click("a:text('the next one')")
    page.get_by_text("Load", exact=True).wait_for()
    assert page.locator("[id='0003'] .body").text_content().split() == ["Context", "More", "load"]


def test_a_single_file_ledger_links_by_its_headings(repo, visit):
    first = "## D1: Use a `queue`\n\n[a](#d2-use-two) [b](DECISIONS.md#d2) [c](other.md#d2) [d](#none)\n\n"
    repo.write(LEDGER, f"{first}## D2: Use two\n\n[e](/DECISIONS.md#d1-use-a-queue)\n")
    links = visit().locator(".body a").evaluate_all("links => links.map(link => link.text + link.hash)")
    assert sorted(links) == ["a#D2", "b#D2", "e#D1"]


@pytest.mark.parametrize("flags", [[], ["--local"]])
def test_only_the_repos_own_small_images_are_embedded(repo, visit, tmp_path, flags):
    drawings = {
        "drawing.svg": SVG.format("ok"),
        "secret.svg": SVG.format(f"ghp_<tspan>{fake_github_token()[4:]}</tspan>"),
        "script.svg": SVG.format("<script>alert(1)</script>"),
    }
    pictures = {"small.png": PNG, "ignored.png": PNG, "nested/a.png": PNG, "big.png": PNG + bytes(600_000)}
    others = {"text.png": "no image", "secret.png": PNG + f" {fake_github_token()} ".encode()}
    for name, content in (drawings | pictures | others | {".gitignore": "ignored.png\n"}).items():
        repo.write(f"docs/{name}", content)
    repo.git("init", "-q", "docs/nested")
    repo.write(".git/in-git.png", PNG)
    (tmp_path / "outside.png").write_bytes(PNG)
    links = {"in.png": "small.png", "out.png": tmp_path / "outside.png", "to-ignored.png": "ignored.png"}
    for name, target in (links | {"folder": tmp_path}).items():
        (repo.path / "docs" / name).symlink_to(target)
    names = [*drawings, *pictures, *others, *links, "folder/outside.png", "../.git/in-git.png", "no%00.png"]
    body = " ".join(f"![{name}](../{name})" for name in names)
    write_records(repo, body, "![again](/docs/small.png) ![web](https://example.invalid/a.png)")
    page = visit(*flags)
    assert list_embedded(page) == ["again", "drawing.svg", "in.png", "small.png"]
    assert (tmp_path / "record.html").read_text().count("data:image/png") == 1
    assert page.text_content("a[href^=https]") == "image: web"


def test_an_image_is_that_of_the_pushed_branch(repo, remote, visit):
    write_records(repo, "One")
    repo.commit()
    repo.git("push", "-q")
    start(repo, "drawn")
    write_records(repo, "One", "![pushed](a.svg) ![unpushed](b.png)")
    repo.commit("Draw", {"docs/adr/a.svg": SVG.format("old")})
    repo.git("push", "-qu", "origin", "drawn")
    repo.commit("Redraw", {"docs/adr/a.svg": SVG.format("new"), "docs/adr/b.png": PNG})
    page = visit()
    assert list_embedded(page) == ["pushed"]
    assert b">old<" in base64.b64decode(page.get_attribute("img", "src").partition(",")[2])


@pytest.mark.parametrize("layout", [["--team"], []])
def test_open_branches_are_searched_and_name_their_authors(repo, remote, visit, layout):
    repo.ok("init", *layout)
    repo.ok("decide", "Use SQLite")
    repo.commit()
    repo.git("push", "-q")
    repo.git("config", "user.name", "Second")
    work_on(repo, "reports", "-m", "Joined four tables", "--next", "Index")
    repo.ok("decide", "Use Postgres", "--supersedes", "AD-001")
    repo.commit()
    repo.git("push", "-q", "origin", "reports")
    repo.git("switch", "-q", "main")
    page = visit()
    assert "Second" in page.inner_text("#board") and page.inner_text("#AD-001 .fate").endswith(" on reports")
    page.fill("#search", "second reports")
    assert sorted(list_shown(page)) == ["Joined four tables", "Use Postgres"]
    merge(repo, "reports")
    repo.git("push", "-q")
    assert len(list_shown(visit())) == 3


def test_it_shows_what_is_live_and_the_evidence(repo, remote, visit, tmp_path):
    ran = tmp_path / "ran"
    repo.config("targets:\n  prod: {}\n")
    live = repo.commit()
    repo.git("push", "-q")
    repo.ok("drift", "--target", "prod", "--override", "A test", "--", "true", "inner.example.invalid")
    for branch in ("fresh", "stale", "failing", "unpushed"):
        start(repo, branch)
        if branch == "unpushed":
            repo.write("only-here.py", "x = 1\n")
        repo.ok("wrap", "--commit", "--next", "Go on", "--passes", f"touch {ran}; test {branch} != failing")
        if branch == "stale":
            repo.commit("More", {"later.py": "x = 1\n"})
        repo.git("push", "-q", "origin", branch)
    ran.unlink()
    for flags, last in (([], "stale"), (["--local"], "fresh")):
        page = visit(*flags)
        assert page.inner_text("#live .item").startswith(f"prod {live[:7]}") and "inner." not in page.content()
        cards = page.locator("#board .card").all()
        states = {card.locator("h3").inner_text().split("/")[-1]: card.locator(".evidence .tag") for card in cards}
        states = {branch: tag.inner_text() for branch, tag in states.items()}
        assert states == {"fresh": "fresh", "stale": "stale", "failing": "failing", "unpushed": last}
    assert not ran.exists()


def test_long_things_are_folded_and_a_search_unfolds_them(repo, visit):
    write_records(repo, "\n".join(f"{number}. item{number}" for number in range(1, 41)))
    repo.commit()
    for number in range(9):
        work_on(repo, f"b{number}", "-m", "word " * 400 + f"last{number}", "--next", "Go on")
    page = visit(link="#0001", viewport=PHONE)
    assert page.locator("#board .card:visible").count() == 6 and page.locator("li:visible").count() == 10
    assert page.locator("#board .card").first.bounding_box()["height"] < 250
    page.click(".body .more summary")
    assert page.locator("li:visible").count() == 40 and page.get_attribute(".more ol", "start") == "11"
    page.click(".body .more summary")
    page.fill("#search", "item40")
    assert is_in_view(page, "li:text('item40')")
    for number in (0, 8):
        page.fill("#search", f"last{number}")
        assert page.locator("#board .card:visible .long[open]").count() == 1
    page.fill("#search", "")
    assert page.locator("#board .card:visible").count() == 6


def test_a_search_goes_to_its_first_result_or_says_that_there_is_none(repo, visit):
    write_records(repo, *["Common"] * 90)
    page = visit(link="#0001", viewport=PHONE)
    page.locator("#search").press_sequentially("common")
    assert is_in_view(page, "[id='0090'] .body p") and not page.is_visible("#notice")
    page.fill("#search", "absent")
    assert is_in_view(page, "#notice") and page.inner_text("#notice").startswith("Nothing matches")


def test_the_page_replaces_nothing_but_a_page(busy):
    assert busy.json("log", "--html", "out/record")["written"] == ["out/record"]
    busy.ok("log", "--html", "out/record")
    assert busy.ok("log", "--html", "-").stdout.strip() == busy.read("out/record").strip()
    before = busy.files()
    assert [busy.sessionloop("log", "--html", path).exit_code for path in ("UPDATES.md", "out")] == [2, 2]
    assert busy.files() == before
