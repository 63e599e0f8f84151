"""Which repos would a script deploy from?"""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sessionloop.base.shell.shell_script import Command, list_commands
from sessionloop.frontends.triggers.agent.deploy_filter import may_list
from sessionloop.frontends.triggers.agent.protocol import open_project, reopen_tolerantly
from sessionloop.repo.project.project import Project


def find_deploying_projects(home: Project | None, folder: Path, script: str, *, tool: str) -> list[Project]:
    """`home` is the conversation's project. It answers for a command that no other repo of ours lists."""
    open_once = cache(open_project)
    known = {project.root: project for project in filter(None, [home])}
    deploying = []
    for command in _read_commands(script, folder, tool):
        here = open_once(command.folder)
        if here:
            here = known.setdefault(here.root, here)
        if here and _is_listed(here, command):
            deploying.append(here)
            if here is home or _is_adopted(here):
                continue
        if home and home is not here and _is_listed(home, command):
            deploying.append(home)
    return list(dict.fromkeys(deploying))


def _read_commands(script: str, folder: Path, tool: str) -> Iterator[Command]:
    if tool != "PowerShell":
        yield from list_commands(script, folder)
    # On Windows, a host may run PowerShell under any tool's name.
    if tool == "PowerShell" or os.name == "nt":
        yield from list_commands(script, folder, is_powershell=True)


def _is_listed(project: Project, command: Command) -> bool:
    if not may_list(project, command.words[0]):
        return False
    from sessionloop.frontends.triggers.agent.deploy_list import is_deploy

    return is_deploy(project, command)


def _is_adopted(project: Project) -> bool:
    """The user's own config lists its commands in every repo, a submodule or a vendored one too."""
    from sessionloop.records.handoff.adoption import is_adopted

    return is_adopted(reopen_tolerantly(project))
