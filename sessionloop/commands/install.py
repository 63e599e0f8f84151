import click

from sessionloop.commands import base
from sessionloop.flows import setup
from sessionloop.project import Project
from sessionloop.views.reply import Reply, blocks


@base.command("install git", writes=True)
@click.argument("host", type=click.Choice(["git"]))
def main(project: Project, host: str) -> Reply:
    """Install the pre-push hook and the merge driver."""
    advice = setup.install_git(project)
    return Reply(blocks(base.wrote(project), advice) or "Nothing had to change.", {"advice": advice or None})
