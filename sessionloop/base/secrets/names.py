"""Finding the names that promise a secret, such as `api_key`, `DB_PASSWORD` and `Authorization`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# The search runs on the data in lower case, and starts from one of these parts of a name.
_PARTS = (b"secret", b"token", b"pass", b"pw", b"key", b"auth", b"credential", b"bearer", b"identified")
# `author` stands in each of our records, and is no such name.
_REST_OF_NAME = rb"(?!ors?(?![\w-]))[\w-]{0,16}+(?![\w-])"
_NAME_CHARACTERS = b"abcdefghijklmnopqrstuvwxyz0123456789_-."
_MOST_BEFORE_PART = 48
_WORD_BREAK = rb"(?<=[a-z0-9])(?=[A-Z])|[-.]"

# These patterns are for a name in snake_case.
_KEY_PURPOSE = (
    rb"api|access|auth|priv(?:ate)?|sign(?:ing)?|master|app(?:lication)?|(?:en|de)?crypt(?:ion)?|client|licen[sc]e"
    rb"|account|service|role|admin|jwt|hmac|subscription|consumer|deploy|webhook|shared|server|write"
)
_SECRET_NAME = (
    rb"(?:secret(?:_?key(?:_?base)?)?|pass(?:w(?:or)?d|_?phrase)|pwd|(?:^|_|db|require|store|key|ssh)pass|_pw"
    rb"|(?:" + _KEY_PURPOSE + rb")_?key|(?:^|[^a-z]|api|auth|access|refresh|bearer|bot)token"
    rb"|(?:^|_)auth|authorization|credentials?|bearer|^identified)$"
)
# As in `API_KEY_PROD` and `password2`.
_VARIANT = (
    rb"(?:_(?:prod(?:uction)?|live|stag(?:e|ing)|dev|value|str(?:ing)?|b(?:ase)?64|hex|old|new|v\d)|_?\d\d?)$"
)
_HARMLESS_NAME = rb"(?:^|_)(?:pub(?:lic|lishable)?_|test|fake|mock|dummy|example|sample|hashed|encrypted|site_?key)"
_HARMLESS_TOKEN = rb"next_?(?!auth)|page|pagina|continu|client_?token|idempot|[cx]srf|sync|cursor|public_?key|site"
_SERVICE_KEY = rb"[a-z0-9]_key$"
_KEY_CONSTANT = rb"[A-Z][A-Z0-9_]*_KEY"
# A name such as `stripe_key` is taken for a secret's, unless it is a key in one of these other senses.
_OTHER_KEY = rb"cache|partition|sort|primary|foreign|storage|idempot|gpg|pgp|host|row|object|search|anon|project"
# Fields and variables name more kinds of key than constants do.
_OTHER_FIELD = (
    rb"(?:^|_)(?:verif(?:y|ication)|resource|lookup|unique|dedupe?|lock|item|entity|record|node|index|map|meta"
    rb"|data|file|blob|s3|image|asset|message|translation|i18n|issue|query|start|last|next|parent|websocket|ssh)_key$"
)


class SecretName(NamedTuple):
    """`words` is the name in snake_case. A name `is_vague` if only its last word, `key`, hints at a secret."""

    words: bytes
    start: int
    end: int
    is_vague: bool


def find_secret_names(data: bytes) -> Iterator[SecretName]:
    lowered = data.lower()
    seen_ends = set()
    for part in _PARTS:
        first = lowered.find(part)
        if first < 0:
            continue
        for match in re.compile(part + _REST_OF_NAME).finditer(lowered, first):
            at, end = match.span()
            before = lowered[max(at - _MOST_BEFORE_PART, 0) : at]
            start = at - len(before) + len(before.rstrip(_NAME_CHARACTERS))
            words = _spell_if_secret(data[start:end])
            if words and end not in seen_ends:
                seen_ends.add(end)
                yield SecretName(words, start, end, _is_vague(data[start:end], words))


@lru_cache(maxsize=4096)
def _spell_if_secret(name: bytes) -> bytes | None:
    words = re.sub(_VARIANT, b"", _to_snake_case(name))
    # In `test.db.password`, the parts before the last dot only say where the setting belongs.
    last_part = name.rpartition(b".")[2]
    own_words = _to_snake_case(last_part)
    if re.search(_HARMLESS_NAME, own_words):
        return None
    if words.endswith(b"token") and re.search(_HARMLESS_TOKEN, own_words):
        return None
    if re.search(_SECRET_NAME, words):
        return words
    if re.search(_OTHER_KEY, words):
        return None
    if re.fullmatch(_KEY_CONSTANT, last_part):
        return words
    if re.search(_SERVICE_KEY, words) and not re.search(_OTHER_FIELD, words):
        return words
    return None


@lru_cache(maxsize=4096)
def _is_vague(name: bytes, words: bytes) -> bool:
    return not (re.search(_SECRET_NAME, words) or re.fullmatch(_KEY_CONSTANT, name.rpartition(b".")[2]))


def _to_snake_case(name: bytes) -> bytes:
    return re.sub(_WORD_BREAK, b"_", name).lower().strip(b"_")
