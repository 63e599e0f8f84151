"""Setting up a coding agent: the skill, slash commands and hooks, merged into what is already there."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import assets, files
from sessionloop.base.core.advice import to_ignore_pattern
from sessionloop.base.core.errors import BadInput, Failure
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.hosts.shared.host import Host
from sessionloop.install.hook_settings import HookSettings
from sessionloop.install.replaced import keep_copies
from sessionloop.repo.git import index
from sessionloop.repo.git.discover import list_other_worktrees
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project

# Each is a page of the skill, and gets the slash command `/session-NAME`.
FLOWS = (
    "wrap",
    "catchup",
    "checkpoint",
    "drift",
    "decide",
    "open-loops",
    "compact-check",
    "resume",
    "travel",
    "close",
    "goal",
)
# Several hosts share one skill folder. This file in it names them, so that the skill goes when the last one does.
_SKILL_USERS_FILE = ".hosts"
_SKILL_MARK = b"\nname: sessionloop\n"
_COMMAND_MARK = b"Installed by sessionloop"


class HostInstall(NamedTuple):
    """One host's files, in the project or in the user's home."""

    project: Project
    name: str
    host: Host
    for_user: bool

    @property
    def is_personal(self) -> bool:
        """Whether the files are in the project, and yet must stay out of git's sight."""
        return not self.for_user and self.project.layout is Layout.PRIVATE

    def may_change(self, path: Path) -> bool:
        return not self.is_personal or not index.list_tracked(
            self.project.repo, self.project.writer.format_path(path)
        )

    def list_files(self) -> list[Path]:
        paths = [*self.build_skill_files(), self.locate_skill_file(_SKILL_USERS_FILE), *self.build_command_files()]
        if settings := self.read_settings():
            paths.insert(0, settings.path)
        return paths

    def locate_skill_file(self, file_name: str) -> Path:
        return self._locate(self.host.skills_folder, f"skills/sessionloop/{file_name}")

    def read_skill_users(self) -> set[str]:
        data = files.read(self.locate_skill_file(_SKILL_USERS_FILE)) or b""
        return set(data.decode(errors="replace").split())

    def read_settings(self) -> HookSettings | None:
        """None if the host has no hook settings."""
        if self.host.hooks is None or self.host.plugin_file:
            return None
        file_name = self.host.hooks.settings_file
        if self.is_personal:
            file_name = self.host.hooks.personal_settings_file or file_name
        return HookSettings(self._locate(self.host.folder, file_name), self.name)

    def list_settings_files(self) -> list[Path]:
        """The settings files that the host reads in this place, the weakest first. They need not exist."""
        if self.host.hooks is None or self.host.plugin_file:
            return []
        file_names = [self.host.hooks.settings_file]
        if self.host.hooks.personal_settings_file and not self.for_user:
            file_names.append(self.host.hooks.personal_settings_file)
        return [self._locate(self.host.folder, file_name) for file_name in file_names]

    def locate_host_file(self, file_name: str) -> Path:
        return self._locate(self.host.folder, file_name)

    def build_skill_files(self) -> dict[Path, bytes]:
        pages = sorted(assets.locate("sub").glob("*.md"))
        return {self.locate_skill_file(page.name): page.read_bytes() for page in pages}

    def build_command_files(self) -> dict[Path, bytes]:
        """The slash commands, and the plugin if the host takes one. Each file bears our mark."""
        suffix = self.host.command_suffix
        if not suffix:
            return {}
        template = assets.read(f"templates/command{suffix}")
        commands = {}
        for flow in FLOWS:
            path = self._locate(self.host.folder, f"commands/session-{flow}{suffix}")
            commands[path] = template.replace("@FLOW@", flow).encode()
        if plugin := self.locate_plugin():
            commands[plugin] = assets.read(f"hooks/{self.name}.js").encode()
        return commands

    def locate_plugin(self) -> Path | None:
        if not self.host.plugin_file:
            return None
        return self._locate(self.host.folder, self.host.plugin_file)

    def _locate(self, folder: str, relative: str) -> Path:
        if not self.for_user:
            return self.project.path(f"{folder}/{relative}")
        if folder == self.host.folder:
            return self.host.locate_user_folder() / relative
        return self.host.locate_home() / folder / relative


def install_host(install: HostInstall) -> None:
    _bring_in_files(install, with_new=True)
    _refuse_other_skill(install)
    _refuse_tracked_settings(install)
    if install.is_personal:
        _hide_files(install.project, filter(install.may_change, install.list_files()))
    writer = install.project.writer
    commands = install.build_command_files()
    others = list(filter(is_someone_elses_command, commands))
    ours = install.build_skill_files() | {path: data for path, data in commands.items() if path not in others}
    ours = {path: data for path, data in ours.items() if install.may_change(path)}
    main = install.read_settings()
    layers = list(filter(None, [main, *_read_other_settings(install)]))
    keep_copies(install.project, _build_current_settings(layers) | ours)
    for settings in layers:
        _write_settings(install, settings, settings.build_text_with_our_hooks(adds_missing=settings is main))
    for path, data in ours.items():
        writer.put(path, data)
    _write_skill_users(install, install.read_skill_users() | {install.name})
    for path in others:
        install.project.warn(f"{writer.format_path(path)} is someone else's, so it is left alone")


