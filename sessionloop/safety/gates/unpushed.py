"""Searching the commits that no remote has, each one once."""

from contextlib import suppress
from typing import Any

from sessionloop.base.core import files
from sessionloop.base.core.cache import CacheSlot
from sessionloop.base.core.errors import Failure, WriteFailed
from sessionloop.repo.git import program
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.policy import apply_config

# The push gate reads them all. A stop must stay quick in a long history whose remote was only just added.
MOST_COMMITS = 1000
_MOST_REMEMBERED = 5 * MOST_COMMITS
_FIRST_SEEN = "first-stop.json"


def find_unpushed_secrets(project: Project, head: str, *, is_stop: bool) -> list[Finding]:
    """In a repo with no remote, those of the commits since the last stop."""
    try:
        findings = _search(project, list_commits(project, head, is_stop=is_stop))
    except Failure as failure:
        return [Finding("scan-failed", f"the unpushed commits could not be read: {failure.cause}", failure.fix)]
    if not findings or not apply_config(project.config, findings):
        return []
    from sessionloop.safety.gates.content.advice import add_advice_on_commits

    return add_advice_on_commits(project, findings)


def list_commits(project: Project, head: str, *, is_stop: bool) -> list[str]:
    """Newest first. The commit at which a shallow clone ends was fetched, and would seem to add every file."""
    repo = project.repo
    known = ["--remotes", *(files.read(repo.common_dir / "shallow") or b"").decode().split()]
    if not program.ask(repo, "remote"):
        known += _list_last_stops(project, head, is_stop=is_stop)
    listing = ["rev-list", f"-n{MOST_COMMITS}", "--ignore-missing", head, "--not", *known, "--"]
    return program.run(repo, *listing).decode().split()


def _list_last_stops(project: Project, head: str, *, is_stop: bool) -> list[str]:
    """The last wrap, and the first stop of all. A checkpoint or a refused wrap must not let a secret pass."""
    from sessionloop.records.handoff.file import read_handoff

    state = read_handoff(project).handoff.state
    first = project.history.resolve(str(project.local.get(_FIRST_SEEN).get("head")))
    if first is None:
        first = project.history.resolve((state and state.last_wrap_head) or head) or head
        if is_stop:
            with suppress(WriteFailed):
                project.local.put(_FIRST_SEEN, {"head": first})
    if state and state.wrap and state.last_wrap_head:
        return [first, state.last_wrap_head]
    return [first]


def _search(project: Project, commits: list[str]) -> list[Finding]:
    """Each finding once, in the commit that first brought it in."""
    if not commits:
        return []
    slot = CacheSlot("secrets by commit", repr(project.config.allow.paths).encode(), project.repo.common_dir)
    found: dict[str, list[dict[str, Any]]] = slot.load() or {}
    if unread := [commit for commit in commits if commit not in found]:
        found |= {commit: [] for commit in unread}
        for finding in _scan(project, unread):
            found[finding.commit or ""].append(finding._asdict())
        slot.save(dict(list(found.items())[-_MOST_REMEMBERED:]))
    findings = (Finding(**values) for commit in commits for values in found[commit])
    return list({finding.fingerprint: finding for finding in findings}.values())


def _scan(project: Project, commits: list[str]) -> list[Finding]:
    from sessionloop.repo.git.outgoing import scan_commits
    from sessionloop.safety.gates.content.commits import list_findings
    from sessionloop.safety.gates.content.patches import find_suspect_offsets

    suspects = scan_commits(project.repo, commits, find_suspect_offsets).suspects
    return [finding for finding in list_findings(project, suspects) if finding.rule == "secret"]
