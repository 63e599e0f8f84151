"""Which programs run none of their arguments? Any other may, so there is no list of wrappers."""

import re
from collections.abc import Sequence

# These only read, move or record text, or hand their arguments to a task. `sessionloop drift --` is a gate itself.
_READERS = """
    git gh glab hg jj svn sessionloop grep egrep rg ag find fd sed awk jq yq cat bat nl head tail less more wc sort
    cut tee diff cmp ls stat file du cp mv rm ln touch mkdir chmod chown tar zip rsync scp curl wget install
    uninstall add echo printf cd pushd for case [ [[ which whereis type man pgrep pkill basename dirname realpath
    readlink sha256sum shasum md5sum xxd dos2unix vi vim nvim nano emacs code notepad apply_patch pre-commit
    shellcheck shfmt prettier eslint ruff black flake8 pylint mypy pytest jest vitest bats tox nox make cargo
    get-content set-content add-content get-item get-childitem get-command copy-item move-item remove-item test-path
    select-string write-host write-output
"""
# These do so only with this first argument. Code in another language is no shell script.
_READING_FORMS = r"""(?x)
    (?:ba|z)?sh\ -n | command\ -[vV] | test\ (?:!|-[efrsx]) | python[\d.]*\ -c | (?:node|perl|ruby)\ -p?i?e
  | p?npm\ (?:run|i) | (?:npm|pnpm|yarn|bun|go)\ (?:test|lint)
"""
# What follows one of these is a user or a package, as in `sudo -u git` and `uv run --with ruff`.
_NAMING_OPTIONS = ("-u", "--user", "--name", "--from", "--with", "--spec", "--package")
# Among arguments, `/usr/bin/cat` and the image `koalaman/shellcheck` are programs, and the folder `/code` is not.
_PROGRAM_PATH = r"(?:.*bin/|\w+/)?[^/]+"
# As in `vercel@latest`, `twine==6.1` and the image `terraform:1.9`.
_VERSION = r"(?<=\w)(?:@|==|:)(?:latest|v?\d[\w.-]*)$"
# A setting, an address or a mount, which may end in a program's name without running it.
_NO_PATH = r"[\w-]+=|..+:(?!-)"


def name_program(word: str) -> str:
    """The name under which a program is compared: without its folder, version, letter case or Windows suffix."""
    path = re.sub(_VERSION, "", word.lower())
    if re.match(_NO_PATH, path):
        return word
    return re.sub(r"^.*[/\\]|\.(?:exe|cmd|bat|ps1)$", "", path)


def only_reads(words: Sequence[str], position: int) -> bool:
    """Whether the word at this position of a command is a program that runs none of the words after it."""
    if position and (words[position - 1] in _NAMING_OPTIONS or not re.fullmatch(_PROGRAM_PATH, words[position])):
        return False
    name = name_program(words[position])
    form = " ".join([name, *words[position + 1 : position + 2]])
    return name in _READERS.split() or bool(re.fullmatch(_READING_FORMS, form))
