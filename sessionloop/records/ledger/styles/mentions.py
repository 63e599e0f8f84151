"""Whether a text names most entries of a ledger, in any layout. If so, it is an index and must not fall behind."""

import re
from collections.abc import Sequence

from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.record_names import get_stem

_SAMPLE_SIZE = 30
_FEWEST_NAMED = 3


def names_most(lines: Sequence[str], decisions: Sequence[Decision]) -> bool:
    """Over two thirds of them, and on as many lines. A sentence that cites several is no index."""
    sample = decisions[:: len(decisions) // _SAMPLE_SIZE + 1]
    content = "\n".join(lines).casefold()
    places = {content.count("\n", 0, place) for old in sample if (place := _find_mention(content, old)) >= 0}
    return len(places) >= _FEWEST_NAMED and len(places) * 3 > len(sample) * 2


def is_named(lines: Sequence[str], decision: Decision) -> bool:
    return _find_mention("\n".join(lines).casefold(), decision) >= 0


def _find_mention(content: str, decision: Decision) -> int:
    """Where the file, the title or the id first stands; -1 if nowhere. A bare 7 may count anything."""
    id = decision.id or ""
    names = []
    if id in get_stem(decision.path):
        names.append(get_stem(decision.path))
    if " " in decision.title:
        names.append(decision.title[:100])
    names.append(id)
    for name in names:
        if not name or name.casefold() not in content or re.fullmatch(r"[1-9][\d.]*", name):
            continue
        if found := re.search(rf"{re.escape(name.casefold())}(?<!\d{re.escape(name.casefold())})(?!\d)", content):
            return found.start()
    return -1
