"""Files whose name says that they are secret: `.env`, SSH keys, Terraform state and other credential files."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from sessionloop.base.secrets.kinds import PRIVATE_KEY
from sessionloop.base.secrets.plausibility import is_made_up, is_random
from sessionloop.safety.gates.content.decoding import read_starts
from sessionloop.safety.gates.content.hit import Content, ContentHit, has_allow_comment, is_example_path

_SSH_KEY_NAME = r"id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?"
_STATE_NAME = r"\.tfstate(?:\.\d+)?(?:\.backup)?$"

# A template, or an encrypted file.
_HARMLESS_NAME = r"example|sample|templ|tpl|dist|default|schema|\benc|vault|sops"
_SETTING = (
    rb"(?im)^(?:export )?"
    # Not a name like CACHE_KEY or TOKEN_URL, which only sounds secret.
    rb"(?!\w*(?:public|publishable|cache|_(?:ur[il]|name|prefix|expir\w+|ttl|length|path|file|id|header) *=))"
    rb"(?=\w*(?:secret|pass|pwd|token|_key|apikey))(?P<name>\w{1,100}+) *= *[\"']?"
    # Six characters or more, and no variable or placeholder.
    rb"(?![$<{!]|your|change|x{3}|test|dev)(?P<value>\S{6,})"
)
_CERTAIN_NAME = (
    rb"(?i)(?:secret|passw(?:or)?d|passphrase|(?:^|_)pass|pwd|token|_key|apikey|key_base)"
    rb"(?:_(?:prod(?:uction)?|live|stag(?:e|ing)|dev|old|new|v\d)|_?\d*)$"
)
# What people write where any value will do, and values that only say where the secret is.
_STAND_IN = (
    rb"(?i)(?:[-_ !]|my|super|top|some|not|so|very|an?|the|db|app|user|local|insecure|unsafe|default|here|me|key"
    rb"|api|passw(?:or)?d|pass|secret|token|postgres(?:ql)?|mysql|mariadb|redis|mongo|minio|rabbitmq|guest|root"
    rb"|admin|docker|sail|replace|todo|null|none|false|true|required|optional|123456?|123){1,8}"
    rb"|[.~]{0,2}/[\w./-]*|\w+://[^@]*|encrypted:.*|ENC\[.*|[\"']*"
)


class CredentialFile(NamedTuple):
    """`endings` are those of the path, in lower case and after a slash. `sign` must be in the content."""

    description: str
    endings: tuple[str, ...]
    sign: bytes = rb"\S"


# Six characters or more, and no variable or placeholder.
_VALUE = rb"""["']?(?![$<{%*]|your|change|x{3}|pass|secret|token|example|dummy|test|fake)[^\s"']{6,}"""

_FILES = (
    CredentialFile("a key store", (".p12", ".pfx", ".jks", ".keystore", ".jceks", ".keytab")),
    CredentialFile("a password database", (".kdbx",)),
    CredentialFile("a PuTTY private key", (".ppk",), rb"Private-Lines:"),
    # Rails' master.key and its kin, and WireGuard's keys.
    CredentialFile("an encryption key", (".key", "/privatekey"), rb"\A(?:[0-9a-f]{32,128}|[a-z0-9+/]{43}=)\s*\Z"),
    CredentialFile(
        "a password or token",
        ("/.vault-token", "/.vault_pass", "/.vault_pass.txt", "/.vault-password", "/.vault_password"),
        rb"\A(?!#!)" + _VALUE,
    ),
    CredentialFile("a login", ("/.netrc", "/_netrc"), rb"\bpassword\s{1,80}" + _VALUE),
    CredentialFile("a login", ("/.pgpass", "/pgpass.conf"), rb"^(?!#)(?:[^:\n]*+:){4}" + _VALUE),
    CredentialFile("a login", ("/.git-credentials",), rb"://[^:/\s]{1,200}:(?=[^@\s]{6,200}@)" + _VALUE),
    CredentialFile(
        "a login",
        ("/.npmrc", "/.yarnrc.yml", "/.pypirc", "/.my.cnf", "/.s3cfg", "/.boto", "/.dockercfg",
         "/.docker/config.json", "/.aws/credentials", "/.gem/credentials", "/.cargo/credentials.toml",
         "/credentials.tfrc.json", "/.terraformrc", "/.kube/config", "/kubeconfig"),
        rb"""^[^#;\n]{0,200}?(?:password|token|auth|(?:secret|access|api)_key)"? {0,40}[=:] {0,40}+""" + _VALUE,
    ),
)  # fmt: skip
ENDINGS = tuple(ending for file in _FILES for ending in file.endings)

# Stores of certificates alone, and the key with which Android signs every debug build.
_PUBLIC_NAME = r"trust|cacert|debug|pub"


def may_have_secret_name(path: str) -> bool:
    """A quick test, which is true of every path that `find_hits_by_name` judges."""
    path = path.lower()
    return ".env" in path or "id_" in path or ".tfstate" in path or _has_credential_name(path)


def has_secret_name(path: str) -> bool:
    name = posixpath.basename(path).lower()
    if _is_env_name(name) or _has_credential_name(path):
        return True
    return bool(re.fullmatch(_SSH_KEY_NAME, name) or re.search(_STATE_NAME, name))


def find_hits_by_name(path: str, content: Content, *, is_new: bool, is_tracked: bool = False) -> list[ContentHit]:
    """`is_tracked` says that someone has staged or committed the file."""
    if not has_secret_name(path):
        return []
    # The start of the file as it is, and as UTF-8 too if it seems to be UTF-16.
    starts = read_starts(path, content)
    if not starts[0].strip() or any(map(has_allow_comment, starts)):
        return []
    name = posixpath.basename(path).lower()
    if _is_env_name(name):
        return _judge_env_file(path, starts, is_new=is_new, is_tracked=is_tracked)
    if re.fullmatch(_SSH_KEY_NAME, name):
        return [ContentHit("secret", PRIVATE_KEY.name, b"", None)]
    # With its content as the value, a file is found again whenever it changes.
    if re.search(_STATE_NAME, name):
        return [ContentHit("secret", "Terraform state", starts[0], None)]
    if description := _describe_credentials(path, starts[-1]):
        return [ContentHit("secret", description, starts[0], None)]
    return []


def _judge_env_file(path: str, starts: list[bytes], *, is_new: bool, is_tracked: bool) -> list[ContentHit]:
    name = posixpath.basename(path).lower()
    if not name.startswith(".env") and is_example_path(path):
        return []
    settings = [hit for start in starts for hit in _find_secret_settings(start)]
    if not (is_new and _is_local_env_name(name)):
        return settings
    # Some frameworks commit their .env files on purpose.
    if is_tracked and not settings:
        return [ContentHit("env-file", "environment settings, though no secret was found in them", b"", None)]
    return [ContentHit("secret", "environment settings", b"", None)]


def _has_credential_name(path: str) -> bool:
    """The files in which well-known tools keep credentials, and what shows that one really holds some."""
    return f"/{path}".lower().endswith(ENDINGS)


def _describe_credentials(path: str, content: bytes) -> str | None:
    """None if the file holds none."""
    if is_example_path(path) or re.search(_PUBLIC_NAME, posixpath.basename(path).lower()):
        return None
    for file in _FILES:
        if f"/{path}".lower().endswith(file.endings) and re.search(file.sign, content, re.I | re.M):
            return file.description
    return None


def _is_env_name(name: str) -> bool:
    """As in `.env`, `.env.production`, `prod.env` and `.envrc`."""
    if name.startswith((".env.", ".env-", ".env_")) or name.endswith(".env") or name == ".envrc":
        return not re.search(_HARMLESS_NAME, name)
    return False


def _is_local_env_name(name: str) -> bool:
    """By convention, these hold one machine's settings and stay out of git."""
    return name.startswith(".env") and name.endswith((".env", ".local"))


def _find_secret_settings(content: bytes) -> Iterator[ContentHit]:
    line = 1
    counted_to = 0
    for match in re.finditer(_SETTING, content):
        if _is_secret(match["name"], match["value"].strip(b"\"'")):
            line += content.count(b"\n", counted_to, match.start())
            counted_to = match.start()
            yield ContentHit("secret", "a secret setting", match[0], line)


def _is_secret(name: bytes, value: bytes) -> bool:
    if re.fullmatch(_STAND_IN, value) or is_made_up(value):
        return False
    return re.search(_CERTAIN_NAME, name) is not None or (len(value) >= 12 and is_random(value))
