"""What the words of a prompt or a script could mean for us. `idle.py` imports this, so it compiles little."""

import re

# Type checkers know this name, and it spares the import of `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ASCII_WORD = r"(?a)\w+"
# Claude Code and Codex take `/goal next` for their own command, so only the first is advised.
_GOAL_REQUESTS = ("next goal", "goal next", "/goal next")
_CONSENT_WORDS = ("trust", "--accept", "override")
_FOLDER_COMMANDS = ("cd", "chdir", "pushd", "sl", "set-location", "push-location")
_BETWEEN_NAMES = str.maketrans(dict.fromkeys(";&|()<>{}`,=", " ") | {"'": "", '"': "", "\\": "/"})


def is_goal_request(prompt: str) -> bool:
    return " ".join(prompt.lower().split()).rstrip(".?!") in _GOAL_REQUESTS


def is_plain_prompt(prompt: str) -> bool:
    """Whether a person has sent it, and asks nothing of us."""
    from sessionloop.base.transcripts.signals import is_typed_prompt

    return is_typed_prompt(prompt) and not is_goal_request(prompt)


def is_harmless(script: str, hashes: list[int], hash_word: "Callable[[str], int]") -> bool:
    """Whether it stays in its folder, needs no consent, and names nothing of a config with deploy commands."""
    is_named = hashes and names_any(script, lambda word: hash_word(word) in hashes)
    return not (is_named or list_folder_changes(script) or may_need_consent(script))


def may_need_consent(script: str) -> bool:
    lowered = script.lower()
    return "sessionloop" in lowered and any(word in lowered for word in _CONSENT_WORDS)


def list_folder_changes(script: str) -> list[str]:
    """The arguments of each command that may change the folder."""
    lowered = script.lower()
    if not any(command in lowered for command in _FOLDER_COMMANDS):
        return []
    return re.findall(rf"(?i)\b(?:{'|'.join(_FOLDER_COMMANDS)})\b([^;&|)\n]*)", script)


def names_any(script: str, is_known: "Callable[[str], bool]") -> bool:
    """Whether the name of anything in the script, after its folder, starts with a known word."""
    for path in script.lower().translate(_BETWEEN_NAMES).split():
        name = path.rstrip("/").rpartition("/")[2]
        stem = re.search(ASCII_WORD, name)
        if not name.isascii() or (stem and is_known(stem[0])):
            return True
    return False
