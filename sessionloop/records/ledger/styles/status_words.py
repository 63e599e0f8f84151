"""The words by which an entry says that it is superseded, rejected or proposed, or that it supersedes another."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from sessionloop.base.core import text
from sessionloop.base.formats import markdown
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.references import mark_superseded

_WORDS_BY_STATUS = {
    DecisionStatus.SUPERSEDED: (
        r"super[sc]eded|replaced|deprecated|obsolete|reversed|reverted|retired|ersetzt|abgelöst|reemplazad"
        r"|sustituid|substitu[íi]d|superad|remplacé|замен|废弃|取代|廃止|폐기|대체"
    ),
    DecisionStatus.REJECTED: (
        r"rejected|withdrawn|declined|abgelehnt|verworfen|rechazad|rejeitad|rejeté|отклон|拒绝"
    ),
    DecisionStatus.PROPOSED: (r"proposed|draft|pending|open\b|vorgeschlagen|propuest|propost|proposé|предлож|提议"),
}
# What may come before the status word: punctuation, and an earlier status as in "Accepted → Superseded".
_BEFORE_THE_WORD = r"(?i)\W*(?:\w+ *(?:→|->) *)?"
_MARK_IN_TITLE = (
    r"[(\[]([^()\[\]]*)[)\]]\W*$"  # Use tabs (superseded)
    r"|^\W*\[([^\]]*)\]"  # [Draft] Use tabs
    r"|\b(SUPER[SC]EDED|REJECTED)\b"
)
_SUPERSEDES = r"(?:super[sc]edes|replaces)"
# Only at the start of a sentence: "ADR-2 was superseded by this" is about another entry.
_SUPERSEDED_BY = r"(?<![\w)\]] )(?:(?:now|later) )?super[sc]eded by"
# A blank in a form. A table's cell is read as a field.
_NO_SUCCESSOR = r"(?i)[|#]|\W*(?:n/?a\b|none\b|nothing\b|tbd\b|this\b|$)"
# How `status_edit.py` keeps a status that said more than one word.
BEFORE_FORMER_STATUS = r"(?i)superseded(?: by \S+)?; was "
# A word that weakens the verb after it, as in "partly replaces" or "may be superseded by".
_HEDGE = (
    r"(?i)(?:\bnot|n't|\bnever|\bno longer|partial(?:ly)?|partly|in part"
    r"|\bmay|\bmight|\bwill|\bwould|\bif)\W+(?:\w+ )?$"
)
_MOST_CLAIMS = 100
_RECENT = 20
_STATUS_OF_ONE_WORD = r"(?:[^\w\x00-\x7f]{1,2} ?)?[^\W\d_]{2,20}(?= *(?:$|[^\w\s]|\d))"
# A new decision is made, but not yet carried out.
_CARRIED_OUT = r"(?i)impl[eé]ment|done|complete|shipped|deployed|fixed|merged|verified|built|amended"


def read_labelled_status(status: str, superseded_by: str) -> DecisionStatus | None:
    """What the values of the labels Status and Superseded by say. None if they leave the entry active."""
    # Without a number, the value is a placeholder such as "none".
    if superseded_by and re.search(r"\d", superseded_by):
        return DecisionStatus.SUPERSEDED
    if not status:
        return None
    first, *others = status.split("\n")
    # adr-tools adds its line below a status that it does not know.
    if _list_successors("\n".join([first, *(line for line in others if re.match(r"(?i)\W*super[sc]eded", line))])):
        return DecisionStatus.SUPERSEDED
    return _match_status(markdown.strip_markup(first)[:100])


def says_superseded(status: str) -> bool:
    return read_labelled_status(status, "") is DecisionStatus.SUPERSEDED


def describe_conflicts(decisions: list[Decision]) -> list[str]:
    """Of the entries that stay in force, though their prose names a successor. The sentence lacks its subject."""
    places = [place for place, decision in enumerate(decisions) if _mentions_successor(decision)]
    marked = mark_superseded(decisions) if places else []
    names = [marked[place].name for place in places if marked[place].status is not DecisionStatus.SUPERSEDED]
    if not names:
        return []
    return [f"says in passing that {text.join_first(names)} may be superseded, but the status there does not"]


def _mentions_successor(decision: Decision) -> bool:
    if decision.author or "super" not in decision.text.lower():
        return False
    prose = "\n".join(markdown.hide_blocks(decision.text.split("\n")))
    is_named = any(re.match(r"\W*(?:[^\W\d]+[ -]?)?\d", name) for name in _list_successors(prose))
    return is_named or any(
        re.match(r"(?i)this (?:adr|decision|record|one)\b(?!['’])", claim)
        for claim in _find_claims("super[sc]edes", prose)
    )


def _list_successors(prose: str) -> list[str]:
    return [by for by in _find_claims(_SUPERSEDED_BY, prose) if not re.match(_NO_SUCCESSOR, by)]


def read_implied_status(title: str, prose: str) -> DecisionStatus | None:
    """What a mark in the title, or a sentence in the entry, says. None if they leave the entry active."""
    # Marks stand at either end, and searching all of a huge title would be slow.
    if len(title) >= 300:
        title = f"{title[:150]} {title[-150:]}"
    if mark := re.search(_MARK_IN_TITLE, title):
        status = _match_status("".join(mark.groups(default="")))
        if status:
            return status
    if title.startswith("~~") or _list_successors(prose):
        return DecisionStatus.SUPERSEDED
    return None


def find_supersede_claims(prose: str) -> list[str]:
    """The text after each "supersedes" or "replaces". `references.py` works out which entries it names."""
    return _find_claims(_SUPERSEDES, prose)


def find_usual_status(decisions: Sequence[Decision]) -> str:
    """The one word, with any emoji, that most of the newest active entries have. Empty if they do not agree."""
    words = [read_status_word(old.status_text) for old in decisions[-_RECENT:] if old.is_active and old.status_text]
    for word, count in Counter(words).most_common(1):
        if count * 2 > len(words):
            return word
    return ""


def read_status_word(status: str) -> str:
    """The word that a status starts with, if it suits a decision that was just made."""
    word = re.match(_STATUS_OF_ONE_WORD, markdown.strip_markup(status[:100]))
    if not word or _match_status(word[0]) or re.search(_CARRIED_OUT, word[0]):
        return ""
    return word[0]


def _match_status(words: str) -> DecisionStatus | None:
    for status, pattern in _WORDS_BY_STATUS.items():
        if re.match(f"{_BEFORE_THE_WORD}(?:{pattern})", words):
            return status
    return None


def _find_claims(verb: str, prose: str) -> list[str]:
    """The text after each use of a verb that is not hedged."""
    # Most entries have neither verb, and this is far quicker than the search.
    lowered = prose.lower()
    if "super" not in lowered and "replace" not in lowered:
        return []
    uses = re.finditer(rf"(?i)\b{verb}[*_:\s]+(?=(?P<claim>.{{1,200}}))", prose)
    claims = []
    for use in islice(uses, _MOST_CLAIMS):
        text_before = prose[max(use.start() - 30, 0) : use.start()]
        if not re.search(_HEDGE, text_before):
            claims.append(use["claim"])
    return claims
