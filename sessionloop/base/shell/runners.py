"""The well-known test and lint runners. Their exit code is their answer, and their output keeps changing."""

import re
from collections.abc import Iterator

_PREFIX = (
    r"(?:\w+=\S*|env|time|timeout \S+|npx|bunx|uvx|(?:uv|poetry|pdm|hatch|pipenv|pipx) run"
    r"|(?:bundle|pnpm|yarn) exec|(?:\S*/)?(?:python[\d.]*|py)(?: -[A-Za-z])*(?: -m)?|php)"
)
_TASK = r"(?:tests?|lint|check|typecheck|type-check|verify)(?:[:_-]\S+)?"
_RUNNER = (
    r"pytest|py\.test|unittest|tox|nox|ruff (?:check|format --check)|ruff \.|mypy|pyright|flake8|pylint"
    r"|manage\.py test|jest|vitest|mocha|eslint|tsc|playwright test|cypress run|(?:prettier|black)(?: \S+)* --check"
    r"|node --test|rspec|rubocop|phpunit|phpstan|artisan test|ctest|bats|shellcheck|golangci-lint run"
    r"|pre-commit run|go (?:test|vet)|cargo (?:test|clippy|check|nextest)"
    r"|(?:deno|dotnet|mix|swift|flutter|dart|bazel|sbt|rails|terraform|tofu) test"
    rf"|(?:npm|pnpm|yarn|bun|composer)(?: -\S+)*(?: run)?(?: -\S+)* {_TASK}"
    rf"|(?:make|just|task|mise(?: run)?|rake|mvnw?|gradlew?)(?: -\S+)* {_TASK}"
)
_RUN = rf"(?:{_PREFIX} (?:-\S+ )*)*(?:\S*/)?(?P<runner>{_RUNNER})(?: .*)?"
_RUNS_NOTHING = r" --(?:version|help|collect-only|co|list|watch\w*|no-run)\b"
_CANNOT_FAIL = ("echo", "printf", "true", ":")
_SET_UP = r"(?:cd|export|source|\.) .*"
_LONGEST = 1000


def is_runner(command: str) -> bool:
    """Whether it only runs tests or linters, perhaps from another folder or with their output cut short."""
    if len(command) > _LONGEST or "--version" in command:
        return False
    parts = [" ".join(re.sub(r"\| *(?:tail|head|tee)\b.*", "", part).split()) for part in command.split("&&")]
    runs = [part for part in parts if not re.fullmatch(_SET_UP, part)]
    return bool(runs) and all(re.fullmatch(_RUN, run) and not re.search("[|;]", run) for run in runs)


def judge_runners(script: str, code: int) -> Iterator[tuple[str, str, bool | None]]:
    """Each runner that a script ran, its command, and whether it passed if the script's exit `code` tells that.

    Success is that of every command in a last chain of `&&`. A failure is put down to the chain's last command.
    """
    if not re.search(_RUNNER, script):
        return
    from sessionloop.base.shell.shell_script import list_simple_commands

    commands = list_simple_commands(script)
    passes_on = ("&&", "|") if "pipefail" in script else ("&&",)
    for number, (before, words, _) in enumerate(commands):
        command = " ".join(words)
        if not (runner := name_runner(command)):
            continue
        later = commands[number + 1 :]
        is_told = before != "||" and all(one.before in passes_on for one in later) and commands[-1].after != "&"
        is_last = all(one.before == "|" or one.words[0] in _CANNOT_FAIL for one in later)
        yield runner, command, code == 0 if is_told and (code == 0 or is_last) else None


def name_runner(command: str) -> str:
    """The same for every way to start it. Empty if this simple command runs none."""
    run = len(command) <= _LONGEST and re.fullmatch(_RUN, command)
    if not run or re.search(_RUNS_NOTHING, command):
        return ""
    words = [word for word in run["runner"].split() if word != "run" and not word.startswith("-")]
    return " ".join(words).replace("py.test", "pytest")


def drop_launchers(command: str) -> str:
    """A simple command from its real program on, without the likes of `env`, `uv run` and `python -m`."""
    return re.sub(rf"\A(?:{_PREFIX} (?:-\S+ )*)*", "", command + " ").strip()
