"""Making a pipeline fail if any stage does, in whatever shell /bin/sh is.

`set -o pipefail` is missing from some shells, and takes a closed pipe or an empty `grep` for a failure. So each
stage but the last is made to report its own failure on stderr, and the script otherwise runs as it was written.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CLOSED_PIPE = 141
_PREAMBLE = 'exec 9>&2; _sl_stage() { [ "$1" = "$2" ] || echo "<a stage of the pipeline failed: $1>" >&9; }; '
_REPORT = r"<a stage of the pipeline failed: (\d+)>\n"
# Programs that handle the signal themselves, such as Python and curl, say this and exit with another code.
_TELLS_OF_CLOSED_PIPE = r"Broken ?[Pp]ipe|EPIPE|Fail\w+ writing (?:body|output)"
_TOKEN = r"""(?sx)
    \\. | '[^']*' | `[^`]*` | \$\{[^}]*\} | \$\(\(.*?\)\) | \$\( | [<>]& | >\| | (?<!\S)\#[^\n]*
  | (?<!\S)\[\[\s.*?\s\]\] | <<< | <<-?[ \t]*(?P<delimiter>[^\s;&|<>()]+)
  | (?<!\S)in(?=\s) | ;;&? | ;& | \|\| | && | [|&;\n()"]
"""
# Up to the bracket that ends it. Its bars are no pipes.
_CASE_PATTERN = r"""(?s)(?:\s|#[^\n]*)*+(?!esac\b)(?:\\.|'[^']*'|"[^"]*"|[^)'"\\])*+\)"""
_TOKEN_IN_QUOTES = r"""(?s)\\.|`[^`]*`|\$\(\(.*?\)\)|\$\(|\""""
_OPENING_WORDS = r"(?:\s+|\\\n|#[^\n]*|(?:if|then|elif|else|while|until|do|!|\{)(?=\s))*"
_END_OF_A_COMPOUND = r"(?:done|fi|esac|\})(?!\w)"
_GREP = r"(?:\w+=\S* +)*(?:\S*/)?(?:[ezf]?grep|rg|git +grep)\s"
# A `grep` that is quiet or negated answers by its exit code.
_PRINTS_NO_ANSWER = r"(?<!\S)!\s|(?:grep|rg)\b[^|]*(?:\s(?:-[a-zA-Z]*q|--quiet|--silent)|(?<!2)>\s*/dev/null)[^|]*$"
_EXCUSE = r"\|\|\s*(?:true|:)(?!\w)"


class _Stage(NamedTuple):
    """A command's place in the script, and the operator after it. That is empty at the script's end."""

    start: int
    end: int
    operator: str
    depth: int


def watch_stages(script: str, *, is_judged_by_exit: bool) -> str:
    """Unless the script `is_judged_by_exit`, a last `grep` that finds nothing has given an answer too."""
    stages = list(_list_stages(script))
    edits = []
    for number, stage in enumerate(stages):
        command = script[stage.start : stage.end]
        is_grep = re.match(_GREP, command) is not None
        if not command.strip() or re.match(_END_OF_A_COMPOUND, command):
            continue
        if stage.operator == "|" and not _is_excused(script, stages[number:]):
            edits += [(stage.start, "{ "), (stage.end, f" || _sl_stage $? {int(is_grep)}; }} ")]
        elif not stage.operator and is_grep and not is_judged_by_exit and not re.search(_PRINTS_NO_ANSWER, script):
            edits += [(stage.start, "{ "), (stage.end, " || _sl_stage $? 1; } ")]
    if not edits:
        return script
    for position, addition in sorted(edits, reverse=True):
        script = script[:position] + addition + script[position:]
    return _PREAMBLE + script


def take_stage_failure(stderr: str) -> tuple[int, str]:
    """The exit code of a stage that failed, or 0, and stderr without the reports."""
    codes = [int(code) for code in re.findall(_REPORT, stderr) if int(code) != _CLOSED_PIPE]
    if len(codes) == 1 and re.search(_TELLS_OF_CLOSED_PIPE, stderr):
        codes = []
    return max(codes, default=0), re.sub(_REPORT, "", stderr)


def _is_excused(script: str, onwards: list[_Stage]) -> bool:
    """Whether the pipeline that starts with these stages ends in `|| true`."""
    ends = (stage.end for stage in onwards if stage.operator != "|" and stage.depth == onwards[0].depth)
    return re.match(_EXCUSE, script[next(ends, 0) :]) is not None


def _is_case(script: str, stage: _Stage) -> bool:
    return re.match(r"case\s", script[stage.start : stage.end]) is not None


def _skip_here_document(script: str, start: int, delimiter: str) -> int:
    last_line = re.compile(rf"(?m)^\t*{re.escape(delimiter)}$\n?").search(script, start)
    return last_line.end() if last_line else len(script)


def _list_stages(script: str) -> Iterator[_Stage]:
    """Those inside brackets and `$(…)` too. For each open bracket `starts` has where its present command began."""
    starts: list[int | None] = [0]
    position = 0
    end = len(script.rstrip())
    delimiters: list[str] = []

    def finish(at: int, operator: str) -> _Stage:
        start = starts[-1] or 0
        opening = re.compile(_OPENING_WORDS).match(script, start, at)
        return _Stage(opening.end() if opening else start, at, operator, len(starts))

    while token := re.compile(_TOKEN_IN_QUOTES if starts[-1] is None else _TOKEN).search(script, position, end):
        position = token.end()
        if token[0] == '"' and starts[-1] is None:
            starts.pop()
        elif token[0] == '"':
            starts.append(None)
        elif token[0] in ("(", "$("):
            starts.append(position)
        elif token[0] == ")" and len(starts) > 1:
            yield finish(token.start(), ")")
            starts.pop()
        elif token[0].startswith((";;", ";&")) or (token[0] == "in" and _is_case(script, finish(position, ""))):
            if token[0] != "in":
                yield finish(token.start(), ";")
            pattern = re.compile(_CASE_PATTERN).match(script, position, end)
            starts[-1] = position = pattern.end() if pattern else position
        elif token[0] in ("|", "||", "&&", "&", ";", "\n"):
            yield finish(token.start(), token[0])
            while token[0] == "\n" and delimiters:
                position = _skip_here_document(script, position, delimiters.pop(0))
            starts[-1] = position = min(position, end)
        elif token.lastgroup == "delimiter":
            delimiters.append(re.sub(r"""["'\\]""", "", token["delimiter"]))
        elif token[0].startswith("#") and position == end:
            end = token.start()
    if len(starts) == 1:
        yield finish(end, "")
