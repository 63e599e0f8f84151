"""The outcome of `init`."""

from sessionloop.base.formats import yaml
from sessionloop.frontends.views.columns import join_lines, join_paragraphs
from sessionloop.frontends.views.reply import Reply, describe_writes
from sessionloop.install.init import InitResult
from sessionloop.repo.project.config import CONFIG_PATH
from sessionloop.repo.project.layout import PENDING_FOLDER, Layout
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import describe_trunk, find_trunk

_LAYOUTS = {
    Layout.ROOT: "",
    Layout.TEAM: f"Layout: team. On a branch, each stop and decision is a new file in {PENDING_FOLDER}/.",
    Layout.PRIVATE: "Layout: private. Notes stay in .git: they are never pushed, and are deleted with this clone.",
}


def render_init(project: Project, result: InitResult) -> Reply:
    outcome = join_lines(
        _LAYOUTS[project.layout],
        _describe_trunk(project, result.rival),
        f"Ledger: {result.ledger}",
        describe_writes(project) or "Everything was already set up.",
        _advise_committing(project),
    )
    data = {
        "ledger": result.ledger,
        "layout": project.layout,
        "trunk": find_trunk(project).name or None,
        "advice": result.advice.text or None,
        "snippet": result.advice.snippet or None,
        "suggestion": result.suggestion or None,
    }
    message = join_paragraphs(outcome, result.advice.text, result.suggestion)
    return Reply(message, data, is_verbatim=bool(result.advice.snippet))


def _describe_trunk(project: Project, rival: str) -> str:
    line = f"Trunk: {describe_trunk(project) if find_trunk(project).name else 'none is known'}"
    if not rival:
        return line
    config = CONFIG_PATH
    if private := project.layout is Layout.PRIVATE and project.private.find_config():
        config = project.writer.format_path(private)
    setting = yaml.with_key("", "trunk", rival).strip()
    return f"{line}. If work is merged into {rival}, add `{setting}` to {config}."


def _advise_committing(project: Project) -> str:
    has_files_to_share = any(not path.startswith((".git/", "/")) for path in project.writer.paths)
    if project.writer.dry_run or project.layout is Layout.PRIVATE or not has_files_to_share:
        return ""
    if project.layout is Layout.TEAM:
        return "Commit .sessionloop/ and .gitattributes. A branch has this layout once it has that commit."
    return "Commit the config and .gitattributes to share them."
