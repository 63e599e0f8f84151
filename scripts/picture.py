"""Draws docs/story.svg from what the program really prints on a terminal."""

import contextlib
import html
import os
import pty
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SET_UP = """
git init -qb main shop && cd shop && echo 3 > replicas.txt && git add . && git commit -qm 'Scale to three'
git clone -q --bare . ../origin && git remote add origin ../origin && git fetch -q && git branch -qu origin/main
"""
MEANWHILE = "echo 5 > replicas.txt && git commit -qm 'Scale to five' replicas.txt && git push -q"
STORY = [
    (
        "2026-03-02",
        'sessionloop wrap -m "Backfill half done" --next "Run the backfill for 2024" --verify "cat replicas.txt"',
    ),
    ("2026-03-05", "# three days later"),
    ("2026-03-05", "sessionloop catchup --brief"),
    ("2026-03-05", "sessionloop drift -- ./deploy.sh | tail -1"),
]
COLOURS = {
    "1;36": "#a5d6ff",
    "1;31": "#ff7b72",
    "33": "#e3b341",
    "32": "#7ee787",
    "36": "#79c0ff",
    "1": "#ffffff",
    "2": "#8b949e",
}


def on_a_terminal(command, folder, environment):
    ours, theirs = pty.openpty()
    subprocess.run(command, shell=True, cwd=folder, env=environment, stdout=theirs, stderr=subprocess.DEVNULL)
    os.close(theirs)
    seen = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(ours, 4096):
            seen += chunk
    return seen.decode().replace(environment["HOME"], "~").splitlines()


def story(home):
    identity = {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", "you"), ("EMAIL", "you@example.invalid"))
    }
    environment = {
        "HOME": home,
        "COLUMNS": "106",
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        **identity,
    }
    subprocess.run(SET_UP, shell=True, cwd=home, env=environment, check=True)
    for day, command in STORY:
        is_pause = command.startswith("#")
        yield f"\x1b[2m{command}\x1b[0m" if is_pause else f"\x1b[32m$\x1b[0m \x1b[1m{command}\x1b[0m"
        now = {**environment, "SESSIONLOOP_NOW": f"{day}T18:00:00Z"}
        yield from on_a_terminal(MEANWHILE if is_pause else command, Path(home, "shop"), now)
        yield from [""] * (not is_pause)


def drawn(lines):
    def coloured(line):
        return re.sub(
            r"\x1b\[([\d;]+)m(.*?)\x1b\[0m",
            lambda m: f'<tspan fill="{COLOURS[m[1]]}">{m[2]}</tspan>',
            html.escape(line),
        )

    rows = "\n".join(
        f'<text x="16" y="{28 + 18 * n}" xml:space="preserve">{coloured(line)}</text>'
        for n, line in enumerate(lines)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="870" height="{18 * len(lines) + 10}" font-size="13" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" fill="#c9d1d9">\n'
        f'<rect width="100%" height="100%" rx="8" fill="#0d1117"/>\n{rows}\n</svg>\n'
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (Path(__file__).parent.parent / "docs/story.svg").write_text(drawn(list(story(folder))), encoding="utf-8")
