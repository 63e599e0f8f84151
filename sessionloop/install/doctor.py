"""doctor: what is set up, what is wrong, and the fix."""

import os
import sys
from collections.abc import Iterator
from importlib.util import cache_from_source
from typing import Literal, NamedTuple

from sessionloop.base.core import assets, clock, files, programs, text, user_dirs
from sessionloop.base.core.advice import show_command
from sessionloop.base.core.errors import Failure
from sessionloop.base.hosts.shared.registry import load_hosts
from sessionloop.install.agent_hosts import HostInstall
from sessionloop.install.agent_problems import (
    find_command_clash,
    find_off_switch,
    list_missing_events,
    list_stale_parts,
)
from sessionloop.install.git_hook.location import locate_hook
from sessionloop.install.git_hook.problems import find_caller, find_way_around
from sessionloop.install.merge_driver_setup import is_driver_set_up
from sessionloop.install.trust import list_commands, select_waiting
from sessionloop.records import inbox
from sessionloop.records.backups import folders, store
from sessionloop.records.handoff.file import read_handoff
from sessionloop.records.handoff.left_out import describe_left_out, is_handoff_ignored, list_left_out
from sessionloop.records.handoff.model import Problem
from sessionloop.records.handoff.root_file import locate_root_file
from sessionloop.records.journal.file import locate_journal
from sessionloop.records.ledger.query import read_decisions
from sessionloop.records.pending import folder
from sessionloop.records.pending.document import Condition
from sessionloop.repo.git import jujutsu
from sessionloop.repo.git.health import require_usable_git
from sessionloop.repo.project import unwrapped
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.layout import Layout
from sessionloop.repo.project.local_state import LOCAL_FOLDER, UNTRUSTED_FIX
from sessionloop.repo.project.nested_config import NESTED_FIX, describe_nested, list_nested_configs
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.team_hint import suggest_team_layout
from sessionloop.repo.project.trunk import (
    describe_trunk,
    find_trunk,
    find_trunk_remote,
    is_on_trunk,
    read_trunk_setting,
    require_trunk,
)
from sessionloop.safety.gates.rule_files import check_rule_names, list_rules
from sessionloop.stops.upgrade import move_old_notes_in

_WEEK_SECONDS = 7 * 24 * 3600


class Diagnosis(NamedTuple):
    topic: str
    state: Literal["ok", "note", "problem"]
    message: str
    fix: str = ""


def examine_setup(project: Project) -> tuple[Diagnosis, ...]:
    """An exam that fails becomes a problem under its own name, and the others still run."""
    exams = {
        "git": _examine_git_program,
        "bytecode": _examine_bytecode,
        "config": _examine_config,
        "layout": _examine_layout,
        "trunk": _examine_trunk,
        "records": _examine_records,
        "ignored": _examine_ignored,
        "backups": _examine_backups,
        "pre-push": _examine_hook,
        "merge driver": _examine_merge_driver,
        "approvals": _examine_approvals,
        "agents": _examine_agents,
        "agent hooks": _examine_past_failures,
    }
    diagnoses: list[Diagnosis] = []
    for topic, exam in exams.items():
        try:
            diagnoses.extend(exam(project))
        except Failure as failure:
            diagnoses.append(Diagnosis(topic, "problem", failure.cause, failure.fix))
    return text.unique(diagnoses, _identify_diagnosis)


def _identify_diagnosis(diagnosis: Diagnosis) -> tuple[str, ...]:
    """One cause, such as a broken config, can fail several exams. It is reported once."""
    if diagnosis.state == "problem":
        return (diagnosis.message,)
    return (diagnosis.topic, diagnosis.message)


def _examine_git_program(project: Project) -> Iterator[Diagnosis]:
    yield Diagnosis("git", "ok", f"version {require_usable_git(project.repo)}")


def _examine_bytecode(_project: Project) -> Iterator[Diagnosis]:
    """uv, which pipx may use too, compiles nothing unasked. In a sandbox, Python cannot make up for that."""
    if not assets.is_installed():
        return
    if not all(os.path.exists(cache_from_source(str(path))) for path in assets.PACKAGE.rglob("*.py")):
        message = "this install is not compiled, so each start is slow wherever Python cannot save bytecode"
        # The folder above ours has the libraries too.
        command = show_command("", sys.executable, "-m", "compileall", "-q", assets.PACKAGE.parent)
        yield Diagnosis("bytecode", "note", message, f"run {command}, or install with UV_COMPILE_BYTECODE=1 set")


