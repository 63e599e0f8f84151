"""The repo's own images, as the web page embeds them."""

import base64
import html
import os
import re
from collections.abc import Callable
from pathlib import Path

from sessionloop.base.core import files, text
from sessionloop.base.core.errors import Failure
from sessionloop.base.secrets import scan
from sessionloop.repo.git import status
from sessionloop.repo.project.commit_view import CommitView
from sessionloop.repo.project.project import Project

_LARGEST = files.MEGABYTE // 2
_MOST_IN_ALL = 10 * files.MEGABYTE
_SVG = "svg+xml"
_TYPES = {
    "png": rb"\x89PNG\r\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"(?s)RIFF....WEBP",
    _SVG: rb"(?s)(?:\xef\xbb\xbf)?\s*(?=<).{0,2000}?<svg\b",
}
# A browser runs none in an `img`, but a reader can open the image in a tab of its own.
_SCRIPT = r"(?i)[<:]script\b|javascript:|\son\w+\s*="


class Images:
    def __init__(self, project: Project, scrub: Callable[[str], str]) -> None:
        self._project = project
        self._scrub = scrub
        self._unignored: dict[Path, set[str]] = {}
        self._numbers: dict[bytes, int] = {}
        self._known: dict[tuple[int, str], int | None] = {}
        self._room = _MOST_IN_ALL

    def embed(self, source: Project, path: str) -> dict[str, str] | None:
        """The attributes of its `img`. Only the first use has the data, and the page's script copies it."""
        key = id(source), path
        if key not in self._known:
            self._known[key] = None
            data = self._read(source, path)
            if data not in self._numbers and (address := self._make_address(path, data)):
                self._known[key] = self._numbers[data] = len(self._numbers)
                return {"src": address, "data-image": str(self._known[key])}
            self._known[key] = self._numbers.get(data)
        return None if self._known[key] is None else {"data-image": str(self._known[key])}

    def _read(self, source: Project, path: str) -> bytes:
        """Empty unless it is one of the repo's files. A commit has a link as its text, which is no image."""
        if not path.isprintable() or path.split("/")[0] == "..":
            return b""
        try:
            if isinstance(source, CommitView):
                return source.read_bytes(path, _LARGEST) or b""
            if source.root not in self._unignored:
                self._unignored[source.root] = set(status.list_unignored(source.repo))
            real = os.path.relpath(os.path.realpath(source.root / path), source.root)
            if Path(real).as_posix() in self._unignored[source.root]:
                return source.read_bytes(real, _LARGEST) or b""
        except Failure:
            self._warn(path, "it cannot be read, or is over 512 KB")
        return b""

    def _make_address(self, path: str, data: bytes) -> str:
        kind = next((kind for kind, start in _TYPES.items() if re.match(start, data)), None)
        if kind is None:
            return ""
        if len(data) > self._room:
            self._warn("the older images", f"a page holds {_MOST_IN_ALL // files.MEGABYTE} MB of them")
            return ""
        if scan.find(data) or (kind == _SVG and not self._is_plain_drawing(data)):
            self._warn(path, "it holds a secret, a script or a folder of someone's machine")
            return ""
        self._room -= len(data)
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def _is_plain_drawing(self, data: bytes) -> bool:
        source = text.clean(html.unescape(data.decode(errors="replace")))
        shown = re.sub("<[^<>]*>", "", source)
        return not re.search(_SCRIPT, source) and all(self._scrub(form) == form for form in (source, shown))

    def _warn(self, what: str, reason: str) -> None:
        self._project.warn(self._scrub(f"the page leaves out {what}: {reason}"))
