"""Finding secrets and conflict markers in a file's text, however long it is."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from sessionloop.base.core.chunks import SearchWindow, split_into_blocks
from sessionloop.base.secrets import scan
from sessionloop.base.secrets.kinds import PRIVATE_KEY, Hit
from sessionloop.safety.gates.content.decoding import list_readings
from sessionloop.safety.gates.content.hit import Content, ContentHit, has_allow_comment, is_test_path

_MOST_HITS = 200
_CONTEXT_SIZE = 8 * 1024
_LONGEST_VALUE = 200
# An allow comment for a private key may follow its END line.
_AFTER_A_KEY = 80
_OUTER_MARKER = rb"\n((?:<{7}|>{7}) [^\r\n]*)"
_MIDDLE_MARKER = rb"\n=======\r?\n"
_CLOSING_MARKER = b"\n>>>>>>> "
_MARKDOWN_SUFFIXES = (".md", ".mdx")
# In these, a line of equals signs underlines a heading.
_PROSE_SUFFIXES = (*_MARKDOWN_SUFFIXES, ".rst", ".adoc")
# A handoff keeps its recorded state in a code fence, under this key. A conflict in there is a real one.
_RECORDED_STATE = "\nsessionloop: "


def find_hits_in_text(path: str, content: Content) -> list[ContentHit]:
    hits = []
    for chunks in list_readings(path, content):
        hits += _TextSearch(path).run(chunks)
    return hits


class _TextSearch:
    """One pass over a file. From block to block it keeps the line number, and a conflict that is still open."""

    def __init__(self, path: str) -> None:
        self._is_prose = path.lower().endswith(_PROSE_SUFFIXES)
        self._is_markdown = path.lower().endswith(_MARKDOWN_SUFFIXES)
        self._is_test = is_test_path(path)
        self._lines_before_block = 0
        self._opening_marker: ContentHit | None = None

    def run(self, chunks: Iterable[bytes]) -> list[ContentHit]:
        hits: list[ContentHit] = []
        for block in split_into_blocks(chunks, ahead=_CONTEXT_SIZE, behind=_CONTEXT_SIZE):
            secrets = scan.find(block.data)[:_MOST_HITS]
            hits += self._judge_secrets(block, secrets)
            hits += self._find_conflicts(block, most=_MOST_HITS - len(secrets))
            if len(hits) >= _MOST_HITS or block.end == len(block.data):
                break
            self._lines_before_block += block.data.count(b"\n", 0, block.end - _CONTEXT_SIZE)
        if self._is_markdown:
            return _mark_examples(hits, block)
        return hits

    def _judge_secrets(self, block: SearchWindow, secrets: list[Hit]) -> Iterator[ContentHit]:
        for secret in secrets:
            if block.owns(secret.start) and not has_allow_comment(_cut_lines_of_secret(block.data, secret)):
                value = _shorten_value(block.data[secret.start : secret.end])
                line = self._count_lines(block, secret.start)
                rule = "secret"
                if self._is_test and secret.is_common_in_tests:
                    rule = "secret-in-test"
                yield ContentHit(rule, secret.kind.name, value, line, is_key=secret.kind is PRIVATE_KEY)

    def _find_conflicts(self, block: SearchWindow, most: int) -> Iterator[ContentHit]:
        # A plain search is much quicker than the pattern, and few files have a marker.
        if b"<<<<<<<" not in block.data and b">>>>>>>" not in block.data:
            return
        for match in islice(re.finditer(_OUTER_MARKER, block.data), most):
            at = match.start(1)
            if not block.owns(at) or has_allow_comment(_cut_line(block.data, at)):
                continue
            line = self._count_lines(block, at)
            marker = ContentHit("conflict", "conflict markers", _shorten_value(match[1]), line)
            if marker.value.startswith(b"<"):
                yield from self._open_conflict(marker, after=block.data[at:])
            else:
                yield from self._close_conflict(marker, before=block.data[:at])

    def _open_conflict(self, marker: ContentHit, after: bytes) -> Iterator[ContentHit]:
        self._opening_marker = marker
        if _CLOSING_MARKER not in after and self._has_middle_marker(after):
            yield marker

    def _close_conflict(self, marker: ContentHit, before: bytes) -> Iterator[ContentHit]:
        opening = self._opening_marker
        self._opening_marker = None
        if opening:
            yield opening._replace(value=opening.value + marker.value)
        elif self._has_middle_marker(before):
            yield marker

    def _has_middle_marker(self, data: bytes) -> bool:
        """A conflict that was half cleaned up by hand still has one outer marker and the middle one."""
        return not self._is_prose and re.search(_MIDDLE_MARKER, data) is not None

    def _count_lines(self, block: SearchWindow, at: int) -> int:
        return self._lines_before_block + block.data.count(b"\n", 0, at)


def _shorten_value(value: bytes) -> bytes:
    return value[:_LONGEST_VALUE].strip()


def _cut_line(data: bytes, at: int) -> bytes:
    start = data.rfind(b"\n", 0, at) + 1
    end = data.find(b"\n", at)
    if end < 0:
        return data[start:]
    return data[start:end]


def _cut_lines_of_secret(data: bytes, secret: Hit) -> bytes:
    """The text in which an allow comment counts for this secret."""
    if secret.kind is not PRIVATE_KEY:
        return _cut_line(data, secret.start)
    begin = data.rfind(b"-----BEGIN", max(secret.start - _CONTEXT_SIZE, 0), secret.start)
    # A key in base64 has no BEGIN line.
    if begin < 0:
        return _cut_line(data, secret.start)
    return data[data.rfind(b"\n", 0, begin) + 1 : secret.end + _AFTER_A_KEY]


def _mark_examples(hits: list[ContentHit], last_block: SearchWindow) -> list[ContentHit]:
    """Markers that all lie inside code fences are how documentation shows a conflict."""
    others = [hit for hit in hits if hit.rule != "conflict"]
    if len(others) == len(hits) or not _has_markers_only_in_fences(last_block):
        return hits
    return others + [hit._replace(rule="conflict-example") for hit in hits if hit.rule == "conflict"]


def _has_markers_only_in_fences(block: SearchWindow) -> bool:
    from sessionloop.base.formats import markdown

    # Fences can only be told from the top of the file, and only the first block has no context before it.
    if block.start > 0:
        return False
    document = block.data.decode(errors="replace")
    if _RECORDED_STATE in document:
        return False
    visible_lines = markdown.hide_blocks(document.split("\n"))
    return not any(line.startswith(("<<<<<<< ", ">>>>>>> ")) for line in visible_lines)
