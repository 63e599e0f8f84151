"""`hook git pre-commit`: the gate as an entry in the pre-commit tool's config, for clones without the shim."""

import os

from sessionloop.install.git_hook import pre_commit, scripts
from sessionloop.install.git_hook.location import locate_hook
from sessionloop.repo.project.project import Project
from sessionloop.safety.deploy.push import check_push_and_deploys
from sessionloop.safety.drift.verdict import UNCOMMITTED
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import RefUpdate

_STASH_FIX = "pre-commit has stashed your unstaged changes; `sessionloop install git` runs the gate before it does"


def check_push_from_pre_commit(project: Project) -> tuple[Finding, ...]:
    """pre-commit reads stdin itself. It tells of one ref, and gives no range for a push of all history."""
    if _has_shim_run(project):
        return ()
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME", "origin")
    ref = os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "")
    new = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    old = os.environ.get("PRE_COMMIT_FROM_REF") or None
    updates = [RefUpdate(ref, new, old)]
    if not pre_commit.has_stashed_changes():
        return check_push_and_deploys(project, remote, updates)
    # Uncommitted work only looks lost. Other drift may be the stash's doing too, but we cannot tell.
    findings = check_push_and_deploys(project, remote, updates, blind_to=(UNCOMMITTED,))
    return tuple(
        finding._replace(fix="; ".join(filter(None, [finding.fix, _STASH_FIX]))) if finding.row else finding
        for finding in findings
    )


def _has_shim_run(project: Project) -> bool:
    """`pre-commit run` names no remote, and runs no shim."""
    if not os.environ.get("PRE_COMMIT") or not os.environ.get("PRE_COMMIT_REMOTE_URL"):
        return False
    location = locate_hook(project)
    shim = location.slot
    if not location.is_under_pre_commit or not scripts.is_our_script(shim):
        return False
    return os.access(shim, os.X_OK) and scripts.names_present_installation(shim)
