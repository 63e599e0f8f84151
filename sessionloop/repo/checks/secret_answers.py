"""A check's answer that is itself a secret. No name stands beside it, so the secret scan cannot tell."""

import re
from collections.abc import Callable

from sessionloop.base.secrets.plausibility import is_random
from sessionloop.base.secrets.scan import redact

_HIDDEN = "[REDACTED]"
_SECRET_WORD = (
    r"(?i)passw(?:or)?d|pass_?phrase|secret|credential|(?<![a-z])(?:token|creds|pw|pin|totp)s?(?![a-z])"
    r"|(?:api|access|private|signing|master|license|encryption)[-_ ]?key|_(?:key|pass|pwd)\b"
    r"|(?:access|auth|api)token"
    # Commands that read a secret store, and files that are one.
    r"|decrypt|\b(?:vault|bao) (?:kv get|read)\b|\b(?:go)?pass (?:show|otp|\S+/)|\bop (?:read|item get)\b"
    r"|\bbw get\b|\b(?:sops|gpg2?|age) .*-d\b|\bkeyring get\b|\.(?:env|key|pgpass|netrc)\b"
)
_NOT_WHAT_IS_ASKED = (
    # The name of a test, as in `pytest tests/test_token.py`.
    r"(?<!\S)\S*(?:\btests?[/_]|[._](?:test|spec)\.)\S*"
    # The login that a command is given, as in `-H "Authorization: Bearer $TOKEN"` and `PGPASSWORD=$DB_PASSWORD`.
    r"""|(?<!\S)(?:(?:-H|--header|-u|--user)[ =](?:"[^"]*"|'[^']*'|\S+)|[\w-]+=["']?\$\S+)"""
)
_VERSION = r"v?\d+(?:\.\d+){1,3}(?:[-+][\w.+-]{1,40})?"
# What a question about a secret may answer without giving it away. A longer number could be a PIN.
_PLAIN_ANSWER = rf"(?i)\d{{1,3}}|{_VERSION}|\d{{4}}-\d\d-\d\d[\d:T .Z+-]*|true|false|yes|no|ok|null|none"
_COUNTS = r"(?i)\bwc\b|count|\blength\b|\bgrep -\w*c"
_COMMIT_ID = r"[0-9a-f]{7,12}|[0-9a-f]{40}"
_ASKS_FOR_A_DIGEST = r"(?i)(?:sha\d*|md5|b2|ck)sum|hash|digest|\bgit\b"
_SETTING = r"""(?<![\w-])(?P<name>[\w.-]+=|--[\w-]+ (?!-|[\w.-]+=))(?:'[^']*'|"[^"]*"|[^\s'"]+)"""
_WORD = r"[^\s\"']{8,}"


def hide_secret_answer(output: str, question: str, is_commit: Callable[[str], bool]) -> str:
    """`question` is the check's name and command. Where it speaks of a secret, only a plain answer is kept."""
    if not re.search(_SECRET_WORD, re.sub(_NOT_WHAT_IS_ASKED, "", question)):
        return hide_random_words(output, question)

    def hide_line(line: re.Match[str]) -> str:
        answer = line[0].strip().strip("\"'")
        is_count = answer.isdecimal() and re.search(_COUNTS, question)
        is_plain = is_count or re.fullmatch(_PLAIN_ANSWER, answer)
        return line[0] if is_plain or (re.fullmatch(_COMMIT_ID, answer) and is_commit(answer)) else _HIDDEN

    return re.sub(r"(?m)^.*\S.*$", hide_line, output)


def hide_random_words(output: str, question: str = "") -> str:
    """What the scan finds, and each word that looks like a password."""
    lines = redact(output).split("\n")
    keeps_digests = re.search(_ASKS_FOR_A_DIGEST, question) is not None
    return "\n".join(_hide_in_line(line, keeps_digests=keeps_digests) for line in lines)


def hide_in_command(command: str) -> str:
    """Those too, and the value of each option or variable whose name speaks of a secret."""

    def hide_value(setting: re.Match[str]) -> str:
        return setting["name"] + _HIDDEN if re.search(_SECRET_WORD, setting["name"]) else setting[0]

    return hide_random_words(re.sub(_SETTING, hide_value, command))


def _hide_in_line(line: str, *, keeps_digests: bool) -> str:
    def hide_word(word: re.Match[str]) -> str:
        is_alone = word[0] == line.strip().strip("\"'")
        if keeps_digests and re.fullmatch("[0-9a-f]+", word[0]):
            return word[0]
        return _HIDDEN if _looks_like_a_password(word[0], is_alone=is_alone) else word[0]

    return re.sub(_WORD, hide_word, line)


def _looks_like_a_password(word: str, *, is_alone: bool) -> bool:
    """Ids, such as those of pods and machines, are random too. But they have one letter case, and several parts."""
    if re.fullmatch(f"{_COMMIT_ID}|{_VERSION}", word) or _HIDDEN in word:
        return False
    longest_part = max(re.split(r"[-_./:=,]", word), key=len)
    if word in (word.lower(), word.upper()):
        return is_alone and len(word) >= 12 and word == longest_part and is_random(word.encode())
    if not is_alone:
        return len(longest_part) >= 16 and is_random(longest_part.encode())
    is_one_piece = len(longest_part) >= max(7, len(word) / 4)
    return is_one_piece and is_random(word.encode()) and re.fullmatch(r"(?:[A-Z]?[a-z]+){1,3}\d*", word) is None
