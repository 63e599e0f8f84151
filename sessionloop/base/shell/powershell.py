"""PowerShell, respelled so that the reader of POSIX scripts finds its commands. Nothing is run."""

import re

# Each pattern and its replacement, applied in this order and whatever the letter case.
_RESPELLINGS = (
    # Here-strings and block comments are not run.
    (r"""(?s)@(['"])\r?\n.*?\n\1@|<#.*?#>""", " "),
    # The backtick escapes. The backslash only separates folders.
    (r"`\r?\n", " "),
    (r"""`['"`]""", ""),
    (r"`", ""),
    (r"\\", "/"),
    (r"""\.(?:exe|cmd|bat|ps1)(?=[\s'";|&)}]|$)""", ""),
    # These brackets hold the arguments of `Start-Process`, and no command.
    (r"(-(?:ArgumentList|Args)[ ]+)@?\(([^()]*)\)", r"\1\2"),
    # A command can start in a script block, and after an assignment.
    (r"[{}]|\$[\w:]+[ ]*\+?=", ";"),
)


def respell_powershell(script: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        script = re.sub(pattern, replacement, script, flags=re.IGNORECASE)
    return script
