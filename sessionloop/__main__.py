"""The entry point. Hooks run on every push and agent turn, so they are dispatched before click is imported.

The signal handlers are set before anything is read from disk, and end the process without raising. During an
import, Python can wrap a KeyboardInterrupt in another error, or print it and carry on.
"""

# Python has loaded this core of `signal` already. Importing `signal` itself takes long enough to be interrupted.
import _signal  # type: ignore[import-not-found]
import gc
import io
import os
import sys

# Windows has no SIGHUP.
_ENDING_SIGNALS = [getattr(_signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(_signal, name)]
_STDOUT = 1
_STDERR = 2


def main() -> int:
    """The process ends in here, unless its output cannot be flushed."""
    for number in _ENDING_SIGNALS:
        # A signal that our caller ignores, as `nohup` does, stays ignored.
        if _signal.getsignal(number) != _signal.SIG_IGN:
            _signal.signal(number, _end_on_signal)
    if sys.getfilesystemencoding() == "ascii":
        # In a forced C locale, Python would turn every accent in the notes into an escape. Start again in UTF-8.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "sessionloop", *sys.argv[1:]])
    if sys.platform == "win32":
        _use_utf8_in_pipes()
    # Most of a run is imports, during which collecting garbage frees nothing.
    gc.set_threshold(100_000)
    if _is_agent_hook(sys.argv[1:]):
        _end_if_idle(sys.argv[1:])
        code = _answer_once(sys.argv[1:])
    else:
        code = run(sys.argv[1:])
    try:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    except (OSError, ValueError):
        return code
    # Python's own exit would take apart every module, and nothing of ours waits for that.
    os._exit(code)


def run(args: list[str]) -> int:
    try:
        return _dispatch(args)
    finally:
        # A hook that read no object has not imported it.
        if close_readers := getattr(sys.modules.get("sessionloop.repo.git.objects"), "close_readers", None):
            close_readers()


def _dispatch(args: list[str]) -> int:
    match args:
        case ["-C", folder, "hook", *hook_args]:
            # Click would make a missing folder a usage error, whose exit code agent hosts read as "block".
            if os.path.isdir(folder):
                os.chdir(folder)
            return _dispatch(["hook", *hook_args])
        case ["hook", *hook_args] if "--help" not in hook_args:
            from sessionloop.frontends.triggers.dispatch import run_hook

            return run_hook(hook_args)
        case _:
            from sessionloop.frontends.cli.main import run_command

            return run_command(args)


def _use_utf8_in_pipes() -> None:
    """Windows gives a pipe the ANSI code page, which lacks most characters. Agents and git expect UTF-8."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _is_agent_hook(args: list[str]) -> bool:
    match args:
        case ["hook", host, *_] | ["-C", _, "hook", host, *_]:
            return host != "git" and "--help" not in args
        case _:
            return False


def _end_if_idle(args: list[str]) -> None:
    match args:
        case ["hook", host, "prompt" | "shell" as event] if sys.stdin and not sys.stdin.isatty():
            from sessionloop.frontends.triggers.idle import is_idle

            payload = sys.stdin.buffer.read()
            if is_idle(host, event, payload):
                _signal.signal(_signal.SIGINT, _signal.SIG_IGN)
                try:
                    os.write(_STDOUT, b"{}\n")
                finally:
                    os._exit(0)
            sys.stdin = io.TextIOWrapper(io.BytesIO(payload))


def _answer_once(args: list[str]) -> int:
    """Run an agent's hook. Its answer is held back until Ctrl-C can no longer add a second one."""
    from contextlib import redirect_stdout, suppress

    with redirect_stdout(io.StringIO()) as answer:
        code = run(args)
    _signal.signal(_signal.SIGINT, _signal.SIG_IGN)
    with suppress(OSError):
        print(answer.getvalue(), end="", flush=True)
    return code


def _end_on_signal(number: int, _frame: object) -> None:
    """End the running checks, and exit at once. Our writes are made so that a kill at any point loses nothing."""
    for other in _ENDING_SIGNALS:
        _signal.signal(other, lambda *_: None)
    code = 128 + number
    try:
        # Nothing is pending unless that module was imported, and we may be in the middle of importing it.
        if run_pending := getattr(sys.modules.get("sessionloop.base.core.cleanup"), "run_pending", None):
            run_pending()
        if number == _signal.SIGINT and _is_agent_hook(sys.argv[1:]):
            code = 0
            os.write(_STDOUT, b"{}\n")
        elif number == _signal.SIGINT:
            _say_interrupted()
    finally:
        os._exit(code)


def _say_interrupted() -> None:
    """This goes past `sys.stderr`, which may be in the middle of a write."""
    if os.isatty(_STDERR):
        # The cursor stands after the `^C`, on the line of a prompt or of the progress.
        os.write(_STDERR, b"\n")
    os.write(_STDERR, b"interrupted\n")


if __name__ == "__main__":
    sys.exit(main())
