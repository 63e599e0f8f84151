"""`sessionloop open-loops`."""

import click

from sessionloop.frontends.cli.command import command, offer_names
from sessionloop.frontends.views.open_loops import render_closed_loop, render_open_loops
from sessionloop.frontends.views.reply import Reply
from sessionloop.repo.project.project import Project
from sessionloop.reports.overview.close_loop import close_loop
from sessionloop.reports.overview.open_loops import MOST_MARKERS, list_open_loops


@command("open-loops", "open-loops --close 3f9a1c2", writes=True)
@click.option(
    "--close",
    metavar="ID",
    shell_complete=offer_names("loop"),
    help="Close a blocker, next step, thread, checklist item or parked task.",
)
@click.option("--all", "everything", is_flag=True, help=f"Show more than {MOST_MARKERS} TODO comments.")
@click.option("--github", is_flag=True, help="Add pull requests and issues, through the gh program.")
def main(project: Project, close: str | None, everything: bool, github: bool) -> Reply:
    """List everything that is still open, the most pressing first."""
    if close is not None:
        return render_closed_loop(project, close_loop(project, close))
    return render_open_loops(list_open_loops(project, everything=everything, github=github))
