"""Pre-push hooks that git's config declares. Git runs each with all the refs, whatever the hooks folder holds."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import programs
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure
from sessionloop.install.git_hook import scripts
from sessionloop.install.git_hook.manager import INSTALL_FIX, HookProblem
from sessionloop.install.git_hook.shell_script import calls_gate, find_script_problem
from sessionloop.repo.git.health import require_usable_git
from sessionloop.repo.project.project import Project

_EVENT = "pre-push"
_FIRST_VERSION = (2, 54)
_OFF = ("false", "no", "off", "0")
_CALL = "sessionloop hook git pre-push"
# Git adds the hook's arguments to the command. After anything but a plain call, they and the exit code go astray.
_PLAIN_CALL = (
    r"""(?:exec )?(?P<program>(?:[^\s;&|#]|\\ )+|"[^"]+"|'[^']+')"""
    r"""(?P<rest>(?: -\w| sessionloop)* hook git pre-push)?(?: "\$@")?"""
)


class DeclaredHook(NamedTuple):
    """One that calls the gate. `key` is that of its command."""

    key: str
    problem: HookProblem | None


def find_declared_hook(project: Project) -> DeclaredHook | None:
    """Of several, one that works."""
    settings = [(key, value) for key, value in project.open_traces().list_settings() if key.startswith("hook.")]
    last = dict(settings)
    hooks = []
    for key, command in last.items():
        if key.endswith(".command") and calls_gate(f"{command}\n{_read_called_script(project, command)}"):
            name = key.removesuffix(".command")
            problem = _find_off_switch(project, name, settings) or _judge_command(project, key, command)
            hooks.append(DeclaredHook(key, problem))
    return min(hooks, key=lambda hook: hook.problem is not None, default=None)


def find_event_switch(project: Project) -> HookProblem | None:
    """Git's manual says that it stops every hook, though 2.56 still runs the one in the hooks folder."""
    problem = _find_disabled(f"hook.{_EVENT}", project.open_traces().list_settings())
    if problem is None or not _reads_declarations(project):
        return None
    return problem._replace(message=f"{problem.message}, which may turn this hook off", is_doubt=True)


def _find_off_switch(project: Project, name: str, settings: list[tuple[str, str]]) -> HookProblem | None:
    if not _reads_declarations(project):
        version = ".".join(map(str, _FIRST_VERSION))
        return HookProblem(f"{name} is declared in git's config, which takes git {version}", INSTALL_FIX)
    is_wanted = False
    for key, value in settings:
        # An empty value takes back the events before it.
        if key == f"{name}.event" and value in ("", _EVENT):
            is_wanted = bool(value)
    if not is_wanted:
        fix = f"run {show_command('git config --add', f'{name}.event', _EVENT)}"
        return HookProblem(f"{name} is not declared for the event {_EVENT}", fix)
    return _find_disabled(name, settings) or _find_disabled(f"hook.{_EVENT}", settings)


def _find_disabled(name: str, settings: list[tuple[str, str]]) -> HookProblem | None:
    key = f"{name}.enabled"
    if dict(settings).get(key, "true").lower() not in _OFF:
        return None
    return HookProblem(f"{key} is false", f"run {show_command('git config --replace-all', key, 'true')}")


def _reads_declarations(project: Project) -> bool:
    return tuple(map(int, re.findall(r"\d+", require_usable_git(project.repo))[:2])) >= _FIRST_VERSION


def _judge_command(project: Project, key: str, command: str) -> HookProblem | None:
    fix = f"run {show_command('git config --replace-all', key, _CALL)}"
    call = re.fullmatch(_PLAIN_CALL, command.strip())
    if call is None:
        return HookProblem(f"{key} calls sessionloop in a way that may not stop a push", fix)
    path = _locate_program(project, call["program"])
    if path is None or not os.access(path, os.X_OK):
        return HookProblem(f"{key} names {call['program']}, which cannot be run", INSTALL_FIX)
    if call["rest"]:
        is_ours = "sessionloop" in (path.stem, *call["rest"].split())
        return None if is_ours else HookProblem(f"{key} may not call sessionloop", fix, is_doubt=True)
    if scripts.is_our_script(path):
        return None
    problem = find_script_problem(scripts.read_script(path), project.writer.format_path(path))
    return problem._replace(fix=fix) if problem else None


def _read_called_script(project: Project, command: str) -> str:
    """A command can be just the path of a script."""
    call = re.fullmatch(_PLAIN_CALL, command.strip())
    path = _locate_program(project, call["program"]) if call and not call["rest"] else None
    with suppress(Failure):
        return scripts.read_script(path) if path else ""
    return ""


def _locate_program(project: Project, word: str) -> Path | None:
    try:
        name = os.path.expandvars(os.path.expanduser(" ".join(shlex.split(word))))
    except ValueError:
        return None
    found = project.root / name if os.path.dirname(name) else programs.find_program(name, project.root)
    return Path(found) if found and os.path.isfile(found) else None
