"""The handoff of the session-loop skill, the one foreign format that records enough for `drift`.

It has git's facts in a table, and each check as a `$ command` line above its output.
"""

import re

from sessionloop.base.core import clock, text
from sessionloop.base.formats import dates, markdown
from sessionloop.records.handoff.model import Handoff, RecordedState, Status
from sessionloop.repo.checks.baseline import Baseline

KIND = "foreign"
# How the titles of its steps, its blockers and its threads begin.
LIST_TITLES = (r"(?i)(?:top \d+ )?candidate entry points", "(?i)blockers", "(?i)open threads")
_HEAD_ROW = r"(?im)^\| *Git HEAD *\|(.*)"
_BRANCH_ROW = r"(?im)^\| *Branch *\| *`?([^\s|`]+)"
# "# Handoff — 2026-03-01 09:00 UTC"
_TITLE = rf"(?m)^# Handoff\W+(?P<day>{dates.PATTERN})[ T]*(?P<time>\d\d:\d\d)? *(?P<utc>UTC|Z)?"
# A line of `git status --short`.
_DIRTY_FILE = r"(?m)^[ MADU?]{1,2} (\S.*)"
_COMMAND_AND_OUTPUT = r"(?m)^\$ (\S.*)((?:\n(?!\$ ).*)*)"
# Drift compares these itself, and knows that committing the handoff changes nothing.
_COMMAND_ABOUT_GIT = r"git (rev-parse( --short)? HEAD|status( -\S+)*) *$"
# "(empty)" or "(clean tree)" stands for no output.
_NO_OUTPUT = r"(?i)^\((empty|clean).*\)$"


def add_skill_state(handoff: Handoff, content: str) -> Handoff:
    """The handoff with the story and the state that `content` records. Unchanged if that names no commit."""
    head = _find_head(content)
    if not head:
        return handoff
    sections = {title.lower(): body for title, body in markdown.split_sections(content)[1]}
    status = Status.COMPLETE
    if handoff.next or handoff.blockers:
        status = Status.INCOMPLETE
    state = RecordedState(
        kind=KIND,
        status=status,
        time=_find_time(content),
        branch=_find_branch(content),
        head=head,
        # The skill lists the files, but no hash of what they held.
        dirty=dict.fromkeys(_list_dirty_files(sections), "unknown"),
        checks=_read_checks(sections.get("verification commands", "")),
    )
    summary = sections.get("what i was doing", "")
    return handoff._replace(summary=summary, stopped_at=sections.get("where i stopped", ""), state=state)


def _find_head(content: str) -> str:
    """The row may give the id both short and whole."""
    row = re.search(_HEAD_ROW, content)
    if not row:
        return ""
    ids: list[str] = re.findall(r"\b[0-9a-f]{7,64}\b", row[1])
    return max(ids, key=len, default="")


def _find_branch(content: str) -> str | None:
    row = re.search(_BRANCH_ROW, content)
    if not row:
        return None
    return row[1]


def _find_time(content: str) -> str:
    title = re.search(_TITLE, content)
    if not title:
        return ""
    spelled = f"{title['day']} {title['time'] or '00:00'}"
    if title["utc"]:
        spelled += "Z"
    moment = clock.parse(spelled)
    if not moment:
        return ""
    return moment.isoformat()


def _list_dirty_files(sections: dict[str, str]) -> list[str]:
    for title, body in sections.items():
        if title.startswith("dirty files"):
            fences, _ = markdown.split_fences(body)
            return re.findall(_DIRTY_FILE, "\n".join(fences))
    return []


def _read_checks(body: str) -> tuple[Baseline, ...]:
    """Each check has its whole recorded output as its excerpt, and no digest."""
    fences, outside = markdown.split_fences(body)
    checks = []
    for script in fences or [outside]:
        for command, output in re.findall(_COMMAND_AND_OUTPUT, script):
            if not re.match(_COMMAND_ABOUT_GIT, command):
                excerpt = re.sub(_NO_OUTPUT, "", output.strip())
                checks.append(Baseline(name=command.strip(), run=command.strip(), excerpt=excerpt))
    return text.unique(checks, lambda check: check.name)
