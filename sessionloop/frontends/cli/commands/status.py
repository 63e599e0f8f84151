"""`sessionloop status`."""

import click

from sessionloop.frontends.cli.command import command
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.status import render_all_repos, render_board
from sessionloop.repo.project.project import Project
from sessionloop.reports.board.status import read_board


@command("status --fetch", "status --all", needs_repo=lambda options: not options["everywhere"])
@click.option(
    "--all", "everywhere", is_flag=True, help="Show every repo that you use sessionloop in. Works from any folder."
)
@click.option("--fetch", is_flag=True, help="Fetch first, in a fork from the trunk's remote too.")
def main(project: Project, everywhere: bool, fetch: bool) -> Reply:
    """See the task, next step and blockers of each branch and worktree, and the files that several of them change.

    Nothing is checked out. A branch is left out if it is merged, or has no handoff of its own.
    """
    if everywhere:
        from sessionloop.reports.board.all_repos import read_all_repos

        return render_all_repos(read_all_repos(project, fetch=fetch))
    return render_board(project, read_board(project, fetch=fetch))
