"""The agent wants to run a command. A deploy must pass the gate, and only the user may lift what holds it up."""

import os
from pathlib import Path

from sessionloop.base.hosts.shared.host import HookAnswer
from sessionloop.base.hosts.shared.records import as_record, as_text
from sessionloop.frontends.triggers.agent.deploy_filter import may_deploy
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.frontends.triggers.wording import may_need_consent
from sessionloop.repo.project.project import Project


def handle(project: Project | None, call: HookCall) -> HookAnswer:
    """A conversation in no repo has no project, and its command may still enter one."""
    script = _read_script(call)
    folder = _locate_start(call)
    is_suspect = may_deploy(project, folder, script)
    may_ask = may_need_consent(script)
    if not is_suspect and not may_ask:
        return {}
    from sessionloop.frontends.triggers.agent.deploy_search import find_deploys, read_commands

    commands = read_commands(script, folder, tool=as_text(call.payload.get("tool_name")))
    context: tuple[str, ...] = ()
    if is_suspect and (deploys := find_deploys(project, commands)):
        from sessionloop.frontends.triggers.agent.deploy_gate import guard_deploys

        objection, context = guard_deploys(deploys, project)
        if objection:
            return call.deny_command(f"sessionloop: this deploys, and {objection}")
    if may_ask:
        from sessionloop.frontends.triggers.agent.consent import build_question

        if question := build_question(commands):
            return call.ask_user(question)
    if context:
        return call.tell_user("sessionloop: " + "; ".join(context))
    return {}


def _read_script(call: HookCall) -> str:
    command = as_record(call.payload.get("tool_input")).get("command")
    if isinstance(command, list):
        import shlex

        return shlex.join(command)
    return as_text(command)


def _locate_start(call: HookCall) -> Path:
    """A shell tool may take the folder as an argument of its own."""
    arguments = as_record(call.payload.get("tool_input"))
    chosen = as_text(arguments.get("workdir") or arguments.get("dir_path"))
    return Path(os.path.abspath(os.path.join(call.folder, chosen)))
