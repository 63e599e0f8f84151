"""A push of the current commit whose handoff is uncommitted or old."""

from collections.abc import Iterator

from sessionloop.records.handoff.own_files import HANDOFF_NAME
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import is_on_trunk
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import Push
from sessionloop.safety.gates.rule_files import Rule

_STALE_COMMITS = 20

RULES = [
    Rule("uncommitted-handoff", Severity.WARN, "A push leaves the handoff behind, uncommitted."),
    Rule("stale-handoff", Severity.WARN, f"The handoff is {_STALE_COMMITS} or more commits behind a push."),
]
ORDER = 110


def check_push(project: Project, push: Push) -> Iterator[Finding]:
    snapshot = push.snapshot
    if snapshot is None or not any(update.new == snapshot.head for update in push.updates):
        return
    path = _locate_handoff(project)
    if path is None:
        return
    if any(change.path == path for change in snapshot.changes):
        fix = "run `sessionloop wrap --commit`"
        yield Finding("uncommitted-handoff", "is not committed, so it stays behind", fix, path)
    elif _is_stale(project, path):
        fix = "run `sessionloop wrap`"
        yield Finding("stale-handoff", f"is {_STALE_COMMITS} or more commits behind", fix, path)


def _is_stale(project: Project, path: str) -> bool:
    now, then = (project.history.list_blobs(commit, path) for commit in ("HEAD", f"HEAD~{_STALE_COMMITS}"))
    return bool(now) and now == then


def _locate_handoff(project: Project) -> str | None:
    """None if there is none that a push could carry."""
    if project.layout is Layout.PRIVATE:
        return None
    if project.layout is Layout.ROOT or is_on_trunk(project):
        return project.find(HANDOFF_NAME)
    from sessionloop.records.pending.stops import find_current_stop, list_stops

    if name := find_current_stop(project, list_stops(project)):
        return name.path
    return None
