"""Telling ids from words that only look like them, such as "S3", and reading their numbers."""

import re
from collections import defaultdict
from functools import lru_cache

from sessionloop.records.ledger.styles.style import LedgerEntry
from sessionloop.records.ledger.styles.title_line import NUMBER_SLOT, TitleLine, name_series


def drop_false_ids(entries: list[LedgerEntry]) -> list[LedgerEntry]:
    """The entries of one family, without those whose id is only a word of their title."""
    entries = split_outline_ids(entries)
    real_ids = find_real_ids(entries)
    return [entry for entry in entries if not entry.title_line.id or entry.title_line.id in real_ids]


def split_outline_ids(entries: list[LedgerEntry]) -> list[LedgerEntry]:
    """Where most ids are like 2.4, read each as number 4 of the series "2.", so that the next one is 2.5."""
    dotted_count = sum(1 for entry in entries if "." in (entry.title_line.id or "")[-3:])
    if dotted_count * 2 <= len(entries):
        return entries
    return [entry._replace(title_line=_split_outline_id(entry.title_line)) for entry in entries]


def find_real_ids(entries: list[LedgerEntry]) -> set[str | None]:
    """An id that could be a word is real only if its series counts up and ids are usual among these entries."""
    numbered = [entry.title_line for entry in entries if entry.title_line.id]
    counting_series = _find_counting_series(numbered)
    likely = [line for line in numbered if line.series in counting_series or line.has_clear_id]
    if not _is_numbering_usual(likely, len(entries)):
        likely = [line for line in likely if line.has_clear_id]
    return {line.id for line in likely}


# `decide` asks three times for each id of the ledger.
@lru_cache(1 << 15)
def parse_number(id: str | None, prefix: str) -> int | None:
    """The number of an id, if it belongs to the series of `prefix`."""
    match = _compile_id(prefix).fullmatch(id or "")
    if match and name_series(match["prefix"]) == name_series(prefix):
        return int(match["number"])
    return None


def pad_like(example: str, number: int) -> str:
    """`number`, with leading zeros if the example has them."""
    if example.startswith("0"):
        return str(number).zfill(len(example))
    return str(number)


@lru_cache(64)
def _compile_id(prefix: str) -> re.Pattern[str]:
    """7b and 7.1 both count as 7, unless the series is itself like "7."."""
    suffix = "" if re.search(r"\d\.$", prefix) else r"(?:[a-z]|\.\d+)?"
    return re.compile(rf"(?P<prefix>.{{0,60}}?)(?P<number>\d{{1,6}}){suffix}")


def _split_outline_id(line: TitleLine) -> TitleLine:
    major, dot, minor = (line.id or "")[len(line.prefix) :].partition(".")
    if not dot:
        return line
    pattern = line.pattern.replace(NUMBER_SLOT, f"{major}.{NUMBER_SLOT}")
    return line._replace(prefix=f"{line.prefix}{major}.", number=minor, pattern=pattern)


def _find_counting_series(numbered: list[TitleLine]) -> set[str]:
    numbers_by_series: dict[str, set[int]] = defaultdict(set)
    for line in numbered:
        numbers_by_series[line.series].add(int(line.number))
    return {series for series, numbers in numbers_by_series.items() if _is_counting_up(numbers)}


def _is_counting_up(numbers: set[int]) -> bool:
    """Whether most of the numbers start a count or have a neighbour."""
    in_a_run = [number for number in numbers if number <= 1 or number - 1 in numbers or number + 1 in numbers]
    return len(in_a_run) * 2 > len(numbers)


def _is_numbering_usual(numbered: list[TitleLine], entry_count: int) -> bool:
    """Whether two in five entries have an id. A lone "1 replica" beside other titles does not count."""
    if len(numbered) == 1 and entry_count > 1 and numbered[0].has_only_space_after_id:
        return False
    return len(numbered) * 5 >= entry_count * 2
