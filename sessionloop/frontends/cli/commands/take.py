"""`sessionloop take`."""

import click

from sessionloop.frontends.cli.command import command
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.travel import render_taken
from sessionloop.repo.project.project import Project
from sessionloop.stops.travel.take import take


@command("take", "take invoices --merge", writes=True)
@click.argument("branch", required=False)
@click.option("--merge", is_flag=True, help="Combine the sent work with what was done here in the meantime.")
def main(project: Project, branch: str | None, merge: bool) -> Reply:
    """Continue from work that was sent with `--send`: its branch, commits, uncommitted files and notes.

    With no BRANCH, it is the newest that you have sent yourself. Nothing is overwritten: if work was done here too,
    nothing changes until you add `--merge`.
    """
    return render_taken(project, take(project, branch, merge=merge))
