"""What a prompt or shell hook's silence rested on, for `triggers/idle.py`. In doubt, no note is left."""

import os
from pathlib import Path

from sessionloop.base.core import user_dirs
from sessionloop.base.hosts.shared.records import as_record
from sessionloop.frontends.triggers import idle
from sessionloop.frontends.triggers.agent.own_repo import locate_note
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.repo.project.project import Project


def note_silence(project: Project, call: HookCall, host: str, event: str) -> None:
    """The caller has seen that the payload is as the host sent it."""
    tool = as_record(call.payload.get("tool_input"))
    start = Path(
        os.path.realpath(os.path.join(call.folder, str(tool.get("workdir") or tool.get("dir_path") or "")))
    )
    if start != project.folder or project.faults or "SESSIONLOOP_NOW" in os.environ:
        return
    # A repo that comes to be between the shell and the root would be another one.
    above = [folder for folder in (start, *start.parents) if folder.is_relative_to(project.root)]
    paths = [Path(locate_note(call)), *(folder / ".git/HEAD" for folder in above)]
    facts = _describe_configs(project, paths) if event == "shell" else _describe_prompt(project, call, paths)
    if facts:
        idle.leave_note(host, event, call.payload, list(map(str, paths)), facts)


def _describe_configs(project: Project, paths: list[Path]) -> dict[str, object]:
    """It adds to the `paths`. A sparse checkout can hide a config that then changes with no file on disk."""
    from sessionloop.frontends.triggers.agent.deploy_filter import list_config_words

    config, sparse = project.root / user_dirs.REPO_CONFIG, project.repo.git_dir / "info/sparse-checkout"
    words = list_config_words(project)
    if words is None or (sparse.exists() and not config.exists()):
        return {}
    paths += [config, sparse, user_dirs.user_config()]
    paths += [place / "config.yaml" for place in project.private.possible_places]
    return {"words": sorted(map(idle.hash_word, words))}


def _describe_prompt(project: Project, call: HookCall, paths: list[Path]) -> dict[str, object]:
    from sessionloop.frontends.triggers.agent.goal_nudge import locate_unread
    from sessionloop.frontends.triggers.wording import is_plain_prompt
    from sessionloop.repo.project import activity

    if not is_plain_prompt(call.prompt.strip()):
        return {}
    paths.append(project.local.folder / activity.LAST_WRAP)
    if call.hooks.may_owe_catchup:
        paths.append(project.local.folder / activity.name_notes(call.conversation))
    marker = call.transcript_format.goal_marker.decode() if call.transcript_format and call.transcript else ""
    return {
        "action_file": str(project.local.folder / activity.LAST_ACTION),
        "action": project.local.get(activity.LAST_ACTION),
        "transcript": str(project.locate_typed(call.transcript)),
        "offset": locate_unread(project, call),
        "marker": marker,
    }
