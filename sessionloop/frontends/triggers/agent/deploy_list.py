"""Is a command one of the config's `deploy_commands`? A mistake in the config does not empty that list."""

import re

from sessionloop.base.shell.listed import is_command_like
from sessionloop.base.shell.powershell import respell_powershell
from sessionloop.base.shell.shell_script import Command
from sessionloop.frontends.triggers.agent.deploy_filter import DEPLOY_KEY, skim_configs
from sessionloop.frontends.triggers.agent.protocol import reopen_tolerantly
from sessionloop.repo.project.project import Project, once_per_project

# After the key: the rest of its line, and each later line up to the next key.
_ROUGH_VALUE = r"""["']?[ \t]*[:=]?(.*(?:\n(?![ \t]*["']?\w[\w -]*["']?:(?:\s|$)).*)*)"""
_ROUGH_COMMENT = r"(?m)\s#.*"
_ROUGH_ITEM = r"[^,\[\]\n]+"


def is_deploy(project: Project, command: Command) -> bool:
    words = command.words
    patterns = _list_deploy_commands(project)
    if command.is_powershell:
        # PowerShell ignores letter case.
        words = [word.lower() for word in words]
        patterns = [respell_powershell(pattern).lower() for pattern in patterns]
    return any(is_command_like(words, pattern.split()) for pattern in patterns if pattern.strip())


@once_per_project
def _list_deploy_commands(project: Project) -> list[str]:
    tolerant = reopen_tolerantly(project)
    commands = list(tolerant.config.deploy_commands)
    if tolerant.has_config_fault:
        commands += _read_roughly(skim_configs(project))
    return commands


def _read_roughly(configs: str) -> list[str]:
    """The mistake may be in this very setting, as with a missing bracket or a tab."""
    values = re.findall(DEPLOY_KEY + _ROUGH_VALUE, re.sub(_ROUGH_COMMENT, "", configs))
    return [item.strip(" \t-'\"{}") for value in values for item in re.findall(_ROUGH_ITEM, value)]
