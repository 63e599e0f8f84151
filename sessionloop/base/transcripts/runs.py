"""Each test or lint runner's last run in a conversation, judged by its exit code."""

from typing import NamedTuple

from sessionloop.base.shell.runners import judge_runners

# The shell could not start the program.
_NOT_STARTED = (126, 127)
_MOST_RUNNERS = 50
_MOST_EDITS = 100


class Run(NamedTuple):
    """`passed` is None if the exit code was another command's. `edits` are the files that were changed after it."""

    command: str
    passed: bool | None
    edits: tuple[str, ...] = ()


def note_run(runs: dict[str, Run], script: str, code: int | None) -> None:
    """`runs` are by runner."""
    if code is None or code in _NOT_STARTED:
        return
    for runner, command, passed in judge_runners(script, code):
        if runner in runs or len(runs) < _MOST_RUNNERS:
            runs[runner] = Run(command, passed)


def note_edit(runs: dict[str, Run], path: str) -> None:
    for runner, run in runs.items():
        if path not in run.edits and len(run.edits) < _MOST_EDITS:
            runs[runner] = run._replace(edits=(*run.edits, path))
