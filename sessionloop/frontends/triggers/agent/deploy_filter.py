"""A cheap look at a script, which spares nearly every command the parser and the config. In doubt it says yes."""

import os
import re
from contextlib import suppress
from pathlib import Path

from sessionloop.base.core import files, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.frontends.triggers.agent.protocol import open_project
from sessionloop.repo.project.project import Project, once_per_project

# A config may spell a key in any letter case, and with dashes or spaces. One with a slip in it still guards.
DEPLOY_KEY = r"(?i)deploy[\W_]*comm?ands?"
TARGETS_KEY = r"(?i)\btargets?\b"
COMMANDS_KEY = r"(?i)\bcomm?ands?\b"
_CONSENT_WORD = r"trust|--accept|override"
_ASCII_WORD = r"(?a)\w+"
# YAML can spell a letter by its number, or break a word at the end of a line.
_SPELLING_ESCAPE = r"(?m)\\(?:[xuU][0-9a-fA-F]|$)"
_ANY_ESCAPE = r"\\."
# What could be a program's name: the end of a word, after its folder.
_NAME = r"[^\s;&|()<>{}`,=]+"
_FOLDER_CHANGE = r"(?i)\b(?:cd|chdir|pushd|sl|set-location|push-location)\b([^;&|)\n]*)"


def may_need_consent(script: str) -> bool:
    lowered = script.lower()
    return "sessionloop" in lowered and bool(re.search(_CONSENT_WORD, lowered))


def may_deploy(project: Project | None, folder: Path, script: str) -> bool:
    """`project` is the conversation's, and `folder` is where the script starts."""
    if project and may_list(project, script):
        return True
    match re.findall(_FOLDER_CHANGE, script):
        case []:
            target = folder
        case [argument]:
            target = Path(os.path.normpath(folder / argument.strip(" \t'\"")))
        case _:
            return True
    if project and target == project.folder:
        return False
    if not os.path.isdir(target):
        return True
    other = open_project(target)
    return other is not None and may_list(other, script)


def may_list(project: Project, script: str) -> bool:
    """Whether the configs have deploy commands, and hold the name of anything in the script."""
    config_words = _list_config_words(project)
    if config_words is None:
        return True
    if not config_words:
        return False
    for path in re.findall(_NAME, script.lower().replace("'", "").replace('"', "")):
        name = path.replace("\\", "/").rstrip("/").rpartition("/")[2]
        stem = re.search(_ASCII_WORD, name)
        if not name.isascii() or (stem and stem[0] in config_words):
            return True
    return False


@once_per_project
def _list_config_words(project: Project) -> set[str] | None:
    """Empty if the configs have no deploy commands, and None if their words cannot be told without a parser."""
    configs = skim_configs(project)
    if not configs:
        return set()
    if not re.search(DEPLOY_KEY, configs) and not (
        re.search(TARGETS_KEY, configs) and re.search(COMMANDS_KEY, configs)
    ):
        return set()
    if re.search(_SPELLING_ESCAPE, configs):
        return None
    # In "\thelm" the word is `helm`, and in '.\deploy' it is `deploy`, so both readings count.
    return set(re.findall(_ASCII_WORD, f"{configs} {re.sub(_ANY_ESCAPE, ' ', configs)}".lower()))


@once_per_project
def skim_configs(project: Project) -> str:
    """The lines of the repo's and the user's config that are not comments. Only their ASCII is sure to be right.

    Finding out a file's encoding costs more than this whole hook, so each is read in every way that could be right.
    A wrong reading only adds nonsense.
    """
    lines = []
    for data in filter(None, _read_configs(project)):
        encodings = ["utf-8"]
        if b"\0" in data:
            encodings = ["utf-16-le", "utf-16-be"]
        for encoding in encodings:
            # Read as UTF-16, a UTF-32 file has a NUL beside each letter. The other character is a byte order mark.
            lines += data.decode(encoding, "replace").replace("\0", "").lstrip("\ufeff").splitlines()
    return "\n".join(line for line in lines if not line.lstrip().startswith("#"))


def _read_configs(project: Project) -> list[bytes | None]:
    """One that cannot be read does not hide the others."""
    contents = []
    with suppress(Failure):
        repo_config = user_dirs.REPO_CONFIG
        contents.append(files.read(project.root / repo_config) or project.read_hidden(repo_config))
    for path in filter(None, (user_dirs.user_config(), project.private.find_config())):
        with suppress(Failure):
            contents.append(files.read(path))
    return contents
