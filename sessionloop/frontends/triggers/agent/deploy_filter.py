"""A cheap look at a script, which spares nearly every command the parser and the config. In doubt it says yes."""

import os
import re
from contextlib import suppress
from pathlib import Path

from sessionloop.base.core import files, user_dirs
from sessionloop.base.core.errors import Failure
from sessionloop.frontends.triggers.agent.protocol import open_project
from sessionloop.frontends.triggers.wording import ASCII_WORD, list_folder_changes, names_any
from sessionloop.repo.project.project import Project, once_per_project

# A config may spell a key in any letter case, and with dashes or spaces. One with a slip in it still guards.
DEPLOY_KEY = r"(?i)deploy[\W_]*comm?ands?"
TARGETS_KEY = r"(?i)\btargets?\b"
COMMANDS_KEY = r"(?i)\bcomm?ands?\b"
# YAML can spell a letter by its number, or break a word at the end of a line.
_SPELLING_ESCAPE = r"(?m)\\(?:[xuU][0-9a-fA-F]|$)"
_ANY_ESCAPE = r"\\."


def may_deploy(project: Project | None, folder: Path, script: str) -> bool:
    """`project` is the conversation's, and `folder` is where the script starts."""
    if project and may_list(project, script):
        return True
    match list_folder_changes(script):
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
    config_words = list_config_words(project)
    return config_words is None or bool(config_words and names_any(script, config_words.__contains__))


@once_per_project
def list_config_words(project: Project) -> set[str] | None:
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
    return set(re.findall(ASCII_WORD, f"{configs} {re.sub(_ANY_ESCAPE, ' ', configs)}".lower()))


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