def _examine_config(project: Project) -> Iterator[Diagnosis]:
    check_rule_names(project)
    yield Diagnosis("config", "ok", f"valid, with {text.count(len(project.config.checks), 'check')}")
    for path in list_nested_configs(project):
        yield Diagnosis("config", "note", describe_nested(path), NESTED_FIX)
    blocking = [rule.name for rule in list_rules() if rule.severity is Severity.BLOCK]
    if relaxed := [name for name in blocking if project.config.rules.get(name) in (Severity.WARN, Severity.OFF)]:
        yield Diagnosis("config", "note", f"these rules are set not to block: {', '.join(relaxed)}")
    if project.local.committed:
        message = f"{LOCAL_FOLDER} is not believed, because git's index lists it or is damaged"
        yield Diagnosis("config", "problem", message, UNTRUSTED_FIX)


def _examine_layout(project: Project) -> Iterator[Diagnosis]:
    if project.config.layout is Layout.TEAM:
        yield Diagnosis("layout", "ok", f"team, with {text.count(len(folder.list_files(project)), 'pending file')}")
    elif suggestion := suggest_team_layout(project):
        yield Diagnosis("layout", "note", "root, so every branch edits the same three files", suggestion)
    else:
        yield Diagnosis("layout", "ok", project.layout)
    for name in folder.list_files(project):
        condition = folder.decode_file(folder.read_bytes(project, name)).condition
        if condition is not Condition.INTACT and not project.private.find(name.path):
            fix = "once it is merged, run `sessionloop collect --edited` on the trunk"
            yield Diagnosis("layout", "note", f"{name.path} {condition.value}", fix)
    folder.warn_of_strays(project)


def _examine_trunk(project: Project) -> Iterator[Diagnosis]:
    """Only the team layout cannot do without one."""
    trunk = require_trunk(project) if project.config.layout is Layout.TEAM else find_trunk(project)
    named, remote = read_trunk_setting(project)[0], find_trunk_remote(project)
    correction = "or correct `trunk` in the config"
    if not trunk.name:
        yield Diagnosis("trunk", "note", "none is known", "name it in the config, as in `trunk: develop`")
    elif named and named == remote and f"refs/remotes/{remote}/{trunk.name}" not in trunk.tips:
        message = f"this clone has no branch {remote}/{trunk.name}, so what is merged there is not seen"
        yield Diagnosis("trunk", "problem", message, f"run {show_command('git fetch', remote)}, {correction}")
    elif not trunk.tips and not is_on_trunk(project):
        message = f"this clone has no branch {trunk.name}, so nothing counts as merged"
        yield Diagnosis("trunk", "problem", message, f"fetch it, {correction}")
    elif named and named != remote:
        message = (
            f"the config names {named}/{trunk.name}, and with no remote {named} it is {describe_trunk(project)}"
        )
        yield Diagnosis("trunk", "note", message, f"if this is a fork, add that remote, {correction}")
    else:
        yield Diagnosis("trunk", "ok", describe_trunk(project))


def _examine_records(project: Project) -> Iterator[Diagnosis]:
    listing = read_decisions(project)
    handoff_file = read_handoff(project)
    yield Diagnosis("ledger", "ok", f"{listing.ledger}, with {text.count(len(listing.decisions), 'decision')}")
    yield Diagnosis("journal", "ok", locate_journal(project))
    if not handoff_file.problem or handoff_file.pending:
        return
    fix = "the next wrap archives it and writes ours"
    if handoff_file.borrowed:
        fix = "the next wrap carries its steps over, and leaves it as it is"
    if handoff_file.problem is Problem.CONFLICTED:
        fix = "run `sessionloop resolve`"
    yield Diagnosis("handoff", "note", f"{handoff_file.path}: {handoff_file.describe_problem()}", fix)


def _examine_ignored(project: Project) -> Iterator[Diagnosis]:
    if paths := list_left_out(project):
        yield Diagnosis("ignored", "note", *describe_left_out(project, paths))
    if is_handoff_ignored(project):
        yield Diagnosis("ignored", "ok", f"{locate_root_file(project)} stays in this clone, since git ignores it")


def _examine_backups(project: Project) -> Iterator[Diagnosis]:
    count = text.count(len(store.list_labels(project)), "backup")
    size = f"{folders.measure_size(project) / files.MEGABYTE:.1f} MB"
    places = " and ".join(map(project.writer.format_path, folders.list_folders(project)))
    yield Diagnosis("backups", "ok", f"{count}, {size} in {places}")
    move_old_notes_in(project)
    for item in inbox.read(project):
        place = (item.line and item.line.branch) or "a detached HEAD"
        if item.operation:
            message = f"notes from during a {item.operation} wait on {place}"
            yield Diagnosis("backups", "note", message, "the next stop there puts them in the handoff")
        elif item.request:
            fix = "the next wrap there takes them up, or the trunk's next wrap if that branch is gone"
            yield Diagnosis("backups", "note", f"notes wait for a wrap on {place}", fix)


