"""sessionloop checkpoint"""

from typing import Any

from sessionloop.frontends.cli.command import command
from sessionloop.frontends.cli.note_options import note_options, read_notes
from sessionloop.frontends.cli.sending import send_if_asked, send_option
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.stops import render_checkpoint
from sessionloop.repo.project.project import Project
from sessionloop.stops.stopping.checkpoint import checkpoint


@command('checkpoint -m "Parser works, tests do not"\n--next "Fix test_dates"', writes=True)
@note_options
@send_option
def main(project: Project, send: bool | None, **given: Any) -> Reply:
    """Save your place in the handoff, in the middle of the work.

    Unlike `wrap`, it is never refused, writes no journal entry, and leaves the checks' recorded answers as they
    are.
    """
    reply = render_checkpoint(project, checkpoint(project, read_notes(project, **given)))
    return send_if_asked(project, reply, send)
