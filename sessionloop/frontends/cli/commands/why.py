"""`sessionloop why`."""

import click

from sessionloop.frontends.cli.command import command, no_pager_option, offer_files, wants_json
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.why import render_why
from sessionloop.repo.project.project import Project
from sessionloop.reports.timeline.why import explain_path


@command("why billing/invoice.py")
@click.argument("path", shell_complete=offer_files)
@no_pager_option
def main(project: Project, path: str) -> Reply:
    """Show a file's or folder's decisions and dead ends, then the wraps that changed it. Renames are followed."""
    return render_why(explain_path(project, path), as_json=wants_json())
