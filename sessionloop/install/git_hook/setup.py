"""Putting the pre-push hook in place, and taking it out, without harm to any other hook.

A hook that was there before is moved aside, and the shim runs it first. Where a hook manager is in charge, we write
only the launcher, and tell the user what to add.
"""

import os
from contextlib import suppress
from pathlib import Path

from sessionloop.base.core import files, text
from sessionloop.base.core.errors import Failure
from sessionloop.install.git_hook import pre_commit, scripts
from sessionloop.install.git_hook.declared import find_declared_hook
from sessionloop.install.git_hook.location import HookLocation, locate_hook
from sessionloop.install.git_hook.manager import Advice, HookManager
from sessionloop.install.git_hook.problems import find_way_around
from sessionloop.install.git_hook.shell_script import calls_gate, find_script_problem
from sessionloop.install.replaced import keep_copies
from sessionloop.repo.project.project import Project

_EXECUTABLE = 0o755
# The shim's own name, and those that pre-commit and lefthook move it to.
_SHIM_NAMES = ("pre-push", pre_commit.LEGACY_NAME, "pre-push.old")


def install_hook(project: Project) -> Advice:
    advice = _put_in_place(project)
    if gap := find_way_around(project):
        return advice._replace(text=text.join_paragraphs(f"{gap.message}.\n  fix: {gap.fix}", advice.text))
    return advice


def _put_in_place(project: Project) -> Advice:
    location = locate_hook(project)
    declared = find_declared_hook(project)
    # A shim that is there already is kept up to date.
    is_declared = declared is not None and declared.problem is None and not scripts.is_our_script(location.slot)
    if not is_declared and location.manager is None and not _calls_gate_soundly(location.slot):
        is_taken = os.path.lexists(location.slot) and not scripts.is_our_script(location.slot)
        _install_shim(project, location, is_taken=is_taken)
        name = project.writer.format_path(location.earlier_hook)
        if calls_gate(scripts.read_script(location.earlier_hook)):
            return Advice(f"The gate now runs after {name}. Take sessionloop out of that file, or it runs twice.")
        return Advice(f"Your own hook still runs first, from {name}.") if is_taken else Advice()
    project.writer.put(scripts.locate_launcher(project), scripts.build_launcher(), mode=_EXECUTABLE)
    if is_declared or location.manager is None:
        return Advice()
    return _advise(location.manager)


def uninstall_hook(project: Project) -> Advice:
    location = locate_hook(project)
    declared = find_declared_hook(project)
    project.writer.remove(scripts.locate_launcher(project))
    if location.hook.is_relative_to(project.repo.common_dir):
        _remove_shims(project, location)
    if location.manager:
        configs = location.manager.list_configs()
    else:
        configs = [location.slot]
    callers = [
        path for path in configs if calls_gate(scripts.read_script(path)) and not scripts.is_our_script(path)
    ]
    if pre_commit.lists_our_entry(project):
        callers.append(project.root / pre_commit.CONFIG_NAME)
    places = list(map(project.writer.format_path, callers))
    if declared:
        places.append(f"{declared.key} in git's config")
    if places:
        return Advice(f"Take sessionloop out of {' and '.join(places)} too.")
    return Advice()


def _advise(manager: HookManager) -> Advice:
    problem = manager.find_problem()
    if problem is None:
        return Advice()
    if problem.needs_snippet:
        return manager.advise()
    return Advice(f"A push could go unchecked: {problem.message}.\n  fix: {problem.fix}")


def _calls_gate_soundly(hook: Path) -> bool:
    """Whether this is the user's own hook, and needs no shim after it."""
    if scripts.is_our_script(hook) or not os.access(hook, os.X_OK):
        return False
    return find_script_problem(scripts.read_script(hook), hook.name) is None


def _install_shim(project: Project, location: HookLocation, *, is_taken: bool) -> None:
    if is_taken:
        _move_hook_aside(project, location)
    else:
        keep_copies(project, {location.slot: scripts.build_shim()})
    project.writer.put(location.slot, scripts.build_shim(), mode=_EXECUTABLE)


def _move_hook_aside(project: Project, location: HookLocation) -> None:
    earlier_hook = location.earlier_hook
    # A tool such as git-lfs may have put the same hook back.
    if os.path.lexists(earlier_hook) and files.read(earlier_hook) != files.read(location.slot):
        raise Failure(
            f"{location.slot} was replaced, and an older hook waits in {earlier_hook}", "join or remove one"
        )
    project.writer.move(location.slot, earlier_hook)
    if project.writer.dry_run:
        return
    # A hook may use the files beside it, so it gets a link to each of them.
    hooks_folder = location.slot.parent
    for name in files.list_names(hooks_folder):
        with suppress(OSError):
            earlier_hook.with_name(name).symlink_to(Path("..", hooks_folder.name, name))


def _remove_shims(project: Project, location: HookLocation) -> None:
    shims = [path for path in map(location.hook.with_name, _SHIM_NAMES) if scripts.is_our_script(path)]
    for shim in shims:
        project.writer.remove(shim)
    if not os.path.lexists(location.earlier_hook):
        return
    if shims:
        _restore_earlier_hook(project, location, shims[0])
    elif not os.path.lexists(location.slot):
        # `pre-commit install --overwrite` has removed the shim.
        _restore_earlier_hook(project, location, location.slot)


def _restore_earlier_hook(project: Project, location: HookLocation, target: Path) -> None:
    project.writer.move(location.earlier_hook, target)
    if project.writer.dry_run:
        return
    folder = location.earlier_hook.parent
    with suppress(OSError):
        for path in folder.iterdir():
            if path.is_symlink():
                path.unlink()
        folder.rmdir()
