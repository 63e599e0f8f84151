"""Draws docs/page.png from a real `log --html`. With a folder as its argument, it adds other views there."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import launch_browser
from playwright.sync_api import sync_playwright

STORY = r"""
set -e
git init -qb main shop; cd shop
git config user.name you; git config user.email you@example.invalid
on() { export SESSIONLOOP_NOW=2026-$1T17:00:00Z; }
edit() { mkdir -p billing; echo "$2" >> "$1"; git add -A; git commit -qm "$2"; }
on 02-02; sessionloop init --team --no-hooks
echo 'targets: {prod: {}}' >> .sessionloop/config.yaml
echo 'checks: {totals: {run: test -s billing/invoice.py, compare: exit}}' >> .sessionloop/config.yaml
sessionloop trust --yes
edit billing/invoice.py "Add invoices"
sessionloop decide "Keep invoices in SQLite" --context "One server, and no reports yet" --affects 'billing/**'
sessionloop wrap --commit -m "Invoices are stored and listed"
on 02-24; edit billing/invoice.py "Move invoices to Postgres"
sessionloop decide "Keep invoices in Postgres" --supersedes AD-001 --affects 'billing/**' \
    --context "The monthly report joins four tables" --rejected "A nightly export to a warehouse"
sessionloop wrap --commit -m "Moved to Postgres" --task "Release 1.4" --next "Tag it after the backfill"
sessionloop drift --target prod -- true 2>/dev/null
on 03-02; git switch -qc backfill; edit billing/invoice.py "Load 2023"
sessionloop wrap --commit --task "Backfill invoices" -m "2023 is loaded" --next "Load 2024" \
    --blocker "No export key for 2024" --why "One year at a time keeps the locks short"
edit billing/load.py "Start on 2024"
on 03-04; git config user.name agent
git switch -qc refunds main; edit billing/invoice.py "Add partial refunds"
sessionloop decide "Store amounts in cents" --context "Partial refunds were off by one"
sessionloop wrap --commit --task "Partial refunds" -m "Refunds add up" --next "Show them on the invoice"
sessionloop log --html ../page.html
"""
WIDE = {"width": 960, "height": 600}
PHONE = {"width": 360, "height": 640}


def draw(browser, source, target, search="", **options):
    page = browser.new_page(**options)
    page.goto(source.as_uri())
    page.fill("#search", search)
    if not search:
        page.locator("#search").blur()
        page.click("#AD-002 .title")
        page.mouse.move(0, 0)
        page.evaluate("scrollTo(0, 0)")
    # A row is drawn only while it is in sight.
    page.set_viewport_size(options["viewport"] | {"height": page.evaluate("document.body.scrollHeight")})
    page.screenshot(path=target, full_page=True)


def main():
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        environment = {"HOME": home, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        subprocess.run(["sh", "-c", STORY], cwd=home, env=environment, check=True, stdout=subprocess.DEVNULL)
        browser = launch_browser(playwright, shutil.which("chromium"))
        source = Path(home, "page.html")
        draw(browser, source, Path(__file__).parents[1] / "docs/page.png", viewport=WIDE)
        for folder in map(Path, sys.argv[1:]):
            draw(browser, source, folder / "phone.png", viewport=PHONE)
            draw(browser, source, folder / "dark.png", search="postgres", viewport=WIDE, color_scheme="dark")


if __name__ == "__main__":
    main()
