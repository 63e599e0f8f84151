"""init: the layout, the config, the merge driver and the pre-push hook."""

from typing import NamedTuple

from sessionloop.base.core import assets
from sessionloop.base.formats import yaml
from sessionloop.base.formats.textfile import TextFile
from sessionloop.install.git_hook.manager import Advice
from sessionloop.install.git_hook.setup import install_hook
from sessionloop.install.merge_driver_setup import add_merge_attributes, register_driver
from sessionloop.install.switch_layout import enter_private_layout, enter_shared_layout, set_layout
from sessionloop.records.handoff.setup_files import record_setup
from sessionloop.records.ledger import discovery
from sessionloop.repo.project.config import CONFIG_PATH
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.team_hint import suggest_team_layout
from sessionloop.repo.project.trunk import find_trunk, list_branch_names, read_branch, read_trunk_setting


class InitResult(NamedTuple):
    """`advice` is what the user must still do, and `suggestion` what they may want to.

    `rival` is a branch that may be the real trunk, where no setting has chosen one.
    """

    ledger: str
    advice: Advice
    suggestion: str = ""
    rival: str = ""


def init(project: Project, *, with_hook: bool, layout: Layout | None = None) -> InitResult:
    """Without a `layout`, the present one stays."""
    with project.lock(), record_setup(project):
        ledger = discovery.locate_ledger(project)
        if (layout or project.layout) is Layout.PRIVATE:
            enter_private_layout(project)
        else:
            _write_config(project, ledger, layout)
            add_merge_attributes(project, ledger)
            register_driver(project)
            if layout:
                enter_shared_layout(project, layout)
        advice = Advice()
        if with_hook:
            advice = install_hook(project)
    return InitResult(ledger, advice, "" if layout else suggest_team_layout(project), _find_rival_trunk(project))


def _find_rival_trunk(project: Project) -> str:
    """Many teams merge into `develop`, and leave the remote's default branch for releases."""
    if read_trunk_setting(project)[1]:
        return ""
    rival = "develop" if "develop" in list_branch_names(project) else read_branch(project)
    return rival if rival and rival != find_trunk(project).name else ""


def _write_config(project: Project, ledger: str, layout: Layout | None) -> None:
    """Start a config from the template if there is none, and record the ledger unless the user has chosen one."""
    existing = project.read(CONFIG_PATH)
    file = existing or TextFile()
    content = file.text
    if not content.strip():
        content = assets.read("templates/config.yaml")
    settings = yaml.load(content, CONFIG_PATH) or {}
    if settings.get("ledger") != ledger and (existing is None or not project.config.ledger):
        content = yaml.with_key(content, "ledger", ledger)
    if layout:
        content = set_layout(project, content, layout)
    if content != file.text:
        project.write(CONFIG_PATH, file.rewrite(content))
