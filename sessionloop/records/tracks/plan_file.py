"""Plans: one file for each parked track. Other tools read and write the same RESUME HERE block."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.core import clock, files, text, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import escaping, markdown
from sessionloop.base.formats.textfile import TextFile, is_markdown
from sessionloop.records.notes.model import SessionThread
from sessionloop.records.pending import revisions
from sessionloop.repo.project.faults import NotFetched
from sessionloop.repo.project.identity import ProjectMark
from sessionloop.repo.project.project import Project

PLANS_FOLDER = ".sessionloop/plans"
_TITLE = "# 🔴 RESUME HERE"
_LABEL = (
    r"(?:Status|Mode|Reason|Current task|Immediate next action|Resume phrase|Next actions[^:]*|Context source"
    r"|Session thread|Blockers):"
)
_PROJECT_MARK = r"(?m)^<!-- sessionloop project: (\w+)(?: (\w+))?(?: (\w+))? -->"
_INHERITED_MARK = r"(?m)^<!-- sessionloop inherited: (\S+) -->"
_INHERITED_SECTION = r"(?:\n# Inherited\n\n)?<!-- sessionloop inherited: \S+ -->\n?"
_LONGEST_SLUG = 40
# Other tools need an action, also where only a blocker is left.
_CLEAR = "Clear the blocker: "


class EmergencyCause(StrEnum):
    """What a plan's `Reason:` line may say."""

    COMPACTION = "compaction"
    USAGE_LIMIT = "usage-limit"
    PLAN_AMBIGUITY = "plan-ambiguity"
    WRITE_FAILURE = "write-failure"
    UNKNOWN = "unknown"


class Plan(NamedTuple):
    """`emergency` is the `Reason:` of an emergency. `project` marks the repo that a mirror comes from.

    `blocks` counts the file's open blocks. With two, nobody can tell which one is meant.

    A branch may park the task that it `inherited` from another. This is then the time of that one's handoff.
    """

    task: str
    next: tuple[str, ...]
    path: Path
    emergency: str = ""
    source: str = "conversation"
    thread: SessionThread | None = None
    background: str = ""
    project: ProjectMark | None = None
    blocks: int = 1
    inherited: str = ""
    blockers: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def action(self) -> str:
        return next(iter((*self.next, *(_CLEAR + blocker for blocker in self.blockers))), "unknown")

    @property
    def is_ambiguous(self) -> bool:
        return self.blocks > 1


def read_repo_plans(project: Project) -> list[Plan]:
    return _read_open_plans(project, list_repo_paths(project))


def list_repo_paths(project: Project) -> list[Path]:
    """The repo's plans, the closed ones too."""
    paths = revisions.list_paths(project, PLANS_FOLDER)
    return [project.root / path for path in paths if is_markdown(path) and project.contains_path(path)]


def read_shared_plans(project: Project) -> list[Plan]:
    """The open plans in the user's own folder, whoever wrote them."""
    folder = user_dirs.shared_plans()
    return _read_open_plans(project, [folder / name for name in files.list_names(folder) if name.endswith(".md")])


def name_plan(task: str, taken: Collection[str], moment: datetime | None = None, mark: str = "") -> str:
    """The time, then two to four words of the task. A `mark` is the last of the words."""
    slug_words = [word[:12] for word in text.ascii_words(task)]
    slug_words = ([word for word in slug_words if text.topic_words(word)] or slug_words)[:4]
    while len("-".join(slug_words)) > _LONGEST_SLUG:
        slug_words.pop()
    slug_words += ["parked", "track"][len(slug_words) :]
    if mark:
        slug_words = [*slug_words[:2], mark]
    stamp = f"{moment or clock.now():%Y-%m-%d-%H%M%S}"
    name = "-".join([stamp, *slug_words])
    number = 2
    while name in taken:
        name = "-".join([stamp, *slug_words[:2], f"{mark}{number}"])
        number += 1
    return name


