"""`sessionloop gate`: run a gate by itself."""

import os
from collections.abc import Callable
from functools import partial

import click

from sessionloop.base.core.errors import as_failure
from sessionloop.frontends.cli.command import command
from sessionloop.frontends.views.gate import render_gate
from sessionloop.frontends.views.reply import Reply
from sessionloop.repo.project.project import Project
from sessionloop.safety.gates.gate import GateResult, run_gate


@command("gate --range origin/main..HEAD", "gate --range origin/main..HEAD --format github")
@click.option("--range", "span", metavar="A..B", help="Check these commits, and not the worktree.")
@click.option("--known", metavar="REV", multiple=True, help="Leave the commits of REV out of the range.")
@click.option(
    "--run-checks",
    is_flag=True,
    help="With --range, also run the approved checks of the decisions whose files the commits change.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "github"]),
    default="text",
    help="With github, print annotations and add a job summary to $GITHUB_STEP_SUMMARY. With --json too, "
    "the JSON takes the place of the annotations.",
)
def main(project: Project, span: str | None, known: tuple[str, ...], run_checks: bool, output_format: str) -> Reply:
    """Check whether it is safe to stop, as `wrap` would.

    With --range, check commits as the pre-push hook would, which is useful in CI. Nothing in the repo is written.
    """
    run = partial(run_gate, project, span, known, run_checks=run_checks)
    if output_format == "github":
        return _run_for_github(project, run)
    return render_gate(project, run())


def _run_for_github(project: Project, run: Callable[[], GateResult]) -> Reply:
    """A failure is rendered here too, since its cause can quote a user's text."""
    from sessionloop.frontends.views.github import log, summary
    from sessionloop.reports.overview.review import review_change

    try:
        result = run()
        blocks = summary.render_summary(project, result, review_change(project, result, os.environ))
    except Exception as error:
        failure = as_failure(error)
        _append_summary(project, summary.render_summary_of_failure(failure))
        return log.render_log_of_failure(project, failure)._replace(is_verbatim=True)
    _append_summary(project, blocks)
    return log.render_log(project, result)._replace(is_verbatim=True)


def _append_summary(project: Project, blocks: list[str]) -> None:
    from sessionloop.frontends.views.github.summary import LARGEST_SUMMARY, fit_summary

    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if not path:
        project.warn("GITHUB_STEP_SUMMARY is not set, so no job summary was written")
        return
    try:
        with open(path, "ab") as file:
            file.write(fit_summary(blocks, room=LARGEST_SUMMARY - os.fstat(file.fileno()).st_size))
    except OSError as error:
        project.warn(f"could not write the job summary to {path}: {error.strerror}")
