"""Whether the ledger already has a new decision, or others about the same question."""

from sessionloop.base.core import clock, text
from sessionloop.base.formats import globs
from sessionloop.records.ledger.decision import Decision, DecisionStatus
from sessionloop.records.ledger.references import DecisionIndex

# Titles score from 0 to 1 by the words that they share.
_LOWEST_SIMILAR_SCORE = 0.5
_BONUS_FOR_SAME_FILES = 0.2
_MOST_SIMILAR = 3
_SECONDS_A_DAY = 86400


def find_repeated(index: DecisionIndex, new: Decision, superseded: tuple[Decision, ...]) -> Decision | None:
    """The newest active entry that says all that the new one would, and supersedes all that it would."""
    wanted = {decision.hash for decision in superseded}
    title = _normalize_text(new.title)
    for old in reversed(index.decisions):
        if _normalize_text(old.title) != title or not old.is_active or old in superseded:
            continue
        if not _is_covered_by(new, old):
            continue
        if wanted <= {decision.hash for decision in index.list_superseded(old)}:
            return old
    return None


def is_recorded_as(pending: Decision, old: Decision) -> bool:
    """Whether an entry has the date and all the words of a pending decision, in whatever style it is written."""
    if old.date not in (None, pending.date):
        return False
    parts = (pending.title, pending.context, pending.decision, *pending.rejected, *pending.affects, pending.check)
    recorded = text.keep_letters(f"{old.title}\n{old.text}".replace("<br>", "\n"))
    lines = (line for part in parts for line in part.replace("<br>", "\n").split("\n"))
    return all(text.keep_letters(line) in recorded for line in lines)


def find_similar(decisions: list[Decision], new: Decision) -> tuple[Decision, ...]:
    """The entries that look like answers to the same question: the likeliest first, and then the newest."""
    topic = text.topic_words(new.title)
    ranked = []
    for position, old in enumerate(decisions):
        # A stem is the start of its word, so this spares most titles the stemming.
        if not any(map(old.title.casefold().__contains__, topic)) or old.status is DecisionStatus.SUPERSEDED:
            continue
        score = text.overlap(topic, text.topic_words(old.title))
        if score and set(old.affects) & set(new.affects):
            score += _BONUS_FOR_SAME_FILES
        if score >= _LOWEST_SIMILAR_SCORE:
            ranked.append((score, position))
    ranked.sort(reverse=True)
    return tuple(decisions[position] for _, position in ranked[:_MOST_SIMILAR])


def _is_covered_by(new: Decision, old: Decision) -> bool:
    """Whether each field below the title that the new decision fills is the same in the old one."""
    texts = (
        (new.context, old.context),
        (new.decision, old.decision),
        ("; ".join(new.rejected), "; ".join(old.rejected)),
        (new.reversibility, old.reversibility),
    )
    for new_text, old_text in texts:
        if new_text and _normalize_text(new_text) != _normalize_text(old_text):
            return False
    if new.check and new.check != old.check:
        return False
    return _has_same_revisit(new, old) and _is_radius_covered(new.affects, old.affects)


def _is_radius_covered(new: tuple[str, ...], old: tuple[str, ...]) -> bool:
    # With an exclusion, fewer patterns or another order may hold more files.
    if new and any(map(globs.is_exclusion, old)):
        return new == old
    return set(new) <= set(old)


def _normalize_text(value: str) -> str:
    """Text without the escapes and quotes that a ledger's style may have added to it."""
    return text.comparison_key(value.replace("\\", "").replace("<br/>", "<br>")).strip('"')


def _has_same_revisit(new: Decision, old: Decision) -> bool:
    if new.revisit in ("", old.revisit):
        return True
    # `--revisit 90d` names another date each day, but it is the same request.
    return _count_days_to_revisit(new) == _count_days_to_revisit(old)


def _count_days_to_revisit(decision: Decision) -> int:
    return round((clock.to_seconds(decision.revisit) - clock.to_seconds(decision.date)) / _SECONDS_A_DAY)
