"""Changing the layout. Readers see every layout's files in all three, so a switch has little to move."""

import re

from sessionloop.base.core import files
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import yaml
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.write import find_displaced_handoff
from sessionloop.records.pending import folder
from sessionloop.records.pending.names import PendingKind, PendingName, parse_name
from sessionloop.records.pending.stops import has_ended
from sessionloop.repo.git.operations import refuse_during_operation
from sessionloop.repo.project.config import CONFIG_PATH
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.line import find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, is_on_trunk, read_branch, writes_pending
from sessionloop.stops.collect.collect import collect_on_trunk
from sessionloop.stops.collect.fold import fold_files

_LAYOUT_LINE = r"(?m)^layout: *\w+ *(?:#.*)?(?:\n|\Z)"
_PRIVATE_CONFIG = "# Your own settings for this clone. They win over the repo's, and git never sees them.\n"


def enter_private_layout(project: Project) -> None:
    file = _read_private_config(project)
    content = file.text or _PRIVATE_CONFIG
    if _read_layout(content) != Layout.PRIVATE:
        project.private.put_config(file.rewrite(yaml.with_key(content, "layout", Layout.PRIVATE.value)))
    project.layout = Layout.PRIVATE


def enter_shared_layout(project: Project, layout: Layout) -> None:
    """The caller has written the repo's config. The private setting goes last, so a second try finishes a first."""
    project.layout = layout
    if layout is Layout.TEAM:
        folder.add_readme(project)
    _publish_private_files(project)
    if layout is Layout.ROOT and is_on_trunk(project):
        collect_on_trunk(project)
    file = _read_private_config(project)
    if _read_layout(file.text):
        project.private.put_config(file.rewrite(_without_layout(file.text)))
    if _read_private_config(project).text == _PRIVATE_CONFIG:
        project.private.remove_config()


def set_layout(project: Project, content: str, layout: Layout) -> str:
    """The repo's config with this layout."""
    if _read_layout(content) != layout:
        content = yaml.with_key(content, "layout", layout.value)
    if layout is Layout.TEAM and not find_trunk(project).name:
        content = yaml.with_key(content, "trunk", _choose_trunk(project))
    return content


def _choose_trunk(project: Project) -> str:
    branch = read_branch(project)
    if branch is None:
        raise Failure("no branch is known as the trunk", "switch to it, then run this again")
    project.warn(f"there is no main or master, so {branch} is the trunk; `trunk` in the config can name another")
    project.cache.clear()
    project.config = project.config._replace(trunk=branch)
    return branch


def _read_private_config(project: Project) -> TextFile:
    if path := project.private.find_config():
        return TextFile(files.read(path) or b"")
    return TextFile()


def _read_layout(content: str) -> object:
    return (yaml.load(content, CONFIG_PATH) or {}).get("layout")


def _without_layout(content: str) -> str:
    content = re.sub(_LAYOUT_LINE, "", content)
    if _read_layout(content):
        return yaml.with_key(content, "layout", Layout.ROOT.value)
    return content


def _publish_private_files(project: Project) -> None:
    """Move what belongs on this branch out of the store. Another branch's stops wait there for that branch."""
    paths = [path for path in project.private.list_files() if _belongs_here(project, parse_name(path))]
    if not paths:
        return
    refuse_during_operation(project.repo)
    names = sorted(filter(None, map(parse_name, paths)))
    if names and not writes_pending(project) and find_displaced_handoff(project, read_handoff(project)) is None:
        fold_files(project, names, edited=False)
    for path in filter(project.private.find, paths):
        if data := project.read_bytes(path):
            project.write(path, data)
        else:
            project.remove(path)
    for name in names:
        folder.reseal(project, name)


def _belongs_here(project: Project, name: PendingName | None) -> bool:
    if name is None or name.kind is PendingKind.DECISION:
        return True
    line = find_line(project)
    return name.line_key in line.keys or (is_on_trunk(project) and has_ended(project, name))
