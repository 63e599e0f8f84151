"""Secrets and conflict markers in commits that are about to leave this machine."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sessionloop import globs
from sessionloop.checks import content
from sessionloop.checks.secrets import scan
from sessionloop.git import blobs
from sessionloop.git.outgoing import Sifter
from sessionloop.model.finding import Finding
from sessionloop.project import Project

_SIGNS = (b"\nBinary files ", b"<<<<<<< ", b">>>>>>> ", scan.KEY_HEADER)
# Compressed formats hide what they hold from any pattern, and reading each costs a process.
_OPAQUE = tuple(".png .jpg .jpeg .gif .webp .ico .woff .woff2 .ttf .otf .mp3 .mp4 .zip .gz .xz .whl .jar".split())
_FIXES = {
    "secret": "take it out of that commit (`git rebase -i {commit}^`), and rotate it if it has been anywhere else",
    "conflict": "finish resolving the conflict in that commit (`git rebase -i {commit}^`)",
}


def _places(patch: bytes) -> Iterator[int]:
    """Where a patch gives cause to judge the whole file. It may point at too much, never at too little."""
    yield from (hit.start for hit in scan.find(patch))
    for sign in _SIGNS:
        at = patch.find(sign)
        while at >= 0:
            yield at + 1
            at = patch.find(sign, at + 1)
    yield from (found.start() + 1 for found in re.finditer(rb"\ndiff --.*(?:" + content.NAMED + rb")", patch))


def findings(project: Project, sifter: Sifter) -> list[Finding]:
    """Each finding once, in the commit that first brought it in."""

    def blob(id: str) -> content.Content:
        return partial(blobs.of_blob, project.repo, id, online=True)

    found: dict[str, Finding] = {}
    for version in sifter.suspects(_places):
        if version.path.lower().endswith(_OPAQUE) or globs.matches(version.path, project.config.allow.paths):
            continue
        for one in content.judge(version.path, blob(version.blob), [*map(blob, version.before)]):
            fix = _FIXES.get(one.rule, _FIXES["conflict"]).format(commit=version.commit[:7])
            found[one.fingerprint] = replace(one, commit=version.commit, fix=fix)
    return list(found.values())
