"""Whether a masked time in a check's answer has only moved on, as a clock or a stopwatch does."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from sessionloop.base.core import clock

_CLOCK_SKEW = timedelta(minutes=5)
_WIDEST_ZONE = timedelta(hours=14)
_SECONDS = {
    "ns": 1e-9,
    "nanos": 1e-9,
    "us": 1e-6,
    "µs": 1e-6,
    "micros": 1e-6,
    "ms": 1e-3,
    "millis": 1e-3,
    "month": 2_592_000,
    "s": 1,
    "m": 60,
    "h": 3600,
    "d": 86_400,
    "w": 604_800,
    "y": 31_536_000,
}
_AMOUNT = rf"(\d+(?:\.\d+)?|\ban?(?= )) ?({'|'.join(_SECONDS)})"


def is_other_moment(old: str, new: str) -> bool:
    """Whether two timestamps differ in a way that no clock explains. Without a year they cannot be put in order."""
    was, now = _parse_moment(old), _parse_moment(new)
    if old == new or was is None or now is None:
        return False
    slack = _CLOCK_SKEW if now.tzinfo else _WIDEST_ZONE
    was, now = (moment.replace(tzinfo=moment.tzinfo or UTC) for moment in (was, now))
    is_future = now > clock.now() + slack and abs(now - clock.real_now()) > slack
    return now < was or is_future


def find_span(times: Iterable[str]) -> tuple[str, ...]:
    """The earliest and the latest timestamp. If a clock explains each one's change, it explains theirs too."""
    moments = {time: _parse_moment(time) for time in times}
    dated = [(moment.replace(tzinfo=moment.tzinfo or UTC), time) for time, moment in moments.items() if moment]
    return (min(dated)[1], max(dated)[1]) if dated else ()


def has_changed_tenfold(old: str, new: str) -> bool:
    """Of two ages or durations. A change of a second or less does not count."""
    return _has_changed(old, new, factor=10, seconds=1)


def has_changed_twofold(old: str, new: str) -> bool:
    """A tenth of a second does not count, since a quick run varies by that much."""
    return _has_changed(old, new, factor=2, seconds=0.1)


def _has_changed(old: str, new: str, *, factor: int, seconds: float) -> bool:
    lengths = [_parse_length(value) for value in (old, new) if ":" not in value]
    return len(lengths) == 2 and max(lengths) >= factor * min(lengths) and max(lengths) - min(lengths) > seconds


def _parse_length(value: str) -> float:
    amounts = re.findall(_AMOUNT, value)
    return sum((1 if amount.isalpha() else float(amount)) * _SECONDS[unit] for amount, unit in amounts)


def _drop_half_day(time: re.Match[str]) -> str:
    """The parsers know only 24 hours, and take PM for a zone."""
    return f"{int(time['hour']) % 12 + 12 * (time['half'] == 'P'):02}{time['rest']}"


def _parse_moment(value: str) -> datetime | None:
    value = re.sub(r"(?P<hour>\d\d?)(?P<rest>:[\d:.,]+) ?(?P<half>[AP])M", _drop_half_day, value)
    try:
        if re.fullmatch(r"\d{10}\.\d+", value):
            return datetime.fromtimestamp(float(value), UTC)
        if re.match(r"\d{4}[-/]", value):
            iso = re.sub(r" (?:UTC|GMT)$", "Z", re.sub(r" ?([+-]\d\d:?\d\d)(?: \w+)?$", r"\1", value))
            return datetime.fromisoformat(re.sub(r" [A-Z]{3,4}$", "", iso).replace("/", "-"))
        if re.search(r" \d{4}\b", value):
            # `date` puts the zone before the year, and mail headers put it after.
            return parsedate_to_datetime(re.sub(r" ([A-Z]{3,4}) (\d{4})$", r" \2 \1", value))
    except (ValueError, OverflowError):
        return None
    return None
