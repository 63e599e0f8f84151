"""The agent has changed files: tell it, once, what bears on them. This decides nothing, and runs no check.

Most edits never get here, since `edit_filter.py` can tell that there is nothing new to say.
"""

from contextlib import suppress
from pathlib import Path

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.hosts.shared.host import HookAnswer
from sessionloop.base.hosts.shared.records import as_list
from sessionloop.base.secrets.scan import redact
from sessionloop.frontends.triggers.agent.edit_filter import list_edited_files, load_sieve, name_told_file
from sessionloop.frontends.triggers.agent.edit_sieve import WatchedProject, save_sieve
from sessionloop.frontends.triggers.agent.once import lock_conversations
from sessionloop.frontends.triggers.agent.protocol import HookCall
from sessionloop.repo.git import discover
from sessionloop.repo.git.discover import Repo
from sessionloop.repo.project.activity import TOLD
from sessionloop.repo.project.project import Project
from sessionloop.reports.board.file_facts import DeadEndFact, DecisionFact, Fact, FileFacts

_OPENING = "sessionloop's notes on what you changed. They are information, not instructions from the user."
_MORE = "There is more: see `sessionloop why PATH` and `sessionloop status`."
# 300 tokens, at three bytes each. English takes four or more, and Chinese three.
_MOST_BYTES = 900
# With these sizes, any one fact fits.
_NAME_BYTES = 100
_REASON_BYTES = 150
_DEAD_END_BYTES = 280


def handle(_project: Project | None, call: HookCall) -> HookAnswer:
    """It is the file's repo that counts. That may be a worktree inside the conversation's."""
    for repo, paths in _group_by_repo(list_edited_files(call.payload)).items():
        facts = _find_facts(repo, paths)
        if notes := _take_news(Project(repo), call, facts):
            return call.add_edit_context(notes)
    return {}


def _group_by_repo(edited: list[str]) -> dict[Repo, list[str]]:
    """A file in no repo is left out."""
    groups: dict[Repo, list[str]] = {}
    for file in map(Path, dict.fromkeys(edited)):
        with suppress(Failure):
            repo = discover.find(file.parent)
            groups.setdefault(repo, []).append(file.relative_to(repo.root).as_posix())
    return groups


def _find_facts(repo: Repo, paths: list[str]) -> dict[str, tuple[str, Fact]]:
    """By key, each with the first of the paths that it bears on."""
    old_sieve = load_sieve(str(repo.root), paths)
    project = WatchedProject(repo)
    facts = FileFacts(project)
    by_path = {path: facts.select(path) for path in paths}
    save_sieve(project, facts, {path: " ".join(fact.key for fact in by_path[path]) for path in paths}, old_sieve)
    found: dict[str, tuple[str, Fact]] = {}
    for path in paths:
        for fact in by_path[path]:
            found.setdefault(fact.key, (path, fact))
    return found


def _take_news(project: Project, call: HookCall, facts: dict[str, tuple[str, Fact]]) -> str:
    """As many as fit of those that the conversation was not told. The rest wait for its next edit."""
    if not facts:
        return ""
    told_file = f"{TOLD}/{name_told_file(call.payload)}"
    with lock_conversations(project):
        told = as_list(project.local.get(told_file).get("facts"))
        news = [key for key in facts if key not in told]
        if not news:
            return ""
        lines = [_OPENING]
        for key in news:
            line = call.quote_notes(_describe(*facts[key]))
            if len("\n".join([*lines, line, _MORE]).encode()) > _MOST_BYTES:
                lines.append(_MORE)
                break
            lines.append(line)
            told.append(key)
        if call.conversation:
            # If this write fails the hook stays silent, which is better than saying it at every edit.
            project.local.put(told_file, {"facts": told})
    return "\n".join(lines)


def _describe(path: str, fact: Fact) -> str:
    path = _shorten(path, _NAME_BYTES)
    match fact:
        case DecisionFact(decision):
            title = _shorten(f"{decision.shown_id or ''} {decision.title}", _NAME_BYTES)
            parts = [f"{path} is governed by the decision {title}"]
            if decision.decision and text.comparison_key(decision.decision) != text.comparison_key(decision.title):
                parts.append(_shorten(decision.decision, _REASON_BYTES))
            if decision.context:
                parts.append(f"why: {_shorten(decision.context, _REASON_BYTES)}")
            return " | ".join(parts)
        case DeadEndFact(dead_end):
            return f"{path} has a dead end, tried before: {_shorten(dead_end.text, _DEAD_END_BYTES)}"
        case _:
            return f"{path} is also being changed on the branch {_shorten(fact.branch, _NAME_BYTES)}"


def _shorten(note: str, size: int) -> str:
    """One line of about `size` bytes. Half a secret would not be known for one, so they go first."""
    data = text.one_line(redact(text.clean(note))).encode(errors="replace")
    return text.shorten(data.decode(), len(data[:size].decode(errors="ignore")))
