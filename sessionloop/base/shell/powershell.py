"""PowerShell, respelled so that the reader of POSIX scripts finds its commands. Nothing is run."""

import re
from collections.abc import Callable

# Each pattern and its replacement, applied in this order and whatever the letter case.
_RESPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    # Here-strings and block comments are not run.
    (r"""(?s)@(['"])\r?\n.*?\n\1@|<#.*?#>""", " "),
    # The backtick escapes. The backslash only separates folders.
    (r"`\r?\n", " "),
    (r"""`['"`]""", ""),
    (r"`", ""),
    (r"\\", "/"),
    # `Start-Process` takes a program's arguments as one text, or as a list.
    (r"-(?:ArgumentList|Args) [^;|}\n]*", lambda arguments: re.sub(r"""[@()'",]""", " ", arguments[0])),
    # A variable of the environment is set, perhaps to what a command prints.
    (r"""\$env:(\w+)[ ]*=(?![ ]*(?:\$null|''|""))""", r";\1=set;"),
    # A command can start in a script block, and after an assignment.
    (r"[{}]|\$[\w:]+[ ]*\+?=", ";"),
)


def respell_powershell(script: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        script = re.sub(pattern, replacement, script, flags=re.IGNORECASE)
    return script
