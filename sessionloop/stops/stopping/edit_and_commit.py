"""What can follow a saved wrap: the editor, and a commit of our files."""

import os
import shlex

from sessionloop.base.core import programs, text
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure, Refusal
from sessionloop.base.formats import escaping
from sessionloop.base.secrets.scan import redact
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.own_files import is_handoff, is_own_file
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger.discovery import locate_ledger
from sessionloop.records.pending import folder
from sessionloop.records.pending.names import parse_name
from sessionloop.repo.git import settings, status
from sessionloop.repo.git.snapshot import Snapshot
from sessionloop.repo.project.ignored import is_ignored
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import writes_pending
from sessionloop.safety.gates.finding import select_blocking
from sessionloop.safety.gates.policy import apply_config
from sessionloop.safety.gates.protocol import GateScope, Worktree
from sessionloop.safety.gates.rules import uncommitted_content

_IGNORED_HANDOFF = "ignored-handoff.json"


def build_edit_command(project: Project) -> list[str]:
    """The command that opens the handoff. Git's editor setting is a shell command, which may carry arguments."""
    shell = programs.find_shell(project.root)
    if shell is None:
        raise Failure("there is no `sh` to start the editor; the wrap itself is saved", "put Git's `sh` on PATH")
    if operation := status.find_operation(project.repo):
        project.warn(f"the handoff is not opened during the {operation}")
        return [shell, "-c", ":"]
    name = read_handoff(project).path
    project.bring_in(name)
    path = project.private.find(name) or project.path(name)
    return [shell, "-c", f"{settings.read_editor(project.repo)} {shlex.quote(str(path))}"]


def build_editor_environment(project: Project) -> dict[str, str]:
    """The shell looks for the editor, and must not find it in the repo."""
    return programs.restrict_search(os.environ, project.root)


def accept_edits(project: Project) -> None:
    """What was typed at `wrap --edit` is part of the stop, so `collect` must not take it for a later change."""
    with project.lock():
        # The editor has changed a file that this project has read.
        fresh = Project(project.repo)
        if name := read_handoff(fresh).pending:
            folder.reseal(fresh, name)
        folder.forget_contents(project)


def commit_own_files(project: Project) -> str | None:
    """The id of the commit; None if our files had nothing to commit."""
    if operation := status.find_operation(project.repo):
        project.warn(f"nothing is committed during the {operation}")
        return None
    if project.layout is Layout.PRIVATE:
        project.warn("the private layout keeps our files out of git, so nothing is committed")
        return None
    from sessionloop.records.handoff.left_out import list_left_out, warn_of_left_out

    with project.lock():
        current = read_handoff(project)
        snapshot = status.take_snapshot(project.repo)
        changed = [change.path for change in snapshot.changes if is_own_file(project, change.path)]
        paths = _select_for_branch(project, changed, current.path)
        if left := [path for path in changed if path not in paths]:
            project.warn(f"not committed, since they belong on another branch: {text.join_first(left)}")
        with project.best_effort():
            warn_of_left_out(project, _select_for_branch(project, list_left_out(project), current.path))
        first_line = escaping.unescape(current.handoff.summary).split("\n")[0]
        if current.path not in paths and is_ignored(project, current.path):
            if not current.pending:
                _say_once_that_it_is_ignored(project, current.path)
            first_line = "journal"
        if not paths:
            return None
        _refuse_secrets(project, snapshot, paths)
        from sessionloop.stops.commit import commit_files

        try:
            return commit_files(project, paths, "Wrap", text.one_line(redact(first_line)) or "handoff")
        except Failure as failure:
            raise Failure(f"the wrap is saved but not committed: {failure.cause}", failure.fix) from failure


def _refuse_secrets(project: Project, snapshot: Snapshot, paths: list[str]) -> None:
    """The stop gate looked before the wrap wrote its files and the editor ran. No `--force` gets past this."""
    changes = tuple(change for change in snapshot.changes if change.path in paths)
    worktree = Worktree(GateScope.DANGERS_ONLY, snapshot._replace(changes=changes), terraform_sources=[])
    findings = select_blocking(apply_config(project.config, uncommitted_content.check_worktree(project, worktree)))
    if secrets := [str(finding) for finding in findings if finding.rule == "secret"]:
        raise Refusal(
            f"the wrap is saved but not committed: {text.join_first(secrets)}",
            "take it out, then run `sessionloop wrap --commit`",
        )


def _say_once_that_it_is_ignored(project: Project, handoff_path: str) -> None:
    """People keep NEXT_SESSION.md to themselves on purpose."""
    if not project.local.get(_IGNORED_HANDOFF):
        share = show_command("git add -f --", project.to_pathspec(handoff_path))
        project.warn(f"{handoff_path} is ignored by git, so it is not committed; to share it, run {share}")
        with project.best_effort():
            project.local.put(_IGNORED_HANDOFF, {"said": True})


def _select_for_branch(project: Project, paths: list[str], handoff_path: str) -> list[str]:
    """Uncommitted files follow a `git switch`, so some may belong to another branch, or to the trunk."""
    if not writes_pending(project) and not any(map(parse_name, paths)):
        return paths
    line = find_line(project)
    own_keys = line.keys
    is_add_only = writes_pending(project)
    root_files = {locate_journal(project), locate_ledger(project)}

    from sessionloop.records.pending.ownership import has_lost_its_branch

    def is_for_branch(path: str) -> bool:
        name = parse_name(path)
        if name is None:
            return not is_add_only or (path not in root_files and not is_handoff(path))
        if not project.exists(path):
            return not is_add_only
        return path == handoff_path or name.line_key in own_keys or has_lost_its_branch(project, name)

    return list(filter(is_for_branch, paths))
