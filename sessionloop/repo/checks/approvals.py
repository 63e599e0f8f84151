"""What this user lets run in this clone: which commands, and on whose code. It is kept outside every repo."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import files, text, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.base.legacy import approvals as format_1
from sessionloop.base.secrets.sanitize import sanitize_text
from sessionloop.repo.git import status
from sessionloop.repo.project.identity import make_random_id, read_random_id
from sessionloop.repo.project.project import Project, once_per_project
from sessionloop.repo.project.trunk import (
    find_trunk,
    list_branch_names,
    list_branch_tips,
    list_trusted_remotes,
    name_default_trunk,
    read_branch,
)

# While git waits for a conflict to be settled, the worktree has the files of these too.
_INCOMING = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD")


class _Approvals(NamedTuple):
    """`commands` has each command's digest, with the strangers' commits that it may run on.

    `own_heads` has, by branch, the last commit that was seen to hold no stranger's code. That stays true after git
    has forgotten how it came here. `trunk` is the trunk's name as of such a commit, since the config of a
    stranger's commit could name its own branch.
    """

    commands: dict[str, list[str]]
    own_heads: dict[str, str]
    trunk: str = ""


def filter_approved(project: Project, commands: Iterable[str]) -> set[str]:
    """Those of the commands that may run on the code that is checked out."""
    if not project.may_run_commands:
        return set()
    approved = _read_approvals(project).commands
    if approved and format_1.locate_file(project.repo.common_dir).exists():
        with suppress(Failure), project.lock():
            _write_approvals(project, _read_approvals(project))

    def may_run(command: str) -> bool:
        allowed = approved.get(_digest_command(command))
        return allowed is not None and find_strangers(project).issubset(allowed)

    return {command for command in commands if command in project.approved_once or may_run(command)}


def has_approvals(project: Project) -> bool:
    return bool(_read_approvals(project).commands)


def explain_refusal(project: Project, command: str) -> str:
    """Why a command that may not run may not."""
    allowed = _read_approvals(project).commands.get(_digest_command(command))
    if allowed is None:
        return "not approved for this clone"
    commit = min(find_strangers(project).difference(allowed), default="")
    return f"not approved for the code of {commit[:7]}, which was not made in this clone and is not on its remote"


def approve(project: Project, commands: Iterable[str], *, with_trunk: bool = False) -> None:
    """Approve commands, on this checkout's code too. If that cannot be saved, they count for this run alone."""
    given = set(commands)
    project.approved_once |= given
    if not given or project.writer.dry_run:
        return
    strangers = find_strangers(project)
    with project.lock():
        approvals = _read_approvals(project)
        if with_trunk and not strangers:
            approvals = approvals._replace(trunk=find_trunk(project).name)
        for digest in map(_digest_command, given):
            approvals.commands[digest] = sorted(strangers.union(approvals.commands.get(digest, ())))
        _write_approvals(project, approvals)


def revoke(project: Project, commands: Iterable[str] | None = None) -> None:
    """Withdraw the approval of some commands, or of all."""
    with project.lock():
        approvals = _read_approvals(project)
        for digest in list(approvals.commands) if commands is None else map(_digest_command, commands):
            approvals.commands.pop(digest, None)
        _write_approvals(project, approvals)


def filter_recordable(project: Project, commands: tuple[str, ...]) -> tuple[str, ...]:
    """The commands that can be written down. Redacting one would make it another command."""
    recordable = tuple(command.strip() for command in commands if sanitize_text(command) == command.strip())
    if len(recordable) < len(commands):
        project.warn("a command holds a secret or a control code, so it is not recorded; use a variable in it")
    return recordable


