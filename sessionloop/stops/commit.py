"""The commit of our own files that `--commit` asks for."""

from collections.abc import Sequence

from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure
from sessionloop.records.handoff.progress import list_work_commits
from sessionloop.records.pending.names import parse_name
from sessionloop.repo.git import changes, jujutsu
from sessionloop.repo.project.commit_style import read_commit_style
from sessionloop.repo.project.layout import PENDING_FOLDER
from sessionloop.repo.project.project import Project

_RECENT_COMMITS = 30
_MOST_PATHS = 10


def commit_files(project: Project, paths: Sequence[str], subject: str, summary: str = "") -> str | None:
    """The id of the commit. Its subject is in the repo's style, which our own commits have no say in."""
    head = project.history.resolve("HEAD")
    recent = list_work_commits(project, head, None, _RECENT_COMMITS) if head else []
    message = read_commit_style(project, recent).spell(subject, summary)
    uses_jj = jujutsu.may_run(project.repo)
    try:
        (jujutsu if uses_jj else changes).commit_only(project.repo, paths, message)
    except Failure as failure:
        raise Failure(failure.cause, _advise(project, paths, uses_jj=uses_jj)) from failure
    return project.history.resolve("HEAD")


def _advise(project: Project, paths: Sequence[str], *, uses_jj: bool) -> str:
    """Nothing tells which hook refused, and trying again would bring the same message. This asks for one."""
    gone = {path for path in paths if parse_name(path) and not project.exists(path)}
    if len(gone) > _MOST_PATHS:
        paths = [PENDING_FOLDER, *(path for path in paths if path not in gone)]
    if uses_jj:
        return f"commit them yourself with {show_command('jj split', *map(jujutsu.to_fileset, paths))}"
    command = show_command("git commit --", *map(project.to_pathspec, paths))
    return f"mend what git reports, if it is not about the message; then commit with a message of yours: {command}"
