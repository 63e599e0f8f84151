"""What all pending files share: a title, a mark, prose for a reviewer, and a folded part for us.

The mark is `<!-- sessionloop pending: VERSION TIME BIRTH SEAL FOLLOWS -->`. The seal is a digest of the file's
letters and digits, which tells an edit by hand from one by a formatter. It is not a signature.
"""

import re
from enum import Enum
from typing import NamedTuple

from sessionloop.base.core import text

FORMAT_VERSION = 1
_MARK = r"(?m)^<!-- sessionloop pending: (?P<version>\d{1,9})(?P<values>[^>\n]*)-->$"
_FOLD_START = "<details>\n<summary>For the next session</summary>"
_FOLD_END = "</details>"
_NO_BIRTH = "-"


class Condition(Enum):
    """Each value ends a warning."""

    INTACT = "is as it was written"
    EDITED = "was edited by hand"
    DAMAGED = "is damaged"
    NEWER = "is in a newer format; upgrade sessionloop"


class Document(NamedTuple):
    """`title`, `prose` and `folded` are Markdown. `birth` is that of the branch, as in a `BranchLog`.

    A branch can have another name in each clone. A stop that goes on from one made under such a name `follows`
    that one's line key.
    """

    title: str
    prose: str
    folded: str = ""
    time: str = ""
    birth: str = ""
    follows: str = ""
    condition: Condition = Condition.INTACT


def render_document(document: Document) -> str:
    values = f"{document.time} {document.birth or _NO_BIRTH} {_compute_seal(document)} {document.follows}".rstrip()
    parts = [f"# {document.title}", f"<!-- sessionloop pending: {FORMAT_VERSION} {values} -->", document.prose]
    if document.folded:
        parts += [_FOLD_START, document.folded, _FOLD_END]
    return text.join_paragraphs(*parts) + "\n"


def parse_document(content: str) -> Document:
    """Never fails: text that has no other place is part of the prose."""
    content = text.clean(content)
    mark = re.search(_MARK, content)
    if mark is None:
        return _split_parts(content)._replace(condition=Condition.DAMAGED)
    if int(mark["version"]) > FORMAT_VERSION:
        return Document("", "", condition=Condition.NEWER)
    document = _split_parts(content[: mark.start()] + content[mark.end() :])
    values = mark["values"].split()
    if len(values) not in (3, 4) or not re.fullmatch(r"[\dT:+.-]+", values[0]):
        return document._replace(condition=Condition.DAMAGED)
    time, birth, seal, *follows = values
    document = document._replace(time=time, birth=birth.strip(_NO_BIRTH), follows="".join(follows))
    if _compute_seal(document) != seal:
        return document._replace(condition=Condition.EDITED)
    return document


def _split_parts(content: str) -> Document:
    title = ""
    content = content.strip("\n")
    if content.startswith("# "):
        title, _, content = content.removeprefix("# ").partition("\n")
    prose, fold_start, rest = content.rpartition(_FOLD_START)
    if not fold_start:
        return Document(title, _trim(content))
    folded, fold_end, below = rest.rpartition(f"\n{_FOLD_END}")
    if not fold_end:
        return Document(title, _trim(prose), _trim(rest))
    return Document(title, text.join_paragraphs(_trim(prose), _trim(below)), _trim(folded))


def _trim(part: str) -> str:
    from sessionloop.base.formats import markdown

    return markdown.join_trimmed(part.split("\n"))


def _compute_seal(document: Document) -> str:
    """Tells a hand edit. It is no signature: anyone can write a file that passes."""
    return text.digest(text.keep_letters(f"{document.title}\n{document.prose}\n{document.folded}"), size=8)