def write_plan_file(project: Project, plan: Plan) -> None:
    """Make the file, or replace its block and keep the rest."""
    file = _read_file(project, plan.path)
    if not plan.inherited and re.search(_INHERITED_MARK, file.text):
        file = TextFile(file.rewrite(re.sub(_INHERITED_SECTION, "", file.text)))
    lines = file.lines
    blocks = _find_blocks(lines)
    old = next(iter(blocks), slice(0, 0))
    new_lines = _render_block(plan)
    if plan.thread is None and not plan.emergency:
        new_lines += _find_session_thread(lines[old])
    if plan.background and plan.background not in file.text:
        new_lines += ["", "# Background", "", *plan.background.split("\n")]
    if plan.project and not re.search(_PROJECT_MARK, file.text):
        mark = " ".join(filter(None, plan.project))
        new_lines += ["", "# Origin", "", f"<!-- sessionloop project: {mark} -->", project.root.name]
    if plan.inherited and not lines:
        new_lines += ["", "# Inherited", "", f"<!-- sessionloop inherited: {plan.inherited} -->"]
    if lines and not blocks:
        new_lines.append("")
    _write_file(project, plan.path, file.splice(old.start, old.stop, new_lines))


def close_plan_file(project: Project, path: Path, outcome: str, episode_time: str) -> None:
    """Replace the block with the outcome. A file with no open block is left alone."""
    file = _read_file(project, path)
    blocks = _find_blocks(file.lines)
    if not blocks:
        return
    resolved = [
        f"## ✅ RESOLVED {clock.now():%Y-%m-%d %H:%M}",
        f"Outcome: {escaping.escape_line(outcome)}",
        f"Episode ts: {episode_time}",
    ]
    _write_file(project, path, file.splice(blocks[0].start, blocks[0].stop, resolved))


def is_untouched_copy(file: TextFile) -> bool:
    """Whether the plan is still as a branch parked it when it inherited the task."""
    return bool(re.search(_INHERITED_MARK, file.text) and _find_blocks(file.lines))


def _read_file(project: Project, path: Path) -> TextFile:
    if path.parent == project.root / PLANS_FOLDER:
        return revisions.read(project, f"{PLANS_FOLDER}/{path.name}") or TextFile()
    return TextFile(files.read(path) or b"")


def _write_file(project: Project, path: Path, data: bytes) -> None:
    if path.parent == project.root / PLANS_FOLDER:
        revisions.write(project, f"{PLANS_FOLDER}/{path.name}", data, has_unique_name=True)
    else:
        project.writer.put(path, data, mode=files.OWNER_ONLY)


def _read_open_plans(project: Project, paths: Iterable[Path]) -> list[Plan]:
    plans = []
    for path in paths:
        try:
            file = _read_file(project, path)
        except NotFetched:
            # To skip it would take its track off the handoff.
            raise
        except Failure:
            continue
        if "RESUME HERE" in file.text and (blocks := _find_blocks(file.lines)):
            plans.append(_parse_plan(path, file, blocks))
    return plans


def _parse_plan(path: Path, file: TextFile, blocks: list[slice]) -> Plan:
    block = text.clean("\n".join(_unindent_labels(file.lines[blocks[0]])))
    emergency = ""
    if _find_value(block, "Mode") == "EMERGENCY":
        emergency = _find_value(block, "Reason") or EmergencyCause.UNKNOWN
    blockers = _parse_list(block, "Blockers")
    return Plan(
        task=_find_value(block, "Current task") or path.stem,
        next=text.without(_parse_steps(block), [_CLEAR + blocker for blocker in blockers]),
        blockers=blockers,
        path=path,
        emergency=emergency,
        source=_find_value(block, "Context source") or "unknown",
        project=next((ProjectMark(*mark) for mark in re.findall(_PROJECT_MARK, file.text)), None),
        blocks=len(blocks),
        inherited=next(iter(re.findall(_INHERITED_MARK, file.text)), ""),
    )


