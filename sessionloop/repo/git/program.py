"""Starting the git program so that its output does not depend on the user's settings.

`run` gives git's output or raises, `ask` gives None if git fails, and `act` changes the repo. `start` lets git work
in the background until `finish` or `stream` collects its output.
"""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sessionloop.base.core import programs
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git.discover import Repo

Child = subprocess.Popen[bytes]

CHUNK_SIZE = 256 * 1024
# These undo every setting that changes the form of a patch.
DIFF_FLAGS = (
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
    "--no-relative",
    "--full-index",
    "--submodule=short",
    "--inter-hunk-context=0",
    "--diff-algorithm=myers",
)
# Git treats a larger file as binary, and so never loads it to make a patch.
SMALL_FILES = ("-c", "core.bigFileThreshold=2m")
# The packs that git maps and the deltas that it caches count as our memory too.
SMALL_MEMORY = (
    *SMALL_FILES,
    *("-c", "core.packedGitWindowSize=4m"),
    *("-c", "core.packedGitLimit=24m"),
    *("-c", "core.deltaBaseCacheLimit=16m"),
)

# The variables that tie a process to one repo, or change how git reads a path or makes a diff.
_REPO_VARIABLES = frozenset(
    "GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_PREFIX GIT_GRAFT_FILE "
    "GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_SHALLOW_FILE GIT_REPLACE_REF_BASE "
    "GIT_NO_REPLACE_OBJECTS GIT_INTERNAL_SUPER_PREFIX GIT_CONFIG_PARAMETERS GIT_CONFIG GIT_DIFF_OPTS "
    "GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS".split()
)
_READING_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}
_READING_SETTINGS = (
    *("-c", "core.quotePath=false"),
    *("-c", "color.ui=false"),
    *("-c", "log.showSignature=false"),
    *("-c", "log.follow=false"),
    *("-c", "i18n.logOutputEncoding=UTF-8"),
)
_MOST_ERROR_LINES = 8
# Git prints this command in every language when another user owns the repo.
_OWNERSHIP_ADVICE = rb"git config --global --add safe\.directory [^\r\n]+"


class AllocationRefused(Failure):
    """Git needed more memory at once than `most_bytes` allowed."""


def run(repo: Repo, *args: str, stdin: bytes | None = None) -> bytes:
    """Git's output. Raises if git fails."""
    return finish(start(repo, args, has_input=stdin is not None), stdin)


def ask(repo: Repo, *args: str) -> str | None:
    """Git's answer to a question that may have none. Raises if git refuses the whole repo."""
    child = start(repo, args)
    output, errors = child.communicate()
    if child.returncode != 0:
        if re.search(_OWNERSHIP_ADVICE, errors):
            raise _make_failure(errors)
        return None
    return os.fsdecode(output).removesuffix("\n")


def act(repo: Repo, *args: str) -> None:
    """Change the repo as the user's own git would, with their settings and hooks."""
    try:
        finish(_spawn(repo, args, build_clean_environment()))
    except Failure:
        # In a repo that it refuses, `git config` says only that there is none. This raises with the real cause.
        ask(repo, "rev-parse", "--git-dir")
        raise


def start(
    repo: Repo,
    args: Sequence[str],
    *,
    has_input: bool = False,
    online: bool = False,
    most_bytes: int = 0,
    index: Path | None = None,
    keeps_errors: bool = True,
) -> Child:
    """Start a git command that only reads.

    With `online`, a partial clone may fetch the objects that it lacks. With `most_bytes`, git fails rather than
    allocate more than that at once. `index` stands in for the repo's. A git whose errors nobody reads must not keep
    them, or it would stall on a full pipe.
    """
    environment = programs.restrict_search(build_clean_environment(), repo.root) | _READING_VARIABLES
    settings = list(_READING_SETTINGS)
    if online:
        environment.pop("GIT_NO_LAZY_FETCH", None)
    else:
        environment["GIT_NO_LAZY_FETCH"] = "1"
        settings += ["-c", "protocol.allow=never"]
    if most_bytes:
        environment["GIT_ALLOC_LIMIT"] = str(most_bytes)
    if index:
        environment["GIT_INDEX_FILE"] = str(index)
    errors = subprocess.PIPE if keeps_errors else subprocess.DEVNULL
    return _spawn(repo, [*settings, *args], environment, has_input=has_input, errors=errors)


