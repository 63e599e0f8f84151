"""An index: a list or table that names the entries of a ledger, and so needs a row for each new one."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from sessionloop.base.formats import markdown
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.styles.index_names import ROW_START, Names, read_id
from sessionloop.records.ledger.styles.index_row import render_row

_LIST_LINE = re.compile(r" *(?:[-*+]|\d+[.)]) |  +\S")


class IndexRow(NamedTuple):
    """`place` is that of the row's entry in the ledger, oldest first."""

    line: int
    place: int


class Index(NamedTuple):
    """`is_in_one_piece` is False if the rows are spread over several lists or tables, as by topic or status."""

    rows: list[IndexRow]
    is_in_one_piece: bool

    def plan_rows(
        self, lines: Sequence[str], decisions: Sequence[Decision], added: Sequence[Decision], heading: str = ""
    ) -> tuple[int, list[str]]:
        """The line before which the `added` entries' rows go, and those rows. Their links lead to `heading`."""
        first, last = self.rows[0], self.rows[-1]
        newest = max(self.rows, key=lambda row: row.place)
        header = find_header(lines, first.line)
        others = [lines[row.line] for row in self.rows if row is not newest]
        old = decisions[newest.place]
        rows = [render_row(lines[newest.line], others, header, old, new, heading) for new in added]
        unknown = self.find_unknown_ids(lines)
        gap = []
        if len(self.rows) > 1 and not lines[last.line - 1].strip():
            gap = [""]
        if first.place > last.place:
            return min([first.line, *unknown]), [line for row in reversed(rows) for line in (row, *gap)]
        end = max([last.line, *unknown])
        return _find_end(lines, end), [line for row in rows for line in (*gap, row)]

    def find_unknown_ids(self, lines: Sequence[str]) -> dict[int, str]:
        """By line, the ids of the rows that stand with these and look like them, but name no entry."""
        known = {row.line for row in self.rows}
        series = {re.sub(r"\d+", "0", _read_row_id(lines[line])) for line in known} - {""}
        nearby = (line for block in _split_blocks(lines) if not known.isdisjoint(block) for line in block)
        ids = {line: _read_row_id(lines[line]) for line in nearby if line not in known}
        taken = {_read_row_id(lines[line]) for line in known}
        return {line: id for line, id in ids.items() if id not in taken and re.sub(r"\d+", "0", id) in series}


def find_index(
    shown: Sequence[str], decisions: Sequence[Decision], *, in_folder: bool, skipped: Collection[int] = ()
) -> Index | None:
    """The rows that name over two thirds of the entries. A folder's index may also lag behind its newest ones."""
    names = Names(decisions, in_folder=in_folder)
    blocks = [[number for number in block if number not in skipped] for block in _split_blocks(shown)]
    runs = [_find_rows(shown, block, names.find_place) for block in blocks]
    rows = [row for run in runs for row in run]
    # One item of a list may only cite the first record.
    may_lag = in_folder and (len({row.place for row in rows}) > 1 or any("|" in shown[row.line] for row in rows))
    index = _choose_index(runs, len(decisions), may_lag=may_lag)
    if index or not in_folder:
        return index
    # Prose may start with an id too, so lines with no marker count only where they stand together.
    runs = [_find_rows(shown, block, names.find_unmarked_place) for block in blocks]
    return _choose_index([run for run in runs if len(run) > 1], len(decisions), may_lag=False)


def _split_blocks(shown: Sequence[str]) -> list[list[int]]:
    """The numbers of the lines between blank ones. A list goes on across a blank line."""
    blocks: list[list[int]] = []
    for has_text, group in groupby(range(len(shown)), lambda number: bool(shown[number].strip())):
        if not has_text:
            continue
        numbers = list(group)
        follows_list = bool(blocks) and blocks[-1][-1] == numbers[0] - 2 and _LIST_LINE.match(shown[blocks[-1][-1]])
        if follows_list and _LIST_LINE.match(shown[numbers[0]]):
            blocks[-1] += numbers
        else:
            blocks.append(numbers)
    return blocks


def _find_rows(shown: Sequence[str], block: list[int], find_place: Callable[[str], int | None]) -> list[IndexRow]:
    places = ((number, find_place(shown[number])) for number in block)
    return [IndexRow(number, place) for number, place in places if place is not None]


def _choose_index(runs: list[list[IndexRow]], entry_count: int, *, may_lag: bool) -> Index | None:
    longest = max(runs, key=len, default=[])
    everywhere = [row for run in runs for row in run]
    listed = {row.place for row in everywhere}
    is_lagging = may_lag and listed == set(range(len(listed)))
    if len(listed) * 3 <= entry_count * 2 and not is_lagging:
        return None
    if listed == {row.place for row in longest}:
        return Index(longest, is_in_one_piece=True)
    return Index(everywhere, is_in_one_piece=False)


def _read_row_id(line: str) -> str:
    if start := ROW_START.match(line):
        return read_id(line[start.end() :])
    return ""


def find_header(lines: Sequence[str], row: int) -> str:
    """The header of the table that a row is in; empty in a list."""
    for number in range(row - 1, 0, -1):
        if "|" not in lines[number]:
            break
        if markdown.is_table_rule(lines[number]):
            return lines[number - 1]
    return ""


def _find_end(lines: Sequence[str], row: int) -> int:
    """The line after a row, and after what is indented under it."""
    indent = " " * (len(lines[row]) - len(lines[row].lstrip()) + 1)
    end = row + 1
    while end < len(lines) and lines[end].startswith(indent) and lines[end].strip():
        end += 1
    return end
