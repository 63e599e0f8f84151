"""A handoff that a person or another tool wrote. A list is taken from it only where there is no doubt."""

import re
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.base.formats import dates, markdown
from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.foreign import skill_format
from sessionloop.records.handoff.foreign.outline import LABEL_LEVEL, Section, list_sections
from sessionloop.records.handoff.model import Handoff, HandoffFile, Problem
from sessionloop.records.handoff.own_files import is_handoff, name_archive


class _Titles(NamedTuple):
    """A section's `whole` title says what it lists. Another title that only `hints` at the same casts doubt."""

    whole: str
    hints: str


_NEXT_STEPS = (
    "next (?:steps?|tasks?|actions?|up)|up next|what's next|to[- ]?dos?|pr[óo]ximos pass?os|n(?:ä|ae)chste schritte"
    "|prochaines [ée]tapes|prossimi passi|下一步|次のステップ|다음 단계"
)
_STEPS = _Titles(f"next|{_NEXT_STEPS}", rf"\b(?:{_NEXT_STEPS}|start here)\b")
_BLOCKERS = _Titles("blockers?|blocked", r"\bblock(?:ers?|ed)\b")
_THREADS = _Titles("open (?:threads|questions)", r"\bopen (?:threads|questions)\b")
_SAYS_NONE = (
    r"(?i)\W{0,9}(?:(?:none|nothing|n/a)(?: (?:currently|known|yet|so far|right now|at \w+(?: \w+)?))?"
    r"\W{0,3}(?:$|[.;(—–-])|no (?:\w+ ){0,2}blockers?\b|(?:none|nothing) (?:is |currently )?block)"
)
_STRUCK_OUT = r"~~[^~]*~~\W*"
# Of such an item, we cannot tell how much is left to do.
_MAY_BE_DONE = r"[✅✓✔☑]|~~|\b(?:DONE|FIXED|RESOLVED)\b|(?i:[(\[*—–:] ?(?:done|completed?|fixed|resolved)\b)"


class Reading(NamedTuple):
    """How the file was read: the sections that its lists come from, and the titles that were `passed_over`."""

    steps: Section | None
    blockers: Section | None
    passed_over: tuple[str, ...]
    sections: list[Section]


class _List(NamedTuple):
    section: Section | None = None
    items: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()


def parse_foreign_file(file: TextFile, path: str, content: str) -> HandoffFile:
    """`content` is the file's text, cleaned and perhaps redacted.

    Unless the steps are clear, the one step is to read the file. As a step, that doubt reaches every command.
    """
    sections = list_sections(content.replace("\xa0", " ").split("\n"))
    if any(re.match(skill_format.LIST_TITLES[0], section.title) for section in sections):
        steps, blockers, threads = (_take_skill_list(sections, title) for title in skill_format.LIST_TITLES)
    else:
        steps, blockers, threads = (_take_list(sections, titles) for titles in (_STEPS, _BLOCKERS, _THREADS))
    handoff = Handoff(
        next=steps.items or (f"Read {_describe_place(file, path)}: no next steps were taken from it",),
        blockers=blockers.items,
        threads=threads.items,
    )
    passed_over = text.merge_unique(steps.passed_over, blockers.passed_over, threads.passed_over)
    reading = Reading(steps.section, blockers.section, passed_over, sections)
    return HandoffFile(skill_format.add_skill_state(handoff, content), path, file, Problem.FOREIGN, reading=reading)


def _take_list(sections: list[Section], titles: _Titles) -> _List:
    """The open items of a lone section that holds one list and nothing else.

    One within another section may be about that alone. In a log of dated sections, it may be of any day.
    """
    found = [section for section in sections if re.search(f"^(?:{titles.whole})$|{titles.hints}", _bare(section))]
    doubt = _List(passed_over=tuple(section.title for section in found))
    if len(found) != 1 or found[0].depth or not re.fullmatch(titles.whole, _bare(found[0])) or _is_a_log(sections):
        return doubt
    listed, paragraphs = _read_open_items(found[0].body)
    if paragraphs or any(re.search(_MAY_BE_DONE, item.partition("\n")[0]) for item in listed):
        return doubt
    return _List(found[0], listed) if listed else _List()


def _take_skill_list(sections: list[Section], title: str) -> _List:
    """The skill's titles are fixed, and a paragraph beside a list is its template's own text."""
    for section in sections:
        if section.level < LABEL_LEVEL and re.match(title, section.title):
            listed, paragraphs = _read_open_items(section.body)
            items = listed if re.search(f"(?m)^{markdown.BULLET}", section.body) else paragraphs
            return _List(section, items) if items else _List()
    return _List()


def _read_open_items(body: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The items of its lists, and whatever else it holds. "None" is neither."""
    listed: list[str] = []
    others: list[str] = []
    blocks = re.sub(r"(?m)^(?:-{3,}|={3,}|\*{3,}|<!--.*-->) *$", "", body)
    for block in re.split(rf"(?m)\n\n(?=\S)|\n(?=#|{markdown.BULLET})", blocks):
        items = listed if re.match(rf"\s*{markdown.BULLET}", block) else others
        items += [item for item in markdown.parse_items(block) if not _is_over(item)]
    return tuple(listed), tuple(others)


def _is_over(item: str) -> bool:
    return bool(re.match(_SAYS_NONE, item) or re.fullmatch(_STRUCK_OUT, item))


def _bare(section: Section) -> str:
    """Its title in lower case, without a chapter number or an emoji."""
    return re.sub(r"^[\W_]*(?:\d+[.)] )?\W*|(?<=\w)\W+$", "", section.title.lower().replace("’", "'"))


def _is_a_log(sections: list[Section]) -> bool:
    return sum(bool(dates.find(one.title) or re.search(r"(?i)\bsession #?\d", one.title)) for one in sections) > 1


def _describe_place(file: TextFile, path: str) -> str:
    """It stays true after a stop has put our own handoff where this one was."""
    if is_handoff(path):
        return f"{path} (once archived, {name_archive(file.data)})"
    return path