def start_talking(repo: Repo, args: Sequence[str], *, attended: bool) -> Child:
    """Start a git command that uses a remote. If `attended`, it may show progress and ask for a password.

    Otherwise it has no terminal, on which git, ssh or a credential helper could wait for an answer.
    """
    environment = programs.restrict_search(build_clean_environment(), repo.root)
    environment.pop("GIT_NO_LAZY_FETCH", None)
    if not attended:
        environment |= _READING_VARIABLES | {"SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
    errors = None if attended else subprocess.PIPE
    return _spawn(
        repo, [*_READING_SETTINGS, *args], environment, has_input=True, errors=errors, detached=not attended
    )


def finish(child: Child, stdin: bytes | None = None, *, ok: Sequence[int] = (0,)) -> bytes:
    """Wait for a started git and return its output. Raises unless its exit code is one of `ok`."""
    output, errors = child.communicate(stdin)
    if child.returncode not in ok:
        raise _make_failure(errors or output)
    return output


@contextmanager
def stream(child: Child, stdin: bytes = b"") -> Iterator[Iterator[bytes]]:
    """A started git's output in chunks. Reading to the end raises if git failed, and stopping early ends git."""
    errors = bytearray()
    # Git would stall on a full pipe if nobody served the other two while we read its output.
    helper = threading.Thread(target=_feed_and_collect_errors, args=(child, stdin, errors), daemon=True)

    def read_chunks() -> Iterator[bytes]:
        assert child.stdout is not None
        while chunk := child.stdout.read(CHUNK_SIZE):
            yield chunk
        helper.join()
        if child.wait() != 0:
            raise _make_failure(bytes(errors))

    _widen_pipe(child)
    helper.start()
    with child:
        try:
            yield read_chunks()
        finally:
            child.kill()
            helper.join(1)


def build_clean_environment() -> dict[str, str]:
    """Our environment without what git sets for hooks, so that a child finds its own repo."""
    environment = {name: value for name, value in os.environ.items() if name not in _REPO_VARIABLES}
    if settings := _select_safety_settings(os.environ.get("GIT_CONFIG_PARAMETERS", "")):
        environment["GIT_CONFIG_PARAMETERS"] = settings
    return environment


def split_fields(output: bytes) -> list[str]:
    """The fields that a command printed with `-z`."""
    return [field for field in os.fsdecode(output).split("\0") if field]


def split_lines(answer: str | None) -> list[str]:
    """The lines of what `ask` returned; none if git failed."""
    return [line for line in (answer or "").split("\n") if line]


def limit_to_paths(paths: Sequence[str]) -> list[str]:
    """The last arguments of a command about exactly these paths, even if they hold `*` or start with `:`."""
    return ["--", *(f":(literal){path}" for path in paths)]


def _select_safety_settings(parameters: str) -> str:
    """Of the settings of `git -c`, those without which git would refuse the repo. Others could skew a scan."""
    if "safe." not in parameters.lower():
        return ""
    import shlex

    try:
        settings = shlex.split(parameters)
    except ValueError:
        return ""
    escaped = [setting.replace("'", r"'\''") for setting in settings if setting.lower().startswith("safe.")]
    return " ".join(f"'{setting}'" for setting in escaped)


def _spawn(
    repo: Repo,
    args: Sequence[str],
    environment: dict[str, str],
    *,
    has_input: bool = False,
    errors: int | None = subprocess.PIPE,
    detached: bool = False,
) -> Child:
    if repo.explicit:
        environment = environment | {"GIT_DIR": str(repo.git_dir), "GIT_WORK_TREE": str(repo.root)}
    stdin = subprocess.DEVNULL
    if has_input:
        stdin = subprocess.PIPE
    git = programs.find_program("git", repo.root)
    if git is None:
        raise Failure("could not run git: it is not on PATH", "install git and put it on PATH")
    try:
        return subprocess.Popen(
            [git, *args],
            cwd=repo.root,
            env=environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=detached,
        )
    except OSError as error:
        raise Failure(f"could not run git: {error.strerror}", "install git and put it on PATH") from error


def _widen_pipe(child: Child) -> None:
    """With room for a few chunks, git goes on working while we search the last one."""
    if sys.platform == "linux" and child.stdout:
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(child.stdout, fcntl.F_SETPIPE_SZ, 4 * CHUNK_SIZE)


def _feed_and_collect_errors(child: Child, stdin: bytes, errors: bytearray) -> None:
    assert child.stderr is not None
    if child.stdin:
        with suppress(BrokenPipeError), child.stdin:
            child.stdin.write(stdin)
    errors.extend(child.stderr.read())


def _make_failure(errors: bytes) -> Failure:
    if advice := re.search(_OWNERSHIP_ADVICE, errors):
        return Failure(
            "git refuses this repo, since another user owns it and safe.directory does not list it",
            f"if you trust it, run `{advice[0].decode(errors='replace')}`",
        )
    lines = errors.decode(errors="replace").strip().split("\n")
    cause = "git failed: " + "\n  ".join(lines[:_MOST_ERROR_LINES])
    fix = "mend what git reports, then run this again"
    # Git has no exit code of its own for this.
    if b"over limit" in errors:
        return AllocationRefused(cause, fix)
    return Failure(cause, fix)
