"""Our files that should travel with the repo, and that git ignores."""

from collections.abc import Sequence
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.advice import show_command
from sessionloop.records.handoff.own_files import ARCHIVE, is_own_file
from sessionloop.records.handoff.root_file import locate_root_file
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger.discovery import locate_ledger
from sessionloop.records.ledger.record_names import is_document
from sessionloop.repo.git import status
from sessionloop.repo.git.quoting import quote
from sessionloop.repo.project.ignored import is_ignored, is_kept_out
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.local_state import LOCAL_FOLDER
from sessionloop.repo.project.private_store import OUR_FOLDER
from sessionloop.repo.project.project import Project

_PLANS = f"{OUR_FOLDER}plans/"
_OTHER_ENDINGS = (".yaml", ".json", "/.gitattributes", "/.prettierrc")


class LeftOut(NamedTuple):
    message: str
    fix: str


def list_left_out(project: Project) -> list[str]:
    """People ignore NEXT_SESSION.md on purpose, so it is not listed, and nor is what may have been made from it."""
    if project.layout is Layout.PRIVATE:
        return []
    records = [locate_journal(project), locate_ledger(project)]
    paths = status.list_ignored_files(project.repo, [OUR_FOLDER, *records], without=[LOCAL_FOLDER, ARCHIVE])
    # An editor or a file browser can leave files of its own among ours.
    paths = [path for path in paths if path in records or is_document(path) or path.endswith(_OTHER_ENDINGS)]
    handoff = locate_root_file(project)
    if any(path.startswith(_PLANS) for path in paths) and is_handoff_ignored(project):
        paths = [path for path in paths if not path.startswith(_PLANS)]
    return [
        path for path in paths if path != handoff and is_own_file(project, path) and not is_kept_out(project, path)
    ]


def is_handoff_ignored(project: Project) -> bool:
    path = locate_root_file(project)
    return project.layout is not Layout.PRIVATE and project.exists(path) and is_ignored(project, path)


def describe_left_out(project: Project, paths: Sequence[str]) -> LeftOut:
    """`git add -f` works whichever rule is the cause. No `!` line does, if a rule takes a whole folder."""
    names = text.join_first([quote(path) for path in paths])
    message = f"git ignores {names}, so no other clone will get {'it' if len(paths) == 1 else 'them'}"
    fix = f"run {show_command('git add -f --', *map(project.to_pathspec, paths))} and commit"
    if rule := status.find_ignore_rule(project.repo, paths[0]):
        fix += f"; the rule is at {quote(rule)}"
    return LeftOut(message, fix)


def warn_of_left_out(project: Project, paths: Sequence[str]) -> None:
    if paths:
        project.warn("; ".join(describe_left_out(project, paths)))
