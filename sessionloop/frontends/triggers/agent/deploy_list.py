"""Which of the config's deploy commands is this one? A mistake in the config does not empty that list."""

import re

from sessionloop.base.shell.listed import is_listed_as
from sessionloop.base.shell.shell_script import Command
from sessionloop.frontends.triggers.agent.deploy_filter import COMMANDS_KEY, DEPLOY_KEY, TARGETS_KEY, skim_configs
from sessionloop.frontends.triggers.agent.protocol import reopen_tolerantly
from sessionloop.repo.project.config import Config
from sessionloop.repo.project.project import Project, once_per_project

# After the key: the rest of its line, and each later line up to the next key.
_ROUGH_VALUE = r"""["']?[ \t]*[:=]?(.*(?:\n(?![ \t]*["']?\w[\w -]*["']?:(?:\s|$)).*)*)"""
# On one line, a value ends with its list or at the next key, as in `{commands: [ship], refs: [main]}`.
_ROUGH_END = r"""\]|,\s*["']?\w+["']?:\s"""
_ROUGH_COMMENT = r"(?m)\s#.*"
_ROUGH_ITEM = r"[^,\[\]\n]+"


def select_entries(project: Project, command: Command) -> tuple[str, ...]:
    return tuple(entry for entry in _list_entries(project) if is_listed_as(command, entry))


@once_per_project
def _list_entries(project: Project) -> list[str]:
    tolerant = reopen_tolerantly(project)
    entries = list(tolerant.config.deploy_commands)
    for target in tolerant.config.targets.values():
        entries += target.commands
    if tolerant.has_config_fault:
        entries += _read_roughly(re.sub(_ROUGH_COMMENT, "", skim_configs(project)))
    return list(dict.fromkeys(entries))


def _read_roughly(configs: str) -> list[str]:
    """The mistake may be in these very settings, as with a missing bracket or a tab."""
    values = re.findall(DEPLOY_KEY + _ROUGH_VALUE, configs)
    # The targets go on until the next setting, however they are indented. A `command` elsewhere is no deploy.
    for targets in re.findall(rf"{TARGETS_KEY}((?s:.*?))(?=\n(?:{'|'.join(Config._fields)}):|\Z)", configs):
        for rest in re.split(COMMANDS_KEY, targets)[1:]:
            values += re.findall(f"^{_ROUGH_VALUE}", rest)
    lists = [re.split(_ROUGH_END, value)[0] for value in values]
    return [item.strip(" \t-'\"{}") for text in lists for item in re.findall(_ROUGH_ITEM, text)]
