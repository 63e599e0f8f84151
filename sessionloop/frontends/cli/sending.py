"""`--send`, for the commands that stop."""

import click

from sessionloop.base.core.errors import Failure, as_failure
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.stops import add_failure
from sessionloop.repo.project.project import Project

send_option = click.option(
    "--send/--no-send", default=None, help="Send the notes, unpushed commits and uncommitted files, for `take`."
)


def is_sending(project: Project, flag: bool | None) -> bool:
    return project.config.send if flag is None else flag


def send_if_asked(project: Project, reply: Reply, flag: bool | None) -> Reply:
    """`reply` is a saved stop's. The user's setting is for all repos, and some have nowhere to send."""
    if not is_sending(project, flag):
        return reply
    from sessionloop.frontends.views.travel import add_sent
    from sessionloop.stops.travel.send import find_destination, send

    remote = ""
    try:
        remote = find_destination(project)
        return add_sent(project, reply, send(project.reopen(), remote))
    except (Failure, OSError) as error:
        failure = as_failure(error)
    if not (flag or remote):
        project.warn(f"nothing is sent, since {failure.cause}")
        return reply
    fix = f"{failure.fix}; then run `sessionloop checkpoint --send`"
    return add_failure(reply, Failure(f"the stop is saved, but nothing was sent: {failure.cause}", fix))
