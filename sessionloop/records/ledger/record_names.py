"""What the name of a file says about it as a record of a ledger folder."""

import re
from typing import NamedTuple

SUFFIXES = ("md", "markdown", "rst", "adoc", "asciidoc")

# Names without their extension: `20260102-use-tabs`, `ADR-007-use-tabs`, `HUT-ADR-0007-use-tabs`, `0000-template`.
_DATED_NAME = (
    r"(?P<prefix>(?:[^\W\d_]{1,12}[-_]){0,2})(?P<day>20\d\d[-_]?[01]\d[-_]?[0-3]\d)(?:\d{4}|\d{6})?"
    r"(?:(?P<separator>[-_ ]).+)?"
)
_NUMBER_AND_SLUG = r"(?P<number>\d{1,6})(?:[a-z]?(?P<separator> [-–—] |--|[-_. ]).*|(?<=\d{3})[A-Z].*)?"
_NUMBERED_NAME = r"(?P<prefix>(?:[^\W\d_]{1,12}[-_ ]?)?)" + _NUMBER_AND_SLUG
# After several words, a number must be padded or long. `notes-on-http-2` is no record.
_LONG_PREFIX = r"(?P<prefix>(?:[^\W\d_]\w{0,15}?[-_ .]){1,4}?[^\W\d_]{0,12})(?=0\d|\d{3})"
_NOT_A_RECORD = r"(?i:adr|[\W\d_]|decision|record|xxx|nnn)*(?i:template|readme|index)"
# The end of `0007-use-tabs.fr` or `README.pt-BR`. Any two letters would also take `use-node.js`.
_LANGUAGE_SUFFIX = (
    r"(?i)\.(?:ar|bg|ca|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nb|nl|no|pl|pt|ro|ru|sk|sv|th|tr|uk|vi|zh)"
    r"(?:[-_][a-z]{2,4})?$"
)
_FOREIGN_FOLDER = (
    r"(?i)(?:^|/)[._]*(?:sessionloop|node_modules|vendor(?:ed)?|third[-_]?party|external|deps|site-packages"
    r"|tests?|testing|test[-_]?data|e2e|fixtures?|snapshots?|examples?|samples?|demos?|templates?"
    r"|[\w-]*-(?:tests?|examples?|fixtures?)|archived?)(?:\.d)?_*(?:/|$)"
)


class RecordName(NamedTuple):
    """A `prefix`, then a `number` or a `day`, then a `separator` and the rest."""

    prefix: str = ""
    number: str = ""
    day: str = ""
    separator: str = "-"


def is_document(path: str) -> bool:
    """Whether a file is in a markup that records are written in."""
    return "." in path and path.rpartition(".")[2].lower() in SUFFIXES


def get_stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def get_language_suffix(path: str) -> str:
    """Such as ".fr"; empty if the name has none."""
    if suffix := re.search(_LANGUAGE_SUFFIX, get_stem(path)):
        return suffix[0]
    return ""


def get_folder(path: str) -> str:
    return path.rpartition("/")[0] or "."


def is_foreign_folder(folder: str) -> bool:
    """Whether it has other people's files, made-up ones, or old ones."""
    return bool(re.search(_FOREIGN_FOLDER, folder))


def is_of_a_month(path: str) -> bool:
    """Such a file holds that month's decisions, and is not one."""
    return bool(re.fullmatch(r"20\d\d-[01]\d", get_stem(path)))


def is_reserved(stem: str) -> bool:
    """Whether a name is that of a template, a README or an index."""
    stem = re.sub(_LANGUAGE_SUFFIX, "", stem)
    if re.fullmatch(_NOT_A_RECORD, stem):
        return True
    name = _match_name(stem)
    return bool(name and re.fullmatch(_NOT_A_RECORD, stem[name.end("prefix") :]))


def parse_name(path: str) -> RecordName | None:
    """None unless the file is named by a number or a day."""
    stem = get_stem(path)
    name = _match_name(stem)
    if not name or not is_document(path) or is_reserved(stem) or is_of_a_month(path):
        return None
    return RecordName(**{part: value for part, value in name.groupdict().items() if value})


def _match_name(stem: str) -> re.Match[str] | None:
    for pattern in (_DATED_NAME, _NUMBERED_NAME, _LONG_PREFIX + _NUMBER_AND_SLUG):
        if name := re.fullmatch(pattern, stem):
            return name
    return None
