"""A new row for an index, made from the row of an older entry."""

import re
from collections.abc import Sequence

from sessionloop.base.core import text
from sessionloop.base.formats import dates, escaping, markdown
from sessionloop.records.ledger.decision import Decision
from sessionloop.records.ledger.record_names import get_stem
from sessionloop.records.ledger.styles import ids, labels
from sessionloop.records.ledger.styles.status_words import read_status_word
from sessionloop.records.ledger.styles.title_line import DATE_SLOT, TITLE_SLOT

# More places in a row's pattern, beside those of a title line.
_FILE_SLOT = "\3"
_ANCHOR_SLOT = "\4"
_ID_SLOT = "\5"
_PADDED_ID_SLOT = "\6"
_SLOTS = "\1-\6"

_LINK_TARGET = r"\]\([^()]*\)"
STATUS_WORD = r"(?i)\W*(?:accepted|approved|active|proposed|draft|rejected|super[sc]eded|deprecated)\b"
_LONGEST_ROW = 1000
_LINK = r"\[(?P<text>[^\[\]]*)\]\((?P<target>[^()]*)\)"
# Link targets, tags, file names, ids and a list's count.
_NOT_WORDS = (
    rf"{_LINK_TARGET}|</?\w+\b[^<>]*>|[\w:./-]*{_FILE_SLOT}[\w.]*"
    rf"|[\w-]*[{_ID_SLOT}{_PADDED_ID_SLOT}]|^ *\d+[.)]|\[[ xX]\]|:\w+:"
)
_WORDS = rf"\w(?:[^\[\]()<>*`{_SLOTS}]*(?![\w:./-]*[{_FILE_SLOT}{_ID_SLOT}{_PADDED_ID_SLOT}])\w\b)?\w*"
_WORD_FOR_ANY_ENTRY = r"(?i)adr|decision|record|link|view|read|details|doc|file"


def render_row(model: str, others: Sequence[str], header: str, old: Decision, new: Decision, heading: str) -> str:
    """`model` is the row of `old`. What it says of that entry alone, and the `others` do not say, is left out."""
    writer = _RowWriter(model[:_LONGEST_ROW], others, old, new, heading)
    if not model.lstrip().startswith("|"):
        return writer.render_item()
    cells = writer.render_cells(markdown.parse_cells(header))
    row = "| " + " | ".join(cell.replace("|", "\\|") for cell in cells)
    if model.rstrip().endswith("|"):
        row += " |"
    return row


