"""Something dangerous in a file, and the places where such things are often only examples."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sessionloop.base.core import text
from sessionloop.repo.git.quoting import quote
from sessionloop.safety.gates.finding import Finding

# One version of a file. Each call reads it again from its start, in chunks.
Content = Callable[[], Iterable[bytes]]

_ALLOW_COMMENT = rb"(?:sessionloop|gitleaks):allow"
_TEST_PATH = (
    r"(?:^|[/_.-])(?:tests?|testdata|spec|fixtures?|e2e)_*/"
    r"|(?:^|/)(?:test_[^/]*|tests\.py)$|[_.](?:test|spec)\.\w+$"
)
_EXAMPLE_PATH = r"(?:^|[/_.-])(?:\w*tests|test|testing|examples?|samples?|demos?|dummy)[/_.-]"


class ContentHit(NamedTuple):
    """`value` tells this hit from others, and is never shown. `line` is None if the whole file is the danger."""

    rule: str
    description: str
    value: bytes
    line: int | None
    is_key: bool = False

    def make_finding(self, path: str) -> Finding:
        """The finding has no fix yet, since that depends on whether the file is committed."""
        if self.rule == "env-file":
            # An allowed .env stays allowed, whether or not it sets a secret.
            fingerprint = text.digest("secret", path, "", size=16)
        elif self.line:
            fingerprint = text.digest(self.rule, path, self.value, size=16)
        else:
            fingerprint = text.digest(self.rule, path, "", size=16)
        message = f"holds {self.description}"
        return Finding(self.rule, message, path=quote(path), line=self.line, fingerprint=fingerprint)


def has_allow_comment(data: bytes) -> bool:
    return re.search(_ALLOW_COMMENT, data) is not None


def is_test_path(path: str) -> bool:
    return re.search(_TEST_PATH, path.lower()) is not None


def is_example_path(path: str) -> bool:
    """Tests count too."""
    return is_test_path(path) or re.search(_EXAMPLE_PATH, path.lower()) is not None
