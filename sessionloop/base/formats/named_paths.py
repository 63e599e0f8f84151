"""The files that a note names."""

import re
from collections.abc import Sequence

WORD = r"[\w./@+-]+"
# Without a dot or a slash, a word is a file's name only if it is one like `Makefile`.
_LIKE_A_PATH = r"[./]|^[A-Z]\w+file$|^[A-Z]{5,}$"


class NamedPaths:
    """A note may give a whole path, or only its last parts. `names` are the words that could be either."""

    def __init__(self, notes: Sequence[str]) -> None:
        self._text = "\n".join(notes).replace("\\", "/")
        words = (word.rstrip(".-").removeprefix("./") for word in re.findall(WORD, self._text))
        self.names = {word for word in words if re.search(_LIKE_A_PATH, word)}

    def has(self, path: str) -> bool:
        parts = path.split("/")
        if any("/".join(parts[start:]) in self.names for start in range(len(parts))):
            return True
        return bool(re.search(r"[^\w./@+-]", path)) and path in self._text