class _RowWriter:
    def __init__(self, model: str, others: Sequence[str], old: Decision, new: Decision, heading: str) -> None:
        self._others = others
        self._old = old
        self._new = new
        # The title may become the text of a link.
        self._values = {TITLE_SLOT: re.sub(r"(?<!\\)([\[\]])", r"\\\1", escaping.escape_line(new.title))}
        pattern = self._mark_link(re.sub(f"[{_SLOTS}]", "", model), heading)
        # A short title may also be a part of the id or of a link.
        pattern = re.sub(rf"(?<![\w/]){re.escape(old.title)}(?![\w/])", TITLE_SLOT, pattern, count=1)
        self._pattern = self._mark_numbers(self._mark_date(pattern))

    def render_item(self) -> str:
        pattern = self._pattern
        if TITLE_SLOT not in pattern:
            pattern = _mark_title(pattern)
        # A date that stands among remarks on the old entry goes with them.
        head, slot, tail = pattern.partition(TITLE_SLOT)
        words = re.findall(r"\w+", re.sub(_LINK_TARGET, "", tail.partition(DATE_SLOT)[0]))
        if len(words) > 1 or not all(map(read_status_word, words)):
            pattern = head + slot + tail.replace(DATE_SLOT, "")
        return re.sub(r"^( *)(\d+)(?=[.)] )", self._count_on, self._fill(pattern))

    def _count_on(self, marker: re.Match[str]) -> str:
        """A list's own count need not be the id. Some lists have a 1 on every item."""
        if not self._pattern.startswith(marker[0]) or marker[2] == "1":
            return marker[0]
        return f"{marker[1]}{int(marker[2]) + 1}"

    def render_cells(self, names: list[str]) -> list[str]:
        cells = markdown.parse_cells(self._pattern)
        fields = [labels.guess_field(name) for name in [*names, *[""] * len(cells)]]
        if TITLE_SLOT not in self._pattern:
            self._mark_title_cell(cells, fields)
        return [self._render_cell(cell, field) for cell, field in zip(cells, fields, strict=False)]

    def _mark_title_cell(self, cells: list[str], fields: list[str]) -> None:
        """The first cell that has other words than the id, where the index has reworded the title."""
        for place, cell in enumerate(cells):
            is_named = fields[place] in ("title", "decision")
            if fields[place] in ("status", "date") or (re.match(STATUS_WORD, cell) and not is_named):
                continue
            if TITLE_SLOT in (marked := _mark_title(cell)):
                cells[place] = marked
                return

    def _render_cell(self, cell: str, field: str) -> str:
        if field == "status" or re.match(STATUS_WORD, cell):
            return self._spell_status(cell)
        if field == "date" or DATE_SLOT in cell:
            return self._values.get(DATE_SLOT, self._new.date or "")
        if re.search(f"[{_SLOTS}]", cell):
            return self._fill(cell)
        return ""

    def _spell_status(self, example: str) -> str:
        if self._old.is_active and self._new.is_active and (word := read_status_word(example)):
            return word
        status = self._new.status.replace("active", "accepted")
        if example.islower():
            return status
        return status.capitalize()

    def _mark_link(self, row: str, heading: str) -> str:
        if self._old.path != self._new.path:
            self._values[_FILE_SLOT] = get_stem(self._new.path).replace(" ", "%20")
            stem = get_stem(self._old.path)
            return row.replace(stem.replace(" ", "%20"), _FILE_SLOT).replace(stem, _FILE_SLOT)
        anchor = re.search(r"(?<=\]\(#)[^()]*(?=\))", row)
        if not anchor:
            return row
        self._values[_ANCHOR_SLOT] = make_anchor(heading)
        if anchor[0] == make_anchor(self._old.id or ""):
            self._values[_ANCHOR_SLOT] = make_anchor(self._new.id or "")
        return row.replace(f"(#{anchor[0]})", f"(#{_ANCHOR_SLOT})")

    def _mark_date(self, row: str) -> str:
        example = re.search(dates.PATTERN, row)
        day = dates.parse_date(self._new.date or "")
        if not example or not day:
            return row
        self._values[DATE_SLOT] = dates.spell_like(example[0], day, dates.detect_day_first([example[0]]))
        return row.replace(example[0], DATE_SLOT, 1)

    def _mark_numbers(self, row: str) -> str:
        """A row may have the number twice, as in `7. ADR-007`."""
        old, new = (re.findall(r"\d{1,6}", decision.id or "")[-1:] for decision in (self._old, self._new))
        if not old or not new:
            return row
        self._values[_ID_SLOT] = str(int(new[0]))
        # The new entry may be of another series.
        was, now = (re.sub(r"\d+$", "", decision.id or "") for decision in (self._old, self._new))
        row = (
            re.sub(rf"(?i){re.escape(was)}(?=\d)", lambda _: now, row)
            if was and was != now and len(was) < 20
            else row
        )
        if padded := re.search(rf"(?<!\d)0+{int(old[0])}(?!\d)", row):
            self._values[_PADDED_ID_SLOT] = ids.pad_like(padded[0], int(new[0]))
            row = row.replace(padded[0], _PADDED_ID_SLOT, 1)
        # Further on, the same number is more likely a count or a version.
        end = len(row[:20].partition(TITLE_SLOT)[0])
        return re.sub(rf"(?<!\d){int(old[0])}(?!\d)", _ID_SLOT, row[:end]) + row[end:]

    def _fill(self, pattern: str) -> str:
        """Nothing is written before it has lost the old entry's words."""
        cleared = self._drop_old_words(_drop_remarks(re.sub(_LINK, self._renew_link, pattern)))
        if cleared != _drop_remarks(pattern):
            cleared = _close_gaps(cleared)
        return cleared.translate(str.maketrans(self._values))

    def _renew_link(self, link: re.Match[str]) -> str:
        """A link to the old entry may have its own wording of the title. A link to elsewhere is dropped."""
        label, target = link["text"], re.sub(r' +".*', "", link["target"])
        has_slot = re.search(f"[{_SLOTS}]", label)
        if not re.search(rf"[{_FILE_SLOT}{_ANCHOR_SLOT}]|[{_ID_SLOT}{_PADDED_ID_SLOT}](?:\.\w+|/)?$", target):
            if has_slot:
                return label
            return ""
        if not has_slot and self._drop_old_words(label) != label:
            label = TITLE_SLOT
        target = re.sub(f"({_FILE_SLOT}[^#]*)#.*", r"\1", target)
        return f"[{label}]({target})"

    def _drop_old_words(self, pattern: str) -> str:
        return re.sub(f"{_NOT_WORDS}|(?P<words>{_WORDS})", self._keep_if_shared, pattern)

    def _keep_if_shared(self, match: re.Match[str]) -> str:
        """Words that every row has belong to the index, as "see" does in "Oak, see 0001"."""
        words = match["words"]
        if not words or re.fullmatch(_WORD_FOR_ANY_ENTRY, words):
            return match[0]
        if re.fullmatch(STATUS_WORD, words):
            return self._spell_status(words)
        is_shared = bool(self._others) and all(words in row for row in self._others)
        if is_shared and words.casefold() not in self._old.title.casefold():
            return words
        return ""


def _close_gaps(pattern: str) -> str:
    """Remove the brackets, marks and spaces that stood around words which are gone."""
    pattern = re.sub(r"^[:,;] *| ?(?:\(\)|\[\](?!\()|\*{4}|``)", "", pattern)
    pattern = re.sub(r"( [—–·-]| ?[:,;])(?: *[—–·:,;-](?= ))+", r"\1", pattern)
    return re.sub(r"(?<=\S) +(?=[ \])])|(?<=\[) +", "", pattern)


def _mark_title(pattern: str) -> str:
    """Put the title's slot in place of the first words that are not part of an id or of a link's target."""
    id = rf"(?:ADR )?[\w-]*[{_ID_SLOT}{_PADDED_ID_SLOT}]"
    not_title = rf"{_LINK_TARGET}|`?[\w:./-]*{_FILE_SLOT}[\w.]*`?|`?{id}`?|^ *\d+[.)]"
    for match in re.finditer(rf"{not_title}|(?P<words>[\w`][^\[\]*{_SLOTS}]*)", pattern):
        if match["words"]:
            return pattern[: match.start()] + TITLE_SLOT + pattern[match.start() + len(match[0].rstrip(" (—–-")) :]
    return pattern


def _drop_remarks(pattern: str) -> str:
    """Cut off what follows the last slot and the marks that close it."""
    kept = re.match(rf"(?s).*[{_SLOTS}](?:\.\w+)?(?:{_LINK_TARGET}|\[\]|[\])*_`>])*", pattern)
    if not kept:
        return pattern
    return kept[0].replace("~~", "")


def make_anchor(heading: str) -> str:
    """As GitHub names a heading."""
    return re.sub(r"[^\w -]", "", text.one_line(heading).lower()).replace(" ", "-")
