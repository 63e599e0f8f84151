"""The files that ship with the program: the skill, hook definitions and templates."""

from pathlib import Path

PACKAGE = Path(__file__).parents[2]


def is_installed() -> bool:
    """Whether this is a copy from a wheel, and not a checkout."""
    return (PACKAGE / "_data").is_dir()


def locate(name: str) -> Path:
    if is_installed():
        return PACKAGE / "_data" / name
    # In a checkout they stand beside the package.
    return PACKAGE.parent / name


def read(name: str) -> str:
    return locate(name).read_text(encoding="utf-8")
