"""What `doctor` looks for in a coding agent's files."""

from functools import reduce
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import files
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import BadInput, Failure
from sessionloop.base.hosts.shared.records import Record
from sessionloop.install.agent_hosts import HostInstall, is_someone_elses_command
from sessionloop.install.hook_settings import HookSettings
from sessionloop.repo.project.layout import Layout


class CommandClash(NamedTuple):
    message: str
    fix: str


def list_missing_events(install: HostInstall) -> list[str]:
    """A host adds up the hooks of a project's shared and personal settings, so either may hold ours."""
    match _read_all_settings(install):
        case [first, *others]:
            missing = first.list_missing_events()
            return [event for event in missing if all(event in other.list_missing_events() for other in others)]
        case _:
            return []


def find_off_switch(install: HostInstall) -> Path | None:
    """The settings file that turns all hooks off in this project, unless a stronger one turns them on again."""
    hooks = install.host.hooks
    if hooks is None or install.host.plugin_file:
        return None
    layers = _read_switches(install._replace(for_user=True)) | _read_switches(install._replace(for_user=False))
    if not hooks.are_turned_off(reduce(_lay_over, layers.values())):
        return None
    return next((path for path, values in reversed(layers.items()) if hooks.are_turned_off(values)), None)


def _read_switches(install: HostInstall) -> dict[Path, Record]:
    """The files that could turn hooks off in this place, the weakest first."""
    if not (install.host.hooks and install.host.hooks.switch_file):
        return {settings.path: settings.values for settings in _read_all_settings(install)}
    import tomllib

    path = install.locate_host_file(install.host.hooks.switch_file)
    try:
        return {path: tomllib.loads((files.read(path) or b"").decode("utf-8-sig"))}
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}", "mend it, then run this again") from error


def find_command_clash(install: HostInstall) -> CommandClash | None:
    """A host may rename a slash command that is installed both for the user and for the project."""
    prefix = install.host.clashing_command_prefix
    if not prefix:
        return None
    try:
        users, projects = (_list_our_commands(install._replace(for_user=for_user)) for for_user in (True, False))
    except Failure:
        return None
    if not any(name in users and users[name] != path for name, path in projects.items()):
        return None
    message = (
        f"{install.name} has our slash commands for both the user and the project, "
        f"so it renames them and /session-wrap is /{prefix}session-wrap"
    )
    fix = f"run {show_command('sessionloop uninstall', install.name, '--user')}"
    if install.project.layout is not Layout.PRIVATE:
        fix += ", or the same without --user to keep the install that serves your other projects"
    return CommandClash(message, fix)


def _list_our_commands(install: HostInstall) -> dict[str, Path]:
    paths = [path for path in install.build_command_files() if path.is_file()]
    return {path.name: path.resolve() for path in paths if not is_someone_elses_command(path)}


def list_stale_parts(install: HostInstall) -> list[str]:
    """Which of the hooks, the skill and the commands `install` would bring up to date."""
    layers = _read_all_settings(install)
    if install.is_personal:
        # The private layout leaves the shared settings as they are.
        layers = layers[-1:]
    old_hooks = [layer.path for layer in layers if layer.is_outdated]
    if list_missing_events(install):
        old_hooks.append(layers[-1].path)
    old_commands = [
        path for path in _list_differing(install.build_command_files()) if not is_someone_elses_command(path)
    ]
    parts = {"hooks": old_hooks, "skill": _list_differing(install.build_skill_files()), "commands": old_commands}
    return [name for name, paths in parts.items() if any(map(install.may_change, paths))]


def _read_all_settings(install: HostInstall) -> list[HookSettings]:
    return [HookSettings(path, install.name) for path in install.list_settings_files()]


def _lay_over(weaker: Record, stronger: Record) -> Record:
    merged = dict(weaker)
    for key, value in stronger.items():
        if isinstance(value, dict) and isinstance(merged.get(key), dict):
            value = _lay_over(merged[key], value)
        merged[key] = value
    return merged


def _list_differing(expected: dict[Path, bytes]) -> list[Path]:
    """Line ends do not count, since git may convert them in a checkout."""
    return [path for path, data in expected.items() if (files.read(path) or b"").splitlines() != data.splitlines()]
