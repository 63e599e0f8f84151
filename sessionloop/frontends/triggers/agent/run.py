"""Running the hook of a coding agent. It never fails: after any error of ours, the answer is `{}` and exit 0.

Stdout holds the host's JSON and nothing else. These hooks run on every turn, so the handlers import late whatever
they need only when there is something to do.
"""

import json
import os
from contextlib import suppress
from importlib import import_module

from sessionloop.base.core import files, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.base.hosts.shared.host import HookAnswer, Host
from sessionloop.base.hosts.shared.records import Record
from sessionloop.base.hosts.shared.registry import find_host, list_hosts_with_hooks
from sessionloop.frontends.triggers.agent.own_repo import open_own_project
from sessionloop.frontends.triggers.agent.payload import read_stdin
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.repo.project.project import Project

# Each is handled by `handle` in the file `on_<event>.py`.
EVENTS = ("start", "prompt", "stop", "compact", "end", "shell", "edit")
_MOST_LOG_LINES = 100
_LONGEST_LOG_MESSAGE = 500


def run_agent_hook(host: str, event: str, payload: bytes | None = None) -> int:
    """Unless the `payload` is given, it is still on stdin."""
    answer: HookAnswer = {}
    try:
        answer = _answer_call(host, event, payload)
    except Failure as failure:
        log_error(f"{host} {event}: {failure}")
    except Exception as error:
        log_error(f"{host} {event}: {error!r}")
    with suppress(OSError):
        print(json.dumps(answer), flush=True)
    return 0


def _answer_call(host_name: str, event: str, payload: bytes | None) -> HookAnswer:
    host = find_host(host_name)
    if host is None or host.hooks is None or event not in EVENTS:
        raise ValueError(f"usage: sessionloop hook {'|'.join(list_hosts_with_hooks())} {'|'.join(EVENTS)}")
    sent = json.loads(payload or read_stdin())
    guest = _name_guest(host, sent)
    call = _read_call(find_host(guest) if guest else host, sent)
    if call is None:
        return {}
    if guest:
        call = call._replace(hook_files=host.hook_files + call.hook_files)
    project = open_own_project(call, is_start=event == "start")
    if guest and _has_own_hook(guest, event, project):
        return {}
    # A shell command or an edit can reach a repo from outside any.
    if project is None and event not in ("shell", "edit"):
        return {}
    handler = import_module(f"sessionloop.frontends.triggers.agent.on_{event}")
    answer: HookAnswer = handler.handle(project, call)
    if project and event in ("prompt", "shell") and not (answer or guest) and call.payload == sent:
        from sessionloop.frontends.triggers.agent.idle_note import note_silence

        note_silence(project, call, host_name, event)
    if project and project.faults:
        _warn_of_faults(project)
    return answer


def _name_guest(host: Host, payload: Record) -> str:
    """The other host that has run this one's hook, and gets the answer in its own form. Empty if there is none."""
    guests = [name for key, name in (host.hooks.guests if host.hooks else ()) if key in payload]
    if not guests:
        return ""
    # The host itself may come to send such a key.
    own_id = host.transcript and os.environ.get(host.transcript.id_variable)
    return "" if own_id and own_id == payload.get("session_id") else guests[0]


def _read_call(host: Host | None, payload: Record) -> HookCall | None:
    if host is None or host.hooks is None or (translated := host.hooks.translate_call(payload)) is None:
        return None
    return HookCall(translated, host.hooks, host.transcript, host.hook_files)


def _has_own_hook(guest: str, event: str, project: Project | None) -> bool:
    """Whether it also runs a hook that was installed for it, which then does the work."""
    host = find_host(guest)
    if host is None or host.hooks is None:
        return False
    folders = [host.locate_user_folder()]
    if project:
        folders.append((user_dirs.path_from_environment(host.hooks.project_variable) or project.root) / host.folder)
    call = f"sessionloop hook {guest} {event}".encode()
    return any(call in (files.read(folder / host.hooks.settings_file) or b"") for folder in folders)


def _warn_of_faults(project: Project) -> None:
    from sessionloop.frontends.views.reply import print_warnings

    print_warnings([fault.warning for fault in project.faults])


def log_error(message: str) -> None:
    """Add a line to the log that `doctor` reads. The host never hears of the error."""
    with suppress(Exception):
        from sessionloop.base.core import clock
        from sessionloop.base.core.text import one_line
        from sessionloop.base.secrets.sanitize import sanitize_text

        message = one_line(sanitize_text(message))[:_LONGEST_LOG_MESSAGE]
        log = user_dirs.hook_log()
        lines = (files.read(log) or b"").splitlines(keepends=True)
        lines.append(f"{clock.real_now().isoformat()} {message}\n".encode())
        files.replace(log, b"".join(lines[-_MOST_LOG_LINES:]), files.OWNER_ONLY)
