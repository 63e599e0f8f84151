"""Which commands would a shell script run, and where? A rough reading, for what agents write. Nothing is run."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sessionloop.base.shell.powershell import respell_powershell
from sessionloop.base.shell.readers import name_program, only_reads

_SEPARATORS = frozenset(";&|()`\n")
_CHANGE_FOLDER = ("cd", "chdir", "set-location", "sl")
_PUSH_FOLDER = ("pushd", "push-location")
_POP_FOLDER = ("popd", "pop-location")
_WINDOWS_SHELLS = frozenset(("pwsh", "powershell", "cmd"))
# To any other program, its input is data.
_RUN_THEIR_INPUT = _WINDOWS_SHELLS | {"sh", "bash", "zsh", "dash", "ksh", "ssh", "su"}
# After one of these, even a program that only reads runs a command, as `find` does.
_EXEC_OPTIONS = ("-exec", "-execdir", "--exec")
_ASSIGNMENT = r"\w+="

_HERE_DOCUMENT = r"""(?sx)
    (?<!<) <<-? [ ]* ['"\\]? (?P<delimiter>\w+) ['"]?
    (?P<rest_of_line>[^\n]*) \n
    (?P<body> .*? ) (?<=\n) [ \t]* (?P=delimiter) (?=\r?\n|$)
"""
# This takes a here-document's place, and is followed by its number.
_DOCUMENT = "<<\0"
_REDIRECTION = r"\d*(?:<<[<\0]?|[<>]&|>[>|]?|<(?!\())|&>>?"
_TOKEN = rf"""(?sx)
    \#[^\n]*                  # a comment
  | {_REDIRECTION}
  | [;&|()`\n]                # a separator
  | (?: '[^']*' | "(?:[^"\\]|\\.)*+" | \\. | [$<]\([^()]*\) | [^\s;&|()`<>] )+   # a word, perhaps partly quoted
"""
_QUOTED = r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*+)\""""
# Between single quotes, a substitution is only text.
_SUBSTITUTION = r"'[^']*'|[$<]\(([^()]*)\)"


class Command(NamedTuple):
    """The words have their quotes taken off. The first may be an assignment, as in `A=1 make`."""

    words: list[str]
    folder: Path
    # Whether the words were respelled.
    is_powershell: bool
    # Whether they are the last arguments of another program, which may or may not run them.
    is_argument: bool


class SimpleCommand(NamedTuple):
    """Its words without any redirection, between the operators `before` and `after` it, such as `&&`."""

    before: str
    words: list[str]
    after: str


class _Script(NamedTuple):
    text: str
    is_powershell: bool = False


# What a shell would run if it read a command's input: a file's name as a list of one word, or a text.
_Input = list[str] | _Script


def list_commands(script: str, folder: Path, *, is_powershell: bool = False) -> Iterator[Command]:
    """Each command that a script may run if it starts in `folder`.

    Unless a program is known to only read, any of its arguments may start a command, or be a whole script.
    """
    return _Shell(folder, [], is_respelled=False).read(_Script(script, is_powershell))


def list_simple_commands(script: str) -> list[SimpleCommand]:
    """The script's own commands, and none that one of them may start."""
    return _Shell(Path(), [], is_respelled=False).split(_Script(script))


def split_words(command: str) -> list[str]:
    return list(map(_unquote, re.findall(_TOKEN, command)))


