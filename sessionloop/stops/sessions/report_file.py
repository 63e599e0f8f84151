"""The format of a session's report. Whatever is read back from a report is also spelled out here."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.formats import escaping, markdown, schema
from sessionloop.base.formats.textfile import TextFile
from sessionloop.repo.project.project import Project
from sessionloop.stops.sessions.front_matter import add_front_matter, parse_front_matter
from sessionloop.stops.sessions.observations import Observation, observe_correction
from sessionloop.stops.sessions.store import REPORTS_FOLDER, parse_session_number

LESSONS_TITLE = "Lessons"
CLOSING_STATE_TITLE = "State at close"
THIS_REPO_NAME = "this repo"
UNKNOWN = "unknown"
_GOAL_LABEL = "**Goal:** "
_CORRECTION_LABEL = "Skill gave wrong output: "
_EMPTY_SECTION = "None."


class SessionStatus(StrEnum):
    COMPLETED = "completed"
    PARTIAL = "partial"
    BLOCKED = "blocked"


class ClosedVia(StrEnum):
    OPERATOR = "operator"
    AUTO = "auto"


class FrontMatter(NamedTuple):
    """The field names are the keys in the file.

    We write a `SessionStatus` and a `ClosedVia`, but read any text there, since people edit reports.
    """

    id: str
    status: str
    started: str
    ended: str
    type: str | None = None
    tags: tuple[str, ...] = ()
    closed_via: str = "operator"
    tokens: int | None = None
    cost_usd: float | None = None
    author: str | None = None


class SessionReport(NamedTuple):
    front: FrontMatter
    path: str
    text: str

    @property
    def goal(self) -> str:
        match = re.search(f"(?m)^{re.escape(_GOAL_LABEL)}(.*)", self.text)
        if match is None:
            return ""
        return escaping.unescape(match[1])

    @property
    def branch(self) -> str | None:
        """The one that this repo had checked out at the close."""
        for row in _find_section(self, CLOSING_STATE_TITLE).split("\n"):
            repo, branch, *_ = [*markdown.parse_cells(row), ""]
            if repo == THIS_REPO_NAME and branch != UNKNOWN:
                return escaping.unescape(branch)
        return None

    @property
    def seconds(self) -> float:
        return max(clock.to_seconds(self.front.ended) - clock.to_seconds(self.front.started), 0)


def read_reports(project: Project) -> list[SessionReport]:
    """Every report, oldest first. One that cannot be read is skipped with a warning."""
    paths = [path for path in project.list_markdown(REPORTS_FOLDER) if parse_session_number(path)]
    reports = []
    for path in sorted(paths, key=parse_session_number):
        with project.best_effort():
            if file := project.read(path):
                reports.append(parse_report(path, file))
    return reports


def parse_report(path: str, file: TextFile) -> SessionReport:
    front = schema.from_data(FrontMatter, parse_front_matter(file.lines, path), path, strict=False)
    return SessionReport(front, path, file.text)


def parse_lessons(report: SessionReport) -> list[Observation]:
    """The lessons and the skill corrections that a report lists."""
    items = markdown.parse_items(_find_section(report, LESSONS_TITLE))
    lessons = []
    for item in text.without(items, [_EMPTY_SECTION]):
        if item.startswith(_CORRECTION_LABEL):
            lessons.append(observe_correction(item.removeprefix(_CORRECTION_LABEL), report.front.id))
        else:
            lessons.append(Observation(item, report.front.id))
    return lessons


def render_report_file(front: FrontMatter, sections: Sequence[tuple[str, str]]) -> str:
    """The whole file, from the title and the body of each section."""
    values = schema.to_data(front, whole=True)
    for key in ("cost_usd", "author"):
        if values[key] is None:
            del values[key]
    filled = [(title, body or _EMPTY_SECTION) for title, body in sections]
    return add_front_matter(values, markdown.render_document(f"# Session {front.id}", filled))


def render_goal(goal: str) -> str:
    return _GOAL_LABEL + (escaping.escape_line(goal) or UNKNOWN)


def render_lessons(lessons: Sequence[str], skill_corrections: Sequence[str]) -> str:
    corrections = [_CORRECTION_LABEL + correction for correction in skill_corrections]
    return markdown.render_bullets([*lessons, *corrections])


def _find_section(report: SessionReport, title: str) -> str:
    _preamble, sections = markdown.split_sections(report.text)
    for section in sections:
        if section.title == title:
            return section.body
    return ""
