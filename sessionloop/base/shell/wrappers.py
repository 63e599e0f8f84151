"""Programs and keywords that run the command which follows their own arguments, and where that command starts."""

import re
from typing import NamedTuple

ASSIGNMENT = r"\w+="


class Wrapper(NamedTuple):
    """Lists of options are separated by spaces."""

    # The options whose value is the next word.
    valued: str = ""
    # How many words that are no options come before the command, like the duration of `timeout`.
    operands: int = 0
    # The subcommands that run a command, if only some do.
    subcommands: tuple[str, ...] = ()
    # The options with which no command is run.
    inert: str = ""
    # The options whose value is a whole script.
    scripted: str = ""


_UV_OPTIONS = (
    "-p -w -i -f -c -P -C --python --with --with-editable --with-requirements --from --project --directory "
    "--package --extra --no-extra --group --no-group --only-group --env-file --index --default-index --index-url "
    "--extra-index-url --index-strategy --find-links --constraints --overrides --config-file --cache-dir --color "
    "--resolution --prerelease --exclude-newer --link-mode --python-platform --keyring-provider --upgrade-package "
    "--refresh-package --reinstall-package --config-setting --allow-insecure-host"
)
_NODE_OPTIONS = "-p -w -C -F --package --workspace --prefix --registry --cache --dir --filter --cwd"
_PLAIN = "if then elif else while until do ! { return . source builtin nohup setsid chronic unbuffer"
_PYTHON = r"(?:python[\d.]*|py)$"
WRAPPERS = {
    **dict.fromkeys(_PLAIN.split(), Wrapper()),
    "aws-vault": Wrapper("-d -t --duration --mfa-token --region --backend --prompt", 1, ("exec",)),
    "bundle": Wrapper(subcommands=("exec",)),
    "bunx": Wrapper(_NODE_OPTIONS),
    "caffeinate": Wrapper("-t -w"),
    "command": Wrapper(inert="-v -V"),
    "conda": Wrapper("-n -p --name --prefix --cwd", subcommands=("run",)),
    "direnv": Wrapper(operands=1, subcommands=("exec",)),
    "doas": Wrapper("-u -C"),
    "dotenv": Wrapper("-e -f -v -c --file"),
    "env": Wrapper("-u -C -P --unset --chdir", scripted="-S --split-string"),
    "exec": Wrapper("-a"),
    "flock": Wrapper("-w -E --wait --timeout --conflict-exit-code", 1, scripted="-c --command"),
    "hatch": Wrapper("-e --env", subcommands=("run",)),
    "ionice": Wrapper("-c -n --class --classdata"),
    "nice": Wrapper("-n --adjustment"),
    "npm": Wrapper(_NODE_OPTIONS, subcommands=("exec", "x"), scripted="-c --call"),
    "npx": Wrapper(_NODE_OPTIONS, scripted="-c --call"),
    "pdm": Wrapper("-p --project", subcommands=("run",)),
    "pipenv": Wrapper(subcommands=("run",)),
    "pipx": Wrapper("--spec --python --index-url --pip-args", subcommands=("run",)),
    "pnpm": Wrapper(_NODE_OPTIONS, subcommands=("exec", "dlx")),
    "poetry": Wrapper("-C -P --directory --project", subcommands=("run",)),
    # What follows is a script, or after `-m` a module.
    "python": Wrapper("-W -X", inert="-c"),
    "stdbuf": Wrapper("-i -o -e --input --output --error"),
    "sudo": Wrapper(
        "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type",
        inert="-l -e --list --edit",
    ),
    "time": Wrapper("-f -o --format --output"),
    "timeout": Wrapper("-k -s --kill-after --signal", 1),
    "uv": Wrapper(_UV_OPTIONS, subcommands=("run", "tool run")),
    "uvx": Wrapper(_UV_OPTIONS),
    "watch": Wrapper("-n --interval"),
    "wsl": Wrapper("-d -u --distribution --user --cd --shell-type"),
    "xargs": Wrapper("-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars"),
    "yarn": Wrapper(_NODE_OPTIONS, subcommands=("exec", "dlx")),
}


def strip_folder(program: str) -> str:
    return program.rpartition("/")[2]


def name_program(word: str) -> str:
    """The name under which a program is looked up."""
    name = strip_folder(word).lower().removesuffix(".exe")
    if re.match(_PYTHON, name):
        return "python"
    return name


def split_options(arguments: list[str], valued: str) -> tuple[dict[str, str], list[str]]:
    """The options at the start, each with its value if it takes one, and the words after them."""
    takes_value = valued.split()
    options: dict[str, str] = {}
    words = iter(arguments)
    for word in words:
        if word == "--":
            break
        if not word.startswith(("-", "+")):
            return options, [word, *words]
        names, value = _read_option(word, takes_value)
        options |= dict.fromkeys(names, "")
        if names and names[-1] in takes_value:
            options[names[-1]] = value or next(words, "")
    return options, list(words)


def unwrap(wrapper: Wrapper, arguments: list[str]) -> list[str] | str:
    """The words of the command, or the script, that a wrapper runs. Empty if it runs none."""
    valued = f"{wrapper.valued} {wrapper.scripted}"
    if wrapper.subcommands:
        arguments = _skip_subcommand(wrapper, split_options(arguments, valued)[1])
    options, words = split_options(arguments, valued)
    if wrapper.operands:
        later_options, words = split_options(words[wrapper.operands :], valued)
        options |= later_options
    if options.keys() & wrapper.inert.split():
        return []
    for option in options.keys() & wrapper.scripted.split():
        return " ".join([options[option], *words])
    while words and re.match(ASSIGNMENT, words[0]):
        words = words[1:]
    if not words:
        return []
    # A package runner takes a version, as in `npx vercel@latest`.
    return [re.sub(r"(?<=\w)(?:@|==)[^/]*$", "", words[0]), *words[1:]]


def _skip_subcommand(wrapper: Wrapper, words: list[str]) -> list[str]:
    for subcommand in map(str.split, wrapper.subcommands):
        if words[: len(subcommand)] == subcommand:
            return words[len(subcommand) :]
    return []


def _read_option(word: str, takes_value: list[str]) -> tuple[list[str], str]:
    """The options in one word, and the value that is joined to the last. `-euo` is three options."""
    if word.startswith("--"):
        name, _, value = word.partition("=")
        return [name], value
    names = []
    for position, letter in enumerate(word[1:], start=2):
        names.append(f"-{letter}")
        if names[-1] in takes_value:
            return names, word[position:]
    return names, ""
