"""The pre-push hook, called by git itself or by the pre-commit tool."""

import os
import re
import sys
from pathlib import Path

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure, as_failure
from sessionloop.frontends.views.push import render_push, render_push_failure
from sessionloop.frontends.views.reply import print_reply
from sessionloop.repo.git import discover, health
from sessionloop.repo.git.ids import FULL_ID, parse_id
from sessionloop.repo.project.project import Project
from sessionloop.safety.deploy.push import check_push_and_deploys
from sessionloop.safety.gates.finding import Finding
from sessionloop.safety.gates.protocol import RefUpdate

_DEFAULT_REMOTE = "origin"
# The first field is whatever the user typed, and can hold spaces.
_REF_LINE = rf".+ (?P<new>{FULL_ID}) (?P<ref>[^ ]+) (?P<old>{FULL_ID})"
_STDIN_FIX = "give the gate the hook's stdin as git wrote it; `sessionloop doctor` checks the hook"


def run_push_gate(args: list[str], *, under_pre_commit: bool) -> int:
    """Any error stops the push, since the gate could not look."""
    try:
        repo = _find_repo()
        # Git runs a hook at the root, and says here where the user stands.
        project = Project(repo, folder=repo.root / os.environ.get("GIT_PREFIX", ""), dry_run=True)
        if under_pre_commit:
            from sessionloop.frontends.triggers.pre_commit_entry import check_push_from_pre_commit

            findings = check_push_from_pre_commit(project)
        else:
            findings = _check_push_from_git(project, args)
        reply = render_push(project, findings)
    except Exception as error:
        project = None
        reply = render_push_failure(as_failure(error))
    print_reply(reply, project, as_json=False)
    return reply.code


def _find_repo() -> discover.Repo:
    """Git runs the hook at the root of the worktree, or in the git folder of a bare repo."""
    folder = Path.cwd().resolve()
    is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir() and not (folder / ".git").exists()
    if is_bare:
        return discover.open_at(folder, folder)
    return discover.find(folder)


def _check_push_from_git(project: Project, args: list[str]) -> tuple[Finding, ...]:
    """Git names the remote in the first argument, and writes a line for each ref to stdin."""
    remote = _DEFAULT_REMOTE
    if args:
        remote = args[0]
    lines = _read_lines()
    if not lines:
        _refuse_lost_refs(project)
    updates = list(map(_parse_update, lines))
    # A ref that is deleted has no new id.
    ids = [update.new for update in updates if parse_id(update.new)]
    if ids and (missing := health.list_missing_objects(project.repo, ids)):
        raise Failure(f"the push names {missing[0]}, which {project.root} does not have", _STDIN_FIX)
    return check_push_and_deploys(project, remote, updates)


def _read_lines() -> list[str]:
    if not sys.stdin or sys.stdin.isatty():
        raise Failure("git's list of refs is not on stdin", _STDIN_FIX)
    try:
        lines = [os.fsdecode(line).strip(" \t\r\n") for line in sys.stdin.buffer]
    except OSError as error:
        raise Failure(f"could not read git's list of refs: {error.strerror}", _STDIN_FIX) from error
    return [line for line in lines if line]


def _parse_update(line: str) -> RefUpdate:
    fields = re.fullmatch(_REF_LINE, line)
    if fields is None:
        raise Failure(f"stdin holds `{text.shorten(line, 60)}`, which is not one of git's ref lines", _STDIN_FIX)
    return RefUpdate(fields["ref"], fields["new"], parse_id(fields["old"]))


def _refuse_lost_refs(project: Project) -> None:
    """Git gives no refs when all is up to date. It looks the same when another command has read them."""
    from sessionloop.install.git_hook.location import locate_hook
    from sessionloop.install.git_hook.problems import find_hook_problem

    problem = find_hook_problem(project, locate_hook(project))
    if problem and problem.loses_refs:
        raise Failure(f"the gate was told of no ref: {problem.message}", problem.fix)
