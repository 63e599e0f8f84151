"""Where the text of a ledger names the files that an entry governs.

The parsers and the hooks' quick sieve both go by this file, so that the sieve misses nothing that is read.
"""

import re

FRONT_MATTER_KEYS = r"(?i:scope|files|paths|applies[_ -]?to|affects)"
# A line, with what it wraps on to, and the list or the indented lines below it.
LISTED = r".*(?:(?<=,)\n.+|\n\s*+(?:[-*+]|\d+[.)]) .*|\n[ \t]+\S.*)*+"

_AFTER_A_NAME = r"[ \xa0*_#]*+(?:[:：]|(?=\n)):?[*_]{0,2}(?:\n[^\w\s]{3,}(?=\n))?\s*+"
_UNDER_A_LABEL = rf"(?i)(?:blast\sradius|affects){_AFTER_A_NAME}({LISTED})"
_UNDER_A_KEY = rf"\n[\"']?{FRONT_MATTER_KEYS}[\"']? *:(.*(?:\n(?!---)(?:[ \t#\]-].*|(?=\n)))*+)"
_BRACKET_CLASS = r"\[[^\]\s,/\"'*.]{1,8}\]"
_BETWEEN_WORDS = r"<br>|\b\w++: |[,;\s`|\"'\[\]{}\\]+"


def list_fragments(content: str) -> set[tuple[str, ...]]:
    """The plain pieces of each word that may be a pattern or a part of one, in any of the entries.

    If a pattern holds a path, then the path has all the pieces of one of its words.
    """
    places = {*re.findall(_UNDER_A_LABEL, content), *re.findall(_UNDER_A_KEY, content)}
    words = set(re.split(_BETWEEN_WORDS, re.sub(_BRACKET_CLASS, "?", "\n".join(places))))
    # One entry's exclusion must not cancel what another holds, and holds nothing itself.
    words = {word for word in words if word.strip("-+#.:()") and (word[0] != "!" or f"\\{word}" in content)}
    return {tuple(piece.strip("/") for piece in re.split(r"[*?]+", word.removeprefix("./"))) for word in words}
