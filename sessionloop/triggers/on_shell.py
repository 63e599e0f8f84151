"""The agent wants to run a command. A deploy is denied while there is concerning drift."""

import re
import shlex
from collections.abc import Iterator, Sequence

from sessionloop import files, places
from sessionloop.project import Project
from sessionloop.textfile import TextFile
from sessionloop.triggers.call import Answer, Call

_LEAD_INS = (
    "sudo env time nohup nice exec command timeout xargs npx uv run poetry then do else if while ! {".split()
)
_SHELLS = ("sh", "bash", "zsh", "dash")


def handle(project: Project, call: Call) -> Answer:
    given = call.payload.get("tool_input")
    command = given.get("command") if isinstance(given, dict) else None
    command = shlex.join(command) if isinstance(command, list) else command
    if not isinstance(command, str) or not _may_deploy(project, command):
        return {}
    wanted = [pattern.split() for pattern in project.config.deploy_commands if pattern.strip()]
    if not any(_is_run(pattern, words) for words in _commands(command) for pattern in wanted):
        return {}
    from sessionloop.flows.drift import drift
    from sessionloop.model.check import Verdict
    from sessionloop.views import drift as view

    rows = "\n".join(map(view.row, drift(project).having(Verdict.CONCERNING)))
    advice = "Tell the user. Only they can say whether the change was intended."
    return (
        call.deny(f"sessionloop: this deploys, and the world has moved since the handoff.\n{rows}\n{advice}")
        if rows
        else {}
    )


def _may_deploy(project: Project, command: str) -> bool:
    """A look at the configs as plain text, which spares nearly every command the cost of parsing them."""
    paths = (project.root / places.CONFIG, places.user_config())
    content = "\n".join(TextFile(files.read(path) or b"").text for path in paths)
    content = re.sub(r"(?m)^\s*#.*", "", content)
    named = re.search("(?i)deploy.commands", content)
    return bool(named) and not set(re.findall(r"\w+", command)).isdisjoint(re.findall(r"\w+", content))


def _commands(script: str) -> Iterator[list[str]]:
    """The words of each simple command, without the assignments and wrappers in front."""
    script = re.sub(r"(?s)<<-? *['\"]?(\w+)['\"]?([^\n]*)\n.*?\n\s*\1(?=\n|$)", r"\2", script).replace("\\\n", " ")
    lexer = shlex.shlex(script, posix=True, punctuation_chars=";&|()`\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:
        tokens = re.findall(r"[;&|()`\n]|[^\s;&|()`]+", script)
    words: list[str] = []
    for token in [*tokens, ";"]:
        if token.strip(";&|()`\n") or not token:
            if words or not (token in _LEAD_INS or re.match(r"\w+=|-|\d", token)):
                words.append(token)
        elif words:
            yield words
            if words[0].rpartition("/")[2] in _SHELLS:
                yield from _commands(words[-1] if re.fullmatch(r"-\w*c", words[-2:][0]) else shlex.join(words[1:]))
            words = []


def _is_run(pattern: Sequence[str], words: Sequence[str]) -> bool:
    """The program must be the same. The pattern's other words follow in order, with options allowed between."""
    rest = iter(words[1:])
    is_program = words[0].rpartition("/")[2] == pattern[0].rpartition("/")[2]
    return is_program and "--help" not in words and all(word in rest for word in pattern[1:])
