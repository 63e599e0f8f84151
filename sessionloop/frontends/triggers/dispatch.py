"""`sessionloop hook HOST EVENT`, without click: its usage errors exit with 2, which agent hosts read as "block".

Each case imports only its own code, since hooks run on every push and every agent turn.
"""

import os


def run_hook(args: list[str]) -> int:
    match args:
        case ["git", "pre-push" | "pre-commit" as event, *rest]:
            from sessionloop.frontends.triggers.pre_push import run_push_gate

            return run_push_gate(rest, under_pre_commit=event == "pre-commit")
        case ["git", "merge", *rest]:
            from sessionloop.frontends.triggers.merge_driver import run_merge_driver

            return run_merge_driver(rest)
        case _ if _is_meant_for_git(args):
            return _refuse_unknown_hook(args)
        case [host, "edit", *_]:
            return _run_edit_hook(host)
        case [host, event, *_]:
            return _run_agent_hook(host, event)
        case [host]:
            return _run_agent_hook(host, event="")
        case _:
            return _run_agent_hook(host="", event="")


def _is_meant_for_git(args: list[str]) -> bool:
    """A typo must not turn the gate off, while an agent's hook fails open."""
    words = [word.lower() for word in args[:2]]
    if any(word in ("git", "merge") or "push" in word or "commit" in word for word in words):
        return True
    # Git sets this variable for its hooks.
    if "GIT_EXEC_PATH" not in os.environ:
        return False
    from sessionloop.base.hosts.shared.registry import find_host
    from sessionloop.frontends.triggers.agent.run import EVENTS

    match words:
        case [_, event] if event in EVENTS:
            return False
        case [host, *_]:
            return find_host(host) is None
        case _:
            return True


def _refuse_unknown_hook(args: list[str]) -> int:
    from sessionloop.base.core.errors import BAD_INPUT, REFUSED
    from sessionloop.frontends.views.reply import print_notice, render_error

    call = " ".join(["sessionloop hook", *args[:2]])
    fix = "the push gate is `sessionloop hook git pre-push`; `sessionloop install git` sets it up"
    print_notice(render_error(f"`{call}` is no hook of git's, so nothing was checked", fix))
    if args[:1] == ["git"]:
        return BAD_INPUT
    # The caller may be an agent after all, which would read a 2 as "block".
    return REFUSED


def _run_edit_hook(host: str) -> int:
    """Most edits end here. After any error, the whole hook runs, and logs it."""
    import json
    from contextlib import suppress

    from sessionloop.frontends.triggers.agent.edit_filter import may_have_news
    from sessionloop.frontends.triggers.agent.payload import read_stdin

    payload = None
    with suppress(Exception):
        payload = read_stdin()
        if not may_have_news(json.loads(payload)):
            print("{}")
            return 0
    return _run_agent_hook(host, "edit", payload)


def _run_agent_hook(host: str, event: str, payload: bytes | None = None) -> int:
    """For a host or an event that it does not know, this logs the usage and exits with 0."""
    from sessionloop.frontends.triggers.agent.run import run_agent_hook

    return run_agent_hook(host, event, payload)