class _Shell:
    """One shell process, with the folder that it is in."""

    def __init__(self, folder: Path, documents: list[str], *, is_respelled: bool) -> None:
        self._folder = folder
        self._previous_folder = folder
        self._pushed: list[Path] = []
        self._outside_brackets: list[Path] = []
        self._documents = documents
        self._is_respelled = is_respelled

    def read(self, script: _Script) -> Iterator[Command]:
        self._is_respelled |= script.is_powershell
        piped = None
        for before, tokens, after in _split_commands(self._split_tokens(script)):
            for token in tokens:
                for inner_script in filter(None, re.findall(_SUBSTITUTION, token)):
                    yield from self._read_in_subshell(script._replace(text=inner_script))
            words, stdin = self._take_out_redirections(tokens)
            if not (script.is_powershell and _is_only_text(before, tokens)):
                yield from self._follow_command(words, stdin or piped)
            piped = None
            if after == "|":
                piped = _find_output(words, stdin)
            # PowerShell's brackets start no process.
            if not script.is_powershell:
                self._follow_bracket(after)

    def split(self, script: _Script) -> list[SimpleCommand]:
        commands = []
        operator = ""
        for before, tokens, after in _split_commands(self._split_tokens(script)):
            # A line may go on after an operator, and a bracket hands its last exit code on.
            if before not in "()" and not (operator and before == "\n"):
                operator += before
            if words := self._take_out_redirections(tokens)[0]:
                commands.append(SimpleCommand(operator, words, after))
                operator = ""
        return commands

    def _read_in_subshell(self, script: _Script) -> Iterator[Command]:
        return _Shell(self._folder, self._documents, is_respelled=self._is_respelled).read(script)

    def _split_tokens(self, script: _Script) -> list[str]:
        """Comments are left out, and the text of here-documents is set aside."""
        text = script.text
        if script.is_powershell:
            text = respell_powershell(text)
        text = re.sub(_HERE_DOCUMENT, self._set_document_aside, text).replace("\\\n", " ")
        return [token for token in re.findall(_TOKEN, text) if not token.startswith("#")]

    def _set_document_aside(self, document: re.Match[str]) -> str:
        self._documents.append(document["body"])
        return f" {_DOCUMENT}{len(self._documents) - 1} {document['rest_of_line']}"

    def _take_out_redirections(self, tokens: list[str]) -> tuple[list[str], _Input | None]:
        """A command's words, and what a shell would run if it had that command's input."""
        words: list[str] = []
        stdin: _Input | None = None
        remaining = iter(tokens)
        for token in remaining:
            if re.fullmatch(_REDIRECTION, token):
                stdin = self._read_input(token, _unquote(next(remaining, ""))) or stdin
            else:
                words.append(_unquote(token))
        return words, stdin

    def _read_input(self, redirection: str, source: str) -> _Input | None:
        if redirection == _DOCUMENT and source.isdecimal() and int(source) < len(self._documents):
            return _Script(self._documents[int(source)])
        if redirection == "<<<":
            return _Script(source)
        if redirection == "<":
            return [source]
        return None

    def _follow_command(self, words: list[str], stdin: _Input | None) -> Iterator[Command]:
        start = next((position for position, word in enumerate(words) if not re.match(_ASSIGNMENT, word)), 0)
        names: set[str] = set()
        # What starts with an option is the rest of a condition, as in `[[ -f a && -f b ]]`.
        is_reading = "".join(words[:1]).startswith("-")
        for position, word in enumerate(words):
            if is_reading:
                is_reading = word not in _EXEC_OPTIONS
            elif position > start and _is_script(word):
                script = _Script(
                    re.sub(r"^--[\w-]+=", "", word), self._is_respelled or bool(names & _WINDOWS_SHELLS)
                )
                yield from self._read_in_subshell(script)
            else:
                yield Command(words[position:], self._folder, self._is_respelled, is_argument=position > start)
                self._follow_folder_change(word.lower(), words[position + 1 :])
                names.add(name_program(word))
                is_reading = position >= start and only_reads(words[start:], position - start)
        if stdin and _runs_input(words[start:]):
            if isinstance(stdin, _Script):
                yield from self._read_in_subshell(stdin._replace(is_powershell=bool(names & _WINDOWS_SHELLS)))
            else:
                yield from self._follow_command(stdin, None)

    def _follow_bracket(self, separator: str) -> None:
        if separator == "(":
            self._outside_brackets.append(self._folder)
        elif separator == ")" and self._outside_brackets:
            self._folder = self._outside_brackets.pop()

    def _follow_folder_change(self, program: str, arguments: list[str]) -> None:
        if program in _POP_FOLDER and self._pushed:
            self._folder = self._pushed.pop()
        if program in _PUSH_FOLDER:
            self._pushed.append(self._folder)
        if program in _CHANGE_FOLDER + _PUSH_FOLDER:
            self._previous_folder, self._folder = self._folder, self._locate_target(arguments)

    def _locate_target(self, arguments: list[str]) -> Path:
        """A name with a variable in it is no folder that exists, and so changes nothing."""
        if arguments == ["-"]:
            return self._previous_folder
        name = next((word for word in arguments if not word.startswith("-")), "~")
        target = os.path.normpath(self._folder / os.path.expanduser(name.replace("\\ ", " ")))
        if os.path.isdir(target):
            return Path(target)
        return self._folder


def _split_commands(tokens: list[str]) -> Iterator[tuple[str, list[str], str]]:
    """The tokens of each command, between the separator before it and the one after it."""
    before = ""
    command: list[str] = []
    for token in [*tokens, "\n"]:
        if token in _SEPARATORS:
            yield before, command, token
            before = token
            command = []
        else:
            command.append(token)


def _unquote(token: str) -> str:
    return re.sub(_QUOTED, lambda part: part[1] or (part[2] or "").replace('\\"', '"'), token)


def _is_script(word: str) -> bool:
    """Whether an argument holds several words or commands. An assignment's value is only text."""
    return not re.match(_ASSIGNMENT, word) and bool(re.search(r"[\s;&|]", re.sub(r"\$\([^()]*\)|\\ ", "", word)))


def _runs_input(words: list[str]) -> bool:
    """True of `sudo bash` and `ssh host`, and not of `ssh host 'cat > notes'`."""
    parts = " ".join(words).split()
    has_shell = any(name_program(part) in _RUN_THEIR_INPUT for part in parts)
    return has_shell and not any(only_reads(parts, position) for position in range(len(parts)))


def _is_only_text(separator: str, tokens: list[str]) -> bool:
    """PowerShell runs a quoted name only after its call operator."""
    return separator != "&" and "".join(tokens[:1]).startswith(("'", '"'))


def _find_output(words: list[str], stdin: _Input | None) -> _Input | None:
    """What a shell would run if this command were piped into it."""
    match words:
        case ["cat"]:
            return stdin
        case ["cat", path]:
            return [path]
        case ["echo", *text]:
            return _Script(" ".join(text))
    return None
