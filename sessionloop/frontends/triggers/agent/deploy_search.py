"""Which listed commands would a script run, and from which repos?"""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.shell.shell_script import Command, list_commands
from sessionloop.frontends.triggers.agent.deploy_filter import may_list
from sessionloop.frontends.triggers.agent.protocol import open_project, reopen_tolerantly
from sessionloop.repo.project.project import Project


class ListedDeploy(NamedTuple):
    project: Project
    # The command from its listed program on, without what it runs behind.
    words: tuple[str, ...]
    # The entries that it matches, in `deploy_commands` or a target's `commands`, as they are written there.
    listed: tuple[str, ...]


def read_commands(script: str, folder: Path, *, tool: str) -> list[Command]:
    commands: list[Command] = []
    if tool != "PowerShell":
        commands += list_commands(script, folder)
    # On Windows, a host may run PowerShell under any tool's name.
    if tool == "PowerShell" or os.name == "nt":
        commands += list_commands(script, folder, is_powershell=True)
    return commands


def find_deploys(home: Project | None, commands: list[Command]) -> list[ListedDeploy]:
    """`home` is the conversation's project. It answers for a command that no other repo of ours lists."""
    open_once = cache(open_project)
    known = {project.root: project for project in filter(None, [home])}
    deploys = []
    for command in commands:
        here = open_once(command.folder)
        if here:
            here = known.setdefault(here.root, here)
        if here and (deploy := _match(here, command)):
            deploys.append(deploy)
            if here is home or _is_adopted(here):
                continue
        if home and home is not here and (deploy := _match(home, command)):
            deploys.append(deploy)
    return list(dict.fromkeys(deploys))


def _match(project: Project, command: Command) -> ListedDeploy | None:
    if not may_list(project, command.words[0]):
        return None
    from sessionloop.frontends.triggers.agent.deploy_list import select_entries

    if listed := select_entries(project, command):
        return ListedDeploy(project, tuple(command.words), listed)
    return None


def _is_adopted(project: Project) -> bool:
    """The user's own config lists its commands in every repo, a submodule or a vendored one too."""
    from sessionloop.records.handoff.adoption import is_adopted

    return is_adopted(reopen_tolerantly(project))
