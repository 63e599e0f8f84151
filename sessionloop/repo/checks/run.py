"""The one place where a command from a repo is run. It must be approved."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sessionloop.base.core import text, user_dirs
from sessionloop.base.shell.pipelines import take_stage_failure
from sessionloop.repo.checks import approvals
from sessionloop.repo.checks.secret_answers import hide_random_words
from sessionloop.repo.git.program import build_clean_environment
from sessionloop.repo.project.project import Project

if TYPE_CHECKING:
    from sessionloop.base.core.process import Job, Outcome

TRUST_FIX = "read it with `sessionloop trust`, and approve it"


def run_approved(project: Project, jobs: Sequence["Job"]) -> list["Outcome | None"]:
    """Each job's outcome, or None for one that is not approved. They run side by side at the repo's root.

    The caller hides the secrets in whatever it keeps or shows of them.
    """
    from sessionloop.base.core import process

    texts = [job.approved_as or job.command for job in jobs]
    approved = approvals.filter_approved(project, texts)
    runnable = {number: job for number, job in enumerate(jobs) if texts[number] in approved}
    raw_outcomes = process.run_all(
        list(runnable.values()), project.root, build_clean_environment(), project.progress
    )
    outcomes: list[Outcome | None] = [None for _ in jobs]
    for number, raw in zip(runnable, raw_outcomes, strict=True):
        failed_stage, stderr = take_stage_failure(raw.stderr)
        outcomes[number] = raw._replace(
            code=failed_stage if raw.code == 0 else raw.code,
            stdout=_clean_output(project, raw.stdout),
            stderr=_clean_output(project, stderr),
        )
    return outcomes


def describe_failure(outcome: "Outcome") -> str:
    """Why a command that should have succeeded did not."""
    if outcome.code is None:
        return "timed out"
    message = text.shorten(hide_random_words(outcome.stderr or outcome.stdout), 160)
    if not message:
        return f"exit {outcome.code}"
    return f"exit {outcome.code}: {message}"


def _clean_output(project: Project, output: str) -> str:
    """Take out control codes, and the paths that would differ in another clone."""
    output = text.clean(output).replace(str(project.root), ".")
    home = str(user_dirs.home())
    # In a container, the home folder can be `/`.
    if len(home) > 1:
        output = output.replace(home + "/", "~/")
    return output
