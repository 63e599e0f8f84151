"""`sessionloop decide`: record a decision."""

from typing import Any

import click

from sessionloop.frontends.cli.command import command, offer_files, offer_names
from sessionloop.frontends.cli.repeats import prose_option
from sessionloop.frontends.views.decisions import render_decide
from sessionloop.frontends.views.reply import Reply
from sessionloop.records.ledger.decide import DecideRequest
from sessionloop.records.ledger.decision import REVERSIBILITIES
from sessionloop.repo.project.project import Project
from sessionloop.stops.decide import decide_and_back_up


@command('decide "Keep invoices in Postgres"\n--context "Reports need joins" --affects \'billing/**\'', writes=True)
@click.argument("title")
@prose_option("--context", help="What made the decision necessary.")
@prose_option("--decision", help="What was decided, if the title does not say it all.")
@click.option("--rejected", multiple=True, help="An alternative, and why it was turned down.")
@click.option(
    "--supersedes",
    multiple=True,
    metavar="ID",
    shell_complete=offer_names("active decision"),
    help="The decision that this one replaces.",
)
@click.option(
    "--affects",
    multiple=True,
    metavar="GLOB",
    shell_complete=offer_files,
    help="The files that it applies to, from the repo's root.",
)
@click.option(
    "--reversibility",
    type=click.Choice(REVERSIBILITIES, case_sensitive=False),
    metavar="LEVEL",
    help="How hard it is to take back: reversible, partially-reversible or irreversible.",
)
@click.option(
    "--check",
    default="",
    metavar="COMMAND",
    help="A command that succeeds while the decision holds. It is run when a file that it applies to has changed.",
)
@click.option(
    "--revisit", metavar="DATE", help="When `open-loops` should bring it up again: a date, or a span like 90d."
)
def main(project: Project, **options: Any) -> Reply:
    """Record a decision, and why it was made.

    It goes where the repo already keeps its decisions, in the same style, or else in a new DECISIONS.md.
    """
    return render_decide(project, decide_and_back_up(project, DecideRequest(**options)))
