"""What every command shares: the project, `--json`, `--dry-run`, and one handler for every failure."""

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from sessionloop.base.core.errors import Failure, as_failure
from sessionloop.frontends.cli.repeats import refuse_repeats
from sessionloop.frontends.views import terminal
from sessionloop.frontends.views.reply import Reply, print_reply, render_failure
from sessionloop.repo.git import discover
from sessionloop.repo.project.project import Project
from sessionloop.stops.sandbox_fallback import move_kept_files

offer_files = click.Path().shell_complete
offer_folders = click.Path(file_okay=False).shell_complete
no_pager_option = click.option(
    "--no-pager",
    is_flag=True,
    expose_value=False,
    callback=lambda context, option, is_given: context.meta.update(no_pager=is_given),
    help="Print straight to the terminal.",
)


def command(
    *examples: str,
    writes: bool = False,
    needs_repo: Callable[[dict[str, object]], bool] = lambda options: True,
    parent: click.Group | None = None,
    **settings: Any,
) -> Callable[[Callable[..., Reply]], click.Command]:
    """Make a click command of a function that takes the project and its options, and returns a reply."""

    def decorate(function: Callable[..., Reply]) -> click.Command:
        @functools.wraps(function)
        def run(as_json: bool, dry_run: bool = False, **options: object) -> int:
            click.get_current_context().meta["json"] = as_json
            project = None
            try:
                project = _open_project(needs_repo=needs_repo(options), dry_run=dry_run)
                if writes:
                    move_kept_files(project)
                reply = function(project, **options)
            except click.Abort:
                raise
            except Exception as error:
                reply = render_failure(as_failure(error))
            _show_reply(reply, project, as_json=as_json)
            return reply.code

        click_command: click.Command = click.command(epilog=format_examples(*examples), **settings)(run)
        refuse_repeats(click_command)
        if writes:
            click_command.params.append(
                click.Option(["--dry-run"], is_flag=True, help="Say what would be written, and write nothing.")
            )
        click_command.params.append(
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object.")
        )
        if parent:
            parent.add_command(click_command)
        return click_command

    return decorate


def format_examples(*examples: str) -> str:
    """A line break in an example is shown as the shell would take it."""
    lines = [f"  sessionloop {example}".replace("\n", " \\\n      ") for example in examples]
    return "\n".join(["\b\nExample:", *lines])


def offer_names(kind: str) -> Callable[[click.Context, click.Parameter, str], list[Any]]:
    """A `shell_complete` for one of the kinds in `completion.py`, which is imported only on Tab."""

    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
        from sessionloop.frontends.cli.completion import complete_name

        return complete_name(kind, context, typed)

    return complete


def wants_json() -> bool:
    return bool(click.get_current_context().meta["json"])


def is_on_screen() -> bool:
    return terminal.is_terminal(sys.stdout)


def may_prompt() -> bool:
    return terminal.is_terminal(sys.stdin) and not wants_json()


def _show_reply(reply: Reply, project: Project | None, *, as_json: bool) -> None:
    may_page = not as_json and not click.get_current_context().meta.get("no_pager")
    if project and reply.is_paged and may_page and is_on_screen():
        from sessionloop.frontends.cli.pager import page_reply

        page_reply(reply, project)
    else:
        print_reply(reply, project, as_json=as_json)


def _open_project(*, needs_repo: bool, dry_run: bool) -> Project:
    try:
        repo = discover.find(os.curdir)
    except Failure:
        if needs_repo:
            raise
        return Project(discover.make_placeholder(), dry_run=dry_run)
    project = Project(repo, folder=Path.cwd(), dry_run=dry_run)
    project.progress = terminal.show_progress
    project.is_attended = terminal.is_terminal(sys.stdin) and terminal.is_terminal(sys.stderr)
    return project
