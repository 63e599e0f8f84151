"""Finding and reading UPDATES.md, which has one entry a wrap, newest first."""

import re
from typing import NamedTuple

from sessionloop.base.core import clock, text
from sessionloop.base.formats import escaping
from sessionloop.base.formats.textfile import TextFile
from sessionloop.repo.project.project import Project, once_per_project

JOURNAL_NAME = "UPDATES.md"
FALLBACK_JOURNAL = ".sessionloop/UPDATES.md"
AUTHOR_LABEL = "Author: "
# A note cannot open a heading, and none stands under the mark, so no note can pass for either of these.
_AUTHOR_OF_A_STOP = (
    r"\n### State at (?:wrap|this stop)\n+(?:[-*] .*\n(?: .*\n|\n)*){2}"
    rf"[-*] {AUTHOR_LABEL}(.+(?:\n .+)*)"
)
_AUTHOR_UNDER_THE_MARK = rf"\A.*\n+<!-- sessionloop: .*\n+{AUTHOR_LABEL}(.+(?:\n[^#\n].*)*)"
_SIGNS_OF_A_JOURNAL = r"(?im)<!-- (?:Work journal kept by )?sessionloop[.:]|^[#* ]+State at wrap\b"


class JournalEntry(NamedTuple):
    """The lines from `start` up to `end`. `id` and `time` are empty in an entry that we did not write."""

    heading: str
    id: str
    time: str
    start: int
    end: int
    text: str

    @property
    def seconds(self) -> float:
        """The heading of an entry that we did not write usually starts with its day."""
        return clock.to_seconds(self.time or self.heading[:10])

    @property
    def author(self) -> str:
        """Empty in an entry of an earlier release."""
        if AUTHOR_LABEL not in self.text:
            return ""
        named = re.search(_AUTHOR_OF_A_STOP, self.text) or re.match(_AUTHOR_UNDER_THE_MARK, self.text)
        return escaping.unescape(text.one_line(named[1])) if named else ""


@once_per_project
def locate_journal(project: Project) -> str:
    """The journal's path. An UPDATES.md of product news is not it."""
    if project.config.journal:
        return project.config.journal.removeprefix("./")
    if project.exists(FALLBACK_JOURNAL):
        return FALLBACK_JOURNAL
    path = project.find(JOURNAL_NAME) or JOURNAL_NAME
    if not project.contains_path(path):
        return FALLBACK_JOURNAL
    file = _read_file(project, path)
    project.warn_of_mixed_encodings(path, file)
    if is_journal(file.text):
        return path
    return FALLBACK_JOURNAL


def is_journal(content: str) -> bool:
    return not content.strip() or bool(re.search(_SIGNS_OF_A_JOURNAL, content))


def read_journal(project: Project) -> TextFile:
    return _read_file(project, locate_journal(project))


def _read_file(project: Project, path: str) -> TextFile:
    """One command asks often, and the file can be large, so it is decoded again only if it has changed."""
    data = project.read_bytes(path) or b""
    if project.cache.get(read_journal, (None,))[0] != data:
        project.cache[read_journal] = (data, TextFile(data))
    file: TextFile = project.cache[read_journal][1]
    return file


def list_entry_ids(project: Project) -> set[str]:
    file = read_journal(project)
    known: dict[TextFile, set[str]] = project.cache.setdefault(list_entry_ids, {})
    if file not in known:
        known[file] = find_entry_ids(file)
    return known[file]


def find_entry_ids(file: TextFile) -> set[str]:
    return set(re.findall(r"\n<!-- sessionloop: (\w+) ", file.text))