def _unindent_labels(block: list[str]) -> list[str]:
    """A formatter takes the labels that follow the list for part of its last item, and indents them."""
    if any(line.startswith("Context source:") for line in block):
        return block
    return [re.sub(r"^ +(?=(?:Blockers|Context source|Session thread):)", "", line) for line in block]


def _parse_steps(block: str) -> tuple[str, ...]:
    """The immediate action has one line. The list repeats it, with all of its lines."""
    action = _find_value(block, "Immediate next action")
    steps = _parse_list(block, r"Next actions[^:\n]*")
    keys = [text.comparison_key(step) for step in steps]
    if text.comparison_key(action) in keys:
        place = keys.index(text.comparison_key(action))
        steps = (steps[place], *steps[:place], *steps[place + 1 :])
    else:
        steps = (action, *steps)
    return tuple(step for step in steps if text.comparison_key(step) not in ("", "unknown"))


def _parse_list(block: str, label: str) -> tuple[str, ...]:
    listed = re.search(rf"(?ms)^{label}:(.*?)(?=^{_LABEL}|\Z)", block)
    return tuple(
        item for item in markdown.parse_items(listed[1] if listed else "") if text.comparison_key(item) != "none"
    )


def _find_value(block: str, label: str) -> str:
    if match := re.search(rf"(?m)^{label}: *(.*)", block):
        return escaping.unescape(match[1].strip())
    return ""


def _find_session_thread(block: list[str]) -> list[str]:
    if match := re.search(rf"(?ms)^Session thread:.*?(?=\n{_LABEL}|\Z)", "\n".join(_unindent_labels(block))):
        return match[0].split("\n")
    return []


def _find_blocks(lines: list[str]) -> list[slice]:
    """The lines of each open block."""
    return [
        slice(heading.line, _find_block_end(lines, heading.line))
        for heading in markdown.find_headings(markdown.hide_blocks(lines))
        if heading.level == 1 and re.fullmatch(r"\W*RESUME HERE", heading.title)
    ]


def _find_block_end(lines: list[str], start: int) -> int:
    """A block ends at the next heading, or before a paragraph that is someone's own."""
    end = start + 1
    for number in range(start + 1, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        follows_blank = number > end
        if line.startswith("#") or (follows_blank and not _continues_block(line, lines[end - 1])):
            break
        end = number + 1
    return end


def _continues_block(line: str, previous: str) -> bool:
    if re.match(_LABEL, line):
        return True
    list_line = rf"\s|{markdown.BULLET}"
    return bool(re.match(list_line, line) and (previous.endswith(":") or re.match(list_line, previous)))


def _render_block(plan: Plan) -> list[str]:
    task = escaping.escape_line(plan.task)
    opening = [_TITLE, "Status: INCOMPLETE"]
    work = [f"Current task: {task}", f"Immediate next action: {escaping.escape_line(plan.action)}"]
    source = f"Context source: {plan.source}"
    if plan.emergency:
        return [*opening, "Mode: EMERGENCY", f"Reason: {plan.emergency}", *work, source]
    steps = markdown.render_numbered(plan.next or [plan.action]).split("\n")
    lines = [
        *opening,
        "Mode: NORMAL",
        *work,
        f"Resume phrase: Resume {task}",
        "Next actions (ordered):",
        *steps,
        source,
    ]
    if plan.blockers:
        lines += ["Blockers:", *markdown.render_bullets(plan.blockers).split("\n")]
    if plan.thread:
        lines += _render_session_thread(plan.thread, plan.task)
    return lines


def _render_session_thread(thread: SessionThread, task: str) -> list[str]:
    return [
        "Session thread:",
        f"- Original intent: {escaping.escape_line(thread.original_intent) or 'unknown'}",
        f"- Current task: {escaping.escape_line(thread.current_task or task)}",
        f"- Reason for shift: {escaping.escape_line(thread.reason_for_shift) or 'none'}",
        f"- Pending detours: {escaping.escape_line('; '.join(thread.pending_detours)) or 'none'}",
    ]
