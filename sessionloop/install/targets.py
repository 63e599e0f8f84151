"""install and uninstall. Their target is an agent host, or git."""

from contextlib import nullcontext
from typing import NamedTuple

from sessionloop.base.core import programs, text
from sessionloop.base.core.errors import BadInput
from sessionloop.base.hosts.shared.registry import find_host, load_hosts
from sessionloop.install.agent_hosts import HostInstall, install_host, uninstall_host
from sessionloop.install.agent_problems import find_command_clash
from sessionloop.install.git_hook.manager import Advice
from sessionloop.install.git_hook.setup import install_hook, uninstall_hook
from sessionloop.install.merge_driver_setup import register_driver, unregister_driver
from sessionloop.records.handoff.setup_files import record_setup
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project

_GIT = "git"


class InstallRequest(NamedTuple):
    """With `for_user`, it is for all of the user's projects."""

    target: str
    for_user: bool = False


def list_targets() -> list[str]:
    return [*load_hosts(), _GIT]


def install(project: Project, request: InstallRequest) -> Advice:
    """Returns what the user must still do, if anything."""
    _check_request(request)
    if request.target == _GIT:
        with project.lock(), record_setup(project):
            if project.layout is not Layout.PRIVATE:
                register_driver(project)
            return install_hook(project)
    host_install = _locate_host_install(project, request)
    with nullcontext() if host_install.for_user else record_setup(project):
        install_host(host_install)
    if clash := find_command_clash(host_install):
        project.warn(f"{clash.message} (fix: {clash.fix})")
    if programs.find_program("sessionloop", project.root) is None:
        project.warn("`sessionloop` is not on PATH, and the agent needs it there; install it with pipx or uv")
    return Advice(host_install.host.advice)


def uninstall(project: Project, request: InstallRequest) -> Advice:
    """Returns what the user must still do, if anything."""
    _check_request(request)
    if request.target == _GIT:
        with project.lock(), record_setup(project):
            unregister_driver(project)
            return uninstall_hook(project)
    host_install = _locate_host_install(project, request)
    with nullcontext() if host_install.for_user else record_setup(project):
        uninstall_host(host_install)
    return Advice()


def _check_request(request: InstallRequest) -> None:
    if request.target == _GIT and request.for_user:
        raise BadInput("git's hook belongs to one clone", "leave out --user")


def _locate_host_install(project: Project, request: InstallRequest) -> HostInstall:
    host = find_host(request.target)
    if host is None:
        raise BadInput(f"there is no host `{request.target}`", text.suggest_nearest(request.target, list_targets()))
    install = HostInstall(project, request.target, host, request.for_user)
    if install.is_personal and not (host.hooks and host.hooks.personal_settings_file):
        project.warn(f"{request.target} has no personal settings for one project, so this is for all of yours")
        return install._replace(for_user=True)
    return install
