"""Telling git to merge our files with our driver.

That takes two things: `.gitattributes`, which is shared, names the driver for each file, and the config of each
clone says what the driver runs. A clone that lacks the second merges the files as plain text.
"""

import re

from sessionloop.base.formats.textfile import TextFile
from sessionloop.install.git_hook.scripts import quote_python_path
from sessionloop.records.merge.driver import (
    ATTRIBUTE,
    ATTRIBUTES_FILE,
    CONFIG_SECTION,
    DRIVER_KEY,
    list_driven_files,
)
from sessionloop.repo.git import settings
from sessionloop.repo.project.project import Project

_GLOB_CHARACTER = r"([*?\[])"


def register_driver(project: Project) -> None:
    if not project.writer.dry_run and not _is_registered(project):
        settings.configure(project.repo, DRIVER_KEY, _build_driver_command())


def unregister_driver(project: Project) -> None:
    if settings.read_setting(project.repo, DRIVER_KEY) and not project.writer.dry_run:
        settings.configure(project.repo, "--remove-section", CONFIG_SECTION)


def add_merge_attributes(project: Project, ledger: str) -> None:
    file = _read_attributes(project)
    wanted = [f"{_to_attribute_pattern(path)} {ATTRIBUTE}" for path in list_driven_files(project, ledger)]
    missing = [line for line in wanted if line not in file.lines]
    if missing:
        end = len(file.lines)
        project.write(ATTRIBUTES_FILE, file.splice(end, end, missing))


def is_driver_set_up(project: Project) -> bool:
    return _is_registered(project) and ATTRIBUTE in _read_attributes(project).text


def _is_registered(project: Project) -> bool:
    return settings.read_setting(project.repo, DRIVER_KEY) == _build_driver_command()


def _build_driver_command() -> str:
    """If the program has gone, git's own merge stands in. A driver that just failed would leave no markers."""
    # Naming the interpreter starts this installation, whatever PATH holds.
    program = f"{quote_python_path()} -P -m sessionloop"
    our_merge = f"{program} hook git merge %O %A %B %P"
    plain_merge = "git merge-file -L ours -L base -L theirs %A %O %B"
    return f"if {program} --version >/dev/null 2>&1; then {our_merge}; else {plain_merge}; fi"


def _read_attributes(project: Project) -> TextFile:
    return project.read(ATTRIBUTES_FILE) or TextFile()


def _to_attribute_pattern(path: str) -> str:
    """A pattern for this one path. A plain space would end the pattern."""
    escaped = re.sub(_GLOB_CHARACTER, r"\\\1", path)
    return "/" + escaped.replace(" ", "[[:space:]]")
