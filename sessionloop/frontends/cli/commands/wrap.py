"""sessionloop wrap"""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from sessionloop.base.core.errors import BadInput, Failure
from sessionloop.frontends.cli.command import command, offer_names, wants_json
from sessionloop.frontends.cli.note_options import note_options, read_notes, transcript_option
from sessionloop.frontends.cli.repeats import prose_option
from sessionloop.frontends.cli.sending import is_sending, send_if_asked, send_option
from sessionloop.frontends.views.reply import Reply
from sessionloop.frontends.views.stops import add_commit, add_failure, render_stop
from sessionloop.records.notes.model import StopRequest
from sessionloop.repo.project.project import Project
from sessionloop.stops.stopping.edit_and_commit import (
    accept_edits,
    build_edit_command,
    build_editor_environment,
    commit_own_files,
)
from sessionloop.stops.stopping.options import WrapOptions
from sessionloop.stops.stopping.result import Saved
from sessionloop.stops.stopping.wrap import wrap


@command(
    'wrap -m "Backfill half done"\n--next "Run the backfill for 2024" --verify "cat replicas.txt"',
    "wrap --complete --commit",
    writes=True,
)
@note_options
@click.option("--complete", is_flag=True, help="The current task is finished: clear its next steps.")
@prose_option("--incomplete", metavar="REASON", help="Mark the work as unfinished, even with no next step.")
@click.option("--force", is_flag=True, help="Stop even if it is unsafe, and record what was wrong.")
@prose_option("--reason", help="Why the wrap is forced.")
@click.option("--commit", is_flag=True, help="Commit sessionloop's files, and nothing else.")
@send_option
@click.option("--edit", is_flag=True, help="Open the handoff in your editor once it is saved.")
@click.option(
    "--drop-check",
    "drop_checks",
    multiple=True,
    metavar="NAME",
    shell_complete=offer_names("handoff check"),
    help="Remove a check that --verify or --passes added.",
)
@prose_option(
    "--last-message", help="For agents: the user's last message. If it puts the work off, the task stays open."
)
@transcript_option
@click.option(
    "--deferred", is_flag=True, help="For hooks: take the notes from --transcript alone, and run no git command."
)
@prose_option("--emergency", metavar="REASON", help="Save what is known right now. This is never refused.")
def main(
    project: Project,
    complete: bool,
    incomplete: str,
    force: bool,
    reason: str,
    commit: bool,
    send: bool | None,
    edit: bool,
    drop_checks: tuple[str, ...],
    emergency: str,
    transcript: str | None,
    deferred: bool,
    **given: Any,
) -> Reply:
    """Stop safely: write the handoff and one journal entry.

    The handoff says what you were doing and what comes next; `catchup` reads it back. If it is unsafe to stop, as
    when a secret could be committed, the wrap is refused and your notes are kept for the next try.
    """
    request = StopRequest(read_notes(project, **given), complete, incomplete, drop_checks)
    if deferred:
        if not transcript or not request.is_empty or commit or edit or send:
            raise BadInput("--deferred takes --transcript FILE, and nothing else", "for notes, use a plain wrap")
        return _wrap_deferred(project, transcript)
    result = wrap(project, request, WrapOptions(force, reason, emergency, transcript))
    render = partial(render_stop, project, is_sending=isinstance(result, Saved) and is_sending(project, send))
    if isinstance(result, Saved) and not (result.failed or project.writer.dry_run):
        reply = _edit_and_commit(project, result, render, edit=edit, commit=commit)
    else:
        reply = render(result)
    return reply if reply.code else send_if_asked(project, reply, send)


def _wrap_deferred(project: Project, transcript: str) -> Reply:
    from sessionloop.frontends.views.deferred import render_deferred
    from sessionloop.stops.unattended.deferred_wrap import wrap_deferred

    return render_deferred(project, wrap_deferred(project, project.locate_typed(transcript)))


def _edit_and_commit(
    project: Project, saved: Saved, render: Callable[[Saved], Reply], *, edit: bool, commit: bool
) -> Reply:
    commit_id = None
    try:
        if edit:
            _open_editor(project)
        if commit:
            commit_id = commit_own_files(project)
    except Failure as failure:
        return add_failure(render(saved), failure)
    if commit_id and saved.only_here:
        saved = saved._replace(only_here=saved.only_here._replace(commits=saved.only_here.commits + 1))
    return add_commit(render(saved), commit_id)


def _open_editor(project: Project) -> None:
    from sessionloop.frontends.cli.foreground import hand_over

    code = hand_over(
        build_edit_command(project), keep_stdout_clean=wants_json(), environment=build_editor_environment(project)
    )
    if code != 0:
        raise Failure(f"the editor ended with exit {code}; the wrap itself is saved", "check `git var GIT_EDITOR`")
    accept_edits(project)
