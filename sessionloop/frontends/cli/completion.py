"""What the shell offers on Tab. It runs no check, writes nothing, and says nothing when it fails."""

import os
import re
import shlex
from contextlib import suppress

import click
from click.shell_completion import CompletionItem

from sessionloop.base.core import text
from sessionloop.base.secrets.scan import redact
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project
from sessionloop.reports.overview import completions

_HELP_WIDTH = 60
# A later lister is asked only if no name from an earlier one fits what was typed.
_LISTERS = {
    "plan": [completions.list_plans, completions.list_plan_files],
    "decision": [completions.list_decisions],
    "active decision": [completions.list_active_decisions],
    "loop": [completions.list_closable_loops],
    "target": [completions.list_targets],
    "baseline": [completions.list_movable_baselines],
    "handoff check": [completions.list_handoff_checks],
    "resource": [completions.list_resources],
    "session": [completions.list_sessions],
    "open session": [completions.list_open_sessions],
}


def complete_name(kind: str, context: click.Context, typed: str) -> list[CompletionItem]:
    listers = _LISTERS[kind]
    # Any message would land in the middle of the line that the user is typing.
    with suppress(Exception):
        project = _open_project(context)
        for list_names in listers:
            fitting = {name: about for name, about in list_names(project).items() if _fits(name, typed)}
            if fitting:
                return [
                    CompletionItem(_quote(name), help=_describe(name, about)) for name, about in fitting.items()
                ]
    return []


def _open_project(context: click.Context) -> Project:
    """No command runs during completion, so -C has not been followed, and the shell has not expanded `~`."""
    folder = os.path.expanduser(context.find_root().params.get("folder") or os.curdir)
    project = Project(discover.find(folder), dry_run=True)
    project.tolerate_faults()
    return project


def _fits(name: str, typed: str) -> bool:
    return name.casefold().startswith(typed.casefold()) and name.isprintable() and redact(name) == name


def _describe(name: str, about: str) -> str | None:
    if about == name:
        return None
    return text.shorten(text.clean(redact(about)), _HELP_WIDTH) or None


def _quote(name: str) -> str:
    """A check's name can be a whole command. zsh and fish quote what they insert, and bash does not."""
    if os.environ.get("_SESSIONLOOP_COMPLETE") != "bash_complete":
        return name
    quoted = shlex.quote(name)
    if _is_in_double_quotes():
        quoted = '"' + re.sub(r'[\\"$`]', r"\\\g<0>", name) + '"'
    # Click's script passes it through `read`, which takes one backslash of each two.
    return quoted.replace("\\", "\\\\")


def _is_in_double_quotes() -> bool:
    """Whether the user has opened one. Click's script for bash puts each word on a line."""
    words = os.environ["COMP_WORDS"].split("\n")
    return "".join(words[int(os.environ["COMP_CWORD"]) :]).startswith('"')
