"""`sessionloop catchup`."""

import click

from sessionloop.frontends.cli.command import command
from sessionloop.frontends.views.catchup import render_catchup
from sessionloop.frontends.views.reply import Reply
from sessionloop.repo.project.project import Project
from sessionloop.reports.overview.catchup import catch_up


@command("catchup --fetch")
@click.option("--no-verify", is_flag=True, help="Do not run the checks.")
@click.option("--brief", is_flag=True, help="Leave out recent decisions and journal entries.")
@click.option("--fetch", is_flag=True, help="Fetch first, in a fork from the trunk's remote too.")
def main(project: Project, no_verify: bool, brief: bool, fetch: bool) -> Reply:
    """See what has changed since the handoff, what to do next, and what was going on.

    Run it when you come back to the work. It exits 0 even when it reports drift.
    """
    result = catch_up(project, verify=not no_verify, fetch=fetch, brief=brief)
    return render_catchup(result, brief=brief)
