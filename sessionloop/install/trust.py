"""trust: the commands that this repo would run, and whether this user allows them."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.ledger.query import read_decisions
from sessionloop.records.resources.store import read_resources
from sessionloop.repo.checks import approvals, presets
from sessionloop.repo.git.snapshot import Commit
from sessionloop.repo.project.check_config import CommandSource
from sessionloop.repo.project.project import Project
from sessionloop.safety.drift.checks import collect_checks
from sessionloop.safety.drift.known import list_deploy_baselines


class RepoCommand(NamedTuple):
    name: str
    command: str
    source: CommandSource
    approved: bool = False


class TrustRequest(NamedTuple):
    """`only` limits the request to the commands from one source. The config's include the decisions' checks."""

    only: str | None = None
    without_asking: bool = False
    list_only: bool = False
    revoke: bool = False


class TrustOutcome(Enum):
    REVOKED = auto()
    LISTED = auto()
    APPROVED = auto()
    DECLINED = auto()
    COULD_NOT_ASK = auto()


class TrustResult(NamedTuple):
    """`commands` are as they were before this run approved any."""

    outcome: TrustOutcome
    commands: tuple[RepoCommand, ...] = ()


def trust(
    project: Project, request: TrustRequest, ask_user: Callable[[list[RepoCommand]], bool] | None = None
) -> TrustResult:
    """`ask_user` shows the waiting commands and returns whether they may run. It is None if nobody can be asked."""
    if request.revoke:
        _revoke_approvals(project, request.only)
        return TrustResult(TrustOutcome.REVOKED)
    commands = list_commands(project, request.only)
    waiting = select_waiting(commands)
    if request.list_only or not waiting or project.writer.dry_run:
        return TrustResult(TrustOutcome.LISTED, commands)
    if not request.without_asking:
        if ask_user is None:
            return TrustResult(TrustOutcome.COULD_NOT_ASK, commands)
        if not ask_user(waiting):
            return TrustResult(TrustOutcome.DECLINED, commands)
    approvals.approve(project, [entry.command for entry in waiting], with_trunk=True)
    return TrustResult(TrustOutcome.APPROVED, commands)


def list_commands(project: Project, only: str | None = None) -> tuple[RepoCommand, ...]:
    commands = [entry for entry in _find_commands(project, only) if entry.command]
    if only is not None:
        sources = {only, CommandSource.LEDGER} if only == CommandSource.CONFIG else {only}
        commands = [entry for entry in commands if entry.source in sources]
    approved = approvals.filter_approved(project, [entry.command for entry in commands])
    return tuple(entry._replace(approved=entry.command in approved) for entry in commands)


def list_strangers(project: Project) -> list[Commit]:
    """The commits of a stranger that an approval would now let the commands run on."""
    return [project.history.list_commits(id, None, 1)[0] for id in sorted(approvals.find_strangers(project))]


def select_waiting(commands: tuple[RepoCommand, ...]) -> list[RepoCommand]:
    return [entry for entry in commands if not entry.approved]


def _find_commands(project: Project, only: str | None) -> Iterator[RepoCommand]:
    """One for every place that can hold a command. Where none is set, its text is empty."""
    config = project.config
    # The config's commands can be approved without reading the handoff.
    baselines = {}
    if only != CommandSource.CONFIG:
        baselines = list_deploy_baselines(project, read_handoff(project).handoff)
    for check in collect_checks(project, baselines, read_decisions(project).decisions):
        yield RepoCommand(check.key, check.approved_text, check.source)
    for name, gate in config.gates.items():
        yield RepoCommand(name, presets.build_command(gate), CommandSource.CONFIG)
    yield RepoCommand("shutdown", config.shutdown, CommandSource.CONFIG)
    for resource in read_resources(project).values():
        yield RepoCommand(resource.name, resource.check, CommandSource.RESOURCE)
        yield RepoCommand(resource.name, resource.stop, CommandSource.RESOURCE)


def _revoke_approvals(project: Project, only: str | None) -> None:
    if only is None:
        # This also withdraws the approval of commands that the repo no longer names.
        approvals.revoke(project)
    else:
        approvals.revoke(project, [entry.command for entry in list_commands(project, only)])