@once_per_project
def find_strangers(project: Project) -> frozenset[str]:
    """The commits in the checkout that a command must be approved for, beside its text."""
    head = project.history.resolve("HEAD")
    if head is None:
        return frozenset()
    checked_out = {head}
    if status.find_operation(project.repo):
        checked_out.update(filter(None, map(project.history.resolve, _INCOMING)))
    if project.may_start_git and (project.root / ".jj").is_dir():
        from sessionloop.repo.git import jujutsu

        checked_out.update(jujutsu.list_working_copy(project.repo))
    approvals = _read_approvals(project)
    if checked_out.issubset(approvals.own_heads.values()):
        return frozenset()
    strangers = _search_history(project, checked_out, approvals)
    if not strangers:
        with suppress(Failure), project.lock():
            _remember_own_head(project, head)
    return frozenset(strangers)


def _search_history(project: Project, checked_out: set[str], approvals: _Approvals) -> set[str]:
    """Whoever can push to the project's own remote can already change its CI, so that code counts as ours."""
    from sessionloop.repo.git import jujutsu
    from sessionloop.repo.git.provenance import Provenance

    traces = project.open_traces()
    tips = list_branch_tips(project)
    fetched = project.history.resolve("FETCH_HEAD")
    provenance = Provenance(traces, {**tips, "FETCH_HEAD": fetched} if fetched else tips)
    trunk = approvals.trunk or name_default_trunk(project)
    vouched = set(filter(None, [tips.get(f"refs/heads/{trunk}"), *approvals.own_heads.values()]))
    for remote in list_trusted_remotes(project, trunk):
        vouched.update(provenance.list_branch_commits(remote))
    strangers = provenance.find_strangers(checked_out, vouched)
    asked: set[str] = set()
    # Git's reflogs do not tell which commits jj made. Their earlier states can lead to more of them.
    while project.may_start_git and (versions := jujutsu.read_versions(project.repo, strangers - asked)):
        asked |= strangers
        for commit, version in versions.items():
            if version.is_made_here:
                provenance.note_made_here(commit, version.predecessors)
        strangers = provenance.find_strangers(checked_out, vouched)
    return strangers


def trusts_remote(project: Project, name: str) -> bool:
    trunk = _read_approvals(project).trunk or name_default_trunk(project)
    return any(remote.name == name for remote in list_trusted_remotes(project, trunk))


def vouch_for(project: Project, head: str) -> None:
    """For work that was sent to the project's own remote, where it is on no branch."""
    with project.lock():
        approvals = _read_approvals(project)
        own_heads = approvals.own_heads | {read_branch(project) or "": head}
        _write_approvals(project, approvals._replace(own_heads=own_heads))


def _remember_own_head(project: Project, head: str) -> None:
    approvals = _read_approvals(project)
    names = list_branch_names(project)
    own_heads = {name: commit for name, commit in approvals.own_heads.items() if name in names}
    own_heads[read_branch(project) or ""] = head
    _write_approvals(project, _Approvals(approvals.commands, own_heads, find_trunk(project).name))


def _digest_command(command: str) -> str:
    """Only this is kept of a command, since a command can hold a secret."""
    return text.digest(command, size=64)


def _locate_file(name: str) -> Path:
    return user_dirs.state_folder() / "approved" / f"{name}.json"


def _read_approvals(project: Project) -> _Approvals:
    """A file that is missing or damaged approves nothing."""
    id = read_random_id(project)
    with suppress(Failure, ValueError, TypeError, KeyError, AttributeError):
        if id and (content := files.read(_locate_file(f"clone-{id}"))):
            values = json.loads(content)
            commands = {digest: list(map(str, commits)) for digest, commits in values["commands"].items()}
            own_heads = {name: str(commit) for name, commit in values["own_heads"].items()}
            return _Approvals(commands, own_heads, str(values["trunk"]))
        return _Approvals(format_1.read_commands(project.repo.common_dir), {})
    return _Approvals({}, {})


def _write_approvals(project: Project, approvals: _Approvals) -> None:
    """The caller holds the lock."""
    content = json.dumps({"version": 2, "clone": str(project.repo.common_dir), **approvals._asdict()}, indent=1)
    path = _locate_file(f"clone-{make_random_id(project)}")
    project.writer.put(path, content.encode(), mode=files.OWNER_ONLY, listed=False)
    project.writer.remove(format_1.locate_file(project.repo.common_dir), listed=False)
