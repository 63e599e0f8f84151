"""Temporary resources of this clone that were neither released nor kept on purpose."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import GateScope, Worktree
from sessionloop.safety.gates.rule_files import Rule

if TYPE_CHECKING:
    from sessionloop.records.resources.store import Resource

RULES = [
    Rule(
        "resource",
        Severity.BLOCK,
        "A temporary resource is still there. On a push it warns by default.",
        severity_on_push=Severity.WARN,
    )
]
ORDER = 50

# Where `resources/store.py` keeps them. Most repos have none, and are spared its imports.
_STORES = (".sessionloop/resources", ".sessionloop/local/resources.json")


def check_worktree(project: Project, worktree: Worktree) -> Iterator[Finding]:
    has_revisions = any("-revision-" in name for name in project.list_names(PENDING_FOLDER))
    if not has_revisions and not any(project.exists(store) for store in _STORES):
        return
    from sessionloop.records.resources.presence import Presence, check_presence
    from sessionloop.records.resources.store import read_resources
    from sessionloop.repo.project.identity import read_clone_id

    unreleased = {
        resource: path
        for path, resource in read_resources(project).items()
        if resource.clone == read_clone_id(project) and resource.is_unreleased
    }
    runs_checks = worktree.scope is GateScope.FULL
    presence = dict.fromkeys(unreleased, Presence.UNKNOWN)
    if runs_checks:
        presence = check_presence(project, list(unreleased))
    for resource, path in unreleased.items():
        if presence[resource] is not Presence.GONE:
            is_present = presence[resource] is Presence.PRESENT
            message = _describe_resource(resource, is_present=is_present, ran_checks=runs_checks)
            yield Finding("resource", message, _advise_release(resource), fingerprint=text.digest(path, size=16))


def _describe_resource(resource: "Resource", *, is_present: bool, ran_checks: bool) -> str:
    if is_present:
        return f"{resource.name} is still there"
    if ran_checks and resource.check:
        return f"{resource.name} was not released, and its check gave no answer"
    return f"{resource.name} was not released"


def _advise_release(resource: "Resource") -> str:
    teardown = resource.teardown or "tear it down"
    return (
        f"{teardown}, then {show_command('sessionloop resource release', resource.name)}; "
        f"or keep it with {show_command('sessionloop resource add', resource.name, '--until', 'TIME')}"
    )
