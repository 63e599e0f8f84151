"""The first line of an entry: its id, date and title, and the pattern for writing another like it."""

import re
from datetime import date
from typing import NamedTuple

from sessionloop import dates

_TIME = r"(?:[T ]\d\d?:\d\d(?::\d\d)?(?:Z| ?[A-Z]{3,4}\b|[+-]\d\d:?\d\d)?)?"
_PREFIX = r"(?:[^\W\d_]{1,12}(?:[-_][A-Z]{1,10}){0,2}[-_ .\u2011]?(?:#|No\. ?)?|[#№§] ?)"
_SERIAL = r"(?:20\d\d(?:-?\d\d-?\d\d)?-(?=\d{1,4}(?![-\d])))?"
_ID = rf"(?P<prefix>{_PREFIX}?{_SERIAL})(?P<number>\d{{1,6}})(?P<letter>[a-z](?![a-z])|\.\d{{1,2}}(?!\d))?"
_LEAD = r"(?P<lead>(?:[^\w\s#№§]{1,3} ?){0,3})"
_DAY = rf"(?P<date>{dates.PATTERN})(?P<time>{_TIME})"
_FORMS = (
    re.compile(rf"{_LEAD}(?:[^\W\d]{{2,12}}:? )?{_DAY}(?:[\s*\])(\[:·—–|-]{{1,8}}{_ID}(?<=\d)(?=\W))?"),
    re.compile(rf"{_LEAD}{_ID}(?:[\s*_`\])(\[:.·—–|,-]{{1,8}}{_DAY})?"),
)
_AFTER = re.compile(r"(?:[*_`\])]{0,3}[\s:：.、·•—–|,)-]{1,6}(?:[*_]{1,2}(?=\s))?\s*|[*_`\])]{0,3}$)")
_TAIL = re.compile(rf"(?: [(\[]| [—–·|-] )(?P<date>{dates.PATTERN})[)\]]?$")
_DECISION_PREFIX = re.compile(r"(?i)(?:d|ad|adr|dd|dr|dl|dec\w*|déc\w*|entscheidung|решение|决策|决定)\b")
_OTHER_PREFIX = re.compile(
    r"(?i)(?:phase|step|option|part|section|chapter|version|v|top|appendix|table|figure|example|q|oq|last)$"
)


class FirstLine(NamedTuple):
    """`pattern` is the line with \\0 for the number, \\1 for the date and \\2 for the title."""

    title: str
    pattern: str
    prefix: str = ""
    number: str = ""
    id: str | None = None
    date: str = ""

    @property
    def series(self) -> str:
        return series_of(self.prefix)

    @property
    def names_a_decision(self) -> bool:
        return bool(_DECISION_PREFIX.match(re.sub("[-_]", " ", self.prefix)))


def series_of(prefix: str) -> str:
    """What the ids of one running count share."""
    return re.sub(r"[\W_]+", "", prefix.lower())


def parse(line: str) -> FirstLine | None:
    """None unless the line starts with an id or a date, or ends with a date."""
    for form in _FORMS:
        found = form.match(line)
        after = found and _AFTER.match(line, found.end())
        if found and after and not _OTHER_PREFIX.match(series_of(found["prefix"] or "")):
            return _split(line, found, after.end())
    if tail := _TAIL.search(line):
        pattern = "\2" + tail[0].replace(tail["date"], "\1")
        return FirstLine(line[: tail.start()], pattern, date=tail["date"])
    return None


def _split(line: str, found: re.Match[str], title_start: int) -> FirstLine:
    has_id = bool(found["number"]) and (bool(found["prefix"]) or found.re is _FORMS[1])
    if found["number"] and not has_id:
        # "2026-01-02 — 3 replicas": the number belongs to the title.
        title_start = found.start("number")
    cuts = [(found.start("date"), found.end("time"), "\1")] if found["date"] else []
    if has_id:
        cuts.append((found.start("number"), max(found.end("number"), found.end("letter")), "\0"))
    head = line[:title_start]
    for start, end, slot in sorted(cuts, reverse=True):
        head = head[:start] + slot + head[end:]
    title, tail, day = line[title_start:], "", found["date"] or ""
    if head.count("**") % 2 or re.match(r"\*\*[^*]+\*\*", title):
        head, title = (head, title) if head.count("**") % 2 else (head + "**", title[2:])
        title, tail = title.partition("**")[0] or title.strip("* "), "**"
    if not day and (late := _TAIL.search(title)):
        title, day = title[: late.start()], late["date"]
        tail = late[0].replace(day, "\1") + tail
    if not title and not head.endswith(" "):
        head += " — "
    # A leading emoji tells the status of that one entry.
    head = re.sub(r"^[^\x00-\x7f\w№§【]+ ?", "", head)
    if not has_id:
        return FirstLine(title.strip(), f"{head}\2{tail}", date=day)
    id = found["prefix"] + found["number"] + (found["letter"] or "")
    return FirstLine(title.strip(), f"{head}\2{tail}", found["prefix"], found["number"], id, day)


def number_in(id: str | None, series: str) -> int | None:
    found = re.fullmatch(_ID, id or "")
    return int(found["number"]) if found and series_of(found["prefix"]) == series else None


def fill(model: FirstLine, number: str, day: date, day_first: bool | None, title: str) -> str:
    spelled = dates.spell_like(model.date, day, day_first) if model.date else day.isoformat()
    if model.pattern.partition("\2")[2].endswith("**"):
        title = title.replace("**", r"\*\*")
    pattern = model.pattern.replace("\0", number).replace("\1", spelled)
    plain, read = parse(pattern.replace("\2", "title")), parse(pattern.replace("\2", title))
    # A title that starts like an id or a date is set in quotes, or it would be read as one.
    is_misread = title and plain and (read is None or (read.id, read.title) != (plain.id, title))
    return pattern.replace("\2", f'"{title}"' if is_misread else title)