def uninstall_host(install: HostInstall) -> None:
    _bring_in_files(install, with_new=False)
    _refuse_tracked_settings(install)
    to_delete = [path for path in install.build_command_files() if _COMMAND_MARK in (files.read(path) or b"")]
    for settings in filter(None, [install.read_settings(), *_read_other_settings(install)]):
        to_delete += _take_out_hooks(install, settings)
    to_delete += _leave_skill(install)
    ours = install.build_skill_files() | install.build_command_files()
    keep_copies(
        install.project, {path: ours[path] for path in to_delete if path in ours and install.may_change(path)}
    )
    for path in filter(install.may_change, to_delete):
        install.project.writer.remove(path)
        _remove_empty_folders(install, path)
    if install.is_personal:
        _stop_hiding(install.project, to_delete)


def is_someone_elses_command(path: Path) -> bool:
    return _is_someone_elses(path, _COMMAND_MARK)


def _read_other_settings(install: HostInstall) -> list[HookSettings]:
    """The personal settings beside the shared ones. We add no hook there, but the user may have moved ours."""
    if install.is_personal:
        return []
    try:
        return [HookSettings(path, install.name) for path in install.list_settings_files()[1:]]
    except BadInput as failure:
        install.project.warn(failure.cause)
        return []


def _build_current_settings(layers: Iterable[HookSettings]) -> dict[Path, bytes]:
    """Those in which a command is replaced. Where hooks are only added, nothing is lost and no copy is needed."""
    return {
        settings.path: settings.file.rewrite(settings.build_text_with_our_hooks(adds_missing=False))
        for settings in layers
        if settings.is_outdated
    }


def _write_settings(install: HostInstall, settings: HookSettings, new_text: str) -> None:
    if new_text != settings.text:
        install.project.writer.put(settings.path, settings.file.rewrite(new_text))


def _bring_in_files(install: HostInstall, *, with_new: bool) -> None:
    """These files are read from disk, so settings that a sparse checkout hides would be replaced unseen."""
    if install.for_user or install.is_personal:
        return
    for path in map(install.project.writer.format_path, install.list_files()):
        if with_new or install.project.exists(path):
            install.project.bring_in(path)


def _refuse_tracked_settings(install: HostInstall) -> None:
    settings = install.read_settings()
    if settings and not install.may_change(settings.path):
        raise Failure(f"git tracks {settings.path}, and the private layout changes no tracked file", "add --user")


def _refuse_other_skill(install: HostInstall) -> None:
    main_page = install.locate_skill_file("SKILL.md")
    if not install.read_skill_users() and _is_someone_elses(main_page, _SKILL_MARK):
        raise Failure(f"{main_page} is another skill, so nothing was changed", "move it away")


def _is_someone_elses(path: Path, our_mark: bytes) -> bool:
    data = files.read(path)
    if not data:
        return False
    return our_mark not in data


def _write_skill_users(install: HostInstall, names: set[str]) -> None:
    content = "".join(f"{name}\n" for name in sorted(names))
    path = install.locate_skill_file(_SKILL_USERS_FILE)
    if install.may_change(path):
        install.project.writer.put(path, content.encode())


def _take_out_hooks(install: HostInstall, settings: HookSettings) -> list[Path]:
    """Returns the files to delete: the settings, if they held nothing but our hooks."""
    if edited := settings.list_edited_events():
        install.project.warn(
            f"{install.project.writer.format_path(settings.path)} still calls sessionloop for {', '.join(edited)}; "
            "an edited hook is left alone, so remove it by hand"
        )
    new_text = settings.build_text_without_our_hooks()
    if new_text == settings.text:
        return []
    if settings.is_blank(new_text):
        return [settings.path]
    _write_settings(install, settings, new_text)
    return []


def _leave_skill(install: HostInstall) -> list[Path]:
    """Take this host off the skill's users. Returns the files to delete: the skill's, if it was the last."""
    users = install.read_skill_users()
    if users == {install.name}:
        return [*install.build_skill_files(), install.locate_skill_file(_SKILL_USERS_FILE)]
    if users:
        _write_skill_users(install, users - {install.name})
    return []


def _remove_empty_folders(install: HostInstall, deleted: Path) -> None:
    """Remove the folders above a deleted file that `install` may have made. One that is not empty stays."""
    if install.project.writer.dry_run:
        return
    host = install.host
    our_names = ("sessionloop", "skills", "commands", "plugins", "hooks", host.folder, host.skills_folder)
    # The deepest of our files are in HOST_FOLDER/skills/sessionloop/.
    for folder in deleted.parents[:3]:
        if folder.name in (*our_names, host.user_folder or host.folder):
            with suppress(OSError):
                folder.rmdir()


def _hide_files(project: Project, paths: Iterable[Path]) -> None:
    """Keeping files out of `git status` through the clone's own ignore file, which no commit has."""
    file = TextFile(files.read(_locate(project)) or b"")
    missing = [pattern for pattern in _list_patterns(project, paths) if pattern not in file.lines]
    if missing:
        end = len(file.lines)
        project.writer.put(_locate(project), file.splice(end, end, missing))


def _stop_hiding(project: Project, paths: Iterable[Path]) -> None:
    """All worktrees share the ignore file, so a line stays while another one has that file."""
    file = TextFile(files.read(_locate(project)) or b"")
    roots = [worktree.root for worktree in list_other_worktrees(project.repo)]
    patterns = [
        pattern
        for pattern in _list_patterns(project, paths)
        if not any((root / pattern.removeprefix("/")).exists() for root in roots)
    ]
    kept = [line for line in file.lines if line not in patterns]
    if kept != file.lines:
        project.writer.put(_locate(project), file.splice(0, len(file.lines), kept), listed=False)


def _list_patterns(project: Project, paths: Iterable[Path]) -> list[str]:
    return [to_ignore_pattern(f"/{project.writer.format_path(path)}") for path in paths]


def _locate(project: Project) -> Path:
    return project.repo.common_dir / "info/exclude"
