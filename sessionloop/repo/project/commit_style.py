"""Whether a repo writes Conventional Commits, and a subject of ours in that style.

A config is searched as text, since most of commitlint's are programs.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sessionloop.base.core import files, text
from sessionloop.base.core.errors import Failure
from sessionloop.repo.git.snapshot import Commit
from sessionloop.repo.project.project import Project

_WIDTH = 72
_NARROWEST = 20
_SCOPE = "notes"
# With fewer subjects, that each has a scope may be chance.
_FEWEST_FOR_A_SCOPE = 5
_TYPES = "build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test"
_SUBJECT = rf"(?P<type>{_TYPES})(?:\((?P<scope>[^()]*)\))?!?: (?P<words>.+)"
_WRITTEN_BY_GIT = ("fixup! ", "squash! ", "amend! ", 'Revert "')
_CONFIG_NAME = (
    r"\.commitlintrc(?:\.\w+)?|commitlint\.config\.\w+|\.?cz\.(?:toml|json|yaml)|\.czrc"
    r"|package\.json|pyproject\.toml|\.pre-commit-config\.yaml"
)
_CONVENTIONAL_CONFIG = (
    r"config-(?:conventional|angular)|type-enum|cz[-_]conventional|conventional-pre-commit"
    # Commitizen's rules are these, unless it names others.
    r"|\A(?![\s\S]*\bname\W+cz[-_])[\s\S]*"
    r"(?:\[tool\.commitizen\]|(?m:^commitizen:)|\"commitizen\": *\{(?!\s*\"path))"
)


class CommitStyle(NamedTuple):
    """`type` is empty if the repo has no such style. `case` is one of commitlint's names."""

    type: str = ""
    scope: str = ""
    case: str = ""
    width: int = _WIDTH

    def spell(self, subject: str, summary: str = "") -> str:
        """`subject` starts with a capital. A type in the user's `summary` is for their code, and is left out."""
        if not self.type:
            return text.shorten(f"{subject}: {summary}" if summary else subject, self.width)
        if typed := re.fullmatch(_SUBJECT, summary):
            summary = typed["words"]
        words = f"{subject}: {summary}" if summary else subject
        if self.case == "lower-case":
            words = words.lower()
        elif self.case != "sentence-case":
            words = words[0].lower() + words[1:]
        label = f"{self.type}({self.scope})" if self.scope else self.type
        return text.shorten(f"{label}: {words}", self.width).rstrip(". ")


def read_commit_style(project: Project, recent: Sequence[Commit]) -> CommitStyle:
    """`recent` are commits of the user's work. What a config demands wins over what they show."""
    written = [
        commit.subject
        for commit in recent
        if not commit.author.endswith("[bot]") and not commit.subject.startswith(_WRITTEN_BY_GIT)
    ]
    typed = [match for subject in written if (match := re.fullmatch(_SUBJECT, subject))]
    config = _read_configs(project)
    if not config and len(typed) * 2 <= len(written):
        return CommitStyle()
    cases = _read_rule(config, "subject-case", "always")
    if not config and sum(match["words"][0].isupper() for match in typed) * 2 > len(typed):
        cases = ["sentence-case"]
    widths = [int(word) for word in _read_rule(config, "header-max-length", "always")[:1] if word.isdecimal()]
    return CommitStyle(
        _choose_type(config, {match["type"] for match in typed}),
        _choose_scope(config, [match["scope"] for match in typed]),
        next((case for case in ("lower-case", "sentence-case") if case in cases), ""),
        max(min([*widths, _WIDTH]), _NARROWEST),
    )


def _choose_type(config: str, used: set[str]) -> str:
    """`chore` starts no release and is in no changelog, but Angular's list lacks it."""
    if allowed := _read_rule(config, "type-enum", "always"):
        return next((type for type in ("chore", "docs") if type in allowed), "chore")
    if "config-angular" in config or (not config and "docs" in used and "chore" not in used):
        return "docs"
    return "chore"


def _choose_scope(config: str, used: list[str | None]) -> str:
    """Only where one is needed. Of a list of scopes, we take none that would blame a part of the code."""
    is_habit = len(used) >= _FEWEST_FOR_A_SCOPE and all(used)
    if not (re.search(_spell_rule("scope-empty", "never"), config) if config else is_habit):
        return ""
    allowed = _read_rule(config, "scope-enum", "always")
    return next((scope for scope in (_SCOPE, "docs", "repo", "misc") if scope in allowed), _SCOPE)


def _read_configs(project: Project) -> str:
    """The text of those that ask for the style."""
    texts = []
    for name in project.list_names("."):
        if re.fullmatch(_CONFIG_NAME, name):
            with suppress(Failure):
                texts.append((project.read_bytes(name, files.MEGABYTE) or b"").decode(errors="replace"))
    uncommented = (re.sub(r"(?m)(?:^|\s)(?:#|//).*", "", content) for content in texts)
    return "\nfile:\n".join(content for content in uncommented if re.search(_CONVENTIONAL_CONFIG, content))


def _read_rule(config: str, name: str, condition: str) -> list[str]:
    """The words of a commitlint rule's value, up to the next key. Empty unless breaking the rule is an error."""
    rule = re.search(_spell_rule(name, condition), config)
    if rule is None:
        return []
    return re.findall(r"\w[\w-]*", re.split(r"""[\w-]{1,80}["']? ?:|\]""", config[rule.end() :], maxsplit=1)[0])


def _spell_rule(name: str, condition: str) -> str:
    return rf"\b{name}\W+(?:2|\w+\.Error)\W+{condition}\b"
