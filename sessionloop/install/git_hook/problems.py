"""Whether a push from this clone would really be checked."""

import os
from pathlib import Path

from sessionloop.base.core import files, programs
from sessionloop.base.core.advice import show_command
from sessionloop.install.git_hook import pre_commit, scripts
from sessionloop.install.git_hook.declared import find_declared_hook, find_event_switch
from sessionloop.install.git_hook.location import HookLocation
from sessionloop.install.git_hook.manager import INSTALL_FIX, HookProblem
from sessionloop.install.git_hook.shell_script import calls_gate, find_script_problem
from sessionloop.repo.git import jujutsu
from sessionloop.repo.project.project import Project


def find_caller(project: Project, location: HookLocation) -> str | HookProblem:
    """Where git finds the gate, or why a push could go unchecked. One call that works is enough."""
    declared = find_declared_hook(project)
    if declared and declared.problem is None:
        return f"{declared.key} in git's config"
    problem = find_hook_problem(project, location)
    if problem and not problem.is_doubt and declared and declared.problem:
        return declared.problem
    caller = location.manager.list_configs()[0] if location.manager and not problem else location.slot
    return problem or find_event_switch(project) or project.writer.format_path(caller)


def find_way_around(project: Project) -> HookProblem | None:
    if not jujutsu.is_colocated(project.repo):
        return None
    fix = "run `sessionloop gate` before it, or push with `git push`"
    return HookProblem("`jj git push` runs no git hook, so it skips the push gate", fix, is_doubt=True)


def find_hook_problem(project: Project, location: HookLocation) -> HookProblem | None:
    if location.manager:
        return _choose_worst(location.manager.find_problem(), _find_launcher_problem(project))
    if location.is_under_pre_commit and not os.access(location.hook, os.X_OK):
        name = project.writer.format_path(location.hook)
        return HookProblem(f"{name} is not executable", f"run {show_command('chmod +x', name)}")
    if scripts.is_our_script(location.slot):
        return _find_problem_in_ours(project, location.slot, scripts.build_shim())
    script = scripts.read_script(location.slot)
    if not calls_gate(script):
        return HookProblem(_describe_missing_shim(project, location), INSTALL_FIX)
    name = project.writer.format_path(location.slot)
    if problem := find_script_problem(script, name):
        return problem._replace(fix=INSTALL_FIX)
    if not os.access(location.slot, os.X_OK):
        return HookProblem(f"{name} is not executable", INSTALL_FIX)
    return _find_launcher_problem(project)


def _choose_worst(*candidates: HookProblem | None) -> HookProblem | None:
    problems = [problem for problem in candidates if problem]
    return min(problems, key=lambda problem: problem.is_doubt, default=None)


def _describe_missing_shim(project: Project, location: HookLocation) -> str:
    if not location.is_under_pre_commit:
        return "the pre-push hook is not installed"
    if pre_commit.lists_our_entry(project):
        return f"only the entry in {pre_commit.CONFIG_NAME} runs the gate, and pre-commit skips it for a tag"
    return f"the pre-push hook is not installed; `pre-commit install --overwrite` removes {location.slot.name}"


def _find_launcher_problem(project: Project) -> HookProblem | None:
    launcher = scripts.locate_launcher(project)
    if os.access(launcher, os.X_OK):
        return _find_problem_in_ours(project, launcher, scripts.build_launcher())
    is_on_path = programs.find_program("sessionloop", project.root) is not None
    return HookProblem("a push is checked only where PATH has sessionloop", INSTALL_FIX, is_doubt=is_on_path)


def _find_problem_in_ours(project: Project, path: Path, expected: bytes) -> HookProblem | None:
    name = project.writer.format_path(path)
    if not os.access(path, os.X_OK):
        return HookProblem(f"{name} is not executable", INSTALL_FIX)
    if files.read(path) != expected:
        return HookProblem(
            f"{name} was edited, or is for another installation or version of sessionloop", INSTALL_FIX
        )
    return None
