"""The well-known test and lint runners. Their exit code is their answer, and their output keeps changing."""

import re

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
    rf"|(?:make|just|task|rake|mvnw?|gradlew?)(?: -\S+)* {_TASK}"
)
_RUN = rf"(?:{_PREFIX} (?:-\S+ )*)*(?:\S*/)?(?:{_RUNNER})(?: .*)?"
_SET_UP = r"(?:cd|export|source|\.) .*"
_LONGEST = 1000


def is_runner(command: str) -> bool:
    """Whether it only runs tests or linters, perhaps from another folder or with their output cut short."""
    if len(command) > _LONGEST or "--version" in command:
        return False
    parts = [" ".join(re.sub(r"\| *(?:tail|head|tee)\b.*", "", part).split()) for part in command.split("&&")]
    runs = [part for part in parts if not re.fullmatch(_SET_UP, part)]
    return bool(runs) and all(re.fullmatch(_RUN, run) and not re.search("[|;]", run) for run in runs)
