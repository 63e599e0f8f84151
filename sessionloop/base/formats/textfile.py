"""Text files as people save them: any usual encoding and line end, written back the same way."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

# In order of preference. `utf_32` and `utf_16` need a byte order mark. Latin-1 has a letter for every byte, so
# a file in some other encoding still opens and keeps its bytes.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]
# The library measures how odd a reading looks. Wide text read as UTF-8 scores about 4, and real text stays below.
_GARBAGE = 3
_REFERENCE = r"&#(\d{2,7});"


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


class TextFile:
    """A file's text with `\\n` for its line ends, and the means to change some lines while every other byte stays.

    A single-byte encoding such as Windows-1252 cannot spell most characters. In such a file they are written
    as character references, which Markdown renders, and `text` has them decoded.
    """

    def __init__(self, data: bytes = b"") -> None:
        self._saved_text = ""
        self._encoding = "utf_8"
        self._byte_order_mark = b""
        if data:
            self._load(data)
        self.text = self._saved_text.replace("\r\n", "\n").replace("\r", "\n")
        if self._is_single_byte:
            self.text = re.sub(_REFERENCE, self._decode_reference, self.text)

    @classmethod
    def from_text(cls, text: str) -> "TextFile":
        """A file in UTF-8, of text that has been decoded already."""
        file = cls()
        file.text = file._saved_text = text
        return file

    @property
    def data(self) -> bytes:
        """The bytes that it was read from."""
        return self._encode(self._saved_text)

    @property
    def lines(self) -> list[str]:
        if not self.text:
            return []
        return self.text.removesuffix("\n").split("\n")

    @property
    def mixes_encodings(self) -> bool:
        """Whether a file that reads as Windows-1252 is mostly UTF-8 or UTF-16, as after `>>` in another shell."""
        if not self._is_single_byte:
            return False
        as_utf_8 = self._encode(self._saved_text).decode("utf-8", "replace")
        not_ascii = len(as_utf_8) - len(as_utf_8.encode("ascii", "ignore"))
        return "\0" in as_utf_8 or as_utf_8.count("\ufffd") * 2 <= not_ascii

    def rewrite(self, text: str) -> bytes:
        """Other text, saved the way this file is saved."""
        return self._encode(self._add_references(text).replace("\n", self._newline))

    def splice(self, start: int, end: int, lines: Sequence[str]) -> bytes:
        """The file with its lines from `start` up to `end` replaced by `lines`."""
        old_lines = self._split_saved_lines()
        newline = self._newline
        before = "".join(old_lines[:start])
        if before and not before.endswith(("\n", "\r")):
            before += newline
        middle = "".join(self._add_references(line) + newline for line in lines)
        return self._encode(before + middle + "".join(old_lines[end:]))

    def insert(self, insertions: Mapping[int, Sequence[str]]) -> bytes:
        """The file with new lines before each of the given line numbers."""
        old_lines = self._split_saved_lines()
        newline = self._newline
        if old_lines and len(old_lines) in insertions and not old_lines[-1].endswith(("\n", "\r")):
            old_lines[-1] += newline
        for number in sorted(insertions, reverse=True):
            old_lines[number:number] = [self._add_references(line) + newline for line in insertions[number]]
        return self._encode("".join(old_lines))

    def replace_lines(self, changes: Mapping[int, str | None]) -> bytes:
        """The file with other text on these lines, each of which keeps its own line end. None removes a line."""
        lines = self._split_saved_lines()
        for number, text in changes.items():
            end = lines[number][len(lines[number].rstrip("\r\n")) :]
            saved = self._add_references(text or "").replace("\n", end or self._newline)
            lines[number] = "" if text is None else saved + end
        return self._encode("".join(lines))

    def _split_saved_lines(self) -> list[str]:
        """Each with its own end. `splitlines` would also split at a form feed."""
        return io.StringIO(self._saved_text, newline="").readlines()

    def _load(self, data: bytes) -> None:
        from sessionloop.base.core.cache import recall

        self._encoding, has_mark = recall("encoding", data, lambda: _find_encoding(data), list, tuple)
        if has_mark:
            self._byte_order_mark = "\ufeff".encode(self._encoding)
        self._saved_text = data.removeprefix(self._byte_order_mark).decode(self._encoding)

    def _encode(self, text: str) -> bytes:
        return self._byte_order_mark + text.encode(self._encoding, "replace")

    @property
    def _newline(self) -> str:
        """The line end that the file uses most."""
        pairs = self._saved_text.count("\r\n")
        counts = {
            "\n": self._saved_text.count("\n") - pairs,
            "\r\n": pairs,
            "\r": self._saved_text.count("\r") - pairs,
        }
        return max(counts, key=lambda ending: counts[ending])

    @property
    def _is_single_byte(self) -> bool:
        return self._encoding in ("cp1252", "latin_1")

    def _add_references(self, text: str) -> str:
        if not self._is_single_byte:
            return text
        text = re.sub(_REFERENCE, self._protect_reference, text)
        return text.encode(self._encoding, "xmlcharrefreplace").decode(self._encoding)

    def _protect_reference(self, reference: re.Match[str]) -> str:
        """A reference that is part of a note must come back as it was typed."""
        if self._decode_reference(reference) == reference[0]:
            return reference[0]
        return "&#38;" + reference[0][1:]

    def _decode_reference(self, reference: re.Match[str]) -> str:
        """The character, if it is one that we would have written as a reference."""
        code = int(reference[1])
        if code == ord("&"):
            return "&"
        is_character = 0xA0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF
        if is_character and not chr(code).encode(self._encoding, "ignore"):
            return chr(code)
        return reference[0]


def _find_encoding(data: bytes) -> tuple[str, bool]:
    """The encoding, and whether a byte order mark comes first."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    reading = min(readings, key=_rank)
    if reading.bom and reading.encoding != "utf_8":
        # Python would write UTF-16 in this machine's byte order, which may not be the file's.
        for encoding in (reading.encoding + "_le", reading.encoding + "_be"):
            if data.startswith("\ufeff".encode(encoding)):
                return encoding, True
    return reading.encoding, reading.bom


def _rank(reading: "CharsetMatch") -> tuple[bool, int]:
    """The library's own order goes by how odd a text looks, and can take our own UTF-8 for Windows-1252."""
    last_place = _ENCODINGS.index("utf_16_le")
    return reading.chaos >= _GARBAGE, min(_ENCODINGS.index(reading.encoding), last_place)
