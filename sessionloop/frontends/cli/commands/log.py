"""`sessionloop log`."""

import click

from sessionloop.base.core.errors import BadInput
from sessionloop.frontends.cli.command import command, no_pager_option, offer_files, wants_json
from sessionloop.frontends.views.log import render_log
from sessionloop.frontends.views.reply import Reply
from sessionloop.repo.project.project import Project
from sessionloop.reports.timeline.log import LogRequest, read_log


@command("log --since 30d", "log --all --since yesterday", "log --search postgres", "log --html record.html")
@click.option("--since", metavar="WHEN", help="Only from this date on, or for a span like 30d.")
@click.option("--search", default="", help="Only the entries that contain all these words. Memory is searched too.")
@click.option("--branch", metavar="NAME", help="Only what was recorded on this branch. It need not be checked out.")
@click.option("--all", "all_branches", is_flag=True, help="Include every open branch, local or remote.")
@click.option("--author", metavar="NAME", help="Only the entries of this person: part of a name, or an address.")
@click.option("--full", "in_full", is_flag=True, help="Show each entry whole.")
@click.option(
    "--html",
    metavar="FILE|-",
    shell_complete=offer_files,
    help="Write a web page with the branches, the timeline and a search box.",
)
@click.option("--local", is_flag=True, help="With --html: include private notes, and what is not pushed.")
@no_pager_option
def main(
    project: Project,
    since: str | None,
    search: str,
    branch: str | None,
    all_branches: bool,
    author: str | None,
    in_full: bool,
    html: str | None,
    local: bool,
) -> Reply:
    """List the wraps, decisions, session reports and deploys, newest first."""
    request = LogRequest(since, search, branch, author, all_branches)
    if all_branches and branch is not None:
        raise BadInput("--all and --branch do not go together", "leave one of them out")
    if author is not None and not author.strip():
        raise BadInput("--author names nobody", "give part of a name, or an address")
    if html is None and local:
        raise BadInput("--local needs --html", "add --html FILE; without that, `log` shows all that is here anyway")
    if html is None:
        entries = read_log(project, request, with_local=True)
        return render_log(entries, request, in_full=in_full, as_json=wants_json())
    from sessionloop.frontends.views.page import render_page, render_saved_page
    from sessionloop.reports.timeline.page import gather_page, save_page

    content = gather_page(project, request, html, local=local)
    page = render_page(project, content)
    save_page(project, content, page)
    return render_saved_page(project, content, page)
