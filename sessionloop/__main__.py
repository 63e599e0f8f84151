"""The entry point. Hooks run on every push and agent turn, so they are dispatched before click is imported."""

import os
import sys


def main(arguments: list[str] | None = None) -> int:
    if arguments is None and sys.getfilesystemencoding() == "ascii":
        # In a forced C locale, Python would turn every accent in the notes into an escape.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "sessionloop", *sys.argv[1:]])
    words = sys.argv[1:] if arguments is None else arguments
    if words[:1] == ["hook"] and "--help" not in words:
        from sessionloop.triggers.dispatch import hook

        return hook(words[1:])
    from sessionloop import cli

    return cli.run(words)


if __name__ == "__main__":
    sys.exit(main())
