"""A handoff that someone else wrote, in a catch-up: what was taken from it, and its text."""

from typing import Any

from sessionloop.base.core import text
from sessionloop.frontends.views.columns import join_lines
from sessionloop.records.handoff.foreign.outline import LABEL_LEVEL, Section, list_sections
from sessionloop.records.handoff.foreign.reader import Reading

_TITLE_WIDTH = 80
_MOST_OUTLINE_ROWS = 40


def describe_sources(reading: Reading, path: str) -> str:
    lines = []
    if reading.steps:
        lines.append(f"The steps are from {_quote(reading.steps.title)}, line {reading.steps.line} of {path}.")
    if reading.blockers:
        lines.append(f"The blockers are from {_quote(reading.blockers.title)}.")
    if reading.passed_over:
        lines.append(f"Nothing was taken from {text.join_first(list(map(_quote, reading.passed_over)))}.")
    return join_lines(*lines)


def list_outline_rows(lines: list[str], after: int) -> list[str]:
    """The outline of what follows the line `after`."""
    later = [section for section in _select_outline(list_sections(lines)) if section.line > after]
    rows = [f"{one.line}: {'  ' * one.depth}{text.shorten(one.title, _TITLE_WIDTH)}" for one in later]
    return rows[:_MOST_OUTLINE_ROWS] + ["…"] * (len(rows) > _MOST_OUTLINE_ROWS)


def reading_to_json(reading: Reading, content: str) -> dict[str, Any]:
    likeliest = {"heading": "", "line": 1, "text": content.strip()}
    if steps := reading.steps:
        likeliest = {"heading": steps.title, "line": steps.line, "text": steps.body}
    return {
        "steps": "found" if steps else "unknown",
        "heading": steps and steps.title,
        "blockers_heading": reading.blockers and reading.blockers.title,
        "also": reading.passed_over,
        "outline": ["  " * section.depth + section.title for section in _select_outline(reading.sections)],
        "likeliest": likeliest,
    }


def _select_outline(sections: list[Section]) -> list[Section]:
    """Two levels of headings, or the labels of a file that has none."""
    headings = [section for section in sections if section.level < LABEL_LEVEL]
    return [section for section in headings or sections if section.depth < 2]


def _quote(title: str) -> str:
    return f'"{text.shorten(title, _TITLE_WIDTH)}"'
