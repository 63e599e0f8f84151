"""The sections of a document: what stands under each heading or bold label."""

import re
from typing import NamedTuple

from sessionloop.base.formats import markdown

LABEL_LEVEL = 7
# "**Next steps:** text", or "Next steps:" alone on its line.
_LABEL = r"\*\*([^*]{2,120})\*\*[:：]?(.*)|([^\W\d][\w '’]{1,30})[:：] *$"
_UNDERLINE = r" {0,3}(?:={3,}|-{3,}) *"
_LONGEST_TITLE = 200


class Section(NamedTuple):
    """`line` counts from 1. `body` takes in the sections within it. At `depth` 0, it is within no other."""

    title: str
    line: int
    level: int
    depth: int
    body: str


def list_sections(lines: list[str]) -> list[Section]:
    """A first heading that stands over all the rest is the document's title, and no section."""
    starts = _find_starts(markdown.hide_blocks(lines))
    if len(starts) > 1 and all(heading.level > starts[0][0].level for heading, _ in starts[1:]):
        del starts[0]
    sections = []
    above: list[int] = []
    for index, (heading, rest) in enumerate(starts):
        later = (starts[number][0] for number in range(index + 1, len(starts)))
        end = next((other.line for other in later if other.level <= heading.level), len(lines))
        above = [level for level in above if level < heading.level]
        title = " ".join(heading.title[:_LONGEST_TITLE].replace("**", "").split()).rstrip(":：")
        body = markdown.join_trimmed([rest, *lines[heading.line + 1 : end]])
        sections.append(Section(title, heading.line + 1, heading.level, len(above), body))
        above.append(heading.level)
    return sections


def _find_starts(shown: list[str]) -> list[tuple[markdown.Heading, str]]:
    """Each heading or label, with the text that follows it on its line."""
    starts = {heading.line: (heading, "") for heading in markdown.find_headings(shown)}
    for number, (before, line, after) in enumerate(zip(["", *shown], shown, [*shown[1:], ""], strict=False)):
        # Dashes under a list or a longer paragraph are only a dividing line.
        stands_alone = not before.strip() and line.strip() and not re.match(rf"[#|]| *{markdown.BULLET}", line)
        if stands_alone and re.fullmatch(_UNDERLINE, after):
            starts[number] = markdown.Heading(number, 1 if "=" in after else 2, line), ""
        elif label := re.match(_LABEL, line):
            starts[number] = markdown.Heading(number, LABEL_LEVEL, label[1] or label[3]), label[2] or ""
    return [starts[number] for number in sorted(starts)]
