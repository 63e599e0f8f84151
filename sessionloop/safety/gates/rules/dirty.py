"""Ordinary uncommitted changes."""

from collections.abc import Iterator

from sessionloop.base.core import text
from sessionloop.records.handoff.own_files import list_uncommitted_work
from sessionloop.repo.git.jujutsu import is_in_charge
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import GateScope, Worktree
from sessionloop.safety.gates.rule_files import Rule

RULES = [Rule("dirty", Severity.WARN, "Ordinary uncommitted changes. Never applied to a push.")]
ORDER = 70

_MOST_NAMED = 8


def check_worktree(project: Project, worktree: Worktree) -> Iterator[Finding]:
    if worktree.scope in (GateScope.PUSH, GateScope.DANGERS_ONLY):
        return
    # To jj they are a commit like any other. Whoever has set this rule still wants it.
    if is_in_charge(project.repo) and project.config.dirty == "warn" and "dirty" not in project.config.rules:
        return
    paths = [change.path for change in list_uncommitted_work(project, worktree.snapshot)]
    if paths:
        from sessionloop.records.handoff.setup_files import find_setup, name_files

        names = name_files(paths, find_setup(project, worktree.snapshot), _MOST_NAMED)
        message = f"{text.count(len(paths), 'uncommitted file')}: {names}"
        yield Finding("dirty", message, "commit or stash")
