"""Open loops on GitHub, from the `gh` program. If it is missing or fails, they are left out with a warning."""

import json
from typing import Any, NamedTuple

from sessionloop.base.core import process, programs, text
from sessionloop.base.core.command_line import join_command
from sessionloop.base.core.files import MEGABYTE
from sessionloop.repo.checks.run import describe_failure
from sessionloop.repo.git.program import build_clean_environment
from sessionloop.repo.project.project import Project
from sessionloop.reports.overview.loop import Loop, LoopKind, make_loop

# A check run has a name, a status and a conclusion. A commit status has a context and a state.
Check = dict[str, Any]
PullRequest = dict[str, Any]

_FAILED_RESULTS = ("FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE", "ACTION_REQUIRED")


class _Query(NamedTuple):
    subject: str
    arguments: str


_QUERIES = {
    LoopKind.REVIEW: _Query("review requests", "pr list --search review-requested:@me --json number,title,url"),
    LoopKind.FAILING: _Query("pull requests", "pr list --author @me --json number,title,url,statusCheckRollup"),
    LoopKind.ISSUE: _Query("issues", "issue list --assignee @me --json number,title,url"),
}
# gh fetches pages until it has this many rows. GitHub's search gives no more, and gh's JSON does not say so.
_MOST_ROWS = 1000
# `gh pr list` reads one page of each pull request's checks.
_MOST_CHECKS = 100
# Enough for the most rows, each with the most checks.
_MOST_ANSWER_BYTES = 64 * MEGABYTE
_TIMEOUT_SECONDS = 60
# With either of these, gh colours its JSON even in a pipe.
_COLOUR_VARIABLES = ("CLICOLOR_FORCE", "GH_FORCE_TTY")
# The exit code of a wrapper script that cannot find the real program.
_NOT_FOUND = 127
# gh says so only in words, and exits 1 as for any failure.
_ISSUES_ARE_OFF = "repository has disabled issues"
_NOT_INSTALLED = "the gh program is not installed"


def list_github_loops(project: Project) -> list[Loop]:
    gh = programs.find_program("gh", project.root)
    if gh is None:
        project.warn(f"GitHub is left out: {_NOT_INSTALLED}")
        return []
    jobs = [_make_job(gh, f"{query.arguments} --limit {_MOST_ROWS}") for query in _QUERIES.values()]
    outcomes = process.run_all(jobs, project.root, _build_environment(project))
    loops = []
    for kind, outcome in zip(_QUERIES, outcomes, strict=True):
        if outcome.code != 0 and _ISSUES_ARE_OFF in outcome.stderr:
            continue
        if outcome.code != 0:
            project.warn(f"GitHub is left out: {_describe_gh_failure(outcome)}")
            continue
        try:
            loops += _read_answer(project, gh, kind, outcome.stdout)
        except (ValueError, TypeError, KeyError, AttributeError):
            project.warn("GitHub is left out: gh gave an answer that is not in its documented form")
    return loops


def _make_job(gh: str, arguments: str) -> process.Job:
    command = join_command([gh, *arguments.split()])
    return process.Job(command, timeout=_TIMEOUT_SECONDS, most_output=_MOST_ANSWER_BYTES)


def _build_environment(project: Project) -> dict[str, str]:
    environment = programs.restrict_search(build_clean_environment(), project.root)
    plain = {name: value for name, value in environment.items() if name not in _COLOUR_VARIABLES}
    return plain | {"GH_PROMPT_DISABLED": "1", "NO_COLOR": "1"}


def _describe_gh_failure(outcome: process.Outcome) -> str:
    if outcome.code == _NOT_FOUND:
        return _NOT_INSTALLED
    return f"gh failed ({describe_failure(outcome)})"


def _read_answer(project: Project, gh: str, kind: LoopKind, answer: str) -> list[Loop]:
    rows = json.loads(answer)
    if len(rows) >= _MOST_ROWS:
        project.warn(f"GitHub's list is cut: only the first {_MOST_ROWS:,} {_QUERIES[kind].subject} were read")
    if kind is LoopKind.FAILING:
        rows = _select_failing(project, gh, rows)
    return [make_loop(kind, f"#{row['number']} {row['title']}", row["url"], key=row["url"]) for row in rows]


def _select_failing(project: Project, gh: str, pull_requests: list[PullRequest]) -> list[PullRequest]:
    """`gh pr checks` reads every page, and keeps the newest run of each workflow, name and event.

    It takes several requests, so it is asked only where the list leaves a doubt.
    """
    is_failing = {int(row["number"]): _judge_runs(row.get("statusCheckRollup") or []) for row in pull_requests}
    doubtful = [number for number, answer in is_failing.items() if answer is None]
    jobs = [_make_job(gh, f"pr checks {number} --json state") for number in doubtful]
    outcomes = process.run_all(jobs, project.root, _build_environment(project))
    unread: dict[str, list[str]] = {}
    for number, outcome in zip(doubtful, outcomes, strict=True):
        # With `--json`, a failed check is no failure of gh.
        if outcome.code == 0:
            is_failing[number] = any(map(_has_failed, json.loads(outcome.stdout)))
        else:
            unread.setdefault(_describe_gh_failure(outcome), []).append(f"#{number}")
    for reason, numbers in unread.items():
        project.warn(f"cannot tell whether the checks of {text.join_first(numbers)} fail: {reason}")
    return [row for row in pull_requests if is_failing[int(row["number"])]]


def _judge_runs(runs: list[Check]) -> bool | None:
    """Whether a check fails. None if the list is cut, or if a failed run may have been repeated.

    The list keeps the runs that a later one replaced. It has no event, so a repeat looks like a run beside it.
    """
    if len(runs) >= _MOST_CHECKS:
        return None
    failed = {_name_check(run) for run in runs if _has_failed(run)}
    if failed - {_name_check(run) for run in runs if not _has_failed(run)}:
        return True
    return None if failed else False


def _name_check(run: Check) -> tuple[str | None, ...]:
    return run.get("workflowName"), run.get("name"), run.get("context")


def _has_failed(run: Check) -> bool:
    return (run.get("conclusion") or run.get("state")) in _FAILED_RESULTS