def _examine_hook(project: Project) -> Iterator[Diagnosis]:
    require_usable_git(project.repo)
    for found in filter(None, [find_caller(project, locate_hook(project)), find_way_around(project)]):
        if isinstance(found, str):
            yield Diagnosis("pre-push", "ok", f"runs from {found}")
        else:
            yield Diagnosis("pre-push", "note" if found.is_doubt else "problem", found.message, found.fix)


def _examine_merge_driver(project: Project) -> Iterator[Diagnosis]:
    if project.layout is Layout.PRIVATE:
        return
    if jujutsu.is_colocated(project.repo) and project.layout is Layout.ROOT:
        message = "jj runs none, so wraps in two changes conflict when you rebase one onto the other"
        yield Diagnosis("merge driver", "note", message, "run `sessionloop init --team`")
    elif is_driver_set_up(project):
        yield Diagnosis("merge driver", "ok", "registered")
    else:
        message = "not set up, so two people's wraps conflict"
        if project.layout is Layout.TEAM:
            message += " if both are made on the trunk"
        yield Diagnosis("merge driver", "note", message, "run `sessionloop init`")


def _examine_approvals(project: Project) -> Iterator[Diagnosis]:
    waiting = [text.shorten(entry.command, 60) for entry in select_waiting(list_commands(project))]
    if waiting:
        message = f"awaiting approval: {text.join_first(waiting, 5)}"
        yield Diagnosis("approvals", "problem", message, "run `sessionloop trust`")
    else:
        yield Diagnosis("approvals", "ok", "no command is waiting")


def _examine_agents(project: Project) -> Iterator[Diagnosis]:
    for name, host in load_hosts().items():
        for for_user in (False, True):
            install = HostInstall(project, name, host, for_user)
            if name in install.read_skill_users():
                yield _diagnose_hooks(install) or _diagnose_version(install) or _describe_working_install(install)
        if clash := find_command_clash(HostInstall(project, name, host, for_user=False)):
            yield Diagnosis(name, "note", clash.message, clash.fix)


def _diagnose_hooks(install: HostInstall) -> Diagnosis | None:
    plugin = install.locate_plugin()
    if plugin and not files.read(plugin):
        return Diagnosis(install.name, "problem", "its plugin is missing", _advise_installing(install))
    # An earlier release installed no `edit` hook. Nothing is unguarded for that, so it only makes an upgrade due.
    edit_event = install.host.hooks and install.host.hooks.edit_event
    if missing := [event for event in list_missing_events(install) if event != edit_event]:
        message = f"hooks are missing for {text.join_first(missing)}"
        return Diagnosis(install.name, "problem", message, _advise_installing(install))
    if path := find_off_switch(install):
        return Diagnosis(install.name, "problem", f"{path} turns all hooks off", "take that setting out")
    return None


def _diagnose_version(install: HostInstall) -> Diagnosis | None:
    if programs.find_program("sessionloop", install.project.root) is None:
        return Diagnosis(install.name, "problem", "`sessionloop` is not on PATH", "install it with pipx or uv")
    if stale := list_stale_parts(install):
        message = f"these differ from this version's: {', '.join(stale)}"
        return Diagnosis(install.name, "note", message, _advise_installing(install))
    return None


def _describe_working_install(install: HostInstall) -> Diagnosis:
    message = "set up for the project"
    if install.for_user:
        message = "set up for the user"
    if install.host.hooks and install.host.hooks.doctor_caveat:
        message += f"; {install.host.hooks.doctor_caveat}"
    return Diagnosis(install.name, "ok", message)


def _advise_installing(install: HostInstall) -> str:
    if install.for_user:
        return f"run {show_command('sessionloop install', install.name, '--user')}"
    return f"run {show_command('sessionloop install', install.name)}"


def _examine_past_failures(project: Project) -> Iterator[Diagnosis]:
    """Agent hooks and deferred wraps fail in silence, so this is where the user hears of it."""
    if errors := _read_recent_hook_errors():
        message = f"{text.count(len(errors), 'error')} in the last week; the latest: {errors[-1]}"
        yield Diagnosis("agent hooks", "problem", message, f"mend that, then delete {user_dirs.hook_log()}")
    for marker in unwrapped.read_markers(project).values():
        if marker.state == "given_up":
            fix = f"try {show_command('sessionloop wrap --deferred --transcript', marker.transcript)}"
            yield Diagnosis("deferred wrap", "note", f"given up: {marker.error or 'it never finished'}", fix)


def _read_recent_hook_errors() -> list[str]:
    """Each line of the log starts with its time."""
    lines = (files.read(user_dirs.hook_log()) or b"").decode(errors="replace").splitlines()
    week_ago = clock.real_now().timestamp() - _WEEK_SECONDS
    return [line for line in lines if clock.to_seconds(line.partition(" ")[0]) > week_ago]
